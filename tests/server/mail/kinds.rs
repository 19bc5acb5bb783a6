//! A snapshot of each kind of mail, and the proof that none depends on another seat's secret.

use insta::assert_snapshot;
use jiff::SignedDuration;
use sealpost::seal::Digest;
use serde_json::json;

use super::office::{Draft, Office, Sent};

const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// An office at a fixed time, so that dates are the same in every run.
async fn office() -> Office {
    let office = Office::new().await;
    let noon: jiff::Timestamp = "2027-03-01T12:00:00Z".parse().unwrap();
    office.app.advance(office.app.moderator().now().duration_until(noon)).await;
    office
}

/// `text` of a mail, without its game's id, its hashes, its signatures and its links' tokens.
pub fn masked(mail: &Sent, text: &str) -> String {
    let mut text = mail.without_token(text);
    for word in mail.text().split_whitespace() {
        if let Some(link) = word.strip_prefix("http://") {
            text = text.replace(word, &format!("URL/{}", link.split('/').nth(1).unwrap()));
        } else if word.len() >= 32 && !word.contains('.') {
            text = text.replace(word, "RANDOM");
        }
    }
    match mail.text().lines().find(|line| line.contains("/games/") || line.contains("/events/")) {
        Some(link) => {
            let id = link.rsplit('/').next().unwrap();
            text.replace(id, "ID")
                .replace(&format!("[{}]", &id[..4]), "[ID]")
                .replace(&format!("\n{}: ", &id[..4]), "\nID: ")
                .replace(&format!("\"{} ", &id[..4]), "\"ID ")
        }
        None => text,
    }
}

fn shown(mail: &Sent) -> String {
    masked(mail, &format!("Subject: {}\n\n{}", mail.header("Subject"), mail.text()))
}

#[tokio::test]
async fn the_mails_of_a_game() {
    let office = office().await;
    let mut game = office.secret_agent().await;
    assert_snapshot!("started", shown(&game.black));
    office.play(&mut game, "e4, e5, Nf3, Nc6, d4, ed4, Nxd4").await;
    assert_snapshot!("answer", shown(&game.white));
    assert_snapshot!("turn", shown(&game.black));
    assert_snapshot!("turn_html", masked(&game.black, &game.black.html()));
    assert_snapshot!("refusal", shown(&office.reply(&game.black, "Ne6").await));
    assert_snapshot!("question", shown(&office.reply(&game.black, "Ne5\n\nWhat a knight!").await));
    office.play(&mut game, "declare Ne5").await;
    game.white.clone().says("bob rejected your Nxd4 and played Ne5.");

    let (alice, bob) = (&game.white.to, &game.black.to);
    for (kind, typed) in
        [("chat", "say So that was it!"), ("offer", "draw"), ("away", "vacation 2d")]
    {
        office.reply(&game.white, typed).await;
        assert_snapshot!(kind, shown(&office.next(bob).await));
    }
    office.app.advance(HOUR * (8 * 24 + 1)).await;
    assert_snapshot!("reminder", shown(&office.next(alice).await));
    office.app.advance(HOUR * 24).await;
    assert_snapshot!("claimable", shown(&office.next(bob).await));
    office.reply(&game.white, "resign").await;
    assert_snapshot!("finished", shown(&office.next(bob).await));
}

#[tokio::test]
async fn the_mails_before_and_beside_a_game() {
    let office = office().await;
    office.player("alice").await;
    let alice = "alice@example.org";
    assert_snapshot!("address", shown(&office.relay.all.lock()[0]));
    office.app.moderator().request_address(alice, None).await.unwrap();
    assert_snapshot!("sign_in", shown(&office.next(alice).await));
    office.send(&Draft::new(alice, "help")).await;
    assert_snapshot!("help", shown(&office.next(alice).await));

    office
        .send(&Draft::new(alice, "new secret-agent bob@example.org seat=white turn_time=3d"))
        .await;
    let ask = office.next(alice).await;
    assert_snapshot!("confirm", shown(&ask));
    let sealing = office.reply(&ask, "confirm").await;
    assert_snapshot!("sealing", shown(&sealing));
    assert_snapshot!("invitation", shown(&office.next("bob@example.org").await));

    let list = office.reply(&sealing, "games").await;
    assert_snapshot!("games", shown(&list));

    office.reply(&list, "event inkognito alice carol@example.org").await;
    let event = office.next("carol@example.org").await;
    assert_snapshot!("event", shown(&event));
    office.send(&event.reply("accept")).await;
    assert!(office.rest().await.iter().any(|mail| mail.has("2 of 2 players have accepted.")));
}

