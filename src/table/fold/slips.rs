//! The slips of a table, and what each seat has claimed of those that are still shut.

use std::ops::Range;

use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync, VectorSync};
use smol_str::SmolStr;

use crate::{
    games::either,
    record::Holder,
    seal::{Commitment, Condition, Opening, Seat, Seats, Secrets, SlipName},
};

/// The public side of a slip.
#[derive(Debug, Clone)]
pub struct Slip {
    pub commitment: Commitment,
    pub holder: Holder,
    pub nonce: Option<SmolStr>,
    /// Whether it holds an action.
    pub covers: bool,
    /// The line of the record that sealed it.
    pub line: usize,
    pub opening: Option<Opening>,
}

impl Slip {
    pub(super) fn new(
        commitment: Commitment,
        holder: Holder,
        nonce: Option<SmolStr>,
        covers: bool,
        line: usize,
    ) -> Self {
        Self { commitment, holder, nonce, covers, line, opening: None }
    }
}

/// Something that an action took for granted of its actor's slips.
#[derive(Debug, Clone)]
pub(super) struct Claim {
    pub seat: Seat,
    pub line: usize,
    pub label: SmolStr,
    pub kind: ClaimKind,
}

#[derive(Debug, Clone)]
pub(super) enum ClaimKind {
    /// The action needed this.
    Needed(Condition),
    /// The action would have opened the slip, had this held.
    KeptShut(Condition),
    /// The moderator took the default action because another action's needs were not all met.
    NoChoice(Vec<Condition>),
}

impl Claim {
    /// Whether it is true, if the opened slips tell.
    fn truth(&self, opened: &Secrets) -> Option<bool> {
        let holds = |condition: &Condition| condition.holds(self.seat, opened);
        match &self.kind {
            ClaimKind::Needed(need) => holds(need),
            ClaimKind::KeptShut(open) => holds(open).map(|holds| !holds),
            ClaimKind::NoChoice(needs) if needs.iter().any(|need| holds(need) == Some(false)) => {
                Some(true)
            }
            ClaimKind::NoChoice(needs) => {
                needs.iter().all(|need| holds(need).is_some()).then_some(false)
            }
        }
    }

    /// Says how it was false.
    pub fn breach(&self) -> String {
        let (who, label, line) = (self.seat.title(), &self.label, self.line);
        match &self.kind {
            ClaimKind::Needed(Condition { slip, values }) => {
                format!(
                    "{who} played {label} on line {line}, which needs the {slip} slip to be {}.",
                    either(values)
                )
            }
            ClaimKind::KeptShut(Condition { slip, .. }) => {
                format!(
                    "{who} played {label} on line {line} without opening the {slip} slip, as it had to."
                )
            }
            ClaimKind::NoChoice(_) => {
                format!(
                    "The moderator said {label} for {who} on line {line}, though {who} had a choice."
                )
            }
        }
    }
}

/// A slip with its seat and its name.
pub type SlipRef<'a> = (Seat, &'a SlipName, &'a Slip);

/// Copies share their memory, so a change costs little however many slips there are.
#[derive(Clone)]
pub struct Slips {
    /// In the order in which they were sealed. The next three hold places in this list.
    all: VectorSync<(Seat, SlipName, Slip)>,
    by_name: RedBlackTreeMapSync<(Seat, SlipName), usize>,
    shut: RedBlackTreeSetSync<usize>,
    /// Those that do not hold an action.
    secrets: VectorSync<usize>,
    opened: Secrets,
    /// Counts by seat and holder, so that a long game need not search its slips after each line.
    unopened: [[usize; 2]; Seat::ALL.len()],
    /// The seats whose players have held a slip themselves.
    holders: Seats,
    /// Those that the opened slips have not yet proved.
    claims: VectorSync<Claim>,
}

