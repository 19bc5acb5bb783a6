//! Pages, views and mails of games that are far longer than real ones.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{NO_LIMITS, add_chat, add_slips, input::upload, open_table};
use crate::{
    app::{Client, TestApp, TestGame},
    mail::office::Office,
    pages::browser::{Browser, between},
    support::long_games::kriegspiel_turns,
};

/// Every page of a list in the API, from `path` on.
async fn pages(client: &Client, path: &str) -> Vec<Value> {
    let mut pages = vec![client.get(path).await.ok()];
    while let Some(next) = pages.last().unwrap()["next"].as_str() {
        let page = client.get(next.split_once("/api/v1").unwrap().1).await.ok();
        pages.push(page);
    }
    pages
}

/// The page at `path`, and each that the link with this id then leads back to.
async fn pages_back(browser: &mut Browser, path: &str, link: &str) -> Vec<String> {
    let start = format!("id=\"{link}\" href=\"");
    let mut pages = vec![browser.page(path).await];
    while let Some(page) = pages.last().filter(|page| page.contains(&start)) {
        let earlier = between(page, &start, "\"").replace("&#38;", "&");
        pages.push(browser.page(&earlier).await);
    }
    pages
}

#[track_caller]
fn assert_small(pages: &[String], bytes: usize) {
    let largest = pages.iter().map(String::len).max().unwrap();
    assert!(largest < bytes, "a page has {largest} bytes");
}

#[tokio::test]
async fn a_long_kriegspiel_game_gives_small_views_and_all_of_itself_in_pages() {
    let app = TestApp::with(NO_LIMITS).await;
    let game = app.game("kriegspiel", json!({})).await;
    game.black.sends("accept").await;
    let (turns, mut late) = (kriegspiel_turns(1100), String::new());
    let mover = |turn: usize| [&game.white, &game.black][turn % 2];
    for (turn, text) in turns.iter().enumerate() {
        let answer = mover(turn).tries_at(turn, text).await;
        assert_eq!(answer.status, 200, "{}", answer.text);
        if turn == 30 {
            let view = answer.ok();
            assert!(view.get("omitted").is_none() && view["history"][300].is_object());
        }
        late = answer.text;
    }
    assert!(late.len() < 40_000, "a late move's answer has {} bytes", late.len());
    let again = mover(5).tries_at(5, &turns[5]).await.ok();
    assert_eq!(again["said"][0], "You have played that already, so nothing has changed.");

    let (view, path) = (game.white.view().await, format!("/games/{}", game.id));
    let history = pages(&game.white.client, &format!("{path}/history")).await;
    let history: Vec<&Value> =
        history.iter().flat_map(|page| page["history"].as_array().unwrap()).collect();
    let tries: usize = turns.iter().map(|text| text.split(',').count()).sum();
    let omitted = view["omitted"]["history"].as_u64().unwrap() as usize;
    assert_eq!((history.len(), json!(history[omitted..])), (tries, view["history"].clone()));

    let count = |pages: &[Value], map: &str, seat: &str| -> usize {
        pages.iter().filter_map(|page| Some(page[map][seat].as_object()?.len())).sum()
    };
    let whites = history.iter().filter(|step| step["seat"] == "white").count();
    for (client, own) in [(&game.white.client, whites), (&app.stranger(), 0)] {
        let slips = pages(client, &format!("{path}/slips")).await;
        assert_eq!(count(&slips, "commitments", "black"), tries - whites);
        for map in ["openings", "secrets"] {
            assert_eq!((count(&slips, map, "white"), count(&slips, map, "black")), (own, 0));
        }
    }

    game.white.sends("resign").await;
    game.audit().await;
    let pages = pages_back(&mut Browser::new(&app), &path, "earlier-moves").await;
    assert_small(&pages, 100_000);
    for step in [1, 600, 601, tries] {
        assert!(pages.iter().any(|page| page.contains(&format!("data-at=\"{step}\""))), "{step}");
    }
}

