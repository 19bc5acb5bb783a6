//! The time now, and the times before it in which clocks stood still.

use jiff::{SignedDuration, Timestamp};

use crate::seal::Seat;

/// A longer gap after the last heartbeat is an outage, whatever caused it.
pub const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(20);
/// A notice that leaves sooner than this counts as having left at once.
pub const PROMPT_NOTICE: SignedDuration = SignedDuration::from_secs(1);

/// A time in which a seat's clock stands still or, with no seat, every clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pause {
    pub kind: PauseKind,
    pub seat: Option<Seat>,
    pub from: Timestamp,
    pub to: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PauseKind {
    /// The server could not take a move.
    Outage,
    /// The server could not read its mailbox, to which the seat's player may have written.
    UnreadMailbox,
    /// The mail that tells the seat of its turn had not left. One that has still not left lasts
    /// until [`Timestamp::MAX`].
    UnsentNotice,
    Vacation,
}

/// What the database knows of one game's time, all read at once.
#[derive(Debug, Clone, Default)]
pub struct ClockFacts {
    /// The last heartbeat of any node.
    pub alive_at: Option<Timestamp>,
    pub pauses: Vec<Pause>,
}

#[derive(Debug, Clone)]
pub struct Moment {
    pub now: Timestamp,
    /// In order of their starts. They may overlap.
    pauses: Vec<Pause>,
}

impl Moment {
    /// The gap since the last heartbeat counts before any node has stored it. So nobody is late
    /// because of a freeze, a failing disk or a jump of the system clock.
    pub fn new(now: Timestamp, facts: ClockFacts) -> Self {
        let ClockFacts { alive_at, mut pauses } = facts;
        pauses.retain_mut(|pause| {
            if pause.kind != PauseKind::UnsentNotice {
                return true;
            }
            pause.to = pause.to.min(now);
            pause.from.duration_until(pause.to) >= PROMPT_NOTICE
        });
        let gap = alive_at.filter(|alive_at| alive_at.duration_until(now) > LONGEST_GAP);
        pauses.extend(gap.map(|from| Pause { kind: PauseKind::Outage, seat: None, from, to: now }));
        pauses.sort_by_key(|pause| pause.from);
        Self { now, pauses }
    }

    /// With no pauses, as someone who has only the record must judge.
    pub fn plain(now: Timestamp) -> Self {
        Self { now, pauses: Vec::new() }
    }

    /// The same pauses, seen at another time.
    pub fn at(&self, now: Timestamp) -> Self {
        Self { now, pauses: self.pauses.clone() }
    }

    /// When a seat's present vacation ends.
    pub fn away_until(&self, seat: Seat) -> Option<Timestamp> {
        let vacations = self.of_kind(PauseKind::Vacation).filter(|pause| pause.seat == Some(seat));
        vacations.filter(|pause| (pause.from..pause.to).contains(&self.now)).map(|p| p.to).max()
    }

    /// When a mail that was sent before `sent_by` and met an outage will have been delivered, if its
    /// server tries again within `retry`. That try may meet a further outage.
    pub fn redelivered_by(&self, sent_by: Timestamp, retry: SignedDuration) -> Timestamp {
        self.of_kind(PauseKind::Outage).fold(sent_by, |last_try, outage| {
            if outage.from < last_try { last_try.max(outage.to + retry) } else { last_try }
        })
    }

    /// Whether the mail about a wait that began at `since` has yet to leave.
    pub fn is_untold(&self, seat: Seat, since: Timestamp) -> bool {
        let mut notices = self.of_kind(PauseKind::UnsentNotice);
        notices.any(|pause| pause.seat == Some(seat) && pause.from >= since && pause.to == self.now)
    }

    fn of_kind(&self, kind: PauseKind) -> impl Iterator<Item = &Pause> {
        self.pauses.iter().filter(move |pause| pause.kind == kind)
    }

    /// How long `seat`'s clock has run in a wait that began at `since`.
    pub(super) fn spent(&self, seat: Seat, since: Timestamp) -> SignedDuration {
        let so_far = self.running(seat, since).take_while(|&(start, _)| start < self.now);
        so_far.map(|(start, end)| start.duration_until(end.min(self.now))).sum()
    }

    /// When `seat`'s clock will have run for `span`, in a wait that began at `since`.
    pub(super) fn after(
        &self,
        seat: Seat,
        since: Timestamp,
        mut span: SignedDuration,
    ) -> Option<Timestamp> {
        for (start, end) in self.running(seat, since) {
            let stretch = start.duration_until(end);
            if span <= stretch {
                return start.checked_add(span).ok();
            }
            span -= stretch;
        }
        None
    }

    /// The stretches in which `seat`'s clock runs, in a wait that began at `since`.
    fn running(
        &self,
        seat: Seat,
        since: Timestamp,
    ) -> impl Iterator<Item = (Timestamp, Timestamp)> {
        let stops_it = move |pause: &&Pause| {
            let is_of_an_earlier_wait = pause.kind == PauseKind::UnsentNotice && pause.from < since;
            pause.seat.is_none_or(|paused| paused == seat) && !is_of_an_earlier_wait
        };
        let stops = self.pauses.iter().filter(stops_it).map(|pause| (pause.from, pause.to));
        let mut start = since;
        stops.chain([(Timestamp::MAX, Timestamp::MAX)]).filter_map(move |(from, to)| {
            let stretch = (start < from).then_some((start, from));
            start = start.max(to);
            stretch
        })
    }
}
