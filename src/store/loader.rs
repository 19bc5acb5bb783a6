//! Loading games. Those that are asked for together are read in one statement, which is one round
//! trip and one consistent moment. In correspondence play nearly every move begins with a load.

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use sqlx::AssertSqlSafe;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use super::{GameRow, Pool, Store, StoreError, Timer, Value, fetch, games::Part, value::seat};
use crate::{
    seal::{GameId, Seat},
    table::{
        PlayerId, Sitter,
        clock::{ClockFacts, Clocks, Pause, PauseKind},
    },
};

/// Statements take a power of two of games, up to this, so that few need to be prepared.
const MAX_GAMES: usize = 32;
/// Statements under way together, so that one which waits for the disk does not hold up the rest.
pub(super) const AT_ONCE: usize = 3;

/// All that a deadline depends on. Each row is a game's place in the list, a kind, and whatever that
/// kind holds. `CROSS JOIN` keeps SQLite to this order of tables.
const CLOCKS: &str = "WITH wanted (place, id) AS (VALUES {rows})
    SELECT w.place, 'clocks', g.version, CAST(NULL AS BIGINT), CAST(NULL AS BIGINT), g.clocks, CAST(NULL AS BYTEA)
        FROM wanted w CROSS JOIN games g WHERE g.id = w.id
    UNION ALL SELECT w.place, 'heartbeat', 0, NULL, NULL, f.value, NULL
        FROM facts f CROSS JOIN wanted w WHERE f.name = 'alive-at'
    UNION ALL SELECT w.place, 'outage', -1, p.starts_at, p.ends_at, NULL, NULL
        FROM wanted w CROSS JOIN games g CROSS JOIN pauses p
        WHERE g.id = w.id AND p.player_id = 0 AND p.ends_at > COALESCE(g.waiting_since, g.created_at)
    UNION ALL SELECT w.place, 'unread mailbox', s.seat, p.starts_at, p.ends_at, NULL, NULL
        FROM wanted w CROSS JOIN games g CROSS JOIN pauses p CROSS JOIN seats s
        WHERE g.id = w.id AND p.player_id = -1 AND p.ends_at > COALESCE(g.waiting_since, g.created_at)
            AND s.game_id = w.id AND EXISTS (SELECT 1 FROM addresses a WHERE a.player_id = s.player_id)
    UNION ALL SELECT w.place, 'vacation', s.seat, p.starts_at, p.ends_at, NULL, NULL
        FROM wanted w CROSS JOIN games g CROSS JOIN seats s CROSS JOIN pauses p
        WHERE g.id = w.id AND s.game_id = w.id
            AND p.player_id = s.player_id AND p.ends_at > COALESCE(g.waiting_since, g.created_at)
            AND p.starts_at > s.vacations_after
    UNION ALL SELECT w.place, 'vacation', v.seat, v.starts_at, v.ends_at, NULL, NULL
        FROM wanted w CROSS JOIN seat_vacations v WHERE v.game_id = w.id
    UNION ALL SELECT w.place, 'notice', n.seat, n.awaited_since, n.told_at, NULL, NULL
        FROM wanted w CROSS JOIN late_notices n WHERE n.game_id = w.id
    UNION ALL SELECT w.place, 'notice', o.seat, o.awaited_since, NULL, NULL, NULL
        FROM wanted w CROSS JOIN outbox o WHERE o.game_id = w.id AND NOT EXISTS (
            SELECT 1 FROM late_notices n
            WHERE n.game_id = o.game_id AND n.seat = o.seat AND n.awaited_since = o.awaited_since)";

/// The rest of a game.
const CONTENTS: &str = "
    UNION ALL SELECT w.place, 'game', g.in_event, t.due_at, t.rung_at, g.tail, NULL
        FROM wanted w CROSS JOIN games g LEFT JOIN timers t ON t.game_id = g.id WHERE g.id = w.id
    UNION ALL SELECT w.place, 'part', r.version, NULL, NULL, r.lines, NULL
        FROM wanted w CROSS JOIN record_parts r WHERE r.game_id = w.id
    UNION ALL SELECT w.place, 'held', 0, NULL, NULL, h.name, h.sealed
        FROM wanted w CROSS JOIN held h WHERE h.game_id = w.id
    UNION ALL SELECT w.place,
            CASE WHEN p.standing = 'deleted' THEN 'deleted seat'
                WHEN EXISTS (SELECT 1 FROM addresses a WHERE a.player_id = p.id AND a.delivery <> 'stopped')
                THEN 'mailed seat' ELSE 'seat' END,
            s.seat, s.player_id, s.hidden, p.handle, NULL
        FROM wanted w CROSS JOIN seats s CROSS JOIN players p WHERE s.game_id = w.id AND p.id = s.player_id";

type Piece = (i64, String, i64, Option<i64>, Option<i64>, Option<String>, Option<Vec<u8>>);
type Request = (GameId, oneshot::Sender<Result<Vec<Piece>, StoreError>>);

/// What a game's deadlines follow from.
#[derive(Default)]
pub struct LoadedClocks {
    pub version: i64,
    /// A game that version 0.1 saved has none.
    pub clocks: Option<Clocks>,
    pub facts: ClockFacts,
}

#[derive(Default)]
pub struct LoadedGame {
    pub row: GameRow,
    pub record: String,
    pub sitters: BTreeMap<Seat, Sitter>,
    /// Encrypted, by name.
    pub held: Vec<(String, Vec<u8>)>,
    pub in_event: bool,
    pub time: LoadedClocks,
}

