//! What one person waits for: each game, through each door, at its first move and its 200th.

use std::time::{Duration, Instant};

use rand::{SeedableRng, rngs::StdRng};
use sealpost::games::{self, GAMES, Game};

use crate::{
    Args, Result,
    process::run_command,
    table::{Club, Table},
    timings::Timings,
};

const SAMPLES: usize = 7;

#[derive(Clone, Copy)]
enum Door {
    ApiView,
    UncachedView,
    ApiMove,
    Page,
    FormMove,
    MailMove,
    ClientView,
    ClientMove,
    Replay,
    Pgn,
    Audit,
    FinishedPage,
}

const COLUMNS: [(Door, &str); 12] = [
    (Door::ApiView, "API view"),
    (Door::UncachedView, "Uncached view"),
    (Door::ApiMove, "API move"),
    (Door::Page, "Page"),
    (Door::FormMove, "Form move"),
    (Door::MailMove, "Mail move"),
    (Door::ClientView, "Client view"),
    (Door::ClientMove, "Client move"),
    (Door::Replay, "Replay"),
    (Door::Pgn, "PGN"),
    (Door::Audit, "Audit"),
    (Door::FinishedPage, "Finished page"),
];

/// Times one door, if the game has such a thing now.
async fn time(table: &mut Table<'_>, door: Door, rng: &mut StdRng) -> Result<Option<Duration>> {
    if !table.is_playing() {
        return Ok(None);
    }
    let (id, action, record) = (table.id.clone(), table.action(rng)?, table.save_record().await?);
    let mover = &table.club.players[table.mover];
    let (headers, home) = (mover.headers.clone(), mover.home.path().to_owned());
    let kept = home.join("games").join(&id);
    std::fs::create_dir_all(&kept)?;
    std::fs::write(kept.join("receipts"), &table.receipts)?;
    std::fs::File::open(kept.join("receipts"))?.sync_all()?;
    let form = format!("{headers}Content-Type: application/x-www-form-urlencoded\r\n");
    let fields = format!("turn={}&text={}", table.view["turn"], action.replace(' ', "+"));
    let last_frames = table.view["history"].as_array().map_or(0, Vec::len).saturating_sub(39);
    match door {
        Door::UncachedView => table.outdate().await?,
        Door::FinishedPage => table.send("resign").await?,
        _ => {}
    }
    table.club.settle().await;

    let (mut began, mut ended) = (Instant::now(), None);
    let mut get = async |path| table.api.call(&format!("GET {path}"), &headers, "").await.map(drop);
    match door {
        Door::ApiView | Door::UncachedView => get(format!("/api/v1/games/{id}")).await?,
        Door::Page | Door::FinishedPage => get(format!("/games/{id}")).await?,
        Door::Replay => get(format!("/games/{id}/frames?at={last_frames}")).await?,
        Door::Pgn if get(format!("/api/v1/games/{id}/pgn")).await.is_err() => return Ok(None),
        Door::Pgn => {}
        Door::ApiMove => table.send(&action).await?,
        Door::FormMove => _ = table.api.call(&format!("POST /games/{id}"), &form, &fields).await?,
        Door::MailMove => {
            began = table.club.players[table.mover].mail.send(&table.club.server, &action).await?;
            ended = Some(table.club.settle().await.ok_or("a mail was not answered")?);
        }
        Door::ClientView => run_command(&home, &["show", &id], "")?,
        Door::ClientMove => run_command(&home, &["play", &id, &action], "")?,
        Door::Audit => run_command(&home, &["audit", &record], "")?,
    }
    let (took, receipt) =
        (ended.unwrap_or_else(Instant::now) - began, table.view["receipt"].take());
    table.look().await?;
    if matches!(door, Door::FormMove | Door::MailMove) && table.view["receipt"] == receipt {
        return Err(format!("{action} was not played in game {id}").into());
    }
    Ok(Some(took))
}

pub async fn measure(args: &Args) -> Result<()> {
    let (mut club, rng) = (Club::open().await?, &mut StdRng::seed_from_u64(args.seed));
    let titles = COLUMNS.map(|(_, title)| title).join(" | ");
    println!("\n| Median, ms | At move | {titles} |\n|---|--:|{}", "--:|".repeat(COLUMNS.len()));
    // Without a question, Inkognito is drawn at its 150th move.
    let late = |game: &Game| if game.name == "inkognito" { 139 } else { 199 };
    for (game, turn) in GAMES.iter().flat_map(|game| [(game, 0), (game, late(game))]) {
        let mut timings = COLUMNS.map(|_| Timings::default());
        for _ in 0..SAMPLES {
            let mut table = Table::at(&mut club, game, turn, rng).await?;
            for ((door, _), timings) in COLUMNS.into_iter().zip(&mut timings) {
                timings.each.extend(time(&mut table, door, rng).await?);
            }
        }
        let cells = timings.map(|timings| match timings.each.is_empty() {
            true => String::new(),
            false => format!("{:.1}", timings.percentile(0.5)),
        });
        println!("| {} | {} | {} |", game.title, turn + 1, cells.join(" | "));
    }
    println!();
    long_audits(&mut club, rng).await
}

/// The audit of finished games of one length, and of ten times that.
async fn long_audits(club: &mut Club, rng: &mut StdRng) -> Result<()> {
    for (name, turns) in
        [("secret-agent", 40), ("secret-agent", 400), ("open-table", 400), ("open-table", 4000)]
    {
        let mut table = Table::at(club, games::find(name)?, turns, rng).await?;
        table.send("resign").await?;
        let (record, mut timings) = (table.save_record().await?, Timings::default());
        club.settle().await;
        for _ in 0..SAMPLES {
            let began = Instant::now();
            run_command(club.players[0].home.path(), &["audit", &record], "")?;
            timings.each.push(began.elapsed());
        }
        let median = timings.percentile(0.5);
        println!("Audit of {name}, finished after {turns} moves: {median:.1} ms");
    }
    Ok(())
}
