//! Relays as they really behave: down, capped, strict, or refusing one player's mail.

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::json;

use super::{
    office::{Draft, Office, until},
    scripted_relay::ScriptedRelay,
};
use crate::{
    app::TestGame,
    clocks::{days, hours_left},
};

const GMAILS_CAP: &str = "550 5.4.5 Daily user sending limit exceeded.";

/// Waits until the sender has tried so many times in all, and has stored what came of that.
async fn until_tried(office: &Office, times: usize) {
    let tried = format!("SELECT COUNT(*) FROM outbox HAVING SUM(attempts) >= {times}");
    until("a try", async || office.app.storage.count(&tried).await == 1).await;
}

#[tokio::test]
async fn a_turn_starts_when_its_mail_leaves() {
    let faults = [
        ("MAIL", "421 4.3.2 Shutting down"),
        ("DATA", GMAILS_CAP),
        ("RCPT", "550 5.1.90 Your message can't be sent because you've reached your daily limit"),
        (".", "451 Local error"),
    ];
    for (step, reply) in faults {
        let relay = ScriptedRelay::start().await;
        let office = relay.office(&[]).await;
        let game = office.game("secret-agent", json!({"turn_time": "2d"}), ["c8", "g1"]).await;
        relay.refuse(step, None, reply);
        game.api.play("e4").await;
        until_tried(&office, 1).await;
        office.app.advance(days(5)).await;
        assert!(game.api.white.tries("claim").await.refused(422).contains("mail is still waiting"));
        let status = office.app.moderator().mail_status().await.unwrap();
        assert!(status.relay_fault.is_some_and(|fault| fault.contains(&reply[4..])), "{reply}");

        relay.mend();
        office.app.advance(SignedDuration::from_hours(1)).await;
        office.next("bob@example.org").await.says("It is your turn.").says("That is in 2 days.");
        office.is_silent().await;
        game.api.white.tries("claim").await.refused(422);
        assert_eq!(hours_left(&office.app, &game.api.black.view().await), 48, "{reply}");
        assert_eq!(game.api.black.client.get("/me").await.ok()["addresses"][0]["delivery"], "on");
        office.app.advance(days(2)).await;
        assert_eq!(game.api.white.sends("claim").await["result"]["winner"], "white");
    }
}

#[tokio::test]
async fn a_players_own_full_mailbox_earns_a_day_once_a_turn() {
    let relay = ScriptedRelay::start().await;
    let office = relay.office(&[]).await;
    let game = office.secret_agent().await;
    relay.refuse("RCPT", Some("bob@example.org"), "452 4.2.2 Mailbox full");
    game.api.play("e4").await;
    until_tried(&office, 1).await;
    for hours in [12, 6 * 24] {
        office.app.advance(SignedDuration::from_hours(hours)).await;
        office.send(&game.black.reply("games")).await;
    }
    assert_eq!(hours_left(&office.app, &game.api.white.view().await), 36);
    office.app.advance(SignedDuration::from_hours(37)).await;
    assert_eq!(game.api.white.sends("claim").await["result"]["winner"], "white");
}

#[tokio::test]
async fn a_player_who_gets_no_mail_gains_nothing_from_a_dead_relay() {
    let relay = ScriptedRelay::start().await;
    let office = relay.office(&[]).await;
    let game = office.secret_agent().await;
    game.api.black.client.commands("mail off").await;
    relay.refuse("MAIL", None, "421 4.3.2 Shutting down");
    game.api.play("e4 e5").await;
    until_tried(&office, 1).await;
    game.api.play("Nf3").await;
    office.app.advance(days(8)).await;
    assert_eq!(game.api.white.sends("claim").await["result"]["winner"], "white");
}

