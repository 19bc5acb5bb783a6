//! Commands that wait for `confirm` from an address that can be trusted.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{
    Mail,
    proof::{Proof, Request},
    run::{Errand, commands},
};
use crate::{
    mail::{Post, read::Typed},
    moderator::{About, AddressRequest, Joining, Letter, RequestId, Result, Work},
    store::{Effect, Email},
    table::{Command, MAX_COMMANDS, clock::DAY},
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
    pub about: About,
    pub turn: Option<u32>,
}

impl Post {
    /// Asks the player about commands that came with their token from an address that is not theirs.
    pub(super) async fn ask_about_alias(
        &self,
        mail: &Mail,
        proof: &Proof,
        lines: &[String],
    ) -> Result<()> {
        self.ask(mail, proof.pending(lines, Some(mail.from.clone()))).await
    }

    /// Asks about commands that came with no token, and so may be forged.
    pub(super) async fn ask_supposed_sender(&self, mail: &Mail, pending: Pending) -> Result<()> {
        let to = &pending.mailed;
        match self.may_ask(to).await? && self.moderator.pay_for_unasked_mail(to).await? {
            true => self.ask(mail, pending).await,
            false => Ok(()),
        }
    }

    pub(super) async fn ask(&self, mail: &Mail, mut pending: Pending) -> Result<()> {
        pending.lines.truncate(MAX_COMMANDS + 1);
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
        typed: Typed,
    ) -> Result<()> {
        let Some((id, request)) = proof.request.take() else { return Ok(()) };
        let is_confirm = |line: &String| Command::parse(line) == Ok(Command::Confirm);
        let confirms = matches!(&typed, Typed::Commands(lines) if lines.iter().any(is_confirm));
        // Someone whose mail is forwarded answers from the alias again, with the token just sent.
        let is_alias =
            matches!(&request, Request::Commands(p) if p.alias.as_ref() == Some(&mail.from));
        let is_known = proof.knows(&mail.from);
        let email = proof.mailed.clone();
        match (request, &typed) {
            (Request::Commands(mut pending), Typed::Commands(lines))
                if confirms && (is_known || is_alias) =>
            {
                pending.lines.extend(lines.iter().filter(|line| !is_confirm(line)).cloned());
                let errand = self.errand(mail, &proof).await?;
                self.run(&errand.confirming(id, pending.alias), &pending.lines).await
            }
            (Request::Address(request), _) if confirms && is_known => {
                self.confirm_address(mail, &proof, id, &request).await
            }
            // The token and the address prove as much as they would on any other mail.
            (_, Typed::Commands(_)) | (Request::Spent, _) if is_known => {
                self.run_typed(mail, &proof, typed).await
            }
            // It came from yet another address, which may be the only one that its owner sends from.
            (Request::Commands(pending), _) if confirms => {
                self.ask(mail, Pending { alias: Some(mail.from.clone()), ..pending }).await
            }
            (Request::Commands(_), _) if is_known || is_alias => {
                let again = Letter::Confirm { email, request: id };
                self.post_ask(mail, self.moderator.work(), &proof.mailed, again).await
            }
            (Request::Address(_), _) if is_known => {
                let again = Letter::Address { email, request: id };
                self.post_ask(mail, self.moderator.work(), &proof.mailed, again).await
            }
            _ => Ok(()),
        }
    }

    async fn confirm_address(
        &self,
        mail: &Mail,
        proof: &Proof,
        id: RequestId,
        request: &AddressRequest,
    ) -> Result<()> {
        let mut work = self.moderator.work();
        if let Some(Joining { from, into, .. }) = self.moderator.joining_for(request).await? {
            work.said.push(format!(
                "This address is that of {} already. To join {} to that account, open this link: {}",
                into.handle,
                from.handle,
                self.moderator.confirm_url(id)
            ));
            let errand = Errand::new(mail, proof, into.id);
            self.conclude(&errand, &mut work, Effect::Other);
            errand.answer(&mut work, About::Nothing, true, Vec::new());
            return self.moderator.commit(work).await;
        }
        let player = self.moderator.stage_address(&mut work, request).await?;
        if work.said.is_empty() {
            work.said.push("Your address is confirmed. To sign in, use a mailed link.".into());
        }
        let errand = Errand::new(mail, proof, player).confirming(id, None);
        self.conclude(&errand, &mut work, Effect::Progress);
        errand.answer(&mut work, About::Nothing, false, Vec::new());
        self.moderator.commit(work).await
    }
}

impl Proof {
    pub(super) fn pending(&self, lines: &[String], alias: Option<Email>) -> Pending {
        let mailed = self.addresses.first().map_or(&self.mailed, |main| &main.email).clone();
        Pending { mailed, alias, lines: lines.to_vec(), about: self.about, turn: self.turn }
    }
}

impl Pending {
    /// Whether it has a command that means nothing without a game, and no game.
    pub fn lacks_game(&self) -> bool {
        self.about == About::Nothing && self.commands().iter().any(needs_game)
    }

    pub fn commands(&self) -> Vec<Command> {
        commands(&self.lines).unwrap_or_default()
    }
}

pub fn needs_game(command: &Command) -> bool {
    use Command::*;
    command.is_for_table() || matches!(command, Say(_) | Mute | Unmute | Rematch | Show)
}
