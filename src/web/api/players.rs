//! Becoming a player, and being reachable by mail.

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Problem,
    extract::{Body, Caller},
};
use crate::{
    moderator::{Limit, Moderator},
    store::TokenKind,
    web::ClientAddress,
};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new().routes(routes!(create_player)).routes(routes!(put_email))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPlayer {
    #[schema(example = "alice")]
    handle: String,
}

#[derive(Serialize, ToSchema)]
struct SignedUp {
    handle: String,
    /// It is shown only this once.
    token: String,
}

/// Become a player.
#[utoipa::path(post, path = "/players", request_body = NewPlayer, responses((status = 201, description = "The new player and their token.", body = SignedUp), Problem))]
async fn create_player(
    State(moderator): State<Moderator>,
    client: ClientAddress,
    Body(new): Body<NewPlayer>,
) -> Result<(StatusCode, Json<SignedUp>), Problem> {
    moderator.limit(Limit::NewPlayers, client)?;
    let (_, handle, token) = moderator.sign_up(&new.handle, TokenKind::Api).await?;
    Ok((StatusCode::CREATED, Json(SignedUp { handle: handle.to_string(), token: token.0 })))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewEmail {
    #[schema(example = "alice@example.org")]
    email: String,
}

/// Add an address. A mail asks its owner to reply `confirm` or follow a link.
#[utoipa::path(put, path = "/me/email", security(("token" = [])), request_body = NewEmail, responses((status = 202, description = "A mail asks the owner to confirm."), Problem))]
async fn put_email(
    State(moderator): State<Moderator>,
    client: ClientAddress,
    Caller(player): Caller,
    Body(new): Body<NewEmail>,
) -> Result<StatusCode, Problem> {
    moderator.limit(Limit::SignIns, client)?;
    moderator.request_address(&new.email, Some(player)).await?;
    Ok(StatusCode::ACCEPTED)
}
