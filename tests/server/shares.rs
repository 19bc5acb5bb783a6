//! A seat uses up only its own share of a record, and a full record makes no loser.

use serde_json::json;

use crate::{
    app::{TestApp, TestGame},
    clocks::days,
};

/// The longest text, in the characters that take the most room in a record.
fn longest() -> String {
    "🂡".repeat(1990)
}

/// At a table for two, seat 1 is `white` and seat 2 is `black`.
async fn table(app: &TestApp) -> TestGame {
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let new = json!({"game": "open-table", "opponents": ["bob"], "seat": "1"});
    TestGame::at(&alice.post("/games", new).await.ok()["id"], alice, bob).sealed("one", "two").await
}

#[tokio::test]
async fn slips_sealed_in_anothers_turn_leave_room_for_both_to_move() {
    let app = TestApp::with(&["--rate-limits=off"]).await;
    let game = table(&app).await;
    let mut refusal = None;
    for round in 0..60 {
        let pair = |n| format!("seal s{round}-{n}={}\nreveal s{round}-{n}\n", longest());
        let answer = game.black.tries_at(0, &(0..25).map(pair).collect::<String>()).await;
        if answer.status != 200 {
            refusal = Some(answer.refused(422));
            break;
        }
    }
    assert!(refusal.unwrap().contains("kept for your moves"));
    game.white.tries_at(0, "move north").await.ok();
    assert_eq!(game.black.tries_at(1, "move south").await.ok()["turn"], 2);
}

#[tokio::test]
async fn a_seat_whose_share_is_full_cannot_lose_on_time() {
    let app = TestApp::with(&["--rate-limits=off"]).await;
    let game = table(&app).await;
    let mut turn = 0;
    let refusal = loop {
        let answer = game.white.tries_at(turn, &format!("move {}", longest())).await;
        if answer.status != 200 {
            break answer.refused(422);
        }
        game.black.tries_at(turn + 1, "move on").await.ok();
        turn += 2;
    };
    assert!(refusal.contains("your clock has stopped"), "{refusal}");

    let app = app.restart_after(days(0)).await;
    app.advance(days(8)).await;
    game.black.tries("claim").await.refused(422);
    game.white.sends("end").await;
    assert_eq!(game.black.sends("end").await["result"]["reason"], "ended");
    game.audit().await;
}
