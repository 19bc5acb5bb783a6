//! Works through the outbox.

use std::{collections::BTreeMap, sync::OnceLock, time::Duration};

use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Outlet, Post, Unsent, relay::PATIENCE};
use crate::{
    moderator::{Cause, Error, Letter, Result},
    store::{Awaited, Email, Queued},
    table::clock::{DAY, PROMPT_NOTICE},
};

const BATCH: usize = 64;
const CONNECTIONS: usize = 4;
/// No mail of a batch is begun after this, so that the whole batch ends within its lease.
const BATCH_TIME: Duration = Duration::from_secs(10);
/// For other nodes' letters, and for those that have come due again.
const POLL: Duration = Duration::from_millis(500);
/// A letter that is neither an answer nor a result is given up after this.
const LIFETIME: SignedDuration = DAY.saturating_mul(7);
/// Longer than any mail server goes on trying to deliver one mail.
const MEMORY: SignedDuration = DAY.saturating_mul(35);

enum Outcome {
    /// Sent, or no longer wanted.
    Done,
    Later,
    NotTried,
    NoSuchAddress(Email),
}

impl Post {
    /// Sends until `stop`, and then finishes the mails that are under way.
    pub async fn send_all(&self, stop: CancellationToken) {
        let (mut failing_since, mut swept) = (None, None::<Instant>);
        while !stop.is_cancelled() {
            let outcome = self.send_due(&stop).await;
            let pause = async {
                match outcome {
                    Ok(sent) => {
                        failing_since = None;
                        if sent == 0 {
                            timeout(POLL, self.moderator.letters_queued()).await.ok();
                        }
                    }
                    Err(error) => {
                        tracing::error!(%error, "mail cannot be sent; it is kept, and will be tried again");
                        let failing: &mut Instant = failing_since.get_or_insert_with(Instant::now);
                        sleep((failing.elapsed() / 4).clamp(POLL, Duration::from_secs(60))).await;
                    }
                }
            };
            stop.run_until_cancelled(pause).await;
            if swept.is_none_or(|at| at.elapsed() > Duration::from_secs(24 * 3600)) {
                let sweep =
                    self.moderator.write(|work| work.change.forget_mails_before(work.now - MEMORY));
                swept = sweep.await.ok().map(|()| Instant::now());
            }
        }
    }

    /// Deals with one batch of the letters that are due, and says how many there were.
    pub async fn send_due(&self, stop: &CancellationToken) -> Result<usize, String> {
        let (moderator, began) = (&self.moderator, Instant::now());
        let now = moderator.now();
        let due = moderator.store().lease_letters(now, now + BATCH_TIME + PATIENCE, BATCH).await;
        let due = due.map_err(|error| error.to_string())?;

        // One player's letters go in order, so that the last to arrive is the latest.
        let mut piles: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, queued) in due.iter().enumerate() {
            piles.entry(queued.player.ok_or(place)).or_default().push(place);
        }
        let relay_fault = OnceLock::new();
        let send_pile = async |pile: Vec<usize>| {
            let mut outcomes = Vec::new();
            for place in pile {
                let is_halted = relay_fault.get().is_some()
                    || stop.is_cancelled()
                    || began.elapsed() > BATCH_TIME;
                let outcome =
                    if is_halted { Ok(Outcome::NotTried) } else { self.send(&due[place]).await };
                outcomes.push((
                    place,
                    outcome.unwrap_or_else(|fault| {
                        relay_fault.get_or_init(|| fault);
                        Outcome::Later
                    }),
                ));
            }
            outcomes
        };
        let sending: Vec<_> = piles.into_values().map(&send_pile).collect();
        let outcomes: Vec<_> = stream::iter(sending).buffer_unordered(CONNECTIONS).concat().await;

