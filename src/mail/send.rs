//! Works through the outbox.

use std::{collections::BTreeMap, sync::atomic::Ordering, time::Duration};

use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Post, attempt::Outcome, relay::PATIENCE};
use crate::{
    moderator::Result,
    store::{Awaited, Fact, Queued},
    table::clock::{DAY, PROMPT_NOTICE},
};

const BATCH: usize = 64;
const CONNECTIONS: usize = 4;
/// No mail of a batch is begun after this, so that the whole batch ends within its lease.
const BATCH_TIME: Duration = Duration::from_secs(10);
/// For other nodes' letters, and for those that have come due again.
const POLL: Duration = Duration::from_millis(500);
/// Longer than any mail server goes on trying to deliver one mail.
const MEMORY: SignedDuration = DAY.saturating_mul(35);

impl Post {
    /// Sends until `stop`, and then finishes the mails that are under way.
    pub async fn send_all(&self, stop: CancellationToken) {
        let mut swept = None::<Instant>;
        while !stop.is_cancelled() {
            let outcome = self.send_due(&stop).await;
            let pause = async {
                match outcome {
                    Ok(0) => _ = timeout(POLL, self.moderator.letters_queued()).await,
                    Ok(_) => {}
                    Err(error) => {
                        tracing::error!(%error, "the outbox cannot be read; trying again");
                        sleep(4 * POLL).await;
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

    /// Deals with one batch of the letters that are due, and says how many there were. A relay that
    /// is failing is tried with one letter, after a pause.
    pub async fn send_due(&self, stop: &CancellationToken) -> Result<usize> {
        let (moderator, began) = (&self.moderator, Instant::now());
        let now = moderator.now();
        if self.backoff.lock().is_paused(now) {
            return Ok(0);
        }
        let limit = if self.backoff.lock().is_failing() { 1 } else { BATCH };
        let due = moderator.store().lease_letters(now, now + BATCH_TIME + PATIENCE, limit).await?;

        // One player's letters go in order, so that the last to arrive is the latest.
        let mut piles: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, queued) in due.iter().enumerate() {
            piles.entry(queued.player.ok_or(place)).or_default().push(place);
        }
        let send_pile = async |pile: Vec<usize>| {
            let mut outcomes = Vec::new();
            for place in pile {
                let is_halted = self.backoff.lock().is_paused(moderator.now())
                    || stop.is_cancelled()
                    || began.elapsed() > BATCH_TIME;
                let outcome =
                    if is_halted { Outcome::NotTried } else { self.attempt(&due[place]).await };
                outcomes.push((place, outcome, moderator.now()));
            }
            outcomes
        };
        let sending: Vec<_> = piles.into_values().map(&send_pile).collect();
        let outcomes: Vec<_> = stream::iter(sending).buffer_unordered(CONNECTIONS).concat().await;

        // What was sent must not go again only because the database is failing just now.
        while let Err(error) = self.settle(&due, &outcomes).await {
            tracing::error!(%error, "cannot note which mails were sent; trying again");
            if stop.run_until_cancelled(sleep(4 * POLL)).await.is_none() {
                break;
            }
        }
        Ok(due.len())
    }

    /// Stores what came of each letter, and at what time.
    async fn settle(&self, due: &[Queued], outcomes: &[(usize, Outcome, Timestamp)]) -> Result<()> {
        let mut work = self.moderator.work();
        let (mut fault, mut suspected, mut was_taken) = (None, None, false);
        for (place, outcome, at) in outcomes {
            let queued = &due[*place];
            match outcome {
                Outcome::NotTried => work.change.put_off_letter(queued, queued.queued_at, false),
                Outcome::ForDigest(due_at) => work.change.hold_for_digest(queued, *due_at),
                Outcome::RelayFailed(why) => {
                    // To the back, in case the relay would take the others.
                    work.change.put_off_letter(queued, work.now, true);
                    fault = Some(why);
                }
                &Outcome::Later { due_at, was_tried, is_players_own, ref suspicion } => {
                    suspected = suspected.or(suspicion.as_ref());
                    work.change.put_off_letter(queued, due_at, was_tried);
                    if let Some(awaited) = queued.awaited.filter(|_| is_players_own) {
                        work.change
                            .start_clock_by(awaited, self.moderator.end_of_credit(awaited).await);
                    }
                }
                Outcome::Sent | Outcome::Dropped | Outcome::NoSuchAddress(_) => {
                    if let Outcome::NoSuchAddress(email) = outcome {
                        self.moderator.note_dead_address(email).await?;
                    }
                    was_taken |= matches!(outcome, Outcome::Sent);
                    work.change.remove_letter(queued);
                    let is_late = |awaited: &Awaited| awaited.since + PROMPT_NOTICE <= *at;
                    if let Some(awaited) = queued.awaited.filter(is_late) {
                        work.change.start_clock_by(awaited, *at);
                    }
                }
            }
        }

        // On a small server the relay may refuse all mail, and that be only a letter or two.
        let fault = fault.or(suspected.filter(|_| !was_taken));
        let is_mended = fault.is_none() && was_taken && self.may_have_fault.load(Ordering::SeqCst);
        if let Some(why) = fault {
            self.may_have_fault.store(true, Ordering::SeqCst);
            work.change.establish(Fact::RelayFailingSince, &work.now.to_string());
            work.change.set_fact(Fact::RelayFault, why.clone());
        } else if is_mended {
            work.change.remove_fact(Fact::RelayFailingSince);
            work.change.remove_fact(Fact::RelayFault);
        }
        self.moderator.commit(work).await?;
        self.may_have_fault.fetch_and(!is_mended, Ordering::SeqCst);
        Ok(())
    }
}
