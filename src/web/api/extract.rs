//! Reading a request, with a problem document for whatever is wrong with it.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, OptionalFromRequestParts, Path, Query, Request},
    http::{StatusCode, header, request::Parts},
};
use serde::de::DeserializeOwned;

use super::Problem;
use crate::{
    games::shorten,
    moderator::{Error, Moderator},
    table::PlayerId,
};

/// In characters. serde's errors quote whatever they could not read.
const MAX_DETAIL: usize = 400;

/// The player whose token the request bears. As an `Option`, a request may bear none, but not a bad
/// one.
pub struct Caller(pub PlayerId);

impl OptionalFromRequestParts<Moderator> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(
        parts: &mut Parts,
        moderator: &Moderator,
    ) -> Result<Option<Self>, Problem> {
        let Some(value) = parts.headers.get(header::AUTHORIZATION) else {
            return Ok(None);
        };
        let bearer = value.to_str().ok().and_then(|value| value.trim().split_once(' '));
        let (_, token) = bearer
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(no_token)?;
        Ok(Some(Self(moderator.authenticate(token.trim()).await?)))
    }
}

impl FromRequestParts<Moderator> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, moderator: &Moderator) -> Result<Self, Problem> {
        Option::<Self>::from_request_parts(parts, moderator).await?.ok_or_else(no_token)
    }
}

fn no_token() -> Problem {
    let detail =
        "Send your token in a header: Authorization: Bearer TOKEN. POST /api/v1/players gives one.";
    Problem::new(StatusCode::UNAUTHORIZED, detail)
}

/// A JSON body, whatever its `Content-Type`. The API takes no cookies, so a form cannot forge one.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|rejection| unreadable_body(rejection.status()))?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        axum::Json::from_bytes(json).map(|axum::Json(body)| Self(body)).map_err(|rejection| {
            Problem::new(
                rejection.status(),
                format!("{}.", shorten(&rejection.body_text(), MAX_DETAIL)),
            )
        })
    }
}

pub fn unreadable_body(status: StatusCode) -> Problem {
    let limit = crate::web::MAX_BODY >> 10;
    Problem::new(status, format!("The body could not be read. Send at most {limit} KiB of JSON."))
}

/// The one parameter in a path. If it is malformed, it names nothing.
pub struct Named<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Named<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        match <Path<T> as FromRequestParts<S>>::from_request_parts(parts, state).await {
            Ok(Path(name)) => Ok(Self(name)),
            Err(_) => Err(Error::NotFound(
                "Nothing here has that id. Check that it was copied whole.".into(),
            )
            .into()),
        }
    }
}

pub struct Params<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        Query::try_from_uri(&parts.uri).map(|Query(params)| Self(params)).map_err(|rejection| {
            Problem::new(
                rejection.status(),
                format!("{}.", shorten(&rejection.body_text(), MAX_DETAIL)),
            )
        })
    }
}
