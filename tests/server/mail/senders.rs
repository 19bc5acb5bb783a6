//! Who a mail is from, which turn it answers, and that it counts once.

use jiff::SignedDuration;
use sealpost::mail::Unsent;

use super::office::{Draft, MODERATOR, Office};

#[tokio::test]
async fn one_mail_delivered_twice_or_to_two_addresses_is_one_move_and_one_answer() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let mail = game.white.reply("e4");
    let raw = mail.raw();
    let (first, second) =
        tokio::join!(office.deliver(&mail.to, &raw), office.deliver(MODERATOR, &raw));
    first.and(second).unwrap();
    office.send(&mail).await;
    office.next("alice@example.org").await.says("You played e4.");
    office.next("bob@example.org").await.says("alice played e4.");
    office.is_silent().await;
}

#[tokio::test]
async fn a_move_by_web_and_another_by_mail_at_once_are_one_move() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let mail = game.white.reply("d4");
    let (web, ()) = tokio::join!(game.api.white.tries_at(0, "e4"), office.send(&mail));
    let (winner, answer) =
        if web.status == 200 { ("e4", "the game has moved on") } else { ("d4", "You played d4.") };
    assert!([200, 409].contains(&web.status));
    office.next("alice@example.org").await.says(answer);
    office.next("bob@example.org").await.says(&format!("alice played {winner}."));
    office.is_silent().await;
    assert_eq!(game.turn().await, 1);
}

#[tokio::test]
async fn a_move_in_reply_to_an_earlier_turn_is_answered_with_the_position() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    let first = game.white.clone();
    office.play(&mut game, "e4, e5").await;
    let answer =
        office.reply(&first, "Nf3").await.says("nothing was played").says("Moves: 1. e4 e5");
    assert_eq!(game.turn().await, 2);
    office.reply(&answer, "Nf3").await.says("You played Nf3.");
}

#[tokio::test]
async fn a_token_stays_good_after_a_refusal_and_past_the_deadline() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.reply(&game.white, "e5").await.says("Nothing was done.");
    office.app.advance(SignedDuration::from_hours(8 * 24)).await;
    office.rest().await;
    office.reply(&game.white, "e4").await.says("You played e4.");
}

#[tokio::test]
async fn either_place_of_the_token_is_enough() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    type Change = fn(Draft) -> Draft;
    let ways: [(&str, Change); 3] = [
        ("e4", |mail| {
            Draft { to: mail.to.to_uppercase(), in_reply_to: None, ..mail }
                .from("Alice <ALICE@example.org>")
        }),
        ("e5", |mail| Draft { to: MODERATOR.into(), ..mail }),
        ("d4", |mail| Draft {
            in_reply_to: Some("replaced@relay.example".into()),
            rest: format!("References: <foreign@relay.example>\n{}", mail.rest),
            ..mail
        }),
    ];
    for (typed, change) in ways {
        office.send(&change(game.white.reply(typed))).await;
        let answer = office.next(&game.white.to).await.says(&format!("You played {typed}."));
        (game.white, game.black) = (office.next(&game.black.to).await, answer);
    }
}

#[tokio::test]
async fn a_mailbox_without_plus_addresses_works() {
    let office = Office::with(&["--plus-addresses=off"]).await;
    let game = office.secret_agent().await;
    assert_eq!(game.white.reply_address(), MODERATOR);
    office.reply(&game.white, "e4").await.says("You played e4.");
}

#[tokio::test]
async fn a_move_with_no_good_token_waits_for_the_players_confirmation() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let mail = game.white.reply("e4");
    // Black's token with White's seat written into it.
    let forged = game.black.reply_address().replacen("+1", "+0", 1);
    office.send(&Draft { to: forged, in_reply_to: None, ..mail }).await;
    let ask =
        office.next("alice@example.org").await.says("Nothing has been done yet.").says("| 1. e4");
    assert_eq!(game.turn().await, 0);
    office.reply(&ask, "yes please").await.says("To go ahead: confirm");
    office.reply(&ask, "Confirm.").await.says("You played e4.");
    office.reply(&ask, "confirm").await.says("Nothing is waiting to be confirmed");
}

#[tokio::test]
async fn a_reply_from_another_address_waits_and_then_that_address_is_remembered() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.send(&game.white.reply("e4").from("ally@work.example")).await;
    let ask = office
        .next("alice@example.org")
        .await
        .says("This came from ally@work.example")
        .says("| 1. e4");
    office.is_silent().await;
    assert_eq!(game.turn().await, 0);

    office.send(&ask.reply("confirm").from("ally@work.example")).await;
    let answer = office
        .next("alice@example.org")
        .await
        .says("You played e4.")
        .says("replies from ally@work.example count as yours");
    office.send(&answer.reply("resign").from("ally@work.example")).await;
    office.next("alice@example.org").await.says("You resigned.");
}

#[tokio::test]
async fn forged_mail_gets_an_address_only_a_few_mails_and_other_mail_gets_none() {
    let office = Office::new().await;
    for text in ["Are you free on Friday?", "e4", "say hello to Ann", "confirm"] {
        office.send(&Draft::new("friend@example.org", text)).await;
    }
    office.is_silent().await;
    for _ in 0..8 {
        office
            .send(&Draft {
                subject: "[EXTERNAL] games".into(),
                ..Draft::new("victim@example.org", "")
            })
            .await;
    }
    assert_eq!(office.rest().await.len(), 5);
}

#[tokio::test]
async fn a_mail_that_the_database_failed_on_is_asked_for_again_and_played_once() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let mail = game.white.reply("e4");
    office.app.storage.execute("ALTER TABLE inbound RENAME TO missing").await;
    let refusal = office.deliver(&mail.to, &mail.raw()).await.unwrap_err();
    assert!(matches!(&refusal, Unsent::Unclear(said) if said.contains("451")), "{refusal}");
    assert_eq!(game.turn().await, 0);

    office.app.storage.execute("ALTER TABLE missing RENAME TO inbound").await;
    office.send(&mail).await;
    office.next("alice@example.org").await.says("You played e4.");
    assert_eq!(office.rest().await.len(), 1);
}

#[tokio::test]
async fn a_private_club_writes_to_no_stranger() {
    let office = Office::with(&["--sign-up=closed"]).await;
    office.send(&Draft::new("stranger@example.org", "new secret-agent house")).await;
    office.is_silent().await;
}
