//! The few things that we ask of an IMAP server.

use std::time::Duration;

use async_imap::imap_proto::{AttributeValue, Capability, MailboxDatum, Response, ResponseCode};
use jiff::Timestamp;

use super::{
    folders::{Folder, Role},
    session::{ImapError, ImapSession},
};
use crate::mail::{MAX_MAIL_BYTES, ServerUrl};

/// A mail is fetched in pieces, so that a large one has the time that it needs.
const PIECE: usize = 1024 * 1024;
const MAX_HEAD: usize = 16 * 1024;

pub struct Connection {
    session: ImapSession,
    url: ServerUrl,
    patience: Duration,
    /// In upper case.
    capabilities: Vec<String>,
    trash: Option<String>,
}

/// A folder as it was when selected.
#[derive(Clone, Copy)]
pub struct Selected {
    pub validity: u32,
    pub next_uid: u32,
}

/// What `FETCH` tells of one mail.
#[derive(Default)]
pub struct Fetched {
    pub uid: u32,
    pub bytes: Vec<u8>,
    /// Gmail's, without the backslash of its own.
    pub labels: Vec<String>,
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Connection {
    pub async fn open(url: &ServerUrl, patience: Duration) -> Result<Self, ImapError> {
        let (mut session, mut capabilities) = (ImapSession::open(url, patience).await?, Vec::new());
        let hear = |response: &Response| {
            let Response::Capabilities(all) = response else { return };
            capabilities.extend(all.iter().filter_map(|capability| match capability {
                Capability::Atom(name) => Some(name.to_uppercase()),
                _ => None,
            }));
        };
        session.run("CAPABILITY", "did not say what it can do", hear).await?;
        Ok(Self { session, url: url.clone(), patience, capabilities, trash: None })
    }

    pub fn is_broken(&self) -> bool {
        self.session.is_broken
    }

    /// Connects again if the connection is broken, and goes back to the folder that was selected.
    pub async fn mend(&mut self, folder: &str, was: Selected) -> Result<(), ImapError> {
        if self.is_broken() {
            self.session = ImapSession::open(&self.url, self.patience).await?;
            if self.select(folder).await?.validity != was.validity {
                return Err(ImapError(format!("numbered its folder {folder} anew")));
            }
        }
        Ok(())
    }

    fn can(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|name| name == capability)
    }

    fn is_gmail(&self) -> bool {
        self.can("X-GM-EXT-1")
    }

    /// The inbox, and the other folders that have a role, in the order of their roles.
    pub async fn folders(&mut self) -> Result<Vec<Folder>, ImapError> {
        let (mut folders, is_gmail) = (Vec::new(), self.is_gmail());
        let hear = |response: &Response| {
            let Response::MailboxData(MailboxDatum::List(listed)) = response else { return };
            let role = Role::of(&listed.name, &listed.name_attributes, is_gmail);
            folders.extend(role.map(|role| Folder { name: listed.name.to_string(), role }));
        };
        self.session.run("LIST \"\" *", "did not list its folders", hear).await?;
        let trash = folders.iter().find(|folder| folder.role == Role::Trash);
        self.trash = trash.map(|folder| folder.name.clone());
        let inbox = Folder { name: self.url.folder().into(), role: Role::Inbox };
        folders.retain(|folder| folder.name != inbox.name);
        folders.push(inbox);
        folders.sort_by_key(|folder| folder.role);
        Ok(folders)
    }

    pub async fn select(&mut self, folder: &str) -> Result<Selected, ImapError> {
        let failure = format!("could not open its folder {folder}");
        let (mut validity, mut next_uid) = (None, None);
        let hear = |response: &Response| {
            let Response::Data { outcome, .. } = response else { return };
            match outcome.code {
                Some(ResponseCode::UidValidity(number)) => validity = Some(number),
                Some(ResponseCode::UidNext(uid)) => next_uid = Some(uid),
                _ => {}
            }
        };
        self.session.run(&format!("SELECT {}", quoted(folder)), &failure, hear).await?;
        let validity = validity.ok_or(ImapError(format!("{failure}: no UIDVALIDITY")))?;
        let next_uid = match next_uid {
            Some(next_uid) => next_uid,
            None => self.search("ALL").await?.last().map_or(1, |last| last.saturating_add(1)),
        };
        Ok(Selected { validity, next_uid })
    }

    /// The mails from `first` on, oldest first.
    pub async fn uids_from(&mut self, first: u32) -> Result<Vec<u32>, ImapError> {
        let mut uids = self.search(&format!("UID {first}:*")).await?;
        // A range that ends in * always takes in the newest mail, however old that is.
        uids.retain(|&uid| uid >= first);
        Ok(uids)
    }

