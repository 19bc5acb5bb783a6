//! The routes that belong to mail: unsubscribing, and the way in for hosted inbound services.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    body::to_bytes,
    extract::{Path, Query, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use data_encoding::BASE64;
use tokio::sync::Semaphore;

use super::{
    mailbox,
    pages::{Frame, Reply, protect},
};
use crate::mail::{Delivery, Inbox, MAX_MAIL_BYTES, Post};

/// Each may hold a whole mail in memory.
const UPLOADS: usize = 4;

/// None of these routes reads a cookie: each is guarded by a secret in its address or its headers.
pub fn router(office: Arc<Post>, inbound_secret: Option<&str>) -> Router {
    let mut router = Router::new()
        .route("/unsubscribe/{token}", get(offer_to_unsubscribe).post(unsubscribe))
        .merge(mailbox::router())
        .with_state(office.clone());
    if let Some(secret) = inbound_secret {
        let door = Door {
            secret: blind(&office, secret.as_bytes()),
            office,
            uploads: Semaphore::new(UPLOADS),
        };
        router = router.route("/mail/inbound", post(take_mail).with_state(Arc::new(door)));
    }
    router.route_layer(map_response(protect))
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

struct Door {
    office: Arc<Post>,
    secret: [u8; 32],
    uploads: Semaphore,
}

#[derive(serde::Deserialize)]
struct Envelope {
    /// The envelope's recipient, for a service that does not put it in a header.
    to: Option<String>,
}

/// A secret in a form whose comparison tells nothing by its timing.
pub(super) fn blind(office: &Post, secret: &[u8]) -> [u8; 32] {
    office.moderator().keys().mac("compare", &[secret])
}

/// A bearer token or, for a service that takes only a URL, the password of basic authentication.
fn given_secret(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, credentials) =
        headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(credentials.into()),
        "basic" => {
            let pair = BASE64.decode(credentials.as_bytes()).ok()?;
            pair.splitn(2, |&byte| byte == b':').nth(1).map(Vec::from)
        }
        _ => None,
    }
}

async fn take_mail(
    State(door): State<Arc<Door>>,
    Query(envelope): Query<Envelope>,
    request: Request,
) -> Response {
    let headers = request.headers();
    if given_secret(headers).is_none_or(|secret| blind(&door.office, &secret) != door.secret) {
        let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"mail\"")];
        return (StatusCode::UNAUTHORIZED, challenge, "Give the server's --inbound-secret.\n")
            .into_response();
    }
    let text = |name| {
        headers.get(name).and_then(|value: &HeaderValue| value.to_str().ok()).unwrap_or_default()
    };
    let too_large =
        (StatusCode::PAYLOAD_TOO_LARGE, format!("A mail is at most {MAX_MAIL_BYTES} bytes.\n"));
    if text(header::CONTENT_LENGTH).parse().is_ok_and(|length: usize| length > MAX_MAIL_BYTES) {
        return too_large.into_response();
    }
    if ["multipart/form-data", "application/json"]
        .iter()
        .any(|kind| text(header::CONTENT_TYPE).starts_with(kind))
    {
        let why = "Send the raw message itself as the body, as message/rfc822.\n";
        return (StatusCode::UNSUPPORTED_MEDIA_TYPE, why).into_response();
    }
    let _turn = door.uploads.acquire().await;
    let Ok(raw) = to_bytes(request.into_body(), MAX_MAIL_BYTES).await.map(Vec::from) else {
        return too_large.into_response();
    };
    // In a query, a plus that was not escaped reads as a space.
    let recipients = Vec::from_iter(envelope.to.map(|to| to.replace(' ', "+")));
    match door.office.receive(Delivery { recipients, ..raw.into() }).await {
        Ok(_) => (StatusCode::OK, "Taken.\n").into_response(),
        Err(error) => {
            tracing::error!(%error, "could not handle a mail, and asked for it again");
            let headers = [(header::RETRY_AFTER, "60")];
            (StatusCode::SERVICE_UNAVAILABLE, headers, "Send it again later.\n").into_response()
        }
    }
}
