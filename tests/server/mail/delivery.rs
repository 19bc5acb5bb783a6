//! What goes out, to whom, and what happens when it cannot.

use std::sync::atomic::Ordering::SeqCst;

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::json;

use super::office::{Draft, Office, until};

const HOUR: SignedDuration = SignedDuration::from_hours(1);

#[tokio::test]
async fn an_outage_ends_in_every_answer_and_one_current_notice() {
    let mut office = Office::new().await;
    let game = office.secret_agent().await;
    office.relay.is_down.store(true, SeqCst);
    office.send(&game.white.reply("e4")).await;
    game.api.play("e5 Nf3 Nc6").await;
    let is_current =
        |mail: &super::office::Sent| mail.has("bob played Nc6.") && !mail.has("You played");
    // An earlier notice may be written after the last move, so only the last one's own try will do.
    let last_is_tried = "SELECT 1 FROM outbox WHERE id LIKE '%/white' AND attempts > 0";
    until("a try", async || office.app.storage.count(last_is_tried).await == 1).await;
    let tried = office.relay.put_off.lock().iter().rfind(|mail| is_current(mail)).unwrap().id();

    office.app = office.app.restart_after(HOUR).await;
    office.relay.is_down.store(false, SeqCst);
    office.app.advance(HOUR).await;
    office.next("alice@example.org").await.says("You played e4.").says("2. Nf3 Nc6");
    assert_eq!(office.next("alice@example.org").await.says("It is your turn.").id(), tried);
    office.is_silent().await;
}

#[tokio::test]
async fn a_relay_that_refuses_our_login_is_not_held_against_the_recipient() {
    let office = Office::with_login("user:wrong@", &[]).await;
    let new = json!({"game": "inkognito", "opponents": ["bob@example.org"]});
    office.app.player("alice").await.post("/games", new).await.ok();
    until("a try", async || {
        office.app.storage.count("SELECT id FROM outbox WHERE attempts > 0").await == 1
    })
    .await;
    assert_eq!(
        office.app.storage.count("SELECT email FROM addresses WHERE delivery = 'on'").await,
        1
    );
}

#[tokio::test]
async fn each_game_is_one_thread_with_the_headers_that_keep_machines_quiet() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    let first = game.black.clone();
    office.play(&mut game, "e4, e5").await;
    let id = &game.api.id;
    for mail in [&first, &game.black] {
        let subject = format!("[{}] Waiting: Secret Agent Chess, Black v alice", &id[..4]);
        assert_eq!(mail.header("Subject"), subject);
        assert!(mail.header("References").starts_with(&format!("<game.{id}.black@club.test>")));
        assert!(mail.header("Auto-Submitted").starts_with("auto-"));
        assert_eq!(mail.header("X-Auto-Response-Suppress"), "All");
        assert_eq!(mail.header("List-Unsubscribe"), format!("<{}>", mail.link("/unsubscribe/")));
        assert!(mail.raw.is_ascii() && mail.raw.lines().all(|line| line.len() < 999));
        assert_eq!(
            mail.html().matches(" src=").count(),
            mail.html().matches(" src=\"cid:").count()
        );
        assert!(mail.parsed().attachment(0).unwrap().contents().starts_with(b"\x89PNG"));
    }
}

#[tokio::test]
async fn stop_with_a_game_running_needs_confirm_and_resume_undoes_it() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let ask = office.reply(&game.black, "stop").await.says("your vacation starts");
    office.reply(&ask, "confirm").await.says("No more mail will be sent to you.");
    office.next("alice@example.org").await.says("bob is on vacation");

    game.api.play("e4").await;
    office.send(&Draft::new("bob@example.org", "games")).await;
    office.is_silent().await;
    office
        .reply(&game.black, "resume")
        .await
        .says("Mail will be sent to you again.")
        .says("It is your turn.");
}

