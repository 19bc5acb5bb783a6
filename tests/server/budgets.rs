//! Nobody can spend the operator's disk or mail allowance, or crowd another player out.

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    app::{Answer, Client, TestApp, TestGame},
    clocks::days,
    mail::office::{Draft, Office, Sent, until},
};

async fn invite(host: &Client, opponent: &str) -> Answer {
    host.post("/games", json!({"game": "inkognito", "opponents": [opponent]})).await
}

async fn running(player: &Client) -> usize {
    let list = player.get("/me/games").await.ok();
    list["games"].as_array().unwrap().iter().filter(|game| game["result"].is_null()).count()
}

/// The mails sent so far, once each letter that is left has been put off for a minute or more.
async fn sent(office: &Office) -> Vec<Sent> {
    let soon = office.app.moderator().now().as_millisecond() + 60_000;
    let due = format!("SELECT 1 FROM outbox WHERE due_at < {soon}");
    until("the outbox to rest", async || office.app.storage.count(&due).await == 0).await;
    std::mem::take(&mut office.relay.all.lock())
}

#[tokio::test]
async fn a_player_who_fills_games_with_chat_is_stopped_and_can_still_move() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let text = format!("say {}\n", "🂡".repeat(1000)).repeat(50);
    let mut stored = 0;
    let (game, refusal) = 'filling: loop {
        let game = TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({})).await;
        let game = game.sealed("c8", "g1").await;
        for _ in 0..40 {
            let answer = game.white.tries_at(0, &text).await;
            if answer.status != 200 {
                break 'filling (game, answer);
            }
            stored += text.len();
            assert!(stored < 16 << 20);
        }
    };
    assert!(
        refusal.refused(429).contains("stored more") && refusal.headers.contains_key("retry-after")
    );
    invite(&alice, "bob").await.refused(429);
    game.play("e4 e5").await;
    game.black.sends("say the budget is hers alone").await;
    app.advance(days(1)).await;
    game.white.sends("say hello again").await;
}

#[tokio::test]
async fn unanswered_invitations_are_few_and_go_with_a_block() {
    let office = Office::new().await;
    let victim = office.player("victim").await;
    sent(&office).await;
    for number in 0..10 {
        let pest = office.app.player(&format!("pest{number}")).await;
        for _ in 0..4 {
            invite(&pest, "victim").await.ok();
        }
        let event = json!({"text": format!("event inkognito pest{number} victim")});
        pest.post("/commands", event.clone()).await.ok();
        assert!(invite(&pest, "victim").await.refused(409).contains("has not answered 5"));
        pest.post("/commands", event).await.refused(409);
    }
    assert_eq!((sent(&office).await.len(), running(&victim).await), (30, 40));

    let blocks: String = (0..10).map(|number| format!("block pest{number}\n")).collect();
    victim.post("/commands", json!({"text": blocks})).await.ok();
    assert_eq!(running(&victim).await, 0);
    assert_eq!(victim.get("/me/games").await.ok()["events"], json!([]));
    office.app.advance(days(1)).await;
    assert_eq!(sent(&office).await.len(), 0);
}

#[tokio::test]
async fn invitations_count_against_their_sender_alone() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    invite(&alice, "bob").await.ok();
    let copies = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
        INSERT INTO seats SELECT 'copy' || i, s.seat, s.player_id, s.hidden, s.muted, s.finished_at, s.invited_by, 0
        FROM n CROSS JOIN seats s";
    app.storage.execute(copies).await;
    assert!(invite(&alice, "house").await.refused(409).contains("2000 games"));
    invite(&bob, "house").await.ok();
}

#[tokio::test]
async fn declining_and_blocking_in_one_reply_does_both() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    invite(&game.white.client, "bob").await.ok();
    assert_eq!(game.black.sends("decline\nblock alice").await["result"]["reason"], "declined");
    assert_eq!(running(&game.black.client).await, 0);
}

#[tokio::test]
async fn chat_and_vacations_are_gathered_into_a_few_mails_and_turns_are_not() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    sent(&office).await;
    let mut mails = Vec::new();
    for number in 0..12 {
        game.api.white.sends(&format!("say word {number}")).await;
        game.api.white.sends("vacation 1d").await;
        mails.extend(sent(&office).await);
        game.api.white.sends("vacation end").await;
    }
    assert_eq!(mails.len(), 3 + 2);
    office.app.advance(SignedDuration::from_mins(31)).await;
    sent(&office).await.remove(0).says("word 3").says("word 11");
    game.api.play("e4").await;
    sent(&office).await.remove(0).says("It is your turn.");
}

#[tokio::test]
async fn someone_who_has_blocked_a_player_is_not_mailed_about_their_vacation() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    game.api.black.sends("block alice").await;
    game.api.white.sends("vacation 3d\nsay hello").await;
    office.is_silent().await;
}

