//! Mail with no good token, or from an address that is not the token's. Anyone may have written it,
//! and it may be meant for a person who shares the moderator's mailbox.

use super::{Mail, Pending, errand::answerable_id, proof::Proof, readers, run::commands};
use crate::{
    mail::{
        Post,
        read::{Context, Instruction, Layout, Outcome, Reading, Received, TAG_LENGTH},
    },
    moderator::{About, Answer, Letter, Query, Result},
    store::{Address, Delivery, Effect, Email, Shelf},
    table::{Command, PlayerId, View},
};

/// Whoever forges a mail chooses the text that is quoted to its supposed sender.
const MAX_BYTES_TO_A_STRANGER: usize = 1000;

impl Post {
    pub(super) async fn handle_unproved(&self, from: Email, received: Received) -> Result<()> {
        let address = self.moderator.store().address(&from).await?;
        let is_to_us = received.recipients.iter().any(|to| self.own.tag_of(to).is_some());
        if !is_to_us || address.is_none() && !self.moderator.config().open_sign_up {
            return Ok(());
        }
        let (mut context, mut is_named) = (Context::default(), false);
        if let Some(Address { player, .. }) = address {
            let named = self.game_in_subject(&received.subject, player).await?;
            is_named = named.is_some();
            context.view = if is_named { named } else { self.only_awaited_game(player).await? };
            context.turn = context.view.as_ref().map(View::turn);
            context.notation = self.moderator.active_player(player).await?.notation;
        }
        let reading = readers::run(received.text_len(), move || {
            let (reading, requests) = in_body_or_subject(&received, &context);
            (reading, requests, received, context)
        });
        let (Reading { outcome, passed_over, .. }, requests, received, context) = reading.await?;
        let mail = self.identified(from, received, &requests);

        let (mut instructions, why) = match outcome {
            Outcome::Do(instructions) | Outcome::Ask(instructions, _) => (instructions, None),
            Outcome::Explain(why) | Outcome::Nothing(why) => (Vec::new(), Some(why)),
            Outcome::Yes(_) | Outcome::MaybeYes | Outcome::No => (Vec::new(), None),
        };
        instructions.retain(|instruction| {
            let is_meant =
                |it: Command| it != Command::Confirm && (address.is_some() || !it.needs_game());
            Command::parse(&instruction.text).is_ok_and(is_meant)
        });
        let lines: Vec<String> = instructions.iter().map(|it| it.text.clone()).collect();
        let commands = commands(&lines).unwrap_or_default();
        let needs_game = commands.iter().any(Command::needs_game);
        let about =
            match context.view.filter(|_| needs_game || is_named && commands != [Command::Games]) {
                Some(view) => About::Game(view.id()),
                None => About::Nothing,
            };
        let pending = Pending::new(mail.from.clone(), &instructions, about, context.turn);

        let Some(address) = address else {
            let is_short = lines.iter().map(String::len).sum::<usize>() <= MAX_BYTES_TO_A_STRANGER;
            return match is_short && !lines.is_empty() {
                true => self.ask_supposed_sender(&mail, pending).await,
                false => Ok(()),
            };
        };
        if address.delivery == Delivery::Stopped && !commands.contains(&Command::Resume) {
            return Ok(());
        }
        // These change nothing, and their answer goes to the address that we trust.
        let only_asks = |command: &Command| {
            *command == Command::Show || Query::of(command).is_some_and(|it| it != Query::Export)
        };
        let refusal = |why: &str| Answer {
            about,
            said: vec![why.into()],
            refused: true,
            passed_over: passed_over.clone(),
            queries: Vec::from_iter((about == About::Nothing).then_some(Query::Games)),
            ..Answer::default()
        };
        let (answer, effect) = match why {
            Some(why) => (refusal(&why), Effect::None),
            None if lines.is_empty() => (
                refusal("That answers no mail of ours. Reply to the mail that asked."),
                Effect::None,
            ),
            None if pending.lacks_game() => (refusal(NEEDS_GAME), Effect::None),
            None if !commands.is_empty() && commands.iter().all(only_asks) => {
                let queries = commands.iter().filter_map(Query::of).take(3).collect();
                (Answer { about, queries, ..Answer::default() }, Effect::Other)
            }
            None => return self.ask_supposed_sender(&mail, pending).await,
        };
        self.answer_unproved(&mail, &address, answer, effect).await
    }

