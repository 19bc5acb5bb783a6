//! Deadlines, banks, vacations and downtime, with time moved and never waited for.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    app::{TestApp, TestGame},
    mail::office::Office,
};

pub fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

/// The hours from now to a view's deadline.
pub fn hours_left(app: &TestApp, view: &Value) -> i64 {
    let deadline: Timestamp = view["deadline"].as_str().unwrap().parse().unwrap();
    (app.moderator().now().duration_until(deadline).as_secs_f64() / 3600.0).round() as i64
}

#[tokio::test]
async fn a_win_on_time_needs_a_claim_and_a_late_move_counts_until_then() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    assert!(game.black.tries("claim").await.refused(422).contains("runs out in 7 days"));

    app.advance(days(8)).await;
    game.white.tries("claim").await.refused(422);
    game.white.sends("e4").await;
    app.advance(days(8)).await;
    assert_eq!(
        game.white.sends("claim").await["result"],
        json!({"winner": "white", "reason": "timeout"})
    );
    game.audit().await;
}

#[tokio::test]
async fn silence_allows_a_mate() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "b1").await;
    game.play("e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6 Nd6").await;
    app.advance(days(6)).await;
    assert_eq!(game.white.view().await["status"], "playing");
    app.advance(days(1)).await;
    assert_eq!(
        game.white.view().await["result"],
        json!({"winner": "white", "reason": "checkmate"})
    );
    game.audit().await;
}

#[tokio::test]
async fn a_dead_game_is_closed_with_nobody_visiting() {
    let app = TestApp::new().await;
    let unsealed = app.secret_agent().await;
    unsealed.white.sends("seal c8").await;
    unsealed.black.sends("accept").await;
    let (alice, bob) = (unsealed.white.client.clone(), unsealed.black.client.clone());
    let unclocked =
        TestGame::between(alice.clone(), bob, "secret-agent", json!({"turn_time": "none"}))
            .await
            .sealed("c8", "g1")
            .await;
    assert_eq!(unclocked.white.view().await["deadline"], Value::Null);

    let running = || async {
        alice.get("/me/games").await.ok()["games"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|game| game["result"].is_null())
            .count()
    };
    for (pass, left) in [(90, 2), (6, 2), (2, 1), (260, 1), (6, 1), (2, 0)] {
        app.advance(days(pass)).await;
        assert_eq!(running().await, left);
    }
    for game in [unsealed, unclocked] {
        assert_eq!(game.audit().await.outcome.unwrap(), "The game was abandoned.");
    }
}

#[tokio::test]
async fn a_bank_runs_down_and_gains_its_increment() {
    let app = TestApp::new().await;
    let game = app
        .game("secret-agent", json!({"bank": "10d", "increment": "1 day"}))
        .await
        .sealed("c8", "g1")
        .await;
    app.advance(days(4)).await;
    assert_eq!(hours_left(&app, &game.white.sends("e4").await), 240);
    assert_eq!(hours_left(&app, &game.black.sends("e5").await), 7 * 24);

    game.white.sends("vacation 3d").await;
    app.advance(days(5)).await;
    game.white.sends("Nf3").await;
    assert_eq!(hours_left(&app, &game.black.sends("Nc6").await), 6 * 24);
    app.advance(days(5)).await;
    game.black.tries("claim").await.refused(422);
    app.advance(days(1)).await;
    assert_eq!(game.black.sends("claim").await["result"]["reason"], "timeout");
    game.audit().await;
}

#[tokio::test]
async fn a_vacation_stops_ones_own_clock_up_to_a_yearly_cap() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    assert!(game.white.tries("vacation 46d").await.refused(422).contains("45 days"));
    assert_eq!(hours_left(&app, &game.black.sends("vacation 2 days").await), 7 * 24);
    assert_eq!(hours_left(&app, &game.white.sends("vacation 40d").await), 47 * 24);

    app.advance(days(30)).await;
    game.black.tries("claim").await.refused(422);
    assert_eq!(hours_left(&app, &game.white.sends("vacation end").await), 7 * 24);
    assert!(game.white.tries("vacation 16d").await.refused(422).contains("15 days"));
    app.advance(days(366)).await;
    assert_eq!(game.white.client.get("/me").await.ok()["vacation_days_left"], 45);
}

