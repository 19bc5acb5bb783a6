//! The replies in `cases.tsv`, each through the whole server.

use serde_json::{Value, json};

use super::office::{Draft, Office, Sent};
use crate::app::{Client, Seated, TestGame};

struct Case<'a> {
    before: &'a str,
    typed: &'a str,
    result: &'a str,
    more: Vec<&'a str>,
}

impl Case<'_> {
    fn get(&self, name: &str) -> Option<String> {
        let value = self.more.iter().find_map(|each| each.strip_prefix(name)?.strip_prefix(' '));
        value.map(|value| value.replace("\\n", "\n"))
    }

    fn reply_to(&self, mail: &Sent) -> Draft {
        let address = mail.reply_address();
        let typed = self.typed.replace("\\n", "\n").replace("{TO}", &address);
        let mut draft = mail.reply(&typed.replace("{TOKEN}", token_of(&address)));
        let plain = format!("Content-Type: text/plain; charset=utf-8\n{}", draft.rest);
        draft.rest = match self.get("html") {
            Some(html) => format!(
                "Content-Type: multipart/alternative; boundary=part\n\n--part\n{plain}\n--part\n\
                 Content-Type: text/html; charset=utf-8\n\n{html}<blockquote>{}</blockquote>\n--part--",
                mail.html()
            ),
            None => plain,
        };
        draft.rest.insert_str(0, &self.get("header").map(|it| it + "\n").unwrap_or_default());
        draft.from = self.get("from").unwrap_or(draft.from);
        draft
    }
}

fn token_of(address: &str) -> &str {
    address.split(['+', '@']).nth(1).unwrap()
}

/// What a player has done since their view was `before`, in the words of a case's result.
fn change(before: &Value, now: &Value, record: &str) -> String {
    let mut entries = record.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let last_act = entries.clone().rfind(|entry| entry["type"] == "act");
    let mut change = match last_act.as_ref().filter(|_| now["turn"] != before["turn"]) {
        Some(act) => act["text"].as_str().unwrap(),
        None if now["result"]["reason"] == "resignation" => "resigns",
        None if now["commitments"] != before["commitments"] => "sealed",
        None => "none",
    }
    .to_owned();
    if now["conditional_moves"] != before["conditional_moves"] {
        change += "+if";
    }
    if entries.any(|entry| entry["type"] == "offer") {
        change += "+draw";
    }
    change
}

async fn check(office: &Office, players: &[Client; 2], case: &Case<'_>) -> Result<(), String> {
    let [alice, bob] = players.clone();
    let game = TestGame::between(alice, bob, "secret-agent", json!({})).await;
    game.black.sends("seal c1").await;
    let mut moves = 0;
    if case.before != "sealing" {
        game.white.sends("seal c8").await;
        moves = case.before.split_whitespace().count();
        for (ply, text) in case.before.split_whitespace().enumerate() {
            [&game.white, &game.black][ply % 2].sends(text).await;
        }
    }
    let (mover, other): (&Seated, _) =
        if moves % 2 == 0 { (&game.white, &game.black) } else { (&game.black, &game.white) };
    let to = format!("{}@example.org", mover.client.handle);
    let mail = office.rest().await.into_iter().rfind(|mail| mail.to == to).unwrap();
    let before = mover.view().await;

    let answer_to = async |draft: Draft| {
        office.server_receives(draft.raw()).await;
        let answers: Vec<Sent> =
            office.rest().await.into_iter().filter(|mail| mail.to == to).collect();
        <[Sent; 1]>::try_from(answers).map_err(|all| format!("{} answers", all.len()))
    };
    let [answer] = answer_to(case.reply_to(&mail)).await?;
    let mut result = change(&before, &mover.view().await, &game.record().await);
    if answer.has("Did you mean") && result == "none" {
        answer_to(answer.reply("yes")).await?;
        result = change(&before, &mover.view().await, &game.record().await);
        result.insert(result.find('+').unwrap_or(result.len()), '?');
    }
    let chat = other.client.get(&format!("/games/{}/chat", game.id)).await.ok();
    let lines = chat.as_array().unwrap().iter().map(|line| line["text"].to_string());
    let secret = case.get("lacks").map(|it| it.replace("{TOKEN}", token_of(&mail.reply_address())));
    let has_leaked = secret.is_some_and(|secret| lines.collect::<String>().contains(&secret));
    let is_explained = case.get("says").is_none_or(|words| answer.has(&words));
    match result == case.result && !has_leaked && is_explained {
        true => Ok(()),
        false => Err(format!("{result}, chat {chat}, and:\n{:.420}", answer.text())),
    }
}

#[tokio::test]
async fn each_reply_is_done_asked_about_or_explained() {
    let office = Office::with(&["--rate-limits=off"]).await;
    let players = [office.player("alice").await, office.player("bob").await];
    let (mut failures, mut count) = (Vec::new(), 0);
    for line in include_str!("cases.tsv").lines().filter(|line| line.contains('\t')) {
        let [before, typed, result, more @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let case = Case { before, typed, result, more: more.to_vec() };
        failures.extend(
            check(&office, &players, &case)
                .await
                .err()
                .map(|found| format!("{line}\ngave {found}")),
        );
        count += 1;
    }
    assert!(
        count > 200 && failures.is_empty(),
        "{} of {count}:\n{}",
        failures.len(),
        failures.join("\n\n")
    );
}
