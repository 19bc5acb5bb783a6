//! Kriegspiel: chess in which each player sees only their own men, and an umpire sees both sides'.

mod announcement;
mod counsel;
mod memo;
mod scene;
mod sight;
mod state;
mod umpire;

use super::{Game, chess::Spellings};

pub static KRIEGSPIEL: Game = Game {
    name: "kriegspiel",
    title: "Kriegspiel",
    summary: "Chess in which you see only your own men, and an umpire says what you may know.",
    rules_page: include_str!("../../../docs/rules/kriegspiel.md"),
    version: 1,
    options: &[],
    is_action: |line| Spellings::parse(line).is_some(),
    draw: |_, _, _| {},
    start: |_, _| Ok(Box::new(state::Kriegspiel::new())),
};
