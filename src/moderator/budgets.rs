//! Budgets of bytes stored and mails caused, so that nobody can spend the operator's disk or mail
//! allowance. Each is a bucket that fills again at a steady rate. `docs/limits.md` lists them.

use std::{collections::HashMap, time::Duration};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use super::Moderator;
use crate::{
    seal::{GameId, Seat},
    table::{PlayerId, clock::DAY},
};

const KIB: u32 = 1 << 10;
const MIB: u32 = 1 << 20;

/// A guest is a player with no confirmed address. Anyone can make many, so they share budgets too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Budget {
    Bytes(PlayerId),
    BytesOfAllGuests,
    /// What a guest can still play with when other guests have spent the budget that they share.
    BytesOfGuest(PlayerId),
    /// The stored answers to a player's posts, or to those of all strangers.
    Answers(Option<PlayerId>),
    AnswersOfAll,
    Mails(PlayerId),
    /// Mails that guests cause, and those that anyone asks for to an address that has no player.
    MailsOfStrangers,
    /// Links and questions that anyone asks for to players' addresses.
    UnaskedMails,
    UnaskedMailsTo(PlayerId),
    InvitationsTo(PlayerId),
    ChatTo(GameId, Seat),
    NewsOfVacationTo(GameId, Seat),
}

/// The last tenth of a player's own budgets is kept for what their games cannot go on without.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Essential,
    Optional,
}

impl Budget {
    /// How much it holds, and how much comes back in a day.
    fn terms(self) -> (u32, u32) {
        match self {
            Self::Bytes(_) => (16 * MIB, 4 * MIB),
            Self::BytesOfAllGuests => (256 * MIB, 64 * MIB),
            Self::BytesOfGuest(_) => (256 * KIB, 64 * KIB),
            Self::Answers(_) => (64 * MIB, 64 * MIB),
            Self::AnswersOfAll => (512 * MIB, 512 * MIB),
            Self::Mails(_) => (300, 180),
            Self::MailsOfStrangers | Self::UnaskedMails => (100, 100),
            Self::UnaskedMailsTo(_) => (10, 10),
            Self::InvitationsTo(_) => (30, 24),
            Self::ChatTo(..) => (3, 48),
            Self::NewsOfVacationTo(..) => (2, 1),
        }
    }

    /// How long this much takes to come back.
    fn refill(self, amount: u32) -> SignedDuration {
        DAY.mul_f64(f64::from(amount) / f64::from(self.terms().1))
    }
}

/// When each budget that is not full will be full again. Each node counts for itself.
#[derive(Default)]
pub(super) struct Budgets(Mutex<HashMap<Budget, Timestamp>>);

impl Budgets {
    pub fn sweep(&self, now: Timestamp) {
        self.0.lock().retain(|_, full_at| *full_at > now);
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

impl Moderator {
    /// When a budget will have something left for this need, or `None` if it has now.
    pub(super) fn refilled_at(&self, budget: Budget, need: Need) -> Option<Timestamp> {
        let full_at = *self.budgets.0.lock().get(&budget)?;
        let size = budget.terms().0;
        let is_own = matches!(budget, Budget::Bytes(_) | Budget::Mails(_));
        let kept = if is_own && need == Need::Optional { size / 10 } else { 0 };
        Some(full_at - budget.refill(size - kept - 1)).filter(|&at| at > self.now())
    }

    /// A whole second more than the time until then, for `Retry-After`.
    pub(super) fn wait_until(&self, time: Timestamp) -> Duration {
        self.now().duration_until(time).unsigned_abs() + Duration::from_secs(1)
    }

    /// It may take more than is left, which is then waited for.
    pub(super) fn spend(&self, budget: Budget, amount: usize) {
        if self.config.rate_limits {
            let (now, amount) = (self.now(), amount.try_into().unwrap_or(u32::MAX));
            let mut budgets = self.budgets.0.lock();
            let full_at = budgets.entry(budget).or_insert(now);
            *full_at = (*full_at).max(now) + budget.refill(amount);
        }
    }

    pub(super) async fn is_guest(&self, player: PlayerId) -> super::Result<bool> {
        Ok(!self.store.addresses_of(player).await?.iter().any(|address| address.confirmed))
    }
}
