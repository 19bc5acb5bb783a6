//! Letters: the prose of a player's mail, which goes to the other players only if they ask.

use super::errand::Errand;
use crate::{
    mail::Post,
    moderator::{MAX_MESSAGE, Result},
    store::FollowUp,
    table::{Command, View},
};

/// In characters: two or three pages.
const MAX_LETTER: usize = 8000;

/// Whether there is a person at the table to write to.
fn has_reader(view: &View) -> bool {
    let mut others = view.fold().joined().iter().filter(|(seat, _)| Some(**seat) != view.seat());
    others.any(|(_, handle)| handle.as_str() != "house")
}

impl Errand<'_> {
    /// Has the answer quote a letter, and offer to pass it on.
    pub(super) fn offer_letter(&mut self, letter: Option<String>, view: Option<&View>) {
        match letter.filter(|_| view.is_some_and(has_reader)) {
            Some(letter) if letter.chars().count() > MAX_LETTER => self.answer.notes.push(format!(
                "Your letter was not passed on, because it is over {MAX_LETTER} characters. Send it in parts."
            )),
            letter => self.answer.letter = letter,
        }
    }
}

impl Post {
    /// The letter that `send` is for: the one that the answered mail quoted, or else this mail's own.
    pub(super) async fn letter_to_send(&self, errand: &mut Errand<'_>) -> Result<Option<String>> {
        match self.answered(errand, FollowUp::Letter).await? {
            Some(letter) => {
                errand.use_answered(FollowUp::Letter);
                Ok(Some(letter))
            }
            None => Ok(errand.answer.letter.take()),
        }
    }
}

/// A letter as chat messages, each of which ends at a line's end or a space if it can.
pub fn messages(mut letter: &str) -> Vec<Command> {
    let mut messages = Vec::new();
    while let Some((limit, _)) = letter.char_indices().nth(MAX_MESSAGE) {
        let head = &letter[..limit];
        let end = head
            .rfind('\n')
            .filter(|&end| end > limit / 2)
            .or(head.rfind(' '))
            .filter(|&end| end > 0);
        let (message, rest) = letter.split_at(end.unwrap_or(limit));
        messages.push(Command::Say(message.trim_end().into()));
        letter = rest.trim_start();
    }
    messages.extend((!letter.is_empty()).then(|| Command::Say(letter.into())));
    messages
}
