//! The house's moves. Each is a due timer, so it is made by one node and survives a restart.

use std::{collections::HashSet, num::NonZeroUsize, thread};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{About, Error, Moderator, Order, Result, new_game::rng};
use crate::{
    bot,
    seal::GameId,
    table::{Command, Door, PlayerId, Table},
};

/// Players share these by their ids, which are random.
const PLACES: usize = 1024;

pub(super) struct House {
    /// The games in which it is thinking, or waiting to.
    busy: Mutex<HashSet<GameId>>,
    /// It thinks on half the cores at most, and leaves the rest to people.
    cores: Semaphore,
    /// A game waits for a core only with its opponent's place in line, so opponents take turns.
    places: Vec<tokio::sync::Mutex<()>>,
}

impl House {
    pub fn new() -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let places = (0..PLACES).map(|_| Default::default()).collect();
        Self { busy: Mutex::default(), cores: Semaphore::new((cores / 2).max(1)), places }
    }
}

impl Moderator {
    /// Sets the house thinking, and returns. If that fails, the game's timer comes due again.
    pub(super) fn start_house(&self, table: &Table) {
        let people = table.sitters().values().map(|sitter| sitter.player);
        let (id, opponent) = (table.id(), people.max().unwrap_or(PlayerId::HOUSE));
        if !self.house.busy.lock().insert(id) {
            return;
        }
        let moderator = self.clone();
        tokio::spawn(async move {
            let order = moderator.think(id, opponent).await;
            // Its move may make it the house's turn again, which must not find it busy.
            moderator.house.busy.lock().remove(&id);
            let played = match order {
                Ok(Some(order)) => moderator.run(&order).await.map(drop),
                other => other.map(drop),
            };
            match played {
                Ok(()) | Err(Error::Untimely(_)) => {}
                Err(error) => {
                    tracing::error!(game = %id, error = error.for_log(), "the house could not move")
                }
            }
        });
    }

    async fn think(&self, id: GameId, opponent: PlayerId) -> Result<Option<Order>> {
        let _place = self.house.places[opponent.0 as usize % PLACES].lock().await;
        let _core = self.house.cores.acquire().await;
        let view = self.view(id, Some(PlayerId::HOUSE)).await?;
        let Some(seat) = view.seat().filter(|_| view.may_act()) else {
            return Ok(None);
        };
        let turn = Some(view.turn());
        let choose = move || {
            bot::choose(
                view.fold().rules(),
                seat,
                view.secrets(),
                &view.fold().claims(),
                &mut rng(),
            )
        };
        let offer = tokio::task::spawn_blocking(choose).await.ok().flatten();
        let offer = offer.ok_or_else(|| Error::Damaged("it found no action".into()))?;
        let commands = vec![Command::Act(offer.text.into())];
        Ok(Some(Order {
            player: PlayerId::HOUSE,
            about: About::Game(id),
            turn,
            commands,
            door: Door::Client,
        }))
    }
}
