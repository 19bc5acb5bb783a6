//! The few things that are true of a whole server.

use jiff::Timestamp;

use super::{Change, Parsed, Store, StoreError, Write, value::words};

words! {
    Fact {
        KeyFingerprint = "key-fingerprint",
        /// When a server last ran.
        AliveAt = "alive-at",
        /// When a health check last wrote.
        CheckedAt = "checked-at",
        /// When the IMAP mailbox was last read to its end.
        MailboxReadAt = "mailbox-read-at",
        /// When a server with an IMAP mailbox first started. One without a mailbox removes it.
        MailboxWantedSince = "mailbox-wanted-since",
        /// Since when the relay has taken no mail. There is none while the relay works.
        RelayFailingSince = "relay-failing-since",
        /// What the relay last said, while it is failing. It holds no address.
        RelayFault = "relay-fault",
    }
}

impl Change {
    pub fn set_time(&mut self, fact: Fact, at: Timestamp) {
        self.set_fact(fact, at.to_string());
    }

    pub fn set_fact(&mut self, fact: Fact, value: String) {
        static SET: Write = Write::plain(
            "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        );
        self.push(&SET, args![fact.as_str(), value]);
    }

    pub fn remove_fact(&mut self, fact: Fact) {
        static REMOVE: Write = Write::plain("DELETE FROM facts WHERE name = $1");
        self.push(&REMOVE, args![fact.as_str()]);
    }

    /// Sets a fact unless it has been set.
    pub fn establish(&mut self, fact: Fact, value: &str) {
        static ESTABLISH: Write =
            Write::plain("INSERT INTO facts VALUES ($1, $2) ON CONFLICT DO NOTHING");
        self.push(&ESTABLISH, args![fact.as_str(), value]);
    }
}

impl Store {
    pub async fn fact<T>(&self, fact: Fact) -> Result<Option<T>, StoreError>
    where
        T: std::str::FromStr<Err: std::fmt::Display> + Send + Unpin,
    {
        let row =
            self.first("SELECT value FROM facts WHERE name = $1", args![fact.as_str()]).await?;
        Ok(row.map(|(Parsed(value),)| value))
    }
}
