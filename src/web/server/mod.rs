//! Serving HTTP for years: what surrounds every door's requests, and what the operator sees of them.

mod connections;
mod feed;
mod health;
mod memory;
mod metrics;
mod requests;
mod streams;
pub(super) mod turns;

use std::sync::Arc;

use axum::{Router, middleware::from_fn_with_state, routing::get};
pub use connections::{capacity, serve};
pub(super) use health::health;
pub use metrics::Metrics;

use super::Proxies;
use crate::moderator::Moderator;

/// What is done for every request, whichever its route.
pub struct Watch {
    proxies: Proxies,
    streams: Arc<streams::Streams>,
    metrics: Option<Arc<Metrics>>,
}

impl Watch {
    /// For a server that takes `capacity` connections at once.
    pub fn new(
        moderator: &Moderator,
        proxies: Proxies,
        capacity: usize,
        metrics: Option<Arc<Metrics>>,
    ) -> Self {
        let streams = streams::Streams::new(capacity, moderator.config().rate_limits);
        Self { proxies, streams: Arc::new(streams), metrics }
    }

    pub fn around(self, routes: Router) -> Router {
        routes.layer(from_fn_with_state(Arc::new(self), requests::watch))
    }
}

/// The one route of the metrics' own address.
pub fn metrics_router(metrics: Arc<Metrics>) -> Router {
    Router::new().route("/metrics", get(metrics::scrape)).with_state(metrics)
}
