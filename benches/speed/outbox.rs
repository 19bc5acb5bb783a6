//! The outbox after a long failure of the relay: a mail for each of very many games.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rand::{SeedableRng, rngs::StdRng};

use crate::{
    Args, Result,
    post::{MailServer, Mailboxes},
    process::{folder, free_port},
    stock::{give_addresses, make_stock},
};

pub async fn measure(args: &Args) -> Result<()> {
    let (data, rng) = (folder()?, &mut StdRng::seed_from_u64(args.seed));
    let stock = make_stock(data.path(), args.letters, rng).await?;
    let mailboxes = Arc::new(Mailboxes::default());
    let addresses = give_addresses(data.path()).await?;
    let mut players: Vec<_> = addresses.into_iter().map(|to| mailboxes.open(to)).collect();

    let without_relay = MailServer::start(data.path(), free_port()?).await?;
    stock.play(&without_relay.process, &stock.games).await?;
    drop(without_relay);

    let (server, began) = (mailboxes.serve(data.path()).await?, Instant::now());
    let mut last = began;
    while mailboxes.taken() < args.letters {
        tokio::time::sleep(Duration::from_millis(100)).await;
        last = players.iter_mut().filter_map(|player| player.collect()).fold(last, Instant::max);
        if last.elapsed().as_secs() > 30 {
            return Err(format!("only {} mails came", mailboxes.taken()).into());
        }
    }
    let (count, took) = (mailboxes.taken(), (last - began).as_secs_f64());
    println!(
        "\nAn outbox of {count} mails drains in {took:.1} s: {:.0} a second, in {:.0} MB",
        count as f64 / took,
        server.process.peak_megabytes().unwrap_or(f64::NAN),
    );
    Ok(())
}
