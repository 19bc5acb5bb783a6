//! Lists of games: a player's, the open challenges, and those of a series.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Parsed, Store, StoreError, Value, Write, value::seat};
use crate::{
    games::Options,
    record::{GameResult, Handle},
    seal::{GameId, Seat, Seats},
    table::{PlayerId, Status},
};

/// A game as a list shows it, without replaying its record.
#[derive(Debug, Clone)]
pub struct Listed {
    pub id: GameId,
    pub game: String,
    /// Users' text.
    pub title: Option<String>,
    pub status: Status,
    pub turn: u32,
    pub waiting_for: Seats,
    /// The moderator works it out, for the lists that show it.
    pub deadline: Option<Timestamp>,
    pub changed_at: Timestamp,
    pub result: Option<GameResult>,
    /// A handle is left out while its player, invited by address, has not joined.
    pub players: BTreeMap<Seat, (PlayerId, Option<Handle>)>,
}

impl Listed {
    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.players.iter().find(|(_, (sitter, _))| *sitter == player).map(|(&seat, _)| seat)
    }

    pub fn awaits(&self, player: PlayerId) -> bool {
        self.seat_of(player).is_some_and(|seat| self.waiting_for.contains(seat))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Running,
    Finished,
    All,
}

#[derive(Debug, Clone)]
pub struct Challenge {
    pub id: GameId,
    pub game: String,
    pub options: Options,
    pub challenger: Handle,
    pub created_at: Timestamp,
}

/// The columns of a [`Listed`], for the games that `$chosen` gives as `id` and `place`.
macro_rules! list {
    ($chosen:literal) => {
        concat!(
            "SELECT g.id, g.game, g.title, g.status, g.turn, g.waiting, g.changed_at, g.result,
                (SELECT string_agg(s.seat || ' ' || s.player_id || ' ' || CASE s.hidden WHEN 0 THEN p.handle ELSE '' END, ',')
                    FROM seats s JOIN players p ON p.id = s.player_id WHERE s.game_id = g.id)
            FROM (", $chosen, ") chosen JOIN games g ON g.id = chosen.id ORDER BY chosen.place"
        )
    };
}

