//! Mail, in and out.
//!
//! Mail comes in by the [`listener`], by [`imap`] or over HTTP. Each hands it to an [`Inbox`], which
//! is the [`Post`]: that has [`read`] find the commands, and the moderator run them. Mail goes out
//! when the post takes a letter from the outbox, writes its mail and gives that to a [`Relay`].

mod attempt;
mod backoff;
pub mod check;
pub mod imap;
mod inbox;
pub mod listener;
mod local;
pub mod memory;
mod own_address;
pub mod postmaster;
pub mod read;
mod receive;
mod refusal;
mod relay;
mod send;
mod server_url;
pub mod tls;
mod token;
mod unsubscribe;
mod write;

pub use inbox::{Delivery, Fate, Inbox, MAX_MAIL_BYTES, TryLater};
pub use local::{LocalMail, LocalMailbox};
pub use own_address::OwnAddress;
pub use refusal::Unsent;
pub use relay::Relay;
pub use server_url::{Security, ServerUrl};
pub use unsubscribe::Subscriber;

use crate::moderator::Moderator;

/// The moderator's post office.
pub struct Post {
    moderator: Moderator,
    own: OwnAddress,
    outlet: Outlet,
    backoff: parking_lot::Mutex<backoff::Backoff>,
    /// Whether the database may say that the relay is failing.
    may_have_fault: std::sync::atomic::AtomicBool,
}

enum Outlet {
    Relay(Box<Relay>),
    Local(LocalMailbox),
}

impl Post {
    /// With no relay, mail goes to [`Post::local_mailbox`].
    pub fn new(moderator: Moderator, own: OwnAddress, relay: Option<ServerUrl>) -> Self {
        let outlet = match relay {
            Some(url) => Outlet::Relay(Box::new(Relay::new(url))),
            None => Outlet::Local(LocalMailbox::default()),
        };
        Self { moderator, own, outlet, backoff: Default::default(), may_have_fault: true.into() }
    }

    pub fn moderator(&self) -> &Moderator {
        &self.moderator
    }

    pub fn own_address(&self) -> &OwnAddress {
        &self.own
    }

    pub fn local_mailbox(&self) -> Option<&LocalMailbox> {
        match &self.outlet {
            Outlet::Local(mailbox) => Some(mailbox),
            Outlet::Relay(_) => None,
        }
    }
}
