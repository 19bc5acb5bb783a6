//! Vacations: those that players choose, and those that begin when their mail stops.

use jiff::{SignedDuration, Timestamp};

use super::{Cause, Error, Letter, Moderator, Result, Work};
use crate::{
    store::ForcedVacation,
    table::{
        PlayerId,
        clock::{DAY, LONGEST_GAP, read_date, read_span, span_in_words},
    },
};

/// The vacation that a player may take in any year.
const ALLOWANCE: SignedDuration = DAY.saturating_mul(45);
/// In any year, however short they are. Each is a row that the player's games load.
const MAX_VACATIONS: usize = 200;
const YEAR: SignedDuration = DAY.saturating_mul(365);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vacation {
    /// The end of the present one.
    pub until: Option<Timestamp>,
    /// How many running games it does not count for, because two accounts were joined during it.
    pub games_outside: usize,
    /// The longest that could be taken from now, in place of the present one.
    pub left: SignedDuration,
    /// How many have been taken in the last year.
    count: usize,
}

/// A player's vacation as a piece of work leaves it.
#[derive(Clone, Copy)]
pub(super) struct NewVacation {
    until: Option<Timestamp>,
    forced: Option<ForcedVacation>,
}

impl Moderator {
    pub async fn vacation(&self, player: PlayerId) -> Result<Vacation> {
        let now = self.now();
        let mut vacations = self.store.vacations(player, now - YEAR).await?;
        vacations.retain(|span| span.start <= now + LONGEST_GAP);
        let taken = vacations
            .iter()
            .map(|span| span.start.max(now - YEAR).duration_until(span.end.min(now)));
        let present = vacations.iter().filter(|span| span.end > now).max_by_key(|span| span.end);
        Ok(Vacation {
            until: present.map(|span| span.end),
            games_outside: match present {
                Some(span) => self.store.count_games_outside(player, span).await?,
                None => 0,
            },
            left: (ALLOWANCE - taken.sum::<SignedDuration>()).max(SignedDuration::ZERO),
            count: vacations.len(),
        })
    }

    /// The same, once `work` has committed.
    async fn vacation_after(&self, work: &Work, player: PlayerId) -> Result<Vacation> {
        let stored = self.vacation(player).await?;
        Ok(Vacation { until: work.new_vacation.map_or(stored.until, |new| new.until), ..stored })
    }

    pub(super) async fn stage_vacation(
        &self,
        work: &mut Work,
        player: PlayerId,
        text: &str,
    ) -> Result<()> {
        let Vacation { until, left, count, .. } = self.vacation_after(work, player).await?;
        let allowance = format!("You have {} of vacation left.", span_in_words(left));
        let text = text.to_ascii_lowercase();
        let span = match text.split_once(' ') {
            Some(("until" | "till", day)) => Some(self.span_through(player, day, work.now).await?),
            Some(("for", span)) => read_span(span),
            _ => read_span(&text),
        };
        match span {
            Some(span) if span > left => {
                Err(Error::Invalid(format!("{allowance} Ask for no more than that.")))
            }
            Some(_) if count >= MAX_VACATIONS => Err(Error::Invalid(format!(
                "You have begun {MAX_VACATIONS} vacations within a year, which is the limit."
            ))),
            Some(span) => self.stage_away(work, player, span, until.is_none()).await,
            None if ["end", "off", "0"].contains(&&*text) => {
                if until.is_some() {
                    set_vacation(work, player, None);
                }
                work.say(format!("Your clocks are running. {allowance}"));
                Ok(())
            }
            None => Err(Error::Invalid(format!(
                "Say how long: vacation 10d, or vacation until 20 May. To come back: vacation end. {allowance}"
            ))),
        }
    }

    /// The time from `now` to the end of a day in the player's zone.
    async fn span_through(
        &self,
        player: PlayerId,
        day: &str,
        now: Timestamp,
    ) -> Result<SignedDuration> {
        let zone = self.active_player(player).await?.zone.time_zone().clone();
        let today = now.to_zoned_datetime(zone.clone()).date();
        let end =
            read_date(day, today).and_then(|day| day.tomorrow().ok()?.to_zoned_datetime(zone).ok());
        match end.map(|end| now.duration_until(end.timestamp())) {
            Some(span) if span.is_positive() => Ok(span),
            Some(_) => Err(Error::Invalid(
                "That day has passed. Name the last day of your vacation.".into(),
            )),
            None => Err(Error::Invalid(format!(
                "\"{}\" is not a day that can be read in only one way. Write it like 20 May, or 2027-05-20.",
                crate::games::excerpt(day)
            ))),
        }
    }

    async fn stage_away(
        &self,
        work: &mut Work,
        player: PlayerId,
        span: SignedDuration,
        is_news: bool,
    ) -> Result<()> {
        let has_told = work.new_vacation.is_some();
        set_vacation(work, player, Some(work.now + span));
        let end = self.active_player(player).await?.zone.show(work.now + span);
        work.say(format!(
            "Your clocks are stopped for {}. They start again on {end}.",
            span_in_words(span)
        ));
        if is_news && !has_told {
            for (game, seat, other) in self.store.opponents_who_listen(player).await? {
                work.post(Some(other), Letter::Notice { game, seat, cause: Cause::Away });
            }
        }
        Ok(())
    }

    /// Starts all the vacation that is left to a player who will not hear of their turns.
    pub(super) async fn stage_forced_vacation(
        &self,
        work: &mut Work,
        player: PlayerId,
    ) -> Result<()> {
        let Vacation { until, left, count, .. } = self.vacation_after(work, player).await?;
        if left.is_zero()
            || count >= MAX_VACATIONS
            || self.store.count_running_games(player).await? == 0
        {
            return Ok(());
        }
        let forced = self.forced_after(work, player).await?;
        let forced = forced.unwrap_or(ForcedVacation { chosen_until: until });
        self.stage_away(work, player, left, until.is_none()).await?;
        work.change.mark_vacation_forced(player, forced);
        work.new_vacation =
            Some(NewVacation { until: Some(work.now + left), forced: Some(forced) });
        Ok(())
    }

    /// Ends a vacation that was forced. One that the player chose goes on.
    pub(super) async fn stage_end_of_forced_vacation(
        &self,
        work: &mut Work,
        player: PlayerId,
    ) -> Result<()> {
        if let Some(forced) = self.forced_after(work, player).await? {
            let chosen = forced.chosen_until.filter(|&until| until > work.now);
            set_vacation(work, player, chosen);
            work.say(match chosen {
                Some(_) => "The vacation that you chose goes on.",
                None => "Your clocks are running.",
            });
        }
        Ok(())
    }

    async fn forced_after(&self, work: &Work, player: PlayerId) -> Result<Option<ForcedVacation>> {
        match work.new_vacation {
            Some(new) => Ok(new.forced),
            None => Ok(self.store.forced_vacation(player).await?),
        }
    }
}

fn set_vacation(work: &mut Work, player: PlayerId, until: Option<Timestamp>) {
    work.new_vacation = Some(NewVacation { until, forced: None });
    work.change.set_vacation(player, work.now, until);
    work.wakes_timers = true;
}
