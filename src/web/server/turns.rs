//! One client's reads and large bodies take turns, so that however many connections it opens, it
//! gets a bounded share of the cores and the memory. Small posts, such as moves, never wait.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use axum::{
    body::{Body, HttpBody},
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;

use crate::web::ClientAddress;

const SMALL_BODY: usize = 16 << 10;

/// Each client address has its place in one queue, so a client that stalls holds up few others.
struct Queues(Vec<Semaphore>, RandomState);

impl Queues {
    fn new(count: usize, at_once: usize) -> Self {
        Self((0..count).map(|_| Semaphore::new(at_once)).collect(), RandomState::new())
    }

    fn of(&self, client: ClientAddress) -> &Semaphore {
        &self.0[self.1.hash_one(client) as usize % self.0.len()]
    }
}

pub struct Turns {
    large_bodies: Queues,
    reads: Queues,
}

impl Turns {
    pub fn new(limits_reads: bool) -> Arc<Self> {
        let reads_at_once = if limits_reads { 8 } else { Semaphore::MAX_PERMITS };
        Arc::new(Self { large_bodies: Queues::new(32, 2), reads: Queues::new(1024, reads_at_once) })
    }
}

pub async fn take_turn(
    State(turns): State<Arc<Turns>>,
    client: ClientAddress,
    request: Request,
    next: Next,
) -> Response {
    let _reading = match request.method().is_safe() {
        true => Some(turns.reads.of(client).acquire().await),
        false => None,
    };
    let (length, request) = match request.body().size_hint().exact() {
        Some(length) => (length as usize, request),
        None => Box::pin(measure_start(request)).await,
    };
    if length <= SMALL_BODY {
        return next.run(request).await;
    }
    let _turn = turns.large_bodies.of(client).acquire().await;
    next.run(request).await
}

/// Reads a body that does not state its length until it ends or is known to be large. Gives the
/// length so far, and the request with its body whole again.
async fn measure_start(request: Request) -> (usize, Request) {
    let (parts, body) = request.into_parts();
    let (mut rest, mut start, mut failure) = (body.into_data_stream().fuse(), Vec::new(), None);
    while start.len() <= SMALL_BODY && failure.is_none() {
        match rest.next().await {
            Some(Ok(chunk)) => start.extend_from_slice(&chunk),
            Some(Err(error)) => failure = Some(Err(error)),
            None => break,
        }
    }
    let length = start.len();
    let whole = stream::iter([Ok(start.into())].into_iter().chain(failure)).chain(rest);
    (length, Request::from_parts(parts, Body::from_stream(whole)))
}
