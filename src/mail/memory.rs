//! The memory that holds mail while it arrives, shared by SMTP and HTTP.
//!
//! The first bytes of each mail come from one pool and the rest from another. The first pool has
//! room for every SMTP connection at once, so large or slow mail never keeps a usual reply out.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A reply that quotes our mail with its picture has under half of this.
const SMALL_MAIL: usize = 128 * 1024;
/// For the listener's 256 connections, and 64 posts.
const SMALL_POOL: usize = (256 + 64) * SMALL_MAIL;
/// It holds the largest mail, or the largest post.
pub const LARGE_POOL: usize = 48 * 1024 * 1024;
/// Past this a buffer takes its full size at once, since the allocator holds on to each size that
/// it outgrows for a while.
const LAST_DOUBLING: usize = 8 * 1024 * 1024;

#[derive(Clone)]
pub struct MailMemory {
    /// Each has one permit for a byte.
    small: Arc<Semaphore>,
    large: Arc<Semaphore>,
}

impl Default for MailMemory {
    fn default() -> Self {
        Self { small: Semaphore::new(SMALL_POOL).into(), large: Semaphore::new(LARGE_POOL).into() }
    }
}

/// Too much mail is arriving at once. It should be sent again later.
#[derive(Debug)]
pub struct NoMemory;

/// Bytes of a mail, whose whole allocation is counted.
pub struct Buffer {
    bytes: Vec<u8>,
    most: usize,
    memory: MailMemory,
    share: Reservation,
}

/// A part of the memory, which is given back when this is dropped.
pub struct Reservation(Vec<OwnedSemaphorePermit>);

impl MailMemory {
    /// An empty buffer for at `most` so many bytes.
    pub fn buffer(&self, most: usize) -> Buffer {
        Buffer { bytes: Vec::new(), most, memory: self.clone(), share: Reservation(Vec::new()) }
    }
}

impl Buffer {
    pub fn push(&mut self, more: &[u8]) -> Result<(), NoMemory> {
        let (needed, old) = (self.bytes.len() + more.len(), self.bytes.capacity());
        if needed > old {
            let doubled = needed.next_power_of_two();
            let new = if doubled > LAST_DOUBLING { self.most } else { doubled.min(self.most) };
            let new = new.max(needed);
            let small = new.min(SMALL_MAIL) - old.min(SMALL_MAIL);
            for (pool, bytes) in
                [(&self.memory.small, small), (&self.memory.large, new - old - small)]
            {
                let permit = pool.clone().try_acquire_many_owned(bytes as u32);
                self.share.0.push(permit.map_err(|_| NoMemory)?);
            }
            self.bytes.reserve_exact(new - self.bytes.len());
        }
        self.bytes.extend_from_slice(more);
        Ok(())
    }

    /// The bytes, and the share to keep for as long as they are in use.
    pub fn finish(self) -> (Vec<u8>, Reservation) {
        (self.bytes, self.share)
    }
}
