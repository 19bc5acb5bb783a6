//! A form that is posted twice counts once, with scripts on or off.
//!
//! Each form is rendered with a random key. The same fields with the same key are a repeat, and get
//! the first answer, its sign-in included. That is bound to a cookie which was set with the page, so
//! no other browser can have it.

use axum::{
    extract::{Request, State},
    http::{HeaderValue, Method, header::CONTENT_TYPE},
    middleware::Next,
    response::Response,
};
use data_encoding::HEXLOWER;

use super::{
    compression::Uncompressed, cookies::SiteCookie, fields::unreadable_form, reply::Reply,
};
use crate::{
    moderator::{Error, Moderator},
    web::repeats::{answer_once, read_body},
};

/// `static/net.js` has the same name.
const FIELD: &str = "once";
/// Kept with an answer, and never sent: the session of whoever first posted the form.
const SENDER: &str = "sealpost-sender";

/// The hidden field that every form has, unless it changes nothing.
pub fn form_key() -> String {
    format!(r#"<input type="hidden" name="{FIELD}" value="{}">"#, random_hex())
}

fn random_hex() -> String {
    HEXLOWER.encode(&rand::random::<[u8; 16]>())
}

pub async fn answer_repeats(
    State(moderator): State<Moderator>,
    request: Request,
    next: Next,
) -> Reply {
    let Some(browser) = SiteCookie::Browser.read(&moderator, request.headers()) else {
        let mut response = next.run(request).await;
        if has_type(response.headers().get(CONTENT_TYPE), "text/html") {
            SiteCookie::Browser.set(&moderator, response.headers_mut(), Some(&random_hex()));
        }
        return Ok(response);
    };
    let is_form =
        has_type(request.headers().get(CONTENT_TYPE), "application/x-www-form-urlencoded");
    if request.method() != Method::POST || !is_form {
        return Ok(next.run(request).await);
    }
    let (request, body) = read_body(request).await.ok_or_else(unreadable_form)?;
    if !url::form_urlencoded::parse(&body).any(|(name, _)| name == FIELD) {
        return Ok(next.run(request).await);
    }

    let session = SiteCookie::Session.read(&moderator, request.headers()).unwrap_or_default();
    let identity = [b"form", browser.as_bytes(), request.uri().path().as_bytes(), &body];
    let post = moderator.repeatable(moderator.authenticate(&session).await.ok(), &identity, &[]);
    let sender = fingerprint(&moderator, &session);
    let act = async move {
        let mut response = next.run(request).await;
        response.headers_mut().insert(SENDER, sender);
        response
    };
    let response = answer_once(moderator.clone(), post, act).await?;
    for_sender_only(&moderator, &session, response)
}

/// Keeps an answer from the next person at the same browser.
fn for_sender_only(moderator: &Moderator, session: &str, mut response: Response) -> Reply {
    let before = response.headers_mut().remove(SENDER);
    let after = SiteCookie::Session.read_new(moderator, response.headers());
    if before != Some(fingerprint(moderator, session)) && after.as_deref() != Some(session) {
        let why = "That form was sent already, under another sign-in. Open its page again.";
        return Err(Error::Untimely(why.into()).into());
    }
    // Whether the first answer was safe to compress is not kept with it.
    response.extensions_mut().insert(Uncompressed);
    Ok(response)
}

fn fingerprint(moderator: &Moderator, session: &str) -> HeaderValue {
    let mac = moderator.keys().mac("sender", &[session.as_bytes()]);
    HEXLOWER.encode(&mac).try_into().expect("hex digits fit in a header")
}

fn has_type(header: Option<&HeaderValue>, kind: &str) -> bool {
    header.is_some_and(|value| value.as_bytes().starts_with(kind.as_bytes()))
}
