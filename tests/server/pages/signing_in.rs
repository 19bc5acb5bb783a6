use reqwest::Method;

use super::browser::{Browser, field, mailed_link, refusal};
use crate::app::TestApp;

#[tokio::test]
async fn fetching_a_link_does_nothing_and_leaves_it_working() {
    let app = TestApp::new().await;
    let mut alice = Browser::new(&app);
    let game = alice.submit("/new/kriegspiel", &[("handle", "alice")]).await;
    let invite = field(&alice.page(&game).await, "invite").to_owned();
    let private =
        field(&alice.post("/account/tokens", &[("kind", "link")]).await.text, "secret").to_owned();
    let mailed = mailed_link(&app, "carol@example.org", None).await;

    for link in [&invite, &private, &mailed] {
        let mut scanner = Browser::new(&app);
        for method in [Method::HEAD, Method::GET, Method::HEAD, Method::GET] {
            assert_eq!(scanner.send(scanner.request(method, link)).await.status, 200);
        }
        assert_eq!(scanner.cookie, "");
        scanner.submit(link, &[("handle", "bob")]).await;
        scanner.page("/account").await;
    }
    assert!(refusal(&Browser::new(&app).post(&mailed, &[]).await, 404).contains("has been used"));
}

#[tokio::test]
async fn a_guest_who_signs_in_brings_their_games_along() {
    let app = TestApp::new().await;
    let mut elsewhere = Browser::new(&app);
    elsewhere.submit(&mailed_link(&app, "alice@example.org", None).await, &[]).await;

    let mut guest = Browser::new(&app);
    let game = guest.submit("/new/kriegspiel", &[("handle", "guest")]).await;
    let strangers_link = mailed_link(&app, "bob@example.org", None).await;
    assert!(guest.page(&strangers_link).await.contains("your only way to the games"));

    let link = mailed_link(&app, "alice@example.org", Some("guest")).await;
    guest.submit(&link, &[("do", "join")]).await;
    for browser in [&mut guest, &mut elsewhere] {
        assert!(browser.page("/").await.contains(&game));
    }
}

#[tokio::test]
async fn signing_out_ends_the_session_and_not_only_the_cookie() {
    let app = TestApp::new().await;
    let mut alice = Browser::new(&app);
    alice.submit("/new/kriegspiel", &[("handle", "alice")]).await;
    let cookie = alice.cookie.clone();
    refusal(&alice.post("/account/delete", &[("handle", "alicia")]).await, 422);
    alice.submit("/sign-out", &[]).await;
    alice.cookie = cookie;
    assert_eq!(alice.get("/account").await.headers["location"], "/sign-in");
}

#[tokio::test]
async fn settings_say_what_a_handle_may_be() {
    let app = TestApp::new().await;
    let mut alice = Browser::new(&app);
    alice.submit("/new/kriegspiel", &[("handle", "alice")]).await;
    for (command, name) in [("name", "text-name"), ("block", "text-handle")] {
        let answer = alice.post("/account", &[("text", command), (name, "Pat Smith")]).await;
        assert!(refusal(&answer, 422).contains("up to 32 letters"));
    }
}