#[tokio::test]
async fn a_long_finished_table_gives_small_pages_and_mails() {
    let office = Office::with(NO_LIMITS).await;
    let (app, alice, bob) = (&office.app, office.player("alice").await, office.player("bob").await);
    let new = json!({"game": "open-table", "opponents": ["bob"], "seat": "1"});
    let id = alice.post("/games", new).await.ok()["id"].take();
    let game = TestGame::at(&id, alice, bob).sealed("one", "two").await;
    add_slips(&game, 800, 2000).await;
    for turn in 0..120 {
        let text = format!("move number {turn}.");
        [&game.white, &game.black][turn % 2].tries_at(turn, &text).await.ok();
    }
    game.white.tries_at(120, "resign").await.ok();

    let mails = office.rest().await;
    let largest = mails.iter().map(|mail| mail.raw.len()).max().unwrap();
    assert!(largest < 500_000, "a mail has {largest} bytes");
    let last = mails.last().unwrap().clone().says("The record is sound.");
    assert!(last.record().is_none() && last.link("/record").contains(&game.id));

    let (path, mut reader) = (format!("/games/{}", game.id), Browser::new(app));
    assert!(app.stranger().get(&path).await.text.len() < 300_000);
    let by_moves = pages_back(&mut reader, &path, "earlier-moves").await;
    let by_secrets = pages_back(&mut reader, &path, "earlier-secrets").await;
    assert_small(&[&by_moves[..], &by_secrets].concat(), 200_000);
    for turn in 0..120 {
        assert!(by_moves.iter().any(|page| page.contains(&format!("number {turn}."))), "{turn}");
    }
    let names = by_secrets.iter().flat_map(|page| page.split("'s slip-").skip(1));
    let numbers: BTreeSet<&str> = names.filter_map(|rest| rest.split([':', '<']).next()).collect();
    assert_eq!(numbers.len(), 800);

    let audited = upload(app, &game.record().await, "").await.text;
    assert!(audited.contains("The record is sound.") && audited.len() < 200_000);
}

#[tokio::test]
async fn a_long_chat_comes_in_pages() {
    let app = TestApp::with(NO_LIMITS).await;
    let game = open_table(&app, "turns").await;
    add_chat(&game, 600, 1000).await;

    let (bob, path) = (&game.black.client, format!("/games/{}", game.id));
    let latest = bob.get(&format!("{path}/chat")).await;
    assert_eq!(latest.ok().as_array().unwrap().len(), 500);
    let link = between(latest.headers["link"].to_str().unwrap(), "/api/v1", ">");
    let earlier = bob.get(link).await;
    assert!(!earlier.headers.contains_key("link"));
    assert_eq!(earlier.ok().as_array().unwrap().len(), 100);
    assert!(latest.ok()[0]["text"].as_str().unwrap().starts_with("line 100."));

    let pages = pages_back(&mut Browser::of(&app, bob).await, &path, "earlier-chat").await;
    assert_small(&pages, 80_000);
    assert_eq!(pages.iter().map(|page| page.matches(">line ").count()).sum::<usize>(), 600);
}

#[tokio::test]
async fn readers_who_come_together_share_one_replay_and_one_audit() {
    let app = TestApp::with(NO_LIMITS).await;
    let game = open_table(&app, "turns").await;
    add_slips(&game, 600, 2000).await;
    game.white.tries_at(0, "resign").await.ok();
    let app = app.restart_after(Default::default()).await;

    let (moderator, id) = (app.moderator(), game.id.parse().unwrap());
    let mut views = join_all((0..16).map(|_| moderator.view(id, None))).await;
    views.push(moderator.view(id, None).await);
    let tables: BTreeSet<_> =
        views.iter().map(|view| std::ptr::from_ref(view.as_ref().unwrap().fold())).collect();
    assert_eq!(tables.len(), 1, "the game was replayed more than once");

    let mut audits = join_all((0..16).map(|_| moderator.audit(id))).await;
    audits.push(moderator.audit(id).await);
    let reports: BTreeSet<_> =
        audits.iter().map(|report| report.as_ref().unwrap().checks.as_ptr()).collect();
    assert_eq!(reports.len(), 1, "the game was audited more than once");
}

#[tokio::test]
async fn an_opened_slip_of_an_open_table_is_no_longer_stored_apart() {
    let office = Office::new().await;
    let game = open_table(&office.app, "simultaneous").await;
    for _ in 0..3 {
        game.white.sends("move north").await;
        game.black.sends("move south").await;
    }
    game.white.sends("reveal secret").await;
    game.white.sends("reveal secret").await;
    assert_eq!(office.app.storage.count("SELECT name FROM held").await, 1);
    let app = office.app.restart_after(Default::default()).await;
    let bob = Client { token: game.black.client.token.clone(), ..Client::new(&app.url) };
    let view = bob.get(&format!("/games/{}", game.id)).await.ok();
    assert_eq!(
        (&view["secrets"]["1"]["round-3"], &view["secrets"]["2"]["secret"]),
        (&json!("north"), &json!("two"))
    );
}
