//! What the pages and the API share of answering a repeated post.

use axum::{
    body::{Body, Bytes, to_bytes},
    extract::Request,
    http::{HeaderName, HeaderValue, StatusCode, header::SET_COOKIE},
    response::Response,
};
use serde::{Deserialize, Serialize};
use tracing::Instrument;

use super::MAX_BODY;
use crate::moderator::{Error, FirstAnswer, Moderator, Repeatable, Result};

/// An answer is kept as this, in JSON, then a line feed and its body.
#[derive(Serialize, Deserialize)]
struct Head {
    status: u16,
    headers: Vec<(String, String)>,
}

/// Reads a request's body, and gives the request whole again. `None` if it is too long or cut off.
pub async fn read_body(request: Request) -> Option<(Request, Bytes)> {
    let (parts, body) = request.into_parts();
    let bytes = to_bytes(body, MAX_BODY).await.ok()?;
    Some((Request::from_parts(parts, bytes.clone().into()), bytes))
}

/// Gives the first answer to `post`, which is `act`'s if this is the first time.
pub async fn answer_once(
    moderator: Moderator,
    post: Repeatable,
    act: impl Future<Output = Response> + Send + 'static,
) -> Result<Response> {
    // In a task of its own, because a second tap makes the browser drop its first request.
    let answering =
        async move { moderator.answer_once(post, async { encode(act.await).await }).await };
    let answer = tokio::spawn(answering.in_current_span()).await;
    let answer = answer.map_err(|_| Error::Damaged("answering a post panicked".into()))??;
    decode(&answer).ok_or_else(|| Error::Damaged("a kept answer cannot be read".into()))
}

async fn encode(response: Response) -> FirstAnswer {
    let (parts, body) = response.into_parts();
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let headers = parts.headers.iter().map(|(name, value)| (name.to_string(), text(value)));
    let head = Head { status: parts.status.as_u16(), headers: headers.collect() };
    let mut bytes = serde_json::to_vec(&head).expect("a head is numbers and text");
    bytes.push(b'\n');
    bytes.extend(to_bytes(body, usize::MAX).await.unwrap_or_default());
    let is_transient =
        parts.status.is_server_error() || parts.status == StatusCode::TOO_MANY_REQUESTS;
    // A new guest's cookie is their one way in, whatever else has failed.
    FirstAnswer { bytes, is_final: !is_transient || parts.headers.contains_key(SET_COOKIE) }
}

fn decode(answer: &[u8]) -> Option<Response> {
    let (head, body) = answer.split_at(memchr::memchr(b'\n', answer)? + 1);
    let Head { status, headers } = serde_json::from_slice(head).ok()?;
    let mut response = Response::new(Body::from(body.to_vec()));
    *response.status_mut() = StatusCode::from_u16(status).ok()?;
    for (name, value) in headers {
        response.headers_mut().append(HeaderName::try_from(name).ok()?, value.try_into().ok()?);
    }
    Some(response)
}
