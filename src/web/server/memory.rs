//! A bound on the memory of all connections together. Past it, those that have been quiet for
//! longest are closed, so a client that opens thousands and stalls does not keep others out.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    body::{Body, HttpBody},
    response::Response,
};
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

const MAX_BYTES: usize = 64 << 20;
/// What a connection costs before it has read anything.
const IDLE_BYTES: usize = 20 << 10;
/// A connection's buffer grows with what it reads, up to about this, and does not shrink.
const MOST_READ_BYTES: usize = 96 << 10;
/// For an answer of unknown length: a page with its compressor, or a few pieces of a download.
const STREAM_BYTES: usize = 512 << 10;

pub(super) struct Memory {
    most_bytes: usize,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    bytes: usize,
    /// Rises whenever a connection reads or writes.
    now: u64,
    /// Each connection's bytes and the way to close it, by when it was last active.
    open: BTreeMap<u64, (usize, CancellationToken)>,
}

/// One connection's part of the memory, which is given back when this is dropped.
pub(super) struct Share {
    memory: Arc<Memory>,
    usage: Mutex<Usage>,
    pub closed: CancellationToken,
}

#[derive(Default)]
struct Usage {
    active_at: u64,
    read: usize,
    /// An answer stays in memory whole until the last of it is sent.
    answer: usize,
    unsent: usize,
    streams: usize,
}

/// Lives as long as the body of an answer of unknown length.
struct Streaming(Arc<Share>);

impl Memory {
    pub fn new(is_limited: bool) -> Arc<Self> {
        let most_bytes = if is_limited { MAX_BYTES } else { usize::MAX };
        Arc::new(Self { most_bytes, ledger: Mutex::default() })
    }

    pub fn share(self: &Arc<Self>) -> Arc<Share> {
        let share =
            Share { memory: self.clone(), usage: Mutex::default(), closed: Default::default() };
        share.update(|_| {});
        Arc::new(share)
    }
}

impl Ledger {
    fn remove(&mut self, active_at: u64) {
        self.bytes -= self.open.remove(&active_at).map_or(0, |(bytes, _)| bytes);
    }
}

impl Share {
    pub fn count_read(&self, bytes: usize) {
        self.update(|usage| usage.read = MOST_READ_BYTES.min(usage.read + bytes));
    }

    pub fn count_written(&self, bytes: usize) {
        self.update(|usage| {
            usage.unsent = usage.unsent.saturating_sub(bytes);
            if usage.unsent == 0 {
                usage.answer = 0;
            }
        });
    }

    pub fn count_answer(self: &Arc<Self>, response: Response) -> Response {
        if let Some(length) = response.body().size_hint().exact() {
            self.update(|usage| {
                usage.unsent += length as usize;
                usage.answer = usage.unsent;
            });
            return response;
        }
        self.update(|usage| usage.streams += 1);
        let streaming = Streaming(self.clone());
        response.map(|body| {
            Body::from_stream(body.into_data_stream().inspect(move |_| {
                let _held = &streaming;
            }))
        })
    }

    fn update(&self, change: impl FnOnce(&mut Usage)) {
        let (mut usage, mut ledger) = (self.usage.lock(), self.memory.ledger.lock());
        change(&mut usage);
        ledger.remove(usage.active_at);
        let bytes = IDLE_BYTES + usage.read + usage.answer + usage.streams * STREAM_BYTES;
        while ledger.bytes + bytes > self.memory.most_bytes
            && let Some((_, (freed, quietest))) = ledger.open.pop_first()
        {
            ledger.bytes -= freed;
            quietest.cancel();
        }
        ledger.now += 1;
        ledger.bytes += bytes;
        usage.active_at = ledger.now;
        ledger.open.insert(usage.active_at, (bytes, self.closed.clone()));
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.memory.ledger.lock().remove(self.usage.get_mut().active_at);
    }
}

impl Drop for Streaming {
    fn drop(&mut self) {
        self.0.update(|usage| usage.streams -= 1);
    }
}
