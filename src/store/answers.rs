//! The posts that have been acted on, and their answers.

use jiff::Timestamp;

use super::{Change, Conflict, Store, StoreError, Write};

#[derive(sqlx::FromRow)]
pub struct StoredAnswer {
    pub body: Vec<u8>,
    /// Empty until the answer is known.
    pub sealed: Vec<u8>,
}

impl Store {
    pub async fn answer(&self, id: &[u8]) -> Result<Option<StoredAnswer>, StoreError> {
        self.first("SELECT body, sealed FROM answers WHERE id = $1", args![id]).await
    }
}

impl Change {
    /// Makes the change fail as already done if the post with this `id` has been acted on.
    pub fn note_post(&mut self, id: &[u8], body: &[u8], expires_at: Timestamp) {
        static NOTE: Write = Write::guarded(
            Conflict::AlreadyDone,
            "INSERT INTO answers VALUES {rows} ON CONFLICT DO NOTHING",
        );
        self.push(&NOTE, args![id, body, Vec::new(), expires_at]);
    }

    pub fn set_answer(&mut self, id: &[u8], sealed: Vec<u8>) {
        static SET: Write = Write::plain("UPDATE answers SET sealed = $2 WHERE id = $1");
        self.push(&SET, args![id, sealed]);
    }

    pub fn drop_expired_answers(&mut self, now: Timestamp) {
        static DROP: Write = Write::plain("DELETE FROM answers WHERE expires_at <= $1");
        self.push(&DROP, args![now]);
    }
}
