//! Conditional moves, chat, rematches, challenges, events and a player's own data.

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::app::{TestApp, TestGame};

#[tokio::test]
async fn conditional_moves_are_secret_kept_and_played_at_once() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "b1").await;
    let before = (game.white.view().await, game.record().await);
    game.black.sends("if e4 then c5\nif e4 then e5, if Nf3 then Nc6\nif d4 then d5").await;
    assert_eq!((game.white.view().await, game.record().await), before);
    assert!(game.black.tries("if e4 then Ke6").await.refused(422).contains("stops at Ke6"));
    assert!(game.white.tries("if e5 then Nf3").await.refused(409).contains("Move first"));

    let _app = app.restart_after(SignedDuration::ZERO).await;
    assert_eq!(game.white.sends("e4\nif e5 then Nf3").await["turn"], 4);
    assert_eq!(game.black.view().await["conditional_moves"], json!([]));
    assert_eq!(game.white.sends("d4").await["waiting_for"], json!(["black"]));
    game.audit().await;
}

#[tokio::test]
async fn a_conditional_move_warns_of_a_declaration_and_never_answers_one() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.play("e4 e5 Nf3 Nc6 d4 ed4").await;
    let said = game.black.sends("if Nxd4 then Nf6").await["said"].to_string();
    assert!(said.contains("you could declare") && said.contains("lets that chance pass"), "{said}");
    game.black.sends("if none").await;

    game.white.sends("Nxd4\nif Ne5 then f4").await;
    assert_eq!(game.black.sends("declare Ne5").await["waiting_for"], json!(["white"]));
}

#[tokio::test]
async fn chat_is_for_the_seats_and_can_be_muted_or_blocked() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let path = format!("/games/{}/chat", game.id);
    let heard = || async {
        game.black
            .client
            .get(&path)
            .await
            .ok()
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["text"].clone())
            .collect::<Vec<_>>()
    };
    game.white.sends("say Good luck, \"<b>\"\u{1b}[31m!").await;
    game.black.sends("say thanks").await;
    assert_eq!(heard().await, ["Good luck, \"<b>\" [31m!", "thanks"]);
    assert!(!game.record().await.contains("luck"));
    app.player("carol").await.get(&path).await.refused(403);

    for (hide, show) in [("mute", "unmute"), ("block alice", "unblock Alice")] {
        game.black.sends(hide).await;
        assert_eq!(heard().await, ["thanks"]);
        game.black.sends(show).await;
        assert_eq!(heard().await.len(), 2);
    }
    game.black.client.commands("block alice").await;
    game.white.tries("new secret-agent bob").await.refused(403);
}

#[tokio::test]
async fn a_rematch_swaps_colours_and_keeps_the_score() {
    let app = TestApp::new().await;
    let game = app.game("secret-agent", json!({"turn_time": "3d"})).await.sealed("c8", "g1").await;
    game.white.tries("rematch").await.refused(409);
    game.black.sends("resign").await;
    let offered = game.white.sends("rematch").await;
    assert_eq!(
        (&offered["seat"], &offered["options"]["turn_time"]),
        (&json!("black"), &json!("3d"))
    );
    let accepted = game.black.sends("rematch").await;
    assert_eq!((&accepted["id"], &accepted["status"]), (&offered["id"], &json!("sealing")));

    let second = TestGame::at(&offered["id"], game.black.client.clone(), game.white.client.clone())
        .sealed("c8", "g1")
        .await;
    second.white.sends("draw").await;
    second.black.sends("draw").await;
    let score = app.moderator().series(game.id.parse().unwrap()).await.unwrap().score;
    assert_eq!(
        score.iter().map(|(handle, points)| format!("{handle} {points}")).collect::<Vec<_>>(),
        ["alice 1½", "bob ½"]
    );
    assert_eq!(game.white.sends("rematch").await["seat"], "white");
}

#[tokio::test]
async fn an_open_challenge_is_listed_until_it_is_taken_or_called_off() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    alice.commands("new secret-agent").await;
    let withdrawn = alice.commands("new Secret Agent Chess anyone").await["game"].take();
    alice.commands("new secret-agent anyone turn_time=36h").await;
    TestGame::at(&withdrawn, alice.clone(), bob.clone()).white.sends("abort").await;

    let open = app.stranger().get("/challenges").await.ok();
    assert_eq!(
        (open.as_array().unwrap().len(), &open[0]["options"]["turn_time"]),
        (1, &json!("36h"))
    );
    bob.post(&format!("/invites/{}", open[0]["token"].as_str().unwrap()), json!({})).await.ok();
    assert_eq!(bob.get("/challenges").await.ok(), json!([]));
}

