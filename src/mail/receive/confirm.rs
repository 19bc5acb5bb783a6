//! Commands that wait for `confirm` from an address that can be trusted.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{
    Mail,
    errand::Errand,
    proof::{Proof, Request},
    run::commands,
};
use crate::{
    mail::{
        Post,
        read::{Instruction, Outcome, Reading},
    },
    moderator::{About, AddressRequest, Joining, Letter, RequestId, Result, Work},
    store::{Effect, Email},
    table::{Command, MAX_COMMANDS, View, clock::DAY},
};

const LIFETIME: SignedDuration = DAY.saturating_mul(14);
/// The mails that ask an address to confirm, in a day in which it confirms none.
const DAILY_ASKS: usize = 5;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pending {
    /// The address that is asked.
    pub mailed: Email,
    /// The unknown address that the commands came from, with a good token.
    pub alias: Option<Email>,
    pub lines: Vec<String>,
    /// The same for people.
    #[serde(default)]
    shown: Vec<String>,
    pub about: About,
    pub turn: Option<u32>,
}

impl Post {
    /// Asks about commands that came with no token, and so may be forged.
    pub(super) async fn ask_supposed_sender(&self, mail: &Mail, pending: Pending) -> Result<()> {
        let to = &pending.mailed;
        match self.may_ask(to).await? && self.moderator.pay_for_unasked_mail(to).await? {
            true => self.ask(mail, pending).await,
            false => Ok(()),
        }
    }

    pub(super) async fn ask(&self, mail: &Mail, pending: Pending) -> Result<()> {
        let mut work = self.moderator.work();
        let request = self.moderator.stage_request(&mut work, &pending, LIFETIME);
        let letter = Letter::Confirm { email: pending.mailed.clone(), request };
        self.post_ask(mail, work, &pending.mailed, letter).await
    }

    async fn post_ask(
        &self,
        mail: &Mail,
        mut work: Work,
        to: &Email,
        letter: Letter,
    ) -> Result<()> {
        if !self.may_ask(to).await? {
            return Ok(());
        }
        work.change.note_mail(&mail.id, &self.asks_of(to), Effect::None, work.now);
        work.post(None, letter);
        self.moderator.commit(work).await
    }

    async fn may_ask(&self, address: &Email) -> Result<bool> {
        let (thread, since) = (self.asks_of(address), self.moderator.now() - DAY);
        Ok(self.moderator.store().mails_in_a_row(&thread, Effect::None, since).await? < DAILY_ASKS)
    }

    /// The thread in which the mails that ask an address are counted.
    pub(super) fn asks_of(&self, address: &Email) -> [u8; 32] {
        self.moderator.keys().mac("thread", &[address.as_str().as_bytes()])
    }

