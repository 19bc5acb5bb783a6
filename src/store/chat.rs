//! What players say at a table. It is not part of the record.

use std::ops::Range;

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Store, StoreError, Write};
use crate::{
    seal::{GameId, Seat, Seats},
    table::PlayerId,
};

#[derive(Debug, Clone, serde::Serialize, utoipa::ToSchema)]
pub struct ChatLine {
    #[schema(value_type = String)]
    pub seat: Seat,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// Users' text, which may have several lines.
    pub text: String,
}

/// Consecutive lines of the chat that a reader may see, oldest first.
#[derive(Default)]
pub struct ChatPage {
    pub lines: Vec<ChatLine>,
    /// The numbers of the first and last of them, among all of the game's lines.
    pub first_number: usize,
    pub last_number: usize,
    pub has_earlier: bool,
}

/// Enough for any mail, which shows only a few of them.
const RECENT_LINES: usize = 100;

impl Store {
    /// The end of a game's chat, oldest first, less what `reader` has muted or blocked.
    pub async fn chat(&self, game: GameId, reader: PlayerId) -> Result<Vec<ChatLine>, StoreError> {
        Ok(self.chat_before(game, reader, None, RECENT_LINES).await?.lines)
    }

    /// The last `count` lines that `reader` may see before the line with this number.
    pub async fn chat_before(
        &self,
        game: GameId,
        reader: PlayerId,
        number: Option<u32>,
        count: usize,
    ) -> Result<ChatPage, StoreError> {
        self.chat_within(game, reader, 0..number.unwrap_or(u32::MAX) as usize, count).await
    }

    /// The last `count` lines that `reader` may see among those with these numbers.
    pub async fn chat_within(
        &self,
        game: GameId,
        reader: PlayerId,
        numbers: Range<usize>,
        count: usize,
    ) -> Result<ChatPage, StoreError> {
        const HEARD: &str = "SELECT c.number, c.seat, c.said_at, c.words FROM chat c
            WHERE c.game_id = $1 AND c.number >= $3 AND c.number < $4
                AND EXISTS (SELECT 1 FROM seats s WHERE s.game_id = $1 AND s.player_id = $2
                    AND (c.player_id = $2 OR (s.muted = 0 AND NOT EXISTS (
                        SELECT 1 FROM blocks b WHERE b.player_id = $2 AND b.blocked_id = c.player_id))))
            ORDER BY c.number DESC LIMIT $5";
        let mut rows: Vec<(i64, Seat, Millis, String)> =
            self.all(HEARD, args![game, reader, numbers.start, numbers.end, count + 1]).await?;
        let has_earlier = rows.len() > count;
        rows.truncate(count);
        rows.reverse();
        Ok(ChatPage {
            first_number: rows.first().map_or(0, |row| row.0 as usize),
            last_number: rows.last().map_or(0, |row| row.0 as usize),
            lines: rows
                .into_iter()
                .map(|(_, seat, at, text)| ChatLine { seat, at: at.0, text })
                .collect(),
            has_earlier,
        })
    }

    /// The number of a game's last line of chat, or 0.
    pub async fn last_chat_number(&self, game: GameId) -> Result<usize, StoreError> {
        self.count("SELECT COALESCE(MAX(number), 0) FROM chat WHERE game_id = $1", args![game])
            .await
    }

    /// The seats of a game that have neither muted it nor blocked `speaker`.
    pub async fn listeners(&self, game: GameId, speaker: PlayerId) -> Result<Seats, StoreError> {
        const LISTENING: &str = "SELECT s.seat FROM seats s WHERE s.game_id = $1 AND s.muted = 0
            AND NOT EXISTS (SELECT 1 FROM blocks b WHERE b.player_id = s.player_id AND b.blocked_id = $2)";
        Ok(self
            .all(LISTENING, args![game, speaker])
            .await?
            .into_iter()
            .map(|(seat,): (Seat,)| seat)
            .collect())
    }
}

impl Change {
    pub fn add_chat(&mut self, game: GameId, number: usize, player: PlayerId, line: &ChatLine) {
        static ADD: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO chat VALUES {rows} ON CONFLICT DO NOTHING",
        );
        self.push(&ADD, args![game, number, player, line.seat, line.at, line.text.as_str()]);
    }

    pub fn set_muted(&mut self, game: GameId, seat: Seat, muted: bool) {
        static SET: Write =
            Write::plain("UPDATE seats SET muted = $3 WHERE game_id = $1 AND seat = $2");
        self.push(&SET, args![game, seat, muted]);
    }
}
