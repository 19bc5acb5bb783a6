//! Whole games on two nodes, with a clock that moves only when told, while things fail.
//!
//! Careful players answer late, but within their time of being told, and their opponents try to
//! claim at every chance. None of them may lose by it. A silent player must be open to a claim
//! within the bound that `docs/playing.md` gives.
//!
//! `SEALPOST_SIMULATED_GAMES` says how many games to play, and `SEALPOST_SIMULATION_SEED` with which
//! seed to begin. A seed fixes the faults and the players' choices.

mod faults;
mod game;
mod node;
mod player;
mod run;
mod world;

use std::{collections::BTreeMap, ops::Range};

use jiff::SignedDuration;
use rand::{RngExt, rngs::StdRng};

const GAMES_PER_SEED: u64 = 10;

/// How often each thing of note has happened.
type Tally = BTreeMap<String, u64>;

fn count(tally: &mut Tally, what: &str) {
    *tally.entry(what.into()).or_default() += 1;
}

/// A span in a range of seconds. Each order of magnitude is as likely as the next.
fn any_span(rng: &mut StdRng, seconds: Range<i64>) -> SignedDuration {
    let exponent = rng.random_range((seconds.start as f64).ln()..(seconds.end as f64).ln());
    SignedDuration::from_secs(exponent.exp().round() as i64)
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[tokio::test]
async fn no_fault_costs_a_careful_player_a_game_or_saves_a_silent_one() {
    let first = setting("SEALPOST_SIMULATION_SEED", 0);
    let seeds = setting("SEALPOST_SIMULATED_GAMES", 20).div_ceil(GAMES_PER_SEED);
    let mut tally = Tally::new();
    for seed in first..first + seeds {
        for (what, times) in run::play(seed, GAMES_PER_SEED).await {
            *tally.entry(what).or_default() += times;
        }
    }
    println!("{tally:#?}");
    assert_eq!(tally["games"], seeds * GAMES_PER_SEED);
    assert!(tally.contains_key("claims that got 200"), "no silent player was claimed against");
}

#[tokio::test]
async fn a_turn_mail_that_has_waited_a_week_leaves_within_an_hour_of_the_relay_s_return() {
    assert_eq!(run::play(353, GAMES_PER_SEED).await["games"], GAMES_PER_SEED);
}

#[tokio::test]
async fn a_mail_sent_while_the_system_clock_was_ahead_stops_no_clock_afterwards() {
    assert_eq!(run::play(777, GAMES_PER_SEED).await["games"], GAMES_PER_SEED);
}
