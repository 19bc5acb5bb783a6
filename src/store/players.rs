//! Players, their handles, and whom they have blocked.

use jiff::Timestamp;

use super::{
    Change, Conflict, Millis, Parsed, Store, StoreError, Value, Write, Zone, value::words,
};
use crate::{language::Language, record::Handle, table::PlayerId};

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
    /// Whether that zone has been given, by the player or their browser.
    pub has_zone: bool,
    pub standing: Standing,
    /// Whether they hold their own secrets, so that no page or mail may seal one with the moderator.
    pub holds_secrets: bool,
    /// When they last signed out everywhere.
    pub signed_out_at: Timestamp,
    /// The piece letters of their mail, once they have chosen any.
    pub notation: Option<&'static Language>,
    /// Whether the prose of their mail is passed on without `send`.
    pub passes_letters: bool,
    /// Whether one list a day takes the place of their turn mails.
    pub gets_digest: bool,
}

#[derive(sqlx::FromRow)]
struct PlayerRow {
    id: PlayerId,
    handle: Parsed<Handle>,
    zone: String,
    has_zone: i64,
    standing: Parsed<Standing>,
    holds_secrets: i64,
    signed_out_at: Millis,
    notation: Option<String>,
    passes_letters: i64,
    gets_digest: i64,
}

impl Store {
    pub async fn player(&self, id: PlayerId) -> Result<Option<Player>, StoreError> {
        Ok(self.players("SELECT * FROM players WHERE id = $1", args![id]).await?.pop())
    }

    /// Whoever has this handle or has had it, in any letter case.
    pub async fn player_called(&self, handle: &Handle) -> Result<Option<Player>, StoreError> {
        const CALLED: &str = "SELECT p.*
            FROM handles h JOIN players p ON p.id = h.player_id WHERE h.handle = $1";
        Ok(self.players(CALLED, args![handle.folded()]).await?.pop())
    }

    pub async fn blocked_by(&self, player: PlayerId) -> Result<Vec<Player>, StoreError> {
        const BLOCKED: &str = "SELECT p.*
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
        let rows: Vec<PlayerRow> = self.all(sql, args).await?;
        let players = rows.into_iter().map(|row| Player {
            id: row.id,
            handle: row.handle.0,
            zone: row.zone.parse().unwrap_or(Zone::UTC),
            has_zone: row.has_zone == 1,
            standing: row.standing.0,
            holds_secrets: row.holds_secrets == 1,
            signed_out_at: row.signed_out_at.0,
            notation: row.notation.as_deref().and_then(Language::named),
            passes_letters: row.passes_letters == 1,
            gets_digest: row.gets_digest == 1,
        });
        Ok(players.collect())
    }
}

impl Change {
    pub fn add_player(&mut self, id: PlayerId, handle: &Handle, now: Timestamp) {
        static ADD: Write = Write::plain(
            "INSERT INTO players (id, handle, zone, standing, created_at) VALUES {rows}",
        );
        self.take_handle(id, handle);
        self.push(&ADD, args![id, handle.as_str(), "UTC", Standing::Active.as_str(), now]);
    }

    pub fn rename_player(&mut self, id: PlayerId, handle: &Handle) {
        self.take_handle(id, handle);
        self.set_handle(id, handle);
    }

    /// To one that the player has taken already.
    pub fn set_handle(&mut self, id: PlayerId, handle: &Handle) {
        static RENAME: Write = Write::plain("UPDATE players SET handle = $2 WHERE id = $1");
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

    /// Makes the change fail if the handle that it gives a player looks like another player's.
    pub fn expect_no_lookalike(&mut self, id: PlayerId, handle: &Handle) {
        static UNLIKE: Write = Write::guarded(
            Conflict::HandleAlike,
            "UPDATE players SET id = id WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM handles WHERE player_id <> $1
                AND replace(replace(replace(replace(replace(handle, 'rn', 'm'), 'i', 'l'), '1', 'l'), '0', 'o'), '_', '-') = $2)",
        );
        self.push(&UNLIKE, args![id, handle.look()]);
    }

    pub fn set_holds_secrets(&mut self, id: PlayerId, holds: bool) {
        static SET: Write = Write::plain("UPDATE players SET holds_secrets = $2 WHERE id = $1");
        self.push(&SET, args![id, holds]);
    }

    pub fn set_notation(&mut self, id: PlayerId, language: &Language) {
        static SET: Write = Write::plain("UPDATE players SET notation = $2 WHERE id = $1");
        self.push(&SET, args![id, language.code]);
    }

    pub fn set_passes_letters(&mut self, id: PlayerId, passes: bool) {
        static SET: Write = Write::plain("UPDATE players SET passes_letters = $2 WHERE id = $1");
        self.push(&SET, args![id, passes]);
    }

    /// The notices that wait for a digest are looked at again.
    pub fn set_gets_digest(&mut self, id: PlayerId, gets: bool, now: Timestamp) {
        static SET: Write = Write::plain("UPDATE players SET gets_digest = $2 WHERE id = $1");
        self.push(&SET, args![id, gets]);
        self.release_from_digest(id, now);
    }

    pub fn note_signed_out(&mut self, id: PlayerId, now: Timestamp) {
        static SET: Write = Write::plain("UPDATE players SET signed_out_at = $2 WHERE id = $1");
        self.push(&SET, args![id, now]);
    }

    pub fn set_zone(&mut self, id: PlayerId, zone: &Zone) {
        static SET: Write =
            Write::plain("UPDATE players SET zone = $2, has_zone = 1 WHERE id = $1");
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

    /// Deletes all that is about a player but their handle and their games.
    pub fn erase_player(&mut self, id: PlayerId) {
        static ERASURES: [Write; 13] = [
            Write::plain("DELETE FROM follow_ups WHERE player_id = $1"),
            Write::plain(
                "DELETE FROM approaches WHERE player_id = $1 OR email IN (SELECT email FROM addresses WHERE player_id = $1)",
            ),
            Write::plain("DELETE FROM addresses WHERE player_id = $1"),
            Write::plain("DELETE FROM bounces WHERE player_id = $1"),
            Write::plain("DELETE FROM stopped_addresses WHERE player_id = $1"),
            Write::plain("DELETE FROM set_aside WHERE player_id = $1"),
            Write::plain("DELETE FROM phrases WHERE player_id = $1"),
            Write::plain("DELETE FROM forced_vacations WHERE player_id = $1"),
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
