//! Getting at a table: from the cache if it is current there, or else by replaying its record.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use quick_cache::{Weighter, sync::Cache};
use tokio::sync::{Mutex, MutexGuard};

use super::{Error, Moderator, Result};
use crate::{
    seal::{GameId, Opening, Seat},
    store::{GameRow, LoadedGame},
    table::{MAX_TEXT, Plans, PlayerId, Stored, Table, View, clock::Moment},
};

const CACHE_BYTES: u64 = 4 << 20;
const LOCKS: usize = 4096;
/// How often a decision is made again when another change keeps coming first.
const MAX_ATTEMPTS: u32 = 10;

/// A table, what is stored of it, and the moment at which it was read.
#[derive(Clone)]
pub(super) struct Live {
    pub table: Arc<Table>,
    pub row: GameRow,
    pub moment: Moment,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<GameId, Arc<Live>> for ByLength {
    fn weight(&self, _: &GameId, live: &Arc<Live>) -> u64 {
        12_000 + live.table.record_bytes() as u64
    }
}

pub(super) struct Tables {
    cache: Cache<GameId, Arc<Live>, ByLength>,
    /// Changes to one game queue here, which spares most of them a second decision. It is the row's
    /// version that makes them safe.
    locks: Vec<Mutex<()>>,
    hasher: RandomState,
}

impl Tables {
    pub fn new() -> Self {
        Self {
            cache: Cache::with_weighter(250, CACHE_BYTES, ByLength),
            locks: (0..LOCKS).map(|_| Mutex::new(())).collect(),
            hasher: RandomState::new(),
        }
    }

    pub fn keep(&self, live: Arc<Live>) {
        self.cache.insert(live.table.id(), live);
    }

    pub fn evict(&self, id: GameId) {
        self.cache.remove(&id);
    }

    pub fn clear(&self) {
        self.cache.clear();
    }
}

/// The tries at one change, which is decided again whenever another has come first.
pub(super) struct Attempts<'a> {
    _lock: Option<MutexGuard<'a, ()>>,
    made: u32,
}

impl Attempts<'_> {
    pub fn again<T>(&mut self, outcome: &Result<T>) -> bool {
        self.made += 1;
        matches!(outcome, Err(Error::MovedOn)) && self.made < MAX_ATTEMPTS
    }
}

impl Moderator {
    /// `caller`'s view of a game: their seat's if they have one, or else a spectator's.
    pub async fn view(&self, id: GameId, caller: Option<PlayerId>) -> Result<View> {
        let live = self.table(id).await?;
        Ok(self.view_of(&live, caller.and_then(|player| live.table.seat_of(player))))
    }

    pub(super) fn view_of(&self, live: &Live, seat: Option<Seat>) -> View {
        View::new(live.table.clone(), seat, live.moment.clone(), &self.keys.signer)
    }

    /// Who has a seat, or has been invited to it.
    pub async fn sitter(&self, id: GameId, seat: Seat) -> Result<Option<PlayerId>> {
        Ok(self.table(id).await?.table.sitters().get(&seat).map(|sitter| sitter.player))
    }

    pub(super) async fn attempts(&self, game: Option<GameId>) -> Attempts<'_> {
        let lock =
            game.map(|id| &self.tables.locks[self.tables.hasher.hash_one(id) as usize % LOCKS]);
        Attempts {
            _lock: if let Some(lock) = lock { Some(lock.lock().await) } else { None },
            made: 0,
        }
    }

    /// The table as it is now.
    pub(super) async fn table(&self, id: GameId) -> Result<Arc<Live>> {
        if let Some(live) = self.tables.cache.get(&id)
            && let Some(time) = self.store.load_clocks(id).await?
            && time.version == live.row.version
        {
            let (table, row) = (live.table.clone(), live.row.clone());
            return Ok(Arc::new(Live { table, row, moment: Moment::new(self.now(), time.facts) }));
        }
        Ok(self.load(id).await?.0)
    }

    /// The table, perhaps outdated, and perhaps without its latest pauses. That is safe for a move,
    /// which the row's version guards and which takes no time from a bank. A refusal must be
    /// checked with [`Moderator::is_current`].
    pub(super) async fn likely_table(&self, id: GameId) -> Result<Arc<Live>> {
        match self.tables.cache.get(&id).filter(|live| !live.table.clocks().has_banks()) {
            Some(live) => Ok(live),
            None => self.table(id).await,
        }
    }

    pub(super) async fn is_current(&self, live: &Live) -> Result<bool> {
        let id = live.table.id();
        let is_current = self.store.game_version(id).await? == Some(live.row.version);
        if !is_current {
            self.tables.evict(id);
        }
        Ok(is_current)
    }

    /// The table as it is now, with the text of its record.
    pub(super) async fn table_and_record(&self, id: GameId) -> Result<(Arc<Live>, String)> {
        if let Some(live) = self.tables.cache.get(&id)
            && let Some((version, record)) = self.store.record(id).await?
            && version == live.row.version
        {
            return Ok((live, record));
        }
        self.load(id).await
    }

    /// The same afresh, with its timer, which changes without its version.
    pub(super) async fn load(&self, id: GameId) -> Result<(Arc<Live>, String)> {
        let LoadedGame { row, record, sitters, held, in_event, time } =
            self.store.load_game(id).await?.ok_or_else(|| {
                Error::NotFound(
                    "There is no such game here. Check the link: it may have been cut short."
                        .into(),
                )
            })?;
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
        Ok((live, record))
    }

    /// The name under which an opening is held, and its bytes: as many for one value as for another.
    pub(super) fn seal_opening(&self, table: &Table, opening: &Opening) -> (String, Vec<u8>) {
        let longest_value =
            if table.fold().rules().customs().free_text { 4 * MAX_TEXT } else { 32 };
        self.seal_held(
            table.id(),
            format!("{}/{}", opening.seat, opening.slip),
            &opening.line(),
            128 + longest_value,
        )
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
