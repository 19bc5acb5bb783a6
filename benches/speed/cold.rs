//! Moves as correspondence play makes them: each to a different game, which no cache holds.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use rand::{SeedableRng, rngs::StdRng};

use crate::{
    Args, Result,
    http::{Connection, signed_in},
    moves,
    process::{Process, folder, new_database, run_command},
    stock::{GAMES_OF_A_PLAYER, Stock, make_stock},
    timings::{Row, Timings},
};

const MOVES_TIMED: usize = 40_000;

pub async fn measure(args: &Args) -> Result<()> {
    let (scratch, empty) = (folder()?, folder()?);
    let data = args.keep.as_deref().unwrap_or(scratch.path());
    let mut stock = match Stock::kept_in(data) {
        Some(kept) => kept?,
        None => make_stock(data, args.stored, &mut StdRng::seed_from_u64(args.seed)).await?,
    };
    let games = stock.take(MOVES_TIMED, data)?;
    let (mut full, mut unused) = (None, None);
    if let Some(server) = &args.postgres {
        (full, unused) = (Some(copy(data, server).await?), Some(new_database(server).await?));
    }

    Row::heading();
    drop(Process::sealpost(empty.path(), unused.as_deref()).await?);
    let small = Process::sealpost(empty.path(), unused.as_deref()).await?;
    let cached = moves::ours("Games in the cache", &small, args).await?;
    let server = Process::sealpost(data, full.as_deref()).await?;
    // Timers are polled twice in this time.
    tokio::time::sleep(Duration::from_millis(1100)).await;
    let read_at_rest = server.bytes_read();
    let timings = stock.play(&server, &games).await?;
    let name = format!("Each move to another of {} games", stock.count);
    let cold = Row { name, timings, megabytes: server.peak_megabytes() }.print();
    println!("\n{}", cold.against(&cached));

    let size = std::fs::metadata(data.join("sealpost.db"))?.len() as f64 / 1e9;
    println!(
        "Start-up: {:.0?} with {size:.1} GB stored, {:.0?} with nothing",
        server.start_up, small.start_up
    );
    if let (Some(at_rest), Some(moving), None) = (read_at_rest, server.bytes_read_from_disk(), full)
    {
        println!("Read from files by start-up and a second of timers: {:.0} kB", at_rest / 1e3);
        println!("Read from the disk for each move: {:.1} kB", moving / 1e3 / games.len() as f64);
    }
    time_lists(&server, &stock.tokens).await
}

/// Moves the games to a new database of a PostgreSQL server, as an operator would.
async fn copy(data: &Path, server: &str) -> Result<String> {
    let (scratch, database) = (folder()?, new_database(server).await?);
    let file = scratch.path().join("backup").display().to_string();
    let data = format!("--data={}", data.display());
    run_command(scratch.path(), &["backup", &data, &file], "")?;
    run_command(scratch.path(), &["restore", &data, "--database-url", &database, &file], "")?;
    Ok(database)
}

async fn time_lists(server: &Process, tokens: &[String]) -> Result<()> {
    let mut connection = Connection::open(server.port).await?;
    for path in ["/api/v1/me/games", "/"] {
        let mut timings = Timings::default();
        for token in tokens.iter().take(200) {
            let sent = Instant::now();
            connection.call(&format!("GET {path}"), &signed_in(token), "").await?;
            timings.each.push(sent.elapsed());
        }
        let (median, p99) = (timings.percentile(0.5), timings.percentile(0.99));
        println!(
            "{path} for a player with {GAMES_OF_A_PLAYER} running games: median {median:.1} ms, p99 {p99:.1} ms"
        );
    }
    Ok(())
}