    /// Tells a player of a mail that came with their token from an address that is not theirs. If it
    /// has commands, they wait for `confirm`.
    pub(super) async fn handle_alias(
        &self,
        mail: &Mail,
        proof: &Proof,
        outcome: Option<Outcome>,
    ) -> Result<()> {
        let why = match outcome {
            Some(Outcome::Do(all) | Outcome::Ask(all, _)) if !all.is_empty() => {
                return self.ask(mail, proof.pending(&all, Some(mail.from.clone()))).await;
            }
            Some(Outcome::Explain(why) | Outcome::Nothing(why)) => Some(why),
            _ => None,
        };
        let Some(main) = proof.addresses.first().filter(|main| main.delivery != Delivery::Stopped)
        else {
            return Ok(());
        };
        let cause = format!(
            "A reply came from {}, which is not one of your addresses. Write from your usual one or, \
             to add that one, reply from it with: games",
            mail.from
        );
        let answer = Answer {
            about: proof.about,
            said: vec![cause],
            refused: true,
            notes: why.into_iter().collect(),
            ..Answer::default()
        };
        self.answer_unproved(mail, main, answer, Effect::None).await
    }

    /// Answers at the player's main address, within the caps on mail that anyone can cause.
    async fn answer_unproved(
        &self,
        mail: &Mail,
        to: &Address,
        answer: Answer,
        effect: Effect,
    ) -> Result<()> {
        let thread = self.moderator.keys().mac("unproved", &[&to.player.0.to_be_bytes()]);
        if !self.is_under_cap(&thread, effect).await?
            || !self.moderator.pay_for_unasked_mail(&to.email).await?
        {
            return Ok(());
        }
        let answer = Answer { in_reply_to: answerable_id(mail.message_id.clone()), ..answer };
        let writing = self.moderator.write(|work| {
            work.change.note_mail(&mail.id, &thread, effect, work.now);
            work.post(Some(to.player), Letter::Answer(answer.into()));
        });
        writing.await
    }

    /// The player's game whose tag, such as `[k3v9]`, is in a subject.
    async fn game_in_subject(&self, subject: &str, player: PlayerId) -> Result<Option<View>> {
        let subject = subject.to_ascii_lowercase();
        let tags = subject.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
        let is_tag =
            |tag: &&str| tag.len() >= TAG_LENGTH && tag.bytes().all(|c| c.is_ascii_alphanumeric());
        for tag in tags.filter(is_tag).take(3) {
            if let [game] = self.moderator.store().games_beginning(player, tag).await?[..] {
                return self.moderator.view(game, Some(player)).await.map(Some);
            }
        }
        Ok(None)
    }

    async fn only_awaited_game(&self, player: PlayerId) -> Result<Option<View>> {
        let mut games = self.moderator.store().games_of(player, Shelf::Running, 0, 2).await?;
        games.retain(|game| game.awaits(player));
        match &games[..] {
            [only] => self.moderator.view(only.id, Some(player)).await.map(Some),
            _ => Ok(None),
        }
    }
}

const NEEDS_GAME: &str = "That is for one game, and your mail answers none of ours. Reply to that game's mail, or to this one.";

/// A first mail often has its command in the subject, and only a greeting below.
fn in_body_or_subject(received: &Received, context: &Context) -> (Reading, Vec<String>) {
    let game = context.view.as_ref().map(View::game);
    let (reading, requests) = received.read_with_requests(context);
    let has_commands = |all: &[Instruction]| !all.is_empty();
    match (&reading.outcome, received.subject_words(game)) {
        (Outcome::Do(all) | Outcome::Ask(all, _), _) if has_commands(all) => (reading, requests),
        (_, Some(words)) => {
            let layout = Layout::of(&words, game);
            (layout.meaning(context), layout.requests())
        }
        (_, None) => (reading, requests),
    }
}
