//! Drawing a board: the PNG of a mail, and the SVG of a page.

use std::hint::black_box;

use sealpost::{
    games::{GAMES, Options},
    seal::{Seat, Secrets},
    table::table_options,
};

use crate::{Result, timings::Timings};

pub fn measure() -> Result<()> {
    println!("\n| The starting board | First PNG | PNG | Its size | SVG |\n|---|--:|--:|--:|--:|");
    for game in GAMES.iter().filter(|game| ["secret-agent", "inkognito"].contains(&game.name)) {
        let rules = (game.start)(&Options::default().settle(&table_options(game))?, game.version)?;
        let diagram = rules.show(Some(Seat::White), Secrets::NONE).diagram.ok_or("no board")?;
        let png = |times| Timings::of(times, || drop(black_box(diagram.png()))).percentile(0.5);
        let (first, later) = (png(1), png(200));
        let svg = Timings::of(200, || drop(black_box(diagram.svg("/figures.svg")))).percentile(0.5);
        let size = diagram.png().len() as f64 / 1000.0;
        println!("| {} | {first:.1} ms | {later:.2} ms | {size:.1} kB | {svg:.2} ms |", game.title);
    }
    Ok(())
}
