use reqwest::Method;
use serde_json::json;

use super::browser::{Browser, between, without_form_keys};
use crate::app::TestApp;

/// All that Black and a spectator are sent of a game, less its ids, hashes and times.
async fn seen_by_others(name: &str, seals: [&str; 2], moves: &str) -> Vec<String> {
    let app = TestApp::new().await;
    let game = app.game(name, json!({"turn_time": "none"})).await;
    game.white.sends(seals[0]).await;
    game.black.sends(seals[1]).await;
    let (mut black, mut watcher) =
        (Browser::of(&app, &game.black.client).await, Browser::new(&app));
    let (path, mut pages) = (format!("/games/{}", game.id), Vec::new());
    for text in moves.split(' ') {
        let turn = game.act(text).await["turn"].to_string();
        for browser in [&mut black, &mut watcher] {
            for page in ["", "?at=0&flip", "/frames"] {
                pages.push(browser.page(&format!("{path}{page}")).await);
            }
        }
        pages.push(black.page("/").await);
        pages.push(black.post(&path, &[("turn", &turn), ("text", "a1h8")]).await.text);
        pages.push(black.post(&format!("{path}/plan"), &[("turn", &turn)]).await.text);
    }
    let is_random = |word: &str| word.len() >= 32 && word.chars().all(|c| c.is_ascii_hexdigit());
    let mask = |page: String| {
        let mut page = without_form_keys(&page).replace(&game.id, "ID").replace(&app.url, "URL");
        for id in ["id=\"receipt\">", "id=\"key\">"] {
            if page.contains(id) {
                page = page.replace(between(&page, id, "<"), "");
            }
        }
        page.split(['<', '>', ' ']).filter(|word| !is_random(word)).collect::<Vec<_>>().join(" ")
    };
    pages.into_iter().map(mask).collect()
}

#[tokio::test]
async fn nobody_else_s_pages_depend_on_an_unopened_slip() {
    for (game, white, black, moves) in [
        ("secret-agent", ["seal b8", "seal c8"], "seal g1", "e4 Nc6 Nf3 Nd4 Ng5"),
        ("high-low", ["seal W", "seal WLD"], "seal L", "e4 e5"),
        ("identity-crisis", ["seal fide", "seal nutty"], "seal fide", "g1f3 e5"),
        ("inkognito", ["seal a2", "seal b2"], "seal d4", "b2c3 c5b5"),
    ] {
        let one = seen_by_others(game, [white[0], black], moves).await;
        let other = seen_by_others(game, [white[1], black], moves).await;
        one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other, "{game}"));
    }
}

#[tokio::test]
async fn nobody_else_s_pages_depend_on_a_hidden_move() {
    let one = seen_by_others("kriegspiel", ["show", "accept"], "e4 h6 Nf3").await;
    let other = seen_by_others("kriegspiel", ["show", "accept"], "Nc3 h6 a3").await;
    one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
}

#[tokio::test]
async fn the_comparison_would_notice_a_secret() {
    let one = seen_by_others("secret-agent", ["seal b8", "seal g1"], "e4").await;
    assert_ne!(one, seen_by_others("secret-agent", ["seal b8", "seal b1"], "e4").await);
    assert_eq!(one, seen_by_others("secret-agent", ["seal b8", "seal g1"], "e4").await);
}

async fn is_compressed(browser: &Browser, method: Method, path: &str) -> bool {
    let answer = browser.request(method, path).header("accept-encoding", "gzip").send().await;
    answer.unwrap().error_for_status().unwrap().headers().contains_key("content-encoding")
}

#[tokio::test]
async fn a_secret_is_never_compressed_with_an_opponent_s_text() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let (white, black) =
        (Browser::of(&app, &game.white.client).await, Browser::of(&app, &game.black.client).await);
    let (watcher, path) = (Browser::new(&app), format!("/games/{}", game.id));
    assert!(is_compressed(&black, Method::GET, &path).await);
    game.white.sends("say the knight on g1").await;
    assert!(!is_compressed(&black, Method::GET, &path).await);
    assert!(!is_compressed(&black, Method::POST, "/account/export").await);
    for (browser, path) in [(&white, &*path), (&watcher, &path), (&black, "/")] {
        assert!(is_compressed(browser, Method::GET, path).await);
    }
    game.play("f3 e5 g4 Qh4").await;
    assert!(is_compressed(&black, Method::GET, &path).await);

    let new = json!({"game": "open-table", "opponents": ["bob"]});
    let table = game.white.client.post("/games", new).await.ok();
    let path = format!("/games/{}", table["id"].as_str().unwrap());
    assert!(!is_compressed(&black, Method::GET, &path).await);
    assert!(is_compressed(&watcher, Method::GET, &path).await);
}