#[tokio::test]
async fn a_stranger_gets_one_invitation_with_no_free_text_and_can_refuse_all_mail() {
    let office = Office::new().await;
    let (alice, carol) = (office.app.player("alice").await, office.app.player("carol").await);
    let new = json!({"game": "open-table", "options": {"title": "BUY PILLS"}, "opponents": ["bob@example.org"]});
    let id = alice.post("/games", new.clone()).await.ok()["id"].take();
    alice
        .post(
            &format!("/games/{}/commands", id.as_str().unwrap()),
            json!({"text": "say BUY PILLS"}),
        )
        .await
        .ok();
    let invitation = office.next("bob@example.org").await.says("alice invites you");
    assert!(!(invitation.text() + &invitation.html() + &invitation.raw).contains("PILLS"));
    alice.post("/games", new.clone()).await.refused(422);
    office.is_silent().await;

    let one_click = alice
        .http
        .post(invitation.link("/unsubscribe/"))
        .form(&[("List-Unsubscribe", "One-Click")]);
    assert_eq!(one_click.send().await.unwrap().status(), 200);
    carol.post("/games", new).await.refused(422);
    carol.call(Method::PUT, "/me/email", Some(json!({"email": "bob@example.org"}))).await.ok();
    office.is_silent().await;
}

#[tokio::test]
async fn an_address_with_no_player_can_refuse_all_mail_too() {
    let office = Office::new().await;
    office.send(&Draft::new("victim@example.org", "games")).await;
    let link = office.next("victim@example.org").await.link("/unsubscribe/");
    assert_eq!(office.app.stranger().http.post(link).send().await.unwrap().status(), 200);
    office.send(&Draft::new("victim@example.org", "games")).await;
    office.is_silent().await;
}

#[tokio::test]
async fn fetching_a_mailed_link_does_nothing() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    let (http, link) = (office.app.stranger().http, game.black.link("/unsubscribe/"));
    let address = json!({"email": "bob@work.example"});
    game.api.black.client.call(Method::PUT, "/me/email", Some(address)).await.ok();
    let confirm = office.next("bob@work.example").await.link("/confirm/");
    for link in [&link, &confirm, &game.black.link("/games/")] {
        for method in [Method::HEAD, Method::GET, Method::HEAD, Method::GET] {
            assert_eq!(http.request(method, link).send().await.unwrap().status(), 200);
        }
    }
    assert_eq!(http.post(&link[..link.len() - 1]).send().await.unwrap().status(), 404);
    office.play(&mut game, "e4").await;

    assert_eq!(http.post(&link).send().await.unwrap().status(), 200);
    office.next("alice@example.org").await.says("bob is on vacation");
}

#[tokio::test]
async fn a_deadline_is_shown_in_the_players_zone_across_a_change_of_clocks() {
    let office = Office::new().await;
    let noon: jiff::Timestamp = "2027-03-26T12:00:00Z".parse().unwrap();
    office.app.advance(office.app.moderator().now().duration_until(noon)).await;
    let game = office.game("secret-agent", json!({"turn_time": "72h"}), ["c8", "g1"]).await;
    office.reply(&game.white, "zone Europe/London").await.says("29 March, 13:00 BST");
}

#[tokio::test]
async fn a_late_player_is_reminded_and_can_be_claimed_against_by_mail() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.app.advance(HOUR * (6 * 24 + 1)).await;
    office.next(&game.white.to).await.says("Your time is running out.");
    office.is_silent().await;
    office.app.advance(HOUR * 24).await;
    let notice = office.next(&game.black.to).await.says("The deadline has passed for alice.");
    office.reply(&notice, "claim").await.says("Black wins on time.");
    assert!(office.next(&game.white.to).await.says("Black wins on time.").record().is_some());
}

#[tokio::test]
async fn a_game_that_nobody_seals_ends_and_both_are_told() {
    let office = Office::new().await;
    let game = office.game("secret-agent", json!({}), ["", ""]).await;
    office.app.advance(HOUR * 24 * 100).await;
    assert!(office.rest().await.iter().all(|mail| mail.has("will be closed as abandoned")));
    office.app.advance(HOUR * 24 * 8).await;
    for mail in [&game.white, &game.black] {
        office.next(&mail.to).await.says("The game was abandoned.");
    }
}
