//! What each of a mailbox's folders is for.

use async_imap::imap_proto::NameAttribute;

/// What servers that do not mark their folders (RFC 6154) call them.
const JUNK: [&str; 6] = ["junk", "spam", "bulk", "bulk mail", "junk e-mail", "junk email"];
const SENT: [&str; 4] = ["sent", "sent items", "sent mail", "sent messages"];
const TRASH: [&str; 4] = ["trash", "bin", "deleted items", "deleted messages"];

/// In the order that folders are visited. Deleting a mail may put it in the trash, so that is last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Junk,
    Inbox,
    Sent,
    /// Gmail's All Mail.
    Archive,
    Trash,
}

#[derive(Debug, Clone)]
pub struct Folder {
    pub name: String,
    pub role: Role,
}

impl Role {
    /// The role of a folder that `LIST` shows, if it has one for us.
    pub fn of(name: &str, attributes: &[NameAttribute], is_gmail: bool) -> Option<Self> {
        let leaf = name.rsplit(['/', '.']).next().unwrap_or_default().to_lowercase();
        // Gmail marks its own folders. Any other there is a label, whatever it is called.
        let is = |attribute, names: &[&str]| {
            attributes.contains(&attribute) || !is_gmail && names.contains(&&*leaf)
        };
        if is(NameAttribute::NoSelect, &[]) || name.contains(['\r', '\n']) {
            None
        } else if is(NameAttribute::Junk, &JUNK) {
            Some(Self::Junk)
        } else if is(NameAttribute::Sent, &SENT) {
            Some(Self::Sent)
        } else if is(NameAttribute::Trash, &TRASH) {
            Some(Self::Trash)
        } else {
            (is_gmail && is(NameAttribute::All, &[])).then_some(Self::Archive)
        }
    }

    /// Whether new mail arrives there. The others hold copies.
    pub fn receives(self) -> bool {
        matches!(self, Self::Junk | Self::Inbox)
    }
}
