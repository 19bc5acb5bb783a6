//! Live updates as server-sent events.

use std::time::Duration;

use axum::response::{
    IntoResponse, Response, Sse,
    sse::{Event, KeepAlive},
};
use futures_util::{StreamExt, stream};

use crate::moderator::Subscription;

/// Proxies close a connection that has been silent for a minute.
const KEEP_ALIVE: Duration = Duration::from_secs(45);

/// One unnamed event for each update. A comment goes first, so that a client knows it is listening.
pub fn events(subscription: Subscription) -> Response {
    let updates = stream::unfold(subscription, |mut subscription| async {
        let update = subscription.next().await?;
        let event = serde_json::to_string(&update).map(|json| Event::default().data(json));
        Some((event, subscription))
    });
    let events = stream::iter([Ok(Event::default().comment("listening"))]).chain(updates);
    (
        [("x-accel-buffering", "no")],
        Sse::new(events).keep_alive(KeepAlive::new().interval(KEEP_ALIVE)),
    )
        .into_response()
}
