//! Taking one's data away.

use serde_json::{Value, json};

use super::{Moderator, Result};
use crate::{store::Shelf, table::PlayerId};

const ALL: usize = i32::MAX as usize;

impl Moderator {
    /// Everything that the server keeps about a player.
    pub async fn export(&self, player: PlayerId) -> Result<Value> {
        self.limit(super::Limit::SignIns, player)?;
        let profile = self.active_player(player).await?;
        let mut games = Vec::new();
        for listed in self.store.games_of(player, Shelf::All, 0, ALL).await? {
            let view = self.view(listed.id, Some(player)).await?;
            let own = view.openings().filter(|opening| Some(opening.seat) == view.seat());
            games.push(json!({
                "id": listed.id,
                "seat": view.seat(),
                "openings": own.map(|opening| opening.line()).collect::<Vec<_>>(),
                "conditional_moves": view.plans().map(|plans| plans.commands()).unwrap_or_default(),
                "chat": self.chat(listed.id, player).await?,
                "record": self.record(listed.id).await?,
            }));
        }
        let vacations = self.store.vacations(player, jiff::Timestamp::UNIX_EPOCH).await?;
        let events = self.store.events_of(player).await?;
        Ok(json!({
            "handle": profile.handle,
            "zone": profile.zone.iana_name(),
            "addresses": self.addresses(player).await?,
            "tokens": self.tokens(player).await?,
            "blocked": self.store.blocked_by(player).await?.into_iter().map(|other| other.handle).collect::<Vec<_>>(),
            "vacations": vacations.iter().map(|span| json!({"from": span.start, "to": span.end})).collect::<Vec<_>>(),
            "events": events.iter().map(|(id, title, answer)| json!({"id": id, "title": title, "answer": answer})).collect::<Vec<_>>(),
            "games": games,
        }))
    }
}
