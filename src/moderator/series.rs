//! Adding up the results of several games.

use super::{Moderator, Result};
use crate::{
    games::{Reason, Score},
    record::Handle,
    seal::GameId,
    store::{EventId, Listed},
    table::PlayerId,
};

/// One player's results in some games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub played: u32,
    pub won: u32,
    pub lost: u32,
    pub points: Score,
}

impl Tally {
    /// Games that are unfinished or were called off do not count.
    pub fn of<'a>(player: PlayerId, games: impl IntoIterator<Item = &'a Listed>) -> Self {
        let mut tally = Self::default();
        for game in games {
            let Some((seat, result)) = game.seat_of(player).zip(game.result.as_ref()) else {
                continue;
            };
            let is = |reasons: &[Reason]| reasons.iter().any(|reason| reason.code == result.reason);
            if is(&[Reason::DECLINED, Reason::ABORTED, Reason::ABANDONED, Reason::ENDED]) {
                continue;
            }
            let both_forfeit = result.winner.is_none() && is(&[Reason::CHEATING, Reason::UNOPENED]);
            let (won, lost) = (
                result.winner == Some(seat),
                result.winner.is_some_and(|w| w != seat) || both_forfeit,
            );
            tally.played += 1;
            tally.won += u32::from(won);
            tally.lost += u32::from(lost);
            tally.points.sixths += match result.scores.get(&seat) {
                Some(points) => (points * 6.0).round() as u32,
                None if won => Score::ONE.sixths,
                None if lost => Score::ZERO.sixths,
                None => Score::HALF.sixths,
            };
        }
        tally
    }
}

/// The other games that a game belongs with.
#[derive(Debug, Clone, Default)]
pub struct Series {
    /// The first game and each rematch, in order; empty if there has been none.
    pub games: Vec<Listed>,
    /// The running score over those games.
    pub score: Vec<(Handle, Score)>,
    pub event: Option<EventId>,
}

impl Moderator {
    pub async fn series(&self, game: GameId) -> Result<Series> {
        let mut series = Series::default();
        for (id, is_event) in self.store.series_of(game).await? {
            match is_event {
                true => series.event = Some(id),
                false => series.games = self.store.games_in_series(id).await?,
            }
        }
        let players = series.games.first().into_iter().flat_map(|first| first.players.values());
        let points = |player| Tally::of(player, &series.games).points;
        series.score = players
            .filter_map(|(player, handle)| Some((handle.clone()?, points(*player))))
            .collect();
        Ok(series)
    }
}
