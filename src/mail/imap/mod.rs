//! Reads the moderator's mail from an IMAP mailbox, which a person may be reading too.

mod arrivals;
mod connection;
mod copies;
mod folders;
mod session;

use std::{collections::HashSet, sync::Arc, time::Duration};

pub use connection::Connection;
pub use folders::{Folder, Role};
use jiff::Timestamp;
pub use session::ImapError;
use tokio_util::sync::CancellationToken;

use super::{Post, ServerUrl};
use crate::{
    moderator,
    store::{Bookmark, Fact, StoreError},
};

/// How often every folder is read whatever IDLE says, and how long the server may take to answer.
pub const POLL: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Imap(#[from] ImapError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Moderator(#[from] moderator::Error),
}

/// How a round of reading ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Round {
    /// Every mail that had arrived when it began has been handled.
    CaughtUp,
    /// Some mail is left to try again.
    Behind,
    /// Another node reads the mailbox.
    NotOurs,
}

pub struct Reader {
    post: Arc<Post>,
    url: ServerUrl,
    poll: Duration,
    /// It is kept only after a round that caught up, since a fault may last as long as its session.
    connection: Option<Connection>,
    /// The inbox's next UID when it was last read.
    inbox_end: u32,
    /// The mails that were handled in this round, whose copies may be in the trash.
    handled: HashSet<copies::Identity>,
}

impl Reader {
    pub fn new(post: Arc<Post>, url: ServerUrl, poll: Duration) -> Self {
        Self { post, url, poll, connection: None, inbox_end: 0, handled: HashSet::new() }
    }

    /// Reads until `stop`, connecting again after any fault.
    pub async fn run(mut self, stop: CancellationToken) {
        let reading = async {
            let mut pause = self.poll / 32;
            loop {
                if let Err(error) = self.watch(&mut pause).await {
                    tracing::error!(%error, "cannot read the mailbox; trying again");
                }
                tokio::time::sleep(pause).await;
                pause = (2 * pause).min(self.poll);
            }
        };
        stop.run_until_cancelled(reading).await;
    }

    /// Reads each mail as it comes, for as long as this node has the lease and nothing fails.
    async fn watch(&mut self, pause: &mut Duration) -> Result<(), Error> {
        if self.round().await? == Round::CaughtUp {
            tracing::info!(server = %self.url, "reading the mailbox");
        }
        while let Some(connection) = self.connection.take() {
            *pause = self.poll / 32;
            self.connection = Some(connection.wait(self.inbox_end, self.poll).await?);
            self.round().await?;
        }
        Ok(())
    }

    /// Takes the lease, connects if need be, and reads every folder once. If that leaves no mail
    /// to try again, it notes the time as [`Fact::MailboxReadAt`].
    pub async fn round(&mut self) -> Result<Round, Error> {
        let (kept, moderator) = (self.connection.take(), self.post.moderator.clone());
        let began = moderator.now();
        if !moderator.store().lease_mailbox(began, began + 3 * self.poll).await? {
            return Ok(Round::NotOurs);
        }
        let inbox = self.place(self.url.folder());
        let is_first = moderator.store().bookmark(&inbox).await?.is_none();
        let round = self.visit_folders(kept, began, is_first).await;
        if is_first && moderator.store().bookmark(&inbox).await?.is_none() {
            // We could not see where the inbox ends. Replies may come before we can, so it will be
            // read from this time on, as a folder is whose UIDVALIDITY has changed. None is 0.
            let mark = Bookmark { validity: 0, next_uid: 0, read_at: began };
            moderator.write(|work| work.change.set_bookmark(&inbox, mark)).await?;
        }
        round
    }

    async fn visit_folders(
        &mut self,
        kept: Option<Connection>,
        began: Timestamp,
        is_first: bool,
    ) -> Result<Round, Error> {
        let mut connection = match kept {
            Some(connection) => connection,
            None => Connection::open(&self.url, self.poll).await?,
        };
        let folders = connection.folders().await?;
        self.handled.clear();
        let mut caught_up = true;
        for folder in folders.iter().filter(|folder| folder.role.receives()) {
            match self.read(&mut connection, folder, is_first).await {
                Ok(is_read) => caught_up &= is_read,
                Err(Error::Imap(error)) if !connection.is_broken() => {
                    tracing::error!(%error, "cannot read a folder of the mailbox; trying again");
                    caught_up = false;
                }
                Err(error) => return Err(error),
            }
        }
        if caught_up {
            let moderator = &self.post.moderator;
            moderator.write(|work| work.change.set_time(Fact::MailboxReadAt, began)).await?;
        }
        for folder in folders.iter().filter(|folder| !folder.role.receives()) {
            if let Err(error) = self.remove_copies(&mut connection, folder).await {
                tracing::error!(%error, "cannot remove copies of our mail; trying again");
            }
            if connection.is_broken() {
                break;
            }
        }
        self.connection = Some(connection).filter(|kept| caught_up && !kept.is_broken());
        Ok(if caught_up { Round::CaughtUp } else { Round::Behind })
    }

    /// What the store calls a folder.
    fn place(&self, folder: &str) -> String {
        let user = self.url.login.as_ref().map_or("", |(user, _)| user);
        format!("{user} {} {folder}", self.url.host)
    }
}
