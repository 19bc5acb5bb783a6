//! A player's list of games, and the commands that only ask.

use super::{Error, Moderator, Result};
use crate::{
    games::{self, GAMES, Game, all_of, either},
    seal::GameId,
    store::{Listed, Shelf},
    table::{Command, HELP, PlayerId, Status},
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

    /// The answer to `help`, `rules` or `games`, as plain text.
    pub(super) async fn answer_query(
        &self,
        player: PlayerId,
        query: &Command,
        game: Option<&'static Game>,
    ) -> Result<String> {
        match query {
            Command::Help => {
                let commands = HELP.iter().flat_map(|(_, commands)| *commands);
                Ok(commands.map(|(command, meaning)| format!("{command}: {meaning}\n")).collect())
            }
            Command::Rules(Some(name)) => Ok(games::page_text(games::find(name)?)),
            Command::Rules(None) => game.map(games::page_text).ok_or_else(|| {
                Error::Invalid(format!(
                    "Name a game: rules {}",
                    either(GAMES.iter().map(|game| game.name))
                ))
            }),
            Command::Games => {
                let line = |game: &Listed| {
                    let others = game.players.values().filter(|(other, _)| *other != player);
                    let others =
                        all_of(others.filter_map(|(_, handle)| Some(handle.as_ref()?.as_str())));
                    let with =
                        if others.is_empty() { String::new() } else { format!(" with {others}") };
                    let turn = if game.awaits(player) { ", waiting for you" } else { "" };
                    format!("{}{with}{turn}: {}\n", game.game, self.url(&game_path(game.id)))
                };
                let list: String = self
                    .games_of(player, Shelf::Running, 1)
                    .await?
                    .games
                    .iter()
                    .map(line)
                    .collect();
                Ok(if list.is_empty() { "You have no games running.".into() } else { list })
            }
            _ => Err(Error::Invalid(
                "There is nothing to confirm here: confirm answers a mail that asks for it.".into(),
            )),
        }
    }
}
