//! What a game's page shows that is not a fact of the game: chat, rematches, the next game.

use crate::{
    moderator::{Result, Series},
    seal::GameId,
    store::{ChatPage, Shelf},
    table::{Status, View},
    web::pages::visitor::Visitor,
};

const CHAT_LINES: usize = 50;

#[derive(Default)]
pub struct Company {
    pub series: Series,
    /// The rematch that followed this game, and whether it waits for the viewer to accept.
    pub rematch: Option<(GameId, bool)>,
    pub chat: ChatPage,
    pub is_muted: bool,
    /// Another game that waits for the viewer.
    pub next_game: Option<GameId>,
    pub is_guest: bool,
}

impl Company {
    pub async fn load(visitor: &Visitor, view: &View, chat_before: Option<u32>) -> Result<Self> {
        let (moderator, id) = (&visitor.moderator, view.id());
        let series = moderator.series(id).await?;
        let rematch = series.games.iter().skip_while(|game| game.id != id).nth(1).map(|next| {
            let awaits = visitor.id().is_some_and(|player| next.awaits(player));
            (next.id, awaits && next.status == Status::Inviting)
        });
        let Some((player, seat)) = visitor.id().zip(view.seat()) else {
            return Ok(Self { series, rematch, ..Self::default() });
        };
        let soonest = match view.is_awaited() {
            true => None,
            false => moderator.store().games_of(player, Shelf::Running, 0, 1).await?.pop(),
        };
        Ok(Self {
            series,
            rematch,
            chat: moderator.store().chat_before(id, player, chat_before, CHAT_LINES).await?,
            is_muted: moderator.is_muted(id, seat).await?,
            next_game: soonest.filter(|game| game.awaits(player)).map(|game| game.id),
            is_guest: visitor.is_guest().await?,
        })
    }
}
