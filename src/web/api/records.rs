//! What anyone needs to check a game: its record, its PGN and the server's key.

use axum::{Json, body::Body, extract::State, http::header, response::IntoResponse};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Problem, extract::Named};
use crate::{moderator::Moderator, seal::GameId, web::body_of};

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new()
        .routes(routes!(get_record))
        .routes(routes!(get_pgn))
        .routes(routes!(get_key))
}

/// The record so far, as JSON Lines, closed by a receipt for all of it.
#[utoipa::path(get, path = "/games/{id}/record", params(("id" = String, Path)), responses((status = 200, description = "The file.", body = String, content_type = "application/x-ndjson"), Problem))]
async fn get_record(
    State(moderator): State<Moderator>,
    Named(id): Named<GameId>,
) -> Result<impl IntoResponse, Problem> {
    let (length, pieces) = moderator.record_in_pieces(id).await?;
    let file = download("application/x-ndjson", format!("{id}.jsonl"), body_of(pieces));
    Ok(([(header::CONTENT_LENGTH, length)], file))
}

/// A chess game as PGN. A new PGN game begins at each declaration.
#[utoipa::path(get, path = "/games/{id}/pgn", params(("id" = String, Path)), responses((status = 200, description = "The file.", body = String, content_type = "application/x-chess-pgn"), Problem))]
async fn get_pgn(
    State(moderator): State<Moderator>,
    Named(id): Named<GameId>,
) -> Result<impl IntoResponse, Problem> {
    let pgn = moderator.pgn(id).await?.to_string();
    Ok(download("application/x-chess-pgn", format!("{id}.pgn"), pgn.into()))
}

fn download(kind: &str, name: String, body: Body) -> impl IntoResponse + use<> {
    let headers = [
        (header::CONTENT_TYPE, format!("{kind}; charset=utf-8")),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
    ];
    (headers, body)
}

#[derive(Serialize, ToSchema)]
struct Key {
    /// Ed25519, in base64.
    key: String,
}

/// The public key that signs receipts.
#[utoipa::path(get, path = "/key", responses((status = 200, description = "The key.", body = Key)))]
async fn get_key(State(moderator): State<Moderator>) -> Json<Key> {
    Json(Key { key: moderator.public_key().to_string() })
}
