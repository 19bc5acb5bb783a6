//! What follows from a game's options alone. Most games have the same options as many others, and
//! each is replayed from here for nearly every move, so the usual starts are worked out once.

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
    pub fn of(game: &'static Game, options: &Options) -> Result<Self, Refusal> {
        static KNOWN: LazyLock<Cache<(&str, Options), Start>> = LazyLock::new(|| Cache::new(64));
        KNOWN.get_or_insert_with(&(game.name, options.clone()), || Self::new(game, options))
    }

    fn new(game: &Game, options: &Options) -> Result<Self, Refusal> {
        if options.settle(&table_options(game))? != *options {
            return Err(Refusal("The options are not written as this game writes them.".into()));
        }
        let rules = (game.start)(options)?;
        let choices = rules.seats().iter().map(|seat| (seat, rules.choices(seat))).collect();
        Ok(Self { rules, choices: Arc::new(choices) })
    }
}
