//! Starting a game, joining one and looking at one.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    GameView, PREFIX, Problem,
    extract::{Body, Caller, Named, Params},
};
use crate::{
    games::Options,
    moderator::{Error, Moderator, NewGame},
    seal::GameId,
    store::ChatLine,
    table::Proposal,
};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new()
        .routes(routes!(create_game))
        .routes(routes!(take_invite))
        .routes(routes!(get_game))
        .routes(routes!(get_chat))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GameRequest {
    #[schema(example = "secret-agent")]
    game: String,
    #[schema(value_type = Option<Object>, example = json!({"turn_time": "3d"}))]
    options: Option<Options>,
    /// Handles or addresses, `house`, or `anyone` for an open challenge. Seats left over are filled
    /// by the view's `invite_url`.
    #[schema(example = json!([]))]
    opponents: Option<Vec<String>>,
    /// The caller's seat. By default it is drawn.
    #[schema(example = "white")]
    seat: Option<String>,
}

/// Start a game.
#[utoipa::path(post, path = "/games", security(("token" = [])), request_body = GameRequest, responses((status = 201, description = "The caller's view of the game.", body = GameView), Problem))]
async fn create_game(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Body(GameRequest { game, options, opponents, seat }): Body<GameRequest>,
) -> Result<Response, Problem> {
    let new = NewGame {
        game,
        options: options.unwrap_or_default(),
        opponents: opponents.unwrap_or_default(),
        seat,
    };
    Proposal::check_size(&new.opponents, &new.options)?;
    let view = moderator.create_game(player, &new).await?;
    let location = moderator.url(&format!("{PREFIX}/games/{}", view.id()));
    Ok((StatusCode::CREATED, [(header::LOCATION, location)], GameView::new(&moderator, &view, &[]))
        .into_response())
}

/// Take a free seat. The token is the last part of an `invite_url`.
#[utoipa::path(post, path = "/invites/{token}", security(("token" = [])), params(("token" = String, Path)), responses((status = 200, description = "The caller's view of the game.", body = GameView), Problem))]
async fn take_invite(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Named(token): Named<String>,
) -> Result<Response, Problem> {
    let view = moderator.take_seat(player, &token).await?;
    Ok(GameView::new(&moderator, &view, &[]).into_response())
}

/// The caller's view of a game or, without a token or a seat, a spectator's.
#[utoipa::path(get, path = "/games/{id}", security((), ("token" = [])), params(("id" = String, Path)), responses((status = 200, description = "The caller's view of the game.", body = GameView), Problem))]
async fn get_game(
    State(moderator): State<Moderator>,
    caller: Option<Caller>,
    Named(id): Named<GameId>,
) -> Result<Response, Problem> {
    let view = moderator.view(id, caller.map(|caller| caller.0)).await?;
    Ok(GameView::new(&moderator, &view, &[]).into_response())
}

/// Lines of chat in one answer.
const CHAT_PAGE: usize = 500;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ChatQuery {
    /// Only lines before the one with this number.
    before: Option<u32>,
}

/// The latest 500 lines of a game's chat, oldest first, for those with a seat. If there are earlier
/// lines, a `Link` header with `rel="prev"` has their address.
#[utoipa::path(get, path = "/games/{id}/chat", security(("token" = [])), params(("id" = String, Path), ChatQuery), responses((status = 200, description = "The lines of chat.", body = Vec<ChatLine>), Problem))]
async fn get_chat(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Named(id): Named<GameId>,
    Params(query): Params<ChatQuery>,
) -> Result<Response, Problem> {
    if moderator.view(id, Some(player)).await?.seat().is_none() {
        return Err(Error::Forbidden("A game's chat is only for those with a seat.".into()).into());
    }
    let page = moderator.store().chat_before(id, player, query.before, CHAT_PAGE).await;
    let page = page.map_err(Error::from)?;
    let link = page.has_earlier.then(|| {
        let url = moderator.url(&format!("{PREFIX}/games/{id}/chat?before={}", page.first_number));
        [(header::LINK, format!("<{url}>; rel=\"prev\""))]
    });
    Ok((link, Json(page.lines)).into_response())
}
