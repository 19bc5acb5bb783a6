//! One try at sending one letter.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use jiff::{SignedDuration, Timestamp};

use super::{
    Outlet, Post, Unsent,
    backoff::pause_after,
    write::{Draft, Drafted},
};
use crate::{
    moderator::{Cause, Error, Letter, Result},
    store::{Awaited, Email, Queued},
    table::clock::DAY,
};

/// A letter that is refused for this long is given up, unless it is an answer or a result.
const LIFETIME: SignedDuration = DAY.saturating_mul(7);

pub(super) enum Outcome {
    Sent,
    /// It is no longer wanted, or is given up.
    Dropped,
    NoSuchAddress(Email),
    /// It waits for the digest that is due at this time.
    ForDigest(Timestamp),
    Later {
        due_at: Timestamp,
        was_tried: bool,
        /// Whether the cause lies with its player, whose clock then waits only so long for it.
        is_players_own: bool,
        /// The relay's refusal, if that may be a fault of the relay's.
        suspicion: Option<String>,
    },
    /// The relay takes no mail at all, for this reason.
    RelayFailed(String),
    NotTried,
}

impl Post {
    pub(super) async fn attempt(&self, queued: &Queued) -> Outcome {
        let Some(letter) = self.moderator.open_letter(&queued.id, queued.sealed.clone()) else {
            tracing::error!("a letter in the outbox does not open, and is dropped");
            return Outcome::Dropped;
        };
        // A panic over one letter must not stop all mail.
        let trying = AssertUnwindSafe(self.try_to_send(queued, &letter)).catch_unwind();
        match trying.await.unwrap_or_else(|_| Err(Error::Damaged("writing it panicked".into()))) {
            Ok(outcome) => outcome,
            Err(error) if !error.is_passing() => Outcome::Dropped,
            Err(error) => {
                tracing::error!(%error, "a mail cannot be written; it will be tried again");
                let is_damaged = matches!(error, Error::Damaged(_));
                self.later(queued, !is_damaged, is_damaged, None)
            }
        }
    }

    async fn try_to_send(&self, queued: &Queued, letter: &Letter) -> Result<Outcome> {
        let postage = self.moderator.postage(queued, letter).await?;
        if let Some(due_at) = self.moderator.affordable_at(&postage) {
            return Ok(Outcome::Later {
                due_at,
                was_tried: false,
                is_players_own: true,
                suspicion: None,
            });
        }
        let (Draft { to, tells_of, .. }, mail) = match self.draft(queued, letter).await? {
            Drafted::Mail(draft) => self.encode(*draft, queued.serial).await?,
            Drafted::Unwanted => return Ok(Outcome::Dropped),
            Drafted::ForDigest(due_at) => return Ok(Outcome::ForDigest(due_at)),
        };
        let sent = match (&self.outlet, to.as_str().parse()) {
            (Outlet::Relay(relay), Ok(address)) => {
                relay.send(self.own.address(), &address, &mail).await
            }
            (Outlet::Relay(_), Err(_)) => Err(Unsent::NoSuchAddress("it is malformed".into())),
            (Outlet::Local(mailbox), _) => {
                mailbox.keep(mail);
                Ok(())
            }
        };
        let Err(error) = sent else {
            self.backoff.lock().note_taken();
            self.moderator.pay(&postage);
            self.note_told(&tells_of).await;
            return Ok(Outcome::Sent);
        };
        Ok(self.after_refusal(queued, letter, to, error))
    }

    fn after_refusal(&self, queued: &Queued, letter: &Letter, to: Email, error: Unsent) -> Outcome {
        let (now, mut backoff) = (self.moderator.now(), self.backoff.lock());
        let is_players_own = match &error {
            Unsent::Relay(_) => {
                backoff.note_failure(now);
                false
            }
            Unsent::Unclear(_) => {
                backoff.note_unclear(to.clone(), now);
                queued.awaited.is_some_and(|awaited| backoff.is_singled_out(awaited, now))
            }
            Unsent::Mailbox(_) | Unsent::NoSuchAddress(_) => true,
        };
        if backoff.is_failing() && !is_players_own {
            tracing::error!(%error, "mail cannot be sent; it is kept, and will be tried again");
            return Outcome::RelayFailed(error.to_string());
        }
        tracing::warn!(%error, "a mail was not sent");
        let is_kept =
            matches!(letter, Letter::Answer(_) | Letter::Notice { cause: Cause::Finished, .. });
        match error {
            Unsent::NoSuchAddress(_) => Outcome::NoSuchAddress(to),
            _ => {
                let suspicion = (!is_players_own).then(|| error.to_string());
                self.later(queued, is_kept, is_players_own, suspicion)
            }
        }
    }

    /// A letter waits longer as it ages: at most an hour in its first week or while a clock waits for
    /// it, and otherwise a day.
    fn later(
        &self,
        queued: &Queued,
        is_kept: bool,
        is_players_own: bool,
        suspicion: Option<String>,
    ) -> Outcome {
        let now = self.moderator.now();
        let age = queued.queued_at.duration_until(now);
        // If it were dropped, that clock would start with its player untold.
        let holds_clock = queued.awaited.is_some() && !is_players_own;
        let longest = match age < LIFETIME || holds_clock {
            true => SignedDuration::from_hours(1),
            false if is_kept => DAY,
            false => return Outcome::Dropped,
        };
        Outcome::Later {
            due_at: now + pause_after(age).min(longest),
            was_tried: true,
            is_players_own,
            suspicion,
        }
    }

    /// If this fails, those turns' notices call for a second digest.
    async fn note_told(&self, turns: &[Awaited]) {
        let writing = self.moderator.write(|work| {
            turns.iter().for_each(|&awaited| work.change.note_told_in_digest(awaited, work.now));
        });
        if let Err(error) = writing.await {
            tracing::error!(%error, "cannot note what a digest has told of");
        }
    }

    async fn encode(&self, draft: Draft, serial: i64) -> Result<(Draft, Vec<u8>)> {
        let own = self.own.clone();
        let encoding = move || draft.message(&own, serial).map(|mail| (draft, mail));
        let encoded = tokio::task::spawn_blocking(encoding).await;
        (encoded.unwrap_or_else(|panic| Err(panic.into())))
            .map_err(|error| Error::Damaged(format!("a mail could not be encoded: {error}")))
    }
}
