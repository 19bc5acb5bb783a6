//! What happens with nobody asking: reminders, deadlines, and giving back the server's downtime.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};

use super::{Cause, Moderator, Result, new_game::rng, work::Before};
use crate::{
    seal::{GameId, Seats},
    store::{Fact, Timer},
    table::{Alarm, clock::Duty},
};

const POLL: Duration = Duration::from_millis(500);
/// If a node dies with a timer in hand, another takes it over after this long.
const LEASE: SignedDuration = SignedDuration::from_secs(15);
const AT_ONCE: usize = 32;
/// How long a deadline that needs no claim is put off while mail is held up.
const MAIL_GRACE: SignedDuration = SignedDuration::from_secs(30);
const HEARTBEAT: Duration = Duration::from_secs(10);
/// A longer gap between heartbeats means that no server was running.
const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(30);

impl Moderator {
    /// Does the background work, for as long as it is polled.
    pub async fn keep_time(&self) {
        let timers = async {
            loop {
                if let Err(error) = self.ring_timers().await {
                    tracing::warn!(%error, "timers could not be read; trying again");
                    tokio::time::sleep(10 * POLL).await;
                }
                tokio::time::timeout(POLL, self.timers_due.notified()).await.ok();
            }
        };
        let heartbeat = async {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                self.limits.sweep();
                if let Err(error) = self.note_alive(LONGEST_GAP).await {
                    tracing::warn!(%error, "the heartbeat could not be stored");
                }
            }
        };
        tokio::join!(timers, heartbeat, self.relay_signals());
    }

    /// Gives back to every clock the time since a server last ran. Call it before serving.
    pub async fn give_back_downtime(&self) -> Result<()> {
        self.note_alive(if self.store.is_shared() { LONGEST_GAP } else { SignedDuration::ZERO })
            .await
    }

    /// Notes that the server ran until now. Call it last of all.
    pub async fn note_stopping(&self) -> Result<()> {
        self.note_alive(LONGEST_GAP).await
    }

    async fn note_alive(&self, longest_gap: SignedDuration) -> Result<()> {
        let last: Option<Timestamp> = self.store.fact(Fact::AliveAt).await?;
        let mut work = self.work();
        let downtime = last
            .filter(|last| last.duration_until(work.now) > longest_gap)
            .map(|last| last..work.now);
        if let Some(downtime) = downtime.clone() {
            work.change.add_downtime(downtime);
        }
        work.change.set_time(Fact::AliveAt, work.now);
        work.change.drop_expired_requests(work.now);
        self.commit(work).await?;
        if downtime.is_some() {
            self.tables.clear();
        }
        Ok(())
    }

    /// Attends to every game whose timer is due.
    pub async fn ring_timers(&self) -> Result<()> {
        loop {
            let now = self.now();
            let due = self.store.lease_timers(now, now + LEASE, AT_ONCE).await?;
            if due.is_empty() {
                return Ok(());
            }
            let ring = |id| async move {
                let mut attempts = self.attempts(Some(id)).await;
                let mut outcome = self.ring(id).await;
                while attempts.again(&outcome) {
                    outcome = self.ring(id).await;
                }
                if let Err(error) = outcome {
                    tracing::error!(game = %id, error = error.for_log(), "a timer failed, and will be tried again");
                }
            };
            stream::iter(due).for_each_concurrent(None, ring).await;
        }
    }

    async fn ring(&self, id: GameId) -> Result<()> {
        let (live, _) = self.load(id).await?;
        let (table, mut work) = (&live.table, self.work());
        let Some(Timer { rung_at, .. }) = live.row.timer else {
            return Ok(());
        };
        let due: Vec<(Timestamp, Alarm)> =
            table.alarms().into_iter().filter(|(at, _)| *at <= work.now).collect();
        if due.iter().any(|(_, alarm)| matches!(alarm, Alarm::House(_))) {
            self.start_house(id);
            return Ok(());
        }
        let late = table.late(work.now);
        let enforces = due.iter().any(|(_, alarm)| *alarm == Alarm::Enforce);
        let can_wait = table.fold().duty() == Duty::Answer;
        if enforces && can_wait && self.is_mail_late(&live, late).await? {
            work.change.set_timer(id, Timer { due_at: work.now + MAIL_GRACE, rung_at });
            return self.commit(work).await;
        }

        let decision = table.enforce(work.now, &mut rng())?;
        let is_unchanged = decision.lines.is_empty();
        let after = self.stage(&mut work, Before::Rung(&live), decision);
        for (_, alarm) in due.into_iter().filter(|(at, _)| is_unchanged && *at > rung_at) {
            match alarm {
                Alarm::Reminder(seat) if !late.contains(seat) => {
                    work.notify(&after, seat.into(), Cause::Reminder)
                }
                Alarm::Overdue(_) => {
                    let may_claim = |&seat: &_| !table.claimable_by(seat, work.now).is_empty();
                    let claimers: Seats = table.fold().seats().iter().filter(may_claim).collect();
                    work.notify(&after, claimers, Cause::Claimable);
                }
                Alarm::Reminder(_) | Alarm::House(_) | Alarm::Enforce => {}
            }
        }
        self.commit(work).await
    }
}
