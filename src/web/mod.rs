//! The HTTP doors: pages for people, and the JSON API for programs.

pub mod api;
mod client_address;
pub mod inbound;
pub mod mail;
pub mod mailbox;
pub mod pages;
mod repeats;
pub mod server;
mod stream;

use axum::{
    Router, body::Body, extract::DefaultBodyLimit, http::StatusCode,
    middleware::from_fn_with_state, routing::get,
};
pub use client_address::{ClientAddress, Proxies};
use futures_util::{Stream, TryStreamExt};
use server::turns::{Turns, take_turn};

use crate::moderator::{Error, Moderator};

/// The largest request body, except where a route sets its own.
pub const MAX_BODY: usize = 256 << 10;

pub fn router(moderator: Moderator) -> Router {
    Router::new()
        .route("/healthz", get(server::health))
        .merge(api::router(&moderator))
        .merge(pages::router(&moderator))
        .layer(from_fn_with_state(Turns::new(moderator.config().rate_limits), take_turn))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .with_state(moderator)
}

/// A body that is sent as it is read. After an error the connection is broken off, which tells the
/// client that what it has is not whole.
fn body_of(pieces: impl Stream<Item = Result<String, Error>> + Send + 'static) -> Body {
    let log = |error: &Error| tracing::error!(error = error.for_log(), "a download was broken off");
    Body::from_stream(pieces.inspect_err(log))
}

/// The status for an error, which is logged here if it is the server's.
pub fn status_of(error: &Error) -> StatusCode {
    if error.is_passing() {
        tracing::error!(%error, "a request failed");
    }
    match error {
        Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
        Error::Untimely(_) | Error::AlreadyDone | Error::MovedOn => StatusCode::CONFLICT,
        Error::Forbidden(_) => StatusCode::FORBIDDEN,
        Error::NotFound(_) => StatusCode::NOT_FOUND,
        Error::Unauthorized => StatusCode::UNAUTHORIZED,
        Error::TooMany { .. } => StatusCode::TOO_MANY_REQUESTS,
        Error::Store(_) => StatusCode::SERVICE_UNAVAILABLE,
        Error::Damaged(_) | Error::WrongKey => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