#[tokio::test]
async fn strangers_share_one_budget_of_mails_which_is_not_the_players() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    sent(&office).await;
    for number in 0..110 {
        office.send(&Draft::new(&format!("forged{number}@example.org"), "games")).await;
    }
    // Two of the hundred asked alice and bob to confirm their addresses.
    assert_eq!(office.rest().await.len(), 98);
    assert_eq!(office.app.storage.count("SELECT 1 FROM requests").await, 98);
    let (guest, email) = (office.app.player("guest").await, json!({"email": "guest@example.org"}));
    guest.call(Method::PUT, "/me/email", Some(email.clone())).await.refused(429);

    office.send(&Draft::new("alice@example.org", "games")).await;
    office.next("alice@example.org").await.says("One game is waiting");
    office.reply(&game.white, "e4").await.says("You played e4.");
    office.app.advance(days(1)).await;
    guest.call(Method::PUT, "/me/email", Some(email)).await.ok();
}

#[tokio::test]
async fn a_player_who_has_spent_their_mails_still_hears_of_their_turns() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let moderator = office.app.moderator();
    let bob = moderator.player_called("bob").await.unwrap().id;
    // Answers cause the mails here, since each game allows only so many in a row by mail.
    for _ in 0..320 {
        let answer = sealpost::moderator::Answer {
            about: sealpost::moderator::About::Nothing,
            said: vec!["Done.".into()],
            refused: false,
            ..Default::default()
        };
        let letter = sealpost::moderator::Letter::Answer(answer.into());
        moderator.write(|work| work.post(Some(bob), letter)).await.unwrap();
    }
    assert!((260..=270).contains(&office.rest().await.len()));
    game.api.play("e4").await;
    let turn = office.next("bob@example.org").await.says("It is your turn.");
    office.reply(&turn, "e4").await.says("Nothing was done.");
    office.send(&turn.reply("e5")).await;
    office.next("alice@example.org").await.says("bob played e5.");
    office.is_silent().await;
}

#[tokio::test]
async fn one_players_challenges_hide_nobody_elses() {
    for (args, taken) in [(&[][..], 20), (&["--rate-limits=off"], 55)] {
        let app = TestApp::with(args).await;
        let (alice, pest) = (app.player("alice").await, app.player("pest").await);
        invite(&alice, "anyone").await.ok();
        let mut statuses = Vec::new();
        for _ in 0..55 {
            statuses.push(invite(&pest, "anyone").await.status);
        }
        let listed = app.stranger().get("/challenges").await.ok();
        assert!(listed.as_array().unwrap().iter().any(|open| open["challenger"] == "alice"));
        assert_eq!(statuses.iter().filter(|&&status| status == 201).count(), taken);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_house_takes_its_opponents_in_turn() {
    let app = TestApp::new().await;
    let (alice, pest) = (app.player("alice").await, app.player("pest").await);
    let against_house = async |player: &Client| {
        let house = Client { handle: "house".into(), ..app.stranger() };
        let game = TestGame::between(player.clone(), house, "secret-agent", json!({})).await;
        game.white.sends("seal c8").await;
        game
    };
    let crowd = 8 * std::thread::available_parallelism().unwrap().get().min(6);
    let mut games = Vec::new();
    for player in std::iter::repeat_n(&pest, crowd).chain([&alice]) {
        games.push(against_house(player).await);
    }
    let held = app.moderator().hold_time().await;
    for game in &games {
        game.white.sends("e4").await;
    }
    drop(held);
    let has_moved = |view: &Value| view["turn"] == 2;
    until("the house's move", async || has_moved(&games[crowd].white.view().await)).await;
    let list = pest.get("/me/games").await.ok();
    let answered = list["games"].as_array().unwrap().iter().filter(|game| has_moved(game)).count();
    assert!(answered < crowd / 2, "{answered} of {crowd}");
}

#[tokio::test]
async fn an_account_is_deleted_whole_by_a_player_who_is_out_of_commands() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let alice = app.moderator().player_called("alice").await.unwrap().id;
    for _ in 0..5 {
        invite(&game.black.client, "alice").await.ok();
    }
    while app.moderator().limit(sealpost::moderator::Limit::Commands, alice).is_ok() {}
    game.white.client.call(Method::DELETE, "/me", None).await.ok();
    assert_eq!(running(&game.black.client).await, 0);
    assert_eq!(game.black.view().await["result"]["winner"], "black");
}

#[tokio::test]
async fn a_deletion_that_was_cut_short_is_finished_by_the_timers() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let first_commit = "UPDATE players SET standing = 'deleted' WHERE handle = 'alice'; UPDATE timers SET due_at = 0";
    app.storage.execute(first_commit).await;
    app.catch_up().await;
    assert_eq!(game.black.view().await["result"]["reason"], "resignation");
}

#[tokio::test]
async fn invitations_that_are_sent_all_at_once_are_as_few() {
    let app = TestApp::new().await;
    let (alice, _) = (app.player("alice").await, app.player("bob").await);
    let invite = async |number: usize| match number % 2 {
        0 => alice.post("/commands", json!({"text": "new inkognito bob"})).await,
        _ => alice.post("/games", json!({"game": "inkognito", "opponents": ["bob"]})).await,
    };
    let answers = futures_util::future::join_all((0..40).map(invite)).await;
    assert_eq!(answers.iter().filter(|answer| answer.status != 409).count(), 5);
}
