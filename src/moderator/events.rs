//! Events: an organiser names players, and each who accepts gets a game with each of the others.

use std::cmp::Reverse;

use super::{
    Error, Letter, Moderator, Result, Tally, Work,
    invitees::{Invitee, Named},
    new_game::rng,
    storage_budget::OVERHEAD,
};
use crate::{
    games::{self, Game, Options},
    record::Handle,
    seal::{GameId, Seat, Seats},
    store::{Entrant, EntrantAnswer, Event, EventId, Listed},
    table::{PlayerId, Proposal, Setup},
};

const MAX_ENTRANTS: usize = 32;
const MAX_TITLE: usize = 80;

/// An event as anyone who has its link sees it, the organiser included.
pub struct EventView {
    pub id: EventId,
    /// Users' text.
    pub title: String,
    pub game: &'static Game,
    pub options: Options,
    pub organiser: Handle,
    /// Those who have accepted, by points and then wins; then the rest.
    pub standings: Vec<Standing>,
    pub games: Vec<Listed>,
    /// Whether the viewer has been invited and has not answered.
    pub is_invited: bool,
}

pub struct Standing {
    pub player: PlayerId,
    /// Left out for someone invited by address who has not accepted.
    pub handle: Option<Handle>,
    pub answer: EntrantAnswer,
    pub tally: Tally,
}

impl Moderator {
    pub async fn event(&self, id: EventId, viewer: Option<PlayerId>) -> Result<EventView> {
        let Event { title, organiser, game, options, entrants, .. } = self.stored_event(id).await?;
        let mut games = self.store.games_in_series(id).await?;
        self.add_deadlines(&mut games, viewer).await?;
        let is_invited = entrants
            .iter()
            .any(|e| Some(e.sitter.player) == viewer && e.answer == EntrantAnswer::Invited);
        let standings = entrants.into_iter().map(|Entrant { sitter, answer }| Standing {
            player: sitter.player,
            tally: Tally::of(sitter.player, &games),
            handle: (!sitter.hidden || answer == EntrantAnswer::Accepted).then_some(sitter.handle),
            answer,
        });
        let mut standings: Vec<Standing> = standings.collect();
        standings.sort_by_key(|s| {
            Reverse((s.answer == EntrantAnswer::Accepted, s.tally.points, s.tally.won))
        });
        Ok(EventView {
            id,
            title,
            game: games::find(&game)?,
            options,
            organiser: organiser.handle,
            standings,
            games,
            is_invited,
        })
    }

    async fn stored_event(&self, id: EventId) -> Result<Event> {
        self.store
            .event(id)
            .await?
            .ok_or_else(|| Error::NotFound("There is no such event here. Check the link.".into()))
    }

