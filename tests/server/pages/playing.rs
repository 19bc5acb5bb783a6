use serde_json::json;

use super::browser::{Browser, between, field, refusal};
use crate::app::TestApp;

#[tokio::test]
async fn a_refused_form_keeps_what_was_typed_and_the_new_name() {
    let app = TestApp::new().await;
    let mut alice = Browser::new(&app);
    let answer = alice.post("/new/secret-agent", &[("handle", "Alice Smith")]).await;
    assert!(refusal(&answer, 422).contains("no spaces"));
    assert_eq!(field(&answer.text, "handle"), "Alice Smith");

    let form = [("handle", " alice "), ("people", "nobody"), ("option-black_army", "nutty")];
    let answer = alice.post("/new/secret-agent", &form).await;
    assert!(refusal(&answer, 422).contains("Nobody here is called nobody"));
    assert!(
        between(&answer.text, "id=\"option-black_army\"", "</select>")
            .contains("\"nutty\" selected")
    );
    let game = alice.submit("/new/secret-agent", &form[2..]).await;
    assert!(alice.page(&game).await.contains("Nutty Knights"));
}

#[tokio::test]
async fn a_list_with_no_box_ticked_is_not_taken_for_the_default() {
    let app = TestApp::new().await;
    let mut alice = Browser::new(&app);
    let answer =
        alice.post("/new/multiple-secrets", &[("handle", "alice"), ("option-secrets", "")]).await;
    assert!(refusal(&answer, 422).contains("one or more of"));
    let game = alice
        .submit("/new/multiple-secrets", &[("option-secrets", "goal"), ("option-secrets", "")])
        .await;
    assert_eq!(alice.page(&game).await.matches("<legend>").count(), 1);
}

#[tokio::test]
async fn an_invite_link_seats_one_other_player() {
    let app = TestApp::new().await;
    let [mut alice, mut bob, mut carol] = [(); 3].map(|()| Browser::new(&app));
    let game = alice.submit("/new/kriegspiel", &[("handle", "alice")]).await;
    let link = field(&alice.page(&game).await, "invite").to_owned();
    assert!(!bob.page(&game).await.contains("/invites/"));
    assert!(alice.page(&link).await.contains("To try both sides"));

    assert_eq!(bob.submit(&link, &[("handle", "bob")]).await, game);
    assert_eq!(bob.get(&link).await.headers["location"], game);
    assert!(carol.post(&link, &[("handle", "carol")]).await.text.contains("no free seat"));
    app.player("carol").await;
    assert!(refusal(&carol.get(&link[..link.len() - 1]).await, 404).contains("cut short"));
}

#[tokio::test]
async fn a_stale_or_illegal_move_is_explained_and_changes_nothing() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let (mut alice, path) =
        (Browser::of(&app, &game.white.client).await, format!("/games/{}", game.id));
    game.play("e4 e5").await;
    let before = game.record().await;

    let illegal = alice.post(&path, &[("turn", "2"), ("text-move", "Ke3")]).await;
    assert!(refusal(&illegal, 422).contains("e3"));
    assert_eq!(field(&illegal.text, "move-text"), "Ke3");
    refusal(&alice.post(&path, &[("turn", "0"), ("text-move", "Nf3")]).await, 409);
    refusal(&alice.post(&format!("{path}/plan"), &[("turn", "1"), ("text-move", "e5")]).await, 409);
    assert_eq!(alice.submit(&path, &[("turn", "0"), ("text-move", "e4")]).await, path);

    let mut watcher = Browser::of(&app, &app.player("carol").await).await;
    assert!(refusal(&watcher.post(&path, &[("text", "resign")]).await, 403).contains("only watch"));
    assert_eq!(game.record().await, before);
}

#[tokio::test]
async fn earlier_positions_come_in_batches() {
    let app = TestApp::new().await;
    let game = app.game("high-low", json!({})).await.sealed("W", "W").await;
    for file in 'a'..='h' {
        game.play(&format!("{file}3 {file}6 {file}4 {file}5")).await;
    }
    game.play("Ra2 Ra7 Rb2 Rb7 Rc2 Rc7 Rd2 Rd7 Re2 Re7").await;
    let mut watcher = Browser::new(&app);
    for (at, count, rook) in [
        (0, 40, "rook a1 h1"),
        (2, 40, "rook a1 h1"),
        (3, 40, "rook a1 h1"),
        (40, 3, "rook d2 h1"),
        (42, 1, "rook e2 h1"),
        (43, 0, ""),
        (usize::MAX, 0, ""),
    ] {
        let frames = watcher.get(&format!("/games/{}/frames?at={at}", game.id)).await.ok();
        assert_eq!(frames.as_array().unwrap().len(), count);
        assert!(frames[0].as_str().unwrap_or_default().contains(rook), "{}", frames[0]);
    }
}
