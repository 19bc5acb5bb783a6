//! Any text as commands: read alone, and sent to a real table. The first byte chooses the table, and
//! blank lines part the texts that are sent to it.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/sim.rs"]
mod sim;

use std::{hint::black_box, sync::LazyLock};

use rand::{SeedableRng, rngs::StdRng};
use sealpost::{
    games::GAMES,
    table::{Command, Fold},
};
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

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, text)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let mut sim = TABLES[usize::from(choice) % TABLES.len()].clone();
    let length = sim.lines.len();

    black_box(Command::parse_all(&text).is_ok());
    for line in text.lines().take(20) {
        black_box(Command::recognise(line, Some(sim.table.fold().game())));
    }
    for text in text.split("\n\n").take(8) {
        let seats = sim.awaited().into_iter().chain(sim.table.fold().seats().iter());
        if let Some(decision) = seats.into_iter().find_map(|seat| sim.decide(seat, text).ok()) {
            sim.take(decision);
        }
    }
    if sim.lines.len() > length {
        assert!(Fold::replay(sim.lines.lines(), |_, _| {}).is_ok(), "{}", sim.lines);
    }
});
