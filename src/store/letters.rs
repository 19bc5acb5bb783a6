//! Putting letters in the outbox.

use jiff::Timestamp;

use super::{Awaited, Change, Write};
use crate::table::PlayerId;

impl Change {
    /// Queues a letter in place of any unsent one with the same `id`. It tells of the wait that it
    /// is given or, with none, of the wait that the letter which it replaces told of.
    pub fn queue_letter(
        &mut self,
        id: String,
        player: Option<PlayerId>,
        sealed: Vec<u8>,
        awaited: Option<Awaited>,
        caused_by: Option<PlayerId>,
        now: Timestamp,
    ) {
        static QUEUE: Write = Write::plain(
            "INSERT INTO outbox VALUES {rows} ON CONFLICT (id) DO UPDATE SET
                serial = excluded.serial, player_id = excluded.player_id, sealed = excluded.sealed,
                queued_at = excluded.queued_at, due_at = excluded.due_at, attempts = 0, for_digest = 0, caused_by = excluded.caused_by,
                game_id = COALESCE(excluded.game_id, outbox.game_id), seat = COALESCE(excluded.seat, outbox.seat),
                awaited_since = COALESCE(excluded.awaited_since, outbox.awaited_since)",
        );
        let (serial, player) = (rand::random_range(0..i64::MAX), player.unwrap_or(PlayerId(0)));
        let game = awaited.map(|awaited| awaited.game.to_string());
        let (seat, since) = awaited.map(|awaited| (awaited.seat, awaited.since)).unzip();
        self.push(
            &QUEUE,
            args![id, serial, player, sealed, now, now, 0_i64, game, seat, since, caused_by, false],
        );
    }
}
