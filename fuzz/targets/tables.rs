//! Tables for the fuzzers to send their input to.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/sim.rs"]
mod sim;

use std::sync::LazyLock;

use rand::{SeedableRng, rngs::StdRng};
use sealpost::games::GAMES;
use sim::{Sim, random_options};

/// Every game, from before its first seal to some turns into play.
static TABLES: LazyLock<Vec<Sim>> = LazyLock::new(|| {
    let mut tables = Vec::new();
    for (game, seed) in GAMES.iter().flat_map(|game| [(game, 0), (game, 1)]) {
        let (rng, mut states) = (&mut StdRng::seed_from_u64(seed), Vec::new());
        let mut sim = Sim::new(game, &random_options(game, rng));
        sim.play_out(30, rng, |sim, _| states.push(sim.clone()));
        states.push(sim);
        let kept = [0, 1, 2, 3, 10, 25].into_iter().chain([states.len() - 1]);
        tables.extend(kept.filter_map(|place| states.get(place).cloned()));
    }
    tables
});

pub fn table(choice: u8) -> Sim {
    TABLES[usize::from(choice) % TABLES.len()].clone()
}
