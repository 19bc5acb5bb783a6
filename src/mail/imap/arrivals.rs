//! Handles the new mail of one folder.
//!
//! A mail that cannot be fetched, handled or deleted is *postponed*: the bookmark moves on, and the
//! mail is tried again for as long as it is in the folder. Until it is handled, the mailbox does not
//! count as read. The one exception is a mail that the server fails on, hour after hour, while it
//! hands over other mail.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::{
    Connection, Error, Folder, ImapError, Reader, Role, connection::Selected, copies::Identity,
};
use crate::{
    mail::{Delivery, Fate, Inbox},
    store::{Bookmark, Postponed},
};

const BETWEEN_STRIKES: SignedDuration = SignedDuration::from_hours(1);
/// With so many, a mail no longer holds up the clocks, and is tried only once in a while.
const MAX_STRIKES: u32 = 24;

/// Shows whether the server can hand over any mail at all.
const TEST_MAIL: &str = "From: Sealpost <sealpost@localhost>\r\nSubject: Sealpost test\r\n\
    Auto-Submitted: auto-generated\r\n\r\nThis mail tests the mailbox. It can be deleted.\r\n";

enum Attempt {
    Done,
    NotFetched,
    NotHandled,
    NotDeleted,
}

fn is_due(mail: &Postponed, now: Timestamp) -> bool {
    // The system's clock may have been put back.
    mail.checked_at.duration_until(now).abs() >= BETWEEN_STRIKES
}

impl Reader {
    /// Handles a folder's mail, and says whether none is left that holds up the clocks.
    /// `is_first` says that this mailbox has never been read.
    pub(super) async fn read(
        &mut self,
        connection: &mut Connection,
        folder: &Folder,
        is_first: bool,
    ) -> Result<bool, Error> {
        let moderator = self.post.moderator.clone();
        let (store, place, now) = (moderator.store(), self.place(&folder.name), moderator.now());
        let selected = connection.select(&folder.name).await?;
        if folder.role == Role::Inbox {
            self.inbox_end = selected.next_uid;
        }
        let (saved, mut postponed) = (store.bookmark(&place).await?, BTreeMap::new());
        let mut next_uid = match saved {
            Some(mark) if mark.validity == selected.validity => {
                postponed = store.postponed(&place).await?;
                mark.next_uid
            }
            Some(mark) => connection.first_since(mark.read_at).await?.unwrap_or(selected.next_uid),
            None if is_first => selected.next_uid,
            // The folder is new.
            None => 1,
        };

        let oldest = postponed.keys().next().map_or(next_uid, |&uid| uid);
        let mut uids = connection.uids_from(oldest).await?;
        uids.retain(|uid| *uid >= next_uid || postponed.contains_key(uid));
        postponed.retain(|uid, _| uids.binary_search(uid).is_ok());
        // Whatever fails in here, the progress up to it is saved.
        let reading = async {
            let mut unfetched = Vec::new();
            for uid in uids {
                let new = Postponed { is_handled: false, strikes: 0, checked_at: now };
                let mail = postponed.get(&uid).copied().unwrap_or(new);
                if mail.strikes >= MAX_STRIKES && !is_due(&mail, now) {
                    continue;
                }
                let attempt = match mail.is_handled {
                    true => delete(connection, folder, uid).await,
                    false => self.take(connection, folder, uid).await,
                };
                next_uid = next_uid.max(uid.saturating_add(1));
                match attempt {
                    Attempt::Done => postponed.remove(&uid),
                    Attempt::NotFetched => {
                        unfetched.push(uid);
                        postponed.insert(uid, mail)
                    }
                    Attempt::NotHandled => postponed.insert(uid, new),
                    Attempt::NotDeleted => {
                        postponed.insert(uid, Postponed { is_handled: true, ..new })
                    }
                };
                connection.mend(&folder.name, selected).await?;
            }
            judge(connection, (folder, selected), &unfetched, &mut postponed, now).await
        };
        let reading = reading.await;

        let is_read = reading.is_ok()
            && postponed.values().all(|mail| mail.is_handled || mail.strikes >= MAX_STRIKES);
        let read_at = saved.filter(|_| !is_read).map_or(now, |mark| mark.read_at);
        let mark = Bookmark { validity: selected.validity, next_uid, read_at };
        let saving = moderator.write(|work| {
            work.change.set_bookmark(&place, mark);
            work.change.set_postponed(&place, &postponed);
        });
        saving.await?;
        reading?;
        Ok(is_read)
    }

