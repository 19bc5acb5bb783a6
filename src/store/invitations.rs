//! Invitations that have not been answered.

use jiff::Timestamp;

use super::{Change, Parsed, Store, StoreError, Write};
use crate::{
    seal::GameId,
    table::{PlayerId, Sitter},
};

impl Store {
    /// A player's running games, less those that they have only been invited to.
    pub async fn count_joined_games(&self, player: PlayerId) -> Result<usize, StoreError> {
        const JOINED: &str = "SELECT COUNT(*) FROM seats WHERE player_id = $1 AND finished_at = 0 AND invited_by IS NULL";
        self.count(JOINED, args![player]).await
    }

    /// To games, and to events made after `since`. Those by address and those by handle are counted
    /// apart, or the count would show whose an address is.
    pub async fn count_invitations(
        &self,
        host: PlayerId,
        invitee: &Sitter,
        since: Timestamp,
    ) -> Result<usize, StoreError> {
        const UNANSWERED: &str = "SELECT
            (SELECT COUNT(*) FROM seats WHERE player_id = $2 AND finished_at = 0 AND invited_by = $1 AND hidden = $3)
            + (SELECT COUNT(*) FROM entrants n JOIN events e ON e.id = n.event_id
                WHERE n.player_id = $2 AND n.answer = 'invited' AND n.hidden = $3 AND e.organiser_id = $1
                    AND e.created_at > $4)";
        self.count(UNANSWERED, args![host, invitee.player, invitee.hidden, since]).await
    }

    /// The games that `host` has invited `player` to.
    pub async fn invitations(
        &self,
        host: PlayerId,
        player: PlayerId,
    ) -> Result<Vec<GameId>, StoreError> {
        const GAMES: &str = "SELECT game_id FROM seats WHERE player_id = $2 AND finished_at = 0 AND invited_by = $1";
        Ok(self
            .all(GAMES, args![host, player])
            .await?
            .into_iter()
            .map(|(Parsed(id),)| id)
            .collect())
    }

    pub async fn count_challenges(&self, player: PlayerId) -> Result<usize, StoreError> {
        const OPEN: &str = "SELECT COUNT(*) FROM seats s JOIN challenges c ON c.game_id = s.game_id
            WHERE s.player_id = $1 AND s.finished_at = 0 AND c.player_id = $1";
        self.count(OPEN, args![player]).await
    }
}

impl Change {
    pub fn decline_events(&mut self, player: PlayerId, organiser: PlayerId) {
        static DECLINE: Write = Write::plain(
            "UPDATE entrants SET answer = 'declined' WHERE player_id = $1 AND answer = 'invited'
                AND event_id IN (SELECT id FROM events WHERE organiser_id = $2)",
        );
        self.push(&DECLINE, args![player, organiser]);
    }
}
