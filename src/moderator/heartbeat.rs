//! The heartbeat: a write every few seconds, whose gaps are the outages that clocks get back.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use jiff::{SignedDuration, Timestamp};

use tokio::sync::Mutex;

use super::{Moderator, Result, repeats::PostInHand};
use crate::{store::Fact, table::clock::LONGEST_GAP};

const PERIOD: SignedDuration = SignedDuration::from_secs(5);
/// How soon a jump of the system clock is seen.
const POLL: Duration = Duration::from_millis(500);
/// A mailbox is read twice a minute. After this long without, it cannot be read.
const MAILBOX_PATIENCE: SignedDuration = SignedDuration::from_secs(90);

#[derive(Default)]
pub(super) struct Heartbeat {
    /// How many of the store's failures lie within a stored outage.
    failures_noted: AtomicU64,
    /// Locked for each beat, and holds the time of this node's last.
    beating: Mutex<Timestamp>,
}

impl Moderator {
    /// Beats for as long as it is polled.
    pub(super) async fn keep_beating(&self) {
        let mut last = self.now();
        loop {
            tokio::time::sleep(POLL).await;
            if last.duration_until(self.now()).abs() >= PERIOD {
                last = self.now();
                self.limits.sweep();
                self.budgets.sweep(last);
                if let Err(error) = self.beat().await {
                    tracing::warn!(%error, "the heartbeat could not be stored");
                }
            }
        }
    }

    /// Gives back to every clock the time since a server last ran. Call it before serving.
    pub async fn give_back_downtime(&self) -> Result<()> {
        // With no other node, even the shortest gap was an outage.
        self.beat_after(if self.store.is_shared() { LONGEST_GAP } else { SignedDuration::ZERO })
            .await
    }

    /// Notes that the server works now, and stores any outage since it last did.
    pub async fn beat(&self) -> Result<()> {
        self.beat_after(LONGEST_GAP).await
    }

    /// Stores the outage of a database that has failed this node, however briefly: it may have
    /// refused a move that was in time. Call it before judging that a seat is late.
    pub(super) async fn give_back_failures(&self) -> Result<()> {
        if self.store.failures() > self.heartbeat.failures_noted.load(Ordering::SeqCst) {
            PostInHand::apart(self.beat()).await?;
        }
        Ok(())
    }

    /// Keeps this node from beating and from ringing timers, for a test that moves its clock.
    pub async fn hold_time(&self) -> impl Sized {
        (self.ringing.lock().await, self.heartbeat.beating.lock().await)
    }

    async fn beat_after(&self, longest_gap: SignedDuration) -> Result<()> {
        let mut own_last = self.heartbeat.beating.lock().await;
        let mut attempts = self.attempts(None).await;
        loop {
            let outcome = self.try_beat(&mut own_last, longest_gap).await;
            if !attempts.again(&outcome) {
                return outcome;
            }
        }
    }

    async fn try_beat(&self, own_last: &mut Timestamp, longest_gap: SignedDuration) -> Result<()> {
        let failures = self.store.failures();
        let has_failed = failures > self.heartbeat.failures_noted.load(Ordering::SeqCst);
        let last: Option<Timestamp> = self.store.fact(Fact::AliveAt).await?;
        let unread_since = self.mailbox_unread_since().await?.filter(|_| self.config.reads_mailbox);

        let mut work = self.work();
        let now = work.now;
        // What this node has in memory is outdated too, whichever node turns the stored times back.
        if std::mem::replace(own_last, now).duration_until(now) < -LONGEST_GAP {
            self.budgets.clear();
            self.tables.clear();
        }
        let gap = last.map_or(SignedDuration::ZERO, |last| last.duration_until(now));
        let is_put_back = gap < -LONGEST_GAP;
        work.change.set_heartbeat(last, now);
        work.change.drop_expired_requests(now);
        work.change.drop_expired_answers(now);
        if is_put_back {
            work.change.turn_back_times(-gap, now);
            work.wakes_timers = true;
        } else if gap > longest_gap || has_failed && gap.is_positive() {
            work.change.add_outage(now - gap..now);
        }
        match unread_since {
            Some(since) if now.duration_until(since) > LONGEST_GAP => {
                work.change.set_time(Fact::MailboxWantedSince, now);
                work.change.remove_fact(Fact::MailboxReadAt);
            }
            Some(since) if since.duration_until(now) > MAILBOX_PATIENCE => {
                work.change.add_unread_mailbox(since..now)
            }
            _ => {}
        }
        self.commit(work).await?;
        self.heartbeat.failures_noted.fetch_max(failures, Ordering::SeqCst);

        let seconds = gap.abs().as_secs();
        if is_put_back {
            tracing::warn!(seconds, "the system clock has gone back, or is behind another node's");
        } else if gap > LONGEST_GAP || has_failed {
            tracing::warn!(seconds, "there was an outage, which every clock gets back");
        }
        Ok(())
    }
}
