//! Mail that no person wrote.

use sealpost::store::Delivery;

use super::{
    office::{MODERATOR, Office, Sent},
    reading::samples,
};

fn set_off_by(sample: &str, mail: &Sent) -> String {
    let sample = sample.replace("{id}", &mail.id()).replace("{from}", &mail.to);
    format!("Message-ID: <{}@machine.example>\n{sample}\n", rand::random::<u64>())
        .replace('\n', "\r\n")
}

async fn delivery(office: &Office, to: &str) -> Delivery {
    office.app.moderator().store().address(&to.parse().unwrap()).await.unwrap().unwrap().delivery
}

#[tokio::test]
async fn no_machine_is_obeyed_or_answered_and_only_a_hard_failure_stops_mail() {
    let office = Office::with(&["--rate-limits=off"]).await;
    let game = office.secret_agent().await;
    for (name, sample) in samples(include_str!("machines.txt")) {
        let (to, expected) = match name.split_once(':').unwrap().0 {
            "other" => (game.white.reply_address(), Delivery::On),
            "bounce" => (MODERATOR.into(), Delivery::Bounced),
            _ => (MODERATOR.into(), Delivery::Stopped),
        };
        office.deliver(&to, &set_off_by(sample, &game.white)).await.unwrap();
        assert_eq!(delivery(&office, "alice@example.org").await, expected, "{name}");
        if expected != Delivery::On {
            office.next("bob@example.org").await.says("The clock has stopped for alice.");
            office.reply(&game.white, "resume").await.says("Your clocks are running.");
        }
        office.is_silent().await;
    }
    assert_eq!(game.api.white.view().await["status"], "playing");
}

#[tokio::test]
async fn a_bounce_of_a_mail_that_we_did_not_send_stops_nothing() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let (_, bounce) =
        samples(include_str!("machines.txt")).find(|(name, _)| name.starts_with("bounce")).unwrap();
    let id = game.white.id();
    let forged = set_off_by(bounce, &game.white).replace(&id[17..37], "00000000000000000000");
    office.deliver(MODERATOR, &forged).await.unwrap();
    assert_eq!(delivery(&office, "alice@example.org").await, Delivery::On);
}

#[tokio::test]
async fn our_own_mail_fed_back_does_nothing() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let unmarked =
        game.white.raw.replace("Auto-Submitted", "X-One").replace("X-Auto-Response", "X-Two");
    for raw in [&game.white.raw, &unmarked] {
        for to in [MODERATOR, &game.white.reply_address()] {
            office.deliver(to, raw).await.unwrap();
        }
    }
    office.is_silent().await;
}

#[tokio::test]
async fn our_answers_stop_for_a_responder_that_answers_everything() {
    for (text, most) in [("I am away until Monday.", 5), ("show", 60)] {
        let office = Office::new().await;
        let game = office.secret_agent().await;
        let (mut last, mut answers) = (Some(game.white.clone()), 0);
        while let Some(mail) = last.filter(|_| answers < 100) {
            office.send(&mail.reply(text)).await;
            last = office.rest().await.pop();
            answers += usize::from(last.is_some());
        }
        assert_eq!(answers, most);
        office.reply(&game.white, "e4").await.says("You played e4.");
        office.reply(&game.white, "Hello?").await.says("Nothing was done.");
    }
}

#[tokio::test]
async fn an_address_that_the_relay_does_not_know_gets_no_more_mail() {
    let office = Office::new().await;
    let new = serde_json::json!({"game": "inkognito", "opponents": ["nobody@example.org"]});
    office.app.player("alice").await.post("/games", new).await.ok();
    office.is_silent().await;
    assert_eq!(delivery(&office, "nobody@example.org").await, Delivery::Bounced);
}
