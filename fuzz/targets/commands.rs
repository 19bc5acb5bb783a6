//! Any text as commands: read alone, and sent to a real table. The first byte chooses the table, and
//! blank lines part the texts that are sent to it.

#![no_main]

mod tables;

use std::hint::black_box;

use sealpost::table::{Command, Fold};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, text)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let mut sim = tables::table(choice);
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
