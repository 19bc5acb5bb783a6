//! Large request bodies take turns, so that their memory is bounded however many connections send
//! them. Small ones, such as moves, never wait.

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
const QUEUES: usize = 32;
const AT_ONCE_IN_A_QUEUE: usize = 2;

pub struct LargeBodies {
    queues: [Semaphore; QUEUES],
    hasher: RandomState,
}

impl LargeBodies {
    pub fn new() -> Arc<Self> {
        let queues = std::array::from_fn(|_| Semaphore::new(AT_ONCE_IN_A_QUEUE));
        Arc::new(Self { queues, hasher: RandomState::new() })
    }
}

pub async fn take_turn(
    State(bodies): State<Arc<LargeBodies>>,
    client: ClientAddress,
    request: Request,
    next: Next,
) -> Response {
    let (length, request) = match request.body().size_hint().exact() {
        Some(length) => (length as usize, request),
        None => Box::pin(measure_start(request)).await,
    };
    if length <= SMALL_BODY {
        return next.run(request).await;
    }
    let _turn = bodies.queues[bodies.hasher.hash_one(client) as usize % QUEUES].acquire().await;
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
