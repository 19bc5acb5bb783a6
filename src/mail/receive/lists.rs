//! A reply to a list of games. Each game's lines stand or fall alone.

use super::{Mail, errand::Errand, proof::Proof, questions::Job, readers, run::commands};
use crate::{
    mail::{
        Post,
        read::{Context, Layout, Outcome, Reading, Received, Words},
        write::ListedTurn,
    },
    moderator::{About, Answer, Error, Letter, Order, Query, Result, Work},
    store::{Effect, FollowUp, FollowUpKey},
    table::{Command, Door},
};

/// What a mail has for one game of a list or, with no tag, for none of them.
pub struct Section {
    job: Job,
    reading: Reading,
}

impl Post {
    /// The sections of a mail that answers a list, and the lines that name it. It has none unless a
    /// line begins with a tag.
    pub(super) async fn read_by_game(
        &self,
        received: Received,
        proof: &Proof,
        context: &Context,
    ) -> Result<(Received, Vec<Section>, Vec<String>)> {
        let key = proof.player().zip(proof.mark).map(|(player, mark)| FollowUpKey {
            player,
            kind: FollowUp::List,
            mark,
        });
        let list = match key {
            Some(key) => self.moderator.follow_up::<Vec<ListedTurn>>(key).await?,
            None => None,
        };
        let Some((list, key)) = list.zip(key) else {
            return Ok((received, Vec::new(), Vec::new()));
        };
        let (size, ids) =
            (received.text_len(), list.iter().map(|listed| listed.game).collect::<Vec<_>>());
        let splitting = readers::run(size, move || {
            let mut rest = received.words(None);
            (rest.take_tagged(&ids), rest, received)
        });
        let (tagged, rest, received) = splitting.await?;
        if tagged.is_empty() {
            return Ok((received, Vec::new(), Vec::new()));
        }

        let mut parts: Vec<(Job, Words, Context)> = Vec::new();
        for (game, words) in tagged {
            let listed =
                list.iter().find(|listed| listed.game == game).expect("it was found by this list");
            let (view, turn) =
                (self.moderator.view(game, Some(key.player)).await?, Some(listed.turn));
            let mut job = Job::new(About::Game(game), turn, Some(&view), Vec::new());
            job.tag = Some(listed.tag.clone());
            parts.push((
                job,
                words,
                Context { view: Some(view), turn, notation: context.notation },
            ));
        }
        parts.push((Job::new(About::Nothing, None, None, Vec::new()), rest, Context::default()));
        let reading = readers::run(size, move || {
            let mut requests = Vec::new();
            let read = |(job, words, context): (Job, Words, Context)| {
                let layout = Layout::of(&words, context.view.as_ref().map(|view| view.game()));
                requests.extend(job.tag.iter().cloned().chain(layout.requests()));
                Section { job, reading: layout.meaning(&context) }
            };
            (parts.into_iter().map(read).collect(), requests)
        });
        let (sections, requests) = reading.await?;
        Ok((received, sections, requests))
    }

    pub(super) async fn run_sections(
        &self,
        mail: &Mail,
        proof: &Proof,
        sections: Vec<Section>,
    ) -> Result<()> {
        let mut errand = self.errand(mail, proof).await?;
        let mut jobs = Vec::new();
        for Section { mut job, reading } in sections {
            let answer = &mut errand.answer;
            answer.passed_over.extend(reading.passed_over);
            answer.notes.extend(reading.held_back.iter().map(|note| job.says(note)));
            if reading.letter.is_some() && answer.notes.iter().all(|note| note != NO_LETTER) {
                answer.notes.push(NO_LETTER.into());
            }
            match reading.outcome {
                // With no tag, nobody can tell which game it is for.
                Outcome::Do(all) | Outcome::Ask(all, _) | Outcome::Yes(all)
                    if job.tag.is_none() =>
                {
                    for instruction in all {
                        match Command::parse(&instruction.text).is_ok_and(|it| it.needs_game()) {
                            true => answer
                                .failures
                                .push(format!("“{}” has no tag before it.", instruction.shown)),
                            false => job.instructions.push(instruction),
                        }
                    }
                    jobs.extend(Some(job).filter(|job| !job.instructions.is_empty()));
                }
                _ if job.tag.is_none() => {}
                Outcome::Do(instructions) if !instructions.is_empty() => {
                    job.instructions = instructions;
                    jobs.push(job);
                }
                Outcome::Ask(instructions, _) => {
                    job.instructions = instructions;
                    errand.question.push(job);
                }
                Outcome::Explain(why) | Outcome::Nothing(why) => {
                    answer.failures.push(job.says(&why))
                }
                _ => answer.failures.push(job.says("Write a move or a command after the tag.")),
            }
        }
        self.run_jobs(errand, jobs).await
    }

