//! Vacations.

use std::ops::Range;

use jiff::Timestamp;

use super::{Change, Millis, Store, StoreError, Write};
use crate::table::PlayerId;

impl Store {
    /// A player's vacations that end after `since`, in order.
    pub async fn vacations(
        &self,
        player: PlayerId,
        since: Timestamp,
    ) -> Result<Vec<Range<Timestamp>>, StoreError> {
        const OWN: &str = "SELECT starts_at, ends_at FROM pauses WHERE player_id = $1 AND ends_at > $2 ORDER BY starts_at";
        let rows: Vec<(Millis, Millis)> = self.all(OWN, args![player, since]).await?;
        Ok(rows.into_iter().map(|(from, to)| from.0..to.0).collect())
    }
}

impl Change {
    /// Ends any vacation that a player is on, and starts one that lasts until `until`, if given.
    pub fn set_vacation(&mut self, player: PlayerId, now: Timestamp, until: Option<Timestamp>) {
        static END: Write =
            Write::plain("UPDATE pauses SET ends_at = $2 WHERE player_id = $1 AND ends_at > $2");
        self.push(&END, args![player, now]);
        if let Some(until) = until {
            self.add_pause(player, now..until);
        }
        self.touch_running_games_of(player);
        self.wake_games_of(player, now);
    }

    pub(super) fn add_pause(&mut self, player: PlayerId, span: Range<Timestamp>) {
        static ADD: Write = Write::plain(
            "INSERT INTO pauses VALUES ($1, $2, $3) ON CONFLICT (player_id, starts_at) DO UPDATE SET ends_at = $3",
        );
        self.push(&ADD, args![player, span.start, span.end]);
    }
}
