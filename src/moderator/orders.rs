//! Running a player's commands, from whichever door they came.

use std::sync::Arc;

use super::{
    Error, Limit, Moderator, NewGame, Query, Result, Work,
    players::chosen_handle,
    storage_budget::{Author, need_of},
    tables::Live,
    work::Before,
};
use crate::{
    seal::{GameId, Seat},
    store::EventId,
    table::{AccountCommand, Command, Door, PlayerId, Request, View},
};

/// What commands are about, besides the player who sends them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum About {
    #[default]
    Nothing,
    Game(GameId),
    Event(EventId),
}

impl About {
    pub fn game(self) -> Option<GameId> {
        if let Self::Game(id) = self { Some(id) } else { None }
    }
}

/// Commands that succeed or fail together.
#[derive(Debug, Clone)]
pub struct Order {
    pub player: PlayerId,
    pub about: About,
    /// The turn that their author saw.
    pub turn: Option<u32>,
    pub commands: Vec<Command>,
    pub door: Door,
}

pub struct Done {
    /// What was done, in sentences for the player.
    pub said: Vec<String>,
    /// The game or event that the commands began, or else the one that they were about.
    pub about: About,
    /// The player's view of it, if it is a game.
    pub view: Option<View>,
}

/// A player at a table.
#[derive(Clone)]
pub(super) struct Sitting {
    pub live: Arc<Live>,
    pub seat: Seat,
    pub player: PlayerId,
}

impl Moderator {
    pub async fn run(&self, order: &Order) -> Result<Done> {
        self.run_and(order, |_, _| {}).await
    }

    /// Runs an order, and lets `finish` add to the same commit: a mail's duplicate key and its
    /// answer. It is given what the answer will be about, and may be called more than once.
    ///
    /// By mail, a [`Query`] does nothing here, and is for the caller to answer.
    pub async fn run_and(
        &self,
        order: &Order,
        finish: impl Fn(&mut Work, About) + Sync,
    ) -> Result<Done> {
        if order.player != PlayerId::HOUSE {
            self.limit(Limit::Commands, order.player)?;
        }
        if order.door == Door::Mail {
            self.active_player(order.player).await?;
        }
        let game = order.about.game();
        let _alone = match order.commands.iter().any(starts_games) {
            true => self.lock_starts(order.player).await,
            false => None,
        };
        let mut attempts = self.attempts(game).await;
        loop {
            let live = match game {
                Some(id) if order.commands.iter().any(turns_on_time) => {
                    self.give_back_failures().await?;
                    Some(self.table(id).await?)
                }
                Some(id) if order.commands.iter().any(Command::is_action) => {
                    Some(self.likely_table(id).await?)
                }
                Some(id) => Some(self.table(id).await?),
                None => None,
            };
            let mut outcome = self.attempt(order, live.clone(), &finish).await;
            if let (Err(error), Some(live)) = (&outcome, &live)
                && !error.is_passing()
                && !self.is_current(live).await?
            {
                outcome = Err(Error::MovedOn);
            }
            if !attempts.again(&outcome) {
                return outcome;
            }
        }
    }