#[tokio::test]
async fn the_mails_of_a_player_who_holds_their_own_slip() {
    let office = office().await;
    let mut game = office.game("secret-agent", json!({}), ["", ""]).await;
    let opening = format!("sealpost-slip-v1 {} black agent {} g1", game.api.id, "5c".repeat(16));
    game.api.black.sends(&format!("commit agent={}", Digest::of(&opening))).await;
    game.white = office.reply(&game.white, "seal c8").await;
    office.rest().await;
    office.play(&mut game, "e4, e5, Nf3, Nc6, d4, ed4, Nxd4").await;
    office
        .reply(&game.black, "declare Ne5")
        .await
        .says("Nothing was done.")
        .says("use the game's link");

    office.reply(&game.white, "resign").await.says("Waiting for bob to open");
    let wanted = office.next("bob@example.org").await;
    assert_snapshot!("opening", shown(&wanted));
    office
        .reply(&wanted, &format!("open {}", opening.replace("agent ", "agent\n")))
        .await
        .says("The record is sound.");
}

/// All that Black is sent, pictures too, while White seals and plays as given and Black answers.
async fn all_that_black_gets(name: &str, seals: [&str; 2], moves: &str) -> Vec<String> {
    let office = office().await;
    let mut game = office.game(name, json!({}), seals).await;
    let begun = office.relay.all.lock().len();
    office.play(&mut game, moves).await;
    office.reply(&game.white, "draw\nsay Shall we?").await;
    office.next("bob@example.org").await.says("alice offers a draw.").says("Shall we?");
    office.reply(&game.black, "Qh1").await.says("Nothing was done.");
    office.app.advance(HOUR * (6 * 24 + 1)).await;
    office.next("bob@example.org").await.says("Your time is running out.");

    let mails = office.relay.all.lock().clone();
    let (blacks, whites): (Vec<_>, Vec<_>) =
        mails.iter().partition(|mail| mail.to == "bob@example.org");
    for mail in &blacks {
        let all = mail.text() + &mail.html() + &mail.raw;
        assert!(
            !all.contains("alice@")
                && whites.iter().all(|white| !all.contains(&white.id()[17..37]))
        );
    }
    let whole = |mail: &Sent| {
        let pictures: Vec<Digest> =
            mail.parsed().attachments().map(|part| Digest::of(part.contents())).collect();
        format!("{}{}{pictures:?}", shown(mail), masked(mail, &mail.html()))
    };
    mails[begun..].iter().filter(|mail| mail.to == "bob@example.org").map(whole).collect()
}

#[tokio::test]
async fn blacks_mail_does_not_depend_on_whites_secret() {
    // Black moves the knight from g8 a second time, which is White's agent in only one game.
    let moves = "e4, Nf6, d3, Ng4, a3";
    assert_eq!(
        all_that_black_gets("secret-agent", ["g8", "c1"], moves).await,
        all_that_black_gets("secret-agent", ["c8", "c1"], moves).await
    );
}

#[tokio::test]
async fn blacks_mail_does_not_depend_on_what_kriegspiel_hides() {
    let promoting =
        |first, piece| format!("{first}, h6, a4, h5, a5, Nh6, a6, Rg8, axb7, Rh8, bxa8={piece}");
    assert_eq!(
        all_that_black_gets("kriegspiel", ["", ""], &promoting("e3", "Q")).await,
        all_that_black_gets("kriegspiel", ["", ""], &promoting("d3", "N")).await
    );
}
