//! The hashes of players' tokens, and the requests that wait for a confirmation.

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Parsed, Store, StoreError, Write, value::words};
use crate::{seal::Digest, table::PlayerId};

words! {
    TokenKind {
        /// In a browser's cookie.
        Session = "session",
        Api = "api",
        /// In a guest's private link for carrying on from another device.
        Link = "link",
        /// Derived by a browser from a recovery phrase.
        Phrase = "phrase",
    }
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct TokenInfo {
    pub id: i64,
    pub kind: TokenKind,
    /// Users' text.
    pub label: String,
    pub created_at: Timestamp,
}

impl Store {
    /// The active player whose token has this hash.
    pub async fn token_holder(&self, hash: &Digest) -> Result<Option<PlayerId>, StoreError> {
        const HOLDER: &str = "SELECT p.id FROM tokens t JOIN players p ON p.id = t.player_id
            WHERE t.hash = $1 AND p.standing = 'active'";
        Ok(self.first(HOLDER, args![&hash.as_bytes()[..]]).await?.map(|(id,)| id))
    }

    pub async fn tokens_of(&self, player: PlayerId) -> Result<Vec<TokenInfo>, StoreError> {
        const OWN: &str = "SELECT id, kind, label, created_at FROM tokens WHERE player_id = $1 ORDER BY created_at, id";
        let rows: Vec<(i64, Parsed<TokenKind>, String, Millis)> =
            self.all(OWN, args![player]).await?;
        let tokens = rows.into_iter().map(|(id, kind, label, at)| TokenInfo {
            id,
            kind: kind.0,
            label,
            created_at: at.0,
        });
        Ok(tokens.collect())
    }

    /// A request that is still good, with the time when it expires.
    pub async fn request(
        &self,
        id: i64,
        now: Timestamp,
    ) -> Result<Option<(Vec<u8>, Timestamp)>, StoreError> {
        const LIVE: &str =
            "SELECT sealed, expires_at FROM requests WHERE id = $1 AND expires_at > $2";
        Ok(self.first(LIVE, args![id, now]).await?.map(|(sealed, Millis(at))| (sealed, at)))
    }
}

impl Change {
    pub fn add_token(&mut self, hash: &Digest, player: PlayerId, token: &TokenInfo) {
        static ADD: Write = Write::plain("INSERT INTO tokens VALUES {rows} ON CONFLICT DO NOTHING");
        let TokenInfo { id, kind, label, created_at } = token;
        self.push(
            &ADD,
            args![&hash.as_bytes()[..], *id, player, kind.as_str(), label.as_str(), *created_at],
        );
    }

    pub fn remove_token(&mut self, hash: &Digest) {
        static REMOVE: Write = Write::plain("DELETE FROM tokens WHERE hash = $1");
        self.push(&REMOVE, args![&hash.as_bytes()[..]]);
    }

    /// Removes one of a player's tokens, or with no `id` all of them.
    pub fn remove_tokens_of(&mut self, player: PlayerId, id: Option<i64>) {
        static ONE: Write = Write::plain("DELETE FROM tokens WHERE player_id = $1 AND id = $2");
        static ALL: Write = Write::plain("DELETE FROM tokens WHERE player_id = $1");
        match id {
            Some(id) => self.push(&ONE, args![player, id]),
            None => self.push(&ALL, args![player]),
        }
    }

    pub fn add_request(&mut self, id: i64, sealed: Vec<u8>, expires_at: Timestamp) {
        static ADD: Write = Write::plain("INSERT INTO requests VALUES {rows}");
        self.push(&ADD, args![id, sealed, expires_at]);
    }

    pub fn use_request(&mut self, id: i64) {
        static USE: Write =
            Write::guarded(Conflict::AlreadyDone, "DELETE FROM requests WHERE id = $1");
        self.push(&USE, args![id]);
    }

    pub fn drop_expired_requests(&mut self, now: Timestamp) {
        static DROP: Write = Write::plain("DELETE FROM requests WHERE expires_at <= $1");
        self.push(&DROP, args![now]);
    }
}
