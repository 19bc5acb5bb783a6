//! Trouble with mail that the operator should hear of.

use std::time::Duration;

use data_encoding::HEXLOWER;
use jiff::{SignedDuration, Timestamp};
use tokio::time::{Instant, sleep};

use super::{Moderator, Result, Work};
use crate::{store::Fact, table::PlayerId};

/// A mailbox is read twice a minute, so this long without a reading is a fault.
const MAX_UNREAD: SignedDuration = SignedDuration::from_mins(5);
const WATCH_INTERVAL: Duration = Duration::from_secs(30);
const LOG_INTERVAL: Duration = Duration::from_secs(3600);

/// How mail stands, for the whole database.
pub struct MailStatus {
    pub relay_failing_since: Option<Timestamp>,
    /// What the relay last said, while it is failing.
    pub relay_fault: Option<String>,
    /// When the mailbox was last read or, until it has been, first wanted. `None` without IMAP.
    pub mailbox_unread_since: Option<Timestamp>,
    pub stopped_addresses: usize,
    pub set_aside: usize,
}

impl MailStatus {
    pub fn is_mailbox_unread(&self, now: Timestamp) -> bool {
        self.mailbox_unread_since.is_some_and(|since| since.duration_until(now) > MAX_UNREAD)
    }
}

impl Moderator {
    pub async fn mail_status(&self) -> Result<MailStatus> {
        let (stopped_addresses, set_aside) = self.store.count_mail_trouble().await?;
        Ok(MailStatus {
            relay_failing_since: self.store.fact(Fact::RelayFailingSince).await?,
            relay_fault: self.store.fact(Fact::RelayFault).await?,
            mailbox_unread_since: self.mailbox_unread_since().await?,
            stopped_addresses,
            set_aside,
        })
    }

    /// When the mailbox was last read to its end or, if it has not been since, was first to be read.
    pub(super) async fn mailbox_unread_since(&self) -> Result<Option<Timestamp>> {
        let wanted_since = self.store.fact(Fact::MailboxWantedSince).await?;
        let read_at = self.store.fact(Fact::MailboxReadAt).await?;
        Ok(wanted_since.and(read_at.max(wanted_since)))
    }

    /// Notes whether this server reads a mailbox, which the operator's commands cannot otherwise know.
    pub async fn note_mailbox_wanted(&self) -> Result<()> {
        self.write(|work| match self.config.reads_mailbox {
            true => work.change.establish(Fact::MailboxWantedSince, &work.now.to_string()),
            false => work.change.remove_fact(Fact::MailboxWantedSince),
        })
        .await
    }

    /// Tries stopped addresses again, and logs each hour the trouble that lasts. It never returns.
    pub async fn watch_mail(&self) {
        let mut logged_at = None::<Instant>;
        loop {
            if let Err(error) = self.retry_stopped_addresses().await {
                tracing::error!(error = error.for_log(), "stopped addresses cannot be tried again");
            }
            if logged_at.is_none_or(|at| at.elapsed() > LOG_INTERVAL)
                && let Ok(status) = self.mail_status().await
            {
                let relay_failing = status.relay_failing_since.is_some();
                let mailbox_unread = status.is_mailbox_unread(self.now());
                let MailStatus { stopped_addresses, set_aside, .. } = status;
                if relay_failing || mailbox_unread || stopped_addresses + set_aside > 0 {
                    tracing::warn!(
                        relay_failing,
                        mailbox_unread,
                        stopped_addresses,
                        set_aside,
                        "there is trouble with mail; see `sealpost status`"
                    );
                    logged_at = Some(Instant::now());
                }
            }
            sleep(WATCH_INTERVAL).await;
        }
    }

    /// Keeps a mail, encrypted, under the start of its `mac`. The `reason` must be fit for the log.
    pub fn stage_set_aside(
        &self,
        work: &mut Work,
        mac: &[u8],
        sender: Option<PlayerId>,
        reason: &str,
        raw: &[u8],
    ) {
        let id = HEXLOWER.encode(&mac[..8]);
        let sealed = self.keys.encrypt(&format!("set-aside {id}"), raw, 4096);
        work.change.set_mail_aside(&id, sender, reason, sealed, work.now);
    }

    /// A mail that was set aside, as it came.
    pub async fn set_aside_mail(&self, id: &str) -> Result<Option<Vec<u8>>> {
        let sealed = self.store.sealed_mail(id).await?;
        Ok(sealed.and_then(|sealed| self.keys.decrypt(&format!("set-aside {id}"), sealed)))
    }
}
