//! The pages that belong to mail: unsubscribing, and the local mailbox.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    extract::{Path, State},
    middleware::{from_fn_with_state, map_response},
    routing::get,
};

use super::{
    mailbox,
    pages::{Frame, Reply, answer_repeats, protect},
};
use crate::mail::Post;

/// None of these routes needs a sign-in: each is guarded by a secret in its address.
pub fn router(office: Arc<Post>) -> Router {
    Router::new()
        .route("/unsubscribe/{token}", get(offer_to_unsubscribe).post(unsubscribe))
        .merge(mailbox::router())
        .route_layer(from_fn_with_state(office.moderator().clone(), answer_repeats))
        .with_state(office)
        .route_layer(map_response(protect))
}

#[derive(Template)]
#[template(path = "mail/notice.html")]
struct Notice<'a> {
    title: &'a str,
    text: &'a str,
    /// The label of a button that posts to this same address.
    button: Option<&'a str>,
}

/// Mail scanners fetch links, so this only shows the button.
async fn offer_to_unsubscribe(State(office): State<Arc<Post>>, Path(token): Path<String>) -> Reply {
    office.subscriber(&token)?;
    Frame::default().show(&Notice {
        title: "Stop all mail?",
        text: "This moderator will write to you no more. Any games that you have running go on: \
               your vacation starts, your opponents are told, and when it runs out they can win \
               on time.",
        button: Some("Stop all mail"),
    })
}

/// For the button, and for a mail program's one-click unsubscribe (RFC 8058).
async fn unsubscribe(State(office): State<Arc<Post>>, Path(token): Path<String>) -> Reply {
    office.unsubscribe(office.subscriber(&token)?).await?;
    Frame::default().show(&Notice {
        title: "Your mail is stopped",
        text: "To start it again, reply to any of the moderator's mails with one word: resume",
        button: None,
    })
}

/// A secret in a form whose comparison tells nothing by its timing.
pub(super) fn blind(office: &Post, secret: &[u8]) -> [u8; 32] {
    office.moderator().keys().mac("compare", &[secret])
}
