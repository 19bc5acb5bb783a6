//! What one player or stranger can do to everyone else. Each scenario runs on a newly started
//! server while two other people play chess there.
//!
//! To add one, write a function that prepares a [`Stage`] and calls [`Stage::measure`].

mod bystander;
mod connections;
mod histories;
mod input;
#[path = "../../../tests/support/long_games.rs"]
mod long_games;
mod mail;
mod many_games;
mod stage;

use stage::Stage;

use crate::{Args, Result};

pub async fn measure(args: &Args) -> Result<()> {
    println!("\n| Scenario | Peak memory | Others' slowest move | Took | What came of it |");
    println!("|---|--:|--:|--:|---|");
    let is_wanted =
        |group: &str| args.only.is_empty() || args.only.iter().any(|only| only == group);
    let stage = || Stage::new(&args.binary);
    if is_wanted("input") {
        input::long_commands(stage().await?).await?;
    }
    if is_wanted("export") {
        histories::exports(stage().await?).await?;
    }
    if is_wanted("tables") {
        histories::finished_tables(stage().await?).await?;
    }
    if is_wanted("kriegspiel") {
        histories::kriegspiel(stage().await?).await?;
    }
    if is_wanted("rounds") {
        histories::rounds(stage().await?).await?;
    }
    if is_wanted("uploads") {
        input::uploads(stage().await?).await?;
    }
    if is_wanted("mail") {
        mail::from_strangers(stage().await?).await?;
    }
    if is_wanted("games") {
        many_games::of_one_player(stage().await?).await?;
    }
    if is_wanted("connections") {
        connections::stalled(stage().await?).await?;
    }
    Ok(())
}
