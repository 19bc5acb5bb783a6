//! Taking letters out of the outbox.

use jiff::Timestamp;

use super::{Change, Millis, Parsed, Store, StoreError, Write};
use crate::{
    seal::{GameId, Seat},
    table::PlayerId,
};

/// The wait that a letter tells a seat of. The seat's clock starts when the letter leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Awaited {
    pub game: GameId,
    pub seat: Seat,
    pub since: Timestamp,
}

/// A letter that is due to be sent.
pub struct Queued {
    pub id: String,
    /// Tells it from any newer letter that takes its id.
    pub serial: i64,
    pub player: Option<PlayerId>,
    pub sealed: Vec<u8>,
    pub queued_at: Timestamp,
    pub awaited: Option<Awaited>,
    /// Whose command queued it.
    pub caused_by: Option<PlayerId>,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    serial: i64,
    player_id: PlayerId,
    sealed: Vec<u8>,
    queued_at: Millis,
    game_id: Option<Parsed<GameId>>,
    seat: Option<Seat>,
    awaited_since: Option<Millis>,
    caused_by: Option<PlayerId>,
}

impl Store {
    /// The letters that are longest due, oldest first. No other node gets them before `until`.
    pub async fn lease_letters(
        &self,
        now: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<Queued>, StoreError> {
        const DUE: &str = "SELECT * FROM outbox WHERE due_at <= $1 ORDER BY due_at LIMIT $2";
        const LEASE: &str = "UPDATE outbox SET due_at = $3 WHERE due_at <= $1
            AND id IN (SELECT id FROM outbox WHERE due_at <= $1 ORDER BY due_at LIMIT $2)
            RETURNING *";
        // With no other node to keep off, a lease would only be one more wait for the disk.
        let mut rows: Vec<Row> = match self.is_shared() {
            true => self.lease(LEASE, args![now, limit, until]).await?,
            false => self.all(DUE, args![now, limit]).await?,
        };
        rows.sort_by_key(|row| row.queued_at.0);
        let letters = rows.into_iter().map(|row| Queued {
            id: row.id,
            serial: row.serial,
            player: Some(row.player_id).filter(|player| player.0 != 0),
            sealed: row.sealed,
            caused_by: row.caused_by,
            queued_at: row.queued_at.0,
            awaited: (row.game_id.zip(row.seat).zip(row.awaited_since))
                .map(|((game, seat), since)| Awaited { game: game.0, seat, since: since.0 }),
        });
        Ok(letters.collect())
    }

    /// Whether a letter that was due is still in the outbox.
    pub async fn is_queued(&self, letter: &Queued) -> Result<bool, StoreError> {
        const COUNT: &str = "SELECT COUNT(*) FROM outbox WHERE id = $1 AND serial = $2";
        Ok(self.count(COUNT, args![letter.id.as_str(), letter.serial]).await? > 0)
    }
}

impl Change {
    pub fn remove_letter(&mut self, letter: &Queued) {
        static REMOVE: Write = Write::plain("DELETE FROM outbox WHERE id = $1 AND serial = $2");
        self.push(&REMOVE, args![letter.id.as_str(), letter.serial]);
    }

    /// Keeps a notice for the digest that is due at a time.
    pub fn hold_for_digest(&mut self, letter: &Queued, due_at: Timestamp) {
        // Its player may have turned the digest off since the notice was looked at.
        static HOLD: Write = Write::plain(
            "UPDATE outbox SET due_at = $3, for_digest = 1 WHERE id = $1 AND serial = $2
                AND EXISTS (SELECT 1 FROM players WHERE id = outbox.player_id AND gets_digest = 1)",
        );
        self.push(&HOLD, args![letter.id.as_str(), letter.serial, due_at]);
    }

    pub(super) fn release_from_digest(&mut self, player: PlayerId, now: Timestamp) {
        static RELEASE: Write = Write::plain(
            "UPDATE outbox SET due_at = $2, for_digest = 0 WHERE player_id = $1 AND for_digest = 1",
        );
        self.push(&RELEASE, args![player, now]);
    }

    /// A digest has told of a wait, so its own notice is not sent, and its clock starts.
    pub fn note_told_in_digest(&mut self, awaited: Awaited, now: Timestamp) {
        static START: Write = Write::plain(
            "INSERT INTO late_notices SELECT game_id, seat, awaited_since, $4 FROM outbox
            WHERE game_id = $1 AND seat = $2 AND awaited_since = $3 AND id LIKE '%/%' ON CONFLICT DO NOTHING",
        );
        static REMOVE: Write = Write::plain(
            "DELETE FROM outbox WHERE game_id = $1 AND seat = $2 AND awaited_since = $3 AND id LIKE '%/%'",
        );
        self.push(&START, args![awaited.game, awaited.seat, awaited.since, now]);
        self.push(&REMOVE, args![awaited.game, awaited.seat, awaited.since]);
    }

    /// Gives a letter back to be sent at `due_at`, counting an attempt if it `was_tried`.
    pub fn put_off_letter(&mut self, letter: &Queued, due_at: Timestamp, was_tried: bool) {
        static PUT_OFF: Write = Write::plain(
            "UPDATE outbox SET due_at = $3, attempts = attempts + $4, for_digest = 0
            WHERE id = $1 AND serial = $2",
        );
        self.push(&PUT_OFF, args![letter.id.as_str(), letter.serial, due_at, was_tried]);
    }
}
