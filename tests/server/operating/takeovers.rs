//! Each mail, timer, house move and IMAP message is handled by one node, or by another if it dies.

use std::collections::BTreeSet;

use serde_json::json;
use sqlx::Connection;

use super::rig::{Node, Postgres, Relay, eventually, notices, start_games};
use crate::{
    app::{Client, TestGame},
    mail::imap_server::Mailbox,
};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn three_nodes_send_each_mail_once() {
    let (postgres, relay) = (Postgres::new(), Relay::started());
    let storage = postgres.storage().await;
    let first = Node::start(&storage, &relay.options());
    let (alice, bob) = (first.add_player(&storage, "alice"), first.add_player(&storage, "bob"));
    let games = start_games(&alice, &bob, 12).await;
    let before = relay.drained(&first).await.len();
    let [second, third] = Node::several(&storage, &relay.options());
    let nodes = [first, second, third];

    let play = async |(game, node): (_, &Node)| node.reach(game).play("e4").await;
    futures_util::future::join_all(games.iter().zip(nodes.iter().cycle()).map(play)).await;
    let mails = relay.drained(&nodes[0]).await;
    assert_eq!(mails.len(), before + games.len());
    assert_eq!(mails.iter().map(|mail| mail.id()).collect::<BTreeSet<_>>().len(), mails.len());
    for game in games.iter() {
        assert_eq!(notices(game, &mails).await.len(), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_mail_in_a_dead_nodes_hands_is_sent_by_another() {
    let (postgres, mut relay) = (Postgres::new(), Relay::dead());
    let (storage, socket) = (postgres.storage().await, relay.listen());
    let doomed = Node::start(&storage, &relay.options());
    let (alice, bob) =
        (doomed.stranger().signed_up("alice").await, doomed.add_player(&storage, "bob"));
    TestGame::between(alice, bob, "secret-agent", json!({})).await;
    let _ungreeted = socket.accept().await.unwrap();
    drop(doomed);

    relay.serve(socket);
    let others = Node::several::<2>(&storage, &relay.options());
    let mails = relay.drained(&others[0]).await;
    assert_eq!(mails.len(), 1);
    mails[0].clone().says("invites you");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_timer_in_a_dead_nodes_hands_is_rung_by_another() {
    let (postgres, relay) = (Postgres::new(), Relay::started());
    let storage = postgres.storage().await;
    let doomed = Node::start(&storage, &relay.options());
    let (alice, bob) = (doomed.add_player(&storage, "alice"), doomed.add_player(&storage, "bob"));
    let game = TestGame::between(alice, bob, "secret-agent", json!({"turn_time": "10s"})).await;
    let game = game.sealed("c8", "g1").await;

    // With its game locked, the node takes the timer and cannot finish with it.
    let url = storage.database_url.as_ref().unwrap();
    let mut other = sqlx::PgConnection::connect(url).await.unwrap();
    let mut lock = other.begin_with("BEGIN; LOCK games IN EXCLUSIVE MODE").await.unwrap();
    let waiting = "SELECT 1 FROM pg_locks WHERE relation = 'games'::regclass AND NOT granted";
    let is_stuck = async || sqlx::query(waiting).fetch_optional(&mut *lock).await.unwrap();
    eventually("the node is stuck with the timer", is_stuck).await;
    drop(doomed);
    lock.rollback().await.unwrap();

    let others = Node::several::<2>(&storage, &relay.options());
    let before = relay.mails().len();
    let claims = || relay.mails().split_off(before).into_iter().filter(|mail| mail.has("claim"));
    eventually("bob is told that he may claim", async || claims().next()).await;
    relay.drained(&others[0]).await;
    assert_eq!(claims().map(|mail| mail.to).collect::<Vec<_>>(), ["bob@example.org"]);
    assert_eq!(others[1].reach(&game).black.sends("claim").await["result"]["winner"], "black");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn one_node_reads_the_mailbox_and_another_when_it_dies() {
    let (postgres, relay, mailbox) = (Postgres::new(), Relay::started(), Mailbox::start().await);
    let (storage, imap) = (postgres.storage().await, format!("--imap-url={}", mailbox.url));
    let options = [relay.options(), vec![&imap]].concat();
    let first = Node::start(&storage, &options);
    let (alice, bob) = (first.add_player(&storage, "alice"), first.add_player(&storage, "bob"));
    let game = &start_games(&alice, &bob, 1).await[0];
    let before = relay.drained(&first).await;
    let reply = notices(game, &before).await[0].reply("e4");
    let mut nodes = vec![first];
    nodes.extend(Node::several::<2>(&storage, &options));

    let reads = |node: &Node| !node.events("reading the mailbox").is_empty();
    let reader = eventually("a node reads", async || nodes.iter().position(reads)).await;
    nodes.remove(reader);
    assert!(!nodes.iter().any(reads));
    mailbox.add("INBOX", reply.raw());
    eventually("another node reads", async || nodes.iter().position(reads)).await;

    mailbox.is_left_with(&[]).await;
    assert_eq!(nodes.iter().filter(|node| reads(node)).count(), 1);
    assert_eq!(nodes[0].reach(game).white.view().await["turn"], 1);
    assert_eq!(relay.drained(&nodes[0]).await.len(), before.len() + 2);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_house_moves_once_a_turn_and_goes_on_when_its_node_dies() {
    let postgres = Postgres::new();
    let storage = postgres.storage().await;
    let mut nodes = Vec::from(Node::several::<3>(&storage, &[]));
    let alice = nodes[0].stranger().signed_up("alice").await;
    let house = Client { handle: "house".into(), token: None, ..alice.clone() };
    let mut games = Vec::new();
    for _ in 0..6 {
        let game = TestGame::between(alice.clone(), house.clone(), "secret-agent", json!({})).await;
        game.white.sends("seal c8").await;
        games.push(game);
    }
    let until_awaited = async |game: &TestGame| {
        let is_awaited = async || {
            Some(game.white.view().await).filter(|view| view["waiting_for"] == json!(["white"]))
        };
        eventually("the house has moved", is_awaited).await
    };

    for (round, text) in ["a3", "h3"].into_iter().enumerate() {
        let doomed = nodes.pop().unwrap();
        for game in &games {
            until_awaited(game).await;
        }
        for game in &games {
            doomed.reach(game).white.sends(text).await;
        }
        drop(doomed);
        for game in &games {
            assert_eq!(until_awaited(game).await["turn"], 2 * round + 2);
            game.audit().await;
        }
    }
}
