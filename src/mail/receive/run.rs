//! Running a player's mailed commands, and queueing the one answer in the same commit.

use jiff::SignedDuration;

use super::{Mail, proof::Proof};
use crate::{
    games::Refusal,
    mail::{Post, read::Typed},
    moderator::{About, Answer, Cause, Error, Letter, Order, Query, RequestId, Result, Work},
    store::{Effect, Email, Listed, Shelf},
    table::{Command, Door, PlayerId, View, clock::DAY},
};

// Some responders look like people and answer everything. These caps on the answers in a row, about
// one game, are what ends the exchange.
const DAILY_ANSWERS_TO_NO_COMMAND: usize = 5;
const HOURLY_ANSWERS_WITHOUT_A_MOVE: usize = 60;

/// A mail whose sender is known.
pub struct Errand<'a> {
    mail: &'a Mail,
    proof: &'a Proof,
    player: PlayerId,
    confirms: Option<RequestId>,
    /// An address to remember as the player's.
    alias: Option<Email>,
}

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

/// A mail's `Message-ID`, if it is safe to repeat in the headers of an answer.
pub fn answerable_id(id: Option<String>) -> Option<String> {
    id.filter(|id| {
        id.len() <= 200 && id.bytes().all(|c| c.is_ascii_graphic() && !b"<>".contains(&c))
    })
}

impl<'a> Errand<'a> {
    pub(super) fn new(mail: &'a Mail, proof: &'a Proof, player: PlayerId) -> Self {
        Self { mail, proof, player, confirms: None, alias: None }
    }

    pub fn confirming(self, request: RequestId, alias: Option<Email>) -> Self {
        Self { confirms: Some(request), alias, ..self }
    }

    /// Queues the answer, which says what `work` has said, in place of any notice of the same game.
    pub fn answer(&self, work: &mut Work, about: About, refused: bool, queries: Vec<Query>) {
        let in_reply_to = answerable_id(self.mail.message_id.clone());
        let mut said = work.said.clone();
        said.extend(self.proof.news.iter().filter(|news| !work.said.contains(news)).cloned());
        let answer = Answer { about, said, refused, queries, in_reply_to };
        work.post(Some(self.player), Letter::Answer(answer));
    }
}

impl Post {
    /// Makes a player of an address that has proved itself and has none.
    pub(super) async fn errand<'a>(&self, mail: &'a Mail, proof: &'a Proof) -> Result<Errand<'a>> {
        let player = match proof.player() {
            Some(player) => player,
            None => {
                let mut work = self.moderator.work();
                let player = self.moderator.stage_player_for(&mut work, &proof.mailed)?;
                self.moderator.commit(work).await.map(|()| player)?
            }
        };
        Ok(Errand::new(mail, proof, player))
    }

    pub(super) async fn run_typed(&self, mail: &Mail, proof: &Proof, typed: Typed) -> Result<()> {
        let errand = self.errand(mail, proof).await?;
        let Typed::Commands(lines) = typed else {
            let view = match proof.about {
                About::Game(id) => Some(self.moderator.view(id, Some(errand.player)).await?),
                _ => None,
            };
            let why = why_no_command(&typed, &how_to_reply(view.as_ref()));
            return self.refuse(&errand, Effect::None, why).await;
        };
        let stops = commands(&lines).is_ok_and(|commands| commands.contains(&Command::Stop));
        let has_answered_before = proof.addresses.iter().any(|address| address.confirmed);
        if stops
            && has_answered_before
            && self.moderator.store().count_running_games(errand.player).await? > 0
        {
            return self.ask(mail, proof.pending(&lines, None)).await;
        }
        self.run(&errand, &lines).await
    }

    pub(super) async fn run(&self, errand: &Errand<'_>, lines: &[String]) -> Result<()> {
        let outcome = match commands(lines) {
            Ok(commands) => self.try_commands(errand, commands).await,
            Err(refusal) => Err(refusal.into()),
        };
        match outcome {
            Err(error) if !error.is_passing() && !matches!(error, Error::AlreadyDone) => {
                self.refuse(errand, Effect::Other, error.sentence()).await
            }
            outcome => outcome,
        }
    }

    async fn try_commands(&self, errand: &Errand<'_>, commands: Vec<Command>) -> Result<()> {
        if commands.contains(&Command::Confirm) {
            let why = "Nothing is waiting to be confirmed by a reply to that mail. It may have \
                       been done already, or have expired. If not, send your command again.";
            return Err(Error::Untimely(why.into()));
        }
        let (player, proof) = (errand.player, errand.proof);
        let moves = commands.iter().any(Command::is_action);
        let effect = if moves { Effect::Progress } else { Effect::Other };
        let is_answered = self.may_answer(errand, effect).await?;
        let queries: Vec<Query> = commands.iter().filter_map(Query::of).take(3).collect();
        let mut awaiting: Vec<Listed> = Vec::new();
        if is_answered && queries.contains(&Query::Games) {
            awaiting = self.moderator.games_of(player, Shelf::Running, 1).await?.games;
            awaiting.retain(|game| game.awaits(player));
        }
        let alias = match &errand.alias {
            Some(alias) if self.moderator.store().address(alias).await?.is_none() => Some(alias),
            _ => None,
        };

        let about = if commands == [Command::Games] { About::Nothing } else { proof.about };
        let order = Order { player, about, turn: proof.turn, commands, door: Door::Mail };
        let finish = |work: &mut Work, about| {
            self.conclude(errand, work, effect);
            if let Some(alias) = alias {
                work.change.add_address(alias, player, false, true);
                work.said.push(format!("From now on, replies from {alias} count as yours."));
            }
            for game in &awaiting {
                let notice = |seat| Letter::Notice { game: game.id, seat, cause: Cause::Awaited };
                game.seat_of(player)
                    .into_iter()
                    .for_each(|seat| work.post(Some(player), notice(seat)));
            }
            if is_answered {
                errand.answer(work, about, false, queries.clone());
            }
        };
        self.moderator.run_and(&order, finish).await.map(drop)
    }

