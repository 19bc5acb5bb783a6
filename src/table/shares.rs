//! Each seat has an equal share of the record, so that none can leave another without room.

use super::{Fold, Refused, clock::Duty, invalid};
use crate::{
    record::{Entry, MAX_LINES},
    seal::{Seat, Seats},
};

/// Past its shares a record takes only the lines that end it, which leaves room for its openings.
const MAX_BYTES: usize = 8 << 20;

/// The lines and bytes that each seat has added.
#[derive(Clone, Default)]
pub(super) struct Shares([(usize, usize); Seat::ALL.len()]);

impl Shares {
    pub fn count(&mut self, entry: &Entry, line: &str) {
        if let Entry::Commit { seat, .. }
        | Entry::Act { seat, .. }
        | Entry::Announce { seat, .. }
        | Entry::Open { seat, .. } = entry
        {
            let (lines, bytes) = &mut self.0[*seat as usize];
            *lines += 1;
            *bytes += line.len() + 1;
        }
    }

    /// Whether `seat` has used one of this many equal parts of a whole record.
    fn has_used(&self, seat: Seat, parts: usize) -> bool {
        let (lines, bytes) = self.0[seat as usize];
        lines >= MAX_LINES / parts || bytes >= MAX_BYTES / parts
    }

    /// The seats that are to move, and have no room. There is always room for an answer, such as an
    /// `allow`, since it follows a move that had room.
    pub fn stuck(&self, fold: &Fold) -> Seats {
        let is_stuck =
            |&seat: &Seat| fold.duty() == Duty::Act && self.has_used(seat, fold.seats().len());
        fold.waiting_for().iter().filter(is_stuck).collect()
    }

    pub fn check_move(&self, fold: &Fold, seat: Seat) -> Result<(), Refused> {
        if self.stuck(fold).contains(seat) {
            return invalid(
                "Your share of this game's record is full, so you cannot move, and your clock has \
                 stopped. Agree to end the game, or resign.",
            );
        }
        Ok(())
    }

    /// Slips of a seat's own naming get half of its share, and the rest is kept for its moves.
    pub fn check_extra_slip(&self, fold: &Fold, seat: Seat) -> Result<(), Refused> {
        if self.has_used(seat, 2 * fold.seats().len()) {
            return invalid(
                "Half of your share of this game's record is used, and the rest is kept for your \
                 moves. To seal more slips, start another table.",
            );
        }
        Ok(())
    }
}
