//! The latest mails to `postmaster`.

use jiff::Timestamp;

use super::{Change, Millis, Store, StoreError, Write};

impl Store {
    /// When each came, and its encrypted text. The oldest is first.
    pub async fn postmaster_mail(&self) -> Result<Vec<(Timestamp, Vec<u8>)>, StoreError> {
        const ALL: &str = "SELECT received_at, sealed FROM postmaster_mail ORDER BY received_at";
        let rows = self.all(ALL, args![]).await?;
        Ok(rows.into_iter().map(|(Millis(at), sealed)| (at, sealed)).collect())
    }
}

impl Change {
    /// Adds a mail unless it has come before, and forgets all but the latest `kept`.
    pub fn add_postmaster_mail(&mut self, id: &[u8], at: Timestamp, sealed: Vec<u8>, kept: usize) {
        static ADD: Write =
            Write::plain("INSERT INTO postmaster_mail VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        static TRIM: Write = Write::plain(
            "DELETE FROM postmaster_mail WHERE id NOT IN
                (SELECT id FROM postmaster_mail ORDER BY received_at DESC LIMIT $1)",
        );
        self.push(&ADD, args![id, at, sealed]);
        self.push(&TRIM, args![kept]);
    }
}
