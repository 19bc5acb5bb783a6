use smol_str::{SmolStr, format_smolstr};

use super::{Step, Steps, Written};
use crate::seal::Seat;

/// Writes a step by its label, with a number before it if it is White's.
pub(super) fn numbered(steps: &Steps, place: usize) -> Written {
    let Step { seat, label, .. } = &steps[place];
    let number = (*seat == Seat::White).then(|| number(steps.taken_before(place) + 1, *seat));
    Written { number, text: label.clone() }
}

/// `4.` for White's fourth move, and `4...` for Black's.
pub(super) fn number(count: u32, seat: Seat) -> SmolStr {
    format_smolstr!("{count}{}", if seat == Seat::White { "." } else { "..." })
}
