//! Deleting an account.

use futures_util::{StreamExt, stream};

use super::{Moderator, Result, Work, live::Signal, new_game::rng, tables::Live, work::Before};
use crate::{
    seal::Seats,
    store::Shelf,
    table::{Command, Door, PlayerId, Request},
};

const ALL: usize = i32::MAX as usize;
const AT_ONCE: usize = 8;

impl Work {
    /// Each running game's timer then finds the seat deleted, and leaves the game.
    pub(super) fn erase_player(&mut self, player: PlayerId) {
        self.change.erase_player(player);
        self.change.wake_games_of(player, self.now);
        self.signal(Signal::Revoked(Some(player)));
    }
}

impl Moderator {
    /// Deletes all but the handle, and then leaves each running game. Records are never changed, so
    /// they still audit.
    pub async fn delete_account(&self, player: PlayerId) -> Result<()> {
        let games = self.store.games_of(player, Shelf::Running, 0, ALL).await?;
        self.write(|work| work.erase_player(player)).await?;
        stream::iter(games).for_each_concurrent(AT_ONCE, |game| self.attend_to(game.id)).await;
        Ok(())
    }

    /// Has the first of `seats` that can do so decline, resign or abort. Gives whether one could.
    pub(super) fn stage_departure(
        &self,
        work: &mut Work,
        live: &Live,
        seats: Seats,
    ) -> Result<bool> {
        let way_out = |seat| {
            let open = self.view_of(live, Some(seat)).table_commands();
            let ways = [Command::Decline, Command::Resign, Command::Abort];
            Some((seat, ways.into_iter().find(|command| open.contains(command))?))
        };
        let Some((seat, command)) = seats.iter().find_map(way_out) else {
            return Ok(false);
        };
        let request = Request {
            seat,
            turn: None,
            commands: &[command],
            door: Door::Client,
            mail_is_late: false,
        };
        let mut decision = live.table.decide(&request, &live.moment, &mut rng())?;
        decision.said.clear();
        self.stage(work, Before::Stored(live), decision);
        Ok(true)
    }
}
