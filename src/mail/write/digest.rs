//! The daily digest: one list of games, in place of each turn's own mail.
//!
//! A turn's notice waits in the outbox until the digest goes, and a clock does not run while its notice
//! is unsent. So a digest costs its reader no time.

use jiff::{SignedDuration, Timestamp, civil::Time};

use super::{Drafted, Page, Reader};
use crate::{
    mail::{Post, token::Topic},
    moderator::Result,
    seal::GameId,
    store::Queued,
    table::clock::DAY,
};

/// In the reader's zone.
const SENT_AT: Time = Time::constant(7, 0, 0, 0);
/// A game with less time for the move is not kept waiting for a day.
const SHORTEST_CLOCK: SignedDuration = DAY.saturating_mul(2);

impl Post {
    /// What becomes of a turn's notice to someone who gets a digest, unless it goes as usual.
    pub(super) async fn by_digest(
        &self,
        reader: &Reader,
        game: GameId,
        queued: &Queued,
    ) -> Result<Option<Drafted>> {
        // The digest that another of today's notices called for has told of this turn too.
        if !self.moderator.store().is_queued(queued).await? {
            return Ok(Some(Drafted::Unwanted));
        }
        let (view, now) =
            (self.moderator.view(game, Some(reader.player.id)).await?, self.moderator.now());
        let is_quick =
            view.deadline().is_some_and(|deadline| now.duration_until(deadline) < SHORTEST_CLOCK);
        let Some(due_at) =
            next_digest(reader, queued.queued_at.min(now)).filter(|_| view.may_act() && !is_quick)
        else {
            return Ok(None);
        };
        if now < due_at {
            return Ok(Some(Drafted::ForDigest(due_at)));
        }
        let mut page = Page::new("Your games");
        let told = self.list_games(&mut page, reader).await?;
        if told.iter().all(|awaited| awaited.game != game) {
            return Ok(None);
        }
        page.commands([("To get each turn at once", "digest off")]);
        let mut draft = self.draft_for(reader, Topic::Player(reader.player.id), page);
        draft.tells_of = told;
        Ok(Some(Drafted::Mail(Box::new(draft))))
    }
}

fn next_digest(reader: &Reader, after: Timestamp) -> Option<Timestamp> {
    let zone = reader.player.zone.time_zone();
    let local = after.to_zoned_datetime(zone.clone());
    let day = if local.time() < SENT_AT { local.date() } else { local.date().tomorrow().ok()? };
    day.to_datetime(SENT_AT).to_zoned_datetime(zone.clone()).ok().map(|at| at.timestamp())
}