#[tokio::test]
async fn a_capped_relay_is_backed_off_from_as_a_whole() {
    for (step, reply) in [("DATA", GMAILS_CAP), ("RCPT", "554 Sending rate exceeded")] {
        let relay = ScriptedRelay::start().await;
        let office = relay.office(&[]).await;
        let alice = office.app.player("alice").await;
        relay.refuse(step, None, reply);
        let began = std::time::Instant::now();
        for number in 0..10 {
            let new =
                json!({"game": "inkognito", "opponents": [format!("guest{number}@example.org")]});
            alice.post("/games", new).await.ok();
        }
        until_tried(&office, 1).await;
        for _ in 0..3 {
            let tries = relay.count("MAIL");
            office.app.advance(SignedDuration::from_secs(10)).await;
            until("another try", async || relay.count("MAIL") > tries).await;
        }
        // A few go together at first. Then each pause, of a second or more, ends in one try.
        let most = 6 + 3 + began.elapsed().as_secs() as usize;
        assert!(relay.count("MAIL") <= most && relay.count("EHLO") <= most, "{:?}", relay.commands);
        let fault = "SELECT 1 FROM facts WHERE name = 'relay-fault' AND value NOT LIKE '%@%'";
        assert_eq!(office.app.storage.count(fault).await, 1);

        relay.mend();
        office.app.advance(SignedDuration::from_mins(2)).await;
        assert_eq!(office.rest().await.len(), 10);
        assert_eq!(office.app.storage.count(fault).await, 0);
    }
}

#[tokio::test]
async fn one_recipient_who_is_always_refused_holds_up_nobody_else() {
    let relay = ScriptedRelay::start().await;
    let office = relay.office(&[]).await;
    let game = office.secret_agent().await;
    let carol = office.player("carol").await;
    relay.refuse(".", Some("bob@example.org"), "554 5.7.1 Rejected");
    game.api.play("e4").await;
    for tries in 1..=3 {
        until_tried(&office, tries).await;
        TestGame::between(game.api.white.client.clone(), carol.clone(), "inkognito", json!({}))
            .await;
        office.next("carol@example.org").await.says("invites you");
        office.app.advance(SignedDuration::from_mins(10)).await;
    }
    until("the credit", async || {
        office
            .app
            .storage
            .count("SELECT 1 FROM late_notices WHERE told_at > awaited_since + 86400000")
            .await
            > 0
    })
    .await;
    office.app.advance(days(9)).await;
    assert_eq!(game.api.white.sends("claim").await["result"]["winner"], "white");
}

#[tokio::test]
async fn a_relay_is_greeted_with_a_whole_name_and_asked_for_nothing_that_it_does_not_offer() {
    let relay = ScriptedRelay::start().await;
    let office = relay.office(&[]).await;
    let alice = office.app.player("alice").await;
    alice.call(Method::PUT, "/me/email", Some(json!({"email": "josé@example.org"}))).await.ok();
    until_tried(&office, 1).await;
    office.send(&Draft::new("bob@example.org", "help")).await;
    office.next("bob@example.org").await;
    for command in relay.commands.lock().iter() {
        assert!(!command.contains("SMTPUTF8"), "{command}");
        assert!(!command.starts_with("EHLO") || command.contains('.'), "{command}");
    }
}

#[tokio::test]
async fn a_turn_starts_with_its_mail_though_the_system_clock_is_put_back_meanwhile() {
    let relay = ScriptedRelay::start().await;
    let office = relay.office(&[]).await;
    let (alice, bob) = (office.player("alice").await, office.player("bob").await);
    let game = TestGame::between(alice, bob, "secret-agent", json!({})).await;
    game.black.sends("seal g1").await;
    let asked = office.rest().await.into_iter().rfind(|mail| mail.to == "alice@example.org");
    relay.refuse("MAIL", None, "421 4.3.2 Shutting down");
    // The answer to this is also the mail about White's first turn.
    office.send(&asked.unwrap().reply("seal c8")).await;
    until_tried(&office, 1).await;
    office.app.jump(-days(1));
    office.app.catch_up().await;
    office.app.advance(days(3)).await;

    relay.mend();
    office.app.advance(SignedDuration::from_mins(2)).await;
    office.rest().await;
    assert_eq!(hours_left(&office.app, &game.white.view().await), 7 * 24);
}
