//! Whole games by mail.

use std::process::Command;

use sealpost::seal::Digest;
use serde_json::json;

use super::office::{Draft, Office};

#[tokio::test]
async fn two_strangers_play_betzas_second_example_by_mail_alone() {
    let office = Office::new().await;
    office
        .send(&Draft::new("ann@example.org", "new secret-agent ben@example.org seat=white"))
        .await;
    let ask = office.next("ann@example.org").await.says("| new secret-agent ben@example.org");
    office.is_silent().await;
    let white =
        office.reply(&ask, "confirm\nname ann").await.says("You are now ann. Choose your secret.");
    let black = office
        .next("ben@example.org")
        .await
        .says("ann invites you to play Secret Agent Chess, as Black");

    office.reply(&white, "Seal C8").await.says("Your agent: the bishop on c8.");
    let black = office.reply(&black, "seal c1").await.says("Your agent: the bishop on c1.");
    let mut mails = [office.next("ann@example.org").await.says("It is your turn."), black];
    for typed in ["d4", "e6", "f3", "d5", "Bf4", "Bb4+", "Bf4-d2"] {
        let answer = office.reply(&mails[0], typed).await.says("You played");
        mails = [office.next(&mails[1].to).await.says("It is your turn."), answer];
    }
    let declaring = mails[0].clone().says("so you may reject Bd2").says("declare Bg3#");
    let last =
        [office.reply(&declaring, "declare Bf4-g3+").await, office.next("ann@example.org").await];
    office.is_silent().await;

    let folder = tempfile::tempdir().unwrap();
    let (record, kept) = (folder.path().join("game.jsonl"), folder.path().join("kept.eml"));
    std::fs::write(&kept, &declaring.raw).unwrap();
    for mail in last {
        let mail = mail.says("Black wins by checkmate.").says("The record is sound.");
        let text = mail.text();
        let openings: Vec<&str> =
            text.lines().filter(|line| line.starts_with("sealpost-slip-v1")).collect();
        assert_eq!(
            openings.iter().map(|line| &line[line.len() - 2..]).collect::<Vec<_>>(),
            ["c8", "c1"]
        );
        assert!(openings.iter().all(|opening| declaring.has(&Digest::of(opening).to_string())));

        std::fs::write(&record, mail.record().unwrap()).unwrap();
        let mut audit = Command::new(env!("CARGO_BIN_EXE_sealpost"));
        let audit = audit.arg("audit").arg(&record).arg("--receipt").arg(&kept).output().unwrap();
        assert!(audit.status.success(), "{audit:?}");
        assert!(String::from_utf8_lossy(&audit.stdout).ends_with("The record is sound.\n"));
    }
}

#[tokio::test]
async fn settings_questions_and_a_rematch_work_by_mail() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.reply(&game.white, "name ada").await.says("You are now ada.");
    office.reply(&game.white, "rules").await.says("# Secret Agent Chess").says("It is your turn.");
    office.reply(&game.white, "help").await.says("vacation 10d");
    office.reply(&game.white, "show").await.says("8 | r n b q k b n r |");
    office.reply(&game.black, "if e4 then e5").await.says("You have saved: if e4 then e5");
    office.reply(&game.white, "e4").await.says("You played e4. bob played e5. It is your turn.");
    office.next("bob@example.org").await.says("Your conditional move has been played.");
    office.is_silent().await;

    let last = office.reply(&game.black, "resign").await;
    office.next("alice@example.org").await.says("White wins by resignation.");
    let again = office.reply(&last, "rematch").await.says("Choose your secret.");
    assert_ne!(again.game(), game.api.id);
    office
        .next("alice@example.org")
        .await
        .says("bob invites you to play Secret Agent Chess, as Black.");
}

#[tokio::test]
async fn a_kriegspiel_turn_is_one_list_of_tries_and_one_mail_to_the_opponent() {
    let office = Office::new().await;
    let mut game = office.game("kriegspiel", json!({}), ["", ""]).await;
    office.play(&mut game, "e4, e5").await;
    let refused =
        office.reply(&game.white, "e5").await.says("The umpire says: No.").says("It is your turn.");
    office.is_silent().await;
    office.reply(&refused, "try exd5, Nf3, d4").await.says("You played Nf3.");
    assert!(!office.next("bob@example.org").await.says("alice has moved.").has("Nf3"));
    office.is_silent().await;
}

#[tokio::test]
async fn an_inkognito_mail_says_when_and_how_to_ask() {
    let office = Office::new().await;
    let mut game = office.game("inkognito", json!({}), ["b2", "d4"]).await;
    office.play(&mut game, "b2-c3, e3-e2, c3-d3, e2-e1").await;
    office
        .reply(&game.white.clone().says("You may reply: ask d3 d4"), "Ask d3 d4")
        .await
        .says("White wins");
}

