//! The heartbeat, and the pauses that are nobody's choice.

use std::ops::Range;

use jiff::{SignedDuration, Timestamp};

use super::{Awaited, Change, Conflict, Fact, Write};
use crate::table::{PlayerId, clock::DAY};

/// Whose pauses outages are stored as.
const SERVER: PlayerId = PlayerId(0);
const MAILBOX: PlayerId = PlayerId(-1);

impl Change {
    /// Notes that the server works, provided that no other node has done so since `last` was read.
    pub fn set_heartbeat(&mut self, last: Option<Timestamp>, now: Timestamp) {
        static BEAT: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO facts VALUES ($1, $2)
            ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE facts.value = $3",
        );
        // It changes no row, but fails as a move would if only this table is locked.
        static AS_A_MOVE: Write = Write::plain("UPDATE games SET version = version WHERE id = $1");
        self.push(&AS_A_MOVE, args![""]);
        self.push(
            &BEAT,
            args![Fact::AliveAt.as_str(), now.to_string(), last.map(|at| at.to_string())],
        );
    }

    pub fn add_outage(&mut self, span: Range<Timestamp>) {
        self.add_pause(SERVER, span);
    }

    pub fn add_unread_mailbox(&mut self, span: Range<Timestamp>) {
        self.add_pause(MAILBOX, span);
    }

    /// Has a seat's clock start at `told_at`, unless it starts sooner already.
    pub fn start_clock_by(&mut self, awaited: Awaited, told_at: Timestamp) {
        static START: Write = Write::plain(
            "INSERT INTO late_notices SELECT id, $2, $3, $4 FROM games WHERE id = $1 AND status <> 'finished'
            ON CONFLICT (game_id, seat, awaited_since) DO UPDATE SET told_at = $4 WHERE late_notices.told_at > $4",
        );
        static FORGET_PAST_WAITS: Write = Write::plain(
            "DELETE FROM late_notices
            WHERE game_id = $1 AND awaited_since < (SELECT waiting_since FROM games WHERE id = $1)",
        );
        self.push(&FORGET_PAST_WAITS, args![awaited.game]);
        self.push(&START, args![awaited.game, awaited.seat, awaited.since, told_at]);
    }

    /// The system clock has been put back by `step`. Brings back to `now` each stored time that
    /// would otherwise lie in the future, and has every game look at its clocks.
    pub fn turn_back_times(&mut self, step: SignedDuration, now: Timestamp) {
        // If `now` is inside an outage, the clock had jumped over it, and later times were wrong.
        static VACATIONS: Write = Write::plain(
            "UPDATE pauses SET starts_at = starts_at - $2, ends_at = ends_at - $2
            WHERE player_id > 0 AND starts_at > $1
                AND EXISTS (SELECT 1 FROM pauses o WHERE o.player_id = 0 AND o.starts_at <= $1 AND o.ends_at > $1)",
        );
        static NOTICES: Write = Write::plain(
            "UPDATE late_notices SET told_at = CASE WHEN told_at - $2 > $1 THEN told_at - $2 ELSE $1 END
            WHERE told_at > $1",
        );
        static TIMES: [Write; 12] = [
            Write::plain("UPDATE seats SET vacations_after = $1 WHERE vacations_after > $1"),
            Write::plain("UPDATE players SET signed_out_at = $1 WHERE signed_out_at > $1"),
            Write::plain("DELETE FROM pauses WHERE player_id <= 0 AND starts_at > $1"),
            Write::plain("UPDATE pauses SET ends_at = $1 WHERE player_id <= 0 AND ends_at > $1"),
            Write::plain("DELETE FROM late_notices WHERE awaited_since > $1"),
            Write::plain(
                "UPDATE timers SET due_at = $1, rung_at = CASE WHEN rung_at > $1 THEN $1 ELSE rung_at END",
            ),
            Write::plain("UPDATE outbox SET queued_at = $1 WHERE queued_at > $1"),
            Write::plain("UPDATE outbox SET due_at = $1 WHERE due_at > $1"),
            Write::plain("UPDATE mailbox_reader SET until = $1 WHERE until > $1"),
            Write::plain("UPDATE bookmarks SET read_at = $1 WHERE read_at > $1"),
            Write::plain("UPDATE inbound SET handled_at = $1 WHERE handled_at > $1"),
            Write::plain("UPDATE approaches SET made_at = $1 WHERE made_at > $1"),
        ];
        static REQUESTS: Write =
            Write::plain("UPDATE requests SET expires_at = $1 WHERE expires_at > $1");
        for write in [&VACATIONS, &NOTICES] {
            self.push(write, args![now, step.as_millis() as i64]);
        }
        TIMES.iter().for_each(|write| self.push(write, args![now]));
        self.push(&REQUESTS, args![now + DAY * 14]);
    }
}
