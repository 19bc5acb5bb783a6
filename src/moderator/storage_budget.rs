//! Who pays for what is stored, and what they may still do when their budget is spent.

use super::{
    Error, Moderator, Result, Work,
    budgets::{Budget, Need},
};
use crate::table::{Command, PlayerId};

/// What a change or a row is counted as, besides its text.
pub(super) const OVERHEAD: usize = 100;
/// The same for a new game or event.
pub(super) const OVERHEAD_OF_GAME: usize = 1000;

/// Whose command a piece of work is.
#[derive(Clone, Copy)]
pub(super) struct Author {
    pub player: PlayerId,
    /// Whether they may be a guest. It is made sure of before they are refused for it.
    pub may_be_guest: bool,
}

/// What a command needs of a budget. One that ends a game, or guards a player, needs nothing.
pub(super) fn need_of(command: &Command) -> Option<Need> {
    use Command::*;
    match command {
        Accept | Seal(_) | Commit(_) | Act(_) | Try(_) => Some(Need::Essential),
        Say(_) | If(_) | New(_) | Event(_) | Join(_) | Rematch | Name(_) => Some(Need::Optional),
        _ => None,
    }
}

impl Moderator {
    /// Makes `work` its author's to pay for, and refuses it if they cannot.
    pub(super) async fn check_storage(
        &self,
        work: &mut Work,
        author: Author,
        need: Option<Need>,
    ) -> Result<()> {
        work.author = Some(author);
        let (Author { player, may_be_guest }, Some(need)) = (author, need) else {
            return Ok(());
        };
        let refuse = |why, at| Error::TooMany { why, retry_after: self.wait_until(at) };
        if let Some(at) = self.refilled_at(Budget::Bytes(player), need) {
            return Err(refuse("You have stored more here of late than one player may.", at));
        }
        let Some(mut at) =
            self.refilled_at(Budget::BytesOfAllGuests, need).filter(|_| may_be_guest)
        else {
            return Ok(());
        };
        if need == Need::Essential {
            let Some(own) = self.refilled_at(Budget::BytesOfGuest(player), need) else {
                return Ok(());
            };
            at = at.min(own);
        }
        match self.is_guest(player).await? {
            true => Err(refuse(
                "Players with no mail address have stored all that they may. Add yours in Settings, or wait.",
                at,
            )),
            false => Ok(()),
        }
    }

    pub(super) fn pay_for_storage(&self, Author { player, may_be_guest }: Author, bytes: usize) {
        let bytes = bytes + OVERHEAD;
        self.spend(Budget::Bytes(player), bytes);
        if may_be_guest {
            // The shared budget is not run into debt by the moves that go on without it.
            match self.refilled_at(Budget::BytesOfAllGuests, Need::Essential) {
                None => self.spend(Budget::BytesOfAllGuests, bytes),
                Some(_) => self.spend(Budget::BytesOfGuest(player), bytes),
            }
        }
    }
}
