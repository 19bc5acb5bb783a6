//! Identity Crisis: each side's army is secret, and shows only in how its pieces move.

mod guises;
mod state;

use rand::RngExt;

use super::{
    Game, OptionKind, OptionSpec, OptionValue,
    chess::{Army, Board, Spellings},
    typed,
};

pub use state::IdentityCrisis;

pub static IDENTITY_CRISIS: Game = Game {
    name: "identity-crisis",
    title: "Identity Crisis",
    summary: "Chess in which each army is secret, and shows only in how its pieces move.",
    rules_page: include_str!("../../../docs/rules/identity-crisis.md"),
    version: 1,
    options: &[START],
    is_action: |line| typed::is_word(line, "pass") || Spellings::parse(line).is_some(),
    draw: |options, _, rng| {
        if options.text(START.name) == Some("random") {
            options.set(START.name, OptionValue::Number(rng.random_range(0..STARTS)));
        }
    },
    start: |options, _| {
        let board = options.number(START.name).map_or(Board::new([Army::FIDE; 2]), Board::shuffled);
        Ok(Box::new(IdentityCrisis::new(board)))
    },
};

const STARTS: u32 = 960;

const START: OptionSpec = OptionSpec {
    name: "start",
    title: "Starting position",
    default: "standard",
    kind: OptionKind::Text {
        expected: "standard, random, or a Chess960 position from 0 to 959",
        read: |text| match text.to_ascii_lowercase().as_str() {
            word @ ("standard" | "random") => Some(word.into()),
            number => number.parse().ok().filter(|&n| n < STARTS).map(OptionValue::Number),
        },
    },
};
