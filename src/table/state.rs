//! A game as the moderator holds it: the public fold, and what is not in the record.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use super::{
    BadLine, Fold, Plans,
    clock::{ClockFacts, Clocks, Moment, Pause},
    held::Held,
    shares::Shares,
};
use crate::{
    games::Umpire,
    record::{Chain, Handle, Receipt, Signer},
    seal::{GameId, Opening, Seat, Seats, Secrets},
};

/// A player, as the server knows them. It is random, and never in a record.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct PlayerId(pub i64);

impl PlayerId {
    /// The server's own player, which may hold many seats.
    pub const HOUSE: Self = Self(1);

    pub fn random() -> Self {
        Self(rand::random_range(2..i64::MAX))
    }
}

/// Someone who has a seat, or has been invited to one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sitter {
    pub player: PlayerId,
    /// Their handle today.
    pub handle: Handle,
    /// Invited by address. Their handle is not shown until they join, or anyone could look up the
    /// player behind an address.
    pub hidden: bool,
}

/// All that a table is rebuilt from.
#[derive(Default)]
pub struct Stored<'a> {
    pub record: &'a str,
    pub sitters: BTreeMap<Seat, Sitter>,
    pub held: Vec<Opening>,
    pub plans: BTreeMap<Seat, Plans>,
    /// A game that version 0.1 saved has none. They then follow from its record and `pauses`.
    pub clocks: Option<Clocks>,
    pub pauses: &'a [Pause],
    pub in_event: bool,
}

#[derive(Clone)]
pub struct Table {
    pub(super) fold: Fold,
    pub(super) chain: Chain,
    pub(super) bytes: usize,
    pub(super) receipt: OnceLock<Receipt>,
    pub(super) sitters: Arc<BTreeMap<Seat, Sitter>>,
    /// The openings that the moderator has been given to hold.
    pub(super) held: Held,
    pub(super) plans: BTreeMap<Seat, Plans>,
    pub(super) umpire: Option<Box<dyn Umpire>>,
    pub(super) clocks: Clocks,
    pub(super) shares: Shares,
    pub(super) in_event: bool,
}

impl Table {
    pub fn load(stored: Stored<'_>) -> Result<Self, BadLine> {
        let (mut chain, mut shares) = (Chain::default(), Shares::default());
        let mut lines = stored.record.lines().inspect(|line| chain.push(line));
        let mut fold = Fold::from_header(lines.next().unwrap_or_default())?;
        let mut past = stored.clocks.is_none().then(|| {
            Moment::new(
                fold.last_at(),
                ClockFacts { alive_at: None, pauses: stored.pauses.to_vec() },
            )
        });
        let mut clocks = stored.clocks.unwrap_or_else(|| fold.first_clocks());
        for line in lines {
            let entry = fold.read_line(line)?;
            fold.apply_stored(&entry)?;
            shares.count(&entry, line);
            if let Some(moment) = &mut past {
                moment.now = entry.at();
                clocks.follow(fold.control(), fold.progress(), moment);
            }
        }
        clocks.stop(shares.stuck(&fold));
        let held = Held::new(stored.held, fold.opened());
        Ok(Self {
            // The umpire's own words would give away the action that it judged.
            umpire: fold.run_umpire(held.values()).map_err(|bad| BadLine {
                why: "The umpire disagrees with the record.".into(),
                ..bad
            })?,
            fold,
            chain,
            bytes: stored.record.len(),
            receipt: OnceLock::new(),
            sitters: Arc::new(stored.sitters),
            held,
            plans: stored.plans,
            clocks,
            shares,
            in_event: stored.in_event,
        })
    }

    pub fn id(&self) -> GameId {
        self.fold.header().id
    }

    pub fn fold(&self) -> &Fold {
        &self.fold
    }

    pub fn record_bytes(&self) -> usize {
        self.bytes
    }

    /// An estimate of its memory in bytes, which errs on the high side.
    pub fn memory(&self) -> usize {
        let (steps, slips) = (self.fold.steps().len(), self.fold.slip_index());
        let items = 200 * steps + 1000 * slips.count() + 400 * slips.claim_count();
        // The text of an opened slip may be in memory twice: as it was held, and as it was opened.
        let texts = self.bytes * if self.fold.rules().customs().free_text { 2 } else { 1 };
        12_000 + items + texts + self.held.bytes()
    }

    pub fn sitters(&self) -> &BTreeMap<Seat, Sitter> {
        &self.sitters
    }

    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.sitters.iter().find(|(_, sitter)| sitter.player == player).map(|(&seat, _)| seat)
    }

    /// The table as it will be once a seat's player has changed their handle.
    pub fn renamed(&self, seat: Seat, handle: Handle) -> Self {
        let mut table = self.clone();
        Arc::make_mut(&mut table.sitters).entry(seat).and_modify(|sitter| sitter.handle = handle);
        table
    }

    /// The first seat that nobody has been invited to, while the game still waits for players.
    pub fn free_seat(&self) -> Option<Seat> {
        let is_free =
            |seat: &Seat| !self.sitters.contains_key(seat) && !self.fold.status().is_over();
        self.fold.seats().iter().find(is_free)
    }

    pub fn clocks(&self) -> &Clocks {
        &self.clocks
    }

    /// The receipt for the record so far. Ask for it only of a table that has been committed.
    pub fn receipt(&self, signer: &Signer) -> &Receipt {
        self.receipt.get_or_init(|| signer.sign(self.id(), &self.chain))
    }

    /// The seat whose held slips a viewer sees. A dealt card stays face down until all have joined,
    /// so that nobody can call a game off for a better one.
    pub(super) fn shown_to(&self, viewer: Option<Seat>) -> Option<Seat> {
        viewer.filter(|_| self.fold.status() != super::Status::Inviting || !self.fold.is_dealt())
    }

    /// The opened slips, and those that the moderator holds for `seat`.
    pub(super) fn known_to(&self, seat: Option<Seat>) -> Secrets {
        let (mut known, seat) = (self.fold.opened().clone(), self.shown_to(seat));
        if let Some(seat) = seat {
            known.copy_seat_from(self.held.values(), seat);
        }
        // In a game with an umpire, every action is opened before there is a result.
        let followed: Seats = match self.fold.outcome() {
            Some(_) => self.fold.seats(),
            None => seat.into_iter().collect(),
        };
        known.with_memo(self.umpire.as_ref().map(|umpire| umpire.memo(followed)))
    }
}
