//! The one handler behind every way in: who sent a mail, what they typed, and what comes of it.

mod confirm;
mod errand;
mod letters;
mod lists;
mod machines;
mod proof;
mod questions;
mod readers;
mod recognise;
mod run;
mod set_aside;
mod unproved;

use std::panic::AssertUnwindSafe;

pub(super) use confirm::Pending;
use futures_util::FutureExt;
use proof::Proof;
use set_aside::Excerpt;

use super::{
    Delivery, Fate, Inbox, Post, TryLater,
    read::{Context, Machine, Outcome, Received},
};
use crate::{
    moderator::{About, Error, Result},
    store::{Address, Delivery::Bounced, Email},
    table::{PlayerId, View},
};

/// A mail from a person.
struct Mail {
    from: Email,
    /// The same for each delivery of it, to whichever of our addresses.
    id: [u8; 32],
    message_id: Option<String>,
}

impl Inbox for Post {
    fn accepts(&self, recipient: &str) -> bool {
        self.own.tag_of(recipient).is_some()
    }

    async fn receive(&self, delivery: Delivery) -> Result<Fate, TryLater> {
        let excerpt = Excerpt::of(&delivery);
        let outcome = AssertUnwindSafe(self.handle(delivery)).catch_unwind().await;
        match outcome.unwrap_or_else(|_| Err(Error::Damaged("its handling panicked".into()))) {
            Ok(fate) => Ok(fate),
            Err(error) if error.is_passing() => self.after_failure(excerpt, error).await,
            // It came before, or there is nobody to answer, as for a closed account.
            Err(_) => Ok(Fate::Handled),
        }
    }
}

impl Post {
    async fn handle(&self, delivery: Delivery) -> Result<Fate> {
        let Delivery { raw, mut recipients, null_sender, is_junk } = delivery;
        let Some(mut received) = readers::run(raw.len(), move || Received::parse(&raw)).await?
        else {
            return Ok(Fate::Kept);
        };
        recipients.append(&mut received.recipients);
        received.recipients = recipients;
        let may_be_machine = match received.machine.take() {
            Some(Machine::Perhaps) => true,
            Some(machine) => return self.heed_machine(&received, machine).await,
            None => null_sender,
        };
        let from = received.from.as_deref().and_then(|from| from.parse::<Email>().ok());
        match (self.prove(self.tokens(&received), from.as_ref()).await?, from) {
            (Some(proof), Some(from)) => self
                .handle_reply(from, received, proof, may_be_machine)
                .await
                .map(|()| Fate::Handled),
            // A junk mail's sender is probably forged, so an answer would go to someone who never wrote.
            (None, Some(from)) if !(may_be_machine || is_junk || received.is_junk) => {
                match self.handle_unproved(from, received).await {
                    Err(error) if error.is_passing() => Err(error),
                    _ => Ok(Fate::Kept),
                }
            }
            _ if may_be_machine => self.heed_machine(&received, Machine::Other).await,
            _ => Ok(Fate::Kept),
        }
    }

    /// A mail that `may_be_machine` is a person's if it comes from the player and asks for something.
    async fn handle_reply(
        &self,
        from: Email,
        received: Received,
        mut proof: Proof,
        may_be_machine: bool,
    ) -> Result<()> {
        let mut context = Context { turn: proof.turn, ..Context::default() };
        if let Some(player) = proof.player() {
            context.notation = self.moderator.active_player(player).await?.notation;
            context.view = self.view_about(proof.about, player).await?;
        }
        let (received, sections, requests) = self.read_by_game(received, &proof, &context).await?;
        let view = context.view.clone();
        let (received, reading, requests) = match sections.is_empty() {
            true => {
                let reading = readers::run(received.text_len(), move || {
                    let (reading, requests) = received.read_with_requests(&context);
                    (received, Some(reading), requests)
                });
                reading.await?
            }
            false => (received, None, requests),
        };
        let (is_known, mail) = (proof.knows(&from), self.identified(from, received, &requests));
        let asks_nothing = reading
            .as_ref()
            .is_some_and(|it| matches!(it.outcome, Outcome::Nothing(_) | Outcome::MaybeYes));
        let is_our_own = self.own.tag_of(mail.from.as_str()).is_some();
        if may_be_machine && asks_nothing || !is_known && (may_be_machine || is_our_own) {
            return Ok(());
        }

        let is_back = |main: &&Address| main.delivery == Bounced && main.email == mail.from;
        if let Some(main) = proof.addresses.first().filter(is_back) {
            proof.news = self.moderator.end_bounces(main.player, proof.about.game()).await?;
        }
        match reading {
            Some(reading) if proof.request.is_some() => {
                self.handle_confirmation(&mail, proof, reading, view.as_ref()).await
            }
            reading if !is_known => {
                self.handle_alias(&mail, &proof, reading.map(|it| it.outcome)).await
            }
            Some(reading) => self.act_on(&mail, &proof, reading, view.as_ref()).await,
            None => self.run_sections(&mail, &proof, sections).await,
        }
    }

    async fn view_about(&self, about: About, player: PlayerId) -> Result<Option<View>> {
        match about.game() {
            Some(game) => self.moderator.view(game, Some(player)).await.map(Some),
            None => Ok(None),
        }
    }

    /// Names a mail by what is the same in each copy of it. That leaves out its whole text, to which
    /// a gateway may add, but not the commands, since some programs use a `Message-ID` twice. It is
    /// a keyed hash because they may be a secret with few possible values.
    fn identify(&self, mail: &Received, commands: &[String]) -> [u8; 32] {
        let headers = [&mail.from, &mail.message_id].into_iter().flatten().chain([&mail.date]);
        let parts = headers.chain(&mail.in_reply_to).chain(commands).map(String::as_bytes);
        self.moderator.keys().mac("inbound", &parts.collect::<Vec<_>>())
    }

    fn identified(&self, from: Email, received: Received, requests: &[String]) -> Mail {
        Mail { from, id: self.identify(&received, requests), message_id: received.message_id }
    }
}
