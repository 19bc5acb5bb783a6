//! A table as it is stored: rebuilding one, and encrypting what the moderator holds for it.

use std::sync::Arc;

use super::{Error, Moderator, Result, tables::Live};
use crate::{
    seal::{GameId, Opening, Seat},
    store::LoadedGame,
    table::{MAX_TEXT, Plans, Stored, Table, clock::Moment},
};

impl Moderator {
    /// Replays a game, and keeps it in the cache.
    pub(super) fn rebuild(&self, id: GameId, game: LoadedGame) -> Result<Arc<Live>> {
        let LoadedGame { row, record, sitters, held, in_event, time } = game;
        let moment = Moment::new(self.now(), time.facts.clone());
        let (clocks, pauses) = (time.clocks, &time.facts.pauses);
        let mut stored =
            Stored { record: &record, sitters, clocks, pauses, in_event, ..Stored::default() };
        for (name, sealed) in held {
            let plain = self
                .keys
                .decrypt(&format!("held {id} {name}"), sealed)
                .and_then(|p| String::from_utf8(p).ok());
            let damaged =
                || Error::Damaged(format!("what game {id} holds as {name} does not open"));
            let plain = plain.ok_or_else(damaged)?;
            match name.strip_suffix(PLANS) {
                Some(seat) => drop(
                    stored
                        .plans
                        .insert(seat.parse().map_err(|_| damaged())?, Plans::decode(&plain)),
                ),
                None => stored.held.push(plain.parse().map_err(|_| damaged())?),
            }
        }
        let table = Table::load(stored)
            .map_err(|bad| Error::Damaged(format!("game {id} does not replay: {bad}")))?;
        let live = Arc::new(Live { table: Arc::new(table), row, moment });
        self.tables.keep(live.clone());
        Ok(live)
    }

    /// The name under which an opening is held, and its bytes: as many for one value as for another.
    pub(super) fn seal_opening(&self, table: &Table, opening: &Opening) -> (String, Vec<u8>) {
        let longest_value =
            if table.fold().rules().customs().free_text { 4 * MAX_TEXT } else { 32 };
        self.seal_held(table.id(), opening_name(opening), &opening.line(), 128 + longest_value)
    }

    pub(super) fn seal_plans(&self, game: GameId, seat: Seat, plans: &Plans) -> (String, Vec<u8>) {
        self.seal_held(game, plans_name(seat), &plans.encode(), Plans::MAX_BYTES + 1)
    }

    fn seal_held(
        &self,
        game: GameId,
        name: String,
        plain: &str,
        block: usize,
    ) -> (String, Vec<u8>) {
        let sealed = self.keys.encrypt(&format!("held {game} {name}"), plain.as_bytes(), block);
        (name, sealed)
    }
}

const PLANS: &str = ":plans";

pub(super) fn plans_name(seat: Seat) -> String {
    format!("{seat}{PLANS}")
}

pub(super) fn opening_name(opening: &Opening) -> String {
    format!("{}/{}", opening.seat, opening.slip)
}