#[tokio::test]
async fn downtime_is_given_back() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    app.advance(days(5)).await;
    let app = app.restart_after(days(10)).await;
    assert_eq!(hours_left(&app, &game.white.view().await), 48);
    game.black.tries("claim").await.refused(422);
    app.advance(days(2) + SignedDuration::from_mins(1)).await;
    game.black.sends("claim").await;
    game.audit().await;
}

#[tokio::test]
async fn a_dead_game_is_closed_only_a_week_after_its_players_are_warned() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.app.advance(days(200)).await;
    let warning = "this game will be closed as abandoned in 7 days";
    for mail in [&game.white, &game.black] {
        office.next(&mail.to).await.says(warning);
    }
    office.is_silent().await;

    office.app.advance(days(6)).await;
    game.api.play("e4").await;
    office.rest().await;
    office.app.advance(days(2)).await;
    assert_eq!(game.api.white.view().await["status"], "playing");
}

#[tokio::test]
async fn a_player_is_told_that_silence_allows_a_mate() {
    let office = Office::new().await;
    let game = office.game("secret-agent", json!({}), ["c8", "b1"]).await;
    game.api.play("e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6 Nd6").await;
    let last = office.rest().await.into_iter().rfind(|mail| mail.to == game.black.to).unwrap();
    last.says("If you have not answered by the deadline, \"allow\" is played for you.");
}

#[tokio::test]
async fn abort_is_no_way_out_of_a_passed_deadline() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    app.advance(days(8)).await;
    assert!(game.white.tries("abort").await.refused(422).contains("deadline has passed"));
    assert_eq!(game.black.sends("claim").await["result"]["winner"], "black");
}

#[tokio::test]
async fn abort_is_no_way_to_another_card() {
    let app = TestApp::new().await;
    let game = app.game("secret-agent", json!({"choices": "random"})).await;
    let unanswered = game.white.view().await;
    assert_eq!((&unanswered["secrets"], &unanswered["openings"]), (&json!({}), &json!({})));

    game.black.sends("accept").await;
    for (seat, player) in [("white", &game.white), ("black", &game.black)] {
        assert!(player.view().await["secrets"][seat]["agent"].is_string());
        assert!(player.tries("abort").await.refused(422).contains("secrets have been dealt"));
    }
    let (alice, bob) = (game.white.client, game.black.client);
    let withdrawn =
        TestGame::between(alice, bob, "secret-agent", json!({"choices": "random"})).await;
    assert_eq!(withdrawn.white.sends("abort").await["result"]["reason"], "aborted");
}

#[tokio::test]
async fn abort_is_not_for_the_games_of_an_event() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let event = alice.post("/commands", json!({"text": "event secret-agent alice bob"})).await.ok();
    let event = format!("/events/{}", event["event"].as_str().unwrap());
    bob.post(&format!("{event}/commands"), json!({"text": "accept"})).await.ok();
    let game = TestGame::at(&alice.get(&event).await.ok()["games"][0]["id"], alice, bob);
    for player in [&game.white, &game.black] {
        assert!(player.tries("abort").await.refused(422).contains("part of an event"));
        player.sends("seal random").await;
    }
    assert!(game.white.tries("abort").await.refused(422).contains("resign"));
}

#[tokio::test]
async fn a_zone_may_be_an_offset_which_is_ahead_of_utc_if_it_has_a_plus() {
    let office = Office::new().await;
    let noon: Timestamp = "2030-01-07T12:00:00Z".parse().unwrap();
    office.app.advance(office.app.moderator().now().duration_until(noon)).await;
    let game = office.secret_agent().await;
    let zones = [
        ("GMT+2", "14:"),
        ("UTC+2", "14:"),
        ("utc +02:00", "14:"),
        ("UTC−5", "07:"),
        ("+0530", "17:3"),
        ("GMT", "12:"),
        ("Etc/GMT+2", "10:"),
        ("Tokyo", "21:"),
    ];
    for (zone, time) in zones {
        game.api.white.sends(&format!("zone {zone}")).await;
        office.reply(&game.white, "show").await.says(&format!("14 January, {time}"));
        let name = game.api.white.client.get("/me").await.ok()["zone"].take();
        game.api.white.sends(&format!("zone {}", name.as_str().unwrap())).await;
        assert_eq!(game.api.white.client.get("/me").await.ok()["zone"], name);
    }
    for zone in ["UTC+25", "GMT+5.5", "UTC+2:7"] {
        assert!(game.api.white.tries(&format!("zone {zone}")).await.refused(422).contains("UTC+2"));
    }
}
