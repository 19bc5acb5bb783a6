//! The `Idempotency-Key` header, which every `POST` takes.

use axum::{
    RequestExt,
    extract::{Request, State},
    http::{Method, StatusCode},
    middleware::Next,
    response::Response,
};
use utoipa::openapi::{
    OpenApi, Required,
    path::{ParameterBuilder, ParameterIn},
};

use super::{
    Problem,
    extract::{Caller, unreadable_body},
};
use crate::{
    moderator::{Error, Moderator},
    web::repeats::{answer_once, read_body},
};

const HEADER: &str = "Idempotency-Key";
const MAX_KEY: usize = 255;

pub async fn answer_repeats(
    State(moderator): State<Moderator>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let key = request.headers().get(HEADER).filter(|_| request.method() == Method::POST).cloned();
    let Some(key) = key else { return Ok(next.run(request).await) };
    let caller: Option<Caller> = request.extract_parts_with_state(&moderator).await?;
    let caller = caller.map(|Caller(player)| player);
    // The draft standard has the key in quotes, and most programs send it without.
    let key = key.to_str().unwrap_or_default().trim_matches('"');
    if !(1..=MAX_KEY).contains(&key.len()) {
        let why = format!("An Idempotency-Key is 1 to {MAX_KEY} ASCII characters.");
        return Err(Error::Invalid(why).into());
    }
    if caller.is_none() && !can_hold_128_bits(key) {
        let why = "Without a token, whoever guesses your Idempotency-Key gets your answer. Send one \
                   of 128 random bits, such as 32 hex digits.";
        return Err(Error::Invalid(why.into()).into());
    }

    let (request, body) =
        read_body(request).await.ok_or_else(|| unreadable_body(StatusCode::PAYLOAD_TOO_LARGE))?;
    let player = caller.map_or(0, |player| player.0).to_be_bytes();
    let identity = [b"api", &player[..], request.uri().path().as_bytes(), key.as_bytes()];
    let post = moderator.repeatable(caller, &identity, &body);
    Ok(answer_once(moderator, post, next.run(request)).await?)
}

/// As 32 hex digits, which a UUID has, or as 22 characters of base64.
fn can_hold_128_bits(key: &str) -> bool {
    let digits = key.replace('-', "");
    if digits.bytes().all(|c| c.is_ascii_hexdigit()) { digits.len() >= 32 } else { key.len() >= 22 }
}

pub fn describe(description: &mut OpenApi) {
    let header = ParameterBuilder::new()
        .name(HEADER)
        .parameter_in(ParameterIn::Header)
        .required(Required::False)
        .description(Some("A request that is sent again with its key gets its first answer."))
        .schema(Some(<String as utoipa::PartialSchema>::schema()))
        .build();
    for post in description.paths.paths.values_mut().filter_map(|path| path.post.as_mut()) {
        post.parameters.get_or_insert_default().push(header.clone().into());
    }
}
