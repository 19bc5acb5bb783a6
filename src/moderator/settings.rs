//! `name`, `zone`, `vacation`, `block`, `stop` and `resume`.

use jiff::{SignedDuration, Timestamp};

use super::{Cause, Error, Letter, Moderator, Result, Work, players::chosen_handle};
use crate::{
    store::{Delivery, Zone},
    table::{
        PlayerId,
        clock::{DAY, LONGEST_GAP, read_span, span_in_words},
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
    /// The longest that could be taken from now, in place of the present one.
    pub left: SignedDuration,
    /// How many have been taken in the last year.
    count: usize,
}

impl Moderator {
    pub(super) fn stage_name(&self, work: &mut Work, player: PlayerId, handle: &str) -> Result<()> {
        self.limit(super::Limit::NewGames, player)?;
        let handle = chosen_handle(handle)?;
        work.change.rename_player(player, &handle);
        work.say(format!("You are now {handle}."));
        Ok(())
    }

    pub(super) fn stage_zone(&self, work: &mut Work, player: PlayerId, name: &str) -> Result<()> {
        let zone: Zone = name.parse().map_err(|_| {
            Error::Invalid(format!(
                "There is no time zone \"{name}\". Name a region and a city, as in zone Europe/London, or an offset, as in zone UTC+2"
            ))
        })?;
        work.change.set_zone(player, &zone);
        work.say(format!("Times are now shown for {zone}."));
        Ok(())
    }

    pub(super) async fn stage_block(
        &self,
        work: &mut Work,
        player: PlayerId,
        handle: &str,
        block: bool,
    ) -> Result<()> {
        let other = self.player_called(handle).await?;
        if other.id == player {
            return Err(Error::Invalid("You cannot block yourself.".into()));
        }
        work.change.set_blocked(player, other.id, block);
        if block {
            self.stage_declining(work, player, other.id).await?;
        }
        work.say(match block {
            true => format!(
                "{} can no longer invite you, and you will not see their chat. Any invitation of theirs is declined.",
                other.handle
            ),
            false => format!("{} is no longer blocked.", other.handle),
        });
        Ok(())
    }

    pub async fn vacation(&self, player: PlayerId) -> Result<Vacation> {
        let now = self.now();
        let mut vacations = self.store.vacations(player, now - YEAR).await?;
        vacations.retain(|span| span.start <= now + LONGEST_GAP);
        let taken = vacations
            .iter()
            .map(|span| span.start.max(now - YEAR).duration_until(span.end.min(now)));
        Ok(Vacation {
            until: vacations.last().map(|span| span.end).filter(|&end| end > now),
            left: (ALLOWANCE - taken.sum::<SignedDuration>()).max(SignedDuration::ZERO),
            count: vacations.len(),
        })
    }

    /// The same, once `work` has committed.
    async fn vacation_after(&self, work: &Work, player: PlayerId) -> Result<Vacation> {
        let stored = self.vacation(player).await?;
        Ok(Vacation { until: work.new_vacation.unwrap_or(stored.until), ..stored })
    }

    pub(super) async fn stage_vacation(
        &self,
        work: &mut Work,
        player: PlayerId,
        text: &str,
    ) -> Result<()> {
        let Vacation { until, left, count } = self.vacation_after(work, player).await?;
        let allowance = format!("You have {} of vacation left.", span_in_words(left));
        let text = text.to_ascii_lowercase();
        match read_span(&text) {
            Some(span) if span > left => {
                Err(Error::Invalid(format!("{allowance} Ask for no more than that.")))
            }
            Some(_) if count >= MAX_VACATIONS => Err(Error::Invalid(format!(
                "You have begun {MAX_VACATIONS} vacations within a year, which is the limit."
            ))),
            Some(span) => self.stage_away(work, player, span, until.is_none()).await,
            None if ["end", "off", "0"].contains(&&*text) => {
                if until.is_some() {
                    self.stage_back(work, player);
                }
                work.say(format!("Your clocks are running. {allowance}"));
                Ok(())
            }
            None => Err(Error::Invalid(format!(
                "Say how long: vacation 10d. To come back: vacation end. {allowance}"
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
        let has_told = work.new_vacation.replace(Some(work.now + span)).is_some();
        work.change.set_vacation(player, work.now, Some(work.now + span));
        work.wakes_timers = true;
        work.say(format!("Your clocks are stopped for {}.", span_in_words(span)));
        if is_news && !has_told {
            for (game, seat, other) in self.store.opponents_who_listen(player).await? {
                work.post(Some(other), Letter::Notice { game, seat, cause: Cause::Away });
            }
        }
        Ok(())
    }

    fn stage_back(&self, work: &mut Work, player: PlayerId) {
        work.new_vacation = Some(None);
        work.change.set_vacation(player, work.now, None);
        work.wakes_timers = true;
    }

    pub(super) async fn stage_stop(&self, work: &mut Work, player: PlayerId) -> Result<()> {
        work.say("No more mail will be sent to you. To undo that, write: resume");
        self.stage_no_mail(work, player, Delivery::Stopped).await
    }

    /// Ends mail to a player, after `stop`, an unsubscribe or a hard bounce. So that they do not
    /// quietly lose their games, their vacation starts and their opponents are told.
    pub async fn stage_no_mail(
        &self,
        work: &mut Work,
        player: PlayerId,
        why: Delivery,
    ) -> Result<()> {
        work.change.set_delivery(player, why);
        let Vacation { until, left, count } = self.vacation_after(work, player).await?;
        if left.is_positive()
            && count < MAX_VACATIONS
            && self.store.count_running_games(player).await? > 0
        {
            self.stage_away(work, player, left, until.is_none()).await?;
        }
        Ok(())
    }

    pub(super) async fn stage_resume(&self, work: &mut Work, player: PlayerId) -> Result<()> {
        work.change.set_delivery(player, Delivery::On);
        work.change.touch_running_games_of(player);
        work.say("Mail will be sent to you again.");
        if self.vacation_after(work, player).await?.until.is_some() {
            self.stage_back(work, player);
            work.say("Your clocks are running.");
        }
        Ok(())
    }

    /// Turns mail on or off for someone who plays on the web, leaving their clocks alone.
    pub async fn set_mail(&self, player: PlayerId, on: bool) -> Result<()> {
        self.write(|work| {
            work.change.set_delivery(player, if on { Delivery::On } else { Delivery::Stopped });
            work.change.touch_running_games_of(player);
        })
        .await
    }
}
