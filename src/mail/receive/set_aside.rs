//! What becomes of a mail whose handling fails: it is tried again, or kept for the operator.

use jiff::SignedDuration;

use super::{errand::answerable_id, readers};
use crate::{
    mail::{Delivery, Fate, Post, TryLater, read::Received},
    moderator::{Answer, Error, Letter, Result},
    store::{Effect, Email, StoreError},
    table::{PlayerId, clock::DAY},
};

/// How much of a mail is kept. That holds its headers and what was typed.
const MAX_KEPT: usize = 256 * 1024;
/// A fault that may be the mail's own counts as that after so many tries, over so long.
const TRIES: usize = 3;
const PATIENCE: SignedDuration = SignedDuration::from_mins(10);
/// This ends an exchange with a responder whose every mail is set aside.
const DAILY_ANSWERS: usize = 5;

/// The start of a mail and its envelope, kept while the mail is handled in case that fails.
pub struct Excerpt(Delivery);

impl Excerpt {
    pub fn of(delivery: &Delivery) -> Self {
        let raw = delivery.raw[..delivery.raw.len().min(MAX_KEPT)].to_vec();
        Self(Delivery { raw, recipients: delivery.recipients.clone(), ..*delivery })
    }
}

impl Post {
    /// `error` must be one that may be logged.
    pub(super) async fn after_failure(
        &self,
        mail: Excerpt,
        error: Error,
    ) -> Result<Fate, TryLater> {
        let id = self.moderator.keys().mac("set-aside", &[&mail.0.raw]);
        let is_hopeless = match &error {
            Error::Store(StoreError::Full | StoreError::Locked | StoreError::Unreachable(_)) => {
                false
            }
            Error::Damaged(_) | Error::Store(StoreError::Malformed(_)) => true,
            // A failing disk gives the same errors as a statement that can never work.
            _ => self.keeps_failing(&id).await.unwrap_or(false),
        };
        if !is_hopeless {
            return Err(TryLater(error.to_string()));
        }
        match self.set_aside(mail, &id, &error.to_string()).await {
            Ok(()) | Err(Error::AlreadyDone) => Ok(Fate::Kept),
            Err(error) => Err(TryLater(error.for_log())),
        }
    }

    /// Counts a failure of the mail with this `id`, and says whether it has had its tries.
    async fn keeps_failing(&self, id: &[u8]) -> Result<bool> {
        let mut work = self.moderator.work();
        let (tries, first) = self.moderator.store().mails_in_thread(id).await?;
        if tries >= TRIES {
            return Ok(first.is_some_and(|first| first + PATIENCE <= work.now));
        }
        work.change.note_mail(&rand::random::<[u8; 32]>(), id, Effect::None, work.now);
        self.moderator.commit(work).await.map(|()| false)
    }

    async fn set_aside(&self, Excerpt(mail): Excerpt, id: &[u8], reason: &str) -> Result<()> {
        let (moderator, mut work) = (&self.moderator, self.moderator.work());
        let raw = mail.raw.clone();
        // This may fail as the handling did, and the mail is then kept without an answer.
        let sender = self.proved_sender(mail).await.ok().flatten();
        let player = sender.as_ref().map(|(player, _)| *player);
        moderator.stage_set_aside(&mut work, id, player, reason, &raw);
        if let Some((player, in_reply_to)) = sender {
            let thread = moderator.keys().mac("set-aside thread", &[&player.0.to_be_bytes()]);
            let answers = moderator.store().mails_in_a_row(&thread, Effect::None, work.now - DAY);
            if answers.await? < DAILY_ANSWERS {
                work.change.note_mail(id, &thread, Effect::None, work.now);
                work.post(Some(player), apology(in_reply_to));
            }
        }
        moderator.commit(work).await?;
        tracing::error!(
            reason,
            "a mail cannot be handled, and is set aside; see `sealpost status`"
        );
        Ok(())
    }

    /// The player who wrote a mail, and its `Message-ID`, if it is from their own address and has
    /// their token. This loads no game, since that may be what fails.
    async fn proved_sender(&self, mail: Delivery) -> Result<Option<(PlayerId, Option<String>)>> {
        let Delivery { raw, recipients, null_sender, .. } = mail;
        let received = readers::run(raw.len(), move || Received::parse(&raw)).await?;
        let Some(mut received) = received.filter(|mail| mail.machine.is_none() && !null_sender)
        else {
            return Ok(None);
        };
        received.recipients.extend(recipients);
        let Some(from) = received.from.as_deref().and_then(|from| from.parse::<Email>().ok())
        else {
            return Ok(None);
        };
        let Some(address) = self.moderator.store().address(&from).await? else { return Ok(None) };
        let addresses = self.moderator.addresses(address.player).await?;
        for token in self.tokens(&received) {
            if self.mailed_address(&token, address.player, &addresses).await?.is_some() {
                return Ok(Some((address.player, answerable_id(received.message_id))));
            }
        }
        Ok(None)
    }
}

fn apology(in_reply_to: Option<String>) -> Letter {
    let said = [
        "Your mail could not be handled, because of a fault of this server.",
        "It has been set aside for the server's operator, and will not be tried again. Look at the \
         game's page to see how it stands, and move there if you can.",
    ];
    Letter::Answer(Box::new(Answer {
        said: said.map(String::from).into(),
        in_reply_to,
        ..Answer::default()
    }))
}
