//! Rematches, and adding up the results of several games.

use std::collections::BTreeMap;

use super::{Error, Moderator, Result, Work, new_game::rng, orders::Sitting, work::Before};
use crate::{
    games::{Reason, Score},
    record::Handle,
    seal::GameId,
    store::{EventId, Listed},
    table::{Command, Door, PlayerId, Request, Setup, Status},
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

    /// Offers a rematch with the seats turned round, or accepts the one that has been offered.
    pub(super) async fn stage_rematch(&self, work: &mut Work, sitting: &Sitting) -> Result<GameId> {
        let (id, player) = (sitting.live.table.id(), sitting.player);
        if sitting.live.table.fold().status() != Status::Finished {
            return Err(Error::Untimely(
                "This game is not over yet. Finish it, and then ask for a rematch.".into(),
            ));
        }
        let games = self.series(id).await?.games;
        let live = self.table(games.last().map_or(id, |last| last.id)).await?;
        let (table, fold) = (&live.table, live.table.fold());
        let seat = table.seat_of(player).unwrap_or(sitting.seat);
        if fold.status() != Status::Finished {
            if fold.status() == Status::Inviting && !fold.joined().contains_key(&seat) {
                let request = Request {
                    seat,
                    turn: None,
                    commands: &[Command::Accept],
                    door: Door::Client,
                    mail_is_late: false,
                };
                let decision = table.decide(&request, &live.moment, &mut rng())?;
                self.stage(work, Before::Stored(&live), decision);
            }
            return Ok(table.id());
        }
        if sitting.live.table.fold().joined().len() < fold.seats().len() {
            return Err(Error::Untimely(
                "This game never began, so it has no rematch. Start a new game.".into(),
            ));
        }

        self.check_room(work, player).await?;
        let next = GameId::random();
        let setup = Setup::new(
            next,
            fold.game(),
            &fold.header().options,
            fold.seats().len(),
            work.now,
            &mut rng(),
        )?;
        // A rematch that was called off has had its seats turned already.
        let turn = usize::from(fold.joined().len() == fold.seats().len());
        let mut people = BTreeMap::new();
        for (sitter, seat) in table.sitters().values().zip(fold.seats().iter().cycle().skip(turn)) {
            self.check_welcome(sitter, player).await?;
            let invitee = self.invitee(sitter.player).await?;
            self.check_invitations(player, &invitee.sitter).await?;
            people.insert(seat, invitee);
        }
        let own = people
            .iter()
            .filter(|(_, person)| person.sitter.player == player)
            .map(|(&seat, _)| seat)
            .collect();
        self.stage_table(work, setup, people, own)?;
        let first = games.first().map_or(id, |first| first.id);
        if games.is_empty() {
            work.change.add_to_series(first, 0, first);
        }
        work.change.add_to_series(first, games.len().max(1), next);
        work.say("You have offered a rematch.");
        Ok(next)
    }
}
