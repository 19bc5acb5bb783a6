//! The caller's own settings and data.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Problem, extract::Caller};
use crate::{moderator::Moderator, store::Address, web::body_of};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new()
        .routes(routes!(get_me, delete_me))
        .routes(routes!(export_me))
        .routes(routes!(revoke_tokens))
}

#[derive(Serialize, ToSchema)]
struct Me {
    handle: String,
    zone: String,
    #[schema(value_type = Vec<Object>)]
    addresses: Vec<Address>,
    #[schema(value_type = Option<String>, format = DateTime)]
    vacation_until: Option<Timestamp>,
    vacation_days_left: i64,
    /// Who holds the secrets that they seal on a page or by mail: `own` or `moderator`.
    custody: &'static str,
    /// The language of the piece letters in their mail, once they have chosen one.
    notation: Option<&'static str>,
    /// Whether the prose of their mail is passed on without `send`.
    letters: bool,
    /// Whether one list a day takes the place of their turn mails.
    digest: bool,
}

/// Who the token belongs to, and their settings.
#[utoipa::path(get, path = "/me", security(("token" = [])), responses((status = 200, description = "The caller.", body = Me), Problem))]
async fn get_me(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
) -> Result<Json<Me>, Problem> {
    let (profile, vacation) =
        (moderator.active_player(player).await?, moderator.vacation(player).await?);
    Ok(Json(Me {
        handle: profile.handle.to_string(),
        zone: profile.zone.to_string(),
        addresses: moderator.addresses(player).await?,
        vacation_until: vacation.until,
        vacation_days_left: (vacation.left.as_mins() + 30) / (24 * 60),
        custody: if profile.holds_secrets { "own" } else { "moderator" },
        notation: profile.notation.map(|language| language.code),
        letters: profile.passes_letters,
        digest: profile.gets_digest,
    }))
}

/// Leave every running game and delete the account. Its handle stays in its records.
#[utoipa::path(delete, path = "/me", security(("token" = [])), responses((status = 204, description = "Done."), Problem))]
async fn delete_me(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
) -> Result<StatusCode, Problem> {
    moderator.delete_account(player).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Everything that the server keeps about the caller.
#[utoipa::path(get, path = "/me/export", security(("token" = [])), responses((status = 200, description = "The export, which is sent as it is read.", body = Object), Problem))]
async fn export_me(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
) -> Result<impl IntoResponse, Problem> {
    Ok(([(header::CONTENT_TYPE, "application/json")], body_of(moderator.export(player).await?)))
}

/// Sign out everywhere: revoke every token and session, this one included.
#[utoipa::path(delete, path = "/me/tokens", security(("token" = [])), responses((status = 204, description = "Done."), Problem))]
async fn revoke_tokens(
    State(moderator): State<Moderator>,
    Caller(player): Caller,
) -> Result<StatusCode, Problem> {
    moderator.revoke_tokens(player, None).await?;
    Ok(StatusCode::NO_CONTENT)
}
