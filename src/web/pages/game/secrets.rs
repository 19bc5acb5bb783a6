//! The secrets that a viewer knows, in the words of the questions that they answer.

use crate::{
    seal::{Seat, SlipName},
    table::{SlipRef, View},
};

pub struct Secret {
    pub seat: Seat,
    pub name: SlipName,
    /// "the knight on g1", or a player's own text.
    pub meaning: String,
    /// Whether everyone knows it.
    pub is_open: bool,
}

/// The answers to the game's questions, and those of the `listed` slips that hold a player's text.
pub fn known_to(view: &View, listed: &[SlipRef<'_>]) -> Vec<Secret> {
    let (fold, known) = (view.fold(), view.secrets());
    let mut secrets = Vec::new();
    for seat in fold.seats().iter() {
        let questions = fold.choices(seat).questions.iter().filter(|q| !q.answers.is_empty());
        let mut asked = Vec::new();
        for question in questions.filter(|_| fold.has_sealed(seat)) {
            asked.extend(question.slips());
            let answers: Vec<_> = question.candidates(|slip| known.get(seat, slip)).collect();
            if let [answer] = answers[..] {
                let is_open =
                    question.candidates(|slip| fold.opened().get(seat, slip)).count() == 1;
                secrets.push(Secret {
                    seat,
                    name: question.name.clone(),
                    meaning: answer.label.clone(),
                    is_open,
                });
            }
        }
        let free = listed.iter().filter(|(owner, name, _)| *owner == seat && !asked.contains(name));
        secrets.extend(free.filter_map(|&(_, name, slip)| {
            let (meaning, is_open) =
                (view.text_of(seat, name)?.to_string(), slip.opening.is_some());
            Some(Secret { seat, name: name.clone(), meaning, is_open })
        }));
    }
    secrets
}
