//! All that the site can do, by mail.

use serde_json::json;

use super::office::{Draft, Office, Sent};
use crate::app::Client;

const ALICE: &str = "alice@example.org";

fn attachment(mail: &Sent, ending: &str) -> String {
    use mail_parser::MimeHeaders;
    let parsed = mail.parsed();
    let file = parsed
        .attachments()
        .find(|part| part.attachment_name().is_some_and(|name| name.ends_with(ending)));
    String::from_utf8(file.unwrap().contents().to_vec()).unwrap()
}

#[tokio::test]
async fn a_new_address_needs_the_old_one_and_itself_to_confirm() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let ask = office
        .reply(&game.white, "address Alice <alice@new.example>")
        .await
        .says("Please confirm.");
    office.is_silent().await;
    office.reply(&ask, "confirm").await.says("Once you confirm it there");
    let answer = office.reply(&office.next("alice@new.example").await, "confirm").await;
    let settings = office.reply(&answer, "settings").await.says("Mail goes to alice@new.example.");
    let ask = office
        .reply(
            &settings.says("You may answer from alice@example.org."),
            "address remove alice@example.org",
        )
        .await;
    office.reply(&ask, "confirm").await.says("The address is removed.");
    assert_eq!(
        game.api.white.client.get("/me").await.ok()["addresses"].as_array().unwrap().len(),
        1
    );
}

#[tokio::test]
async fn no_forwarded_mail_is_enough_to_take_the_account() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let list = office.reply(&game.white, "games").await;
    let question =
        office.reply(&game.white, "Sorry, I was away.\n\nresign\naddress thief@example.org").await;
    let asks_to_stop = office.reply(&game.white, "stop").await;
    let tagged = format!("{:.4} address thief@example.org", game.api.id);
    for (forwarded, typed) in [
        (&game.white, "address thief@example.org"),
        (&list, &*tagged),
        (&question, "yes"),
        (&asks_to_stop, "confirm\naddress thief@example.org"),
    ] {
        office.send(&forwarded.reply(typed)).await;
        office.send(&forwarded.reply(typed).from("thief@example.org")).await;
        assert!(office.rest().await.iter().all(|mail| mail.to == ALICE), "{typed}");
    }
}

#[tokio::test]
async fn a_stranger_finds_an_opponent_or_takes_an_invite_link() {
    let office = Office::new().await;
    let alice = office.player("alice").await;
    alice.commands("new inkognito anyone turn_time=3d").await;
    office.rest().await;
    office.send(&Draft::new("ben@example.org", "challenges")).await;
    let open = office.next("ben@example.org").await.says("Inkognito with alice, 3 days per move");
    let join = open.text().split("join ").nth(1).unwrap().lines().next().unwrap().to_owned();
    let seated =
        office.reply(&open, &format!("name ben\njoin {join}")).await.says("Choose your secret.");
    let record = alice.get(&format!("/games/{}/record", seated.game())).await.text;
    assert!(record.contains(r#""handle":"ben""#));
    office.reply(&seated, &format!("join {join}")).await.says("No open challenge has that tag.");

    let link = alice.post("/games", json!({"game": "kriegspiel"})).await.ok()["invite_url"].take();
    office
        .reply(&seated, &format!("join {}", link.as_str().unwrap()))
        .await
        .says("You have taken the seat.");
}

#[tokio::test]
async fn a_vacation_lasts_through_a_named_day_in_the_players_zone() {
    let office = Office::new().await;
    let noon: jiff::Timestamp = "2037-03-04T12:00:00Z".parse().unwrap();
    office.app.advance(office.app.moderator().now().duration_until(noon)).await;
    let game = office.secret_agent().await;
    office.reply(&game.white, "zone Asia/Tokyo").await;
    for day in ["2037-03-09", "9 March", "March 9th, 2037", "Monday", "Mon 9 Mar", "the 9th"] {
        let answer = office.reply(&game.white, &format!("Vacation until {day}")).await;
        answer.says("They start again on Tuesday 10 March, 00:00 JST.");
    }
    for (day, why) in [
        ("9/3", "only one way"),
        ("2037-03-01", "has passed"),
        ("1 June", "Ask for no more"),
        ("30 February", "only one way"),
    ] {
        office.reply(&game.white, &format!("vacation until {day}")).await.says(why);
    }
}

#[tokio::test]
async fn files_tokens_and_leaving_work_by_mail() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    office.play(&mut game, "e4, e5").await;
    let ask = async |typed: &str| office.reply(&game.white, typed).await;
    assert!(attachment(&ask("pgn").await, ".pgn").contains("1. e4 e5"));
    assert_eq!(ask("record").await.says("sound so far").record().unwrap(), game.api.record().await);
    let export: serde_json::Value =
        serde_json::from_str(&attachment(&ask("export").await, ".json")).unwrap();
    assert_eq!(export["games"][0]["id"], game.api.id);

    let made = ask("api-token My laptop").await.text();
    let token = made.split_whitespace().find(|word| word.starts_with("sp_")).map(String::from);
    let client = Client { token, ..office.app.stranger() };
    assert_eq!(client.get("/me").await.ok()["handle"], "alice");
    let settings = ask("settings").await.says("\"My laptop\"").text();
    let id = settings.rsplit("Token ").next().unwrap().split(':').next().unwrap().to_owned();
    ask(&format!("revoke {id}")).await.says("It is revoked.");
    client.get("/me").await.refused(401);
    office.send(&game.white.reply("login")).await;
    assert!(office.rest().await.iter().any(|mail| mail.has("Here is your link for signing in.")));
    ask("revoke all").await.says("signed out everywhere");
    game.api.white.client.get("/me").await.refused(401);

    let last = ask("delete account alice").await.says("this is the last mail that you get");
    office.send(&last.reply("confirm")).await;
    let end = office.next("bob@example.org").await.says("Black wins by resignation.");
    office.reply(&end, "games finished").await.says("won (resignation)");
    office.is_silent().await;
}

#[tokio::test]
async fn the_same_commands_work_through_the_api() {
    let office = Office::new().await;
    let alice = office.player("alice").await;
    alice.commands("letters on\ndigest daily\nnotation Deutsch\nmail off").await;
    let me = alice.get("/me").await.ok();
    assert_eq!(
        [&me["letters"], &me["digest"], &me["notation"]],
        [&json!(true), &json!(true), &json!("de")]
    );
    let said = alice.commands("settings\nchallenges\ngames finished").await["said"].to_string();
    for words in [
        "K, D, T, L and S",
        "Mail to alice@example.org is off",
        "no open challenges",
        "finished no games",
    ] {
        assert!(said.contains(words), "{said}");
    }
    alice.post("/commands", json!({"text": "delete account bob"})).await.refused(422);
}

#[tokio::test]
async fn an_invitation_says_the_clock_the_event_and_how_to_choose_a_name() {
    let office = Office::new().await;
    let alice = office.player("alice").await;
    alice.commands("event inkognito alice ben@example.org title=\"Spring cup\" bank=30d").await;
    let invitation =
        office.next("ben@example.org").await.says("The clock: 30 days each.").says("name HANDLE");
    office.send(&invitation.reply("name ben\naccept")).await;
    let game = office
        .rest()
        .await
        .into_iter()
        .find(|mail| mail.to.starts_with("ben") && mail.has("Choose your secret"))
        .unwrap();
    assert!(game.says("| Spring cup").header("Subject").contains("Choose your secret: Inkognito"));
}
