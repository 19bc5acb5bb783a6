//! Games played by mail, with SMTP both ways.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::try_join_all;
use sealpost::mail::read::{Context, Outcome, Received};

use crate::{
    Result,
    post::{Correspondent, MailServer, Mailboxes},
    process::folder,
    timings::Timings,
};

const GAMES: usize = 32;
const MOVES: &str = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 e4 e5";

/// White and Black, with White to move.
async fn begin(server: &MailServer, mailboxes: &Mailboxes) -> Result<[Correspondent; 2]> {
    let [mut white, mut black] = [(); 2].map(|()| mailboxes.open_new());
    white.exchange(server, &format!("new secret-agent {} seat=white", black.address)).await?;
    white.exchange(server, "confirm").await?;
    white.exchange(server, "seal c8").await?;
    black.receive().await?;
    black.exchange(server, "seal c1").await?;
    white.receive().await?;
    Ok([white, black])
}

/// For each move, the time from sending it to the opponent's mail reaching the relay.
async fn play(server: &MailServer, players: &mut [Correspondent; 2]) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    for typed in MOVES.split(' ') {
        let began = players[0].send(server, typed).await?;
        times.push(players[1].receive().await? - began);
        players[0].receive().await?;
        players.swap(0, 1);
    }
    Ok(times)
}

fn report(name: &str, timings: Timings) {
    let (median, p99) = (timings.percentile(0.5), timings.percentile(0.99));
    let rate = timings.per_second();
    println!("| {name} | {median:.1} ms | {p99:.1} ms | {rate:.0} | {:.0} |", 2.0 * rate);
}

/// With nothing typed both the text and the HTML are read, which is the slowest case.
fn time_reading(player: &Correspondent) {
    for copies in [1, 10] {
        let mail = player.reply("", copies);
        let timings = Timings::of(50, || {
            let mail = Received::parse(black_box(mail.as_bytes()));
            let outcome = mail.map(|mail| mail.read(&Context::default()).outcome);
            assert!(matches!(outcome, Some(Outcome::Nothing(_))));
        });
        println!("Reading a reply of {} kB: {:.2} ms", mail.len() / 1000, timings.percentile(0.5));
    }
}

pub async fn measure() -> Result<()> {
    let (data, mailboxes) = (folder()?, Arc::new(Mailboxes::default()));
    let server = mailboxes.serve(data.path()).await?;
    let begin_all = || try_join_all((0..GAMES).map(|_| begin(&server, &mailboxes)));

    println!("\n| Reply to the opponent's mail | Median | p99 | Mails/s in | Mails/s out |");
    println!("|---|--:|--:|--:|--:|");
    let (mut games, mut each, began) = (begin_all().await?, Vec::new(), Instant::now());
    for players in &mut games {
        each.extend(play(&server, players).await?);
    }
    report("1 game", Timings { each, wall: began.elapsed() });
    let (mut games, began) = (begin_all().await?, Instant::now());
    let each = try_join_all(games.iter_mut().map(|players| play(&server, players))).await?.concat();
    report(&format!("{GAMES} games at once"), Timings { each, wall: began.elapsed() });
    println!();
    time_reading(&games[0][0]);
    Ok(())
}
