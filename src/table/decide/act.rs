//! Actions, lists of tries and conditional moves.

use super::{Decision, Door, Request};
use crate::{
    games::Offer,
    record::{By, Entry},
    seal::{Opening, Seat, Seats},
    table::{Refused, Status, Table, invalid, plans::rehearse, untimely},
};

impl Decision {
    /// Plays `text`, with whichever of the `brought` openings it calls for.
    pub(super) fn act(
        &mut self,
        request: &Request<'_>,
        text: &str,
        brought: &[Opening],
    ) -> Result<(), Refused> {
        let &Request { seat, door, .. } = request;
        self.table.fold.check_turn(seat)?;
        let mut known = self.table.known_to(Some(seat));
        let offer = self.table.fold.read_action(seat, &known, text, door)?;

        let terms = &offer.terms;
        for opening in brought.iter().filter(|o| terms.opens.iter().any(|open| open.slip == o.slip))
        {
            known.extend([opening]);
            if self.table.fold.opened().get(seat, &opening.slip).is_none() {
                self.publish(opening, By::Player)?;
            }
            if self.table.fold.status().is_over() {
                self.say("That opening shows a false claim, so you forfeit.");
                return Ok(());
            }
        }
        let is_unknown = |slip| known.get(seat, slip).is_none();
        if let Some(term) =
            terms.needs.iter().chain(&terms.opens).find(|term| is_unknown(&term.slip))
            && door != Door::Client
        {
            return invalid(format!(
                "{} depends on your {} slip, which you hold yourself, so it was not played. \
                 Play it in the browser or the command line that has your recovery phrase.",
                offer.label, term.slip
            ));
        }
        // To leave shut a slip that the action is sure to open is a slip of the client, not a claim.
        let choices = self.table.fold.choices(seat);
        for open in terms.opens.iter().filter(|open| is_unknown(&open.slip)) {
            let needed = terms
                .needs
                .iter()
                .filter(|need| need.slip == open.slip)
                .flat_map(|need| &need.values);
            let possible = choices.values_of(&open.slip);
            let opens_with = |values: Vec<_>| {
                !values.is_empty() && values.iter().all(|&v| open.values.contains(v))
            };
            if opens_with(needed.collect()) || opens_with(possible.collect()) {
                let (label, slip) = (&offer.label, &open.slip);
                return invalid(format!(
                    "{label} opens your {slip} slip. Send it on a second line: open OPENING"
                ));
            }
        }

        self.say(match self.table.fold.rules().cover(seat) {
            Some(_) => "Your move is sealed until all are in.".into(),
            None => format!("You played {}.", offer.label.trim_end_matches('.')),
        });
        self.play(seat, offer, By::Player)
    }

    /// Records an action, after the slips that the moderator holds and that it opens.
    pub(super) fn play(&mut self, seat: Seat, offer: Offer, by: By) -> Result<(), Refused> {
        if let Some(slip) = self.table.fold.rules().cover(seat) {
            let value = self.table.fold.rules().customs().to_slip(offer.payload())?;
            return self.hold(seat, slip, &value, true, by);
        }
        for open in &offer.terms.opens {
            let held = self.table.held.get(&(seat, open.slip.clone()));
            let is_shut = self.table.fold.opened().get(seat, &open.slip).is_none();
            if let Some(opening) = held.filter(|held| is_shut && open.values.contains(held.value()))
            {
                self.publish(&opening.clone(), By::Moderator)?;
            }
        }
        for (&planner, plans) in &mut self.table.plans {
            plans.follow(&offer.text);
            self.replanned = self.replanned.with(planner);
        }
        self.table.plans.retain(|_, plans| !plans.lines().is_empty());
        self.append(Entry::Act { at: self.now, seat, text: offer.text, label: offer.label, by })
    }

    /// Puts tries to the umpire until one completes the turn. All are read before any is judged.
    pub(super) fn try_each(
        &mut self,
        request: &Request<'_>,
        texts: &[String],
    ) -> Result<(), Refused> {
        let &Request { seat, door, .. } = request;
        self.table.fold.check_turn(seat)?;
        let known = self.table.known_to(Some(seat));
        let mut offers: Vec<Offer> = Vec::new();
        for text in texts {
            let offer = self.table.fold.read_action(seat, &known, text, door)?;
            if !offers.contains(&offer) {
                offers.push(offer);
            }
        }

        let turn = self.table.fold.turn();
        for offer in offers {
            // To refuse a try for want of room would tell, for nothing, that those before it failed.
            let Table { fold, shares, umpire, .. } = &mut self.table;
            let goes_on = fold.turn() == turn && !shares.stuck(fold).contains(seat);
            let Some(umpire) = umpire.as_mut().filter(|_| goes_on) else {
                break;
            };
            let text = umpire.judge(seat, &offer.text)?;
            let label = offer.label.clone();
            self.play(seat, offer, By::Player)?;
            self.append(Entry::Announce { at: self.now, seat, text: text.clone() })?;
            let verb = if self.table.fold.turn() == turn { "tried" } else { "played" };
            self.say(format!(
                "You {verb} {label}. The umpire says: {}.",
                text.trim_end_matches('.')
            ));
        }
        Ok(())
    }

    pub(super) fn plan(&mut self, request: &Request<'_>, texts: &[String]) -> Result<(), Refused> {
        let &Request { seat, door, .. } = request;
        let fold = &self.table.fold;
        if !fold.rules().customs().conditional_moves {
            return invalid("This game has no conditional moves.");
        }
        self.replanned = self.replanned.with(seat);
        if texts.is_empty() {
            self.table.plans.remove(&seat);
            self.say("You have no conditional moves now.");
            return Ok(());
        }
        if fold.status() != Status::Playing {
            return untimely(fold.why_not_now(Some(seat)));
        }
        if fold.waiting_for() == Seats::from(seat) {
            return untimely("It is your turn. Move first, and then save what you would answer.");
        }
        let (line, warnings) = rehearse(
            &mut *fold.rules().clone_box(),
            (seat, fold.turn()),
            &self.table.known_to(Some(seat)),
            texts,
            door,
        )?;
        self.table.plans.entry(seat).or_default().add(line)?;
        self.say("Your conditional move is saved.");
        self.said.extend(warnings);
        Ok(())
    }
}
