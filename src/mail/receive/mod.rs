//! The one handler behind every way in: who sent a mail, what they typed, and what comes of it.

mod confirm;
mod machines;
mod proof;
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
    read::{IsCommand, Machine, Received, Typed},
};
use crate::{
    games::Game,
    moderator::{About, Error, Result},
    store::{Address, Delivery::Bounced, Email},
    table::Command,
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
        if let Some(machine) = received.machine.take().or(null_sender.then_some(Machine::Other)) {
            return self.heed_machine(&received, machine).await;
        }
        let Some(from) = received.from.as_deref().and_then(|from| from.parse::<Email>().ok())
        else {
            return Ok(Fate::Kept);
        };
        match self.prove(self.tokens(&received), Some(&from)).await? {
            Some(proof) => {
                let (mail, typed) =
                    self.read((from, received), proof.game, Received::typed).await?;
                self.handle_reply(&mail, proof, typed).await.map(|()| Fate::Handled)
            }
            // Its sender is probably forged, so an answer would go to someone who never wrote.
            None if is_junk || received.is_junk => Ok(Fate::Kept),
            None => match self.handle_unproved(from, received).await {
                Err(error) if !error.is_passing() => Ok(Fate::Kept),
                outcome => outcome,
            },
        }
    }

    async fn handle_reply(&self, mail: &Mail, mut proof: Proof, typed: Typed) -> Result<()> {
        let is_back = |main: &&Address| main.delivery == Bounced && main.email == mail.from;
        if let Some(main) = proof.addresses.first().filter(is_back) {
            let shown = if let About::Game(id) = proof.about { Some(id) } else { None };
            proof.news = self.moderator.end_bounces(main.player, shown).await?;
        }
        match (&typed, proof.knows(&mail.from)) {
            _ if proof.request.is_some() => self.handle_confirmation(mail, proof, typed).await,
            (Typed::Commands(lines), false) => self.ask_about_alias(mail, &proof, lines).await,
            (_, false) => Ok(()),
            (_, true) => self.run_typed(mail, &proof, typed).await,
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

    /// Reads a mail's text, off the async threads, knowing which lines are commands in `game`.
    async fn read(
        &self,
        (from, received): (Email, Received),
        game: Option<&'static Game>,
        read: impl FnOnce(&Received, IsCommand) -> Typed + Send + 'static,
    ) -> Result<(Mail, Typed)> {
        let reading = readers::run(received.text_len(), move || {
            (read(&received, &|line| Command::recognise(line, game).is_some()), received)
        });
        let (typed, received) = reading.await?;
        let commands = if let Typed::Commands(lines) = &typed { &lines[..] } else { &[] };
        let id = self.identify(&received, commands);
        Ok((Mail { from, id, message_id: received.message_id }, typed))
    }
}
