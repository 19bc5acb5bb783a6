//! Who gets the first answer to a repeated post, and for how long. `pages::every_form` has each form.

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    app::{Answer, Client, TestApp},
    pages::{
        browser::{Browser, refusal},
        form::Form,
    },
};

const KEY: &str = "8e03978e-40d5-43e8-bc93-6894a57f9324";

async fn post(client: &Client, key: &str, path: &str, body: Value) -> Answer {
    let request = client.request(Method::POST, path).header("idempotency-key", key);
    Answer::to(request.json(&body)).await
}

#[tokio::test]
async fn a_key_gives_the_first_answer_for_a_day_and_across_a_restart() {
    let app = TestApp::new().await;
    let (alice, new) = (app.player("alice").await, json!({"game": "kriegspiel"}));
    let start = || post(&alice, "game 1", "/games", new.clone());
    let (first, second) = tokio::join!(start(), start());
    assert_eq!((first.status, &first.text), (201, &second.text));

    let app = app.restart_after(SignedDuration::from_hours(23)).await;
    assert_eq!(start().await.text, first.text);
    assert_eq!(alice.get("/me/games").await.ok()["games"].as_array().unwrap().len(), 1);
    let other = post(&alice, "game 1", "/games", json!({"game": "inkognito"})).await;
    assert!(other.refused(422).contains("another body"));

    app.advance(SignedDuration::from_hours(3)).await;
    assert_ne!(start().await.ok()["id"], first.ok()["id"]);
}

#[tokio::test]
async fn a_key_is_its_sender_s_alone() {
    let app = TestApp::new().await;
    let mut ids = Vec::new();
    for handle in ["alice", "bob"] {
        let player = app.player(handle).await;
        ids.push(
            post(&player, "1", "/games", json!({"game": "kriegspiel"})).await.ok()["id"].take(),
        );
    }
    assert_ne!(ids[0], ids[1]);

    let (stranger, carol) = (app.stranger(), json!({"handle": "carol"}));
    assert!(post(&stranger, "1", "/players", carol.clone()).await.refused(422).contains("128"));
    let first = post(&stranger, KEY, "/players", carol.clone()).await.ok();
    assert_eq!(post(&stranger, &format!("\"{KEY}\""), "/players", carol).await.ok(), first);
}

#[tokio::test]
async fn a_failure_is_not_the_answer_to_the_next_try() {
    let app = TestApp::new().await;
    let (alice, new) = (app.player("alice").await, json!({"game": "kriegspiel"}));
    app.storage.fail_writes(true).await;
    assert!(post(&alice, KEY, "/games", new.clone()).await.status >= 500);
    app.storage.fail_writes(false).await;
    assert_eq!(post(&alice, KEY, "/games", new).await.status, 201);
}

#[tokio::test]
async fn a_form_s_sign_in_goes_to_no_other_browser_and_no_later_player() {
    let app = TestApp::new().await;
    let (mut carol, mut thief) = (Browser::new(&app), Browser::new(&app));
    let form = Form::on(&carol.page("/").await, "/", "Play a friend").with("handle", "carol");
    carol.send(form.request(&carol)).await;

    let nameless = thief.clone();
    thief.page("/").await;
    for mut other in [nameless, thief] {
        assert!(refusal(&other.send(form.request(&other)).await, 409).contains("is taken"));
        assert_eq!(other.cookie, "");
    }

    // The next person at the same browser goes back through its history.
    let settings = carol.page("/account").await;
    let token_form = Form::on(&settings, "/account", "Make a token").with("kind", "api");
    assert!(carol.send(token_form.request(&carol)).await.text.contains("sp_"));
    carol.submit("/sign-out", &[]).await;
    assert!(!carol.send(token_form.request(&carol)).await.text.contains("sp_"));
    carol.send(form.request(&carol)).await;
    assert_eq!(carol.get("/account").await.headers["location"], "/sign-in");
}
