//! Mails in the IMAP mailbox that the reader must come back to.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Change, Millis, Store, StoreError, Write};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Postponed {
    /// Whether all that is left is to delete it.
    pub is_handled: bool,
    /// How often the server failed to hand it over while it did hand over other mail.
    pub strikes: u32,
    /// When it was postponed, or last considered for a strike.
    pub checked_at: Timestamp,
}

impl Store {
    /// A folder's postponed mails, by UID.
    pub async fn postponed(&self, folder: &str) -> Result<BTreeMap<u32, Postponed>, StoreError> {
        const OF_FOLDER: &str =
            "SELECT uid, is_handled, strikes, checked_at FROM postponed_mail WHERE folder = $1";
        let rows: Vec<(i64, i64, i64, Millis)> = self.all(OF_FOLDER, args![folder]).await?;
        let mails = rows.into_iter().map(|(uid, is_handled, strikes, Millis(checked_at))| {
            let is_handled = is_handled != 0;
            (uid as u32, Postponed { is_handled, strikes: strikes as u32, checked_at })
        });
        Ok(mails.collect())
    }
}

impl Change {
    /// Replaces a folder's postponed mails.
    pub fn set_postponed(&mut self, folder: &str, mails: &BTreeMap<u32, Postponed>) {
        static CLEAR: Write = Write::plain("DELETE FROM postponed_mail WHERE folder = $1");
        static ADD: Write = Write::plain("INSERT INTO postponed_mail VALUES ($1, $2, $3, $4, $5)");
        self.push(&CLEAR, args![folder]);
        for (&uid, mail) in mails {
            self.push(&ADD, args![folder, uid, mail.is_handled, mail.strikes, mail.checked_at]);
        }
    }
}
