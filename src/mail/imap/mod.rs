//! Reads the moderator's mail from an IMAP mailbox, which a person may be reading too.

mod connection;

use std::{collections::HashMap, sync::Arc, time::Duration};

pub use connection::{Connection, ImapError};
use tokio_util::sync::CancellationToken;

use super::{Fate, Inbox, Post, ServerUrl, TryLater};
use crate::{
    moderator,
    store::{Bookmark, Fact, StoreError},
};

/// How often every folder is read whatever IDLE says, and how long the server may take to answer.
pub const POLL: Duration = Duration::from_secs(30);

/// After this many rounds a mail that always fails is left in the mailbox and passed over.
const MAX_ATTEMPTS: u32 = 20;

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
    connection: Option<Connection>,
    attempts: HashMap<(String, u32), u32>,
}

impl Reader {
    pub fn new(post: Arc<Post>, url: ServerUrl, poll: Duration) -> Self {
        Self { post, url, poll, connection: None, attempts: HashMap::new() }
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
                pause = (2 * pause).min(2 * self.poll);
            }
        };
        stop.run_until_cancelled(reading).await;
    }

    /// Reads for as long as this node has the lease and the connection holds.
    async fn watch(&mut self, pause: &mut Duration) -> Result<(), Error> {
        loop {
            let round = self.round().await?;
            let Some(connection) = self.connection.take() else { return Ok(()) };
            *pause = self.poll / 32;
            let longest = if round == Round::CaughtUp { self.poll } else { self.poll / 8 };
            self.connection = Some(connection.wait(longest).await?);
        }
    }

    /// Takes the lease, connects if need be, and reads every folder once. If that leaves no mail
    /// to try again, it notes the time as [`Fact::MailboxReadAt`].
    pub async fn round(&mut self) -> Result<Round, Error> {
        let kept = self.connection.take();
        if !self.lease().await? {
            return Ok(Round::NotOurs);
        }
        let mut connection = match kept {
            Some(connection) => connection,
            None => {
                let connection = Connection::open(&self.url, self.poll).await?;
                tracing::info!(server = %self.url, "reading the mailbox");
                connection
            }
        };
        let (began, mut caught_up) = (self.post.moderator.now(), true);
        for folder in connection.folders.clone() {
            caught_up &= self.read(&mut connection, &folder).await?;
        }
        if caught_up {
            self.attempts.clear();
            self.post
                .moderator
                .write(|work| work.change.set_time(Fact::MailboxReadAt, began))
                .await?;
        }
        self.connection = Some(connection);
        Ok(if caught_up { Round::CaughtUp } else { Round::Behind })
    }

    /// Takes or renews the right to read the mailbox, which one node has at a time.
    async fn lease(&self) -> Result<bool, StoreError> {
        let now = self.post.moderator.now();
        self.post.moderator.store().lease_mailbox(now, now + 3 * self.poll).await
    }

    /// Handles a folder's new mail, and says whether none is left to try again.
    async fn read(&mut self, connection: &mut Connection, folder: &str) -> Result<bool, Error> {
        let moderator = self.post.moderator.clone();
        let began = moderator.now();
        let user = self.url.login.as_ref().map_or("", |(user, _)| user);
        let place = format!("{user} {} {folder}", self.url.host);
        let selected = connection.select(folder).await?;
        let saved = moderator.store().bookmark(&place).await?;
        let first = match saved {
            Some(mark) if mark.validity == selected.validity => Some(mark.next_uid),
            Some(mark) => connection.first_since(mark.read_at).await?,
            None => None,
        };
        let first = first.unwrap_or(selected.next_uid);
        let (mut next_uid, mut caught_up) = (first, true);
        for uid in connection.uids_from(first).await? {
            let fate = match connection.fetch(uid).await? {
                Some(raw) => self.post.receive(raw.into()).await,
                None => Err(TryLater("the mailbox did not hand it over".into())),
            };
            match fate {
                Ok(Fate::Handled) => connection.delete(uid).await?,
                Ok(Fate::Kept) => {}
                Err(error) => {
                    tracing::error!(%error, folder, uid, "could not handle a mail");
                    // A store that is down fails this too, so its outage uses up no attempts.
                    self.lease().await?;
                    let attempts = self.attempts.entry((folder.into(), uid)).or_default();
                    *attempts += 1;
                    caught_up &= *attempts >= MAX_ATTEMPTS;
                }
            }
            if caught_up {
                next_uid = uid.saturating_add(1);
            }
        }
        let read_at = saved.filter(|_| !caught_up).map_or(began, |mark| mark.read_at);
        let mark = Bookmark { validity: selected.validity, next_uid, read_at };
        moderator.write(|work| work.change.set_bookmark(&place, mark)).await?;
        Ok(caught_up)
    }
}