    async fn attempt(
        &self,
        order: &Order,
        live: Option<Arc<Live>>,
        finish: &(impl Fn(&mut Work, About) + Sync),
    ) -> Result<Done> {
        let (mut work, mut about, player) = (self.work(), order.about, order.player);
        let no_seat =
            || Error::Forbidden("You have no seat in this game, so you can only watch it.".into());
        let mut sitting = match live {
            Some(live) => Some(Sitting {
                seat: live.table.seat_of(player).ok_or_else(no_seat)?,
                live,
                player,
            }),
            None => None,
        };

        if player != PlayerId::HOUSE && self.config.rate_limits {
            let may_be_guest = match &sitting {
                Some(Sitting { live, seat, .. }) => !live.row.reachable.contains(*seat),
                None => self.is_guest(player).await?,
            };
            let need = order.commands.iter().filter_map(need_of).max();
            self.check_storage(&mut work, Author { player, may_be_guest }, need).await?;
        }

        for command in &order.commands {
            if let Command::Name(handle) = command {
                work.new_handle = Some(chosen_handle(handle)?);
            }
        }
        let seals = order.commands.iter().any(|command| matches!(command, Command::Seal(_)));
        if let Some(sitting) = sitting.as_ref().filter(|_| seals && order.door != Door::Client) {
            self.check_custody(sitting).await?;
        }
        let mut commands = &order.commands[..];
        if let Some(sitting) =
            sitting.as_mut().filter(|_| commands.iter().any(Command::is_for_table))
        {
            match self.play(&mut work, order, sitting).await? {
                Some(live) => sitting.live = live,
                None => commands = &[],
            }
        }
        // Boxed, so that the rarer commands do not make every move's future large.
        if commands.iter().any(|command| sitting.is_none() || !command.is_for_table()) {
            about = Box::pin(self.run_others(&mut work, order, sitting.as_ref())).await?;
        }

        let is_seated = sitting.as_ref().is_none_or(|own| own.live.table.seat_of(player).is_some());
        let is_same_game =
            is_seated && about == order.about && !order.commands.iter().any(changes_own_games);
        finish(&mut work, if is_seated { about } else { About::Nothing });
        let said = std::mem::take(&mut work.said);
        self.commit(work).await?;
        let view = match (about, sitting) {
            // A wait that goes on from before may have pauses that a move does not read.
            (_, Some(Sitting { live, seat, .. }))
                if is_same_game
                    && live
                        .table
                        .clocks()
                        .waiting_since()
                        .is_none_or(|since| since >= live.moment.now) =>
            {
                Some(self.view_of(&live, Some(seat)))
            }
            (About::Game(id), _) => Some(self.view(id, Some(player)).await?),
            _ => None,
        };
        Ok(Done { said, about, view })
    }

    /// Has the table decide, and gives it as it will be; or `None` if the order has been run before.
    async fn play(
        &self,
        work: &mut Work,
        order: &Order,
        sitting: &Sitting,
    ) -> Result<Option<Arc<Live>>> {
        let Sitting { live, seat, .. } = sitting;
        let renamed = work.new_handle.clone().map(|handle| live.table.renamed(*seat, handle));
        let table = renamed.as_ref().unwrap_or(&live.table);
        // Only a moment that was read whole can make anyone late.
        let moment = match order.commands.iter().any(turns_on_time) || table.clocks().has_banks() {
            true => live.moment.clone(),
            false => live.moment.at(work.now),
        };
        let claims = order.commands.contains(&Command::Claim);
        let request = Request {
            seat: *seat,
            turn: order.turn,
            commands: &order.commands,
            door: order.door,
            mail_is_late: claims
                && self.is_mail_late(live, table.claimable_by(*seat, &moment)).await?,
        };
        // The table comes last of all that can refuse: see `Table::decide`.
        if order.commands.iter().any(|command| !command.is_for_table())
            && order.commands.iter().any(Command::is_action)
        {
            Box::pin(self.rehearse_others(order, sitting)).await?;
        }
        let refused = match self.decide(table, &request, &moment).await {
            Ok(decision) if decision.is_empty() => {
                work.said.extend(decision.said);
                return Ok(Some(live.clone()));
            }
            Ok(decision) => return Ok(Some(self.stage(work, Before::Stored(live), decision))),
            Err(refused) => refused,
        };

        if let Some((turn, texts)) =
            order.turn.zip(order.commands.iter().find_map(Command::actions))
            && table.fold().steps_in(*seat, turn).next().is_some()
        {
            let (table, seat, texts) = (live.table.clone(), *seat, texts.to_vec());
            let repeats = move |record: String| table.repeats(&record, seat, turn, &texts);
            if Box::pin(self.compute_from_record(live, repeats)).await? {
                work.say("You have played that already, so nothing has changed.");
                return Ok(None);
            }
        }
        Err(refused.into())
    }

    /// Refuses an order whose other commands would be refused after its action. Such a refusal could
    /// tell what the action would have led to, with nothing played.
    async fn rehearse_others(&self, order: &Order, sitting: &Sitting) -> Result<()> {
        use AccountCommand::{Digest, Letters, MailOff, Notation};
        let is_apart = |command: &&Command| {
            // Some of these spend a budget, which a rehearsal would spend twice.
            let is_setting =
                matches!(command, Command::Account(Letters(_) | Digest(_) | Notation(_) | MailOff));
            starts_games(command)
                || matches!(command, Command::Name(_) | Command::Account(_)) && !is_setting
        };
        match order.commands.iter().find(is_apart) {
            Some(command) => {
                let word = command.keyword();
                Err(Error::Invalid(format!("Send {word} apart from a move. Nothing was done.")))
            }
            None => self.run_others(&mut self.work(), order, Some(sitting)).await.map(drop),
        }
    }

