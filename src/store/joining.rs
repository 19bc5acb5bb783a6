//! Making two players one.

use jiff::Timestamp;

use super::{Change, Conflict, Store, StoreError, Write};
use crate::table::PlayerId;

impl Store {
    /// The player that `id` has become part of, or else `id` itself.
    pub async fn present_id(&self, id: PlayerId) -> Result<PlayerId, StoreError> {
        const SUCCESSOR: &str = "SELECT COALESCE(joined_into, id) FROM players WHERE id = $1";
        Ok(self.first(SUCCESSOR, args![id]).await?.map_or(id, |(present,)| present))
    }

    /// The players that have become part of this one.
    pub async fn former_ids(&self, id: PlayerId) -> Result<Vec<PlayerId>, StoreError> {
        let rows = self.all("SELECT id FROM players WHERE joined_into = $1", args![id]).await?;
        Ok(rows.into_iter().map(|(former,)| former).collect())
    }

    /// How many running games two players have both joined.
    pub async fn count_games_between(
        &self,
        one: PlayerId,
        other: PlayerId,
    ) -> Result<usize, StoreError> {
        const SHARED: &str = "SELECT COUNT(*) FROM seats a JOIN seats b ON b.game_id = a.game_id
            WHERE a.player_id = $1 AND a.finished_at = 0 AND a.invited_by IS NULL
                AND b.player_id = $2 AND b.invited_by IS NULL";
        self.count(SHARED, args![one, other]).await
    }
}

impl Change {
    /// Gives all that one player has to another, less the finished games that they played together.
    pub fn join_players(&mut self, from: PlayerId, into: PlayerId, now: Timestamp) {
        static NOTE: Write = Write::guarded(
            Conflict::MovedOn,
            "UPDATE players SET joined_into = $2 WHERE id = $1 AND joined_into IS NULL
                AND EXISTS (SELECT 1 FROM players WHERE id = $2 AND joined_into IS NULL)",
        );
        self.push(&NOTE, args![from, into]);
        self.keep_deadlines(from, now);
        self.keep_deadlines(into, now);
        self.drop_invitations_beside(from, into);
        self.drop_invitations_beside(into, from);
        for write in GAMES.iter().chain(&EVENTS).chain(&ACCOUNT) {
            self.push(write, args![from, into]);
        }
        LEFT_OVER.iter().for_each(|write| self.push(write, args![from]));
        self.touch_games_of(into);
    }

    /// Gives each of a player's running seats its own copy of the vacations that count for it.
    fn keep_deadlines(&mut self, player: PlayerId, now: Timestamp) {
        static COPY: Write = Write::plain(
            "INSERT INTO seat_vacations SELECT s.game_id, s.seat, p.starts_at, p.ends_at
            FROM seats s JOIN games g ON g.id = s.game_id JOIN pauses p ON p.player_id = s.player_id
            WHERE s.player_id = $1 AND s.finished_at = 0 AND p.starts_at > s.vacations_after
                AND p.ends_at > COALESCE(g.waiting_since, g.created_at)
            ON CONFLICT DO NOTHING",
        );
        static ONLY_LATER: Write = Write::plain(
            "UPDATE seats SET vacations_after = $2 WHERE player_id = $1 AND finished_at = 0",
        );
        self.push(&COPY, args![player]);
        self.push(&ONLY_LATER, args![player, now]);
    }

    /// Frees each seat that `player` is invited to in a game where `other` has one.
    fn drop_invitations_beside(&mut self, player: PlayerId, other: PlayerId) {
        static FREE: Write = Write::plain(
            "DELETE FROM seats WHERE player_id = $1 AND finished_at = 0 AND invited_by IS NOT NULL
                AND game_id IN (SELECT game_id FROM seats WHERE player_id = $2 AND finished_at = 0)",
        );
        self.push(&FREE, args![player, other]);
    }
}

