//! The shapes, statuses and sentences of the JSON API.

use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{TestApp, TestGame};

#[tokio::test]
async fn a_view_has_what_a_program_needs() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    let invited = game.black.view().await;
    assert_eq!(
        (&invited["status"], &invited["waiting_for"]),
        (&json!("inviting"), &json!(["white", "black"]))
    );
    assert_eq!(invited["choices"]["questions"][0]["answers"].as_array().unwrap().len(), 4);

    let game = game.sealed("c8", "KN").await;
    game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").await;
    let view = game.black.view().await;
    for (field, value) in [
        ("game", json!("secret-agent")),
        ("status", json!("playing")),
        ("turn", json!(7)),
        ("seat", json!("black")),
        ("players", json!({"white": "alice", "black": "bob"})),
        ("waiting_for", json!(["black"])),
        ("position", json!("r1bqkbnr/pppp1ppp/2n5/8/3NP3/8/PPP2PPP/RNBQKB1R b KQkq - 0 4")),
        ("secrets", json!({"black": {"agent": "g1"}})),
        ("result", Value::Null),
    ] {
        assert_eq!(view[field], value, "{field}");
    }
    let actions = view["actions"].as_array().unwrap();
    assert!(actions.contains(&json!({"text": "c6d4", "label": "Nxd4"})));
    assert!(actions.contains(&json!({"text": "declare f3e5", "label": "declare Ne5"})));
    let opening = view["openings"]["black"]["agent"].as_str().unwrap();
    assert_eq!(
        view["commitments"]["black"]["agent"],
        sealpost::seal::Digest::of(opening).to_string()
    );
    assert!(view["deadline"].as_str().unwrap().ends_with('Z'));

    let watched = app.stranger().get(&format!("/games/{}", game.id)).await.ok();
    assert_eq!(
        (&watched["seat"], &watched["secrets"], &watched["actions"]),
        (&Value::Null, &json!({}), &json!([]))
    );
    assert_eq!(watched["key"], app.stranger().get("/key").await.ok()["key"]);
}

#[tokio::test]
async fn a_refused_command_says_why_and_changes_nothing() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    assert!(game.white.tries("e4").await.refused(409).contains("Seal your secret first"));
    assert!(game.white.tries("seal g1").await.refused(422).contains("b8, c8, f8 or g8"));
    let game = game.sealed("c8", "g1").await;
    game.play("d4 d5 Nf3 Nf6").await;
    let before = game.record().await;

    let (white, black) = (&game.white, &game.black);
    for (answer, status, words) in [
        (white.tries("Nd2").await, 422, "Nbd2 or Nfd2"),
        (white.tries("Ke3").await, 422, "king"),
        (white.tries("hello there").await, 422, "Write it like Nf3"),
        (white.tries("  \n").await, 422, "no command"),
        (white.tries("e3\nc3").await, 422, "more than one move"),
        (white.tries("draw\nsay hi\nKe3").await, 422, "king"),
        (white.tries("seal b8").await, 409, "final"),
        (white.tries("abort").await, 422, "resign"),
        (white.tries_at(Value::Null, "e3").await, 422, "turn 4"),
        (white.tries_at(2, "e3").await, 409, "earlier position"),
        (white.tries_at(6, "e3").await, 409, "only at turn 4"),
        (black.tries("e6").await, 409, "not your turn"),
    ] {
        let sentence = answer.refused(status);
        assert!(sentence.contains(words), "{sentence:?} should say {words:?}");
    }
    assert_eq!(game.record().await, before);
    assert_eq!(white.client.get(&format!("/games/{}/chat", game.id)).await.ok(), json!([]));
}

#[tokio::test]
async fn an_action_sent_again_changes_nothing() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.play("e4 d5 ed5 Qxd5").await;
    let before = game.record().await;
    for text in ["ed5", "exd5", "e4d5\ndraw"] {
        assert_eq!(game.white.tries_at(2, text).await.ok()["turn"], 4);
    }
    game.black.tries_at(2, "ed5").await.refused(409);
    assert_eq!(game.record().await, before);
}

