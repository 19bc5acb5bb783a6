//! A game's page, for its players and for anyone watching.

mod board;
mod company;
mod custody;
mod model;
mod page;
mod paging;
mod secrets;

use axum::{
    Json, Router,
    extract::RawQuery,
    http::HeaderMap,
    response::IntoResponse,
    routing::{get, post},
};
use board::Look;
use page::{Asked, show};

use super::{
    fields::{Fields, Named},
    reply::{Reply, go_to},
    visitor::Visitor,
};
use crate::{
    moderator::{About, Done, Error, Moderator, Order, PLANNED_ACTION, Query, Result, game_path},
    seal::GameId,
    table::{Command, Door, Foresight, View, check_conditional_moves},
};

/// How many positions the script is sent at once. `history.js` has the same number.
const BATCH: usize = 40;

pub fn router() -> Router<Moderator> {
    Router::new()
        .route("/games/{id}", get(show_game).post(run_commands))
        .route("/games/{id}/plan", post(extend_plan).get(back_to_game))
        .route("/games/{id}/frames", get(list_frames))
}

async fn show_game(visitor: Visitor, Named(id): Named<GameId>, RawQuery(query): RawQuery) -> Reply {
    let view = visitor.moderator.view(id, visitor.id()).await?;
    show(&visitor, view, Asked::new(visitor.frame(), Look::read(query))).await
}

async fn back_to_game(Named(id): Named<GameId>) -> Reply {
    go_to(&game_path(id))
}

async fn run_commands(
    visitor: Visitor,
    Named(id): Named<GameId>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    form: Fields,
) -> Reply {
    let look = Look::read(query).present();
    // Only the page's script can have checked an action against slips that the player holds.
    let door = if headers.contains_key("sealpost-script") { Door::Client } else { Door::Form };
    let outcome = match run(&visitor, id, &form, door).await {
        Ok((Done { about: About::Game(other), .. }, _)) if other != id => {
            return go_to(&game_path(other));
        }
        Ok((Done { about: About::Event(event), .. }, _)) => {
            return go_to(&format!("/events/{event}"));
        }
        Ok((_, false)) => return go_to(&format!("{}{look}", game_path(id))),
        Ok((done, true)) => Ok(done.said),
        Err(refusal) => Err(refusal),
    };
    let view = visitor.moderator.view(id, visitor.id()).await?;
    let typed = outcome.is_err().then_some(&form);
    show(&visitor, view, Asked { typed, ..Asked::new(visitor.frame().after(outcome), look) }).await
}

/// Also says whether the answer tells more than the game's page will. If not, it is not shown: it
/// may name a secret.
async fn run(visitor: &Visitor, id: GameId, form: &Fields, door: Door) -> Result<(Done, bool)> {
    let (player, commands) = (visitor.player()?.id, form.commands()?);
    let has_answer = commands.iter().any(|command| {
        use Command::*;
        matches!(command, If(_) | Block(_) | Unblock(_) | Vacation(_) | Custody(_) | Account(_))
            || Query::of(command).is_some()
    });
    // The script never sends a seal of a player who holds their own, so this one it has not checked.
    let seals = commands.iter().any(|command| matches!(command, Command::Seal(_)));
    let door = if seals { Door::Form } else { door };
    let order = Order { player, about: About::Game(id), turn: form.parsed("turn"), commands, door };
    Ok((visitor.moderator.run(&order).await?, has_answer))
}

/// Shows the position after a line of conditional moves. It saves nothing, and is a post only so
/// that the line stays out of histories and logs.
async fn extend_plan(
    visitor: Visitor,
    Named(id): Named<GameId>,
    RawQuery(query): RawQuery,
    form: Fields,
) -> Reply {
    let view = visitor.moderator.view(id, Some(visitor.player()?.id)).await?;
    let mut line: Vec<String> = form.all("line").map(str::to_owned).collect();
    let next = form.get("text-move");
    line.extend((!next.is_empty()).then(|| next.to_owned()));
    check_conditional_moves(line.len())?;
    let (seen, turn) = (view.clone(), form.parsed("turn"));
    let size = line.len() * PLANNED_ACTION;
    let planned = visitor.moderator.compute(size, move || match foresee(&seen, turn, &line) {
        Ok(plan) => (Some(plan), Ok(Vec::new())),
        Err(refusal) => {
            (foresee(&seen, turn, &line[..line.len().saturating_sub(1)]).ok(), Err(refusal))
        }
    });
    let (plan, outcome) = planned.await;
    let asked = Asked::new(visitor.frame().after(outcome), Look::read(query).present());
    show(&visitor, view, Asked { plan, ..asked }).await
}

fn foresee(view: &View, turn: Option<u32>, line: &[String]) -> Result<Foresight> {
    if turn != Some(view.turn()) {
        return Err(Error::Untimely("The game has moved on, so that line was not saved.".into()));
    }
    Ok(view.foresee(line)?)
}

/// The boards from step `at` on, as markup.
async fn list_frames(
    visitor: Visitor,
    Named(id): Named<GameId>,
    RawQuery(query): RawQuery,
) -> Reply {
    let look = Look::read(query);
    let first = look.at.unwrap_or(0);
    let scenes =
        visitor.moderator.replay(id, visitor.id(), first..first.saturating_add(BATCH)).await?;
    let boards = scenes.iter().filter_map(|scene| Some(look.draw(scene.diagram.clone()?).svg));
    Ok(Json(boards.collect::<Vec<_>>()).into_response())
}
