//! Joining two accounts of one person.

use super::{AddressRequest, Error, Moderator, Result, Work, live::Signal, players::is_made_up};
use crate::{record::Handle, store::Player};

/// What would happen if one player became part of another.
pub struct Joining {
    /// The player who asked for the address.
    pub from: Player,
    /// The player who has it.
    pub into: Player,
    /// How many games each of the two has running.
    pub running: [usize; 2],
    /// Whether they have a game running against each other, which must end first.
    pub are_opponents: bool,
}

impl Joining {
    /// The name afterwards: one that was chosen comes before one that was made up.
    pub fn handle(&self) -> &Handle {
        match is_made_up(&self.into.handle) && !is_made_up(&self.from.handle) {
            true => &self.from.handle,
            false => &self.into.handle,
        }
    }
}

impl Moderator {
    /// The joining that a request calls for, if its address is another player's.
    pub async fn joining_for(&self, request: &AddressRequest) -> Result<Option<Joining>> {
        let address = self.store.address(&request.email).await?;
        let owner = address.filter(|address| address.confirmed).map(|address| address.player);
        let Some((from, into)) = request.asker.zip(owner).filter(|(from, into)| from != into)
        else {
            return Ok(None);
        };
        let store = &self.store;
        Ok(Some(Joining {
            from: self.active_player(from).await?,
            into: self.active_player(into).await?,
            running: [
                store.count_running_games(from).await?,
                store.count_running_games(into).await?,
            ],
            are_opponents: store.count_games_between(from, into).await? > 0,
        }))
    }

    pub(super) fn stage_joining(&self, work: &mut Work, joining: &Joining) -> Result<()> {
        let Joining { from, into, .. } = joining;
        if joining.are_opponents {
            return Err(Error::Untimely(format!(
                "{} and {} have a game running against each other. End it first, and then open this link again.",
                from.handle, into.handle
            )));
        }
        work.change.join_players(from.id, into.id, work.now);
        work.change.set_handle(into.id, joining.handle());
        if from.has_zone && !into.has_zone {
            work.change.set_zone(into.id, &from.zone);
        }
        // Every node must forget whose the moved tokens were.
        work.signal(Signal::Revoked(Some(from.id)));
        Ok(())
    }
}
