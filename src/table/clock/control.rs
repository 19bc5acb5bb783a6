//! A game's time control: the options that say how long a seat has.

use jiff::SignedDuration;

use super::{DAY, read_span, span_in_words, write_span};
use crate::games::{OptionKind, OptionSpec, OptionValue, Options};

const SHORTEST: SignedDuration = SignedDuration::from_secs(2);
const LONGEST: SignedDuration = DAY.saturating_mul(365);

/// The time for an `allow` or an opening in a game without a clock, where nobody could claim.
const UNCLOCKED_ANSWER: SignedDuration = DAY.saturating_mul(7);

const SPAN: OptionKind = OptionKind::Text {
    expected: "a time from 2s to 365d, such as 7d, 36h or 90m, or none",
    read: |text| match read_span(text) {
        Some(span) => {
            (SHORTEST..=LONGEST).contains(&span).then(|| OptionValue::Text(write_span(span).into()))
        }
        None => text.eq_ignore_ascii_case("none").then(|| "none".into()),
    },
};

pub static OPTIONS: [OptionSpec; 3] = [
    OptionSpec { name: "turn_time", title: "Time per move", default: "7d", kind: SPAN },
    OptionSpec { name: "bank", title: "Time for the whole game", default: "none", kind: SPAN },
    OptionSpec {
        name: "increment",
        title: "Added to the bank each move",
        default: "none",
        kind: SPAN,
    },
];

/// Whether an option is one of the clock's.
pub fn is_option(spec: &OptionSpec) -> bool {
    OPTIONS.iter().any(|own| own.name == spec.name)
}

/// The clock that a game's options give it, such as "7 days per move".
pub fn clock_in_words(options: &Options) -> String {
    let words = |spec: &OptionSpec| {
        read_span(options.text(spec.name).unwrap_or(spec.default)).map(span_in_words)
    };
    match OPTIONS.each_ref().map(words) {
        [_, Some(bank), Some(increment)] => format!("{bank} each, plus {increment} per move"),
        [_, Some(bank), None] => format!("{bank} each"),
        [Some(turn), None, _] => format!("{turn} per move"),
        [None, None, _] => "no clock".into(),
    }
}

/// What a seat is awaited for, as far as its clock cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Seal,
    Act,
    /// An `allow` or an opening, whose deadline needs no claim.
    Answer,
}

#[derive(Clone, Copy)]
pub struct TimeControl {
    turn_time: Option<SignedDuration>,
    pub(super) bank: Option<SignedDuration>,
    pub(super) increment: SignedDuration,
}

impl TimeControl {
    pub fn new(options: &Options) -> Self {
        let span = |name| options.text(name).and_then(read_span);
        Self {
            turn_time: span("turn_time"),
            bank: span("bank"),
            increment: span("increment").unwrap_or_default(),
        }
    }

    /// The time for a duty, of a seat that has this much in its bank.
    pub(super) fn allowed(
        &self,
        duty: Duty,
        bank: Option<SignedDuration>,
    ) -> Option<SignedDuration> {
        match duty {
            Duty::Seal => self.turn_time,
            Duty::Act => bank.or(self.turn_time),
            Duty::Answer => Some(self.turn_time.unwrap_or(UNCLOCKED_ANSWER)),
        }
    }
}
