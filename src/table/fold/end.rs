//! The lines that stop play and give the result.

use jiff::Timestamp;

use super::{Departure, Fold, Status};
use crate::{
    games::{Ending, Next, Outcome, Reason, all_of},
    record::{Entry, GameResult},
    seal::Seat,
    table::{Refused, clock::Duty, invalid, untimely},
};

impl Fold {
    /// The line that must come next, if public facts leave no choice.
    pub fn due(&self, at: Timestamp) -> Option<Entry> {
        let end = |seat, reason: Reason| Entry::End { at, seat, reason: reason.code.into() };
        if let Some((seat, _)) = self.caught {
            return Some(end(Some(seat), Reason::CHEATING));
        }
        if self.status() == Status::Opening && self.waiting_for().is_empty() {
            let GameResult { winner, reason, scores } = GameResult::from(&self.score()?);
            return Some(Entry::Result { at, winner, reason, scores });
        }
        self.natural_ending().map(|ending| end(None, ending.reason))
    }

    /// The ending that needs nobody's word: by the rules, or because all have said `end`.
    fn natural_ending(&self) -> Option<Ending> {
        match (self.status(), self.rules.next()) {
            (Status::Playing, Next::Over(ending)) => Some(ending),
            (Status::Playing, _)
                if !self.rules.customs().draws
                    && self.remaining().minus(self.offers).is_empty() =>
            {
                Some(Ending { winner: None, reason: Reason::ENDED })
            }
            _ => None,
        }
    }

    /// Whether the last action must be answered before a draw can be offered, agreed or claimed.
    pub(super) fn is_forcing(&self) -> bool {
        self.duty() == Duty::Answer || self.rules.is_forcing()
    }

    /// Refuses a seat that may not now offer or agree a draw, or say `end`.
    pub fn check_offer(&self, seat: Seat) -> Result<(), Refused> {
        self.check_seated(seat)?;
        if self.status() != Status::Playing {
            return untimely("The game has not begun. To call it off, write: abort");
        }
        if self.rules.customs().draws && self.is_forcing() {
            let who = all_of(self.waiting_for().iter().map(Seat::title));
            return invalid(format!(
                "There can be no draw until {who} has answered the last action."
            ));
        }
        Ok(())
    }

    pub(super) fn offer(&mut self, seat: Seat) -> Result<(), Refused> {
        self.check_offer(seat)?;
        if self.offers.contains(seat) {
            return untimely("Your offer stands already.");
        }
        self.offers = self.offers.with(seat);
        Ok(())
    }

    /// Refuses to end the game, or `seat`'s part in it, for this reason at this time.
    pub fn check_end(&self, seat: Seat, reason: Reason, at: Timestamp) -> Result<(), Refused> {
        let is_late = self.plain_deadline(seat).is_some_and(|deadline| deadline <= at);
        let require =
            |holds: bool, otherwise: &str| if holds { Ok(()) } else { invalid(otherwise) };
        match reason {
            Reason::DECLINED if self.status().is_over() => untimely(self.why_not_now(None)),
            Reason::DECLINED => require(
                self.seats().contains(seat) && !self.joined.contains_key(&seat),
                "You have already accepted. To call the game off before your first move, write: abort",
            ),
            Reason::UNOPENED => require(
                is_late && self.owed().iter().any(|owed| owed.0 == seat) && self.holds_own(seat),
                "That seat was not late in opening a slip of its own.",
            ),
            _ => {
                self.check_seated(seat)?;
                match reason {
                    Reason::ABORTED => require(
                        self.steps.taken_by(seat) == 0,
                        "You have made a move, so it is too late to call the game off. To give up, write: resign",
                    ),
                    Reason::RESIGNATION => require(
                        self.status() == Status::Playing,
                        "The game has not begun. To call it off, write: abort",
                    ),
                    Reason::TIMEOUT => require(
                        is_late && self.duty() != Duty::Answer && self.status() != Status::Inviting,
                        "That seat had not run out of time.",
                    ),
                    Reason::AGREEMENT => self.check_offer(seat).and(require(
                        self.rules.customs().draws && !self.offers.without(seat).is_empty(),
                        "No draw has been offered.",
                    )),
                    _ => self.check_turn(seat).and(self.check_offer(seat)).and(require(
                        self.rules.claimable() == Some(reason),
                        "That draw cannot be claimed here.",
                    )),
                }
            }
        }
    }

