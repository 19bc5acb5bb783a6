//! What can go wrong, and for how long.

use jiff::SignedDuration;
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};

use super::any_span;
use crate::mail::imap_server::Fault as ImapFault;

const DAY: i64 = 24 * 3600;

const RELAY_REPLIES: [(&str, &str); 5] = [
    ("MAIL", "421 4.3.2 Shutting down"),
    ("DATA", "550 5.4.5 Daily user sending limit exceeded."),
    ("RCPT", "550 5.1.90 You have reached your daily limit"),
    ("RCPT", "554 Sending rate exceeded"),
    (".", "451 Local error"),
];
const IMAP_FAULTS: [ImapFault; 5] = [
    ImapFault::Refuses("FETCH"),
    ImapFault::Refuses("SEARCH"),
    ImapFault::Refuses("SELECT"),
    ImapFault::Refuses("LIST"),
    ImapFault::DropsConnections,
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// No node does anything, and each keeps what it has in memory.
    Freeze,
    /// The system clock is wrong by this much.
    ClockJump(SignedDuration),
    FailedWrites,
    /// This node is gone without a word. A new one takes its place afterwards.
    LostNode(usize),
    /// The relay gives this reply at this step.
    Relay(&'static str, &'static str),
    Imap(ImapFault),
}

impl Fault {
    pub fn any(rng: &mut StdRng) -> Self {
        match rng.random_range(0..7) {
            0 => Self::Freeze,
            1 => Self::ClockJump(any_span(rng, 60..400 * DAY) * *[1, -1].choose(rng).unwrap()),
            2 => Self::FailedWrites,
            3 | 4 => Self::LostNode(rng.random_range(0..2)),
            5 => RELAY_REPLIES.choose(rng).map(|&(step, reply)| Self::Relay(step, reply)).unwrap(),
            _ => Self::Imap(*IMAP_FAULTS.choose(rng).unwrap()),
        }
    }

    /// Two faults of one name do not happen at once.
    pub fn name(self) -> &'static str {
        match self {
            Self::Freeze => "freezes",
            Self::ClockJump(_) => "clock jumps",
            Self::FailedWrites => "spells of failed writes",
            Self::LostNode(0) => "losses of the first node",
            Self::LostNode(_) => "losses of the second node",
            Self::Relay(..) => "relay faults",
            Self::Imap(_) => "IMAP faults",
        }
    }
}

/// From a hiccup to twice the longest time for a move.
pub fn duration(rng: &mut StdRng) -> SignedDuration {
    let seconds = if rng.random_bool(0.3) { 2..600 } else { 600..14 * DAY };
    any_span(rng, seconds)
}

/// The time from the start of one fault to the start of the next.
pub fn interval(rng: &mut StdRng) -> SignedDuration {
    any_span(rng, 600..10 * DAY)
}
