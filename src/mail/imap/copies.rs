//! Removes the copies that a provider keeps of what we send and delete, since they hold the
//! players' secrets and tokens. Only this server's key can show that a mail is such a copy.

use super::{Connection, Error, Folder, Reader, Role, connection::Fetched};
use crate::{
    mail::read::Received,
    mime::{Budget, Message},
    store::Bookmark,
};

/// How many mails of a folder are looked at in one round, so that a full one holds up no move.
const BATCH: usize = 500;
const FIELDS: &str = "From To Cc Delivered-To X-Original-To Envelope-To In-Reply-To Message-ID \
                      Date List-Unsubscribe";
/// Enough of a mail to hold those fields.
const HEAD: usize = 64 * 1024;

/// What is the same in a mail and in its copy: its `Message-ID`, `From` and `Date`.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity(String, Option<String>, Option<String>);

impl Identity {
    pub fn of(raw: &[u8]) -> Option<Self> {
        let message = Message::parse(&raw[..raw.len().min(HEAD)], &mut Budget::default());
        let field = |name| message.headers().raw(name).map(|value| value.trim().to_owned());
        Some(Self(field("Message-ID")?, field("From"), field("Date")))
    }
}

impl Reader {
    /// Looks at each mail of the folder once, from its very first on.
    pub(super) async fn remove_copies(
        &self,
        connection: &mut Connection,
        folder: &Folder,
    ) -> Result<(), Error> {
        let (moderator, place) = (&self.post.moderator, self.place(&folder.name) + " (copies)");
        let selected = connection.select(&folder.name).await?;
        let saved = moderator.store().bookmark(&place).await?;
        let saved = saved.filter(|mark| mark.validity == selected.validity);
        let first = saved.map_or(1, |mark| mark.next_uid);
        let Some(&last) = connection.uids_from(first).await?.iter().take(BATCH).next_back() else {
            return Ok(());
        };
        let mut copies = Vec::new();
        for head in connection.heads((first, last), FIELDS).await? {
            if self.is_copy(&head, folder.role).await? {
                copies.push(head.uid);
            }
            tokio::task::yield_now().await;
        }
        if !copies.is_empty() {
            connection.delete(&copies, folder.role).await?;
        }
        let (next_uid, read_at) = (last.saturating_add(1), moderator.now());
        let mark = Bookmark { validity: selected.validity, next_uid, read_at };
        Ok(moderator.write(|work| work.change.set_bookmark(&place, mark)).await?)
    }

    async fn is_copy(&self, head: &Fetched, role: Role) -> Result<bool, Error> {
        let has_label = |name: &str| head.labels.iter().any(|has| has.eq_ignore_ascii_case(name));
        // Gmail shows one mail in several folders. In the inbox it may still wait to be read.
        if role != Role::Trash && (has_label("Inbox") || has_label(self.url.folder())) {
            return Ok(false);
        }
        let was_handled = || Identity::of(&head.bytes).is_some_and(|id| self.handled.contains(&id));
        if self.was_sent_by_us(&head.bytes) || role == Role::Trash && was_handled() {
            return Ok(true);
        }
        let Some(mail) = Received::parse(&head.bytes) else { return Ok(false) };
        let is_from_owner = role == Role::Sent
            || has_label("Sent")
            || mail.from.as_deref().is_some_and(|from| self.post.own.tag_of(from).is_some());
        Ok(!is_from_owner && self.post.has_token(&mail).await?)
    }

    /// It goes by the signed link that stops our mail, because a relay may replace the `Message-ID`.
    fn was_sent_by_us(&self, head: &[u8]) -> bool {
        let message = Message::parse(head, &mut Budget::default());
        let links = message.headers().raw("List-Unsubscribe").unwrap_or_default();
        links.split(['/', '>']).any(|word| self.post.subscriber(word).is_ok())
    }
}
