//! `draw`, `end`, `claim`, `resign`, `decline` and `abort`, and the deadlines that need no claim.

use std::sync::Arc;

use jiff::SignedDuration;
use rand::rngs::StdRng;

use super::{Decision, Request};
use crate::{
    games::{Reason, all_of},
    record::{By, Entry},
    seal::{Seat, Seats, Secrets},
    table::{
        Command, Refused, Status, Table,
        clock::{Duty, Moment, span_in_words},
        invalid, untimely,
    },
};

impl Table {
    /// The seats that `seat` could claim against on time. One that is late itself cannot claim.
    pub fn claimable_by(&self, seat: Seat, moment: &Moment) -> Seats {
        let late = self.clocks.late(moment);
        let is_open = matches!(self.fold.status(), Status::Sealing | Status::Playing);
        if is_open && !late.contains(seat) && self.fold.remaining().contains(seat) {
            late
        } else {
            Seats::NONE
        }
    }

    /// Refuses an `abort` that would be a way out of a loss, or of a game that must be played.
    pub(in crate::table) fn check_abort(&self, seat: Seat, moment: &Moment) -> Result<(), Refused> {
        self.fold.check_end(seat, Reason::ABORTED, moment.now)?;
        let customs = self.fold.rules().customs();
        let others_have_slips = || self.fold.slip_index().shut().any(|(owner, ..)| owner != seat);
        let why = if customs.free_slips && !customs.quiet_exits && others_have_slips() {
            "Under this table's older rules, that would open the others' secrets"
        } else if self.fold.status() == Status::Inviting {
            return Ok(());
        } else if self.in_event {
            "This game is part of an event"
        } else if self.fold.is_dealt() {
            "The secrets have been dealt"
        } else if self.clocks.late(moment).contains(seat) {
            "Your deadline has passed"
        } else {
            return Ok(());
        };
        let way_out = match self.fold.status() {
            Status::Playing => "Play on or, to give up, write: resign",
            _ => "Once all have sealed, you can play or resign.",
        };
        invalid(format!("{why}, so the game cannot be called off. {way_out}"))
    }

    /// Does what the clock alone calls for: an `allow`, a forfeit, or warning of an abandoned game
    /// and then closing it.
    pub fn enforce(&self, moment: &Moment, rng: &mut StdRng) -> Result<Decision, Refused> {
        let mut decision = self.draft(moment);
        decision.restarted = decision.table.clocks.restart_future_waits(moment.now);
        let table = &mut decision.table;
        let is_due = |at: Option<_>| at.is_some_and(|at| at <= moment.now);
        if table.fold.duty() == Duty::Answer {
            let late = table.clocks.late(moment);
            decision.answer_for(late)?;
        } else if is_due(table.clocks.warning_at(moment)) {
            table.clocks.note_warning(moment.now);
            decision.warns = true;
        } else if is_due(table.closes_at(moment)) {
            decision.date_from(self.fold.plain_abandonment());
            decision.end(None, Reason::ABANDONED)?;
        }
        decision.settle(rng)
    }
}

impl Decision {
    /// Dates the next line no earlier than a time that the real clocks say has passed. That matters
    /// only in a record whose times are ahead, because the system clock once was.
    fn date_from(&mut self, time: Option<jiff::Timestamp>) {
        self.now = self.now.max(time.unwrap_or(self.now));
    }

    fn end(&mut self, seat: Option<Seat>, reason: Reason) -> Result<(), Refused> {
        if let Some(seat) = seat {
            self.table.fold.check_end(seat, reason, self.now)?;
        }
        self.append(Entry::End { at: self.now, seat, reason: reason.code.into() })
    }

    pub(super) fn resign(&mut self, seat: Seat) -> Result<(), Refused> {
        self.say("You resigned.");
        self.end(Some(seat), Reason::RESIGNATION)
    }

    pub(super) fn call_off(&mut self, seat: Seat, command: &Command) -> Result<(), Refused> {
        let fold = &self.table.fold;
        if !fold.joined().contains_key(&seat) {
            fold.check_end(seat, Reason::DECLINED, self.now)?;
            let is_open_table = fold.rules().customs().free_slips;
            self.say("You declined the game.");
            if !is_open_table {
                return self.end(Some(seat), Reason::DECLINED);
            }
            // To end the table would be to end it for everyone else.
            Arc::make_mut(&mut self.table.sitters).remove(&seat);
            self.freed = self.freed.with(seat);
            Ok(())
        } else if *command == Command::Abort {
            self.table.check_abort(seat, &self.moment)?;
            self.end(Some(seat), Reason::ABORTED)?;
            self.say(match self.table.fold.status().is_over() {
                true => "You called the game off.",
                false => "You have left the table.",
            });
            Ok(())
        } else if fold.offers().without(seat).is_empty() {
            self.end(Some(seat), Reason::DECLINED)
        } else {
            invalid("decline answers an invitation. To turn down an offer, just play on.")
        }
    }

