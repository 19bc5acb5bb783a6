//! Unanswered invitations and open challenges are few, so that nobody can bury another player in them.

use super::{Error, Moderator, Result, Work};
use crate::table::{PlayerId, Sitter, clock::DAY};

/// From one player to another, to games and events together.
const MAX_UNANSWERED: usize = 5;
/// An event cannot be called off, so its invitation counts only for this long.
const EVENT_INVITATION: jiff::SignedDuration = DAY.saturating_mul(14);
const MAX_CHALLENGES: usize = 20;

impl Moderator {
    pub(super) async fn check_invitations(&self, host: PlayerId, invitee: &Sitter) -> Result<()> {
        if self.config.rate_limits
            && self.store.count_invitations(host, invitee, self.now() - EVENT_INVITATION).await?
                >= MAX_UNANSWERED
        {
            let who = if invitee.hidden {
                "Someone whom you named by address"
            } else {
                invitee.handle.as_str()
            };
            return Err(Error::Untimely(format!(
                "{who} has not answered {MAX_UNANSWERED} of your invitations. Wait for an answer, or call one of those games off."
            )));
        }
        Ok(())
    }

    pub(super) async fn check_challenges(&self, player: PlayerId) -> Result<()> {
        if self.config.rate_limits && self.store.count_challenges(player).await? >= MAX_CHALLENGES {
            return Err(Error::Untimely(format!(
                "You have {MAX_CHALLENGES} open challenges, which is the limit. Call one off, or wait for one to be taken."
            )));
        }
        Ok(())
    }

    /// Declines every invitation that `player` has from `host`.
    pub(super) async fn stage_declining(
        &self,
        work: &mut Work,
        player: PlayerId,
        host: PlayerId,
    ) -> Result<()> {
        work.change.decline_events(player, host);
        for game in self.store.invitations(host, player).await? {
            // The same text may have answered this one already.
            if !work.changes(game) {
                let live = self.table(game).await?;
                self.stage_departure(
                    work,
                    &live,
                    live.table.seat_of(player).into_iter().collect(),
                )?;
            }
        }
        Ok(())
    }
}