#[tokio::test]
async fn five_players_finish_a_simultaneous_table_and_none_sees_a_move_early() {
    let office = Office::new().await;
    let people: Vec<String> = (1..=5).map(|number| format!("p{number}@example.org")).collect();
    let new = format!("new open-table {} mode=simultaneous seat=1", people[1..].join(" "));
    office.send(&Draft::new(&people[0], &new)).await;
    office.send(&office.next(&people[0]).await.reply("confirm")).await;
    let mut latest = std::collections::BTreeMap::new();
    let mut everyone_sends = async |typed: &dyn Fn(usize) -> String| {
        for (number, person) in people.iter().enumerate() {
            for mail in office.rest().await {
                let is_early =
                    |other: usize| people[other] != mail.to && mail.has(&format!("Fleet {other}"));
                assert!(typed(0) == "end" || !(0..5).any(is_early), "{}", mail.text());
                latest.insert(mail.to.clone(), mail);
            }
            office.send(&latest[person].reply(&typed(number))).await;
        }
    };
    everyone_sends(&|number| format!("seal My plan is <b>no. {number}</b> & \"½\"")).await;
    everyone_sends(&|number| format!("move Fleet {number} to the North Sea")).await;
    everyone_sends(&|_| "end".into()).await;

    let last = office.rest().await;
    assert_eq!(last.len(), 5);
    for mail in last {
        assert!(!mail.html().contains("<b>") && mail.record().is_some());
        mail.says("The table has ended.")
            .says("Fleet 3 to the North Sea")
            .says("My plan is <b>no. 4</b> & \"½\"");
    }
}

#[tokio::test]
async fn someone_alone_plays_the_house() {
    let office = Office::new().await;
    office
        .send(&Draft {
            subject: "New secret-agent house seat=white".into(),
            ..Draft::new("ann@example.org", "")
        })
        .await;
    let mail = office.reply(&office.next("ann@example.org").await, "confirm").await;
    office.send(&mail.reply("seal random")).await;
    while !office.next("ann@example.org").await.has("It is your turn.") {}
    office.send(&mail.reply("e4")).await;
    while !office.next("ann@example.org").await.has("house played") {}
}

#[tokio::test]
async fn a_bad_new_is_refused_in_the_first_answer_and_a_reply_puts_it_right() {
    let office = Office::new().await;
    let mut answers = Vec::new();
    for (typed, why) in [
        ("new incognito ben@example.org", "inkognito"),
        ("new inkognito ben@example.org turn_time=soon", "soon"),
        ("new inkognito ben@example.org seat=red", "no seat \"red\""),
        ("new inkognito ben@example.org cy@example.org", "seats 2"),
        ("new inkognito ben@", "not an address"),
    ] {
        office.send(&Draft::new("ann@example.org", typed)).await;
        answers.push(office.next("ann@example.org").await.says("Nothing was done.").says(why));
    }
    office.send(&Draft::new("ann@example.org", "new incognito cy@example.org")).await;
    office.is_silent().await;
    let sealing = office.reply(&answers[0], "new inkognito ben@example.org").await;
    let sealing = sealing.says("Choose your secret.").says("S is a spy");
    assert!(!sealing.has("wears a hat") && sealing.html().contains("wears a hat"));
}

#[tokio::test]
async fn advice_fits_what_the_game_wants_now() {
    let office = Office::new().await;
    let begin = async |from: &str, new: &str| {
        office.send(&Draft::new(from, new)).await;
        office.reply(&office.next(from).await, "confirm").await
    };
    let several = begin("ann@example.org", "new multiple-secrets").await;
    let text = several.text();
    assert!(text.find("=CHOICE").unwrap() < text.find("The CHOICE").unwrap_or(text.len()));
    assert!(several.has("The CHOICE for agent is") && !several.has("agent=g"), "{text}");
    office.reply(&several, "agent=g8").await.says("no move or command. Write \"seal ");
    begin("ben@example.org", "new high-low").await.says("To win, for 1 point: seal W");

    let host = begin("cy@example.org", "new open-table di@example.org seat=1").await;
    let guest = office.next("di@example.org").await;
    office.reply(&host, "seal x").await;
    office.reply(&guest, "seal y").await;
    let turn = office.next("cy@example.org").await;
    office.reply(&turn, "I bid forty").await.says("Write \"move TEXT\" on a line");
}

#[tokio::test]
async fn a_move_after_the_end_is_told_the_result_once() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.reply(&game.black, "resign").await;
    let last = office.next("alice@example.org").await;
    let late = office.reply(&last, "e4").await.says("The game is over.");
    let words = late.text().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words.matches("White wins by resignation").count(), 1, "{words}");
}
