//! A record comes back as it was written, however it is divided up in the database.

use jiff::SignedDuration;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;

use crate::app::{TestApp, TestGame};

/// All but the closing receipt.
fn lines(record: &str) -> &str {
    record.trim_end().rsplit_once('\n').unwrap().0
}

#[tokio::test]
async fn a_long_record_only_ever_grows_across_restarts() {
    let rng = &mut StdRng::seed_from_u64(9);
    let mut app = TestApp::with(&["--rate-limits=off"]).await;
    let (first, second) = (app.player("alice").await, app.player("bob").await);
    let new = json!({"game": "open-table", "opponents": ["bob"], "seat": "1"});
    let id = first.post("/games", new).await.ok()["id"].take();
    let game = TestGame::at(&id, first, second).sealed("this", "that").await;
    let mut before = game.record().await;
    for number in 0..60 {
        // From one byte each to three, so that a line may be far longer than a tail.
        let letter = ["x", "é", "€"][rng.random_range(..3usize)];
        let length = [10, 200, 1900][rng.random_range(..3usize)];
        let text = format!("{number} {}", letter.repeat(rng.random_range(1..length)));
        [&game.white, &game.black][number % 2].sends(&format!("move {text}")).await;
        if rng.random_ratio(1, 6) {
            app = app.restart_after(SignedDuration::ZERO).await;
        }
        let record = game.record().await;
        let added = lines(&record).strip_prefix(lines(&before)).expect("earlier lines changed");
        assert!(added.contains(&text) && added.matches('\n').count() == 1, "{number}: {added}");
        before = record;
    }
    assert!(before.len() > 50_000, "{} bytes do not fill many parts", before.len());
    game.white.sends("resign").await;
    game.audit().await;
}
