//! Reads mail off the async threads, and only a few mails at a time.

use tokio::{sync::Semaphore, task::spawn_blocking};

use crate::moderator::{Error, Result};

/// A usual reply is smaller than this, and never waits behind a mail that is larger.
const LARGE: usize = 64 * 1024;

static SMALL_READERS: Semaphore = Semaphore::const_new(2);
static LARGE_READERS: Semaphore = Semaphore::const_new(1);

/// Runs `read`, which works through so many `bytes`.
pub async fn run<T: Send + 'static>(
    bytes: usize,
    read: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let readers = if bytes < LARGE { &SMALL_READERS } else { &LARGE_READERS };
    let permit = readers.acquire().await.expect("the semaphore is never closed");
    // The permit goes with the work, which runs on even if its caller is dropped.
    let reading = spawn_blocking(move || {
        let _permit = permit;
        read()
    });
    reading.await.map_err(|_| Error::Damaged("reading it panicked".into()))
}
