//! Loading games. Those that are asked for together are read in one statement, which is one round
//! trip and one consistent moment. In correspondence play nearly every move begins with a load.

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use sqlx::AssertSqlSafe;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use super::{GameRow, Pool, Store, StoreError, Timer, Value, fetch, games::Part, value::seat};
use crate::{
    seal::{GameId, Seat},
    table::{PlayerId, Sitter, clock::Pause},
};

/// Statements take a power of two of games, up to this, so that few need to be prepared.
const MAX_GAMES: usize = 32;
/// Statements under way together, so that one which waits for the disk does not hold up the rest.
pub(super) const AT_ONCE: usize = 3;

/// Each row is a game's place in the list, a kind, and whatever that kind holds. `CROSS JOIN` keeps
/// SQLite to this order of tables. Kinds that read the same table are next to each other, so that
/// its pages are still cached.
const LOAD: &str = "WITH wanted (place, id) AS (VALUES {rows})
    SELECT w.place, 'game', g.version, t.due_at, t.rung_at, g.tail, CAST(NULL AS BYTEA)
        FROM wanted w CROSS JOIN games g LEFT JOIN timers t ON t.game_id = g.id WHERE g.id = w.id
    UNION ALL SELECT w.place, 'pause', -1, p.starts_at, p.ends_at, '', NULL
        FROM wanted w CROSS JOIN games g CROSS JOIN pauses p
        WHERE g.id = w.id AND p.player_id = 0 AND p.ends_at > g.created_at
    UNION ALL SELECT w.place, 'part', r.version, NULL, NULL, r.lines, NULL
        FROM wanted w CROSS JOIN record_parts r WHERE r.game_id = w.id
    UNION ALL SELECT w.place, 'held', 0, NULL, NULL, h.name, h.sealed
        FROM wanted w CROSS JOIN held h WHERE h.game_id = w.id
    UNION ALL SELECT w.place, 'seat', s.seat, s.player_id,
            s.hidden + 2 * (SELECT COUNT(*) FROM addresses a WHERE a.player_id = s.player_id), p.handle, NULL
        FROM wanted w CROSS JOIN seats s CROSS JOIN players p WHERE s.game_id = w.id AND p.id = s.player_id
    UNION ALL SELECT w.place, 'pause', s.seat, p.starts_at, p.ends_at, '', NULL
        FROM wanted w CROSS JOIN seats s CROSS JOIN pauses p CROSS JOIN games g
        WHERE s.game_id = w.id AND p.player_id = s.player_id AND g.id = w.id AND p.ends_at > g.created_at";

type Piece = (i64, String, i64, Option<i64>, Option<i64>, String, Option<Vec<u8>>);
type Request = (GameId, oneshot::Sender<Result<Vec<Piece>, StoreError>>);

#[derive(Default)]
pub struct LoadedGame {
    pub row: GameRow,
    pub record: String,
    pub sitters: BTreeMap<Seat, Sitter>,
    /// Encrypted, by name.
    pub held: Vec<(String, Vec<u8>)>,
    pub pauses: Vec<Pause>,
}

#[derive(Clone)]
pub(super) struct Loader(mpsc::Sender<Request>);

impl Loader {
    /// Starts the loader, which runs until its last handle is dropped.
    pub fn start(pool: Pool) -> Self {
        let (sender, mut receiver) = mpsc::channel::<Request>(32 * MAX_GAMES);
        tokio::spawn(async move {
            let statements: Vec<Arc<str>> =
                (0..=MAX_GAMES.ilog2()).map(|power| statement(1 << power)).collect();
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
        Self(sender)
    }
}

async fn load(pool: Pool, sql: Arc<str>, waiting: Vec<Request>, turn: OwnedSemaphorePermit) {
    let mut ids: Vec<Value> = waiting.iter().map(|&(id, _)| id.into()).collect();
    ids.resize(waiting.len().next_power_of_two(), "".into());
    let mut games = vec![Vec::new(); waiting.len()];
    let read = fetch::<Piece>(&pool, AssertSqlSafe(sql), ids).await.map(|pieces| {
        pieces.into_iter().for_each(|piece| games[piece.0 as usize].push(piece));
    });
    drop(turn);
    for ((_, reply), pieces) in waiting.into_iter().zip(games) {
        reply.send(read.clone().map(|()| pieces)).ok();
    }
}

fn statement(games: usize) -> Arc<str> {
    let rows: Vec<String> =
        (0..games).map(|place| format!("(CAST({place} AS BIGINT), ${})", place + 1)).collect();
    LOAD.replace("{rows}", &rows.join(",")).into()
}

impl Store {
    pub async fn load_game(&self, id: GameId) -> Result<Option<LoadedGame>, StoreError> {
        let (reply, pieces) = oneshot::channel();
        self.loader.0.send((id, reply)).await.map_err(|_| StoreError::stopping())?;
        let pieces = pieces.await.map_err(|_| StoreError::stopping())??;
        let game = assemble(pieces)
            .ok_or_else(|| StoreError::Failed(format!("a row of game {id} is malformed")))?;
        Ok((game.row.version > 0).then_some(game))
    }
}

fn assemble(pieces: Vec<Piece>) -> Option<LoadedGame> {
    let time = |millis: Option<i64>| Timestamp::from_millisecond(millis?).ok();
    let (mut game, mut parts) = (LoadedGame::default(), BTreeMap::new());
    for (_, kind, number, first, second, text, bytes) in pieces {
        match kind.as_str() {
            "game" => {
                game.row.version = number;
                game.row.timer = time(first)
                    .zip(time(second))
                    .map(|(due_at, rung_at)| Timer { due_at, rung_at });
                game.row.tail = text;
            }
            "part" => drop(parts.insert(number, text)),
            "held" => game.held.push((text, bytes?)),
            "seat" => {
                let (seat, addresses, hidden) = (seat(number)?, second? / 2, second? % 2 == 1);
                game.sitters.insert(
                    seat,
                    Sitter { player: PlayerId(first?), handle: text.parse().ok()?, hidden },
                );
                if addresses > 0 {
                    game.row.reachable = game.row.reachable.with(seat);
                }
            }
            _ => game.pauses.push(Pause {
                seat: seat(number),
                from: time(first)?,
                to: time(second)?,
            }),
        }
    }
    game.row.last_part =
        parts.last_key_value().map(|(&version, lines)| Part { version, bytes: lines.len() });
    game.record =
        parts.values().chain([&game.row.tail]).map(String::as_str).collect::<Vec<_>>().concat();
    Some(game)
}