    pub(super) async fn stage_event(
        &self,
        work: &mut Work,
        player: PlayerId,
        proposal: &Proposal,
    ) -> Result<EventId> {
        let game = games::find(&proposal.game)?;
        let mut options = proposal.options.clone();
        let title = options
            .0
            .remove("title")
            .map(|title| title.to_string().trim().to_owned())
            .filter(|t| !t.is_empty());
        let title = title.unwrap_or_else(|| format!("{} round robin", game.title));
        if title.chars().count() > MAX_TITLE || title.contains(char::is_control) {
            return Err(Error::Invalid(format!(
                "An event's title is one line of up to {MAX_TITLE} characters."
            )));
        }
        let id = EventId::random();
        if Setup::new(id, game, &options, 2, work.now, &mut rng())?.seats() != Seats::COLOURS {
            return Err(Error::Invalid(format!(
                "{} has no winner, so it cannot be played as an event.",
                game.title
            )));
        }
        if !(2..=MAX_ENTRANTS).contains(&proposal.people.len()) {
            return Err(Error::Invalid(format!(
                "Name 2 to {MAX_ENTRANTS} players, yourself among them if you want to play."
            )));
        }

        self.check_room(work, player).await?;
        let organiser = self.invitee(player).await?;
        let names: Vec<&str> = proposal.people.iter().map(|name| name.trim()).collect();
        let (mut entrants, mut unmailed) = (Vec::new(), Vec::new());
        for named in self.stage_invitees(work, &organiser, &names).await? {
            let invitee = match named {
                Named::Invited(invitee) => invitee,
                Named::Unmailed { email, invitee, .. } => {
                    unmailed.push(email.to_string());
                    let Some(invitee) = invitee else { continue };
                    Invitee { reachable: false, ..invitee }
                }
            };
            let entrant = invitee.sitter.player;
            if entrant == PlayerId::HOUSE {
                return Err(Error::Invalid(
                    "The house does not play in events. Name only people.".into(),
                ));
            }
            if entrant != player && invitee.reachable {
                work.post(Some(entrant), Letter::Event { event: id });
            }
            let answer =
                if entrant == player { EntrantAnswer::Accepted } else { EntrantAnswer::Invited };
            entrants.push(Entrant { sitter: invitee.sitter, answer });
        }
        let unmailed = games::all_of(unmailed);
        if entrants.len() < 2 {
            return Err(Error::Invalid(format!(
                "{unmailed} cannot be invited by mail now, which leaves too few players. Name others."
            )));
        }
        let event = Event {
            id,
            version: 1,
            title,
            organiser: organiser.sitter,
            game: game.name.into(),
            options,
            entrants,
        };
        work.stored += OVERHEAD * (1 + event.entrants.len());
        work.change.add_event(&event, work.now);
        work.say(format!(
            "The event is set up. Its standings are at {}",
            self.url(&format!("/events/{id}"))
        ));
        if !unmailed.is_empty() {
            work.say(format!(
                "{unmailed} could not be mailed. Send them that link yourself: they can sign in there to answer."
            ));
        }
        Ok(id)
    }

    pub(super) async fn stage_event_answer(
        &self,
        work: &mut Work,
        player: PlayerId,
        id: EventId,
        accepts: bool,
    ) -> Result<()> {
        let event = self.stored_event(id).await?;
        let Some(number) =
            event.entrants.iter().position(|entrant| entrant.sitter.player == player)
        else {
            return Err(Error::Forbidden("You have not been invited to this event.".into()));
        };
        match (event.entrants[number].answer, accepts) {
            (EntrantAnswer::Accepted, true) => work.say("You have accepted already."),
            (EntrantAnswer::Accepted, false) => {
                return Err(Error::Untimely(
                    "You have accepted already. To leave, resign your games.".into(),
                ));
            }
            (_, false) => {
                work.change.answer_event(&event, number, EntrantAnswer::Declined);
                work.say("You have declined the event.");
            }
            (_, true) => {
                work.change.answer_event(&event, number, EntrantAnswer::Accepted);
                self.stage_pairings(work, &event, number).await?;
                work.say("You are in the event. You get a game with each player as they accept.");
            }
        }
        Ok(())
    }

    /// Starts the games between the entrant with this number and each who has accepted.
    async fn stage_pairings(&self, work: &mut Work, event: &Event, number: usize) -> Result<()> {
        let newcomer = self.invitee(event.entrants[number].sitter.player).await?;
        for (other, entrant) in
            event.entrants.iter().enumerate().filter(|(_, e)| e.answer == EntrantAnswer::Accepted)
        {
            let opponent = match self.invitee(entrant.sitter.player).await {
                Err(Error::Forbidden(_)) => continue,
                opponent => opponent?,
            };
            // This gives everyone White as often as Black, to within one game.
            let has_white = (number < other) == ((number + other) % 2 == 1);
            let (white, black) =
                if has_white { (newcomer.clone(), opponent) } else { (opponent, newcomer.clone()) };
            let id = GameId::random();
            let setup =
                Setup::new(id, games::find(&event.game)?, &event.options, 2, work.now, &mut rng())?;
            self.stage_table(
                work,
                setup,
                [(Seat::White, white), (Seat::Black, black)].into(),
                Seats::COLOURS,
            )?;
            work.change.mark_in_event(id);
            work.change.add_to_series(
                event.id,
                number.max(other) * MAX_ENTRANTS + number.min(other),
                id,
            );
        }
        Ok(())
    }
}
