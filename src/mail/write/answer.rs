//! The answer to a player's mail.

use jiff::Timestamp;

use super::{Draft, Page, Reader, notice::news, queries};
use crate::{
    games::{all_of, shorten},
    mail::{Post, token::Topic},
    moderator::{About, Answer, Result},
    store::Delivery,
};

/// A longer question is set apart as a quote.
const LONGEST_QUESTION: usize = 120;

impl Post {
    pub(super) async fn answer(
        &self,
        reader: &Reader,
        answer: &Answer,
        queued_at: Timestamp,
    ) -> Result<Draft> {
        let player = reader.player.id;
        let view = match answer.about {
            About::Game(id) => Some(self.moderator.view(id, Some(player)).await?),
            _ => None,
        };
        let mut page = Page::new(
            answer.queries.first().map_or("Your mail to the moderator", queries::subject),
        );
        page.mark = answer.mark;
        page.notation = view.as_ref().and_then(|view| reader.notation_in(view));
        outcome(&mut page, answer);
        leftovers(&mut page, answer);
        if reader.address.delivery != Delivery::On {
            page.warning("You get no mail but the answers to your own, so you will not hear when it is your turn.");
            page.commands([("To get mail again", "resume")]);
        }
        let notation = page.notation.take();
        for query in &answer.queries {
            self.answer_query(&mut page, reader, query, view.as_ref()).await?;
        }
        page.notation = notation;

        let mut draft = match (&view, answer.about) {
            (Some(view), _) => {
                if !answer.queries.is_empty() {
                    page.heading("This game");
                }
                page.maybe_lead(news(view).filter(|_| view.may_act() || view.status().is_over()));
                page.state = trouble(answer, view.may_act());
                let chat = self.chat_since(reader, view, queued_at).await?;
                self.about_game(reader, view, page, &chat).await?
            }
            (None, About::Event(event)) => self.about_event(reader, event, page).await?,
            (None, _) => {
                page.text(format!("You are {} here.", reader.player.handle));
                page.commands([
                    ("To start a game", "new GAME bob@example.org"),
                    ("To find an opponent", "challenges"),
                    ("For all commands", "help"),
                ]);
                if let Some(state) = trouble(answer, !answer.failures.is_empty()) {
                    page.subject = format!("{state}: your mail to the moderator");
                }
                self.draft_for(reader, Topic::Player(player), page)
            }
        };
        draft.in_reply_to = answer.in_reply_to.clone();
        Ok(draft)
    }
}

/// What the subject says, if not all was done.
fn trouble(answer: &Answer, is_of_moves: bool) -> Option<&'static str> {
    match (answer.question.is_empty(), answer.refused || !answer.failures.is_empty(), is_of_moves) {
        (false, _, true) => Some("Not played yet, please answer"),
        (false, _, false) => Some("Not done yet, please answer"),
        (true, true, true) => Some("Not played"),
        (true, true, false) => Some("Not done"),
        (true, false, _) => None,
    }
}

/// What was done, what is asked, or why nothing was done.
fn outcome(page: &mut Page, answer: &Answer) {
    let Answer { said, refused, question, failures, .. } = answer;
    if !question.is_empty() {
        let all = all_of(question);
        match all.len() <= LONGEST_QUESTION && !all.contains('\n') {
            true => page.lead(format!(
                "Did you mean {}? Reply yes.",
                all.trim_end_matches(['.', '!', '?'])
            )),
            false => page
                .lead("Did you mean this? Reply yes.")
                .quote("As it would be done:", &question.join("\n\n")),
        };
        page.commands([("To go ahead", "yes")]);
        page.text("That has not been done yet. If you meant something else, write that.");
    }
    for failure in failures {
        page.warning(format!("Not done: {failure}"));
    }
    if *refused {
        page.lead("Nothing was done.").warning(said.join(" "));
        return;
    }
    for sentence in said {
        if page.blocks.is_empty() {
            page.lead(sentence)
        } else {
            page.text(sentence)
        };
    }
}

/// What became of the rest of the mail.
fn leftovers(page: &mut Page, answer: &Answer) {
    if !answer.passed_over.is_empty() {
        let lines: Vec<_> = answer.passed_over.iter().map(|line| shorten(line, 100)).collect();
        page.quote(
            "Not done, since a command must be at the top, on a line of its own:",
            &lines.join("\n"),
        );
    }
    for note in &answer.notes {
        page.warning(note);
    }
    if let Some(letter) = &answer.sent_letter {
        page.quote("Passed on:", letter);
    }
    if let Some(letter) = &answer.letter {
        page.quote("Not passed on, in case it gives away a secret:", letter);
        page.commands([("To pass it on", "send"), ("To pass on later letters", "letters on")]);
    }
}