    async fn refuse(&self, errand: &Errand<'_>, effect: Effect, why: String) -> Result<()> {
        if !self.may_answer(errand, effect).await? {
            return Ok(());
        }
        let mut work = self.moderator.work();
        work.said.push(why);
        self.conclude(errand, &mut work, effect);
        errand.answer(&mut work, errand.proof.about, true, Vec::new());
        self.moderator.commit(work).await
    }

    /// Stages what a known sender's mail settles, whether or not its commands are done.
    pub(super) fn conclude(&self, errand: &Errand<'_>, work: &mut Work, effect: Effect) {
        let Errand { mail, proof, confirms, .. } = errand;
        match confirms {
            Some(request) => {
                work.change.use_request(request.0);
                work.change.note_mail(
                    &mail.id,
                    &self.asks_of(&proof.mailed),
                    Effect::Progress,
                    work.now,
                );
            }
            None => work.change.note_mail(&mail.id, &self.thread(errand), effect, work.now),
        }
        if proof.addresses.iter().any(|address| address.email == proof.mailed && !address.confirmed)
        {
            work.change.confirm_address(&proof.mailed);
        }
        if let Some(main) = proof.main().filter(|main| main.email == mail.from) {
            work.change.clear_bounces(main.player);
        }
    }

    async fn may_answer(&self, errand: &Errand<'_>, effect: Effect) -> Result<bool> {
        let (cap, span) = match effect {
            Effect::Progress => return Ok(true),
            Effect::Other => (HOURLY_ANSWERS_WITHOUT_A_MOVE, SignedDuration::from_hours(1)),
            Effect::None => (DAILY_ANSWERS_TO_NO_COMMAND, DAY),
        };
        let since = self.moderator.now() - span;
        Ok(self.moderator.store().mails_in_a_row(&self.thread(errand), effect, since).await? < cap)
    }

    fn thread(&self, errand: &Errand<'_>) -> [u8; 32] {
        let about = match &errand.proof.about {
            About::Game(id) | About::Event(id) => id.as_str(),
            About::Nothing => "",
        };
        self.moderator.keys().mac("thread", &[&errand.player.0.to_be_bytes(), about.as_bytes()])
    }
}

/// Advice that fits what the game, if there is one, wants of the sender now.
fn how_to_reply(view: Option<&View>) -> String {
    let place = "on a line of its own, at the top of your reply";
    match view {
        Some(view)
            if let Some(choices) = view.choices().filter(|c| view.must_seal() && !c.is_empty()) =>
        {
            format!("Write \"{}\" {place}.", choices.pattern())
        }
        Some(view) if view.is_invited() => format!("Write accept or decline {place}."),
        Some(view) if view.may_act() && view.fold().rules().customs().free_text => {
            format!("Write \"move TEXT\" {place}. To chat, write \"say TEXT\".")
        }
        Some(view) if view.may_act() => format!("Put your move or command {place}."),
        _ => format!("Put your command {place}."),
    }
}

fn why_no_command(typed: &Typed, how: &str) -> String {
    let shown = |line: &str| match line.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &line[..end]),
        None => format!("\"{line}\""),
    };
    match typed {
        Typed::Ambiguous(line) => format!(
            "{} could be a command, or part of the text above it. Send it again with a blank line \
             between the two or, to keep it in the text, with a dash before it.",
            shown(line)
        ),
        Typed::Wrapped(line) => format!(
            "{} comes right after a long line, so it may be the end of a sentence. To make it a \
             command, leave a blank line above it.",
            shown(line)
        ),
        Typed::Prose(line) => {
            let advice = Command::parse(line).err().map_or(how.into(), |refusal| refusal.0);
            format!(
                "Your mail begins {}, and no whole line of it is a command. {advice}",
                shown(line)
            )
        }
        Typed::Attachment => {
            format!("Your mail has an attachment, which is not read, and no text. {how}")
        }
        Typed::Encrypted => {
            "Your mail is encrypted, so it cannot be read. Send it in the clear; a \
                             signature does no harm."
                .into()
        }
        Typed::Refused(excess) => format!(
            "Your mail cannot be read, because {excess}. Send a plain reply with nothing attached."
        ),
        Typed::Nothing | Typed::Commands(_) => format!("Your mail has nothing typed in it. {how}"),
    }
}
