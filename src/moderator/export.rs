//! Taking one's data away. It may be far larger than memory should be, so it is written as it is
//! read: one game at a time, and a long game in pieces.

use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{Error, Limit, Moderator, Result};
use crate::{
    seal::{GameId, SlipName},
    store::Shelf,
    table::PlayerId,
};

const ALL: usize = i32::MAX as usize;
/// How many lines of chat, or openings, are read at a time.
const BATCH: usize = 50;

impl Moderator {
    /// Everything that the server keeps about a player, as the pieces of one JSON object. If the
    /// stream ends with an error, the object is never closed.
    pub async fn export(
        &self,
        player: PlayerId,
    ) -> Result<impl Stream<Item = Result<String>> + Send + use<>> {
        self.limit(Limit::SignIns, player)?;
        let settings = self.export_settings(player).await?;
        let games = self.store.games_of(player, Shelf::All, 0, ALL).await?;
        let games: Vec<GameId> = games.iter().map(|listed| listed.id).collect();

        let (pieces, mut received) = mpsc::channel(1);
        let export = Export { moderator: self.clone(), player, pieces };
        let written = tokio::spawn(async move { export.write(settings, games).await });
        let end = stream::once(async {
            let stopped = |_| Err(Error::Damaged("an export did not finish".into()));
            written.await.unwrap_or_else(stopped).map(|()| "]}".into())
        });
        Ok(stream::poll_fn(move |context| received.poll_recv(context)).map(Ok).chain(end))
    }

    async fn export_settings(&self, player: PlayerId) -> Result<Value> {
        let profile = self.active_player(player).await?;
        let vacations = self.store.vacations(player, jiff::Timestamp::UNIX_EPOCH).await?;
        let events = self.store.events_of(player).await?;
        Ok(json!({
            "handle": profile.handle,
            "zone": profile.zone.to_string(),
            "holds_secrets": profile.holds_secrets,
            "notation": profile.notation.map(|language| language.code),
            "letters": profile.passes_letters,
            "digest": profile.gets_digest,
            "phrase_fingerprints": self.store.phrase_fingerprints(player).await?,
            "addresses": self.addresses(player).await?,
            "tokens": self.tokens(player).await?,
            "blocked": self.store.blocked_by(player).await?.into_iter().map(|other| other.handle).collect::<Vec<_>>(),
            "vacations": vacations.iter().map(|span| json!({"from": span.start, "to": span.end})).collect::<Vec<_>>(),
            "events": events.iter().map(|(id, title, answer)| json!({"id": id, "title": title, "answer": answer})).collect::<Vec<_>>(),
        }))
    }
}

struct Export {
    moderator: Moderator,
    player: PlayerId,
    pieces: mpsc::Sender<String>,
}

impl Export {
    /// Writes all but the brackets that close the list of games and the whole.
    async fn write(&self, settings: Value, games: Vec<GameId>) -> Result<()> {
        self.send(format!("{{{},\"games\":[", contents(&settings))).await?;
        for (place, id) in games.into_iter().enumerate() {
            self.write_game(id, if place == 0 { "" } else { "," }).await?;
        }
        Ok(())
    }

    async fn write_game(&self, id: GameId, comma: &str) -> Result<()> {
        let (moderator, player) = (&self.moderator, self.player);
        // No view is kept while a piece waits for its reader, since it would keep its table too.
        let (fields, own): (Value, Vec<SlipName>) = {
            let view = moderator.view(id, Some(player)).await?;
            let plans = view.plans().map(|plans| plans.commands()).unwrap_or_default();
            let own = view.openings().filter(|opening| Some(opening.seat) == view.seat());
            let fields = json!({"id": id, "seat": view.seat(), "conditional_moves": plans});
            (fields, own.map(|opening| opening.slip.clone()).collect())
        };

        self.send(format!("{comma}{{{},\"openings\":[", contents(&fields))).await?;
        let mut is_first = true;
        for names in own.chunks(BATCH) {
            let lines: Vec<String> = {
                let view = moderator.view(id, Some(player)).await?;
                names
                    .iter()
                    .filter_map(|name| Some(view.opening(view.seat()?, name)?.line()))
                    .collect()
            };
            self.send_items(lines, &mut is_first).await?;
        }

        self.send("],\"chat\":[".into()).await?;
        is_first = true;
        for first in (1..=moderator.store.last_chat_number(id).await?).step_by(BATCH) {
            let page = moderator.store.chat_within(id, player, first..first + BATCH, BATCH).await?;
            self.send_items(page.lines, &mut is_first).await?;
        }

        self.send("],\"record\":\"".into()).await?;
        let mut record = Box::pin(moderator.record_in_pieces(id).await?.1);
        while let Some(piece) = record.next().await {
            self.send(contents(&piece?)).await?;
        }
        self.send("\"}".into()).await
    }

    /// Adds to a list that has been begun.
    async fn send_items(&self, items: Vec<impl Serialize>, is_first: &mut bool) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let comma = if std::mem::take(is_first) { "" } else { "," };
        self.send(format!("{comma}{}", contents(&items))).await
    }

    /// Waits until the reader has taken the piece before.
    async fn send(&self, piece: String) -> Result<()> {
        self.pieces.send(piece).await.map_err(|_| Error::Untimely("The reader has gone.".into()))
    }
}

/// The JSON of an object, a list or a string, without the brackets or quotes around it.
fn contents(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("an export's maps have text for keys");
    json[1..json.len() - 1].into()
}
