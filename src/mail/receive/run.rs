//! Acting on what a player's mail was read as, and queueing the one answer in the same commit.

use super::{Mail, errand::Errand, letters::messages, proof::Proof, questions::Job};
use crate::{
    games::Refusal,
    mail::{
        Post,
        read::{Instruction, Outcome, Reading},
    },
    moderator::{About, Error, Order, Query, Result, Work},
    store::{Effect, FollowUp},
    table::{AccountCommand, Command, Door, View},
};

/// The commands in `lines`. One that is given twice over counts once.
pub fn commands(lines: &[String]) -> Result<Vec<Command>, Refusal> {
    let mut commands = Vec::new();
    for command in Command::parse_each(lines.iter().map(String::as_str))? {
        if !commands.contains(&command) {
            commands.push(command);
        }
    }
    Ok(commands)
}

impl Post {
    /// `view` is the one that the mail was read against.
    pub(super) async fn act_on(
        &self,
        mail: &Mail,
        proof: &Proof,
        reading: Reading,
        view: Option<&View>,
    ) -> Result<()> {
        let mut errand = self.errand(mail, proof).await?;
        let Reading {
            outcome,
            sends_letter,
            letter,
            letter_may_go_unasked,
            passed_over,
            held_back,
        } = reading;
        errand.answer.passed_over = passed_over;
        errand.answer.notes = held_back;
        errand.offer_letter(letter, view);
        let goes_unasked = letter_may_go_unasked
            && errand.answer.letter.is_some()
            && self.moderator.active_player(errand.player).await?.passes_letters;
        let job = |instructions| Job::new(proof.about, proof.turn, view, instructions);

        let instructions = match outcome {
            Outcome::Do(instructions) => instructions,
            Outcome::Ask(instructions, why) => {
                return self.ask_question(errand, vec![job(instructions)], why).await;
            }
            Outcome::Yes(_) | Outcome::MaybeYes => {
                let mut jobs = self.open_question(&errand).await?;
                let (Some(first), Some(mark)) = (jobs.first_mut(), proof.mark) else {
                    return self.answer_stray_yes(errand, view).await;
                };
                let Outcome::Yes(more) = outcome else {
                    errand.mark = mark;
                    let why = "To go ahead, reply with the word yes and nothing else.";
                    return self.ask_question(errand, jobs, Some(why.into())).await;
                };
                errand.use_answered(FollowUp::Question);
                if first.tag.is_some() {
                    jobs.extend((!more.is_empty()).then(|| job(more)));
                    return self.run_jobs(errand, jobs).await;
                }
                // The letter that came with the questioned mail can still be sent.
                if !sends_letter && errand.answer.letter.is_none() {
                    errand.answer.letter = self.answered(&errand, FollowUp::Letter).await?;
                }
                errand.turn = first.turn;
                [std::mem::take(&mut first.instructions), more].concat()
            }
            Outcome::No => {
                if !self.open_question(&errand).await?.is_empty() {
                    errand.use_answered(FollowUp::Question);
                }
                errand.answer.refused = true;
                let said = "Write what you do mean on a line of its own.";
                return self.reply_only(&errand, Effect::Other, vec![said.into()]).await;
            }
            Outcome::Explain(why) => return self.explain(errand, Effect::Other, why).await,
            Outcome::Nothing(_)
                if goes_unasked && self.may_answer(&errand, Effect::None).await? =>
            {
                Vec::new()
            }
            Outcome::Nothing(why) => return self.explain(errand, Effect::None, why).await,
        };

        let letter = match (sends_letter, goes_unasked) {
            (true, _) => self.letter_to_send(&mut errand).await?,
            (false, true) => errand.answer.letter.take(),
            (false, false) => None,
        };
        if sends_letter && letter.is_none() {
            let why = "There is no letter to send. Only the latest one in a game is kept, and send \
                       must answer the mail that quotes it.";
            if instructions.is_empty() {
                return self.refuse(errand, Effect::Other, why.into()).await;
            }
            errand.answer.notes.push(why.into());
        }
        let effect =
            if instructions.is_empty() && !sends_letter { Effect::None } else { Effect::Other };
        self.run_with_letter(errand, &instructions, letter, effect).await
    }

