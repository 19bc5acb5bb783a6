//! The lines that play: an action in the open, a covered one, and the umpire's word on it.

use std::{mem, sync::Arc};

use smol_str::SmolStr;

use super::{
    BadLine, Fold, Place, SavedReply, Status,
    slips::{Claim, ClaimKind},
};
use crate::{
    games::{Fit, Next, Offer, Step, Umpire},
    record::{By, Holder},
    seal::{Seat, Secrets, SlipName},
    table::{Refused, clock::Duty, invalid, untimely},
};

impl Fold {
    /// Refuses a seat that is not awaited for an action.
    pub fn check_turn(&self, seat: Seat) -> Result<(), Refused> {
        match self.rules.next() {
            Next::Act(seats) if self.status() == Status::Playing && seats.contains(seat) => Ok(()),
            _ => untimely(self.why_not_now(Some(seat))),
        }
    }

    /// The public offer whose canonical text this is.
    pub fn recorded_offer(&self, seat: Seat, text: &str) -> Result<Offer, Refused> {
        let readings = self.rules.read(seat, Secrets::NONE, text)?;
        match readings
            .into_iter()
            .find(|reading| reading.fit == Fit::Exact && reading.offer.text == text)
        {
            Some(reading) => Ok(reading.offer),
            None => invalid(format!("{text:?} is not the canonical text of a legal action.")),
        }
    }

    pub(super) fn act(
        &mut self,
        seat: Seat,
        text: &str,
        label: &str,
        by: By,
    ) -> Result<(), Refused> {
        self.check_turn(seat)?;
        if self.rules.cover(seat).is_some() {
            return invalid("This action must be sealed, and is in the open.");
        }
        let offer = self.recorded_offer(seat, text)?;
        if offer.label != label {
            return invalid(format!("The action {text:?} is {:?}, not {label:?}.", offer.label));
        }
        let shown = mem::take(&mut self.shown);
        for opening in &shown {
            let open = offer.terms.opens.iter().find(|open| open.slip == opening.slip);
            if open.is_none_or(|open| !open.values.contains(opening.value())) {
                return invalid(format!(
                    "{label} does not open your {} slip, so it stays shut.",
                    opening.slip
                ));
            }
        }

        let needed = offer.terms.needs.iter().cloned().map(ClaimKind::Needed);
        let kept_shut =
            offer.terms.opens.iter().filter(|open| self.opened().get(seat, &open.slip).is_none());
        let mut claims: Vec<ClaimKind> =
            needed.chain(kept_shut.cloned().map(ClaimKind::KeptShut)).collect();
        let in_time = self.plain_deadline(seat).is_none_or(|deadline| self.last_at < deadline);
        if by == By::Moderator && self.rules.default_action() == Some(offer.action) && in_time {
            let others =
                self.rules.actions(seat, Secrets::NONE).into_iter().filter(|&a| a != offer.action);
            claims.extend(
                others.map(|other| ClaimKind::NoChoice(self.rules.terms(seat, other).needs)),
            );
        }
        for kind in claims {
            let claim = Claim { seat, line: self.lines, label: offer.label.clone(), kind };
            if let Some(false_claim) = Arc::make_mut(&mut self.slips).claim(claim) {
                return invalid(false_claim.breach());
            }
        }

        for opening in &shown {
            self.rules.learn(seat, &opening.slip, opening.value());
        }
        if by == By::Moderator && self.rules.default_action() != Some(offer.action) {
            let declined_offer = !self.offers.without(seat).is_empty();
            self.saved_reply = Some(SavedReply { seat, step: self.steps.len(), declined_offer });
        } else if by == By::Player {
            self.saved_reply.take_if(|reply| reply.seat == seat);
        }
        self.rules.play(seat, offer.action);
        self.push_step(Step { seat, text: offer.text, label: offer.label, cover: None });
        self.finish_move(seat);
        self.turn += 1;
        Ok(())
    }

    pub(super) fn check_cover(
        &self,
        seat: Seat,
        name: &SlipName,
        holder: Holder,
    ) -> Result<(), Refused> {
        self.check_turn(seat)?;
        if self.rules.cover(seat).as_ref() != Some(name) {
            return invalid(format!("No action is sealed as {name} now."));
        }
        if holder == Holder::Player && self.rules.umpire().is_some() {
            return invalid("The umpire must see each action. Send the action itself.");
        }
        Ok(())
    }

    pub(super) fn cover(&mut self, seat: Seat, name: &SlipName) {
        if self.rules.umpire().is_some() {
            self.unjudged = Some((seat, name.clone()));
            return;
        }
        self.push_step(Step {
            seat,
            text: SmolStr::default(),
            label: SmolStr::default(),
            cover: Some(name.clone()),
        });
        self.finish_move(seat);
        self.turn += u32::from(self.rules.covered(seat));
    }

    pub(super) fn announce(&mut self, text: &SmolStr) -> Result<(), Refused> {
        let Some((seat, name)) = self.unjudged.take() else {
            return invalid("No action awaits the umpire.");
        };
        let completes_turn = self.rules.hear(seat, text)?;
        self.push_step(Step { seat, text: text.clone(), label: text.clone(), cover: Some(name) });
        if completes_turn {
            self.finish_move(seat);
            self.turn += 1;
        }
        Ok(())
    }

    fn push_step(&mut self, step: Step) {
        self.steps.push(step);
        self.places.push_back_mut(Place { turn: self.turn, line: self.lines });
    }

    fn finish_move(&mut self, seat: Seat) {
        if self.duty() == Duty::Act {
            self.mover = Some(seat);
        }
        if self.rules.customs().draws {
            self.offers = self.offers.iter().filter(|&offerer| offerer == seat).collect();
        }
    }

    /// Runs the game's umpire over the covered actions, as far as `secrets` has them, and checks
    /// that it says what the record says.
    pub fn run_umpire(&self, secrets: &Secrets) -> Result<Option<Box<dyn Umpire>>, BadLine> {
        let Some(mut umpire) = self.rules.umpire() else {
            return Ok(None);
        };
        for (step, place) in self.steps.iter().zip(&self.places) {
            let Some(action) = step.cover.as_ref().and_then(|name| secrets.get(step.seat, name))
            else {
                break;
            };
            let why = match umpire.judge(step.seat, action) {
                Ok(truth) if truth == step.text => continue,
                Ok(truth) => format!(
                    "The umpire said {:?} of {action}, and the truth is {truth:?}.",
                    step.text
                ),
                Err(refusal) => format!("The umpire took {action:?}, which is no try. {refusal}"),
            };
            return Err(BadLine { line: place.line, why });
        }
        Ok(Some(umpire))
    }
}
