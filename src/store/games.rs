//! A game's row, record, seats, held secrets and timer.

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Parsed, Store, StoreError, Write};
use crate::{
    record::GameResult,
    seal::{GameId, Seat, Seats},
    table::{PlayerId, Sitter, Table, clock::Moment},
};

/// A tail longer than this moves to a part. It is under the size at which PostgreSQL moves a value
/// out of its row.
const MAX_TAIL: usize = 1400;
/// Tails are added to the last part while it stays within this, which is two of SQLite's pages.
/// Months lie between a game's parts, so each is another place on the disk to be read.
const MAX_PART: usize = 8000;

/// What must be known of a stored game to change it.
#[derive(Clone, Default)]
pub struct GameRow {
    pub version: i64,
    pub(super) tail: String,
    pub(super) last_part: Option<Part>,
    pub timer: Option<Timer>,
    /// The seats whose players have an address, and have not turned mail off.
    pub reachable: Seats,
    /// The seats whose players have deleted their accounts.
    pub deleted: Seats,
}

impl GameRow {
    /// For a game that is not stored yet.
    pub fn new(reachable: Seats) -> Self {
        Self { reachable, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The game's version when the part was begun, which names it.
    pub version: i64,
    pub bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timer {
    pub due_at: Timestamp,
    /// Alarms up to this time have been acted on.
    pub rung_at: Timestamp,
}

impl Change {
    /// Appends `lines` to a game's record and describes it as `table`, provided that it is still as
    /// `row` has it. Gives the row as it will be.
    pub fn save_game(
        &mut self,
        row: &GameRow,
        table: &Table,
        lines: &str,
        moment: &Moment,
    ) -> GameRow {
        static GAME: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO games (id, version, game, title, created_at, status, turn, waiting, deadline,
                changed_at, result, tail, clocks, waiting_since)
            VALUES {rows} ON CONFLICT (id) DO UPDATE SET
                version = excluded.version, status = excluded.status, turn = excluded.turn,
                waiting = excluded.waiting, deadline = excluded.deadline, changed_at = excluded.changed_at,
                result = excluded.result, tail = excluded.tail, clocks = excluded.clocks,
                waiting_since = excluded.waiting_since
            WHERE games.version + 1 = excluded.version",
        );
        static PART: Write = Write::plain(
            "INSERT INTO record_parts VALUES {rows}
            ON CONFLICT (game_id, version) DO UPDATE SET lines = record_parts.lines || excluded.lines",
        );

        let (id, fold, version) = (table.id(), table.fold(), row.version + 1);
        let (mut tail, mut moved) = ([&row.tail, lines].concat(), None);
        if tail.len() > MAX_TAIL {
            moved = Some(std::mem::take(&mut tail));
        }
        let (header, clocks) = (fold.header(), table.clocks());
        let result = fold
            .outcome()
            .and_then(|outcome| serde_json::to_string(&GameResult::from(outcome)).ok());
        self.push(
            &GAME,
            args![
                id,
                version,
                fold.game().name,
                header.options.text("title").filter(|title| !title.is_empty()).map(str::to_owned),
                header.at,
                fold.status().as_str(),
                fold.turn(),
                u32::from(fold.waiting_for().bits()),
                // It only orders lists. The deadline that they show is worked out when they are read.
                clocks.deadline_for(None, moment),
                fold.last_at(),
                result,
                tail.as_str(),
                serde_json::to_string(clocks).expect("seats are text"),
                clocks.waiting_since().unwrap_or(moment.now),
            ],
        );
        let mut last_part = row.last_part;
        if let Some(lines) = moved {
            let with_room = last_part.filter(|part| part.bytes + lines.len() <= MAX_PART);
            let part = last_part.insert(with_room.unwrap_or(Part { version, bytes: 0 }));
            part.bytes += lines.len();
            self.push(&PART, args![id, part.version, lines]);
        }
        GameRow { version, tail, last_part, ..*row }
    }

    pub fn add_seat(
        &mut self,
        game: GameId,
        seat: Seat,
        sitter: &Sitter,
        invited_by: Option<PlayerId>,
    ) {
        static SEAT: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO seats (game_id, seat, player_id, hidden, muted, finished_at, invited_by)
            VALUES {rows} ON CONFLICT DO NOTHING",
        );
        self.push(&SEAT, args![game, seat, sitter.player, sitter.hidden, false, 0_i64, invited_by]);
    }

    /// Notes that an invitation is accepted, which also lets lists show the player's handle.
    pub fn join_seat(&mut self, game: GameId, seat: Seat) {
        static JOIN: Write = Write::plain(
            "UPDATE seats SET hidden = 0, invited_by = NULL WHERE game_id = $1 AND seat = $2",
        );
        self.push(&JOIN, args![game, seat]);
    }

    /// Takes a seat from a player who has not joined, so that someone else may have it.
    pub fn free_seat(&mut self, game: GameId, seat: Seat) {
        static FREE: Write = Write::plain("DELETE FROM seats WHERE game_id = $1 AND seat = $2");
        self.push(&FREE, args![game, seat]);
    }

    pub fn mark_in_event(&mut self, game: GameId) {
        static MARK: Write = Write::plain("UPDATE games SET in_event = 1 WHERE id = $1");
        self.push(&MARK, args![game]);
    }

    /// Moves a game to its players' finished games, and drops what only a running game needs.
    pub fn finish_game(&mut self, game: GameId, at: Timestamp) {
        static SEATS: Write = Write::plain("UPDATE seats SET finished_at = $2 WHERE game_id = $1");
        static TIMER: Write = Write::plain("DELETE FROM timers WHERE game_id = $1");
        static NOTICES: Write = Write::plain("DELETE FROM late_notices WHERE game_id = $1");
        static VACATIONS: Write = Write::plain("DELETE FROM seat_vacations WHERE game_id = $1");
        self.push(&SEATS, args![game, at]);
        self.push(&NOTICES, args![game]);
        self.push(&VACATIONS, args![game]);
        self.push(&TIMER, args![game]);
    }

    pub fn hold(&mut self, game: GameId, name: String, sealed: Vec<u8>) {
        static HOLD: Write = Write::plain(
            "INSERT INTO held VALUES {rows} ON CONFLICT (game_id, name) DO UPDATE SET sealed = excluded.sealed",
        );
        self.push(&HOLD, args![game, name, sealed]);
    }

    pub fn release(&mut self, game: GameId, name: String) {
        static RELEASE: Write = Write::plain("DELETE FROM held WHERE game_id = $1 AND name = $2");
        self.push(&RELEASE, args![game, name]);
    }

    pub fn set_timer(&mut self, game: GameId, timer: Timer) {
        static SET: Write = Write::plain(
            "INSERT INTO timers VALUES {rows}
            ON CONFLICT (game_id) DO UPDATE SET due_at = excluded.due_at, rung_at = excluded.rung_at",
        );
        self.push(&SET, args![game, timer.due_at, timer.rung_at]);
    }

    /// Outdates every node's copy of a player's games, after a change to something loaded with them.
    pub fn touch_games_of(&mut self, player: PlayerId) {
        static TOUCH: Write = Write::plain(
            "UPDATE games SET version = version + 1 WHERE id IN (SELECT game_id FROM seats WHERE player_id = $1)",
        );
        self.push_wide(&TOUCH, args![player]);
    }

    /// The same, after a change that no finished game shows.
    pub fn touch_running_games_of(&mut self, player: PlayerId) {
        static TOUCH: Write = Write::plain(
            "UPDATE games SET version = version + 1
            WHERE id IN (SELECT game_id FROM seats WHERE player_id = $1 AND finished_at = 0)",
        );
        self.push_wide(&TOUCH, args![player]);
    }

    /// Has the alarms of a player's running games worked out again.
    pub fn wake_games_of(&mut self, player: PlayerId, now: Timestamp) {
        static WAKE: Write = Write::plain(
            "UPDATE timers SET due_at = $2
            WHERE game_id IN (SELECT game_id FROM seats WHERE player_id = $1 AND finished_at = 0)",
        );
        self.push_wide(&WAKE, args![player, now]);
    }
}

impl Store {
    pub async fn game_version(&self, id: GameId) -> Result<Option<i64>, StoreError> {
        Ok(self
            .first("SELECT version FROM games WHERE id = $1", args![id])
            .await?
            .map(|(version,)| version))
    }

    pub async fn timer(&self, id: GameId) -> Result<Option<Timer>, StoreError> {
        const TIMER: &str = "SELECT due_at, rung_at FROM timers WHERE game_id = $1";
        let row: Option<(Millis, Millis)> = self.first(TIMER, args![id]).await?;
        Ok(row.map(|(due_at, rung_at)| Timer { due_at: due_at.0, rung_at: rung_at.0 }))
    }

    /// Takes up to `limit` games whose timers are due. Unless it is set again, a timer comes due
    /// once more at `until`, for whichever node is then running.
    pub async fn lease_timers(
        &self,
        now: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<GameId>, StoreError> {
        const LEASE: &str = "UPDATE timers SET due_at = $2
            WHERE due_at <= $1 AND game_id IN (SELECT game_id FROM timers WHERE due_at <= $1 ORDER BY due_at LIMIT $3)
            RETURNING game_id";
        Ok(self
            .lease(LEASE, args![now, until, limit])
            .await?
            .into_iter()
            .map(|(Parsed(id),)| id)
            .collect())
    }
}
