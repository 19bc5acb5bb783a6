//! Keeping event streams, which stay open, from taking every connection.

use std::{collections::HashMap, sync::Arc};

use axum::{body::Body, http::header, response::Response};
use futures_util::StreamExt;
use parking_lot::Mutex;

use crate::web::ClientAddress;

const MAX_STREAMS: usize = 50_000;
const MAX_OF_ONE_CLIENT: usize = 1000;

pub(super) struct Streams {
    most: usize,
    most_of_one: usize,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    all: usize,
    by_client: HashMap<ClientAddress, usize>,
}

/// One stream's share of the counts, given back when it is dropped.
struct Place(Arc<Streams>, ClientAddress);

impl Streams {
    /// A tenth of the `connections` is kept for moves.
    pub fn new(connections: usize, rate_limits: bool) -> Self {
        let most = MAX_STREAMS.min(connections - connections / 10);
        let most_of_one = if rate_limits { MAX_OF_ONE_CLIENT.min(most / 2) } else { most };
        Self { most, most_of_one, open: Mutex::default() }
    }

    /// The response, unless it is an event stream for which there is no room.
    pub fn admit(self: &Arc<Self>, client: ClientAddress, response: Response) -> Option<Response> {
        if !is_stream(&response) {
            return Some(response);
        }
        let mut open = self.open.lock();
        if open.all >= self.most || open.by_client.get(&client) >= Some(&self.most_of_one) {
            return None;
        }
        open.all += 1;
        *open.by_client.entry(client).or_default() += 1;
        drop(open);
        let place = Place(self.clone(), client);
        Some(response.map(|body| {
            Body::from_stream(body.into_data_stream().inspect(move |_| {
                let _held = &place;
            }))
        }))
    }
}

pub(super) fn is_stream(response: &Response) -> bool {
    response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "text/event-stream")
}

impl Drop for Place {
    fn drop(&mut self) {
        let Self(streams, client) = self;
        let mut open = streams.open.lock();
        open.all -= 1;
        if let Some(count) = open.by_client.remove(client).filter(|&count| count > 1) {
            open.by_client.insert(*client, count - 1);
        }
    }
}