    /// A letter that cannot be passed on does not keep the commands from being done.
    async fn run_with_letter(
        &self,
        mut errand: Errand<'_>,
        instructions: &[Instruction],
        letter: Option<String>,
        effect: Effect,
    ) -> Result<()> {
        let lines: Vec<String> = instructions.iter().map(|it| it.text.clone()).collect();
        let parsed = if lines.is_empty() { Ok(Vec::new()) } else { commands(&lines) };
        if let Ok(commands) = &parsed {
            if self.first_to_confirm(&errand, commands).await?.is_some() {
                return self.ask(errand.mail, errand.proof.pending(instructions, None)).await;
            }
            if let Some(letter) = &letter {
                let mut with_letter = errand.clone();
                with_letter.answer.sent_letter = Some(letter.clone());
                let all = [commands.clone(), messages(letter)].concat();
                match self.try_commands(&with_letter, all, effect).await {
                    Err(error) if is_refusal(&error) && lines.is_empty() => {
                        return self.refuse(errand, Effect::Other, error.sentence()).await;
                    }
                    Err(error) if is_refusal(&error) => errand.answer.letter = Some(letter.clone()),
                    outcome => return outcome,
                }
            }
        }
        self.run(errand, &lines).await
    }

    /// The first command that a forwarded mail must not be enough for, and so waits for `confirm`.
    pub(super) async fn first_to_confirm<'c>(
        &self,
        errand: &Errand<'_>,
        commands: &'c [Command],
    ) -> Result<Option<&'c Command>> {
        use AccountCommand::{Address, Delete, MailOff, RemoveAddress};
        let has_answered_before = errand.proof.addresses.iter().any(|address| address.confirmed);
        let stops_games = commands.contains(&Command::Stop)
            && has_answered_before
            && self.moderator.store().count_running_games(errand.player).await? > 0;
        Ok(commands.iter().find(|command| match command {
            Command::Stop => stops_games,
            Command::Account(command) => {
                matches!(command, Address(_) | RemoveAddress(_) | Delete(_) | MailOff)
            }
            _ => false,
        }))
    }

    pub(super) async fn run(&self, errand: Errand<'_>, lines: &[String]) -> Result<()> {
        let commands = commands(lines);
        let needs_game = commands.iter().flatten().any(Command::needs_game);
        let outcome = match commands {
            Ok(commands) => self.try_commands(&errand, commands, Effect::Other).await,
            Err(refusal) => Err(refusal.into()),
        };
        match outcome {
            Err(error) if is_refusal(&error) && needs_game => {
                self.explain(errand, Effect::Other, error.sentence()).await
            }
            Err(error) if is_refusal(&error) => {
                self.refuse(errand, Effect::Other, error.sentence()).await
            }
            outcome => outcome,
        }
    }

    /// `effect` is that of the mail, unless it moves.
    async fn try_commands(
        &self,
        errand: &Errand<'_>,
        commands: Vec<Command>,
        effect: Effect,
    ) -> Result<()> {
        let (player, mut errand) = (errand.player, errand.clone());
        let moves = commands.iter().any(Command::is_action);
        let effect = if moves { Effect::Progress } else { effect };
        let is_answered = self.may_answer(&errand, effect).await?;
        errand.answer.queries = commands.iter().filter_map(Query::of).take(3).collect();
        let alias = match &errand.alias {
            Some(alias) if self.moderator.store().address(alias).await?.is_none() => Some(alias),
            _ => None,
        };
        // A move cancels a question by itself, with no write.
        let cancels_question = !moves && commands.iter().any(Command::is_for_table);

        let about = if commands == [Command::Games] { About::Nothing } else { errand.proof.about };
        let order = Order { player, about, turn: errand.turn, commands, door: Door::Mail };
        let finish = |work: &mut Work, shown| {
            self.conclude(&errand, work, effect);
            if cancels_question {
                work.change.cancel_question(player, about.game());
            }
            if let Some(alias) = alias {
                work.change.add_address(alias, player, false, true);
                work.said.push(format!("From now on, replies from {alias} count as yours."));
            }
            if is_answered {
                self.post_answer(&errand, work, shown);
            }
        };
        self.moderator.run_and(&order, finish).await.map(drop)
    }
}

/// Whether the player is to be told of an error.
fn is_refusal(error: &Error) -> bool {
    !error.is_passing() && !matches!(error, Error::AlreadyDone)
}
