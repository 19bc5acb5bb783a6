//! Benchmarks of the real binary over loopback. `docs/performance.md` has the method and figures.

mod abuse;
mod cold;
mod doors;
mod games;
mod house;
mod http;
mod mail;
mod moves;
mod outbox;
mod peer;
mod pictures;
mod post;
mod process;
mod stock;
mod table;
mod timings;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
pub struct Args {
    /// What to measure
    #[arg(default_value = "moves")]
    what: Vec<Benchmark>,
    /// Also measure on this PostgreSQL server, where databases may be created
    #[arg(long)]
    postgres: Option<String>,
    /// Also measure boardgame.io, which `npm ci` in benches/peer installs
    #[arg(long)]
    peer: bool,
    /// Rounds of fresh games to time, after those that warm the server up
    #[arg(long, default_value_t = 8)]
    rounds: usize,
    /// How many games are stored, for `cold`
    #[arg(long, default_value_t = 1_000_000)]
    stored: usize,
    /// For `cold`: keep the stored games in this folder, or use those that are there
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// How many mails are waiting, for `outbox`
    #[arg(long, default_value_t = 100_000)]
    letters: usize,
    /// For `abuse`: only the groups of scenarios with these names
    #[arg(long, value_name = "GROUP")]
    only: Vec<String>,
    /// For `abuse`: measure this binary, such as an older release
    #[arg(long, value_name = "FILE", default_value = process::SEALPOST, hide_default_value = true)]
    binary: PathBuf,
    /// Seed of the random games; by default, a new one
    #[arg(long, default_value_t = rand::random(), hide_default_value = true)]
    seed: u64,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// Durable moves through the API, with 1 and 64 games at once
    Moves,
    /// Moves to games that are in no cache, among many stored; on PostgreSQL if --postgres is given
    Cold,
    /// Moves with 10,000 idle event streams open
    Streams,
    /// Two nodes against one; needs --postgres
    Nodes,
    /// Each game through the API, the pages, mail and the command line, early and late
    Doors,
    /// The house player's answers, and people's moves while it thinks
    House,
    /// Games played by mail, one at a time and 32 at once
    Mail,
    /// Sending a full outbox
    Outbox,
    /// Hostile input and huge games: peak memory, and the slowest move of another player
    Abuse,
    /// Drawing a board
    Pictures,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args = Args::parse();
    println!("Seed {}", args.seed);
    for benchmark in &args.what {
        match benchmark {
            Benchmark::Moves => moves::compare(&args).await?,
            Benchmark::Cold => cold::measure(&args).await?,
            Benchmark::Streams => moves::with_idle_streams(&args).await?,
            Benchmark::Doors => doors::measure(&args).await?,
            Benchmark::House => house::measure(&args).await?,
            Benchmark::Mail => mail::measure().await?,
            Benchmark::Outbox => outbox::measure(&args).await?,
            Benchmark::Abuse => abuse::measure(&args).await?,
            Benchmark::Pictures => pictures::measure()?,
            Benchmark::Nodes => moves::two_nodes(&args).await?,
        }
    }
    Ok(())
}
