//! The one clock. A seat's time runs only while it could know that it is awaited, and could answer.
//!
//! [`Clocks`] says since when each seat has been awaited, and how long it has. A [`Moment`] says what
//! time it is, and when clocks stood still. Every deadline is [`Clocks::deadline`] of the two.

mod clocks;
mod control;
mod date;
mod moment;
mod span;

pub use clocks::{Clocks, Progress};
pub use control::{Duty, OPTIONS, TimeControl, clock_in_words, is_option};
pub use date::read_date;
pub use moment::{ClockFacts, LONGEST_GAP, Moment, PROMPT_NOTICE, Pause, PauseKind};
pub use span::{DAY, read_span, span_in_words, write_span};
