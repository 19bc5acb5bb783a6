//! One mail for all of a player's games, which they can move in by replying.

use serde::{Deserialize, Serialize};

use super::{Page, Reader, game::versus, notice::news, page::Block};
use crate::{
    games::{Note, shorten},
    mail::{
        Post,
        read::{TAG_LENGTH, could_be_misread},
    },
    moderator::{Error, Result, game_path},
    seal::GameId,
    store::{Awaited, FollowUp, FollowUpKey, Mark, Shelf},
    table::{PlayerId, View},
};

/// Those that wait for the player come first.
const MAX_LISTED: usize = 200;
/// Of what the others have said in a game since it became the reader's turn.
const MAX_CHAT_LINES: usize = 8;

/// A game as a list showed it. A move in reply is bound to that turn.
#[derive(Serialize, Deserialize)]
pub struct ListedTurn {
    pub game: GameId,
    pub tag: String,
    pub turn: u32,
}

impl Post {
    /// As much of a game's id as tells it from the player's other games, and from any move or command.
    pub(super) async fn tag(&self, player: PlayerId, game: GameId) -> Result<String> {
        let id = game.as_str();
        let others = self.moderator.store().games_beginning(player, &id[..TAG_LENGTH]).await?;
        let is_own = |tag: &&str| {
            others.iter().all(|other| *other == game || !other.as_str().starts_with(tag))
        };
        let mut tags = (TAG_LENGTH..id.len()).map(|length| &id[..length]);
        Ok(tags.find(|tag| is_own(tag) && !could_be_misread(tag)).unwrap_or(id).into())
    }

    /// Lists the running games, and keeps their turns under the page's mark. Gives the turns to move
    /// that it tells of.
    pub(super) async fn list_games(
        &self,
        page: &mut Page,
        reader: &Reader,
    ) -> Result<Vec<Awaited>> {
        let (moderator, player) = (&self.moderator, reader.player.id);
        let games = moderator.store().games_of(player, Shelf::Running, 0, MAX_LISTED + 1).await?;
        let mut views = Vec::new();
        for listed in games.iter().take(MAX_LISTED) {
            match moderator.view(listed.id, Some(player)).await {
                Err(Error::Damaged(_)) => {
                    page.warning(format!(
                        "Game {} cannot be read. Tell the server's operator.",
                        listed.id
                    ));
                }
                view => views.push(view?),
            }
        }
        views.sort_by_key(|view| (!view.is_awaited(), view.deadline().is_none(), view.deadline()));
        let awaiting = views.iter().filter(|view| view.is_awaited()).count();
        page.lead(match awaiting {
            _ if views.is_empty() => "You have no games running.".into(),
            0 => "None of your games is waiting for you.".into(),
            1 => "One game is waiting for you.".into(),
            count => format!("{count} games are waiting for you."),
        });
        if awaiting > 0 {
            page.subject = "Your move: your games".into();
            page.text("Reply with a line for each: the game's tag, and then your move or command. For a board, write the tag and show.");
        }

        let (mut turns, mut told) = (Vec::new(), Vec::new());
        for view in &views {
            let (game, tag) = (view.id(), self.tag(player, view.id()).await?);
            self.list_game(page, reader, view, &tag).await?;
            turns.push(ListedTurn { game, tag, turn: view.turn() });
            let wait = view.seat().zip(view.awaited_since()).filter(|_| view.may_act());
            told.extend(wait.map(|(seat, since)| Awaited { game, seat, since }));
        }
        if games.len() > MAX_LISTED {
            page.add(Block::Link("See all your games", moderator.url("/games")));
        }
        if !turns.is_empty() {
            let key = FollowUpKey {
                player,
                kind: FollowUp::List,
                mark: *page.mark.get_or_insert_with(Mark::random),
            };
            moderator.write(|work| moderator.stage_follow_up(work, key, None, &turns)).await?;
        }
        Ok(told)
    }

    async fn list_game(
        &self,
        page: &mut Page,
        reader: &Reader,
        view: &View,
        tag: &str,
    ) -> Result<()> {
        let fold = view.fold();
        let is_free_text = fold.rules().customs().free_text;
        let last = view.history(fold.steps().len().saturating_sub(1)..fold.steps().len()).pop();
        let mut facts: Vec<String> = Vec::new();
        if let Some(last) = last.as_ref().filter(|_| !is_free_text) {
            let own = format!("Last move: {}.", last.text.trim_end_matches('.'));
            facts.push(news(view).unwrap_or(own));
        }
        facts.push(view.headline());
        if let Some(choices) = view.choices().filter(|it| view.must_seal() && !it.is_empty()) {
            facts.push(format!("Write \"{tag} {}\".", choices.pattern()));
        }
        if view.may_act() {
            let scene = view.scene();
            let warnings = scene.notes.iter().filter_map(|note| {
                if let Note::Warning(it) = note { Some(it.clone()) } else { None }
            });
            facts.extend(
                warnings.chain(scene.aside.map(|aside| aside.caption)).chain(view.clock_warning()),
            );
        }
        if view.has_offer() {
            facts.push(
                if is_free_text {
                    "Others would end the table."
                } else {
                    "You are offered a draw."
                }
                .into(),
            );
        }
        if !view.claimable_on_time().is_empty() {
            facts.push("You may claim on time.".into());
        }
        facts.extend(
            view.deadline()
                .map(|deadline| format!("Deadline: {}.", reader.player.zone.show(deadline))),
        );

        let text = facts.join(" ");
        let text =
            reader.notation_in(view).map_or(text.clone(), |language| language.localise(&text));
        page.game(
            format!("{tag}: {}", versus(view)),
            self.moderator.url(&game_path(view.id())),
            &text,
        );
        if let Some(last) = last.filter(|_| is_free_text && view.may_act()) {
            page.quote("Last move:", &shorten(&last.text, 400));
        }
        if let Some(since) = view.awaited_since().filter(|_| !view.is_invited()) {
            let chat = self.chat_since(reader, view, since).await?;
            for line in chat.iter().take(MAX_CHAT_LINES) {
                page.quote(format!("{} says:", view.name(line.seat)), &line.text);
            }
        }
        Ok(())
    }
}
