//! `say`, `mute` and `unmute`. Chat is for the seats of a game, and never for spectators.

use std::sync::Arc;

use super::{
    Cause, Error, Moderator, Result, Work,
    live::{Signal, Update},
    orders::Sitting,
    storage_budget::OVERHEAD,
};
use crate::{
    seal::{GameId, Seats},
    store::ChatLine,
    table::{PlayerId, Table},
};

/// In characters.
pub const MAX_MESSAGE: usize = 1000;
const MAX_LINES: usize = 2000;

impl Moderator {
    /// What `reader` may see of a game's chat, oldest first: nothing, if they have no seat.
    pub async fn chat(&self, game: GameId, reader: PlayerId) -> Result<Vec<ChatLine>> {
        Ok(self.store.chat(game, reader).await?)
    }

    pub async fn is_muted(&self, game: GameId, seat: crate::seal::Seat) -> Result<bool> {
        Ok(!self.store.listeners(game, PlayerId::HOUSE).await?.contains(seat))
    }

    pub(super) async fn stage_chat(
        &self,
        work: &mut Work,
        sitting: &Sitting,
        texts: &[&str],
    ) -> Result<()> {
        let Sitting { live, seat, player } = sitting;
        let (table, game) = (&live.table, live.table.id());
        let last = self.store.last_chat_number(game).await?;
        if last + texts.len() > MAX_LINES {
            return Err(Error::Untimely(format!(
                "This game's chat is full, at {MAX_LINES} lines. Leave out what you say."
            )));
        }
        for (number, text) in (last + 1..).zip(texts) {
            if text.chars().count() > MAX_MESSAGE {
                return Err(Error::Invalid(format!(
                    "A message is at most {MAX_MESSAGE} characters. Shorten it."
                )));
            }
            if table.fold().seats().len() > 2 && is_to_someone(text, table) {
                return Err(Error::Invalid(
                    "Chat goes to everyone at the table, and this looks meant for one of them, so it \
                     was not sent. To say it to all, begin it another way."
                        .into(),
                ));
            }
            let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
            let line = ChatLine { seat: *seat, at: work.now, text };
            work.stored += OVERHEAD + line.text.len();
            work.change.add_chat(game, number, *player, &line);
        }

        // Someone who has not accepted is not written to, so an invitation carries no free text.
        let listening = self.store.listeners(game, *player).await?;
        let hearers: Seats = table
            .fold()
            .joined()
            .keys()
            .copied()
            .filter(|&other| listening.contains(other))
            .collect();
        work.notify(live, hearers.without(*seat), Cause::Chat);
        let sitters =
            table.sitters().iter().filter(|(other, _)| hearers.with(*seat).contains(**other));
        let players = sitters.map(|(_, sitter)| sitter.player).collect();
        work.signal(Signal::Changed {
            update: Arc::new(Update::of(table)),
            players,
            public: false,
        });
        work.say("Your message is passed on.");
        Ok(())
    }

    pub(super) fn stage_mute(&self, work: &mut Work, sitting: &Sitting, mute: bool) {
        work.change.set_muted(sitting.live.table.id(), sitting.seat, mute);
        work.say(if mute {
            "This game's chat is hidden from you."
        } else {
            "This game's chat is shown again."
        });
    }
}

/// Whether a message begins like `to bob: …`, `to seat 3 …` or `privately …`.
fn is_to_someone(text: &str, table: &Table) -> bool {
    let text = text.to_lowercase();
    let mut words =
        text.trim_start_matches(['(', '[']).split_whitespace().filter(|&word| word != "only");
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let name = second.trim_matches(|c: char| !c.is_alphanumeric());
    let is_seat = || {
        let mut handles = table.fold().joined().values().map(|handle| handle.folded());
        name == "seat"
            || name.starts_with(|c: char| c.is_ascii_digit())
            || handles.any(|each| each == name)
    };
    let is_to_all = ["all", "everyone", "everybody"].contains(&name);
    match first.trim_end_matches([':', ',']) {
        "to" => is_seat() || second.ends_with(':') && !is_to_all,
        word => ["private", "privately"].contains(&word),
    }
}
