//! Long input is refused before it is worked on, and a long game gives small answers.

mod connections;
mod export;
mod input;
mod long_games;

use serde_json::json;

use crate::{
    app::{TestApp, TestGame},
    support::long_games::revealed_slips,
};

/// For tests that store more than one player is allowed to.
const NO_LIMITS: &[&str] = &["--rate-limits=off"];

/// An open table of alice and bob at which play has begun.
async fn open_table(app: &TestApp, mode: &str) -> TestGame {
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let new =
        json!({"game": "open-table", "options": {"mode": mode}, "opponents": ["bob"], "seat": "1"});
    TestGame::at(&alice.post("/games", new).await.ok()["id"], alice, bob).sealed("one", "two").await
}

/// Has alice seal and reveal `count` slips of `length` characters.
async fn add_slips(game: &TestGame, count: usize, length: usize) {
    for first in (0..count).step_by(25) {
        game.white.tries_at(0, &revealed_slips(first, length)).await.ok();
    }
}

/// Has alice say `line 0`, `line 1` and so on, padded to `length` characters.
async fn add_chat(game: &TestGame, count: usize, length: usize) {
    for first in (0..count).step_by(50) {
        let say = |number| format!("say {:-<length$}\n", format!("line {number}."));
        game.white.tries_at(0, &(first..first + 50).map(say).collect::<String>()).await.ok();
    }
}
