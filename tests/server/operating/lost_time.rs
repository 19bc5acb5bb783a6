//! Real outages that outlast a real clock.

use std::time::Duration;

use jiff::Timestamp;
use sealpost::seal::{Opening, Salt, Seat};
use serde_json::json;
use sqlx::Connection;
use tokio::time::sleep;

use super::rig::{Node, Postgres, eventually};
use crate::app::{Client, Storage, TestGame};

const OUTAGE: Duration = Duration::from_secs(35);

async fn game_with_30_seconds(node: &Node) -> TestGame {
    node.unsealed_game(json!({"turn_time": "30s"})).await
}

/// It goes on a new connection, since the server may be closing one that has lain idle.
async fn claim_is_refused(node: &Node, game: &TestGame) {
    let black = Client { token: game.black.client.token.clone(), ..node.stranger() };
    let path = format!("/games/{}/commands", game.id);
    let refusal = black.post(&path, json!({"text": "claim"})).await.refused(422);
    assert!(refusal.contains("nothing to claim yet"), "{refusal}");
}

async fn deadline(game: &TestGame) -> Timestamp {
    game.white.view().await["deadline"].as_str().unwrap().parse().unwrap()
}

#[tokio::test]
#[ignore = "waits for a real clock"]
async fn a_claim_that_comes_first_after_a_freeze_is_refused() {
    let storage = Storage::on(None).await;
    let node = Node::start(&storage, &[]);
    let game = game_with_30_seconds(&node).await.sealed("c8", "g1").await;
    node.signal("STOP");
    sleep(OUTAGE).await;
    node.signal("CONT");
    claim_is_refused(&node, &game).await;
}

#[tokio::test]
#[ignore = "waits for a real clock"]
async fn a_move_that_got_503_cannot_be_claimed_against() {
    let storage = Storage::on(None).await;
    let node = Node::start(&storage, &[]);
    let game = game_with_30_seconds(&node).await.sealed("c8", "g1").await;
    storage.fail_writes(true).await;
    game.white.tries("e4").await.refused(503);
    sleep(OUTAGE).await;
    storage.fail_writes(false).await;
    claim_is_refused(&node, &game).await;
}

#[tokio::test]
#[ignore = "waits for a real clock"]
async fn a_locked_database_forfeits_no_opening() {
    let storage = Storage::on(None).await;
    let node = Node::start(&storage, &[]);
    let game = game_with_30_seconds(&node).await;
    let (id, agent) = (game.id.parse().unwrap(), "agent".parse().unwrap());
    let slip = Opening::new(id, Seat::White, agent, Salt::random(), "c8");
    game.white.sends(&format!("commit agent={}", slip.commitment())).await;
    game.black.sends("seal g1").await;
    game.black.sends("resign").await;

    let mut other = storage.sqlite().await;
    let lock = other.begin_with("BEGIN EXCLUSIVE").await.unwrap();
    sleep(OUTAGE).await;
    lock.rollback().await.unwrap();
    node.until_healthy().await;
    // Time for the timers, which are read again five seconds after a failure.
    sleep(Duration::from_secs(7)).await;
    let view = game.white.sends(&format!("open {}", slip.line())).await;
    assert_eq!(view["result"], json!({"winner": "white", "reason": "resignation"}));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn two_nodes_give_one_deadline_after_postgres_was_down() {
    let mut postgres = Postgres::new();
    let storage = postgres.storage().await;
    let [a, b] = Node::several::<2>(&storage, &[]);
    let game = a.game().await;
    let before = deadline(&b.reach(&game)).await;
    postgres.crash();
    sleep(OUTAGE).await;
    postgres.start();

    let is_stored = async || {
        let said = "there was an outage, which every clock gets back";
        [&a, &b].iter().all(|node| !node.events(said).is_empty()).then_some(())
    };
    eventually("both have noted the outage", is_stored).await;
    let after = deadline(&game).await;
    assert_eq!(deadline(&b.reach(&game)).await, after);
    assert!(before + OUTAGE <= after, "{before} {after}");
}
