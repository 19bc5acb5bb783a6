//! Starting a game, and taking a seat by its invite link.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rand::{SeedableRng, rngs::StdRng};

use super::{
    Error, Limit, Moderator, Result, Work,
    budgets::Need,
    invitees::{Invitee, Named},
    storage_budget::Author,
    work::Before,
};
use crate::{
    bot,
    games::{self, Options, Refusal, either},
    seal::{GameId, Seat, Seats},
    store::Challenge,
    table::{PlayerId, Proposal, Setup, Sitter, View},
};

const MAX_RUNNING_GAMES: usize = 2000;
const LISTED_CHALLENGES: usize = 50;

#[derive(Debug, Clone, Default)]
pub struct NewGame {
    pub game: String,
    pub options: Options,
    /// Handles or addresses; `house` to play the server; `anyone` to list the game as an open
    /// challenge. Seats that are left over are filled by the invite link.
    pub opponents: Vec<String>,
    /// The creator's seat. With none, or `random`, it is drawn.
    pub seat: Option<String>,
}

impl NewGame {
    /// In a command, the seat is written as an option.
    pub fn from_command(proposal: &Proposal) -> Self {
        let mut options = proposal.options.clone();
        let seat = ["seat", "colour", "color"]
            .into_iter()
            .find_map(|name| options.0.remove(name))
            .map(|seat| seat.to_string());
        Self { game: proposal.game.clone(), options, opponents: proposal.people.clone(), seat }
    }

    /// The game and its creator's seat. It checks all that does not depend on who plays here.
    pub fn set_up(&self, now: Timestamp) -> Result<(Setup, Seat), Refusal> {
        let named = self.opponents.iter().filter(|name| !name.trim().is_empty());
        let (game, players) = (games::find(self.game.trim())?, 1 + named.count());
        let setup = Setup::new(GameId::random(), game, &self.options, players, now, &mut rng())?;
        let seats: Vec<Seat> = setup.seats().iter().collect();
        let seat = match self.seat.as_deref().map(|seat| seat.trim().to_ascii_lowercase()) {
            Some(name) if !["", "random"].contains(&&*name) => {
                seats.iter().copied().find(|seat| seat.as_str() == name).ok_or_else(|| {
                    let names = either(seats.iter().map(|seat| seat.as_str()).chain(["random"]));
                    let name = games::excerpt(&name);
                    Refusal(format!("This game has no seat \"{name}\". Choose {names}."))
                })?
            }
            _ => seats[rand::random_range(..seats.len())],
        };
        Ok((setup, seat))
    }
}

pub(super) fn rng() -> StdRng {
    StdRng::from_rng(&mut rand::rng())
}

impl Moderator {
    pub async fn create_game(&self, player: PlayerId, new: &NewGame) -> Result<View> {
        let _alone = self.lock_starts(player).await;
        let mut attempts = self.attempts(None).await;
        loop {
            let mut work = self.work();
            let id = self.stage_new_game(&mut work, player, new).await?;
            let outcome = self.commit(work).await;
            if !attempts.again(&outcome) {
                outcome?;
                return self.view(id, Some(player)).await;
            }
        }
    }

    pub(super) async fn stage_new_game(
        &self,
        work: &mut Work,
        player: PlayerId,
        new: &NewGame,
    ) -> Result<GameId> {
        let (anyone, opponents): (Vec<&str>, Vec<&str>) = new
            .opponents
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
            .partition(|name| name.eq_ignore_ascii_case("anyone"));
        let (setup, own_seat) = new.set_up(work.now)?;
        let (id, seats) = (setup.fold().header().id, setup.seats().without(own_seat));

        self.check_room(work, player).await?;
        let mut creator = self.invitee(player).await?;
        if let Some(handle) = &work.new_handle {
            creator.sitter.handle = handle.clone();
        }
        let named = self.stage_invitees(work, &creator, &opponents).await?;
        let invitees = named.into_iter().map(Named::invited).collect::<Result<Vec<_>>>()?;
        if invitees.iter().any(|invitee| invitee.sitter.player == player) {
            return Err(Error::Invalid(
                "You cannot play yourself. Name someone else, or play the house.".into(),
            ));
        }
        let has_house = invitees.iter().any(|invitee| invitee.sitter.player == PlayerId::HOUSE);
        if has_house && !bot::can_play(setup.fold().rules()) {
            return Err(Error::Invalid(
                "The house plays only the board games. Invite a person.".into(),
            ));
        }
        if !anyone.is_empty() {
            self.check_challenges(player).await?;
            work.change.add_challenge(id, player, &setup.fold().header().options, work.now);
        }
        let table = seats.iter().zip(invitees).chain([(own_seat, creator)]).collect();
        self.stage_table(work, setup, table, own_seat.into())?;
        work.say("The game is set up.");
        Ok(id)
    }

