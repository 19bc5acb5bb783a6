//! `name`, `zone`, `block`, `stop` and `resume`.

use super::{Error, Moderator, Result, Work, players::chosen_handle};
use crate::{
    store::{Delivery, Zone},
    table::PlayerId,
};

impl Moderator {
    pub(super) fn stage_name(&self, work: &mut Work, player: PlayerId, handle: &str) -> Result<()> {
        self.limit(super::Limit::NewGames, player)?;
        let handle = chosen_handle(handle)?;
        work.change.rename_player(player, &handle);
        work.change.expect_no_lookalike(player, &handle);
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
        if other.id == PlayerId::HOUSE {
            let why = "The house never invites or chats, so it cannot be blocked.";
            return Err(Error::Invalid(why.into()));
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
        self.stage_forced_vacation(work, player).await
    }

    pub(super) async fn stage_resume(&self, work: &mut Work, player: PlayerId) -> Result<()> {
        if !self.stage_end_of_bounces(work, player, None).await? {
            self.stage_mail_on(work, player).await?;
        }
        Ok(())
    }

    pub(super) async fn stage_mail_on(&self, work: &mut Work, player: PlayerId) -> Result<()> {
        work.change.set_delivery(player, Delivery::On);
        work.change.touch_running_games_of(player);
        work.say("Mail will be sent to you again.");
        self.stage_end_of_forced_vacation(work, player).await
    }
}
