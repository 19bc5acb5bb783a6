//! Vacations.

use std::ops::Range;

use jiff::Timestamp;

use super::{Change, Millis, Parsed, Store, StoreError, Write};
use crate::{
    seal::{GameId, Seat},
    table::PlayerId,
};

/// A vacation that began because its player's mail stopped.
#[derive(Debug, Clone, Copy)]
pub struct ForcedVacation {
    /// The end of the vacation that they were on already.
    pub chosen_until: Option<Timestamp>,
}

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

    pub async fn forced_vacation(
        &self,
        player: PlayerId,
    ) -> Result<Option<ForcedVacation>, StoreError> {
        const FORCED: &str = "SELECT chosen_until FROM forced_vacations WHERE player_id = $1";
        let row: Option<(Option<Millis>,)> = self.first(FORCED, args![player]).await?;
        Ok(row.map(|(until,)| ForcedVacation { chosen_until: until.map(|until| until.0) }))
    }

    /// How many of a player's running games a vacation of theirs does not wholly count for, because
    /// they came from another account than it did.
    pub async fn count_games_outside(
        &self,
        player: PlayerId,
        vacation: &Range<Timestamp>,
    ) -> Result<usize, StoreError> {
        const OUTSIDE: &str = "SELECT COUNT(*) FROM seats s
            WHERE s.player_id = $1 AND s.finished_at = 0 AND s.vacations_after >= $2 AND NOT EXISTS (
                SELECT 1 FROM seat_vacations v WHERE v.game_id = s.game_id AND v.seat = s.seat AND v.ends_at >= $3)";
        self.count(OUTSIDE, args![player, vacation.start, vacation.end]).await
    }

    /// The other seats of a player's running games, with their players: those that have joined, have
    /// an address, and have not blocked the player.
    pub async fn opponents_who_listen(
        &self,
        player: PlayerId,
    ) -> Result<Vec<(GameId, Seat, PlayerId)>, StoreError> {
        const OTHERS: &str = "SELECT o.game_id, o.seat, o.player_id FROM seats s JOIN seats o ON o.game_id = s.game_id
            WHERE s.player_id = $1 AND s.finished_at = 0 AND s.invited_by IS NULL AND o.player_id <> $1 AND o.invited_by IS NULL
                AND EXISTS (SELECT 1 FROM addresses a WHERE a.player_id = o.player_id)
                AND NOT EXISTS (SELECT 1 FROM blocks b WHERE b.player_id = o.player_id AND b.blocked_id = $1)";
        let rows = self.all(OTHERS, args![player]).await?;
        Ok(rows.into_iter().map(|(Parsed(game), seat, other)| (game, seat, other)).collect())
    }
}

impl Change {
    /// Ends any vacation that a player is on, and starts one that lasts until `until`, if given.
    pub fn set_vacation(&mut self, player: PlayerId, now: Timestamp, until: Option<Timestamp>) {
        static END: Write = Write::plain(
            "UPDATE pauses SET ends_at = CASE WHEN starts_at > $2 THEN starts_at ELSE $2 END WHERE player_id = $1 AND ends_at > $2",
        );
        static END_OF_SEATS: Write = Write::plain(
            "UPDATE seat_vacations SET ends_at = CASE WHEN starts_at > $2 THEN starts_at ELSE $2 END
            WHERE ends_at > $2 AND (game_id, seat) IN (SELECT game_id, seat FROM seats WHERE player_id = $1 AND finished_at = 0)",
        );
        static NOT_FORCED: Write =
            Write::plain("DELETE FROM forced_vacations WHERE player_id = $1");
        self.push(&END, args![player, now]);
        self.push(&END_OF_SEATS, args![player, now]);
        self.push(&NOT_FORCED, args![player]);
        if let Some(until) = until {
            self.add_pause(player, now..until);
        }
        self.touch_running_games_of(player);
        self.wake_games_of(player, now);
    }

    /// Marks the vacation that this change has just set.
    pub fn mark_vacation_forced(&mut self, player: PlayerId, forced: ForcedVacation) {
        static MARK: Write = Write::plain("INSERT INTO forced_vacations VALUES ($1, $2)");
        self.push(&MARK, args![player, forced.chosen_until]);
    }

    pub(super) fn add_pause(&mut self, player: PlayerId, span: Range<Timestamp>) {
        static ADD: Write = Write::plain(
            "INSERT INTO pauses VALUES ($1, $2, $3) ON CONFLICT (player_id, starts_at) DO UPDATE SET ends_at = $3",
        );
        self.push(&ADD, args![player, span.start, span.end]);
    }
}
