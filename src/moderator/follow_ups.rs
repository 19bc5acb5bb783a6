//! Keeping, encrypted, what a reply to one mail can refer to.

use serde::{Serialize, de::DeserializeOwned};

use super::{Moderator, Result, Work};
use crate::{seal::GameId, store::FollowUpKey};

impl Moderator {
    pub fn stage_follow_up(
        &self,
        work: &mut Work,
        key: FollowUpKey,
        game: Option<GameId>,
        what: &impl Serialize,
    ) {
        let json = serde_json::to_vec(what).expect("a follow-up's maps have text for keys");
        work.change.add_follow_up(
            key,
            game,
            self.keys.encrypt(&purpose(key), &json, 512),
            work.now,
        );
    }

    pub async fn follow_up<T: DeserializeOwned>(&self, key: FollowUpKey) -> Result<Option<T>> {
        let sealed = self.store.follow_up(key).await?;
        let json = sealed.and_then(|sealed| self.keys.decrypt(&purpose(key), sealed));
        Ok(json.and_then(|json| serde_json::from_slice(&json).ok()))
    }
}

/// It leaves out the player, who may become part of another.
fn purpose(key: FollowUpKey) -> String {
    format!("follow-up {} {}", key.kind.as_str(), key.mark.0)
}
