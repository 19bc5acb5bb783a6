//! Secret Agent Chess through the API, from the invitation to the audit.

use jiff::SignedDuration;
use sealpost::audit::Verdict;
use serde_json::{Value, json};

use crate::app::{TestApp, TestGame};

/// White's next move, Nd6, is mate by the knight from b1.
const BEFORE_MATE: &str = "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6";

#[tokio::test]
async fn the_worked_cases_hold() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    for line in include_str!("../games/cases/secret-agent.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let seal = |seat: &str| case["seals"][seat].as_str().unwrap();
        let game = TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({})).await;
        let game = game.sealed(seal("white"), seal("black")).await;
        for typed in case["typed"].as_array().unwrap() {
            game.act(typed.as_str().unwrap()).await;
        }

        let views = [game.white.view().await, game.black.view().await];
        let texts = |list: &Value| {
            list.as_array()
                .unwrap()
                .iter()
                .map(|item| item["text"].as_str().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        let mut declarations: Vec<String> = views
            .iter()
            .flat_map(|view| texts(&view["actions"]))
            .filter(|text| text.starts_with("declare"))
            .collect();
        declarations.sort();
        let played = &texts(&views[0]["history"])[..case["actions"].as_array().unwrap().len()];
        let got = json!([played, views[0]["position"], declarations, views[0]["result"]]);
        assert_eq!(
            got,
            json!([case["actions"], case["position"], case["declarations"], case["result"]]),
            "{}",
            case["name"]
        );
        game.audit().await;
    }
}

#[tokio::test]
async fn a_rejected_capture_is_undone_and_survives_a_restart() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").await;
    let before = game.black.sends("declare Ne5").await;
    assert_eq!(
        before["position"],
        "r1bqkbnr/pppp1ppp/2n5/4n3/3pP3/8/PPP2PPP/RNBQKB1R w KQkq - 0 5"
    );

    let _app = app.restart_after(SignedDuration::ZERO).await;
    assert_eq!(game.black.view().await["receipt"], before["receipt"]);
    assert_eq!(
        game.white.view().await["secrets"],
        json!({"white": {"agent": "c8"}, "black": {"agent": "g1"}})
    );
    game.play("Qxd4 Nxd4").await;
    assert_eq!(game.audit().await.verdict, Verdict::SoundSoFar);

    game.white.sends("resign").await;
    assert_eq!(game.audit().await.verdict, Verdict::Sound);
}

#[tokio::test]
async fn a_bare_move_that_could_be_a_declaration_is_not_played() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").await;
    let both = game.black.tries("Ne5").await.refused(422);
    assert!(both.contains("c6e5") || both.contains("Nc6-e5") || both.contains("Nce5"), "{both}");
    assert!(both.contains("declare Ne5"), "{both}");
    assert!(game.black.tries("Ng5").await.refused(422).contains("declare Ng5"));
    assert_eq!(game.black.sends("Nc6-e5").await["secrets"], json!({"black": {"agent": "g1"}}));
    assert_eq!(game.white.view().await["secrets"], json!({"white": {"agent": "c8"}}));
}

#[tokio::test]
async fn a_loyal_piece_cannot_be_declared() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "b1").await;
    game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").await;
    assert!(game.black.tries("declare Ne5").await.refused(422).contains("you sealed b1"));
    assert_eq!(game.black.sends("Ne5").await["history"][7]["text"], "c6e5");
}

#[tokio::test]
async fn a_draw_cannot_be_taken_in_place_of_answering_a_mate() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "b1").await;
    game.play(BEFORE_MATE).await;
    assert_eq!(game.white.sends("draw\nNd6").await["offers"], json!([]));
    assert!(game.black.tries("draw").await.refused(422).contains("no draw"));
    assert!(game.white.tries("draw").await.refused(422).contains("no draw"));
    assert_eq!(game.black.sends("allow").await["result"]["reason"], "checkmate");
}

#[tokio::test]
async fn a_refusal_never_tells_what_a_move_would_have_led_to() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let mut refusals = Vec::new();
    for (agent, plan) in [("b1", "if Nd6 then declare Nd6"), ("g1", "if none")] {
        let game = TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({}))
            .await
            .sealed("c8", agent)
            .await;
        game.play(BEFORE_MATE).await;
        game.black.sends(plan).await;
        let mut answers = Vec::new();
        for other in [
            "draw",
            "claim",
            "abort",
            "if a6 then a3",
            "rematch",
            "zone Nowhere",
            "name bob",
            "seal c8",
        ] {
            let answer = game.white.tries(&format!("Nd6\n{other}")).await;
            assert!(answer.status >= 400, "{other}");
            answers.push(answer.text);
        }
        refusals.push(answers);
    }
    assert_eq!(refusals[0], refusals[1]);
}

#[tokio::test]
async fn a_draw_is_agreed_claimed_or_lapses() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "c1").await;
    assert_eq!(game.white.sends("Nf3\ndraw").await["offers"], json!(["white"]));
    assert_eq!(game.black.sends("Nf6").await["offers"], json!([]));
    game.white.tries("claim").await.refused(422);
    game.play("Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").await;
    game.black.tries("claim").await.refused(422);
    assert_eq!(
        game.white.sends("claim").await["result"],
        json!({"winner": null, "reason": "repetition"})
    );
    game.audit().await;

    let game = TestGame::between(game.white.client, game.black.client, "secret-agent", json!({}))
        .await
        .sealed("c8", "c1")
        .await;
    game.black.sends("draw").await;
    assert_eq!(
        game.white.sends("draw").await["result"],
        json!({"winner": null, "reason": "agreement"})
    );
    assert!(game.white.tries("e4").await.refused(409).contains("Drawn by agreement"));
    game.audit().await;
}

#[tokio::test]
async fn a_game_that_is_called_off_opens_what_was_sealed() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    for (commands, reason) in [("decline", "declined"), ("accept\nabort", "aborted")] {
        let game = TestGame::between(alice.clone(), bob.clone(), "secret-agent", json!({})).await;
        game.white.sends("seal c8").await;
        let view = game.black.sends(commands).await;
        assert_eq!(view["result"], json!({"winner": null, "reason": reason}));
        assert_eq!(view["secrets"], json!({"white": {"agent": "c8"}}));
        game.audit().await;
    }
}

#[tokio::test]
async fn a_piece_s_letter_is_never_played_as_a_pawn_s_file() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.play("d4 e5 h3 Ba3").await;
    for (text, pawns) in [("Ba3", "b2a3"), ("Bxa3", "b2a3"), ("De5", "d4e5")] {
        assert!(game.white.tries(text).await.refused(422).ends_with(pawns), "{text}");
    }
    assert_eq!(game.white.sends("Dxe5").await["history"][4]["text"], "d4e5");
}