    /// Fetches one mail, has it handled, and deletes it if it is ours.
    async fn take(&mut self, connection: &mut Connection, folder: &Folder, uid: u32) -> Attempt {
        let raw = match connection.fetch(uid).await {
            Ok(raw) if raw == TEST_MAIL.as_bytes() => return delete(connection, folder, uid).await,
            Ok(raw) => raw,
            Err(error) => {
                tracing::error!(%error, folder = folder.name, uid, "could not fetch a mail");
                return Attempt::NotFetched;
            }
        };
        let (identity, is_junk) = (Identity::of(&raw), folder.role == Role::Junk);
        match self.post.receive(Delivery { is_junk, ..raw.into() }).await {
            Ok(Fate::Handled) => {
                self.handled.extend(identity);
                delete(connection, folder, uid).await
            }
            Ok(Fate::Kept) => Attempt::Done,
            Err(error) => {
                tracing::error!(%error, folder = folder.name, uid, "could not handle a mail");
                Attempt::NotHandled
            }
        }
    }
}

async fn delete(connection: &mut Connection, folder: &Folder, uid: u32) -> Attempt {
    let Err(error) = connection.delete(&[uid], folder.role).await else { return Attempt::Done };
    tracing::error!(%error, folder = folder.name, uid, "could not delete a mail");
    Attempt::NotDeleted
}

/// Finds out why mails were not fetched. One that has left the folder is forgotten. One that is due
/// gets a strike, unless the server fails on a new mail too.
async fn judge(
    connection: &mut Connection,
    (folder, selected): (&Folder, Selected),
    unfetched: &[u32],
    postponed: &mut BTreeMap<u32, Postponed>,
    now: Timestamp,
) -> Result<(), ImapError> {
    let Some(&oldest) = unfetched.first() else { return Ok(()) };
    let left = connection.uids_from(oldest).await?;
    postponed.retain(|uid, _| *uid < oldest || left.binary_search(uid).is_ok());

    let due =
        postponed.iter_mut().filter(|(uid, mail)| unfetched.contains(uid) && is_due(mail, now));
    let mut due: Vec<_> = due.collect();
    due.iter_mut().for_each(|(_, mail)| mail.checked_at = now);
    due.retain(|(_, mail)| mail.strikes < MAX_STRIKES);
    if !due.is_empty() && hands_over_test_mail(connection, folder, selected).await? {
        for (uid, mail) in due {
            mail.strikes += 1;
            if mail.strikes == MAX_STRIKES {
                tracing::error!(
                    folder = folder.name,
                    uid,
                    "the mailbox has failed on one mail for a day; the clocks no longer wait for it"
                );
            }
        }
    }
    Ok(())
}

async fn hands_over_test_mail(
    connection: &mut Connection,
    folder: &Folder,
    selected: Selected,
) -> Result<bool, ImapError> {
    let before = connection.select(&folder.name).await?;
    connection.append(&folder.name, TEST_MAIL).await?;
    let after = connection.select(&folder.name).await?;
    let Some(&newest) = connection.uids_from(before.next_uid).await?.last() else {
        return Ok(false);
    };
    let is_handed_over = connection.fetch(newest).await.is_ok();
    // If another mail came too, we cannot tell which is ours. The next round deletes it then.
    if after.validity == selected.validity && after.next_uid.checked_sub(before.next_uid) == Some(1)
    {
        connection.mend(&folder.name, selected).await?;
        connection.delete(&[before.next_uid], folder.role).await?;
    }
    Ok(is_handed_over)
}
