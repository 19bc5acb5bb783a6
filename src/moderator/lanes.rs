//! Running work that keeps a core busy, off the async threads and a little at a time.

use std::{num::NonZeroUsize, panic::resume_unwind, sync::Arc, thread};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The size of work is that of the record which it replays, in bytes. Up to this it takes less than
/// a millisecond. Most real games are smaller.
pub const SMALL: usize = 32 << 10;
/// Hardly any real game is larger.
pub const LARGE: usize = 256 << 10;

/// The size of rehearsing one action of a conditional move, and of opening one slip.
pub const PLANNED_ACTION: usize = 2000;
pub const OPENING: usize = 200;

/// One queue for each size of work, so that a real game never waits behind a huge one.
pub struct Lanes([Arc<Semaphore>; 3]);

/// The right to do one piece of work, and to hold its data in memory.
pub struct Turn {
    _permit: OwnedSemaphorePermit,
}

impl Lanes {
    pub fn new() -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self([cores, cores.div_ceil(2), 1].map(|at_once| Arc::new(Semaphore::new(at_once))))
    }

    pub async fn turn(&self, size: usize) -> Turn {
        let lane = &self.0[usize::from(size > SMALL) + usize::from(size > LARGE)];
        Turn { _permit: lane.clone().acquire_owned().await.expect("a lane is never closed") }
    }
}

impl Turn {
    /// The turn lasts until the work is done, even if the caller has stopped waiting for it.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> T {
        match tokio::task::spawn_blocking(move || (work(), self).0).await {
            Ok(done) => done,
            Err(failed) if failed.is_panic() => resume_unwind(failed.into_panic()),
            // The runtime is shutting down, and is about to drop this task too.
            Err(_) => std::future::pending().await,
        }
    }
}
