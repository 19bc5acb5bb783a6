//! Getting at a table: from the cache if it is current there, or else by replaying its record.

use std::{
    hash::{BuildHasher, Hash, RandomState},
    sync::Arc,
};

use futures_util::future::OptionFuture;
use tokio::sync::{Mutex, MutexGuard};

use super::{
    Error, Moderator, Result,
    lanes::{Lanes, OPENING, PLANNED_ACTION, SMALL},
    new_game::rng,
    table_cache::TableCache,
};
use crate::{
    seal::{GameId, Seat},
    store::GameRow,
    table::{Command, Decision, PlayerId, Refused, Request, Table, View, clock::Moment},
};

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

pub(super) struct Tables {
    cache: TableCache,
    /// Changes to one game queue here, which spares most of them a second decision. It is the row's
    /// version that makes them safe.
    changing: Locks,
    /// Those who need a game that is being loaded wait here, and then find it in the cache.
    loading: Locks,
    /// One player starts one game at a time, so that the limits on their games hold exactly.
    starting: Locks,
    loads: Lanes,
    /// Apart from the loads, so that a move never waits for someone else's reading.
    decisions: Lanes,
}

impl Tables {
    pub fn new() -> Self {
        Self {
            cache: TableCache::new(),
            changing: Locks::new(),
            loading: Locks::new(),
            starting: Locks::new(),
            loads: Lanes::new(),
            decisions: Lanes::new(),
        }
    }

    pub fn keep(&self, live: Arc<Live>) {
        self.cache.keep(live);
    }

    pub fn evict(&self, id: GameId) {
        self.cache.evict(id);
    }

    pub fn clear(&self) {
        self.cache.clear();
    }
}

/// A lock for each game or player, which it shares with a few others.
struct Locks(Vec<Mutex<()>>, RandomState);

impl Locks {
    fn new() -> Self {
        Self((0..LOCKS).map(|_| Mutex::new(())).collect(), RandomState::new())
    }

    async fn lock(&self, id: impl Hash) -> MutexGuard<'_, ()> {
        self.0[self.1.hash_one(id) as usize % LOCKS].lock().await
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
        let lock = OptionFuture::from(game.map(|id| self.tables.changing.lock(id)));
        Attempts { _lock: lock.await, made: 0 }
    }

    /// Take it before a game's lock.
    pub(super) async fn lock_starts(&self, player: PlayerId) -> Option<MutexGuard<'_, ()>> {
        OptionFuture::from(self.config.rate_limits.then(|| self.tables.starting.lock(player))).await
    }

    /// The table as it is now.
    pub(super) async fn table(&self, id: GameId) -> Result<Arc<Live>> {
        if let Some(live) = self.cached_table(id).await? {
            return Ok(live);
        }
        let _alone = self.tables.loading.lock(id).await;
        match self.cached_table(id).await? {
            Some(live) => Ok(live),
            None => self.load(id, self.store.stored_bytes(id).await?).await,
        }
    }

    /// The table as it is now, if the cache has that.
    async fn cached_table(&self, id: GameId) -> Result<Option<Arc<Live>>> {
        let Some(live) = self.tables.cache.get(id) else {
            return Ok(None);
        };
        let time =
            self.store.load_clocks(id).await?.filter(|time| time.version == live.row.version);
        Ok(time.map(|time| {
            let (table, row) = (live.table.clone(), live.row.clone());
            Arc::new(Live { table, row, moment: Moment::new(self.now(), time.facts) })
        }))
    }

    /// The table, perhaps outdated, and perhaps without its latest pauses. That is safe for a move,
    /// which the row's version guards and which takes no time from a bank. A refusal must be
    /// checked with [`Moderator::is_current`].
    pub(super) async fn likely_table(&self, id: GameId) -> Result<Arc<Live>> {
        match self.tables.cache.get(id) {
            Some(live) if !live.table.clocks().has_banks() => Ok(live),
            // Nearly every move begins with a load, and asking for the size would double its trips.
            None if !self.tables.cache.is_known_long(id) => self.load(id, 0).await,
            _ => self.table(id).await,
        }
    }

    /// The table as it is now, with its timer, which changes without its version.
    pub(super) async fn table_and_timer(&self, id: GameId) -> Result<Arc<Live>> {
        if !self.tables.cache.is_known_long(id) {
            return self.load(id, 0).await;
        }
        let mut live = Arc::unwrap_or_clone(self.table(id).await?);
        live.row.timer = self.store.timer(id).await?;
        let live = Arc::new(live);
        self.tables.keep(live.clone());
        Ok(live)
    }

    /// Has a table decide. That is done off the async threads if it may be slow: to rehearse many
    /// conditional moves, or to open thousands of slips, since any command may end the game.
    pub(super) async fn decide(
        &self,
        table: &Table,
        request: &Request<'_>,
        moment: &Moment,
    ) -> Result<Decision, Refused> {
        let planned =
            |command: &Command| if let Command::If(line) = command { line.len() } else { 0 };
        let planned: usize = request.commands.iter().map(planned).sum();
        let size = planned * PLANNED_ACTION + table.fold().slip_index().shut().len() * OPENING;
        if size <= SMALL {
            return table.decide(request, moment, &mut rng());
        }
        let (table, commands, moment) = (table.clone(), request.commands.to_vec(), moment.clone());
        let request = Request { commands: &[], ..*request };
        let work =
            move || table.decide(&Request { commands: &commands, ..request }, &moment, &mut rng());
        self.tables.decisions.turn(size).await.run(work).await
    }

    pub(super) async fn is_current(&self, live: &Live) -> Result<bool> {
        let id = live.table.id();
        let is_current = self.store.game_version(id).await? == Some(live.row.version);
        if !is_current {
            self.tables.evict(id);
        }
        Ok(is_current)
    }

    /// Reads a game and replays it. A large one takes its turn before it is read, if
    /// `expected_bytes` says that it is large, so that few are in memory at once.
    async fn load(&self, id: GameId, expected_bytes: usize) -> Result<Arc<Live>> {
        let lanes = &self.tables.loads;
        let turn =
            if expected_bytes > SMALL { Some(lanes.turn(expected_bytes).await) } else { None };
        let game = self.store.load_game(id).await?.ok_or_else(|| {
            Error::NotFound(
                "There is no such game here. Check the link: it may have been cut short.".into(),
            )
        })?;
        let turn = match turn {
            _ if game.record.len() <= SMALL => return self.rebuild(id, game),
            Some(turn) => turn,
            None => lanes.turn(game.record.len()).await,
        };
        let moderator = self.clone();
        turn.run(move || moderator.rebuild(id, game)).await
    }
}
