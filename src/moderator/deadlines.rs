//! Deadlines for lists of games, and what mail has to do with them.

use futures_util::future::try_join_all;
use jiff::{SignedDuration, Timestamp};

use super::{Moderator, Result, tables::Live};
use crate::{
    seal::Seats,
    store::{Awaited, Fact, Listed, LoadedClocks},
    table::{
        PlayerId, Status,
        clock::{DAY, Moment},
    },
};

/// A mail server that could not deliver to us tries again within this.
const LONGEST_RETRY: SignedDuration = SignedDuration::from_hours(4);
/// The most that a clock waits for a notice that its own player's mailbox does not take.
const LONGEST_CREDIT: SignedDuration = DAY;

impl Moderator {
    /// Gives each game the deadline that `viewer`'s view of it would have.
    pub(super) async fn add_deadlines(
        &self,
        games: &mut [Listed],
        viewer: Option<PlayerId>,
    ) -> Result<()> {
        let add = async |game: &mut Listed| -> Result<()> {
            let seat = viewer.and_then(|viewer| game.seat_of(viewer));
            game.deadline = match self.store.load_clocks(game.id).await {
                Ok(Some(LoadedClocks { clocks: Some(clocks), facts, .. })) => {
                    clocks.deadline_for(seat, &Moment::new(self.now(), facts))
                }
                // Its clocks are only in its record, or it is damaged and so has none.
                _ => match self.view(game.id, viewer).await {
                    Err(super::Error::Damaged(_)) => None,
                    view => view?.deadline(),
                },
            };
            Ok(())
        };
        let running = games.iter_mut().filter(|game| game.status != Status::Finished);
        try_join_all(running.map(&add).collect::<Vec<_>>()).await.map(drop)
    }

    /// Whether judging the `late` seats must wait, because an answer that was mailed in time may be
    /// lying unread, or waiting at a server that could not deliver it during an outage.
    pub(super) async fn is_mail_late(&self, live: &Live, late: Seats) -> Result<bool> {
        let (clocks, moment) = (live.table.clocks(), &live.moment);
        for (&seat, sitter) in live.table.sitters().iter().filter(|(seat, _)| late.contains(**seat))
        {
            let Some((deadline, allowed)) = clocks.deadline(seat, moment).zip(clocks.allowed(seat))
            else {
                continue;
            };
            let read_at = self.store.fact(Fact::MailboxReadAt).await?;
            let is_unread = self.config.reads_mailbox && read_at < Some(deadline);
            let retry = (allowed / 10).min(LONGEST_RETRY);
            let is_undelivered =
                self.config.takes_deliveries && moment.now < moment.redelivered_by(deadline, retry);
            if (is_unread || is_undelivered)
                && !self.store.addresses_of(sitter.player).await?.is_empty()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// When a seat's clock starts at the latest, if its notice cannot go for a reason of its own
    /// player's. That is worth the time of one turn, up to a day.
    pub async fn end_of_credit(&self, awaited: Awaited) -> Timestamp {
        let time = self.store.load_clocks(awaited.game).await.ok().flatten();
        let allowed = time.and_then(|time| time.clocks?.allowed(awaited.seat));
        self.now() + allowed.unwrap_or(LONGEST_CREDIT).min(LONGEST_CREDIT)
    }
}
