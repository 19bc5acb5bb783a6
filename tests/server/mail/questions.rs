//! "Did you mean…?", `yes`, and the piece letters of other languages.

use serde_json::json;

use super::{
    kinds::masked,
    office::{Draft, Office},
};

#[tokio::test]
async fn yes_answers_only_the_mail_that_asked_and_only_once() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let question =
        office.reply(&game.white, "My move is e4").await.says("Did you mean 1. e4? Reply yes");
    assert!(question.header("Subject").contains("Not played yet"));
    office.reply(&game.white, "yes").await.says("no question that is waiting");
    for typed in ["yes, but let me think", "Yes please", "yes\n\nI saw your mail."] {
        office.reply(&question, typed).await.says("Did you mean 1. e4?").says("nothing else");
    }
    assert_eq!(game.turn().await, 0);

    let yes = question.reply("Hello,\n\nYes.\n\nCheers,\nAlice");
    office.send(&yes).await;
    office.send(&yes).await;
    office.next("alice@example.org").await.says("You played e4.");
    office.reply(&office.next("bob@example.org").await, "e5").await;
    office.rest().await;
    office.reply(&question, "yes").await.says("Nothing was done.");
    assert_eq!(game.turn().await, 2);
}

#[tokio::test]
async fn a_later_question_or_action_by_any_door_cancels_a_question() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let is_cancelled = async |question| {
        office.rest().await;
        office.reply(&question, "yes").await.says("no question that is waiting");
    };
    let first = office.reply(&game.white, "I play e4").await;
    let second = office.reply(&game.white, "I resign").await.says("Did you mean to resign?");
    is_cancelled(first).await;
    office.reply(&second, "No").await.says("Nothing was done.");
    is_cancelled(second).await;
    for action in ["draw", "d4"] {
        let question = office.reply(&game.white, "I resign").await;
        game.api.white.sends(action).await;
        is_cancelled(question).await;
    }
    let question = office.reply(&game.white, "I resign").await;
    office.reply(&question, "if none").await;
    is_cancelled(question).await;
    assert_eq!(game.api.white.view().await["status"], "playing");
}

#[tokio::test]
async fn a_question_can_be_answered_with_another_move_and_outlasts_a_restart() {
    let mut office = Office::new().await;
    let game = office.secret_agent().await;
    let question = office.reply(&game.white, "I play e4").await;
    let question = office.reply(&question, "yes\nd4").await.says("Did you mean 1. d4?");
    office.app.wait_for_outbox().await;
    office.app = office.app.restart_after(jiff::SignedDuration::ZERO).await;
    office.reply(&question, "yes").await.says("You played d4.");
    let question = office.reply(&office.next("bob@example.org").await, "Sf6").await;
    office.reply(&question, "d5").await.says("You played d5.");
}

#[tokio::test]
async fn a_draw_is_accepted_in_other_words_only_after_a_question() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.reply(&game.black, "I accept the draw").await.says("Nothing was done.");
    office.reply(&game.white, "e4\nI offer a draw").await;
    let offer = office.next("bob@example.org").await.says("alice offers a draw.");
    let mut question = offer.clone();
    for typed in ["I accept", "Draw agreed, thanks for the game", "yes", "I offer a draw"] {
        question = office.reply(&offer, typed).await.says("Did you mean to accept the draw?");
    }
    office.reply(&question, "yes").await.says("by agreement");
}