impl Store {
    /// Running games come first: those that await the player, then by deadline. Finished games
    /// follow, the latest first.
    pub async fn games_of(
        &self,
        player: PlayerId,
        shelf: Shelf,
        skip: usize,
        limit: usize,
    ) -> Result<Vec<Listed>, StoreError> {
        let (earliest, latest) = match shelf {
            Shelf::Running => (0_i64, 0),
            Shelf::Finished => (1, i64::MAX),
            Shelf::All => (0, i64::MAX),
        };
        // Times are under 2^50, so one number can hold the group and the order within it.
        let sql = list!(
            "SELECT s.game_id AS id, CASE WHEN s.finished_at > 0 THEN 4000000000000000 - s.finished_at ELSE (
                SELECT COALESCE(g.deadline, 900000000000000) + CASE (g.waiting >> CAST(s.seat AS INTEGER)) & 1
                    WHEN 1 THEN 0 ELSE 1000000000000000 END FROM games g WHERE g.id = s.game_id) END AS place
            FROM seats s WHERE s.player_id = $1 AND s.finished_at BETWEEN $2 AND $3
            ORDER BY place, id LIMIT $4 OFFSET $5"
        );
        self.list(sql, args![player, earliest, latest, limit, skip]).await
    }

    pub async fn count_running_games(&self, player: PlayerId) -> Result<usize, StoreError> {
        self.count(
            "SELECT COUNT(*) FROM seats WHERE player_id = $1 AND finished_at = 0",
            args![player],
        )
        .await
    }

    /// The game after `after` that awaits a player, going round them all in the order of their ids.
    pub async fn next_game(
        &self,
        player: PlayerId,
        after: GameId,
    ) -> Result<Option<GameId>, StoreError> {
        const NEXT: &str = "SELECT s.game_id FROM seats s JOIN games g ON g.id = s.game_id
            WHERE s.player_id = $1 AND s.finished_at = 0 AND s.game_id <> $2
                AND (g.waiting >> CAST(s.seat AS INTEGER)) & 1 = 1
            ORDER BY s.game_id < $2, s.game_id LIMIT 1";
        Ok(self.first(NEXT, args![player, after]).await?.map(|(Parsed(id),)| id))
    }

    pub async fn games_in_series(&self, series: GameId) -> Result<Vec<Listed>, StoreError> {
        self.list(
            list!("SELECT game_id AS id, number AS place FROM series WHERE series_id = $1"),
            args![series],
        )
        .await
    }

    /// The series that a game is in, each with whether it is an event.
    pub async fn series_of(&self, game: GameId) -> Result<Vec<(GameId, bool)>, StoreError> {
        const SERIES: &str = "SELECT series_id, (SELECT COUNT(*) FROM events WHERE id = series_id)
            FROM series WHERE game_id = $1";
        let rows: Vec<(Parsed<GameId>, i64)> = self.all(SERIES, args![game]).await?;
        Ok(rows.into_iter().map(|(Parsed(id), events)| (id, events > 0)).collect())
    }

    async fn list(&self, sql: &'static str, args: Vec<Value>) -> Result<Vec<Listed>, StoreError> {
        type Text = Option<String>;
        type Columns = (Parsed<GameId>, String, Text, String, i64, i64, Millis, Text, String);
        let player = |text: &str| {
            let mut fields = text.split(' ');
            let (place, id) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
            Some((seat(place)?, (PlayerId(id), fields.next()?.parse().ok())))
        };
        let listed =
            |(id, game, title, status, turn, waiting, changed_at, result, players): Columns| {
                Some(Listed {
                    id: id.0,
                    game,
                    title,
                    status: Status::ALL.into_iter().find(|known| known.as_str() == status)?,
                    turn: turn.try_into().ok()?,
                    waiting_for: Seats::from_bits(waiting.try_into().ok()?),
                    deadline: None,
                    changed_at: changed_at.0,
                    result: result.map(|json| serde_json::from_str(&json)).transpose().ok()?,
                    players: players.split(',').map(player).collect::<Option<_>>()?,
                })
            };
        let rows = self.all(sql, args).await?.into_iter().map(listed);
        rows.collect::<Option<_>>().ok_or_else(|| StoreError::Malformed("a game's row".into()))
    }

    /// Each player's newest challenge, then each one's next, and so on; less those between `viewer`
    /// and someone whom either has blocked.
    pub async fn challenges(
        &self,
        viewer: Option<PlayerId>,
        limit: usize,
    ) -> Result<Vec<Challenge>, StoreError> {
        const OPEN: &str = "SELECT c.game_id, g.game, c.options, p.handle, c.created_at
            FROM challenges c CROSS JOIN games g CROSS JOIN players p
            WHERE g.id = c.game_id AND p.id = c.player_id AND p.standing = 'active' AND NOT EXISTS (
                SELECT 1 FROM blocks b WHERE (b.player_id = $1 AND b.blocked_id = c.player_id)
                    OR (b.player_id = c.player_id AND b.blocked_id = $1))
            ORDER BY ROW_NUMBER() OVER (PARTITION BY c.player_id ORDER BY c.created_at DESC), c.created_at DESC
            LIMIT $2";
        type Columns = (Parsed<GameId>, String, Parsed<serde_json::Value>, Parsed<Handle>, Millis);
        let rows: Vec<Columns> =
            self.all(OPEN, args![viewer.unwrap_or(PlayerId(0)), limit]).await?;
        let challenges =
            rows.into_iter().map(|(id, game, options, challenger, created_at)| Challenge {
                id: id.0,
                game,
                options: serde_json::from_value(options.0).unwrap_or_default(),
                challenger: challenger.0,
                created_at: created_at.0,
            });
        Ok(challenges.collect())
    }
}

impl Change {
    pub fn add_challenge(
        &mut self,
        game: GameId,
        player: PlayerId,
        options: &Options,
        now: Timestamp,
    ) {
        static ADD: Write = Write::plain("INSERT INTO challenges VALUES {rows}");
        self.push(&ADD, args![game, player, serde_json::json!(options).to_string(), now]);
    }

    pub fn remove_challenge(&mut self, game: GameId) {
        static REMOVE: Write =
            Write::plain("DELETE FROM challenges WHERE game_id IN (VALUES {rows})");
        self.push(&REMOVE, args![game]);
    }

    pub fn add_to_series(&mut self, series: GameId, number: usize, game: GameId) {
        static ADD: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO series VALUES {rows} ON CONFLICT DO NOTHING",
        );
        self.push(&ADD, args![series, number, game]);
    }
}
