//! Bounces that are being counted, and the addresses that bounces have stopped.

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Store, StoreError, Value, Write};
use crate::table::PlayerId;

/// A player whose mail was stopped by bounces.
#[derive(Debug, Clone, Copy)]
pub struct StoppedAddress {
    pub player: PlayerId,
    /// How many mails have been sent to see whether the address works again.
    pub tries: u32,
    /// Whether the latest of them has not bounced so far.
    pub is_on_trial: bool,
    /// When the trial ends, or else when the next begins.
    pub due_at: Timestamp,
}

impl Store {
    /// When mails to a player have bounced with no clear cause since a time, the earliest first.
    pub async fn bounce_times(
        &self,
        player: PlayerId,
        since: Timestamp,
    ) -> Result<Vec<Timestamp>, StoreError> {
        const TIMES: &str =
            "SELECT bounced_at FROM bounces WHERE player_id = $1 AND bounced_at > $2 ORDER BY 1";
        let rows = self.all(TIMES, args![player, since]).await?;
        Ok(rows.into_iter().map(|(Millis(at),)| at).collect())
    }

    pub async fn stopped_address(
        &self,
        player: PlayerId,
    ) -> Result<Option<StoppedAddress>, StoreError> {
        const ONE: &str = "SELECT player_id, tries, on_trial, due_at
            FROM stopped_addresses WHERE player_id = $1";
        Ok(self.stopped_addresses(ONE, args![player]).await?.pop())
    }

    /// Some of those that are due, less any that have failed `most_tries`.
    pub async fn stopped_addresses_due(
        &self,
        now: Timestamp,
        most_tries: u32,
    ) -> Result<Vec<StoppedAddress>, StoreError> {
        const DUE: &str = "SELECT player_id, tries, on_trial, due_at
            FROM stopped_addresses WHERE due_at <= $1 AND (tries < $2 OR on_trial = 1)
            ORDER BY due_at LIMIT 10";
        self.stopped_addresses(DUE, args![now, most_tries]).await
    }

    async fn stopped_addresses(
        &self,
        sql: &'static str,
        args: Vec<Value>,
    ) -> Result<Vec<StoppedAddress>, StoreError> {
        let stopped =
            |(player, tries, on_trial, due_at): (PlayerId, i64, i64, Millis)| StoppedAddress {
                player,
                tries: tries as u32,
                is_on_trial: on_trial == 1,
                due_at: due_at.0,
            };
        Ok(self.all(sql, args).await?.into_iter().map(stopped).collect())
    }

    pub async fn has_letters(&self, player: PlayerId) -> Result<bool, StoreError> {
        Ok(self.count("SELECT COUNT(*) FROM outbox WHERE player_id = $1", args![player]).await? > 0)
    }
}

impl Change {
    /// Makes the change fail as already done if this `mail` has been counted.
    pub fn count_bounce(&mut self, player: PlayerId, mail: &[u8], now: Timestamp) {
        static COUNT: Write = Write::guarded(
            Conflict::AlreadyDone,
            "INSERT INTO bounces VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        self.push(&COUNT, args![player, mail, now]);
    }

    pub fn clear_bounces(&mut self, player: PlayerId) {
        static CLEAR: Write =
            Write::plain("DELETE FROM bounces WHERE player_id IN (VALUES {rows})");
        self.push(&CLEAR, args![player]);
    }

    pub(super) fn forget_bounces_before(&mut self, time: Timestamp) {
        static FORGET: Write = Write::plain("DELETE FROM bounces WHERE bounced_at < $1");
        self.push(&FORGET, args![time]);
    }

    pub fn save_stopped_address(&mut self, stopped: StoppedAddress) {
        static SAVE: Write = Write::plain(
            "INSERT INTO stopped_addresses VALUES ($1, $2, $3, $4) ON CONFLICT (player_id)
            DO UPDATE SET tries = $2, on_trial = $3, due_at = $4",
        );
        let StoppedAddress { player, tries, is_on_trial, due_at } = stopped;
        self.push(&SAVE, args![player, tries, is_on_trial, due_at]);
    }

    /// Makes the change fail if another node, or a bounce, has changed `stopped` since it was read.
    pub fn expect_stopped_address(&mut self, stopped: &StoppedAddress) {
        static EXPECT: Write = Write::guarded(
            Conflict::MovedOn,
            "UPDATE stopped_addresses SET due_at = $2 WHERE player_id = $1 AND due_at = $2",
        );
        self.push(&EXPECT, args![stopped.player, stopped.due_at]);
    }

    pub fn remove_stopped_address(&mut self, player: PlayerId) {
        static REMOVE: Write = Write::plain("DELETE FROM stopped_addresses WHERE player_id = $1");
        self.push(&REMOVE, args![player]);
    }
}
