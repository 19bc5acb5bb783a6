//! The fingerprints by which a browser tells whose a recovery phrase is.

use jiff::Timestamp;

use super::{Change, Store, StoreError, Write};
use crate::{seal::Digest, table::PlayerId};

impl Store {
    /// The newest comes first.
    pub async fn phrase_fingerprints(&self, player: PlayerId) -> Result<Vec<String>, StoreError> {
        const OWN: &str =
            "SELECT fingerprint FROM phrases WHERE player_id = $1 ORDER BY added_at DESC";
        Ok(self.all(OWN, args![player]).await?.into_iter().map(|(each,)| each).collect())
    }
}

impl Change {
    pub fn add_phrase(&mut self, player: PlayerId, fingerprint: Digest, now: Timestamp) {
        static ADD: Write =
            Write::plain("INSERT INTO phrases VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        self.push(&ADD, args![player, fingerprint.to_string(), now]);
    }
}
