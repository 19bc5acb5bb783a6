//! Inkognito: five look-alike pieces a side on a board of 25 squares, one of them a spy.

mod counsel;
mod deed;
mod field;
mod scene;
mod state;

use super::Game;

pub(super) use scene::man;

pub static INKOGNITO: Game = Game {
    name: "inkognito",
    title: "Inkognito",
    summary: "Get your spy into the enemy castle, or find theirs among five pieces that look alike.",
    rules_page: include_str!("../../../docs/rules/inkognito.md"),
    version: 1,
    options: &[],
    is_action: |line| deed::Said::parse(line).is_some(),
    draw: |_, _, _| {},
    start: |_, _| Ok(Box::new(state::Inkognito::new())),
};
