//! The tables that are kept in memory. Long ones have a cache of their own, so that they never push
//! out the many ordinary ones.

use std::sync::Arc;

use quick_cache::{OptionsBuilder, Weighter, sync::Cache};

use super::tables::Live;
use crate::seal::GameId;

const SHORT_BYTES: u64 = 8 << 20;
/// Enough for the longest game that there can be.
const LONG_BYTES: u64 = 48 << 20;
/// A table that takes more memory than this is long.
const LONG_TABLE: usize = 1 << 20;
const REMEMBERED_LONG_GAMES: usize = 10_000;

#[derive(Clone)]
struct ByMemory;

impl Weighter<GameId, Arc<Live>> for ByMemory {
    fn weight(&self, _: &GameId, live: &Arc<Live>) -> u64 {
        live.table.memory() as u64
    }
}

pub(super) struct TableCache {
    short: Cache<GameId, Arc<Live>, ByMemory>,
    long: Cache<GameId, Arc<Live>, ByMemory>,
    /// The games that are known to be long, whether or not they are still cached.
    long_games: Cache<GameId, ()>,
}

impl TableCache {
    pub fn new() -> Self {
        // Each shard has an equal part of the bytes, and must have room for the largest table.
        let cache = |items, bytes, shards| {
            let options = OptionsBuilder::new()
                .estimated_items_capacity(items)
                .weight_capacity(bytes)
                .shards(shards)
                .build();
            let options = options.expect("both capacities are given");
            Cache::with_options(options, ByMemory, Default::default(), Default::default())
        };
        Self {
            short: cache(250, SHORT_BYTES, 4),
            long: cache(16, LONG_BYTES, 1),
            long_games: Cache::new(REMEMBERED_LONG_GAMES),
        }
    }

    pub fn get(&self, id: GameId) -> Option<Arc<Live>> {
        self.short.get(&id).or_else(|| self.long.get(&id))
    }

    pub fn is_known_long(&self, id: GameId) -> bool {
        self.long_games.get(&id).is_some()
    }

    pub fn keep(&self, live: Arc<Live>) {
        let id = live.table.id();
        if live.table.memory() > LONG_TABLE {
            self.long_games.insert(id, ());
            self.long.insert(id, live);
            self.short.remove(&id);
        } else {
            self.short.insert(id, live);
        }
    }

    pub fn evict(&self, id: GameId) {
        self.short.remove(&id);
        self.long.remove(&id);
    }

    pub fn clear(&self) {
        self.short.clear();
        self.long.clear();
    }
}