    /// Handles the reply to a mail that asked for `confirm`.
    pub(super) async fn handle_confirmation(
        &self,
        mail: &Mail,
        mut proof: Proof,
        reading: Reading,
        view: Option<&View>,
    ) -> Result<()> {
        let Some((id, request)) = proof.request.take() else { return Ok(()) };
        let is_confirm = |it: &Instruction| Command::parse(&it.text) == Ok(Command::Confirm);
        let (confirms, more) = match &reading.outcome {
            Outcome::Do(all) => {
                (all.iter().any(is_confirm), all.iter().filter(|it| !is_confirm(it)).collect())
            }
            Outcome::Yes(all) => (true, all.iter().collect()),
            _ => (false, Vec::new()),
        };
        let has_commands = matches!(&reading.outcome, Outcome::Do(all) | Outcome::Ask(all, _) if !all.iter().any(is_confirm));
        // Someone whose mail is forwarded answers from the alias again, with the token just sent.
        let is_alias =
            matches!(&request, Request::Commands(p) if p.alias.as_ref() == Some(&mail.from));
        let is_known = proof.knows(&mail.from);
        let email = proof.mailed.clone();
        match request {
            Request::Commands(mut pending) if confirms && (is_known || is_alias) => {
                let mut errand = self.errand(mail, &proof).await?;
                let added: Vec<String> = more.iter().map(|it| it.text.clone()).collect();
                pending.lines.extend(added.iter().cloned());
                pending.shown.extend(more.iter().map(|it| it.shown.clone()));
                // The mail that asked may have been forwarded, and it asked only about what it showed.
                if self
                    .first_to_confirm(&errand, &commands(&added).unwrap_or_default())
                    .await?
                    .is_some()
                {
                    return self.ask(mail, pending).await;
                }
                (errand.confirms, errand.alias) = (Some(id), pending.alias);
                errand.answer.passed_over = reading.passed_over;
                self.run(errand, &pending.lines).await
            }
            Request::Address(request) if confirms && is_known => {
                self.confirm_address(mail, &proof, id, &request).await
            }
            // The token and the address prove as much as they would on any other mail.
            _ if is_known && (has_commands || matches!(request, Request::Spent)) => {
                self.act_on(mail, &proof, reading, view).await
            }
            // It came from yet another address, which may be the only one that its owner sends from.
            Request::Commands(pending) if confirms => {
                self.ask(mail, Pending { alias: Some(mail.from.clone()), ..pending }).await
            }
            Request::Commands(_) if is_known || is_alias => {
                let again = Letter::Confirm { email, request: id };
                self.post_ask(mail, self.moderator.work(), &proof.mailed, again).await
            }
            Request::Address(_) if is_known => {
                let again = Letter::Address { email, request: id };
                self.post_ask(mail, self.moderator.work(), &proof.mailed, again).await
            }
            _ => {
                self.handle_alias(mail, &proof, Some(reading.outcome).filter(|_| has_commands))
                    .await
            }
        }
    }

    async fn confirm_address(
        &self,
        mail: &Mail,
        proof: &Proof,
        id: RequestId,
        request: &AddressRequest,
    ) -> Result<()> {
        if let Some(Joining { from, into, .. }) = self.moderator.joining_for(request).await? {
            let why = format!(
                "This address is that of {} already. To join {} to that account, open this link: {}",
                into.handle,
                from.handle,
                self.moderator.confirm_url(id)
            );
            return self.refuse(Errand::new(mail, proof, into.id), Effect::Other, why).await;
        }
        let mut work = self.moderator.work();
        let player = self.moderator.stage_address(&mut work, request).await?;
        if work.said.is_empty() {
            work.said.push("Your address is confirmed. To sign in, use a mailed link.".into());
        }
        let mut errand = Errand::new(mail, proof, player);
        errand.confirms = Some(id);
        self.conclude(&errand, &mut work, Effect::Progress);
        self.post_answer(&errand, &mut work, About::Nothing);
        self.moderator.commit(work).await
    }
}

impl Proof {
    pub(super) fn pending(&self, instructions: &[Instruction], alias: Option<Email>) -> Pending {
        let mailed = self.addresses.first().map_or(&self.mailed, |main| &main.email).clone();
        Pending { alias, ..Pending::new(mailed, instructions, self.about, self.turn) }
    }
}

impl Pending {
    pub fn new(
        mailed: Email,
        instructions: &[Instruction],
        about: About,
        turn: Option<u32>,
    ) -> Self {
        let kept = instructions.iter().take(MAX_COMMANDS + 1);
        let (lines, shown) = kept.map(|it| (it.text.clone(), it.shown.clone())).unzip();
        Self { mailed, alias: None, lines, shown, about, turn }
    }

    /// Its commands for people, one to a line.
    pub fn shown(&self) -> String {
        if self.shown.len() == self.lines.len() { &self.shown } else { &self.lines }.join("\n")
    }

    /// Whether it has a command that means nothing without a game, and no game.
    pub fn lacks_game(&self) -> bool {
        self.about == About::Nothing && self.commands().iter().any(Command::needs_game)
    }

    pub fn commands(&self) -> Vec<Command> {
        commands(&self.lines).unwrap_or_default()
    }
}
