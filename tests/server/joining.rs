//! Joining two accounts, and adding an address to one.

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    app::{Client, TestApp, TestGame},
    mail::office::Office,
    pages::browser::{Browser, mailed_link, refusal},
};

const EMAIL: &str = "alice@example.org";
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A player whose address is [`EMAIL`].
async fn member(app: &TestApp) -> Client {
    let alice = app.player("alice").await;
    Browser::new(app).submit(&mailed_link(app, EMAIL, Some("alice")).await, &[]).await;
    alice
}

/// A game of Kriegspiel that waits for `white`.
async fn waiting_for(white: &Client, black: &Client) -> TestGame {
    let game = TestGame::between(white.clone(), black.clone(), "kriegspiel", json!({})).await;
    game.black.sends("accept").await;
    game
}

async fn deadlines(games: &[TestGame; 2]) -> [Value; 2] {
    [games[0].black.view().await["deadline"].take(), games[1].black.view().await["deadline"].take()]
}

#[tokio::test]
async fn joining_moves_no_deadline_whoever_is_on_vacation() {
    for away in [0, 1] {
        let app = TestApp::new().await;
        let (both, bob) =
            ([member(&app).await, app.player("guest").await], app.player("bob").await);
        let games = [waiting_for(&both[0], &bob).await, waiting_for(&both[1], &bob).await];
        both[away].commands("vacation 20d").await;
        // A clock starts only once its turn's mail has left.
        app.wait_for_outbox().await;
        app.advance(DAY * 9).await;
        let before = deadlines(&games).await;
        let link = mailed_link(&app, EMAIL, Some("guest")).await;
        let mut browser = Browser::of(&app, &both[1]).await;
        browser.submit(&link, &[("do", "join")]).await;
        let home = browser.page("/").await;
        assert!(games.iter().all(|game| home.contains(&game.id)));
        assert_eq!(deadlines(&games).await, before);
        assert_ne!(games[away].black.tries("claim").await.status, 200);
        assert_eq!(games[1 - away].black.sends("claim").await["result"]["reason"], "timeout");
    }
}

#[tokio::test]
async fn joining_is_asked_first_and_then_carries_everything_over() {
    let app = TestApp::new().await;
    let mut at_home = Browser::new(&app);
    at_home.submit(&mailed_link(&app, EMAIL, None).await, &[]).await;
    let (guest, bob) = (app.player("guest").await, app.player("bob").await);
    let game = waiting_for(&guest, &bob).await;
    guest.commands("zone Asia/Tokyo\nblock bob\ncustody own").await;

    let (mut elsewhere, link) = (Browser::new(&app), mailed_link(&app, EMAIL, Some("guest")).await);
    for page in [elsewhere.page(&link).await, elsewhere.post(&link, &[]).await.text] {
        assert!(page.contains("guest has 1 running") && page.contains("not signed in as guest"));
    }
    assert!(!at_home.page("/").await.contains(&game.id));

    elsewhere.submit(&link, &[("do", "join")]).await;
    for browser in [&mut at_home, &mut elsewhere] {
        assert!(browser.page("/").await.contains(&game.id));
        assert!(browser.page("/account").await.contains("unblock bob"));
    }
    let me = guest.get("/me").await.ok();
    assert_eq!([&me["handle"], &me["zone"], &me["custody"]], ["guest", "Asia/Tokyo", "own"]);
    assert_eq!(me["addresses"][0]["email"], EMAIL);
    game.white.sends("e4").await;
}

#[tokio::test]
async fn two_opponents_are_not_joined_and_may_stay_apart() {
    let app = TestApp::new().await;
    let (alice, guest) = (member(&app).await, app.player("guest").await);
    let game = waiting_for(&guest, &alice).await;
    let (mut browser, link) =
        (Browser::of(&app, &guest).await, mailed_link(&app, EMAIL, Some("guest")).await);
    assert!(
        refusal(&browser.post(&link, &[("do", "join")]).await, 409).contains("against each other")
    );
    browser.submit(&link, &[("do", "keep-apart")]).await;
    assert!(browser.page("/account").await.contains(EMAIL));
    assert_eq!(game.white.sends("e4").await["seat"], "white");
}

#[tokio::test]
async fn a_reply_never_joins_and_an_invitation_outlives_its_address_s_move() {
    let office = Office::new().await;
    let (alice, guest) = (office.player("alice").await, office.app.player("guest").await);
    let add = async |email: &str| {
        guest.call(Method::PUT, "/me/email", Some(json!({"email": email}))).await.ok();
        office.reply(&office.next(email).await, "confirm").await
    };
    add(EMAIL).await.says("To join guest to that account, open this link");
    assert_eq!(guest.get("/me").await.ok()["addresses"], json!([]));

    let new = json!({"game": "kriegspiel", "opponents": ["new@example.org"], "seat": "white"});
    let game = TestGame::at(&alice.post("/games", new).await.ok()["id"], alice, guest.clone());
    let invitation = office.next("new@example.org").await;
    add("new@example.org").await.says("Your address is confirmed.");
    office.reply(&invitation, "accept").await;
    assert_eq!(game.white.view().await["players"]["black"], "guest");
}
