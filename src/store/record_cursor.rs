//! Reading a long record a piece at a time. A record only grows, so the pieces agree with each
//! other without a transaction.

use std::mem;

use super::{GameRow, Store, StoreError};
use crate::seal::GameId;

/// The most characters that one statement reads of one part. Few parts are longer.
const PIECE: usize = 32 << 10;

/// A place in a game's record, which ends where the record did when the cursor was made.
pub struct RecordCursor {
    game: GameId,
    /// The next part has this version or a later one.
    version: i64,
    /// How many characters of the part with exactly that version have been read.
    offset: usize,
    /// What is left to read from parts. The tail follows it.
    unread_bytes: usize,
    tail: String,
}

impl RecordCursor {
    /// At the start of a record that had this row, and this many bytes.
    pub fn new(game: GameId, row: &GameRow, bytes: usize) -> Self {
        let tail = row.tail.clone();
        Self { game, version: 0, offset: 0, unread_bytes: bytes - tail.len(), tail }
    }
}

impl Store {
    /// The next piece of a record, which is usually about 64 kB; `None` after its end.
    pub async fn read_record(&self, at: &mut RecordCursor) -> Result<Option<String>, StoreError> {
        const PARTS: &str = "SELECT version,
                SUBSTR(lines, CAST(CASE version WHEN $2 THEN $3 ELSE 1 END AS INTEGER), CAST($4 AS INTEGER))
            FROM record_parts WHERE game_id = $1 AND version >= $2 ORDER BY version LIMIT 8";
        if at.unread_bytes == 0 {
            return Ok(Some(mem::take(&mut at.tail)).filter(|tail| !tail.is_empty()));
        }
        let parts: Vec<(i64, String)> =
            self.all(PARTS, args![at.game, at.version, at.offset + 1, PIECE]).await?;
        if parts.is_empty() {
            return Err(StoreError::Failed(format!("the record of game {} is cut short", at.game)));
        }
        let mut piece = String::new();
        for (version, lines) in parts {
            piece += &lines;
            if lines.chars().count() == PIECE {
                at.offset = if version == at.version { at.offset + PIECE } else { PIECE };
                at.version = version;
                break;
            }
            (at.version, at.offset) = (version + 1, 0);
        }
        piece.truncate(piece.floor_char_boundary(at.unread_bytes));
        at.unread_bytes -= piece.len();
        Ok(Some(piece))
    }

    /// The bytes that loading a game would read: its record's parts, and what is held for it.
    pub async fn stored_bytes(&self, game: GameId) -> Result<usize, StoreError> {
        const BYTES: &str = "SELECT
            (SELECT COALESCE(SUM(OCTET_LENGTH(lines)), 0) FROM record_parts WHERE game_id = $1)
            + (SELECT COALESCE(SUM(OCTET_LENGTH(sealed)), 0) FROM held WHERE game_id = $1)";
        self.count(BYTES, args![game]).await
    }
}
