//! The JSON API, under `/api/v1`. Its OpenAPI description is made from these handlers.

mod account;
mod commands;
mod events;
mod extract;
mod games;
mod history;
mod idempotency;
mod lists;
mod players;
mod problem;
mod records;
mod view;

use axum::{Json, Router, http::StatusCode, middleware::from_fn_with_state, routing::get};
pub use problem::Problem;
use utoipa::{
    OpenApi,
    openapi::security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::router::OpenApiRouter;
pub use view::GameView;

use crate::moderator::Moderator;

pub const PREFIX: &str = "/api/v1";

#[derive(OpenApi)]
#[openapi(
    info(title = "Sealpost", description = "Play games with sealed secrets, and get records that anyone can audit."),
    servers((url = "/api/v1")),
    components(schemas(Problem, crate::moderator::Update)),
)]
struct Description;

pub(super) fn router(moderator: &Moderator) -> Router<Moderator> {
    let (routes, mut description) = OpenApiRouter::with_openapi(Description::openapi())
        .merge(players::router())
        .merge(account::router())
        .merge(lists::router())
        .merge(games::router())
        .merge(history::router())
        .merge(commands::router())
        .merge(records::router())
        .merge(events::router())
        .split_for_parts();
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", token);
    idempotency::describe(&mut description);

    let unknown = || async {
        Problem::new(
            StatusCode::NOT_FOUND,
            format!("The API has no such path. See {PREFIX}/openapi.json for its paths."),
        )
    };
    let wrong_method = || async {
        Problem::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "This path does not take that method. See its Allow header.",
        )
    };
    let routes = routes
        .route_layer(from_fn_with_state(moderator.clone(), idempotency::answer_repeats))
        .route("/openapi.json", get(move || std::future::ready(Json(description.clone()))))
        .method_not_allowed_fallback(wrong_method)
        .fallback(unknown);
    Router::new().nest(PREFIX, routes)
}