#[tokio::test]
async fn a_chosen_notation_settles_what_is_read_and_written_by_mail_alone() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    office.reply(&game.white, "notation klingon").await.says("Choose en, de, fr");
    office
        .reply(&game.white, "notation fr")
        .await
        .says("R, D, T, F and C")
        .says("1 | T C F D R F C T |");
    office.play(&mut game, "e4, c5, c3, Nc6, Cf3, e6, d4, cxd4").await;
    let turn = game.white.clone().says("2. c3 Cc6 3. Cf3 e6");
    office.reply(&turn, "Ch5").await.says("Write Cbd2, Ca3");
    let answer = office.reply(&turn, "Cxd4\nif Cxd4 then Dxd4").await;
    answer.says("You played Cxd4.").says("You have saved: if Cxd4 then Dxd4");
    game.black = office.next("bob@example.org").await.says("alice played Nxd4.");
    office.play(&mut game, "a6, Fc4, a5, Rf1, a4").await;
    assert!(game.api.record().await.contains(r#""text":"e1f1","label":"Kf1""#));
    game.api.white.tries("Cf3").await.refused(422);
    game.api.white.sends("Rg1").await;
    assert!(game.api.record().await.contains(r#""text":"h1g1","label":"Rg1""#));
}

#[tokio::test]
async fn a_notation_does_not_rename_the_pieces_of_another_army() {
    let office = Office::new().await;
    let game = office.game("secret-agent", json!({"white_army": "nutty"}), ["c8", "c1"]).await;
    let turn = office.reply(&game.white, "notation de").await.says("1 | G I T L K T I G |");
    office.reply(&turn, "Tb3").await.says("You played Tb3.");
    office.reply(&office.next("bob@example.org").await, "Nf6").await;
    office.next("alice@example.org").await.says("bob played Nf6.");
}

#[tokio::test]
async fn the_api_and_the_page_check_move_numbers_as_mail_does() {
    let office = Office::new().await;
    let game = office.secret_agent().await.api;
    game.play("1.e4 1...e5").await;
    for (text, why) in [
        ("5. Nf3", "“5. Nf3” is for a later turn. Your move now is number 2."),
        ("1... e5", "only repeats"),
        ("1. d4 d5 2. Nf3", "where the game had 1. e4"),
        ("2. Nf3 Nc6", "more than one move"),
        ("2. Nf3\nif 5... Nc6 then Bb5", "would be number 2..."),
    ] {
        let refusal = game.white.tries(text).await.refused(422);
        assert!(refusal.contains(why), "{refusal}");
    }
    let mut browser = crate::pages::browser::Browser::of(&office.app, &game.white.client).await;
    let path = format!("/games/{}", game.id);
    let page = browser.post(&path, &[("turn", "2"), ("text-move", "3. Nf3")]).await;
    assert!(page.status == 422 && page.text.contains("is for a later turn"));
    browser.submit(&path, &[("turn", "2"), ("text-move", "1. e4 e5 2. Nf3")]).await;
    assert_eq!(game.black.sends("2. Nf3 Nc6").await["turn"], 4);
    assert_eq!(game.black.tries_at(3, "2. Nf3 Nc6").await.status, 200, "it is a repeat");
}

/// The answers that Black gets to each of `typed`, none of which is played.
async fn answers_to_black(
    name: &str,
    seals: [&str; 2],
    moves: &str,
    typed: &[&str],
) -> Vec<String> {
    let office = Office::new().await;
    let mut game = office.game(name, json!({"turn_time": "none"}), seals).await;
    office.play(&mut game, moves).await;
    let mut answers = Vec::new();
    for text in typed {
        let answer = office.reply(&game.black, text).await;
        answers.push(masked(&answer, &format!("{}\n{}", answer.header("Subject"), answer.text())));
    }
    office.is_silent().await;
    assert!(
        answers.iter().any(|it| it.contains("Did you mean"))
            && answers.iter().any(|it| it.contains("Nothing was done"))
    );
    answers
}

#[tokio::test]
async fn whether_and_what_is_asked_is_the_same_for_twins() {
    let typed = [
        "Sg4",
        "I play Nxe4",
        "NxP",
        "PxP",
        "I take on d4",
        "5... e6",
        "N-B3",
        "e6\nor Nd5",
        "1. e4 e6 2. d3 d5",
        "I play e6\nif e5 then Ng4",
    ];
    // Only in one twin is the knight that has moved White's agent.
    let agent =
        async |seal| answers_to_black("secret-agent", [seal, "c1"], "e4, Nf6, d3", &typed).await;
    assert_eq!(agent("g8").await, agent("c8").await);
    // Only in one twin is there a pawn to take.
    let hidden = async |moves| answers_to_black("kriegspiel", ["", ""], moves, &typed).await;
    assert_eq!(hidden("e4, Nf6, d3").await, hidden("a3, Nf6, h3").await);
    let typed = ["I play d4 to c3", "7. e3-e2", "I ask", "My move is a1-a2"];
    let spy = async |seal| answers_to_black("inkognito", [seal, "d4"], "a3-a4", &typed).await;
    assert_eq!(spy("b2").await, spy("a3").await);
}

#[tokio::test]
async fn a_player_who_writes_afresh_in_their_own_words_is_answered() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let fresh = async |from: &str, text: &str| {
        office.send(&Draft::new(from, text)).await;
        office.next(from).await
    };
    fresh("bob@example.org", "Hello, is it my turn yet?")
        .await
        .says("Nothing was done.")
        .says("None of your games is waiting");
    fresh("bob@example.org", "e5").await.says("for one game");
    let list = fresh("alice@example.org", "games").await.says("One game is waiting for you.");
    assert!(!list.has("confirm"));
    let ask = fresh("alice@example.org", "Hello,\n\nmy move is e4.").await.says("| 1. e4");
    assert_eq!(game.turn().await, 0);
    office.reply(&ask, "yes").await.says("You played e4.");
    office.rest().await;
    for _ in 0..8 {
        office.send(&Draft::new("alice@example.org", "I am away until Monday.")).await;
    }
    assert_eq!(office.rest().await.len(), 5);
}

#[tokio::test]
async fn decline_beside_a_move_turns_down_a_draw() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.reply(&game.white, "e4\ndraw").await;
    let turn = office.next("bob@example.org").await;
    office.reply(&turn, "decline").await.says("To decline a draw, just make your move.");
    office.reply(&turn, "decline\ne5").await.says("You played e5.");
}

#[tokio::test]
async fn a_newcomer_who_asks_how_to_start_is_answered() {
    let office = Office::new().await;
    let typed = "Hello,\n\nI hear that one can play chess by mail here. How do I start?\n\nAnn";
    office.send(&Draft::new("ann@example.org", typed)).await;
    office.next("ann@example.org").await.says("To start a game, reply: new GAME");
}
