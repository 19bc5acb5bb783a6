//! Games and chats that are as long as they may be.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{
    long_games::{kriegspiel_turns, revealed_slips},
    stage::{Limits, Stage, at_once},
};
use crate::Result;

/// An open table that has ended, after its players sealed and revealed this many slips, and made
/// this many moves. Each is `length` characters long.
pub async fn finished_table(
    stage: &Stage,
    slips: usize,
    moves: usize,
    length: usize,
) -> Result<String> {
    let game = stage.game("open-table", json!({})).await?;
    let slips =
        (0..slips).step_by(25).map(|first| (first / 25 % 2, 0, revealed_slips(first, length)));
    let moves = (0..moves).map(|turn| (turn % 2, turn, format!("move {turn:x<length$}")));
    for (player, turn, text) in slips.chain(moves).chain([(0, 0, "resign".into())]) {
        stage
            .commands(&game, player, turn, &text)
            .send()
            .await?
            .error_for_status()?
            .bytes()
            .await?;
    }
    Ok(game)
}

pub async fn exports(mut stage: Stage) -> Result<()> {
    let chat = format!("say {}\n", "\u{1f600}".repeat(1000)).repeat(50);
    for _ in 0..25 {
        let game = stage.game("secret-agent", json!({})).await?;
        for _ in 0..40 {
            stage.call(stage.commands(&game, 0, 0, &chat)).await?;
        }
    }
    let load = async |stage: &Stage| {
        let export = || stage.get("/api/v1/me/export").bearer_auth(&stage.players[0]);
        let _never_read = export().send().await?;
        at_once((0..4).map(|_| export())).await
    };
    stage.measure("4 exports of 25 full chats, and one that stalls", Limits::Default, load).await
}

pub async fn finished_tables(mut stage: Stage) -> Result<()> {
    let long = vec![finished_table(&stage, 4950, 10_000, 10).await?];
    let mut large = Vec::new();
    for _ in 0..8 {
        large.push(finished_table(&stage, 1700, 1000, 2000).await?);
    }
    for (name, games, path) in [
        ("16 readers of a table of 20,000 lines", &long, "/games/ID"),
        ("16 readers of 8 tables of 8 MB", &large, "/games/ID"),
        ("16 API views of those", &large, "/api/v1/games/ID"),
        ("16 downloads of their records", &large, "/api/v1/games/ID/record"),
    ] {
        let load = async |stage: &Stage| {
            at_once(games.iter().cycle().take(16).map(|id| stage.get(&path.replace("ID", id))))
                .await
        };
        stage.measure(name, Limits::Default, load).await?;
    }
    Ok(())
}

/// Sends `(player, turn, text)` in order, and compares the first 50 with the last 50.
async fn early_and_late(
    stage: &Stage,
    game: &str,
    texts: &[(usize, usize, String)],
) -> Result<String> {
    let mut costs: Vec<(Duration, usize)> = Vec::new();
    for (player, turn, text) in texts {
        let began = Instant::now();
        let answer = stage.commands(game, *player, *turn, text).send().await?.error_for_status()?;
        let bytes = answer.bytes().await?.len();
        costs.push((began.elapsed(), bytes));
    }
    let median = |costs: &mut [(Duration, usize)]| {
        costs.sort();
        let (time, bytes) = costs[costs.len() / 2];
        format!("{:.1} ms and {} kB", time.as_secs_f64() * 1e3, bytes / 1000)
    };
    let late = costs.len() - 50;
    Ok(format!("a move is {} early, {} late", median(&mut costs[..50]), median(&mut costs[late..])))
}

pub async fn kriegspiel(mut stage: Stage) -> Result<()> {
    let game = stage.game("kriegspiel", json!({})).await?;
    let turns = kriegspiel_turns(9000).into_iter().enumerate();
    let texts: Vec<_> = turns.map(|(turn, text)| (turn % 2, turn, text)).collect();
    let load = async |stage: &Stage| early_and_late(stage, &game, &texts).await;
    stage.measure("Playing Kriegspiel to 9,000 tries", Limits::Off, load).await?;

    let load = async |stage: &Stage| {
        at_once((0..16).map(|_| stage.commands(&game, 0, 0, &texts[0].2))).await
    };
    stage.measure("Its first move sent again 16 times", Limits::Default, load).await?;
    let load = async |stage: &Stage| at_once([stage.commands(&game, 0, 0, "resign")]).await;
    stage.measure("Resigning it, which opens every try", Limits::Default, load).await?;
    let load = async |stage: &Stage| {
        let paths = |reader: usize| {
            let page = format!("/games/{game}");
            [format!("{page}/frames?at={}", reader * 500), format!("/api/v1{page}/pgn"), page]
        };
        at_once((0..16).flat_map(paths).map(|path| stage.get(&path))).await
    };
    stage.measure("16 readers of its page, frames and PGN", Limits::Default, load).await
}

pub async fn rounds(mut stage: Stage) -> Result<()> {
    let game = stage.game("open-table", json!({"mode": "simultaneous"})).await?;
    let texts: Vec<_> = (0..6000).map(|step| (step % 2, step / 2, "move north".into())).collect();
    let load = async |stage: &Stage| early_and_late(stage, &game, &texts).await;
    stage.measure("Playing 3,000 sealed rounds at an open table", Limits::Off, load).await?;
    let load =
        async |stage: &Stage| at_once((0..16).map(|_| stage.get(&format!("/games/{game}")))).await;
    stage.measure("16 readers of that table", Limits::Default, load).await
}
