//! The answers to the commands that only ask.

use futures_util::TryStreamExt;

use super::{Page, Reader, page::Block, secrets};
use crate::{
    games::{self, GAMES, Game, Part},
    mail::Post,
    moderator::{Query, Result},
    store::Shelf,
    table::{HELP, PlayerId, Status, View},
};

/// The largest file that is attached, in bytes. Real ones are far smaller, and any relay takes this.
pub const MAX_ATTACHED: usize = 1 << 20;
/// The same for a player's export, which holds all their records.
const MAX_EXPORT: usize = 6 << 20;

impl Post {
    /// `view` is the game that the query was sent to.
    pub(super) async fn answer_query(
        &self,
        page: &mut Page,
        reader: &Reader,
        query: &Query,
        view: Option<&View>,
    ) -> Result<()> {
        let (moderator, player) = (&self.moderator, reader.player.id);
        match (query, view) {
            (Query::Games, _) => _ = self.list_games(page, reader).await?,
            (Query::FinishedGames, _) => {
                let lines = moderator.game_lines(player, Shelf::Finished).await?;
                page.lead(if lines.is_empty() {
                    "You have finished no games."
                } else {
                    "Your latest finished games:"
                });
                lines.iter().for_each(|line| _ = page.text(line));
            }
            (Query::Settings, _) => {
                page.lead("Your settings:");
                moderator
                    .settings_in_words(player)
                    .await?
                    .iter()
                    .for_each(|line| _ = page.text(line));
            }
            (Query::Export, _) => self.attach_export(page, reader).await?,
            // The mail of a finished game has both in any case.
            (Query::Record, Some(view)) if view.status() != Status::Finished => {
                secrets::audit(page, &*moderator.audit(view.id()).await?);
                self.attach_record(page, view.id()).await?;
            }
            (Query::Pgn, Some(view)) => match moderator.pgn(view.id()).await {
                Ok(pgn) => page.attach(
                    format!("sealpost-{}.pgn", view.id()),
                    "application/x-chess-pgn",
                    pgn.to_string(),
                ),
                Err(error) if error.is_passing() => return Err(error),
                Err(refusal) => _ = page.warning(refusal.sentence()),
            },
            (Query::Record | Query::Pgn, _) => {}
            _ => self.answer_public(page, query, Some(player), view.map(View::game)).await?,
        }
        Ok(())
    }

    /// Answers a query that tells nothing of who asks. `game` is the one in hand.
    pub(super) async fn answer_public(
        &self,
        page: &mut Page,
        query: &Query,
        player: Option<PlayerId>,
        game: Option<&'static Game>,
    ) -> Result<()> {
        let named = match query {
            Query::Challenges => {
                let open = self.moderator.challenge_lines(player).await?;
                page.lead(if open.is_empty() {
                    "There are no open challenges."
                } else {
                    "These players are looking for a game."
                });
                page.commands(open).commands([("To post your own", "new GAME anyone")]);
                return Ok(());
            }
            Query::Rules(Some(name)) => games::find(name).ok(),
            Query::Rules(None) => game,
            _ => {
                page.lead("To give a command, reply with it on a line of its own.");
                for (title, commands) in HELP {
                    page.heading(title).add(Block::Glossary(commands));
                }
                None
            }
        };
        let Some(game) = named else {
            page.heading("The games, and how to get their rules");
            page.commands(GAMES.iter().map(|game| (game.title, format!("rules {}", game.name))));
            return Ok(());
        };
        for part in games::page(game) {
            match part {
                Part::Markdown(text) => page.add(Block::Markdown(text)),
                Part::Board { diagram, caption } => page.add(Block::Board(diagram)).small(caption),
            };
        }
        Ok(())
    }

    async fn attach_export(&self, page: &mut Page, reader: &Reader) -> Result<()> {
        let mut pieces = match self.moderator.export(reader.player.id).await {
            Ok(pieces) => Box::pin(pieces),
            Err(error) if error.is_passing() => return Err(error),
            Err(refusal) => {
                page.warning(refusal.sentence());
                return Ok(());
            }
        };
        let mut export = String::new();
        while let Some(piece) = pieces.try_next().await? {
            export += &piece;
            if export.len() > MAX_EXPORT {
                page.warning(
                    "Your data is too large for a mail. Sign in, and download it in Settings.",
                );
                page.commands([("For a link that signs you in", "login")]);
                return Ok(());
            }
        }
        page.lead("Your data is attached. It holds your secrets, so keep it to yourself.");
        page.attach(format!("sealpost-{}.json", reader.player.handle), "application/json", export);
        Ok(())
    }
}

pub fn subject(query: &Query) -> &'static str {
    match query {
        Query::Help => "How to play by mail",
        Query::Games | Query::FinishedGames => "Your games",
        Query::Challenges => "Open challenges",
        Query::Settings => "Your settings",
        Query::Export => "Your data",
        Query::Record | Query::Pgn => "Your game",
        Query::Rules(_) => "The rules",
    }
}
