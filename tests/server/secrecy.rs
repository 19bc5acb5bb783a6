//! A secret leaks through no door, in any game, and not from a copy of the database.

use std::process::Command;

use data_encoding::BASE64;
use sealpost::{
    games::{GAMES, Game},
    seal::{Digest, Opening, Seat},
};
use serde_json::{Value, json};

use crate::{
    app::TestGame,
    mail::office::Office,
    pages::browser::{Browser, without_form_keys},
    support::twins::{Mask, Twins},
};

/// What the API has under a game's path.
const PARTS: &[&str] = &["", "/pgn", "/history", "/slips"];

/// All that the seat which does not keep the secret is sent in one of the twins, and a spectator too.
async fn seen_in(game: &Game, twins: &Twins, which: usize) -> Vec<String> {
    let office = Office::new().await;
    let app = &office.app;
    let mut options = twins.options.clone();
    options.set("turn_time", "none");
    let (alice, bob) = (office.player("alice").await, office.player("bob").await);
    let seats = [twins.script[0].0, twins.script.iter().map(|step| step.0).max().unwrap()];
    let new =
        json!({"game": game.name, "options": options, "opponents": ["bob"], "seat": seats[0]});
    let table = TestGame::at(&alice.post("/games", new).await.ok()["id"], alice, bob);
    let seated = |seat: Seat| if seat == seats[0] { &table.white } else { &table.black };
    let other = if twins.keeper == seats[0] { &table.black } else { &table.white };
    office.rest().await;
    table.black.sends("accept").await;
    office.rest().await;

    let path = format!("/games/{}", table.id);
    let mut browsers = [Browser::of(app, &other.client).await, Browser::new(app)];
    let mut events = other.client.events("/me/events").await;
    // The other seat's, and the spectator's.
    let (mut seen, mut masks) = ([Vec::new(), Vec::new()], [Mask::default(), Mask::default()]);
    for (seat, texts) in &twins.script {
        seated(*seat).sends(&texts[which]).await;
        let (record, view) = (table.record().await, other.view().await);
        masks.iter_mut().for_each(|mask| mask.allow_record(&record));
        let own = view["openings"][view["seat"].as_str().unwrap()].as_object();
        for line in own.iter().flat_map(|own| own.values()).filter_map(Value::as_str) {
            assert_ne!(line.parse::<Opening>().unwrap().seat, twins.keeper);
            masks[0].allow_salt_of(line);
        }

        seen[0].push(events.next().await.to_string());
        for mail in
            office.rest().await.iter().filter(|mail| mail.to.starts_with(&other.client.handle))
        {
            let pictures: Vec<String> = mail
                .parsed()
                .attachments()
                .map(|part| Digest::of(part.contents()).to_string())
                .collect();
            let (subject, text, html) =
                (mail.header("Subject"), mail.text(), mail.without_token(&mail.html()));
            let whole = format!("{subject} {text} {html} {pictures:?}");
            seen[0].push(whole.replace(&mail.link("/unsubscribe/"), "UNSUBSCRIBE"));
        }
        for (viewer, client) in [&other.client, &app.stranger()].into_iter().enumerate() {
            for part in PARTS {
                seen[viewer].push(client.get(&format!("{path}{part}")).await.text);
            }
            seen[viewer].push(without_form_keys(&browsers[viewer].page(&path).await));
        }
        seen[0].push(other.client.get("/me/games").await.text);
        seen[0].push(other.tries("a1h7").await.text);
    }
    let (key, tag) = (app.moderator().public_key().to_string(), format!("[{:.4}]", table.id));
    let names = [(&table.id, "ID"), (&tag, "[ID]"), (&app.url, "URL"), (&key, "KEY")];
    let plain = |text: String| names.iter().fold(text, |text, (from, to)| text.replace(*from, to));
    let masked =
        seen.iter().zip(&masks).flat_map(|(seen, mask)| seen.iter().map(|t| mask.apply(t)));
    masked.map(plain).collect()
}

#[tokio::test]
async fn twins_look_the_same_to_everyone_else_through_every_door() {
    for (seed, game) in (0..).zip(GAMES) {
        let twins = Twins::new(game, seed, 9);
        assert!(twins.script.iter().any(|(_, [first, second])| first != second), "{}", game.name);
        let (first, second) = tokio::join!(seen_in(game, &twins, 0), seen_in(game, &twins, 1));
        assert_eq!(first.len(), second.len(), "{}", game.name);
        assert!(
            first.iter().any(|text| text.contains("[Sealpost]")),
            "{}: no mail was compared",
            game.name
        );
        first
            .iter()
            .zip(&second)
            .for_each(|(first, second)| assert_eq!(first, second, "{}", game.name));
    }
}

#[tokio::test]
async fn a_copy_of_the_database_gives_away_no_secret_or_token() {
    let office = Office::new().await;
    let game = office.game("inkognito", json!({}), ["b2", "d4"]).await;
    game.api.black.sends("if a3a5 then c5c2").await;
    // With the relay down, an answer that quotes what its reader typed stays in the outbox.
    office.relay.is_down.store(true, std::sync::atomic::Ordering::SeqCst);
    office.send(&game.white.reply("block zebra")).await;
    let own = [game.api.white.view().await, game.api.black.view().await];

    let mut backup = Command::new(env!("CARGO_BIN_EXE_sealpost"));
    let backup = backup.args(["backup", "-"]).args(office.app.storage.args()).output().unwrap();
    let mut copy = String::from_utf8(backup.stdout).unwrap();
    let rows: Vec<Vec<Value>> =
        copy.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let bytes = |cell: &Value| BASE64.decode(cell.as_str()?.as_bytes()).ok();
    copy.extend(
        rows.iter()
            .flatten()
            .filter_map(bytes)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
    );

    let salts = own.iter().flat_map(|view| {
        view["openings"][view["seat"].as_str().unwrap()].as_object().unwrap().values()
    });
    let salts = salts.map(|opening| opening.as_str().unwrap().split(' ').nth(4).unwrap());
    let reply_address = game.white.reply_address();
    let tokens = [
        game.api.white.client.token.as_deref().unwrap(),
        reply_address.split(['+', '@']).nth(1).unwrap(),
    ];
    assert!(copy.contains(own[0]["commitments"]["white"]["b2"].as_str().unwrap()));
    for secret in salts.chain(tokens).chain(["decoy", "zebra"]) {
        assert!(!copy.contains(secret), "the database holds {secret}");
    }
    // As a whole word, since a hash may have these digits by chance.
    assert!(copy.split(|c: char| !c.is_alphanumeric()).all(|word| word != "c5c2"));
    let is_slip = |row: &&Vec<Value>| {
        row.len() == 3 && row[1].as_str().is_some_and(|name| name.contains('/'))
    };
    let lengths: Vec<usize> =
        rows.iter().filter(is_slip).map(|row| bytes(&row[2]).unwrap().len()).collect();
    assert_eq!(lengths, [lengths[0]; 10], "a spy is as long as a decoy");

    office.relay.is_down.store(false, std::sync::atomic::Ordering::SeqCst);
    office.app.advance(jiff::SignedDuration::from_hours(1)).await;
    office.next(&game.white.to).await.says("zebra");
}
