//! Players, their handles, and whom they have blocked.

use jiff::Timestamp;

use super::{Change, Conflict, Parsed, Store, StoreError, Value, Write, Zone, value::words};
use crate::{record::Handle, table::PlayerId};

words! {
    Standing {
        Active = "active",
        Banned = "banned",
        Deleted = "deleted",
    }
}

#[derive(Debug, Clone)]
pub struct Player {
    pub id: PlayerId,
    pub handle: Handle,
    pub zone: Zone,
    pub standing: Standing,
}

impl Store {
    pub async fn player(&self, id: PlayerId) -> Result<Option<Player>, StoreError> {
        Ok(self
            .players("SELECT id, handle, zone, standing FROM players WHERE id = $1", args![id])
            .await?
            .pop())
    }

    /// Whoever has this handle or has had it, in any letter case.
    pub async fn player_called(&self, handle: &Handle) -> Result<Option<Player>, StoreError> {
        const CALLED: &str = "SELECT p.id, p.handle, p.zone, p.standing
            FROM handles h JOIN players p ON p.id = h.player_id WHERE h.handle = $1";
        Ok(self.players(CALLED, args![handle.folded()]).await?.pop())
    }

    pub async fn blocked_by(&self, player: PlayerId) -> Result<Vec<Player>, StoreError> {
        const BLOCKED: &str = "SELECT p.id, p.handle, p.zone, p.standing
            FROM blocks b JOIN players p ON p.id = b.blocked_id WHERE b.player_id = $1 ORDER BY p.handle";
        self.players(BLOCKED, args![player]).await
    }

    pub async fn has_blocked(&self, player: PlayerId, other: PlayerId) -> Result<bool, StoreError> {
        const BLOCKS: &str = "SELECT COUNT(*) FROM blocks WHERE player_id = $1 AND blocked_id = $2";
        Ok(self.count(BLOCKS, args![player, other]).await? > 0)
    }

    async fn players(
        &self,
        sql: &'static str,
        args: Vec<Value>,
    ) -> Result<Vec<Player>, StoreError> {
        let rows: Vec<(PlayerId, Parsed<Handle>, String, Parsed<Standing>)> =
            self.all(sql, args).await?;
        let players = rows.into_iter().map(|(id, handle, zone, standing)| Player {
            id,
            handle: handle.0,
            zone: zone.parse().unwrap_or(Zone::UTC),
            standing: standing.0,
        });
        Ok(players.collect())
    }
}

impl Change {
    pub fn add_player(&mut self, id: PlayerId, handle: &Handle, now: Timestamp) {
        static ADD: Write = Write::plain("INSERT INTO players VALUES {rows}");
        self.take_handle(id, handle);
        self.push(&ADD, args![id, handle.as_str(), "UTC", Standing::Active.as_str(), now]);
    }

    pub fn rename_player(&mut self, id: PlayerId, handle: &Handle) {
        static RENAME: Write = Write::plain("UPDATE players SET handle = $2 WHERE id = $1");
        self.take_handle(id, handle);
        self.push(&RENAME, args![id, handle.as_str()]);
        self.touch_games_of(id);
    }

    /// A player may go back to a handle of their own.
    fn take_handle(&mut self, id: PlayerId, handle: &Handle) {
        static TAKE: Write = Write::guarded(
            Conflict::HandleTaken,
            "INSERT INTO handles VALUES {rows} ON CONFLICT (handle) DO UPDATE SET player_id = excluded.player_id
            WHERE handles.player_id = excluded.player_id",
        );
        self.push(&TAKE, args![handle.folded(), id]);
    }

    pub fn set_zone(&mut self, id: PlayerId, zone: &Zone) {
        static SET: Write = Write::plain("UPDATE players SET zone = $2 WHERE id = $1");
        self.push(&SET, args![id, zone.to_string()]);
    }

    pub fn set_standing(&mut self, id: PlayerId, standing: Standing) {
        static SET: Write = Write::plain("UPDATE players SET standing = $2 WHERE id = $1");
        self.push(&SET, args![id, standing.as_str()]);
    }

    pub fn set_blocked(&mut self, player: PlayerId, other: PlayerId, blocked: bool) {
        static BLOCK: Write =
            Write::plain("INSERT INTO blocks VALUES ($1, $2) ON CONFLICT DO NOTHING");
        static UNBLOCK: Write =
            Write::plain("DELETE FROM blocks WHERE player_id = $1 AND blocked_id = $2");
        self.push(if blocked { &BLOCK } else { &UNBLOCK }, args![player, other]);
    }

    /// Gives one player's games to another, apart from any in which both have a seat.
    pub fn merge_players(&mut self, from: PlayerId, into: PlayerId) {
        static MOVES: [Write; 8] = [
            Write::plain(
                "UPDATE seats SET invited_by = $2 WHERE invited_by = $1
                AND game_id IN (SELECT game_id FROM seats WHERE player_id = $1)",
            ),
            Write::plain(
                "UPDATE seats SET player_id = $2
                WHERE player_id = $1 AND game_id NOT IN (SELECT game_id FROM seats WHERE player_id = $2)",
            ),
            Write::plain(
                "UPDATE entrants SET player_id = $2
                WHERE player_id = $1 AND event_id NOT IN (SELECT event_id FROM entrants WHERE player_id = $2)",
            ),
            Write::plain("UPDATE events SET organiser_id = $2 WHERE organiser_id = $1"),
            Write::plain("UPDATE challenges SET player_id = $2 WHERE player_id = $1"),
            Write::plain("UPDATE chat SET player_id = $2 WHERE player_id = $1"),
            Write::plain("UPDATE handles SET player_id = $2 WHERE player_id = $1"),
            Write::plain(
                "INSERT INTO blocks SELECT $2, blocked_id FROM blocks WHERE player_id = $1 ON CONFLICT DO NOTHING",
            ),
        ];
        MOVES.iter().for_each(|write| self.push(write, args![from, into]));
        self.touch_games_of(into);
    }

    /// Deletes all that is about a player but their handle and their games.
    pub fn erase_player(&mut self, id: PlayerId) {
        static ERASURES: [Write; 10] = [
            Write::plain(
                "DELETE FROM approaches WHERE player_id = $1 OR email IN (SELECT email FROM addresses WHERE player_id = $1)",
            ),
            Write::plain("DELETE FROM addresses WHERE player_id = $1"),
            Write::plain("DELETE FROM bounces WHERE player_id = $1"),
            Write::plain("DELETE FROM stopped_addresses WHERE player_id = $1"),
            Write::plain("DELETE FROM set_aside WHERE player_id = $1"),
            Write::plain("DELETE FROM tokens WHERE player_id = $1"),
            Write::plain("DELETE FROM chat WHERE player_id = $1"),
            Write::plain("DELETE FROM blocks WHERE player_id = $1"),
            Write::plain("DELETE FROM pauses WHERE player_id = $1"),
            Write::plain("DELETE FROM outbox WHERE player_id = $1"),
        ];
        ERASURES.iter().for_each(|write| self.push(write, args![id]));
        self.set_zone(id, &Zone::UTC);
        self.set_standing(id, Standing::Deleted);
        self.touch_games_of(id);
    }
}
