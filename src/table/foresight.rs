//! Looking down a line of conditional moves before it is saved.

use super::{Door, Planned, Refused, Status, View, plans::rehearse, untimely};
use crate::{
    games::{Next, Offer, OfferKind, Scene},
    seal::{Seat, Secrets},
};

/// The position at the end of a line, from public facts and the viewer's own slips.
pub struct Foresight {
    pub line: Vec<Planned>,
    /// One for each reply that passes over an aside, such as a declaration.
    pub warnings: Vec<String>,
    pub scene: Scene,
    /// Who would act next, if the line can go on.
    pub actor: Option<Seat>,
    /// The ways in which it can.
    pub offers: Vec<Offer>,
}

impl Foresight {
    /// The command that saves the line, if it ends with a reply.
    pub fn command(&self) -> Option<String> {
        let pair = |pair: &[Planned]| format!("if {} then {}", pair[0].text, pair[1].text);
        let is_whole = !self.line.is_empty() && self.line.len().is_multiple_of(2);
        is_whole.then(|| self.line.chunks_exact(2).map(pair).collect::<Vec<_>>().join(", "))
    }
}

impl View {
    /// Whether the viewer may save conditional moves now.
    pub fn may_plan(&self) -> bool {
        let rules = self.fold().rules();
        let is_waiting =
            self.seat().is_some() && self.status() == Status::Playing && !self.is_awaited();
        is_waiting && rules.customs().conditional_moves && matches!(rules.next(), Next::Act(_))
    }

    /// Plays out `texts`, which alternate the opponent's actions and the viewer's replies.
    pub fn foresee(&self, texts: &[String]) -> Result<Foresight, Refused> {
        let Some(seat) = self.seat().filter(|_| self.may_plan()) else {
            return untimely(
                "Conditional moves are for when you are waiting for your opponent's move.",
            );
        };
        let (mut rules, own) = (self.fold().rules().clone_box(), self.secrets());
        let (line, warnings) = rehearse(&mut *rules, (seat, self.turn()), own, texts, Door::Form)?;
        let is_reply = line.len() % 2 == 1;
        let actor = match rules.next() {
            Next::Act(seats) => seats.iter().find(|&actor| (actor == seat) == is_reply),
            _ => None,
        };
        let known = if is_reply { own } else { Secrets::NONE };
        let offers = actor.into_iter().flat_map(|actor| {
            let rules = &rules;
            rules
                .actions(actor, known)
                .into_iter()
                .map(move |action| rules.offer(actor, known, action))
        });
        let may_be_saved = |offer: &Offer| match is_reply {
            true => offer.terms.is_decided(seat, own) && offer.terms.unmet(seat, own).is_none(),
            false => offer.kind != OfferKind::Aside,
        };
        let offers = offers.filter(may_be_saved).collect();
        Ok(Foresight { line, warnings, scene: rules.show(Some(seat), own), actor, offers })
    }
}
