//! Inviting by address, rematches, and going on to the next game.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use serde_json::json;

use crate::{
    app::{TestApp, TestGame},
    mail::office::Office,
    pages::browser::{Browser, between},
};

#[tokio::test]
async fn an_address_can_be_invited_again_and_never_blocks_an_event() {
    let office = Office::new().await;
    let (alice, _bob) = (office.player("alice").await, office.player("bob").await);
    let invite =
        || alice.post("/games", json!({"game": "kriegspiel", "opponents": ["new@example.org"]}));
    let game = TestGame::at(&invite().await.ok()["id"], alice.clone(), alice.clone());
    game.white.sends("abort").await;
    assert!(invite().await.refused(422).contains("You can again in"));

    let said =
        alice.commands("event kriegspiel alice bob new@example.org").await["said"].to_string();
    assert!(said.contains("new@example.org could not be mailed"), "{said}");
    office.rest().await;
    office.app.advance(SignedDuration::from_hours(73)).await;
    invite().await.ok();
    office.next("new@example.org").await.says("Kriegspiel");
}

#[tokio::test]
async fn a_pasted_name_and_address_are_one_person() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let mut browser = Browser::of(&app, &alice).await;
    browser.submit("/new/open-table", &[("people", "Bob <robert@example.net>")]).await;
    alice.commands("new open-table \"Smith, Bob\" <rob@example.net>").await;
    assert_eq!(alice.get("/me/games").await.ok()["games"].as_array().unwrap().len(), 2);
    assert_eq!(bob.get("/me/games").await.ok()["games"], json!([]));
}

#[tokio::test]
async fn each_state_of_a_rematch_is_shown_as_it_is() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.white.sends("resign").await;
    let path = format!("/games/{}", game.id);
    let mut browsers =
        [Browser::of(&app, &game.white.client).await, Browser::of(&app, &game.black.client).await];
    let mut check = async |expected: [&str; 2]| {
        for (browser, words) in browsers.iter_mut().zip(expected) {
            let page = browser.page(&path).await;
            assert!(page.contains(words), "{words}: {page}");
            assert_eq!(page.contains("Accept the rematch"), words == "You are offered a rematch");
        }
    };
    for answer in ["abort", "decline", "accept"] {
        let id = game.white.sends("rematch").await["id"].take();
        let next = TestGame::at(&id, game.black.client.clone(), game.white.client.clone());
        check(["You have offered a rematch", "You are offered a rematch"]).await;
        let view = if answer == "abort" { &next.black } else { &next.white }.sends(answer).await;
        check([if answer == "accept" { "Go to the rematch" } else { "declined or called off" }; 2])
            .await;
        assert_eq!(view["players"]["black"], "alice");
    }
}

#[tokio::test]
async fn next_game_goes_through_all_that_wait() {
    let app = TestApp::new().await;
    let (alice, mut waiting) = (app.player("alice").await, BTreeSet::new());
    app.player("bob").await;
    for opponent in ["bob", "house", "bob", "house"] {
        let new = json!({"game": "secret-agent", "opponents": [opponent], "seat": "white"});
        waiting.insert(alice.post("/games", new).await.ok()["id"].as_str().unwrap().to_owned());
    }
    let (mut browser, mut reached) = (Browser::of(&app, &alice).await, BTreeSet::new());
    let mut id = waiting.first().unwrap().clone();
    while reached.insert(id.clone()) {
        let page = browser.page(&format!("/games/{id}")).await;
        id = between(between(&page, "class=\"onward\"", "Next game"), "/games/", "\"").into();
    }
    assert_eq!(reached, waiting);
}

#[tokio::test]
async fn both_hear_of_a_draw_that_a_conditional_move_turned_down() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    game.api.black.sends("if e4 then e5").await;
    office.reply(&game.white, "e4\ndraw").await.says("your offer of a draw has lapsed");
    office
        .next("bob@example.org")
        .await
        .says("alice offered a draw. Your conditional move e5 was played");
}
