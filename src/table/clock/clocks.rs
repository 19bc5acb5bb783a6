//! The clocks of one game, and the deadlines that follow from them.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{DAY, Duty, LONGEST_GAP, Moment, TimeControl};
use crate::seal::{Seat, Seats};

/// A reminder comes when a quarter of the time is left, and no more than a day. Less notice than
/// this is not worth a mail.
const LEAST_NOTICE: SignedDuration = SignedDuration::from_mins(15);
const ABANDONED_AFTER_DEADLINE: SignedDuration = DAY.saturating_mul(90);
const ABANDONED_WITHOUT_CLOCK: SignedDuration = DAY.saturating_mul(365);
/// How long players have between the warning and the closing of an abandoned game.
const WARNING: SignedDuration = DAY.saturating_mul(7);

/// A fold keeps clocks by the record's own times and with no pauses, which anyone can check. A table
/// keeps the real ones, and their JSON is stored with the game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Clocks {
    waits: BTreeMap<Seat, Wait>,
    /// What was in each bank after its seat's last turn.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    banks: BTreeMap<Seat, SignedDuration>,
    /// When the players were warned that the game is about to be closed as abandoned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    warned_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Wait {
    since: Timestamp,
    allowed: Option<SignedDuration>,
    /// The record has no room for the seat's action, so the seat cannot be late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_stopped: bool,
}

/// What one line of a record means for the clocks.
#[derive(Clone, Copy)]
pub struct Progress {
    /// The seat that it finished a turn for.
    pub mover: Option<Seat>,
    pub awaited: Seats,
    /// Those whose wait begins with it.
    pub newly_awaited: Seats,
    pub duty: Duty,
}

impl Clocks {
    /// For a new game, which waits for every seat.
    pub fn new(control: &TimeControl, seats: Seats, now: Timestamp) -> Self {
        let banks = seats.iter().filter_map(|seat| Some((seat, control.bank?))).collect();
        let mut clocks = Self { banks, ..Self::default() };
        let start =
            Progress { mover: None, awaited: seats, newly_awaited: seats, duty: Duty::Seal };
        clocks.follow(control, start, &Moment::plain(now));
        clocks
    }

    pub fn follow(&mut self, control: &TimeControl, progress: Progress, moment: &Moment) {
        let Progress { mover, awaited, newly_awaited, duty } = progress;
        if let Some(seat) = mover
            && let Some((bank, wait)) = self.banks.get_mut(&seat).zip(self.waits.get(&seat))
        {
            let left = *bank - moment.spent(seat, wait.since);
            *bank = left.max(SignedDuration::ZERO) + control.increment;
        }
        let awaited_before = self.waits.len();
        self.waits.retain(|&seat, _| awaited.contains(seat));
        if !newly_awaited.is_empty() || self.waits.len() < awaited_before {
            self.warned_at = None;
        }
        for seat in newly_awaited.iter() {
            let allowed = control.allowed(duty, self.bank(seat));
            self.waits.insert(seat, Wait { since: moment.now, allowed, is_stopped: false });
        }
    }

    /// Lifts the deadlines of awaited seats that cannot act.
    pub fn stop(&mut self, seats: Seats) {
        for (&seat, wait) in &mut self.waits {
            wait.is_stopped |= seats.contains(seat);
        }
    }

    /// Begins again each wait that began in what is now the future, because the system clock has
    /// been put back. Gives the seats of those waits.
    pub fn restart_future_waits(&mut self, now: Timestamp) -> Seats {
        let is_future = |time: &Timestamp| now.duration_until(*time) > LONGEST_GAP;
        self.warned_at.take_if(|at| is_future(at));
        let future = self.waits.iter_mut().filter(|(_, wait)| is_future(&wait.since));
        future
            .map(|(&seat, wait)| {
                wait.since = now;
                seat
            })
            .collect()
    }

    pub fn note_warning(&mut self, now: Timestamp) {
        self.warned_at = Some(now);
    }

    pub fn warned_at(&self) -> Option<Timestamp> {
        self.warned_at
    }

    /// When the present wait for `seat` began.
    pub fn since(&self, seat: Seat) -> Option<Timestamp> {
        Some(self.waits.get(&seat)?.since)
    }

    /// No pause that ended before this can move a deadline.
    pub fn waiting_since(&self) -> Option<Timestamp> {
        self.waits.values().map(|wait| wait.since).min()
    }

    /// The time that `seat` was given for its present wait.
    pub fn allowed(&self, seat: Seat) -> Option<SignedDuration> {
        self.waits.get(&seat).filter(|wait| !wait.is_stopped)?.allowed
    }

    pub fn has_banks(&self) -> bool {
        !self.banks.is_empty()
    }

    /// What was in `seat`'s bank after its last turn.
    pub fn bank(&self, seat: Seat) -> Option<SignedDuration> {
        self.banks.get(&seat).copied()
    }

    /// When an awaited seat's time is up.
    pub fn deadline(&self, seat: Seat, moment: &Moment) -> Option<Timestamp> {
        moment.after(seat, self.since(seat)?, self.allowed(seat)?)
    }

    /// The viewer's deadline if they are awaited, or else the nearest.
    pub fn deadline_for(&self, viewer: Option<Seat>, moment: &Moment) -> Option<Timestamp> {
        let nearest = || self.waits.keys().filter_map(|&seat| self.deadline(seat, moment)).min();
        viewer.and_then(|seat| self.deadline(seat, moment)).or_else(nearest)
    }

    /// Whether an awaited seat's clock waits for the mail about its turn to leave.
    pub fn awaits_mail(&self, seat: Seat, moment: &Moment) -> bool {
        self.since(seat).is_some_and(|since| moment.is_untold(seat, since))
    }

    /// The awaited seats whose time is up.
    pub fn late(&self, moment: &Moment) -> Seats {
        let is_late = |&seat: &Seat| self.deadline(seat, moment).is_some_and(|at| at <= moment.now);
        self.waits.keys().copied().filter(is_late).collect()
    }

    pub fn reminder_at(&self, seat: Seat, moment: &Moment) -> Option<Timestamp> {
        let allowed = self.allowed(seat)?;
        let notice = Some((allowed / 4).min(DAY)).filter(|&notice| notice >= LEAST_NOTICE)?;
        moment.after(seat, self.since(seat)?, allowed - notice)
    }

    /// When a seat will have been awaited for so long that the game counts as abandoned.
    pub fn abandoned_at(&self, moment: &Moment) -> Option<Timestamp> {
        self.before_abandonment(SignedDuration::ZERO, moment)
    }

    /// When the players are to be warned of that, unless they have been.
    pub fn warning_at(&self, moment: &Moment) -> Option<Timestamp> {
        self.before_abandonment(WARNING, moment).filter(|_| self.warned_at.is_none())
    }

    /// When an abandoned game is closed: never before each of `seats` has had its whole warning.
    pub fn closes_at(&self, seats: Seats, moment: &Moment) -> Option<Timestamp> {
        let warned_at = self.warned_at?;
        let warnings_end = seats.iter().filter_map(|seat| moment.after(seat, warned_at, WARNING));
        warnings_end.chain(self.abandoned_at(moment)).max()
    }

    fn before_abandonment(&self, notice: SignedDuration, moment: &Moment) -> Option<Timestamp> {
        let at = |(&seat, wait): (&Seat, &Wait)| {
            let patience = wait.allowed.map(|allowed| allowed + ABANDONED_AFTER_DEADLINE);
            moment.after(seat, wait.since, patience.unwrap_or(ABANDONED_WITHOUT_CLOCK) - notice)
        };
        self.waits.iter().filter_map(at).min()
    }
}
