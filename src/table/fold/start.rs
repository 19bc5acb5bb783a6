//! What follows from a game's options and the version of its rules. Most games share these with many
//! others, and each is replayed from here for nearly every move, so the usual starts are kept.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use quick_cache::sync::Cache;

use crate::{
    games::{Choices, Game, Options, Refusal, Rules},
    seal::Seat,
    table::table_options,
};

#[derive(Clone)]
pub(super) struct Start {
    pub rules: Box<dyn Rules>,
    pub choices: Arc<BTreeMap<Seat, Choices>>,
}

impl Start {
    pub fn of(game: &'static Game, version: u32, options: &Options) -> Result<Self, Refusal> {
        static KNOWN: LazyLock<Cache<(&str, u32, Options), Start>> =
            LazyLock::new(|| Cache::new(64));
        let key = (game.name, version, options.clone());
        KNOWN.get_or_insert_with(&key, || Self::new(game, version, options))
    }

    fn new(game: &Game, version: u32, options: &Options) -> Result<Self, Refusal> {
        if !game.knows(version) {
            return Err(Refusal(format!("{} has no rules of version {version}.", game.title)));
        }
        if options.settle(&table_options(game))? != *options {
            return Err(Refusal("The options are not written as this game writes them.".into()));
        }
        let rules = (game.start)(options, version)?;
        let choices = rules.seats().iter().map(|seat| (seat, rules.choices(seat))).collect();
        Ok(Self { rules, choices: Arc::new(choices) })
    }
}