    pub(super) fn end(&mut self, seat: Option<Seat>, code: &str) -> Result<(), Refused> {
        // These two lines were due, and have been compared with what the rules call for.
        if let Some((seat, cause)) = self.caught.take() {
            self.depart(Departure { seat, reason: Reason::CHEATING, cause: Some(cause) });
            return Ok(());
        }
        if let Some(ending) = self.natural_ending() {
            self.ending = Some(ending);
            return Ok(());
        }

        use Reason as R;
        let shared = [
            R::DECLINED,
            R::ABORTED,
            R::ABANDONED,
            R::AGREEMENT,
            R::RESIGNATION,
            R::TIMEOUT,
            R::UNOPENED,
        ];
        let reason =
            shared.into_iter().chain(self.rules.claimable()).find(|reason| reason.code == code);
        let reason = match (seat, reason) {
            (None, Some(R::ABANDONED)) if self.is_abandoned() => R::ABANDONED,
            (Some(seat), Some(reason)) => {
                self.check_end(seat, reason, self.last_at).map(|()| reason)?
            }
            _ => return invalid(format!("The game does not end by {code:?} here.")),
        };
        let others_go_on =
            |seat| self.remaining().len() > 2 && !self.present().without(seat).is_empty();
        let only_leaves = |&seat: &Seat| {
            reason.is_conceded()
                || reason == R::ABORTED && self.rules.customs().quiet_exits && others_go_on(seat)
        };
        match seat.filter(only_leaves) {
            Some(seat) => {
                let cause = (reason == R::UNOPENED).then(|| self.withheld(seat));
                self.depart(Departure { seat, reason, cause });
            }
            None => self.ending = Some(Ending { winner: None, reason }),
        }
        Ok(())
    }

    fn is_abandoned(&self) -> bool {
        self.duty() != Duty::Answer && self.plain_abandonment().is_some_and(|at| at <= self.last_at)
    }

    /// Says which slips `seat` has not opened, and whether it could have.
    fn withheld(&self, seat: Seat) -> String {
        let names: Vec<_> =
            self.owed().into_iter().filter(|owed| owed.0 == seat).map(|owed| owed.1).collect();
        let mut cause = format!(
            "{} did not open {} in time.",
            seat.title(),
            all_of(names.iter().map(|name| name.as_str()))
        );
        let copied = names.iter().filter_map(|name| self.slip(seat, name)).find_map(|own| {
            self.slips().find(|(other, _, slip)| {
                *other != seat && slip.commitment == own.commitment && slip.line < own.line
            })
        });
        if let Some((other, name, _)) = copied {
            cause +=
                &format!(" The commitment was a copy of the one to {}'s {name}.", other.title());
        }
        cause
    }

    fn depart(&mut self, departure: Departure) {
        let Departure { seat, reason, .. } = departure;
        self.departures.push(departure);
        self.shown.clear();
        if self.ending.is_some() {
            return;
        }
        let held_up_the_turn = self.check_turn(seat).is_ok() && self.waiting_for().len() == 1;
        if self.rules.leave(seat) {
            self.turn += u32::from(held_up_the_turn);
        } else {
            let winner = seat.opponent();
            self.ending = Some(Ending {
                winner,
                reason: if winner.is_some() { reason } else { Reason::ENDED },
            });
        }
    }

    /// The result as it stands. A forfeit outweighs whatever happened on the board.
    pub(super) fn score(&self) -> Option<Outcome> {
        let ending = self.ending?;
        let forfeits: Vec<&Departure> = self
            .departures
            .iter()
            .filter(|left| left.reason.is_forfeit() && left.seat.opponent().is_some())
            .collect();
        Some(match forfeits[..] {
            _ if ending.reason.is_called_off() => ending.into(),
            [] => self.rules.score(ending),
            [only] => {
                self.rules.score(Ending { winner: only.seat.opponent(), reason: only.reason })
            }
            [first, ..] => Ending { winner: None, reason: first.reason }.into(),
        })
    }
}
