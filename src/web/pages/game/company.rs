//! What a game's page shows that is not a fact of the game: chat, rematches, the next game.

use crate::{
    moderator::{Rematch, Result, Series},
    seal::GameId,
    store::ChatPage,
    table::View,
    web::pages::visitor::Visitor,
};

const CHAT_LINES: usize = 50;

#[derive(Default)]
pub struct Company {
    pub series: Series,
    pub rematch: Rematch,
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
        let rematch = moderator.rematch(view, &series, visitor.id()).await?;
        let Some((player, seat)) = visitor.id().zip(view.seat()) else {
            return Ok(Self { series, rematch, ..Self::default() });
        };
        Ok(Self {
            series,
            rematch,
            chat: moderator.store().chat_before(id, player, chat_before, CHAT_LINES).await?,
            is_muted: moderator.is_muted(id, seat).await?,
            next_game: moderator.store().next_game(player, id).await?,
            is_guest: visitor.is_guest().await?,
        })
    }
}