    /// Stages the commands that are not for a table, and gives what the answer is about.
    async fn run_others(
        &self,
        work: &mut Work,
        order: &Order,
        sitting: Option<&Sitting>,
    ) -> Result<About> {
        let (player, mut about) = (order.player, order.about);
        if order.commands.iter().filter(|command| starts_games(command)).count() > 1 {
            return Err(Error::Invalid("Start one game at a time. Nothing was done.".into()));
        }
        let words: Vec<&str> = order
            .commands
            .iter()
            .filter_map(|c| if let Command::Say(text) = c { Some(&**text) } else { None })
            .collect();
        if let Some(sitting) = sitting.filter(|_| !words.is_empty()) {
            self.stage_chat(work, sitting, &words).await?;
        }
        if let About::Event(event) = order.about {
            match [Command::Accept, Command::Decline].map(|answer| order.commands.contains(&answer))
            {
                [false, false] => {}
                [true, true] => {
                    return Err(Error::Invalid("Write accept or decline, and not both.".into()));
                }
                [accepts, _] => self.stage_event_answer(work, player, event, accepts).await?,
            }
        }

        for command in &order.commands {
            match (command, sitting, order.about) {
                (Command::New(proposal), ..) => {
                    about = About::Game(
                        self.stage_new_game(work, player, &NewGame::from_command(proposal)).await?,
                    );
                }
                (Command::Event(proposal), ..) => {
                    about = About::Event(self.stage_event(work, player, proposal).await?)
                }
                (Command::Join(code), ..) => {
                    about = About::Game(self.stage_join(work, player, code).await?)
                }
                (Command::Account(command), ..) => {
                    self.stage_account_command(work, player, command).await?
                }
                (Command::Rematch, Some(sitting), _) => {
                    about = About::Game(self.stage_rematch(work, sitting).await?)
                }
                (Command::Mute | Command::Unmute, Some(sitting), _) => {
                    self.stage_mute(work, sitting, *command == Command::Mute);
                }
                (Command::Name(handle), ..) => self.stage_name(work, player, handle)?,
                (Command::Zone(zone), ..) => self.stage_zone(work, player, zone)?,
                (Command::Vacation(span), ..) => self.stage_vacation(work, player, span).await?,
                (Command::Block(handle), ..) => {
                    self.stage_block(work, player, handle, true).await?
                }
                (Command::Unblock(handle), ..) => {
                    self.stage_block(work, player, handle, false).await?
                }
                (&Command::Custody(holds), ..) => self.stage_custody(work, player, holds),
                (Command::Stop, ..) => self.stage_stop(work, player).await?,
                (Command::Resume, ..) => self.stage_resume(work, player).await?,
                (Command::Confirm, ..) => {
                    let why = "Nothing is waiting to be confirmed: confirm answers a mail that asks \
                               for it, once. If it was not done already, send your command again.";
                    return Err(Error::Invalid(why.into()));
                }
                (_, _, _)
                    if let Some(query) = Query::of(command)
                        && (sitting.is_some() || !command.needs_game()) =>
                {
                    if order.door != Door::Mail {
                        let table = sitting.map(|sitting| &*sitting.live.table);
                        work.say(self.answer_query(player, &query, table).await?);
                    }
                }
                (Command::Show | Command::Accept | Command::Decline, _, About::Event(_))
                | (_, Some(_), _) => {}
                (_, None, _) => {
                    let way = if order.door == Door::Mail {
                        "Reply to a mail about that game"
                    } else {
                        "Send it to that game"
                    };
                    return Err(Error::Invalid(format!(
                        "That is a command for one game. {way}, or write: games"
                    )));
                }
            }
        }
        Ok(about)
    }
}

/// Whether a command changes something that a table is loaded with.
fn changes_own_games(command: &Command) -> bool {
    matches!(
        command,
        Command::Name(_)
            | Command::Vacation(_)
            | Command::Stop
            | Command::Resume
            | Command::Block(_)
            | Command::Account(_)
    )
}

/// Whether a command's outcome depends on who is late.
fn turns_on_time(command: &Command) -> bool {
    matches!(command, Command::Claim | Command::Abort)
}

fn starts_games(command: &Command) -> bool {
    matches!(command, Command::New(_) | Command::Event(_) | Command::Join(_) | Command::Rematch)
}
