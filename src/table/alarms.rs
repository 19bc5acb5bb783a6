//! The times at which a table needs attention though nobody has come to it.

use jiff::Timestamp;

use super::{
    PlayerId, Status, Table,
    clock::{Duty, Moment},
};
use crate::seal::Seat;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    /// The house is to move.
    House(Seat),
    /// This seat's deadline is near.
    Reminder(Seat),
    /// This seat's deadline has passed, and the others may claim.
    Overdue(Seat),
    /// [`Table::enforce`] has something to do.
    Enforce,
}

impl Table {
    /// Every alarm of the present wait, past and to come.
    pub fn alarms(&self, moment: &Moment) -> Vec<(Timestamp, Alarm)> {
        let (fold, clocks) = (&self.fold, &self.clocks);
        let mut alarms = Vec::new();
        let mut add = |at: Option<Timestamp>, alarm| alarms.extend(at.map(|at| (at, alarm)));
        for seat in fold.waiting_for().iter() {
            if self.sitters.get(&seat).is_some_and(|sitter| sitter.player == PlayerId::HOUSE) {
                add(
                    Some(moment.now).filter(|_| !self.shares.stuck(fold).contains(seat)),
                    Alarm::House(seat),
                );
                continue;
            }
            if fold.joined().contains_key(&seat) {
                add(clocks.reminder_at(seat, moment), Alarm::Reminder(seat));
            }
            if fold.duty() == Duty::Answer {
                add(clocks.deadline(seat, moment), Alarm::Enforce);
            } else if fold.status() != Status::Inviting {
                add(clocks.deadline(seat, moment), Alarm::Overdue(seat));
            }
        }
        if fold.duty() != Duty::Answer {
            add(clocks.warning_at(moment).or_else(|| self.closes_at(moment)), Alarm::Enforce);
        }
        alarms
    }

    /// When the game is closed as abandoned, once its players have been warned.
    pub(super) fn closes_at(&self, moment: &Moment) -> Option<Timestamp> {
        self.clocks.closes_at(self.fold.present(), moment)
    }
}
