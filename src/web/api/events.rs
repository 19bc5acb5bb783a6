//! Streams of live updates.

use axum::{extract::State, response::Response};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Problem,
    extract::{Caller, Named},
};
use crate::{
    moderator::{Moderator, Update},
    seal::GameId,
    web::stream,
};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new().routes(routes!(watch_my_games)).routes(routes!(watch_game))
}

/// Server-sent events: one for each change to any of the caller's games, invitations included.
#[utoipa::path(get, path = "/me/events", security(("token" = [])), responses((status = 200, description = "The stream of events.", body = Update, content_type = "text/event-stream"), Problem))]
async fn watch_my_games(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
) -> Result<Response, Problem> {
    Ok(stream::events(moderator.watch_player(player)?))
}

/// Server-sent events: one for each change to a game. If the stream ends, look at the game again.
#[utoipa::path(get, path = "/games/{id}/events", security((), ("token" = [])), params(("id" = String, Path)), responses((status = 200, description = "The stream of events.", body = Update, content_type = "text/event-stream"), Problem))]
async fn watch_game(
    State(moderator): State<Moderator>,
    caller: Option<Caller>,
    Named(id): Named<GameId>,
) -> Result<Response, Problem> {
    let subscription = moderator.watch_game(id, caller.map(|caller| caller.0))?;
    moderator.view(id, None).await?;
    Ok(stream::events(subscription))
}
