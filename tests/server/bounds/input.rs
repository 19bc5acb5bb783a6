//! Lists, lines and files that are longer than any real one.

use reqwest::Method;
use serde_json::{Map, Value, json};

use crate::{
    app::{Answer, TestApp},
    pages::browser::{Browser, refusal},
};

fn numbered(count: usize, word: impl Fn(usize) -> String) -> String {
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn a_long_list_is_refused_by_its_length() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let names = |count| numbered(count, |n| format!("p{n}"));
    let conditions = |count| format!("{}if e4 then e5", "if e4 then e5, ".repeat(count));
    for (text, limit) in [
        (format!("new kriegspiel {}", numbered(40_000, |n| format!("{n:x}"))), "80,000 bytes"),
        (format!("new kriegspiel {}", names(5000)), "over 300 names"),
        (format!("event kriegspiel {}", names(5000)), "over 300 names"),
        (format!("new kriegspiel {}", numbered(40, |n| format!("o{n}=1"))), "at most 32 options"),
        (format!("try {}", "e4 ".repeat(300)), "at most 256"),
        (format!("commit {}", numbered(200, |n| format!("s{n}=0"))), "at most 128"),
        (conditions(600), "at most 500"),
        (vec![conditions(100); 6].join("\n"), "at most 500"),
    ] {
        let why = game.black.tries(&text).await.refused(422);
        assert!(why.contains(limit), "{text:.30}: {why:.200}");
    }

    let (alice, many) = (&game.white.client, names(5000));
    let options: Map<String, Value> = (0..40).map(|n| (format!("o{n}"), json!(1))).collect();
    for (new, limit) in [
        (json!({"game": "kriegspiel", "opponents": many.split(' ').collect::<Vec<_>>()}), "300"),
        (json!({"game": "kriegspiel", "options": options}), "at most 32 options"),
    ] {
        assert!(alice.post("/games", new).await.refused(422).contains(limit));
    }

    let mut bob = Browser::of(&app, &game.black.client).await;
    for path in ["/new/kriegspiel", "/new/kriegspiel/event"] {
        let answer = bob.post(path, &[("people", &many), ("title", "Cup")]).await;
        assert!(refusal(&answer, 422).contains("over 300 names"), "{path}");
    }
    let plan = format!("/games/{}/plan", game.id);
    for (count, limit) in [(1001, "at most 500"), (5000, "That form is too long")] {
        let form = [vec![("turn", "0")], vec![("line", "e4"); count]].concat();
        assert!(refusal(&bob.post(&plan, &form).await, 422).contains(limit), "{count}");
    }
}

#[tokio::test]
async fn a_refusal_quotes_only_a_little_of_a_long_input() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    let long = "x".repeat(30_000);
    let is_short = |what: &str, answer: Answer| {
        let why = answer.refused(422);
        assert!(why.len() < 1000, "{what:.30} is refused in {} bytes", why.len());
    };
    is_short("seal", game.white.tries(&format!("seal {long}")).await);
    let game = game.sealed("c8", "g1").await;
    for start in [
        "",
        "try ",
        "if e4 then ",
        "rules ",
        "reveal ",
        "name ",
        "zone ",
        "vacation ",
        "block ",
        "new ",
        "new kriegspiel ",
        "new kriegspiel seat=",
        "new kriegspiel bank=",
    ] {
        let seated = if start.starts_with("if") { &game.black } else { &game.white };
        is_short(start, seated.tries(&format!("{start}{long}")).await);
    }
    for new in [
        json!({"game": long}),
        json!({"game": "kriegspiel", "seat": long}),
        json!({"game": "kriegspiel", "opponents": long}),
        json!({"game": "kriegspiel", "options": {&long: 1}}),
        json!({"game": "kriegspiel", "options": {"bank": long}}),
        json!({&long: 1}),
    ] {
        is_short(&new.to_string(), game.white.client.post("/games", new).await);
    }
}

pub async fn upload(app: &TestApp, record: &str, receipts: &str) -> Answer {
    let part = |name, text| {
        format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
    };
    let mut browser = Browser::new(app);
    let request = browser
        .request(Method::POST, "/audit")
        .header("content-type", "multipart/form-data; boundary=cut")
        .body(part("record", record) + &part("receipt", receipts) + "--cut--\r\n");
    browser.send(request).await
}

#[tokio::test]
async fn an_audit_refuses_too_many_receipts_and_too_long_a_line() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await;
    let record = game.record().await;
    let receipt = game.white.view().await["receipt"].take();
    let fields: Vec<&str> = receipt.as_str().unwrap().split(' ').collect();
    let forged = |lines| format!("{} {lines} {}\n", fields[..2].join(" "), fields[3..].join(" "));
    let answer = upload(&app, &record, &numbered(1001, forged)).await;
    assert!(refusal(&answer, 422).contains("more than 1000 receipts"));

    let with_line =
        |length| record.replacen('\n', &format!("\n{{\"type\":\"{}\"}}\n", "x".repeat(length)), 1);
    let answer = upload(&app, &with_line(100_000), "").await;
    assert!(refusal(&answer, 422).contains("line 2 is longer than 64 KiB"));
    let answer = upload(&app, &with_line(50_000), "").await;
    assert!(answer.text.contains("unsound at line 2") && answer.text.len() < 10_000);
}
