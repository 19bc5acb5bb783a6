//! What every way in hands its mail to.

/// The largest mail that is taken: 25 MB of photographs, once encoded.
pub const MAX_MAIL_BYTES: usize = 36 * 1024 * 1024;

/// A mail as it arrived.
pub struct Delivery {
    pub raw: Vec<u8>,
    /// The envelope's recipients, where the way in has an envelope.
    pub recipients: Vec<String>,
    /// Whether the envelope's sender is `<>`, as on mail that must not be answered.
    pub null_sender: bool,
    /// Whether the provider has filed it as junk.
    pub is_junk: bool,
}

impl From<Vec<u8>> for Delivery {
    fn from(raw: Vec<u8>) -> Self {
        Self { raw, recipients: Vec::new(), null_sender: false, is_junk: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It had a token of ours, and whatever it does is on disk. A mailbox's copy can be deleted.
    Handled,
    /// It may have been answered, but a mailbox's copy is kept: it had no token of ours, and so may
    /// be meant for a person, or it was set aside.
    Kept,
}

/// A passing fault. Nothing was done, and the mail should be delivered again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TryLater(pub String);

pub trait Inbox: Send + Sync + 'static {
    /// Whether mail to this address is ours to take.
    fn accepts(&self, recipient: &str) -> bool;

    fn receive(&self, delivery: Delivery) -> impl Future<Output = Result<Fate, TryLater>> + Send;
}