#[tokio::test]
async fn an_event_pairs_each_player_who_accepts_with_each_other() {
    let app = TestApp::new().await;
    let organiser = app.player("olga").await;
    let players = [app.player("alice").await, app.player("bob").await, app.player("carol").await];
    let dave = app.player("dave").await;
    let event = organiser
        .commands("event high-low alice, bob, carol, dave erin@example.org title=\"Spring cup\"")
        .await;
    let path = format!("/events/{}", event["event"].as_str().unwrap());
    let (commands, accept) = (format!("{path}/commands"), json!({"text": "accept"}));
    let accepts =
        players.iter().chain(&players).map(|player| player.post(&commands, accept.clone()));
    futures_util::future::join_all(accepts).await.iter().for_each(|answer| drop(answer.ok()));
    dave.post(&commands, json!({"text": "decline"})).await.ok();
    organiser.post(&commands, accept).await.refused(403);

    let games = organiser.get(&path).await.ok()["games"].take();
    let client =
        |handle: &Value| players.iter().find(|player| *handle == player.handle).unwrap().clone();
    for listed in games.as_array().unwrap() {
        let game = TestGame::at(
            &listed["id"],
            client(&listed["players"]["white"]),
            client(&listed["players"]["black"]),
        );
        let game = game.sealed("WLD", "WD").await;
        assert_eq!(organiser.get(&format!("/games/{}", game.id)).await.ok()["secrets"], json!({}));
        game.white.sends("draw").await;
        game.black.sends("draw").await;
    }
    let standings = app.stranger().get(&path).await.ok();
    let row = |row: &Value| {
        format!("{} {} {:.3}", row["handle"], row["played"], row["points"].as_f64().unwrap())
    };
    let rows: Vec<String> = standings["standings"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(
        rows,
        [
            "\"alice\" 2 0.833",
            "\"bob\" 2 0.833",
            "\"carol\" 2 0.833",
            "\"dave\" 0 0.000",
            "null 0 0.000"
        ]
    );
    assert_eq!(standings["title"], "Spring cup");
}

#[tokio::test]
async fn a_handle_can_be_changed_and_is_never_used_again() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    assert_eq!(game.white.sends("name Alicia\nzone new york").await["players"]["white"], "Alicia");
    assert_eq!(game.black.view().await["players"]["white"], "Alicia");
    assert_eq!(game.white.client.get("/me").await.ok()["zone"], "America/New_York");
    game.black.tries("name alice").await.refused(409);
    game.white.sends("name alice").await;
}

#[tokio::test]
async fn a_record_has_the_name_that_was_taken_with_its_first_command() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let begun = alice.commands("new identity-crisis bob colour=white\nname Ann").await;
    let game = TestGame::at(&begun["game"], alice, bob);
    assert_eq!(
        game.black.sends("seal Nutty Knights\nname Ben").await["secrets"]["black"]["queen"],
        "colonel"
    );
    let players = game.audit().await.players;
    assert_eq!(players.values().map(|handle| handle.as_str()).collect::<Vec<_>>(), ["Ann", "Ben"]);

    let unquoted = game.white.tries("new open-table bob title=Painting auction").await;
    assert!(unquoted.refused(422).contains("in quotes"));
}

#[tokio::test]
async fn an_invitation_by_address_tells_nothing_of_its_owner() {
    let app = TestApp::new().await;
    app.moderator().add_player("bob", Some(&"bob@example.org".parse().unwrap())).await.unwrap();
    let alice = app.player("alice").await;
    for address in ["Bob@Example.org", "stranger@example.org"] {
        let new = json!({"game": "secret-agent", "opponents": [address], "seat": "white"});
        assert_eq!(
            alice.post("/games", new).await.ok()["players"],
            json!({"white": "alice", "black": null})
        );
    }
    assert!(!alice.get("/me/games").await.text.contains("bob"));
}

#[tokio::test]
async fn a_deleted_account_leaves_records_that_still_audit() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.white.sends("e4\nsay hello").await;
    let export = game.white.client.get("/me/export").await;
    assert_eq!(export.ok()["games"][0]["record"], game.record().await);
    assert!(
        export.text.contains("hello")
            && export.text.contains(" c8")
            && !export.text.contains(" g1")
    );

    game.white.client.call(Method::DELETE, "/me", None).await.ok();
    game.white.client.get("/me").await.refused(401);
    app.stranger().post("/players", json!({"handle": "alice"})).await.refused(409);
    assert_eq!(game.black.client.get(&format!("/games/{}/chat", game.id)).await.ok(), json!([]));
    assert_eq!(game.audit().await.outcome.unwrap(), "Black wins by resignation.");
}
