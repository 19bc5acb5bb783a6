//! The mails that have been handled, and our place in the IMAP mailbox.

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Parsed, Store, StoreError, Write, value::words};
use crate::{seal::GameId, table::PlayerId};

words! {
    /// What came of a mail.
    Effect {
        /// A move or a confirmation, which no responder could send twice.
        Progress = "progress",
        /// Any other command, done or refused.
        Other = "other",
        /// It held no command, or none that could be trusted yet.
        None = "none",
    }
}

/// Our place in a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bookmark {
    /// The folder's UIDVALIDITY: when it changes, every mail there has a new UID.
    pub validity: u32,
    pub next_uid: u32,
    /// Every mail that had arrived by then has been handled.
    pub read_at: Timestamp,
}

impl Store {
    /// How many of a thread's latest mails, since a time, had `effect` with nothing better between.
    pub async fn mails_in_a_row(
        &self,
        thread: &[u8],
        effect: Effect,
        since: Timestamp,
    ) -> Result<usize, StoreError> {
        const IN_A_ROW: &str = "SELECT COUNT(*) FROM inbound WHERE thread = $1 AND effect = $2
            AND handled_at > (SELECT COALESCE(MAX(handled_at), $3) FROM inbound
                WHERE thread = $1 AND handled_at > $3 AND effect <> $2 AND effect <> 'none')";
        self.count(IN_A_ROW, args![thread, effect.as_str(), since]).await
    }

    /// How many mails a thread has had, and when the first was.
    pub async fn mails_in_thread(
        &self,
        thread: &[u8],
    ) -> Result<(usize, Option<Timestamp>), StoreError> {
        const ALL: &str = "SELECT COUNT(*), MIN(handled_at) FROM inbound WHERE thread = $1";
        let (count, first): (i64, Option<Millis>) =
            self.first(ALL, args![thread]).await?.unwrap_or_default();
        Ok((count as usize, first.map(|at| at.0)))
    }

    /// A player's games whose ids begin with `start`.
    pub async fn games_beginning(
        &self,
        player: PlayerId,
        start: &str,
    ) -> Result<Vec<GameId>, StoreError> {
        // The sum keeps the search on the games' index, as a player may have thousands of seats.
        const BEGINNING: &str =
            "SELECT game_id FROM seats WHERE game_id BETWEEN $1 AND $2 AND player_id + 0 = $3";
        let rows = self.all(BEGINNING, args![start, format!("{start:z<13}"), player]).await?;
        Ok(rows.into_iter().map(|(Parsed(id),)| id).collect())
    }

    pub async fn bookmark(&self, folder: &str) -> Result<Option<Bookmark>, StoreError> {
        const PLACE: &str = "SELECT validity, next_uid, read_at FROM bookmarks WHERE folder = $1";
        let row: Option<(i64, i64, Millis)> = self.first(PLACE, args![folder]).await?;
        Ok(row.map(|(validity, next_uid, read_at)| Bookmark {
            validity: validity as u32,
            next_uid: next_uid as u32,
            read_at: read_at.0,
        }))
    }

    /// Takes or renews the right to read the mailbox, unless another node has it.
    pub async fn lease_mailbox(
        &self,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<bool, StoreError> {
        const LEASE: &str = "INSERT INTO mailbox_reader VALUES (1, $1, $3) ON CONFLICT (id)
            DO UPDATE SET node = $1, until = $3
            WHERE mailbox_reader.node = $1 OR mailbox_reader.until <= $2 RETURNING id";
        // The one server on a SQLite file need not wait for its own earlier run's lease to end.
        let node = if self.is_shared() { self.node } else { 0 };
        Ok(!self.lease::<(i64,)>(LEASE, args![node.to_string(), now, until]).await?.is_empty())
    }
}

impl Change {
    /// Makes the change fail as already done if a mail with this `id` has been handled.
    pub fn note_mail(&mut self, id: &[u8], thread: &[u8], effect: Effect, now: Timestamp) {
        static NOTE: Write = Write::guarded(
            Conflict::AlreadyDone,
            "INSERT INTO inbound VALUES {rows} ON CONFLICT DO NOTHING",
        );
        self.push(&NOTE, args![id, thread, effect.as_str(), now]);
    }

    /// Forgets all that is kept about mails that came before a time.
    pub fn forget_mails_before(&mut self, time: Timestamp) {
        static FORGET: Write = Write::plain("DELETE FROM inbound WHERE handled_at < $1");
        self.push(&FORGET, args![time]);
        self.forget_bounces_before(time);
        self.forget_set_aside_before(time);
        self.forget_follow_ups_before(time);
    }

    pub fn set_bookmark(&mut self, folder: &str, mark: Bookmark) {
        static SET: Write = Write::plain(
            "INSERT INTO bookmarks VALUES ($1, $2, $3, $4) ON CONFLICT (folder)
            DO UPDATE SET validity = $2, next_uid = $3, read_at = $4",
        );
        self.push(&SET, args![folder, mark.validity, mark.next_uid, mark.read_at]);
    }
}
