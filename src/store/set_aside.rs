//! Mails that could not be handled, kept for the operator.

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Store, StoreError, Write};
use crate::table::PlayerId;

/// Only the latest are kept.
const MOST_KEPT: usize = 100;

pub struct SetAsideMail {
    pub id: String,
    /// Its sender's, if a token proved who that is.
    pub handle: Option<String>,
    pub reason: String,
    pub set_aside_at: Timestamp,
}

impl Store {
    /// Oldest first.
    pub async fn set_aside_mails(&self) -> Result<Vec<SetAsideMail>, StoreError> {
        const ALL: &str = "SELECT s.id, p.handle, s.reason, s.set_aside_at FROM set_aside s
            LEFT JOIN players p ON p.id = s.player_id ORDER BY s.set_aside_at, s.id";
        let mail = |(id, handle, reason, Millis(set_aside_at))| SetAsideMail {
            id,
            handle,
            reason,
            set_aside_at,
        };
        Ok(self.all(ALL, args![]).await?.into_iter().map(mail).collect())
    }

    /// The mail itself, encrypted.
    pub async fn sealed_mail(&self, id: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let row = self.first("SELECT sealed FROM set_aside WHERE id = $1", args![id]).await?;
        Ok(row.map(|(sealed,)| sealed))
    }
}

impl Change {
    /// Makes the change fail as already done if this mail has been set aside before.
    pub fn set_mail_aside(
        &mut self,
        id: &str,
        sender: Option<PlayerId>,
        reason: &str,
        sealed: Vec<u8>,
        now: Timestamp,
    ) {
        static ADD: Write = Write::guarded(
            Conflict::AlreadyDone,
            "INSERT INTO set_aside VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
        );
        static TRIM: Write = Write::plain(
            "DELETE FROM set_aside WHERE id NOT IN
            (SELECT id FROM set_aside ORDER BY set_aside_at DESC, id LIMIT $1)",
        );
        self.push(&ADD, args![id, sender.unwrap_or(PlayerId(0)), reason, sealed, now]);
        self.push(&TRIM, args![MOST_KEPT]);
    }

    pub fn forget_set_aside_before(&mut self, time: Timestamp) {
        static FORGET: Write = Write::plain("DELETE FROM set_aside WHERE set_aside_at <= $1");
        self.push(&FORGET, args![time]);
    }
}