impl Slips {
    pub(super) fn new() -> Self {
        Self {
            all: VectorSync::new_sync(),
            by_name: RedBlackTreeMapSync::new_sync(),
            shut: RedBlackTreeSetSync::new_sync(),
            secrets: VectorSync::new_sync(),
            opened: Secrets::default(),
            unopened: Default::default(),
            holders: Seats::NONE,
            claims: VectorSync::new_sync(),
        }
    }

    fn at(&self, place: usize) -> SlipRef<'_> {
        let (seat, name, slip) = &self.all[place];
        (*seat, name, slip)
    }

    /// Every slip, by seat and name.
    pub(super) fn iter(&self) -> impl Iterator<Item = SlipRef<'_>> {
        self.by_name.values().map(|&place| self.at(place))
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Those at these places in the order of sealing.
    pub fn range(&self, places: Range<usize>) -> impl Iterator<Item = SlipRef<'_>> {
        places.map(|place| self.at(place))
    }

    /// Those that are not open, in the order of sealing.
    pub fn shut(&self) -> impl ExactSizeIterator<Item = SlipRef<'_>> {
        self.shut.iter().map(|&place| self.at(place))
    }

    /// How many slips hold a secret, and not an action.
    pub fn secret_count(&self) -> usize {
        self.secrets.len()
    }

    /// Those at these places among them, in the order of sealing.
    pub fn secrets(&self, places: Range<usize>) -> impl Iterator<Item = SlipRef<'_>> {
        places.map(|place| self.at(self.secrets[place]))
    }

    pub fn get(&self, seat: Seat, name: &SlipName) -> Option<SlipRef<'_>> {
        self.by_name.get(&(seat, name.clone())).map(|&place| self.at(place))
    }

    pub(super) fn holders(&self) -> Seats {
        self.holders
    }

    pub fn claim_count(&self) -> usize {
        self.claims.len()
    }

    pub(super) fn opened(&self) -> &Secrets {
        &self.opened
    }

    pub(super) fn unopened(&self, seat: Seat, holder: Holder) -> usize {
        self.unopened[seat as usize][holder as usize]
    }

    pub(super) fn needs_claimed(&self) -> Vec<(Seat, Condition)> {
        let need = |claim: &Claim| match &claim.kind {
            ClaimKind::Needed(need) => Some((claim.seat, need.clone())),
            _ => None,
        };
        self.claims.iter().filter_map(need).collect()
    }

    pub(super) fn add(&mut self, seat: Seat, name: SlipName, slip: Slip) {
        let place = self.all.len();
        self.unopened[seat as usize][slip.holder as usize] += 1;
        if slip.holder == Holder::Player {
            self.holders = self.holders.with(seat);
        }
        if !slip.covers {
            self.secrets.push_back_mut(place);
        }
        self.shut.insert_mut(place);
        self.by_name.insert_mut((seat, name.clone()), place);
        self.all.push_back_mut((seat, name, slip));
    }

    /// Notes a claim, or gives it back if it is already known to be false.
    pub(super) fn claim(&mut self, claim: Claim) -> Option<Claim> {
        match claim.truth(&self.opened) {
            Some(false) => return Some(claim),
            Some(true) => {}
            None => self.claims.push_back_mut(claim),
        }
        None
    }

    /// Opens a slip that is shut, and gives the first claim that this shows to be false.
    pub(super) fn open(&mut self, opening: &Opening) -> Option<Claim> {
        let place = *self.by_name.get(&(opening.seat, opening.slip.clone()))?;
        let (_, _, slip) = self.all.get_mut(place)?;
        slip.opening = Some(opening.clone());
        self.unopened[opening.seat as usize][slip.holder as usize] -= 1;
        self.shut.remove_mut(&place);
        self.opened.extend([opening]);
        if self.claims.is_empty() {
            return None;
        }
        let (claims, opened) = (&self.claims, &self.opened);
        let with = |truth| claims.iter().filter(move |claim| claim.truth(opened) == truth).cloned();
        let (false_claim, undecided) = (with(Some(false)).next(), with(None).collect());
        self.claims = undecided;
        false_claim
    }
}
