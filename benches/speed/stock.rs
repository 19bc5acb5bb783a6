//! Fills a SQLite database with very many games, by copying a few that were really played.

use std::{path::Path, time::Instant};

use futures_util::future::try_join_all;
use rand::{rngs::StdRng, seq::SliceRandom};
use sealpost::{
    moderator::Keys,
    seal::{GameId, Opening, Salt, Seat, SlipName},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::{ConnectOptions, Connection as _, QueryBuilder, sqlite::SqliteConnectOptions};

use crate::{
    Result,
    games::random_chess,
    http::{Connection, bearer, text},
    moves::{AT_ONCE, sign_up},
    process::Process,
    timings::Timings,
};

const MOVES_IN: usize = 40;
const LIST: &str = "stock.json";
const PLAYED: usize = 100;
pub const GAMES_OF_A_PLAYER: usize = 1000;

/// A stored game in which White is to move.
#[derive(Serialize, Deserialize)]
pub struct Stocked {
    id: GameId,
    white: usize,
    played: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Stock {
    pub count: usize,
    /// Those that have had no move since, in random order.
    pub games: Vec<Stocked>,
    pub tokens: Vec<String>,
    /// The next move of each game that was played.
    next_moves: Vec<String>,
}

impl Stock {
    pub fn kept_in(data: &Path) -> Option<Result<Self>> {
        let list = std::fs::read(data.join(LIST)).ok()?;
        Some(serde_json::from_slice(&list).map_err(Into::into))
    }

    /// Up to `count` games to move in, which a later run on the same folder will not be given.
    pub fn take(&mut self, count: usize, data: &Path) -> Result<Vec<Stocked>> {
        if self.games.is_empty() {
            return Err("every kept game has had its move. Delete the folder".into());
        }
        let taken = self.games.split_off(self.games.len().saturating_sub(count));
        std::fs::write(data.join(LIST), serde_json::to_vec(self)?)?;
        Ok(taken)
    }

    /// Makes one move in each of `games`.
    pub async fn play(&self, server: &Process, games: &[Stocked]) -> Result<Timings> {
        let play = async |games: &[Stocked]| -> Result<Vec<_>> {
            let (mut connection, mut each) = (Connection::open(server.port).await?, Vec::new());
            for Stocked { id, white, played } in games {
                let request = format!("POST /api/v1/games/{id}/commands");
                let body =
                    format!(r#"{{"turn":{MOVES_IN},"text":"{}"}}"#, self.next_moves[*played]);
                let sent = Instant::now();
                connection.call(&request, &bearer(&self.tokens[*white]), &body).await?;
                each.push(sent.elapsed());
            }
            Ok(each)
        };
        let began = Instant::now();
        let each = try_join_all(games.chunks(games.len().div_ceil(AT_ONCE)).map(play)).await?;
        Ok(Timings { each: each.concat(), wall: began.elapsed() })
    }
}

/// Each copy gets its own id, players, salts and commitments, so it is a sound game. Parts go in
/// turn by turn, which scatters a game over the file as months of play would.
const COPY: &str = "
    CREATE TEMP VIEW cast_of AS SELECT c.*, w.player_id AS white_id, b.player_id AS black_id
        FROM copies c JOIN handles w ON w.handle = c.white JOIN handles b ON b.handle = c.black;
    INSERT INTO games SELECT c.id, version, game, title, created_at, status, turn, waiting, deadline, changed_at, result, tail,
        clocks, waiting_since, in_event
        FROM copies c CROSS JOIN games g ON g.id = c.original;
    INSERT INTO record_parts
        SELECT c.id, p.version, replace(replace(replace(p.lines, c.original, c.id), c.old_white, c.new_white), c.old_black, c.new_black)
        FROM (SELECT * FROM record_parts ORDER BY version LIMIT -1) p CROSS JOIN copies c ON c.original = p.game_id;
    INSERT INTO seats SELECT id, 0, white_id, 0, 0, 0, NULL, 0 FROM cast_of UNION ALL SELECT id, 1, black_id, 0, 0, 0, NULL, 0 FROM cast_of;
    INSERT INTO held SELECT id, 'white/agent', sealed_white FROM copies UNION ALL SELECT id, 'black/agent', sealed_black FROM copies;
    INSERT INTO timers SELECT c.id, due_at, rung_at FROM copies c CROSS JOIN timers t ON t.game_id = c.original;";

pub async fn make_stock(data: &Path, count: usize, rng: &mut StdRng) -> Result<Stock> {
    let server = Process::sealpost(data, None).await?;
    let mut api = Connection::open(server.port).await?;
    let mut players = Vec::new();
    for _ in 0..(2 * count / GAMES_OF_A_PLAYER).max(2) {
        players.push(sign_up(&mut api).await?);
    }
    let (mut originals, mut next_moves) = (Vec::new(), Vec::new());
    let pair = [sign_up(&mut api).await?, sign_up(&mut api).await?];
    for _ in 0..PLAYED {
        let new = json!({"game": "secret-agent", "opponents": [pair[1].0], "seat": "white"});
        let mut view = api.json("POST /api/v1/games", &bearer(&pair[0].1), new).await?;
        let request = format!("POST /api/v1/games/{}/commands", text(&view["id"])?);
        let mut moves = random_chess(MOVES_IN + 1, rng);
        next_moves.extend(moves.pop());
        let texts = ["seal c8", "seal g1"].into_iter().chain(moves.iter().map(String::as_str));
        for (text, (_, token)) in texts.zip(pair.iter().cycle()) {
            view = api
                .json(&request, &bearer(token), json!({"turn": view["turn"], "text": text}))
                .await?;
        }
        originals.push(view);
    }
    drop(server);

    let keys = Keys::derive(&std::fs::read_to_string(data.join("sealpost.key"))?.parse()?);
    let options = SqliteConnectOptions::new().filename(data.join("sealpost.db"));
    let options = options
        .pragma("journal_mode", "OFF")
        .pragma("synchronous", "OFF")
        .pragma("cache_size", "-2000000");
    let mut database = options.disable_statement_logging().connect().await?;
    let copies = "CREATE TEMP TABLE copies (id, original, white, black, old_white, new_white, sealed_white, old_black, new_black, sealed_black);
        CREATE INDEX copies_by_original ON copies (original);";
    sqlx::raw_sql(copies).execute(&mut database).await?;
    let stocked = |number| Stocked {
        id: GameId::random(),
        white: number % players.len(),
        played: number % PLAYED,
    };
    let mut games: Vec<Stocked> = (0..count).map(stocked).collect();
    for chunk in games.chunks(1000) {
        let mut insert = QueryBuilder::new("INSERT INTO copies ");
        insert.push_values(chunk, |mut row, &Stocked { id, white, played }| {
            let original = &originals[played];
            row.push_bind(id.to_string()).push_bind(original["id"].as_str());
            row.push_bind(&players[white].0).push_bind(&players[(white + 1) % players.len()].0);
            for (seat, agent) in [(Seat::White, "c8"), (Seat::Black, "g1")] {
                let opening =
                    Opening::new(id, seat, SlipName::known("agent"), Salt::random(), agent);
                row.push_bind(original["commitments"][seat.as_str()]["agent"].as_str());
                row.push_bind(opening.commitment().to_string());
                row.push_bind(keys.encrypt(
                    &format!("held {id} {seat}/agent"),
                    opening.line().as_bytes(),
                    160,
                ));
            }
        });
        insert.build().execute(&mut database).await?;
    }
    sqlx::raw_sql(COPY).execute(&mut database).await?;
    database.close().await?;
    std::fs::File::open(data.join("sealpost.db"))?.sync_all()?;
    games.shuffle(rng);
    let tokens = players.into_iter().map(|(_, token)| token).collect();
    Ok(Stock { count, games, tokens, next_moves })
}

/// Gives every player a confirmed address, and lists them.
pub async fn give_addresses(data: &Path) -> Result<Vec<String>> {
    const GIVE: &str = "INSERT INTO addresses
        SELECT handle || '@example.org', id, 1, 1, 'on' FROM players WHERE id > 1 RETURNING email";
    let mut database =
        SqliteConnectOptions::new().filename(data.join("sealpost.db")).connect().await?;
    let addresses = sqlx::query_scalar(GIVE).fetch_all(&mut database).await?;
    database.close().await?;
    Ok(addresses)
}
