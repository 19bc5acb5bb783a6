//! The mails about an event.

use super::{Draft, Page, Reader, page::Block, prompt};
use crate::{
    mail::{Post, token::Topic},
    moderator::Result,
    store::{EntrantAnswer, EventId},
    table::clock::clock_in_words,
};

impl Post {
    pub(super) async fn about_event(
        &self,
        reader: &Reader,
        id: EventId,
        mut page: Page,
    ) -> Result<Draft> {
        let player = reader.player.id;
        let event = self.moderator.event(id, Some(player)).await?;
        let state = if event.is_invited { "Invitation: a" } else { "A" };
        page.subject =
            format!("[{}] {state} round robin of {}", &id.as_str()[..4], event.game.title);
        if event.is_invited {
            page.lead(format!(
                "{} invites you to a round robin of {}.",
                event.organiser, event.game.title
            ));
            page.text(event.game.summary);
            page.text(format!("The clock: {}.", clock_in_words(&event.options)));
            page.text(
                "You play by replying to these mails. Each game comes in a thread of its own.",
            );
            page.commands([("To take part", "accept"), ("To say no", "decline")]);
            prompt::naming(&mut page, Some(&reader.player.handle));
        }
        // The title is free text, which a stranger is not sent.
        if reader.address.confirmed {
            page.quote("The event:", &event.title);
        }
        let playing: Vec<_> = event
            .standings
            .iter()
            .filter(|entrant| entrant.answer == EntrantAnswer::Accepted)
            .collect();
        page.text(format!("{} of {} players have accepted.", playing.len(), event.standings.len()));
        if playing.iter().any(|entrant| entrant.tally.played > 0) {
            let rows = playing.iter().filter_map(|entrant| {
                let (handle, tally) = (entrant.handle.as_ref()?, entrant.tally);
                Some(format!("{handle}: {} of {}", tally.points, tally.played))
            });
            page.quote("The standings:", &rows.collect::<Vec<_>>().join("\n"));
        }
        page.add(Block::Link("Open the event", self.moderator.url(&format!("/events/{id}"))));
        let entrants = self.moderator.store().event(id).await?.map(|event| event.entrants);
        let number = entrants.unwrap_or_default().iter().position(|e| e.sitter.player == player);
        let topic =
            number.map_or(Topic::Player(player), |number| Topic::Entrant { event: id, number });
        Ok(self.draft_for(reader, topic, page))
    }
}