        // What was sent must not go again only because the database is failing just now.
        while let Err(error) = self.settle(&due, &outcomes, relay_fault.get().is_some()).await {
            tracing::error!(%error, "cannot note which mails were sent; trying again");
            if stop.run_until_cancelled(sleep(4 * POLL)).await.is_none() {
                break;
            }
        }
        relay_fault.into_inner().map_or(Ok(due.len()), Err)
    }

    async fn settle(
        &self,
        due: &[Queued],
        outcomes: &[(usize, Outcome)],
        relay_failed: bool,
    ) -> Result<()> {
        let mut work = self.moderator.work();
        for (place, outcome) in outcomes {
            let queued = &due[*place];
            match outcome {
                Outcome::Done => {
                    work.change.remove_letter(queued);
                    let is_late = |awaited: &Awaited| awaited.since + PROMPT_NOTICE <= work.now;
                    if let Some(awaited) = queued.awaited.filter(is_late) {
                        work.change.start_clock_by(awaited, work.now);
                    }
                }
                Outcome::NotTried => work.change.put_off_letter(queued, queued.queued_at, false),
                // The whole outbox waits for the relay, so this letter need not wait longer.
                Outcome::Later if relay_failed => {
                    work.change.put_off_letter(queued, work.now, true)
                }
                Outcome::Later => {
                    work.change.put_off_letter(queued, retry_at(queued, work.now), true)
                }
                Outcome::NoSuchAddress(email) => {
                    work.change.remove_letter(queued);
                    self.moderator.note_dead_address(email).await?;
                }
            }
        }
        self.moderator.commit(work).await
    }

    /// The error is a fault of the relay, which holds up every letter.
    async fn send(&self, queued: &Queued) -> Result<Outcome, String> {
        let Some(letter) = self.moderator.open_letter(&queued.id, queued.sealed.clone()) else {
            tracing::error!("a letter in the outbox does not open, and is dropped");
            return Ok(Outcome::Done);
        };
        let is_kept =
            matches!(letter, Letter::Answer(_) | Letter::Notice { cause: Cause::Finished, .. });
        let later = match is_kept || self.moderator.now() < queued.queued_at + LIFETIME {
            true => Outcome::Later,
            false => Outcome::Done,
        };
        let (to, mail) = match self.encode(queued, &letter).await {
            Ok(Some(encoded)) => encoded,
            Err(error) if error.is_passing() => {
                tracing::error!(%error, "a mail cannot be written; it will be tried again");
                return Ok(Outcome::Later);
            }
            Ok(None) | Err(_) => return Ok(Outcome::Done),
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
        match sent {
            Ok(()) => Ok(Outcome::Done),
            Err(Unsent::Relay(fault)) => Err(fault),
            Err(error) => {
                // Relays repeat the address, which has no place in a log.
                let said = error.to_string().replace(to.as_str(), "…");
                tracing::warn!(error = said, "a mail was not sent");
                Ok(if matches!(error, Unsent::Deferred(_)) {
                    later
                } else {
                    Outcome::NoSuchAddress(to)
                })
            }
        }
    }

    async fn encode(&self, queued: &Queued, letter: &Letter) -> Result<Option<(Email, Vec<u8>)>> {
        let Some(draft) = self.draft(queued, letter).await? else { return Ok(None) };
        let (own, serial) = (self.own.clone(), queued.serial);
        let encoding = move || draft.message(&own, serial).map(|mail| Some((draft.to, mail)));
        let encoded = tokio::task::spawn_blocking(encoding).await;
        (encoded.unwrap_or_else(|panic| Err(panic.into())))
            .map_err(|error| Error::Damaged(format!("a mail could not be encoded: {error}")))
    }
}

/// A letter waits a quarter of its age, so that a short outage delays it little and a long one
/// costs few tries: at most an hour for its first week, and a day after that.
fn retry_at(queued: &Queued, now: Timestamp) -> Timestamp {
    let age = queued.queued_at.duration_until(now);
    let longest = if age < LIFETIME { SignedDuration::from_hours(1) } else { DAY };
    now + (age / 4).clamp(SignedDuration::from_secs(1), longest)
}
