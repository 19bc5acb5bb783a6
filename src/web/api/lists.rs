//! Lists of games, and an event's standings.

use std::collections::BTreeMap;

use axum::{Json, extract::State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Problem,
    extract::{Caller, Named, Params},
};
use crate::{
    games::Options,
    moderator::{Error, Moderator},
    record::{GameResult, Handle},
    seal::{GameId, Seat, Seats},
    store::{EntrantAnswer, EventId, Listed, Shelf},
    table::{PlayerId, Status},
};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new()
        .routes(routes!(list_my_games))
        .routes(routes!(list_challenges))
        .routes(routes!(get_event))
}

#[derive(Serialize, ToSchema)]
struct GameSummary {
    #[schema(value_type = String)]
    id: GameId,
    game: String,
    title: Option<String>,
    status: Status,
    turn: u32,
    #[schema(value_type = Option<String>)]
    seat: Option<Seat>,
    #[schema(value_type = BTreeMap<String, Option<String>>)]
    players: BTreeMap<Seat, Option<Handle>>,
    #[schema(value_type = Vec<String>)]
    waiting_for: Seats,
    #[schema(value_type = Option<String>, format = DateTime)]
    deadline: Option<Timestamp>,
    result: Option<GameResult>,
}

impl GameSummary {
    fn new(listed: Listed, caller: Option<PlayerId>) -> Self {
        let seat = caller.and_then(|player| listed.seat_of(player));
        let Listed {
            id, game, title, status, turn, waiting_for, deadline, result, players, ..
        } = listed;
        let players = players.into_iter().map(|(seat, (_, handle))| (seat, handle)).collect();
        Self { id, game, title, status, turn, seat, players, waiting_for, deadline, result }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Paging {
    /// Counted from 1. A page has 50 games.
    page: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct EventSummary {
    #[schema(value_type = String)]
    id: EventId,
    title: String,
    /// `invited` or `accepted`; null for an organiser who does not play.
    #[schema(value_type = Option<String>)]
    answer: Option<EntrantAnswer>,
}

#[derive(Serialize, ToSchema)]
struct GameList {
    games: Vec<GameSummary>,
    /// The newest events that the caller organises or has not declined. Empty after the first page.
    events: Vec<EventSummary>,
    /// The address of the next page, if there is one.
    next: Option<String>,
}

/// The caller's games: those waiting for them, then the others that are running, then the finished.
#[utoipa::path(get, path = "/me/games", security(("token" = [])), params(Paging), responses((status = 200, description = "One page of games.", body = GameList), Problem))]
async fn list_my_games(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
    Params(paging): Params<Paging>,
) -> Result<Json<GameList>, Problem> {
    let number = paging.page.unwrap_or(1).max(1);
    let page = moderator.games_of(player, Shelf::All, number).await?;
    let events = match number {
        1 => moderator.store().events_of(player).await.map_err(Error::from)?,
        _ => Vec::new(),
    };
    Ok(Json(GameList {
        events: events
            .into_iter()
            .map(|(id, title, answer)| EventSummary { id, title, answer })
            .collect(),
        games: page
            .games
            .into_iter()
            .map(|listed| GameSummary::new(listed, Some(player)))
            .collect(),
        next: page
            .has_more
            .then(|| moderator.url(&format!("{}/me/games?page={}", super::PREFIX, number + 1))),
    }))
}

#[derive(Serialize, ToSchema)]
struct OpenChallenge {
    #[schema(value_type = String)]
    id: GameId,
    game: String,
    #[schema(value_type = Object)]
    options: Options,
    challenger: String,
    /// For `POST /invites/{token}`.
    token: String,
}

/// The newest games that anyone may take a seat in.
#[utoipa::path(get, path = "/challenges", security((), ("token" = [])), responses((status = 200, description = "The open challenges.", body = Vec<OpenChallenge>), Problem))]
async fn list_challenges(
    State(moderator): State<Moderator>,
    caller: Option<Caller>,
) -> Result<Json<Vec<OpenChallenge>>, Problem> {
    let challenges =
        moderator.challenges(caller.map(|caller| caller.0)).await?.into_iter().map(|open| {
            OpenChallenge {
                id: open.id,
                game: open.game,
                options: open.options,
                challenger: open.challenger.to_string(),
                token: moderator.invite_token(open.id),
            }
        });
    Ok(Json(challenges.collect()))
}

#[derive(Serialize, ToSchema)]
struct EventStandings {
    #[schema(value_type = String)]
    id: EventId,
    title: String,
    game: &'static str,
    organiser: String,
    standings: Vec<Standing>,
    games: Vec<GameSummary>,
}

#[derive(Serialize, ToSchema)]
struct Standing {
    /// Null for someone invited by address who has not accepted.
    handle: Option<String>,
    /// `invited`, `accepted` or `declined`.
    answer: &'static str,
    played: u32,
    won: u32,
    lost: u32,
    points: f64,
}

/// An event's standings and games, which are the same for everyone.
#[utoipa::path(get, path = "/events/{id}", params(("id" = String, Path)), responses((status = 200, description = "The event.", body = EventStandings), Problem))]
async fn get_event(
    State(moderator): State<Moderator>,
    Named(id): Named<EventId>,
) -> Result<Json<EventStandings>, Problem> {
    let event = moderator.event(id, None).await?;
    let standings = event.standings.into_iter().map(|standing| Standing {
        handle: standing.handle.map(|handle| handle.to_string()),
        answer: standing.answer.as_str(),
        played: standing.tally.played,
        won: standing.tally.won,
        lost: standing.tally.lost,
        points: standing.tally.points.points(),
    });
    Ok(Json(EventStandings {
        id,
        title: event.title,
        game: event.game.name,
        organiser: event.organiser.to_string(),
        standings: standings.collect(),
        games: event.games.into_iter().map(|listed| GameSummary::new(listed, None)).collect(),
    }))
}
