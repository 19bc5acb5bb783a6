//! `name`, `zone`, `vacation`, `block`, `stop` and `resume`.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};

use super::{Cause, Error, Letter, Moderator, Result, Work, players::chosen_handle};
use crate::{
    store::{Delivery, Shelf},
    table::{
        PlayerId,
        clock::{DAY, read_span, span_in_words},
    },
};

/// The vacation that a player may take in any year.
const ALLOWANCE: SignedDuration = DAY.saturating_mul(45);
const YEAR: SignedDuration = DAY.saturating_mul(365);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vacation {
    /// The end of the present one.
    pub until: Option<Timestamp>,
    /// The longest that could be taken from now, in place of the present one.
    pub left: SignedDuration,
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
        // A city alone will do, where only one zone is named after it.
        let is_city = |zone: &String| {
            zone.rsplit_once('/').is_some_and(|(_, city)| city.eq_ignore_ascii_case(name))
        };
        let by_city = || match &jiff::tz::db()
            .available()
            .map(|zone| zone.to_string())
            .filter(is_city)
            .collect::<Vec<_>>()[..]
        {
            [only] => TimeZone::get(only).ok(),
            _ => None,
        };
        let zone = TimeZone::get(name).ok().or_else(by_city);
        let Some(zone) = zone.as_ref().and_then(TimeZone::iana_name) else {
            return Err(Error::Invalid(format!(
                "There is no time zone \"{name}\". Name a region and a city: zone Europe/London"
            )));
        };
        work.change.set_zone(player, zone);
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
        work.say(match block {
            true => format!(
                "{} can no longer invite you, and you will not see their chat.",
                other.handle
            ),
            false => format!("{} is no longer blocked.", other.handle),
        });
        Ok(())
    }

    pub async fn vacation(&self, player: PlayerId) -> Result<Vacation> {
        let now = self.now();
        let vacations = self.store.vacations(player, now - YEAR).await?;
        let taken = vacations
            .iter()
            .map(|span| span.start.max(now - YEAR).duration_until(span.end.min(now)));
        Ok(Vacation {
            until: vacations.last().map(|span| span.end).filter(|&end| end > now),
            left: (ALLOWANCE - taken.sum::<SignedDuration>()).max(SignedDuration::ZERO),
        })
    }

    pub(super) async fn stage_vacation(
        &self,
        work: &mut Work,
        player: PlayerId,
        text: &str,
    ) -> Result<()> {
        let Vacation { until, left } = self.vacation(player).await?;
        let allowance = format!("You have {} of vacation left.", span_in_words(left));
        let text = text.to_ascii_lowercase();
        match read_span(&text) {
            Some(span) if span > left => {
                Err(Error::Invalid(format!("{allowance} Ask for no more than that.")))
            }
            Some(span) => self.stage_away(work, player, span, until.is_none()).await,
            None if ["end", "off", "0"].contains(&&*text) => {
                self.stage_back(work, player);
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
        work.change.set_vacation(player, work.now, Some(work.now + span));
        work.wakes_timers = true;
        work.say(format!("Your clocks are stopped for {}.", span_in_words(span)));
        if is_news {
            for game in self.store.games_of(player, Shelf::Running, 0, i32::MAX as usize).await? {
                let others = game
                    .players
                    .iter()
                    .filter(|(_, (other, _))| ![player, PlayerId::HOUSE].contains(other));
                for (&seat, &(other, _)) in others {
                    work.post(
                        Some(other),
                        Letter::Notice { game: game.id, seat, cause: Cause::Away },
                    );
                }
            }
        }
        Ok(())
    }

    fn stage_back(&self, work: &mut Work, player: PlayerId) {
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
        let Vacation { until, left } = self.vacation(player).await?;
        if left.is_positive() && self.store.count_running_games(player).await? > 0 {
            self.stage_away(work, player, left, until.is_none()).await?;
        }
        Ok(())
    }

    pub(super) async fn stage_resume(&self, work: &mut Work, player: PlayerId) -> Result<()> {
        work.change.set_delivery(player, Delivery::On);
        work.change.touch_running_games_of(player);
        work.say("Mail will be sent to you again.");
        if self.vacation(player).await?.until.is_some() {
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
