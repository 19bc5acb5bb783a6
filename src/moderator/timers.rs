//! What happens with nobody asking: reminders, deadlines and the house's moves.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};

use super::{Cause, Moderator, Result, new_game::rng, work::Before};
use crate::{
    seal::{GameId, Seats},
    store::Timer,
    table::{Alarm, clock::Duty},
};

const POLL: Duration = Duration::from_millis(500);
/// If a node dies with a timer in hand, another takes it over after this long.
const LEASE: SignedDuration = SignedDuration::from_secs(15);
const AT_ONCE: usize = 32;
/// How long a deadline that needs no claim is put off while mail is held up.
const MAIL_GRACE: SignedDuration = SignedDuration::from_secs(30);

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
        tokio::join!(timers, self.keep_beating(), self.relay_signals());
    }

    /// Attends to every game whose timer is due.
    pub async fn ring_timers(&self) -> Result<()> {
        // One caller at a time, so that none returns while another still has a timer in hand.
        let _alone = self.ringing.lock().await;
        loop {
            let now = self.now();
            let due = self.store.lease_timers(now, now + LEASE, AT_ONCE).await?;
            if due.is_empty() {
                return Ok(());
            }
            stream::iter(due).for_each_concurrent(None, |id| self.attend_to(id)).await;
        }
    }

    /// Does whatever is due in one game. If that fails, its timer comes due again.
    pub(super) async fn attend_to(&self, id: GameId) {
        let mut attempts = self.attempts(Some(id)).await;
        let mut outcome = self.ring(id).await;
        while attempts.again(&outcome) {
            outcome = self.ring(id).await;
        }
        if let Err(error) = outcome {
            tracing::error!(game = %id, error = error.for_log(), "a timer failed, and will be tried again");
        }
    }

    async fn ring(&self, id: GameId) -> Result<()> {
        self.give_back_failures().await?;
        let live = self.table_and_timer(id).await?;
        let (table, moment, mut work) = (&live.table, &live.moment, self.work());
        let Some(Timer { rung_at, .. }) = live.row.timer else {
            return Ok(());
        };
        if self.stage_departure(&mut work, &live, live.row.deleted)? {
            return self.commit(work).await;
        }
        let due: Vec<(Timestamp, Alarm)> =
            table.alarms(moment).into_iter().filter(|(at, _)| *at <= moment.now).collect();
        if due.iter().any(|(_, alarm)| matches!(alarm, Alarm::House(_))) {
            self.start_house(table);
            return Ok(());
        }
        let late = table.clocks().late(moment);
        if table.fold().duty() == Duty::Answer && self.is_mail_late(&live, late).await? {
            work.change.set_timer(id, Timer { due_at: work.now + MAIL_GRACE, rung_at });
            return self.commit(work).await;
        }

        let decision = table.enforce(moment, &mut rng())?;
        let is_unchanged = decision.lines.is_empty();
        let after = self.stage(&mut work, Before::Rung(&live), decision);
        for (_, alarm) in due.into_iter().filter(|(at, _)| is_unchanged && *at > rung_at) {
            match alarm {
                Alarm::Reminder(seat) if !late.contains(seat) => {
                    work.notify(&after, seat.into(), Cause::Reminder)
                }
                Alarm::Overdue(_) => {
                    let may_claim = |&seat: &_| !table.claimable_by(seat, moment).is_empty();
                    let claimers: Seats = table.fold().seats().iter().filter(may_claim).collect();
                    work.notify(&after, claimers, Cause::Claimable);
                }
                Alarm::Reminder(_) | Alarm::House(_) | Alarm::Enforce => {}
            }
        }
        self.commit(work).await
    }
}