    /// The first mail that arrived on or after the day of `time`, in any zone.
    pub async fn first_since(&mut self, time: Timestamp) -> Result<Option<u32>, ImapError> {
        let day = (time - Duration::from_secs(24 * 3600)).strftime("%d-%b-%Y").to_string();
        Ok(self.search(&format!("SINCE {day}")).await?.first().copied())
    }

    async fn search(&mut self, query: &str) -> Result<Vec<u32>, ImapError> {
        let mut uids = Vec::new();
        let hear = |response: &Response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                uids.extend(found);
            }
        };
        self.session.run(&format!("UID SEARCH {query}"), "could not be searched", hear).await?;
        uids.sort_unstable();
        Ok(uids)
    }

    /// A mail, or as much of it as we take, without marking it as seen.
    pub async fn fetch(&mut self, uid: u32) -> Result<Vec<u8>, ImapError> {
        let mut raw = Vec::new();
        while raw.len() < MAX_MAIL_BYTES {
            let query = format!("{uid} BODY.PEEK[]<{}.{PIECE}>", raw.len());
            let piece = self.fetch_all(&query).await?.pop().map(|fetched| fetched.bytes);
            // Some servers answer with no bytes for a mail that they cannot read.
            let piece = (piece.filter(|piece| !piece.is_empty() || !raw.is_empty()))
                .ok_or(ImapError("answered without the mail that was asked for".into()))?;
            raw.extend(&piece);
            if piece.len() != PIECE {
                break;
            }
        }
        Ok(raw)
    }

    /// These header fields of the mails from `first` to `last`.
    pub async fn heads(
        &mut self,
        (first, last): (u32, u32),
        fields: &str,
    ) -> Result<Vec<Fetched>, ImapError> {
        let labels = if self.is_gmail() { "X-GM-LABELS " } else { "" };
        let items = format!("UID {labels}BODY.PEEK[HEADER.FIELDS ({fields})]<0.{MAX_HEAD}>");
        self.fetch_all(&format!("{first}:{last} ({items})")).await
    }

    /// It leaves out the responses that have no bytes of a mail, which tell only of new flags.
    async fn fetch_all(&mut self, query: &str) -> Result<Vec<Fetched>, ImapError> {
        let mut mails = Vec::new();
        let hear = |response: &Response| {
            let Response::Fetch(_, attributes) = response else { return };
            let (mut mail, mut has_bytes) = (Fetched::default(), false);
            for attribute in attributes {
                match attribute {
                    AttributeValue::Uid(uid) => mail.uid = *uid,
                    AttributeValue::BodySection { data: Some(bytes), .. } => {
                        (mail.bytes, has_bytes) = (bytes.to_vec(), true);
                    }
                    AttributeValue::GmailLabels(labels) => {
                        let plain = labels.iter().map(|label| label.trim_start_matches('\\'));
                        mail.labels = plain.map(Into::into).collect();
                    }
                    _ => {}
                }
            }
            mails.extend(has_bytes.then_some(mail));
        };
        self.session.run(&format!("UID FETCH {query}"), "did not hand over a mail", hear).await?;
        Ok(mails)
    }

    /// Deletes mails of the selected folder, which has this `role`.
    ///
    /// Gmail only takes a label off a mail that is expunged, unless it is in the trash. So there the
    /// mails go to the trash first. Without UIDPLUS they are only flagged, since to expunge them
    /// would take with them whatever else the mailbox's owner has flagged.
    pub async fn delete(&mut self, uids: &[u32], role: Role) -> Result<(), ImapError> {
        let failure = "did not delete a mail";
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        if let Some(trash) = self.trash.as_ref().filter(|_| self.is_gmail() && role != Role::Trash)
        {
            let command = format!("UID MOVE {set} {}", quoted(trash));
            return self.session.run(&command, failure, |_| {}).await;
        }
        let flag = format!("UID STORE {set} +FLAGS.SILENT (\\Deleted)");
        self.session.run(&flag, failure, |_| {}).await?;
        if self.can("UIDPLUS") {
            self.session.run(&format!("UID EXPUNGE {set}"), failure, |_| {}).await?;
        }
        Ok(())
    }

    /// Puts a mail in a folder, marked as seen.
    pub async fn append(&mut self, folder: &str, mail: &str) -> Result<(), ImapError> {
        let command = format!("APPEND {} (\\Seen) {{{}}}\r\n{mail}", quoted(folder), mail.len());
        self.session.run(&command, "did not take a test mail", |_| {}).await
    }

    /// Returns when the inbox may have a mail from `next_uid` on, and after `longest` in any case.
    pub async fn wait(mut self, next_uid: u32, longest: Duration) -> Result<Self, ImapError> {
        let inbox = self.url.folder().to_owned();
        if !self.can("IDLE") {
            tokio::time::sleep(longest).await;
        } else if self.select(&inbox).await?.next_uid == next_uid {
            self.session = self.session.idle(longest).await?;
        }
        Ok(self)
    }
}
