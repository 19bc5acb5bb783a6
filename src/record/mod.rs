//! A game is its record: an append-only list of JSON lines, and the signed receipts that fix it.

mod entry;
mod file;
mod handle;
mod receipt;

pub use entry::{By, Entry, FORMAT, GameResult, Header, Holder};
pub use file::{Closing, MAX_BYTES, MAX_LINES, MAX_RECEIPTS, RecordFile, Unreadable, decode};
pub use handle::Handle;
pub use receipt::{Chain, PublicKey, Receipt, Signer};
