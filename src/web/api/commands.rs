//! Sending commands: the same text as by mail.

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    GameView, Problem,
    extract::{Body, Caller, Named},
};
use crate::{
    moderator::{About, Done, Moderator, Order},
    seal::GameId,
    store::EventId,
    table::{Command, Door, PlayerId},
};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new()
        .routes(routes!(send_to_game))
        .routes(routes!(send_to_event))
        .routes(routes!(send))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Commands {
    /// The `turn` of the view that an action or an `if` answers.
    turn: Option<u32>,
    /// One command on each line. They succeed or fail together.
    #[schema(example = "help")]
    text: String,
}

impl Commands {
    async fn run(
        self,
        moderator: &Moderator,
        player: PlayerId,
        about: About,
    ) -> Result<Done, Problem> {
        let order = Order {
            player,
            about,
            turn: self.turn,
            commands: Command::parse_all(&self.text)?,
            door: Door::Client,
        };
        Ok(moderator.run(&order).await?)
    }
}

#[derive(Serialize, ToSchema)]
struct Said {
    /// What the commands did.
    said: Vec<String>,
    /// The game that they began.
    #[schema(value_type = Option<String>)]
    game: Option<GameId>,
    /// The event that they began, or were about.
    #[schema(value_type = Option<String>)]
    event: Option<EventId>,
}

impl From<Done> for Said {
    fn from(Done { said, about, view }: Done) -> Self {
        let event = if let About::Event(id) = about { Some(id) } else { None };
        Self { said, game: view.map(|view| view.id()), event }
    }
}

/// Send commands to a game. After `rematch` or `new`, the view is of the new game.
#[utoipa::path(post, path = "/games/{id}/commands", security(("token" = [])), params(("id" = String, Path)), request_body = Commands, responses((status = 200, description = "The caller's view of the game.", body = GameView), Problem))]
async fn send_to_game(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Named(id): Named<GameId>,
    Body(commands): Body<Commands>,
) -> Result<Response, Problem> {
    let Done { said, view, .. } = commands.run(&moderator, player, About::Game(id)).await?;
    let view = match view {
        Some(view) => view,
        None => moderator.view(id, Some(player)).await?,
    };
    Ok(GameView::new(&moderator, &view, &said).into_response())
}

/// Send `accept` or `decline` to an event.
#[utoipa::path(post, path = "/events/{id}/commands", security(("token" = [])), params(("id" = String, Path)), request_body = Commands, responses((status = 200, description = "What the commands did.", body = Said), Problem))]
async fn send_to_event(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Named(id): Named<EventId>,
    Body(commands): Body<Commands>,
) -> Result<Json<Said>, Problem> {
    Ok(Json(commands.run(&moderator, player, About::Event(id)).await?.into()))
}

/// Send commands that are about no one game, such as `name`, `vacation` or `event`.
#[utoipa::path(post, path = "/commands", security(("token" = [])), request_body = Commands, responses((status = 200, description = "What the commands did.", body = Said), Problem))]
async fn send(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Body(commands): Body<Commands>,
) -> Result<Json<Said>, Problem> {
    Ok(Json(commands.run(&moderator, player, About::Nothing).await?.into()))
}
