//! Time in which the server could not take a move is nobody's time.

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::{
    app::{Seated, TestApp, TestGame},
    clocks::{days, hours_left},
    mail::office::Office,
};

fn seconds(count: i64) -> SignedDuration {
    SignedDuration::from_secs(count)
}

/// The deadline in a player's view, which their list of games must give too.
async fn deadline(player: &Seated) -> Value {
    let list = player.client.get("/me/games").await.ok();
    let listed = list["games"].as_array().unwrap().iter().find(|game| game["id"] == *player.game);
    let view = player.view().await;
    assert_eq!(listed.unwrap()["deadline"], view["deadline"]);
    view
}

#[tokio::test]
async fn a_freeze_is_given_back_before_a_claim_is_judged() {
    let app = TestApp::new().await;
    let game = app.game("secret-agent", json!({"turn_time": "10m"})).await.sealed("c8", "g1").await;
    app.advance(seconds(5 * 60)).await;
    app.jump(seconds(6 * 60));
    assert!(game.black.tries("claim").await.refused(422).contains("nothing to claim yet"));
    app.catch_up().await;
    app.advance(seconds(6 * 60)).await;
    assert_eq!(game.black.sends("claim").await["result"]["winner"], "black");
    game.audit().await;
}

#[tokio::test]
async fn a_freeze_does_not_answer_for_a_player() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "b1").await;
    game.play("e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6 Nd6").await;
    app.jump(days(8));
    app.moderator().ring_timers().await.unwrap();
    let view = game.black.view().await;
    assert_eq!((view["status"].as_str(), hours_left(&app, &view)), (Some("playing"), 7 * 24));
}

#[tokio::test]
async fn a_freeze_takes_nothing_from_a_bank() {
    let app = TestApp::new().await;
    let game = app.game("secret-agent", json!({"bank": "10d"})).await.sealed("c8", "g1").await;
    app.advance(days(1)).await;
    app.jump(days(5));
    game.play("e4 e5").await;
    assert_eq!(hours_left(&app, &game.white.view().await), 9 * 24);
}

#[tokio::test]
async fn lists_show_the_deadline_that_the_game_shows() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    app.advance(days(4)).await;
    let app = app.restart_after(days(2)).await;
    assert_eq!(hours_left(&app, &deadline(&game.white).await), 3 * 24);
    game.white.sends("vacation 5d").await;
    assert_eq!(hours_left(&app, &deadline(&game.black).await), 8 * 24);
}

#[tokio::test]
async fn a_system_clock_that_jumps_ahead_and_is_put_right_ends_no_game() {
    let app = TestApp::new().await;
    let idle = app.secret_agent().await.sealed("c8", "g1").await;
    let (alice, bob) = (idle.white.client.clone(), idle.black.client.clone());
    let played =
        TestGame::between(alice, bob, "secret-agent", json!({})).await.sealed("c8", "g1").await;
    app.advance(days(2)).await;

    app.jump(days(400));
    app.moderator().ring_timers().await.unwrap();
    assert_eq!(hours_left(&app, &idle.white.view().await), 5 * 24);
    app.catch_up().await;
    played.play("e4").await;
    played.black.sends("vacation 1d").await;

    app.jump(-days(400));
    app.catch_up().await;
    assert_eq!(hours_left(&app, &deadline(&idle.white).await), 5 * 24);
    assert_eq!(hours_left(&app, &deadline(&played.black).await), 8 * 24);

    // That record's times are still 400 days ahead, and must not keep a late player from losing.
    played.play("e5").await;
    app.advance(days(6)).await;
    played.black.tries("claim").await.refused(422);
    app.advance(days(2)).await;
    for game in [idle, played] {
        assert_eq!(game.black.sends("claim").await["result"]["reason"], "timeout");
        game.audit().await;
    }
}

#[tokio::test]
async fn a_system_clock_that_jumps_back_and_is_put_right_keeps_a_vacation() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.white.sends("vacation 10d").await;
    for step in [-days(400), days(400)] {
        app.jump(step);
        app.catch_up().await;
    }
    assert_eq!(hours_left(&app, &deadline(&game.white).await), 17 * 24);
}

#[tokio::test]
async fn after_an_outage_a_claim_waits_for_mail_servers_to_try_again() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.app.advance(days(7) - seconds(600)).await;
    office.app.jump(seconds(3600));
    office.app.catch_up().await;
    office.app.advance(seconds(1200)).await;
    assert!(game.api.black.tries("claim").await.refused(409).contains("held up"));
    office.app.advance(seconds(4 * 3600)).await;
    assert_eq!(game.api.black.sends("claim").await["result"]["winner"], "black");
}

#[tokio::test]
async fn a_claim_waits_again_if_those_tries_may_have_met_a_second_outage() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    for running in [days(7) - seconds(600), seconds(1200)] {
        office.app.advance(running).await;
        office.app.jump(seconds(5 * 3600));
        office.app.catch_up().await;
    }
    assert!(game.api.black.tries("claim").await.refused(409).contains("held up"));
    office.app.advance(seconds(4 * 3600)).await;
    assert_eq!(game.api.black.sends("claim").await["result"]["winner"], "black");
}
