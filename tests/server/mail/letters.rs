//! Letters between players.

use serde_json::json;

use super::office::{MailGame, Office};

const LETTER: &str = "Dear Bob,\n\nThe roses are out at last.\nHow is your knee?\n\nYours,\nAlice";

async fn chat(game: &MailGame) -> Vec<String> {
    let lines = game.api.black.client.get(&format!("/games/{}/chat", game.api.id)).await.ok();
    lines.as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn prose_is_quoted_back_and_passed_on_only_by_send() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let typed = LETTER.replace("The roses", "e4\n\nThe roses") + "\n12 Mill Road\n555 0100";
    let answer = office.reply(&game.white, &typed).await.says("You played e4.");
    let answer = answer.says("| The roses are out at last.").says("To pass it on: send");
    assert!(!office.next("bob@example.org").await.has("roses"));
    office.reply(&game.white, "send").await.says("There is no letter to send.");
    assert!(chat(&game).await.is_empty());

    office.reply(&answer, "Send").await.says("Your message is passed on.");
    office.next("bob@example.org").await.says("| How is your knee?");
    office.reply(&answer, "send").await.says("There is no letter to send.");
    assert_eq!(chat(&game).await, [LETTER]);
}

#[tokio::test]
async fn the_letter_of_a_questioned_mail_waits_for_send() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.reply(&game.white, "letters on").await;
    let question = office.reply(&game.white, "e4, and good luck").await;
    let answer =
        office.reply(&question, "yes").await.says("You played e4.").says("To pass it on: send");
    assert!(chat(&game).await.is_empty());
    office.reply(&answer, "send").await;
    assert_eq!(chat(&game).await, ["e4, and good luck"]);
}

#[tokio::test]
async fn letters_on_passes_on_what_is_safe_and_nothing_else() {
    let office = Office::with(&["--rate-limits=off"]).await;
    let mut game = office.secret_agent().await;
    office.reply(&game.white, "letters on").await.says("From now on");
    let token = game.white.reply_address();
    let hazards = [
        format!("Write to {token}."),
        format!("Is this yours? {}", &token[5..25]),
        "See www.example.org today.".into(),
        "I chose seal c8, by the way.".into(),
        "It said: Your agent: the bishop on c8.".into(),
        "I keep RG88 SCGE 3VKW 4Y1G SMMV SCCH A3GS 514H in a drawer.".into(),
        game.white.text().lines().find(|line| line.starts_with("sealpost-slip")).unwrap().into(),
    ];
    for hazard in hazards {
        let answer =
            office.reply(&game.white, &format!("show\n\n{hazard}")).await.says("held back");
        office.reply(&answer, "send").await.says("There is no letter to send.");
    }
    for refused in [
        "e5\n\nFine weather.",
        "Nf3 or d4, which is better?",
        "show\n\nIf you play e5 I have a surprise.",
        "show\nIf any, 2. Bc4",
        "show\n\nMy plan:\n1... e5\n2. Bc4",
        "show\n\nMy agent is your queen's bishop.",
    ] {
        office.reply(&game.white, refused).await.says("Not passed on");
    }
    assert!(chat(&game).await.is_empty());

    game.white = office.reply(&game.white, &format!("e4\n\n{LETTER}")).await.says("Passed on:");
    office.next("bob@example.org").await.says("alice played e4.").says("| The roses are out");
    let long = "What a long letter this is. ".repeat(100);
    office.reply(&game.white, &long).await.says("Your message is passed on.");
    office.reply(&game.white, "letters off\n\nThis stays here.").await.says("Not passed on");
    office.reply(&game.white, "So does this.").await.says("Not passed on");
    assert_eq!(chat(&game).await.join(" "), format!("{LETTER} {}", long.trim()));
}

#[tokio::test]
async fn letters_on_passes_nothing_where_a_remark_may_be_a_secret() {
    for (name, seals, typed) in
        [("secret-agent", ["", ""], "seal c8"), ("kriegspiel", ["", ""], "e4")]
    {
        let office = Office::new().await;
        let game = office.game(name, json!({}), seals).await;
        office.reply(&game.white, "letters on").await;
        office
            .reply(&game.white, &format!("{typed}\n\nI like this one."))
            .await
            .says("Not passed on");
        assert!(chat(&game).await.is_empty());
    }
    let office = Office::new().await;
    let (alice, bob) = (office.player("alice").await, office.player("bob").await);
    alice.commands("letters on").await;
    let id = alice
        .post("/games", json!({"game": "open-table", "opponents": ["bob"], "seat": "1"}))
        .await
        .ok()["id"]
        .take();
    let table = crate::app::TestGame::at(&id, alice, bob).sealed("north", "south").await;
    let turn = office.rest().await.into_iter().rfind(|mail| mail.to.starts_with("alice")).unwrap();
    let glued = format!("move Fleet west On Monday, <{}> wrote:", turn.reply_address());
    office.reply(&turn, &glued).await.says("Nothing was done.").says("held back");
    office.reply(&turn, "move Fleet west\n\nI mean to turn north.").await.says("Not passed on");
    assert_eq!(table.black.client.get(&format!("/games/{}/chat", table.id)).await.ok(), json!([]));
}

/// Whatever paragraph of our mail differs with its reader's secret must be held back if it is pasted.
#[tokio::test]
async fn no_secret_paragraph_of_our_mail_can_be_passed_on() {
    let paragraphs = async |seal| {
        let office = Office::with(&["--rate-limits=off"]).await;
        let mut game =
            office.game("secret-agent", json!({"turn_time": "none"}), ["c8", seal]).await;
        office.play(&mut game, "e4, e5, Nf3, Nc6, d4, exd4, Nxd4").await;
        let text = game.black.text();
        (text.split("\n\n").map(String::from).collect::<Vec<_>>(), office, game)
    };
    let ((with_agent, office, game), (without, ..)) =
        (paragraphs("g1").await, paragraphs("c1").await);
    let secret: Vec<_> =
        with_agent.iter().filter(|it| !without.contains(it) && !it.contains("+--")).collect();
    assert!(secret.len() >= 5);
    for paragraph in secret {
        office
            .reply(&game.black, &format!("say {}", paragraph.replace('\n', " ")))
            .await
            .says("held back");
    }
    assert!(chat(&game).await.is_empty());
}

#[tokio::test]
async fn a_letter_goes_on_past_a_thanks_or_the_readers_name() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    for letter in ["Good to see you.\nThanks\nThe match is off.", "Bob,\nThe match is off."] {
        let answer = office.reply(&game.white, &format!("show\n\n{letter}")).await;
        office.reply(&answer, "send").await;
        assert_eq!(chat(&game).await.last().unwrap(), letter);
    }
}
