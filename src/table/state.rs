//! A game as the moderator holds it: the public fold, and what is not in the record.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use super::{
    BadLine, Fold, Plans,
    clock::{ClockFacts, Clocks, Moment, Pause},
    shares::Shares,
};
use crate::{
    games::Umpire,
    record::{Chain, Handle, Receipt, Signer},
    seal::{GameId, Opening, Seat, Secrets, SlipName},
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
    pub(super) held: Arc<BTreeMap<(Seat, SlipName), Opening>>,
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
        Ok(Self {
            // The umpire's own words would give away the action that it judged.
            umpire: fold.run_umpire(&stored.held.iter().collect()).map_err(|bad| BadLine {
                why: "The umpire disagrees with the record.".into(),
                ..bad
            })?,
            fold,
            chain,
            bytes: stored.record.len(),
            receipt: OnceLock::new(),
            sitters: Arc::new(stored.sitters),
            held: Arc::new(
                stored.held.into_iter().map(|o| ((o.seat, o.slip.clone()), o)).collect(),
            ),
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

    pub(super) fn held_for(&self, seat: Option<Seat>) -> impl Iterator<Item = &Opening> {
        let seat = self.shown_to(seat);
        self.held.values().filter(move |opening| Some(opening.seat) == seat)
    }

    /// The opened slips, and those that the moderator holds for `seat`.
    pub(super) fn known_to(&self, seat: Option<Seat>) -> Secrets {
        let mut known = self.fold.opened().clone();
        known.extend(self.held_for(seat));
        known
    }
}
