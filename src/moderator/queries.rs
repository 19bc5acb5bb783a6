//! A player's list of games, and the commands that only ask.

use super::{Error, Moderator, Query, Result};
use crate::{
    games::{self, GAMES, all_of, either},
    seal::GameId,
    store::{Listed, Shelf},
    table::{HELP, PlayerId, Status, Table, clock::clock_in_words},
};

pub struct Page {
    pub games: Vec<Listed>,
    pub has_more: bool,
}

impl Page {
    pub const SIZE: usize = 50;
}

/// Where a game's page is.
pub fn game_path(id: GameId) -> String {
    format!("/games/{id}")
}

impl Moderator {
    /// One page, counted from 1, of a player's games: those that await them first.
    pub async fn games_of(&self, player: PlayerId, shelf: Shelf, page: u32) -> Result<Page> {
        let skip = page.saturating_sub(1) as usize * Page::SIZE;
        let mut games = self.store.games_of(player, shelf, skip, Page::SIZE + 1).await?;
        let has_more = games.len() > Page::SIZE;
        games.truncate(Page::SIZE);
        self.add_deadlines(&mut games, Some(player)).await?;
        let running = games.partition_point(|game| game.status != Status::Finished);
        games[..running]
            .sort_by_key(|game| (!game.awaits(player), game.deadline.is_none(), game.deadline));
        Ok(Page { games, has_more })
    }

    /// The answer to a query, as plain text. `table` is the game that it was sent to.
    pub(super) async fn answer_query(
        &self,
        player: PlayerId,
        query: &Query,
        table: Option<&Table>,
    ) -> Result<String> {
        let lines = |lines: Vec<String>, if_none: &str| match lines.is_empty() {
            true => if_none.into(),
            false => lines.join("\n") + "\n",
        };
        let file = |name: &str| {
            let id = table.map(|table| table.id().to_string()).unwrap_or_default();
            format!("It is at {}", self.url(&format!("/api/v1/games/{id}/{name}")))
        };
        Ok(match query {
            Query::Help => {
                let commands = HELP.iter().flat_map(|(_, commands)| *commands);
                commands.map(|(command, meaning)| format!("{command}: {meaning}\n")).collect()
            }
            Query::Rules(Some(name)) => games::page_text(games::find(name)?),
            Query::Rules(None) => {
                table.map(|table| games::page_text(table.fold().game())).ok_or_else(|| {
                    Error::Invalid(format!(
                        "Name a game: rules {}",
                        either(GAMES.iter().map(|game| game.name))
                    ))
                })?
            }
            Query::Games => {
                lines(self.game_lines(player, Shelf::Running).await?, "You have no games running.")
            }
            Query::FinishedGames => lines(
                self.game_lines(player, Shelf::Finished).await?,
                "You have finished no games.",
            ),
            Query::Challenges => {
                let open = self.challenge_lines(Some(player)).await?.into_iter();
                lines(
                    open.map(|(what, command)| format!("{what}: {command}")).collect(),
                    "There are no open challenges.",
                )
            }
            Query::Settings => lines(self.settings_in_words(player).await?, ""),
            Query::Export => {
                format!("Your data is at {}, and in Settings.", self.url("/api/v1/me/export"))
            }
            Query::Record => file("record"),
            Query::Pgn => file("pgn"),
        })
    }

    /// One line for each of a player's first games on a shelf, which ends with its link.
    pub async fn game_lines(&self, player: PlayerId, shelf: Shelf) -> Result<Vec<String>> {
        let line = |game: &Listed| {
            let others = game.players.values().filter(|(other, _)| *other != player);
            let others = all_of(others.filter_map(|(_, handle)| Some(handle.as_ref()?.as_str())));
            let with = if others.is_empty() { String::new() } else { format!(" with {others}") };
            let state = match &game.result {
                None if game.awaits(player) => ", waiting for you".into(),
                None => String::new(),
                Some(result) => {
                    let end = result.winner.map(|seat| {
                        if game.seat_of(player) == Some(seat) { "won" } else { "lost" }
                    });
                    format!(", {} ({})", end.unwrap_or("no winner"), result.reason_in_words())
                }
            };
            format!("{}{with}{state}: {}", game.game, self.url(&game_path(game.id)))
        };
        Ok(self.games_of(player, shelf, 1).await?.games.iter().map(line).collect())
    }

    /// Other people's open challenges: what each is, and the command that takes it.
    pub async fn challenge_lines(&self, viewer: Option<PlayerId>) -> Result<Vec<(String, String)>> {
        let own = match viewer {
            Some(viewer) => Some(self.active_player(viewer).await?.handle),
            None => None,
        };
        let open = self.challenges(viewer).await?.into_iter();
        let lines = open.filter(|open| Some(&open.challenger) != own.as_ref()).filter_map(|open| {
            let (title, id) = (games::find(&open.game).ok()?.title, open.id.as_str());
            // `join` tells a tag from a word by its digit.
            let length = id.find(|c: char| c.is_ascii_digit()).map_or(id.len(), |digit| digit + 1);
            let what =
                format!("{title} with {}, {}", open.challenger, clock_in_words(&open.options));
            Some((what, format!("join {}", &id[..length.max(6)])))
        });
        Ok(lines.collect())
    }
}