// In each of these, $1 is the player who becomes part of $2.
static GAMES: [Write; 5] = [
    Write::plain(
        "UPDATE seats SET invited_by = $2 WHERE invited_by = $1
        AND game_id IN (SELECT game_id FROM seats WHERE player_id = $1)",
    ),
    Write::plain(
        "UPDATE seats SET player_id = $2
        WHERE player_id = $1 AND game_id NOT IN (SELECT game_id FROM seats WHERE player_id = $2)",
    ),
    Write::plain("UPDATE challenges SET player_id = $2 WHERE player_id = $1"),
    Write::plain("UPDATE chat SET player_id = $2 WHERE player_id = $1"),
    Write::plain("UPDATE outbox SET player_id = $2 WHERE player_id = $1"),
];

static EVENTS: [Write; 3] = [
    // Where both are entrants, the place that has been accepted is the one to keep.
    Write::plain(
        "UPDATE entrants SET player_id = CASE WHEN player_id = $1 THEN $2 ELSE $1 END
        WHERE player_id IN ($1, $2)
            AND event_id IN (SELECT event_id FROM entrants WHERE player_id = $1 AND answer = 'accepted')
            AND event_id IN (SELECT event_id FROM entrants WHERE player_id = $2 AND answer <> 'accepted')",
    ),
    Write::plain(
        "UPDATE entrants SET player_id = $2
        WHERE player_id = $1 AND event_id NOT IN (SELECT event_id FROM entrants WHERE player_id = $2)",
    ),
    Write::plain("UPDATE events SET organiser_id = $2 WHERE organiser_id = $1"),
];

static ACCOUNT: [Write; 12] = [
    Write::plain(
        "UPDATE follow_ups SET player_id = $2
        WHERE player_id = $1 AND mark NOT IN (SELECT mark FROM follow_ups WHERE player_id = $2)",
    ),
    Write::plain(
        "UPDATE players SET notation = COALESCE(notation, (SELECT notation FROM players WHERE id = $1)),
            passes_letters = (SELECT MAX(passes_letters) FROM players WHERE id IN ($1, $2)),
            gets_digest = (SELECT MAX(gets_digest) FROM players WHERE id IN ($1, $2))
        WHERE id = $2",
    ),
    Write::plain("UPDATE players SET joined_into = $2 WHERE joined_into = $1"),
    Write::plain("UPDATE handles SET player_id = $2 WHERE player_id = $1"),
    Write::plain("UPDATE tokens SET player_id = $2 WHERE player_id = $1"),
    Write::plain("UPDATE set_aside SET player_id = $2 WHERE player_id = $1"),
    Write::plain(
        "UPDATE addresses SET player_id = $2, main = 0,
            delivery = COALESCE((SELECT a.delivery FROM addresses a WHERE a.player_id = $2 AND a.main = 1), delivery)
        WHERE player_id = $1",
    ),
    Write::plain(
        "INSERT INTO pauses SELECT $2, starts_at, ends_at FROM pauses WHERE player_id = $1 ON CONFLICT DO NOTHING",
    ),
    Write::plain(
        "INSERT INTO phrases SELECT $2, fingerprint, added_at FROM phrases WHERE player_id = $1 ON CONFLICT DO NOTHING",
    ),
    Write::plain(
        "INSERT INTO blocks SELECT $2, blocked_id FROM blocks WHERE player_id = $1 AND blocked_id <> $2
        ON CONFLICT DO NOTHING",
    ),
    Write::plain(
        "INSERT INTO blocks SELECT player_id, $2 FROM blocks WHERE blocked_id = $1 AND player_id <> $2
        ON CONFLICT DO NOTHING",
    ),
    Write::plain(
        "UPDATE players SET holds_secrets = 1
        WHERE id = $2 AND EXISTS (SELECT 1 FROM players WHERE id = $1 AND holds_secrets = 1)",
    ),
];

static LEFT_OVER: [Write; 7] = [
    Write::plain(
        "UPDATE entrants SET answer = 'declined' WHERE player_id = $1 AND answer = 'invited'",
    ),
    Write::plain("DELETE FROM pauses WHERE player_id = $1"),
    Write::plain("DELETE FROM phrases WHERE player_id = $1"),
    Write::plain("DELETE FROM blocks WHERE player_id = $1 OR blocked_id = $1"),
    Write::plain("DELETE FROM forced_vacations WHERE player_id = $1"),
    Write::plain("DELETE FROM stopped_addresses WHERE player_id = $1"),
    Write::plain("DELETE FROM bounces WHERE player_id = $1"),
];
