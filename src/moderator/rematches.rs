//! Offering and accepting a rematch.

use std::collections::BTreeMap;

use super::{Error, Moderator, Result, Series, Work, new_game::rng, orders::Sitting, work::Before};
use crate::{
    seal::GameId,
    table::{Command, Door, PlayerId, Request, Setup, Status, View},
};

/// How things stand with the rematch of a finished game, for one viewer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Rematch {
    /// The viewer has no part in one.
    #[default]
    Impossible,
    Possible,
    /// The last offer was declined or withdrawn, and there may be another.
    CalledOff,
    OfferedByViewer(GameId),
    OfferedToViewer(GameId),
    Begun(GameId),
}

impl Moderator {
    pub async fn rematch(
        &self,
        view: &View,
        series: &Series,
        viewer: Option<PlayerId>,
    ) -> Result<Rematch> {
        let (fold, games) = (view.fold(), &series.games);
        if view.status() != Status::Finished {
            return Ok(Rematch::Impossible);
        }
        let later: Vec<_> = games.iter().skip_while(|game| game.id != view.id()).skip(1).collect();
        let next = later
            .iter()
            .find(|game| !game.result.as_ref().is_some_and(|result| result.is_called_off()));
        Ok(match next {
            Some(next) if next.status == Status::Inviting && view.seat().is_some() => {
                match self.view(next.id, viewer).await?.is_invited() {
                    true => Rematch::OfferedToViewer(next.id),
                    false => Rematch::OfferedByViewer(next.id),
                }
            }
            Some(next) => Rematch::Begun(next.id),
            None if view.seat().is_none() => Rematch::Impossible,
            None if !later.is_empty() => Rematch::CalledOff,
            None if games.is_empty() && fold.joined().len() < fold.seats().len() => {
                Rematch::Impossible
            }
            None => Rematch::Possible,
        })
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
            } else if fold.status() == Status::Inviting {
                work.say("Your offer of a rematch stands.");
            } else {
                work.say("The rematch has begun already.");
            }
            return Ok(table.id());
        }
        if games.is_empty() && fold.joined().len() < fold.seats().len() {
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
