//! What a script needs to tell a player's recovery phrases from others' in the same browser.
//! `static/custody-store.js` has the same type.

use serde::Serialize;

use super::visitor::Visitor;
use crate::{moderator::Result, record::Handle};

#[derive(Serialize)]
pub struct Holding {
    handle: Handle,
    /// Whether the player has chosen to hold their own secrets.
    pub holds_secrets: bool,
    /// Of their phrases, the newest first.
    fingerprints: Vec<String>,
}

impl Holding {
    pub async fn load(visitor: &Visitor) -> Result<Self> {
        let player = visitor.player()?;
        Ok(Self {
            handle: player.handle.clone(),
            holds_secrets: player.holds_secrets,
            fingerprints: visitor.moderator.store().phrase_fingerprints(player.id).await?,
        })
    }
}
