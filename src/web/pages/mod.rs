//! The site: pages that are rendered here and are complete without scripts.
//!
//! A `GET` never changes anything. A form's `text…` fields, joined by spaces, are a command in the
//! same language as mail and the API.

mod account;
mod assets;
mod audit;
mod cards;
mod compression;
mod cookies;
mod events;
mod example;
mod fields;
mod game;
mod guard;
mod holding;
mod home;
mod invite;
mod listing;
mod new_game;
mod options;
mod repeats;
mod reply;
mod rules;
mod sign_in;
mod story;
mod visitor;

pub use assets::asset;
use axum::{Router, middleware};
pub(super) use guard::protect;
pub(super) use repeats::answer_repeats;
pub use repeats::form_key;
pub(super) use reply::{Failure, Frame, Reply};

use crate::moderator::Moderator;

pub fn router(moderator: &Moderator) -> Router<Moderator> {
    Router::new()
        .merge(home::router())
        .merge(new_game::router())
        .merge(invite::router())
        .merge(game::router())
        .merge(events::router())
        .merge(sign_in::router())
        .merge(account::router())
        .merge(rules::router())
        .merge(audit::router())
        .merge(cards::router())
        .merge(example::router())
        .merge(assets::router())
        .fallback(async || reply::Failure::no_such_page())
        .layer(middleware::from_fn_with_state(moderator.clone(), answer_repeats))
        .layer(middleware::from_fn_with_state(moderator.clone(), guard::guard))
        .layer(compression::layer())
}