#[tokio::test]
async fn of_two_moves_at_once_exactly_one_is_played() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let (first, second) = tokio::join!(game.white.tries_at(0, "e4"), game.white.tries_at(0, "d4"));
    assert_eq!(first.status.min(second.status), 200);
    assert_eq!(first.status.max(second.status), 409);
    assert_eq!(game.white.view().await["history"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn many_games_at_once_each_get_their_own_answer() {
    let app = TestApp::with(&["--rate-limits=off"]).await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let games = (0..20).map(|_| async {
        let game = TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({}))
            .await
            .sealed("c8", "g1")
            .await;
        // A write that fails shares its commit with the others.
        app.stranger().post("/players", json!({"handle": "ALICE"})).await.refused(409);
        game.play("f3 e5 g4 Qh4").await;
        game.audit().await.outcome.unwrap()
    });
    assert_eq!(futures_util::future::join_all(games).await, ["Black wins by checkmate."; 20]);
}

#[tokio::test]
async fn an_invite_link_seats_one_other_player() {
    let app = TestApp::new().await;
    let (alice, bob, carol) =
        (app.player("alice").await, app.player("bob").await, app.player("carol").await);
    let view = alice.post("/games", json!({"game": "secret-agent", "seat": "black"})).await.ok();
    let invite = view["invite_url"].as_str().unwrap().strip_prefix(&app.url).unwrap();
    assert_eq!(
        carol.get(&format!("/games/{}", view["id"].as_str().unwrap())).await.ok().get("invite_url"),
        None
    );

    assert!(alice.post(invite, json!({})).await.refused(409).contains("both sides"));
    bob.post(&invite[..invite.len() - 1], json!({})).await.refused(404);
    for _ in 0..2 {
        let seated = bob.post(invite, json!({})).await.ok();
        assert_eq!((&seated["seat"], &seated["status"]), (&json!("white"), &json!("sealing")));
    }
    assert!(carol.post(invite, json!({})).await.refused(409).contains("no free seat"));
}

#[tokio::test]
async fn a_bad_request_names_its_cause() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    let (alice, carol, nobody) = (&game.white.client, app.player("carol").await, app.stranger());
    let forger = crate::app::Client { token: Some("sp_forged".into()), ..app.stranger() };
    let (commands, resign) = (format!("/games/{}/commands", game.id), json!({"text": "resign"}));
    let new = |more: Value| {
        let mut body = json!({"game": "secret-agent"});
        body.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        alice.post("/games", body)
    };
    for (answer, status, words) in [
        (carol.post(&commands, resign.clone()).await, 403, "no seat"),
        (nobody.post(&commands, resign.clone()).await, 401, "Bearer"),
        (forger.get(&format!("/games/{}", game.id)).await, 401, "token"),
        (nobody.get("/games/0000000000000").await, 404, "no such game"),
        (nobody.get("/games/%00").await, 404, "id"),
        (nobody.get("/nothing").await, 404, "openapi.json"),
        (nobody.call(Method::DELETE, "/key", None).await, 405, "method"),
        (nobody.post("/players", json!({"handle": "a b"})).await, 422, "no spaces"),
        (nobody.post("/players", json!({"handle": "Alice"})).await, 409, "taken"),
        (nobody.post("/players", json!({"name": "dave"})).await, 422, "handle"),
        (alice.post(&commands, json!({"text": "x".repeat(300_000)})).await, 413, "256 KiB"),
        (
            alice.call(Method::PUT, "/me/email", Some(json!({"email": "alice"}))).await,
            422,
            "name@example.org",
        ),
        (new(json!({"game": "go"})).await, 422, "secret-agent"),
        (new(json!({"options": {"speed": 1}})).await, 422, "turn_time"),
        (new(json!({"options": {"turn_time": "1s"}})).await, 422, "2s to 365d"),
        (new(json!({"options": {"white_army": "elves"}})).await, 422, "nutty"),
        (new(json!({"seat": "red"})).await, 422, "white, black or random"),
        (new(json!({"opponents": ["nobody"]})).await, 422, "Nobody here is called nobody"),
        (new(json!({"opponents": ["alice"]})).await, 422, "yourself"),
        (new(json!({"opponents": ["bob", "carol"]})).await, 422, "seats 2"),
    ] {
        let sentence = answer.refused(status);
        assert!(sentence.contains(words), "{sentence:?} should say {words:?}");
    }
}

#[tokio::test]
async fn too_many_sign_ups_are_told_when_to_return() {
    let app = TestApp::new().await;
    let nobody = app.stranger();
    for _ in 0..100 {
        nobody.post("/players", json!({"handle": "?"})).await.refused(422);
    }
    let answer = nobody.post("/players", json!({"handle": "alice"})).await;
    answer.refused(429);
    assert!(
        (1..=31).contains(&answer.headers["retry-after"].to_str().unwrap().parse::<u32>().unwrap())
    );
}

#[tokio::test]
async fn my_games_come_waiting_first_and_in_pages() {
    let app = TestApp::with(&["--rate-limits=off"]).await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let mut games = Vec::new();
    for _ in 0..52 {
        games.push(TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({})).await);
    }
    games[0].white.sends("abort").await;
    games[1].white.sends("seal c8").await;

    let first = alice.get("/me/games").await.ok();
    assert!(
        first["games"].as_array().unwrap().iter().all(|game| game["waiting_for"][0] == "white")
    );
    let second =
        alice.get(first["next"].as_str().unwrap().split_once("/api/v1").unwrap().1).await.ok();
    assert_eq!(
        [&second["games"][0]["id"], &second["games"][1]["id"]],
        [&games[1].id, &games[0].id]
    );
    assert_eq!(second["games"][1]["result"]["reason"], "aborted");
    assert_eq!(second["games"][1]["players"], json!({"white": "alice", "black": "bob"}));
    assert_eq!(second["next"], Value::Null);
}

#[tokio::test]
async fn each_public_change_is_one_event_and_a_secret_one_is_none() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let mut bobs = bob.events("/me/events").await;
    let game = TestGame::between(alice, bob, "secret-agent", json!({})).await;
    assert_eq!(
        bobs.next().await,
        json!({"id": game.id, "status": "inviting", "turn": 0, "waiting_for": ["white", "black"], "lines": 2})
    );

    let game = game.sealed("c8", "g1").await;
    let mut watched = app.stranger().events(&format!("/games/{}/events", game.id)).await;
    game.black.sends("if e4 then e5").await;
    game.white.sends("say good luck").await;
    game.white.sends("d4").await;
    assert_eq!(watched.next().await["turn"], 1);
    let mut lines = Vec::new();
    for _ in 0..4 {
        lines.push(bobs.next().await["lines"].take());
    }
    assert_eq!(lines, [3, 5, 5, 6]);
}

#[tokio::test]
async fn the_description_lists_each_binding_route() {
    let app = TestApp::new().await;
    let description = app.stranger().get("/openapi.json").await.ok();
    for route in [
        "post /players",
        "put /me/email",
        "get /me/games",
        "get /me/events",
        "post /games",
        "post /invites/{token}",
        "get /games/{id}",
        "post /games/{id}/commands",
        "get /games/{id}/events",
        "get /games/{id}/record",
        "get /games/{id}/pgn",
        "get /key",
    ] {
        let (method, path) = route.split_once(' ').unwrap();
        assert!(description["paths"][path][method]["responses"].is_object(), "{route}");
    }
}
