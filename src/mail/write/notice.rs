//! The mails that tell a player that something has happened in a game.

use jiff::Timestamp;

use super::{Draft, Page, Reader};
use crate::{
    games::{Reason, all_of},
    mail::Post,
    moderator::{Cause, Result},
    seal::GameId,
    store::ChatLine,
    table::{Status, View},
};

const MAX_CHAT_LINES: usize = 20;

impl Post {
    pub(super) async fn notice(
        &self,
        reader: &Reader,
        game: GameId,
        cause: Cause,
        queued_at: Timestamp,
    ) -> Result<Option<Draft>> {
        let view = self.moderator.view(game, Some(reader.player.id)).await?;
        let Some(seat) = view.seat() else { return Ok(None) };
        let fold = view.fold();
        let others = || fold.seats().without(seat).iter();
        let away = all_of(others().filter(|&s| view.away_until(s).is_some()).map(|s| view.name(s)));
        let is_current = match cause {
            Cause::Invited | Cause::Awaited | Cause::Reminder => view.is_awaited(),
            // Each of these may have taken the place of an unsent notice of the reader's turn.
            Cause::Offer => view.is_awaited() || !fold.offers().without(seat).is_empty(),
            Cause::Claimable => view.is_awaited() || !view.claimable_on_time().is_empty(),
            Cause::Closing => view.is_awaited() || view.closes_at().is_some(),
            Cause::SeatFree => view.is_awaited() || view.has_free_seat(),
            Cause::Started | Cause::Replied => !view.status().is_over(),
            Cause::Away => !away.is_empty() && !view.status().is_over() && !view.is_invited(),
            Cause::Finished | Cause::Chat => true,
        };
        if !is_current || !reader.address.confirmed && !view.is_invited() {
            return Ok(None);
        }

        let mut page = Page::default();
        let mut chat = self.moderator.chat(game, reader.player.id).await?;
        match cause {
            _ if view.is_invited() => chat.clear(),
            Cause::Chat => {
                // Unsent messages replace each other, so show all since the reader last spoke.
                chat.drain(
                    ..chat.iter().rposition(|line| line.seat == seat).map_or(0, |own| own + 1),
                );
                let Some(last) = chat.last() else { return Ok(None) };
                page.lead(format!("{} has written to you.", view.name(last.seat)));
            }
            _ => {
                let since = view.awaited_since().unwrap_or(queued_at);
                chat.retain(|line| line.seat != seat && line.at >= since.min(queued_at));
                let news = match cause {
                    Cause::Reminder => Some("Your time is running out.".into()),
                    Cause::Away => Some(format!("The clock has stopped for {away}.")),
                    Cause::Replied => Some("Your conditional move has been played.".into()),
                    Cause::SeatFree => {
                        Some("An invitation was declined, so its seat is free.".into())
                    }
                    Cause::Offer | Cause::Claimable | Cause::Closing => None,
                    _ => news(&view),
                };
                page.maybe_lead(news);
            }
        }
        self.about_game(reader, &view, page, &chat[chat.len().saturating_sub(MAX_CHAT_LINES)..])
            .await
            .map(Some)
    }

    /// What the others have said since a time.
    pub(super) async fn chat_since(
        &self,
        reader: &Reader,
        view: &View,
        since: Timestamp,
    ) -> Result<Vec<ChatLine>> {
        let mut chat = self.moderator.chat(view.id(), reader.player.id).await?;
        chat.retain(|line| Some(line.seat) != view.seat() && line.at >= since);
        chat.truncate(MAX_CHAT_LINES);
        Ok(chat)
    }
}

/// What another seat has just done, from public facts alone.
pub fn news(view: &View) -> Option<String> {
    let fold = view.fold();
    let steps = fold.steps();
    if steps.is_empty() {
        return (view.status() == Status::Playing).then(|| "The game has begun.".into());
    }
    let is_by_a_move = |reason: Reason| {
        !reason.is_conceded() && !reason.is_called_off() && reason != Reason::AGREEMENT
    };
    if fold.rules().customs().free_text
        || fold.ending().is_some_and(|end| !is_by_a_move(end.reason))
    {
        return None;
    }
    // An `allow` only lets the move before it stand.
    let last = steps.iter().rposition(|step| step.text != "allow")?;
    let step = &steps[last];
    let (name, label) = (view.name(step.seat), step.label.trim_end_matches('.'));
    let mut history = view.history(last.saturating_sub(1)..last + 1);
    let played = history.pop()?;
    let rejected =
        history.last().and_then(|before| before.text.strip_prefix('(')?.strip_suffix(')'));
    (Some(step.seat) != view.seat()).then(|| match (rejected, &step.cover) {
        (_, Some(_)) => format!("{name} has moved."),
        (Some(rejected), None) => {
            format!("{name} rejected your {rejected} and played {}.", played.text)
        }
        (None, None) => format!("{name} played {label}."),
    })
}