    /// Runs each in a commit of its own, and then answers with the list as it has become.
    pub(super) async fn run_jobs(&self, mut errand: Errand<'_>, jobs: Vec<Job>) -> Result<()> {
        let (mut said, mut effect) = (Vec::new(), Effect::Other);
        for job in &jobs {
            match self.run_job(&errand, job).await {
                Ok((sentences, has_moved)) => {
                    said.extend((!sentences.is_empty()).then(|| job.says(&sentences.join(" "))));
                    effect = if has_moved { Effect::Progress } else { effect };
                }
                // An earlier delivery of this mail was cut short after this game.
                Err(Error::AlreadyDone) => said.push(job.says("That has been done.")),
                Err(error) if error.is_passing() => return Err(error),
                Err(error) => errand.answer.failures.push(job.says(&error.sentence())),
            }
        }
        errand.answer.about = About::Nothing;
        errand.answer.queries = vec![Query::Games];
        self.reply_only(&errand, effect, said).await
    }

    /// Gives what was done, and whether a move was.
    async fn run_job(&self, errand: &Errand<'_>, job: &Job) -> Result<(Vec<String>, bool)> {
        let (player, commands) = (errand.player, commands(&job.lines())?);
        if let Some(command) = self.first_to_confirm(errand, &commands).await? {
            return Err(Error::Invalid(format!(
                "Send {} in a mail of its own.",
                command.keyword()
            )));
        }
        let tag = job.tag.as_deref().unwrap_or_default();
        let id = self.moderator.keys().mac("inbound", &[&errand.mail.id, tag.as_bytes()]);
        let mut queries: Vec<Query> = commands.iter().filter_map(Query::of).take(3).collect();
        queries.retain(|query| *query != Query::Games);
        let is_shown = commands.contains(&Command::Show) || !queries.is_empty();
        let has_moved = commands.iter().any(Command::is_action);
        let order = Order { player, about: job.about, turn: job.turn, commands, door: Door::Mail };
        let finish = |work: &mut Work, about| {
            work.change.note_mail(&id, &id, Effect::Other, work.now);
            if is_shown {
                let answer = Answer { about, queries: queries.clone(), ..Answer::default() };
                work.post(Some(player), Letter::Answer(answer.into()));
            }
        };
        let mut said = self.moderator.run_and(&order, finish).await?.said;
        said.extend(is_shown.then(|| "It comes in a mail of its own.".into()));
        Ok((self.localised(errand, job, said).await?, has_moved))
    }

    /// Each game decides whether the player's own piece letters apply to it.
    async fn localised(
        &self,
        errand: &Errand<'_>,
        job: &Job,
        said: Vec<String>,
    ) -> Result<Vec<String>> {
        let player = self.moderator.active_player(errand.player).await?;
        let Some(language) = player.notation else { return Ok(said) };
        let view = self.view_about(job.about, player.id).await?;
        Ok(match view.is_some_and(|view| view.fold().rules().customs().usual_letters) {
            true => said.iter().map(|sentence| language.localise(sentence)).collect(),
            false => said,
        })
    }
}

const NO_LETTER: &str = "Nothing else that you wrote is passed on from a mail about many games. To chat in one, write its tag, say and your words.";

impl Job {
    /// A sentence about it, after its tag.
    fn says(&self, sentence: &str) -> String {
        self.tag.as_ref().map_or(sentence.into(), |tag| format!("{tag}: {sentence}"))
    }
}