    pub(super) fn draw(&mut self, seat: Seat) -> Result<(), Refused> {
        let fold = &self.table.fold;
        if !fold.rules().customs().draws {
            return invalid("This game has no draws. To finish it, everyone writes: end");
        }
        if !fold.offers().without(seat).is_empty() {
            self.say("You agreed to the draw.");
            return self.end(Some(seat), Reason::AGREEMENT);
        }
        self.say("You have offered a draw. The offer stands until your opponent moves.");
        self.offer(seat)
    }

    pub(super) fn wish_to_end(&mut self, seat: Seat) -> Result<(), Refused> {
        if self.table.fold.rules().customs().draws {
            return invalid("To end this game, offer a draw or give up. Write draw, or resign.");
        }
        self.say("You have said end. The table ends when all who remain have said it.");
        self.offer(seat)
    }

    fn offer(&mut self, seat: Seat) -> Result<(), Refused> {
        if self.table.fold.offers().contains(seat) {
            return self.table.fold.check_offer(seat);
        }
        self.offered = self.offered.with(seat);
        self.append(Entry::Offer { at: self.now, seat })
    }

    pub(super) fn claim(&mut self, request: &Request<'_>) -> Result<(), Refused> {
        let (seat, fold) = (request.seat, &self.table.fold);
        if let Some(reason) = fold.rules().claimable().filter(|_| fold.check_turn(seat).is_ok()) {
            self.say(format!("You claimed a draw {}.", reason.words));
            return self.end(Some(seat), reason);
        }
        let late = self.table.claimable_by(seat, &self.moment);
        if late.is_empty() {
            return self.refuse_claim(seat);
        }
        if request.mail_is_late {
            return untimely(
                "Mail from your opponent may be held up on its way to this server, so a claim must wait. After an outage that takes up to four hours.",
            );
        }
        let needs_no_claim = fold.duty() == Duty::Answer;
        self.say("You claimed on time.");
        if needs_no_claim {
            return self.answer_for(late);
        }
        for seat in late.iter() {
            if !self.table.fold.status().is_over() {
                self.date_from(self.table.fold.plain_deadline(seat));
                self.end(Some(seat), Reason::TIMEOUT)?;
            }
        }
        Ok(())
    }

    fn refuse_claim(&self, seat: Seat) -> Result<(), Refused> {
        let fold = &self.table.fold;
        let others = fold.waiting_for().without(seat);
        let deadlines =
            others.iter().filter_map(|other| self.table.clocks.deadline(other, &self.moment));
        match (fold.status(), deadlines.min()) {
            (Status::Opening | Status::Finished, _) => untimely(fold.why_not_now(None)),
            (Status::Inviting, _) => {
                invalid("The game has not begun. To call it off, write: abort")
            }
            _ if others.iter().any(|other| self.table.clocks.awaits_mail(other, &self.moment)) => {
                invalid(
                    "There is nothing to claim yet: a clock starts when the mail about its turn \
                     leaves this server, and that mail is still waiting.",
                )
            }
            (_, Some(deadline)) if deadline > self.moment.now => invalid(format!(
                "There is nothing to claim yet: the time of {} runs out in {}.",
                all_of(others.iter().map(Seat::title)),
                span_in_words(
                    self.moment.now.duration_until(deadline).max(SignedDuration::from_secs(1))
                ),
            )),
            _ => invalid(
                "There is nothing to claim. A draw is claimed on your own turn, when the rules allow one, \
                 and a win when your opponent's time is up and yours is not.",
            ),
        }
    }

    /// Takes the default action for seats that are late with an answer, or has them forfeit.
    fn answer_for(&mut self, late: Seats) -> Result<(), Refused> {
        for seat in late.iter() {
            self.date_from(self.table.fold.plain_deadline(seat));
            let fold = &self.table.fold;
            match fold.rules().default_action().filter(|_| fold.check_turn(seat).is_ok()) {
                Some(action) => {
                    self.play(seat, fold.rules().offer(seat, Secrets::NONE, action), By::Moderator)?
                }
                None if self.table.clocks.late(&self.moment).contains(seat) => {
                    self.end(Some(seat), Reason::UNOPENED)?
                }
                None => {}
            }
        }
        Ok(())
    }
}
