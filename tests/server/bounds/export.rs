//! An export and a long record are sent as they are read.

use reqwest::Method;
use sealpost::audit::{Evidence, audit};
use serde_json::{Value, json};

use super::{NO_LIMITS, add_chat, add_slips, open_table};
use crate::{
    app::{TestApp, TestGame},
    pages::browser::Browser,
};

#[tokio::test]
async fn an_export_has_all_of_a_long_game_through_both_doors() {
    let app = TestApp::with(NO_LIMITS).await;
    let game = open_table(&app, "turns").await;
    add_slips(&game, 300, 1500).await;
    add_chat(&game, 650, 20).await;
    // One text makes one stored part, which here is longer than a piece of the stream.
    let wide = |n| format!("seal wide-{n}={}\nreveal wide-{n}\n", "é\"♞".repeat(600));
    game.white.tries_at(0, &(0..25).map(wide).collect::<String>()).await.ok();
    game.white.sends("move a \"quoted\" \\ move").await;
    let (alice, bob) = (game.white.client.clone(), game.black.client.clone());
    TestGame::between(alice.clone(), bob, "kriegspiel", json!({})).await;

    let answer = alice.get("/me/export").await;
    assert!(!answer.headers.contains_key("content-length"), "it was put together in memory");
    let export = answer.ok();
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let all = "addresses blocked digest events games handle holds_secrets letters notation phrase_fingerprints tokens vacations zone";
    assert_eq!(keys(&export).join(" "), all);
    let games = export["games"].as_array().unwrap();
    let long = games.iter().find(|exported| exported["id"] == game.id).unwrap();
    assert_eq!(keys(long), ["chat", "conditional_moves", "id", "openings", "record", "seat"]);
    let count = |name: &str| long[name].as_array().unwrap().len();
    assert_eq!((games.len(), count("chat"), count("openings")), (2, 650, 326));
    assert!(long["chat"][649]["text"].as_str().unwrap().starts_with("line 649."));
    let record = game.record().await;
    assert!(long["record"] == record && audit(&record, &Evidence::default()).unwrap().is_sound());

    let page = Browser::of(&app, &alice).await.post("/account/export", &[]).await;
    assert!(page.ok()["games"] == export["games"]);
}

#[tokio::test]
async fn an_export_that_fails_half_way_does_not_arrive_whole() {
    let app = TestApp::new().await;
    let game = open_table(&app, "turns").await;
    app.storage.execute("UPDATE games SET version = version + 1, tail = 'damaged'").await;
    let request = game.white.client.request(Method::GET, "/me/export");
    let whole = async { request.send().await?.error_for_status()?.text().await };
    assert!(whole.await.is_err());
}