#[derive(Clone)]
pub(super) struct Loader {
    games: mpsc::Sender<Request>,
    clocks: mpsc::Sender<Request>,
}

impl Loader {
    /// Starts the loader, which runs until its last handle is dropped.
    pub fn start(pool: Pool) -> Self {
        Self {
            games: start_queue(pool.clone(), &[CLOCKS, CONTENTS].concat()),
            clocks: start_queue(pool, CLOCKS),
        }
    }
}

fn start_queue(pool: Pool, sql: &str) -> mpsc::Sender<Request> {
    let (sender, mut receiver) = mpsc::channel::<Request>(32 * MAX_GAMES);
    let statements: Vec<Arc<str>> =
        (0..=MAX_GAMES.ilog2()).map(|power| statement(sql, 1 << power)).collect();
    tokio::spawn(async move {
        let turns = Arc::new(Semaphore::new(AT_ONCE));
        while let Ok(turn) = turns.clone().acquire_owned().await {
            let mut waiting = Vec::new();
            if receiver.recv_many(&mut waiting, MAX_GAMES).await == 0 {
                break;
            }
            let sql = statements[waiting.len().next_power_of_two().ilog2() as usize].clone();
            tokio::spawn(load(pool.clone(), sql, waiting, turn));
        }
    });
    sender
}

async fn load(pool: Pool, sql: Arc<str>, waiting: Vec<Request>, turn: OwnedSemaphorePermit) {
    let mut ids: Vec<Value> = waiting.iter().map(|&(id, _)| id.into()).collect();
    ids.resize(waiting.len().next_power_of_two(), "".into());
    let mut games = vec![Vec::new(); ids.len()];
    let read = fetch::<Piece>(&pool, AssertSqlSafe(sql), ids).await.map(|pieces| {
        pieces.into_iter().for_each(|piece| games[piece.0 as usize].push(piece));
    });
    drop(turn);
    for ((_, reply), pieces) in waiting.into_iter().zip(games) {
        reply.send(read.clone().map(|()| pieces)).ok();
    }
}

fn statement(sql: &str, games: usize) -> Arc<str> {
    let rows: Vec<String> =
        (0..games).map(|place| format!("(CAST({place} AS BIGINT), ${})", place + 1)).collect();
    sql.replace("{rows}", &rows.join(",")).into()
}

impl Store {
    pub async fn load_game(&self, id: GameId) -> Result<Option<LoadedGame>, StoreError> {
        self.load(&self.loader.games, id).await
    }

    pub async fn load_clocks(&self, id: GameId) -> Result<Option<LoadedClocks>, StoreError> {
        Ok(self.load(&self.loader.clocks, id).await?.map(|game| game.time))
    }

    async fn load(
        &self,
        queue: &mpsc::Sender<Request>,
        id: GameId,
    ) -> Result<Option<LoadedGame>, StoreError> {
        let (reply, pieces) = oneshot::channel();
        queue.send((id, reply)).await.map_err(|_| StoreError::stopping())?;
        let pieces = self.watch(pieces.await.map_err(|_| StoreError::stopping())?)?;
        let game =
            assemble(pieces).ok_or_else(|| StoreError::Malformed(format!("a row of game {id}")))?;
        Ok((game.row.version > 0).then_some(game))
    }
}

fn assemble(pieces: Vec<Piece>) -> Option<LoadedGame> {
    let time = |millis: Option<i64>| Timestamp::from_millisecond(millis?).ok();
    let (mut game, mut parts) = (LoadedGame::default(), BTreeMap::new());
    for (_, kind, number, first, second, text, bytes) in pieces {
        let mut pause = |kind| {
            let (from, to) = (time(first)?, time(second).unwrap_or(Timestamp::MAX));
            game.time.facts.pauses.push(Pause { kind, seat: seat(number), from, to });
            Some(())
        };
        match kind.as_str() {
            "outage" => pause(PauseKind::Outage)?,
            "unread mailbox" => pause(PauseKind::UnreadMailbox)?,
            "vacation" => pause(PauseKind::Vacation)?,
            "notice" => pause(PauseKind::UnsentNotice)?,
            "heartbeat" => game.time.facts.alive_at = Some(text?.parse().ok()?),
            "clocks" => {
                (game.row.version, game.time.version) = (number, number);
                game.time.clocks = text.map(|json| serde_json::from_str(&json)).transpose().ok()?;
            }
            "game" => {
                game.in_event = number == 1;
                game.row.timer = time(first)
                    .zip(time(second))
                    .map(|(due_at, rung_at)| Timer { due_at, rung_at });
                game.row.tail = text?;
            }
            "part" => drop(parts.insert(number, text?)),
            "held" => game.held.push((text?, bytes?)),
            kind => {
                let (seat, player, hidden) = (seat(number)?, PlayerId(first?), second? == 1);
                game.sitters.insert(seat, Sitter { player, handle: text?.parse().ok()?, hidden });
                match kind {
                    "mailed seat" => game.row.reachable = game.row.reachable.with(seat),
                    "deleted seat" => game.row.deleted = game.row.deleted.with(seat),
                    _ => {}
                }
            }
        }
    }
    game.row.last_part =
        parts.last_key_value().map(|(&version, lines)| Part { version, bytes: lines.len() });
    game.record =
        parts.values().chain([&game.row.tail]).map(String::as_str).collect::<Vec<_>>().concat();
    Some(game)
}
