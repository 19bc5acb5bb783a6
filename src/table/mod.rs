//! One game's life: invite, seal, play, open, finish.
//!
//! A [`Fold`] is what the record says, and is public. A [`Table`] adds what only the moderator
//! knows. A [`Decision`] is a table's answer to commands or to the clock, and a [`View`] is all
//! that one person may see of it. Nothing here does I/O: time and randomness are arguments.

pub mod clock;

mod alarms;
mod command;
mod decide;
mod example;
mod fold;
mod foresight;
mod hand;
mod held;
mod help;
mod plans;
mod reading;
mod score;
mod setup;
mod shares;
mod spellings;
mod state;
mod view;
mod wording;

pub use alarms::Alarm;
pub use command::{
    AccountCommand, Command, MAX_COMMANDS, Proposal, check_conditional_moves, names_in, normalise,
};
pub use decide::{Decision, Door, Request};
pub use example::{Played, play_example};
pub use fold::{BadLine, Departure, Fold, Slip, SlipRef, Slips, Status};
pub use foresight::Foresight;
pub use hand::{Errand, Hand};
pub use help::HELP;
pub use plans::{Planned, Plans, read_condition};
pub use reading::choose;
pub use score::{
    MAX_WORDS, Miscount, MoveNumber, PastMove, Score, ScoreFault, ScoreWord, join_words,
    score_words,
};
pub use setup::{Setup, table_options};
pub use spellings::Meanings;
pub use state::{PlayerId, Sitter, Stored, Table};
pub use view::View;
pub use wording::outcome_in_words;

use crate::games::Refusal;

/// The longest text that may be sealed or moved, in characters.
pub const MAX_TEXT: usize = 2000;

/// Why a table would not take a command. Nothing has changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    /// It cannot be read, or the rules do not allow it.
    #[error("{0}")]
    Invalid(String),
    /// It is out of turn, or for a turn that is spent.
    #[error("{0}")]
    Untimely(String),
}

impl From<Refusal> for Refused {
    fn from(Refusal(sentence): Refusal) -> Self {
        Self::Invalid(sentence)
    }
}

fn invalid<T>(sentence: impl Into<String>) -> Result<T, Refused> {
    Err(Refused::Invalid(sentence.into()))
}

fn untimely<T>(sentence: impl Into<String>) -> Result<T, Refused> {
    Err(Refused::Untimely(sentence.into()))
}