    pub(super) fn stage_table(
        &self,
        work: &mut Work,
        setup: Setup,
        people: BTreeMap<Seat, Invitee>,
        joining: Seats,
    ) -> Result<()> {
        let reachable =
            people.iter().filter(|(_, person)| person.reachable).map(|(&seat, _)| seat).collect();
        let host =
            joining.first().and_then(|seat| people.get(&seat)).map(|host| host.sitter.player);
        let sitters = people.into_iter().map(|(seat, person)| (seat, person.sitter)).collect();
        self.stage(
            work,
            Before::Nothing { reachable, host },
            setup.begin(sitters, joining, &mut rng())?,
        );
        Ok(())
    }

    /// Refuses a player who is starting games too fast, has too many, or has stored too much.
    pub(super) async fn check_room(&self, work: &mut Work, player: PlayerId) -> Result<()> {
        if !self.config.rate_limits {
            return Ok(());
        }
        self.limit(Limit::NewGames, player)?;
        if self.store.count_joined_games(player).await? >= MAX_RUNNING_GAMES {
            return Err(Error::Untimely(format!(
                "You have {MAX_RUNNING_GAMES} games running, which is the limit. Finish one first."
            )));
        }
        let author = Author { player, may_be_guest: self.is_guest(player).await? };
        self.check_storage(work, author, Some(Need::Optional)).await
    }

    /// The token by which anyone may take a free seat. Show it only to those seated already.
    pub fn invite_token(&self, game: GameId) -> String {
        self.keys.stamp("invite", game.as_str())
    }

    /// The link that a seated player passes on, while a seat is free.
    pub fn invite_url(&self, view: &View) -> Option<String> {
        (view.seat().is_some() && view.has_free_seat())
            .then(|| self.url(&format!("/invites/{}", self.invite_token(view.id()))))
    }

    pub fn invited_game(&self, token: &str) -> Result<GameId> {
        self.keys.unstamp("invite", token).and_then(|id| id.parse().ok()).ok_or_else(|| {
            Error::NotFound("This is not an invite link of this server. It may have been cut short: ask for it again.".into())
        })
    }

    /// Seats `player` by an invite token. For one who has taken that seat already, it does nothing.
    pub async fn take_seat(&self, player: PlayerId, token: &str) -> Result<View> {
        let id = self.invited_game(token)?;
        let mut attempts = self.attempts(Some(id)).await;
        loop {
            let mut work = self.work();
            self.stage_seat(&mut work, player, id).await?;
            let outcome = self.commit(work).await;
            if !attempts.again(&outcome) {
                outcome?;
                return self.view(id, Some(player)).await;
            }
        }
    }

    /// Seats `player` by an invite link, or by the start of an open challenge's id.
    pub(super) async fn stage_join(
        &self,
        work: &mut Work,
        player: PlayerId,
        code: &str,
    ) -> Result<GameId> {
        let id = match code.rsplit_once('/') {
            Some((_, token)) => self.invited_game(token)?,
            None => {
                let (open, code) = (self.challenges(Some(player)).await?, code.to_lowercase());
                let mut ids = open
                    .iter()
                    .map(|challenge| challenge.id)
                    .filter(|id| id.as_str().starts_with(&code));
                ids.next().filter(|_| ids.next().is_none() && code.len() >= 4).ok_or_else(|| {
                    Error::Invalid("No open challenge has that tag. It may have been taken. To see the rest, write: challenges".into())
                })?
            }
        };
        self.stage_seat(work, player, id).await?;
        work.say("You have taken the seat.");
        Ok(id)
    }

    async fn stage_seat(&self, work: &mut Work, player: PlayerId, id: GameId) -> Result<()> {
        let live = self.table(id).await?;
        let seat = match (live.table.seat_of(player), live.table.free_seat()) {
            (None, Some(seat)) => seat,
            (Some(_), None) => return Ok(()),
            (Some(_), Some(_)) => {
                let advice = "This is your own invitation. Pass it on or, to try both sides, open it as another player.";
                return Err(Error::Untimely(advice.into()));
            }
            (None, None) => {
                return Err(Error::Untimely(
                    "This game has no free seat now. You can still watch it.".into(),
                ));
            }
        };
        for sitter in live.table.sitters().values() {
            self.check_welcome(sitter, player).await?;
        }
        self.check_room(work, player).await?;
        let Invitee { mut sitter, reachable } = self.invitee(player).await?;
        sitter.handle = work.new_handle.clone().unwrap_or(sitter.handle);

        let mut before = super::tables::Live::clone(&live);
        if reachable {
            before.row.reachable = before.row.reachable.with(seat);
        }
        let decision = live.table.seat(seat, sitter, &live.moment, &mut rng())?;
        self.stage(work, Before::Stored(&before), decision);
        Ok(())
    }

    /// Refuses `player` if `host` has blocked them.
    pub(super) async fn check_welcome(&self, host: &Sitter, player: PlayerId) -> Result<()> {
        if self.store.has_blocked(host.player, player).await? {
            return Err(Error::Forbidden("That player is not taking games with you.".into()));
        }
        Ok(())
    }

    /// The newest open challenges. [`Moderator::invite_token`] gives the way to take one.
    pub async fn challenges(&self, viewer: Option<PlayerId>) -> Result<Vec<Challenge>> {
        Ok(self.store.challenges(viewer, LISTED_CHALLENGES).await?)
    }
}
