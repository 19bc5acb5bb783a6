//! Backing off from a relay as a whole, so that one that is down or capped gets one try at a time.

use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use crate::{
    store::{Awaited, Email},
    table::clock::DAY,
};

/// Unclear refusals for this many recipients, with no mail taken between, are the relay's fault.
const RECIPIENTS: usize = 3;
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(2);
/// About a week of tries. They are counted, since time also passes while the server is down.
const MOST_REFUSALS: u32 = 200;

/// How long to wait before trying again what has been failing for this long: a few seconds in the
/// first minute, and then a seventh of that time.
pub fn pause_after(failing: SignedDuration) -> SignedDuration {
    failing.clamp(SignedDuration::from_secs(1), SignedDuration::from_secs(8)).max(failing / 7)
}

#[derive(Default)]
pub struct Backoff {
    /// While the relay is failing: since when, and when it was last tried.
    failing: Option<(Timestamp, Timestamp)>,
    /// Those refused for an unclear cause since the relay last took a mail.
    refused: HashSet<Email>,
    taken: u64,
    suspects: HashMap<Awaited, Suspect>,
}

/// The letter about a wait, which has been refused for an unclear cause.
struct Suspect {
    refused_at: Timestamp,
    refusals: u32,
    /// [`Backoff::taken`] at its last refusal.
    taken: u64,
    /// How often it has been refused again after other mail was taken.
    strikes: u32,
}

impl Backoff {
    pub fn is_failing(&self) -> bool {
        self.failing.is_some()
    }

    pub fn is_paused(&self, now: Timestamp) -> bool {
        self.failing.is_some_and(|(since, tried_at)| {
            let pause = pause_after(since.duration_until(tried_at)).min(LONGEST_PAUSE);
            (tried_at..tried_at + pause).contains(&now)
        })
    }

    pub fn note_taken(&mut self) {
        self.failing = None;
        self.refused.clear();
        self.taken += 1;
    }

    pub fn note_failure(&mut self, now: Timestamp) {
        self.failing = Some((self.failing.map_or(now, |(since, _)| since.min(now)), now));
    }

    pub fn note_unclear(&mut self, to: Email, now: Timestamp) {
        self.refused.insert(to);
        if self.is_failing() || self.refused.len() >= RECIPIENTS {
            self.refused.clear();
            self.note_failure(now);
        }
    }

    /// Whether an unclear refusal of the letter about a wait has proved to be that letter's alone:
    /// twice the relay has taken other mail and still refused this one, or it has had a week to.
    pub fn is_singled_out(&mut self, awaited: Awaited, now: Timestamp) -> bool {
        let taken = self.taken;
        let new = Suspect { refused_at: now, refusals: 0, taken, strikes: 0 };
        self.suspects.retain(|_, suspect| suspect.refused_at.duration_until(now).abs() < 2 * DAY);
        let suspect = self.suspects.entry(awaited).or_insert(new);
        suspect.refused_at = now;
        suspect.refusals += u32::from(self.failing.is_none());
        suspect.strikes += u32::from(std::mem::replace(&mut suspect.taken, taken) < taken);
        self.failing.is_none() && (suspect.strikes >= 2 || suspect.refusals >= MOST_REFUSALS)
    }
}
