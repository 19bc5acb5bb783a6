//! Nothing that is typed at an open table is cut, or told to more people than was meant.

use serde_json::{Value, json};

use crate::{
    app::{Seated, TestApp, TestGame},
    mail::office::Office,
    pages::{
        browser::{Browser, refusal},
        form::Form,
    },
};

const THREE: [&str; 3] = ["alice", "bob", "carol"];
const ORDERS: &str = "A Par - Bur\nF Bre - MAO\nnote: C:\\new";

/// A simultaneous table at which each seat has sealed its handle, written backwards.
async fn begun(app: &TestApp) -> Vec<Seated> {
    let seats = app.open_table(&THREE, json!({"mode": "simultaneous"})).await;
    for seat in &seats {
        seat.sends(&format!("seal {}", seat.client.handle.chars().rev().collect::<String>())).await;
    }
    seats
}

async fn record(seat: &Seated) -> String {
    seat.client.get(&format!("/games/{}/record", seat.game)).await.text
}

async fn chat(seat: &Seated) -> Vec<Value> {
    let lines = seat.client.get(&format!("/games/{}/chat", seat.game)).await.ok();
    lines.as_array().unwrap().iter().map(|line| line["text"].clone()).collect()
}

#[tokio::test]
async fn a_command_in_the_box_is_a_command() {
    let app = TestApp::new().await;
    let game: TestGame = app.open_table(&["alice", "bob"], json!({})).await.into();
    let game = game.sealed("one", "two").await;
    let (mut alice, path) =
        (Browser::of(&app, &game.white.client).await, format!("/games/{}", game.id));
    let mut types = async |text: &str| {
        let form = Form::on(&alice.page(&path).await, &path, "move-text").with("text-move", text);
        alice.send(form.request(&alice)).await
    };
    for text in ["seal plan=betray bob", "help", "End"] {
        assert!(types(text).await.status < 400, "{text}");
    }
    for text in ["A Par - Bur\r\nseal plan2=betray bob", "tell bob I betray", "reveal"] {
        refusal(&types(text).await, 422);
    }
    let view = game.black.view().await;
    assert_eq!((&view["turn"], &view["offers"]), (&json!(0), &json!(["1"])));
    assert!(
        view["commitments"]["1"]["plan"].is_string() && !game.record().await.contains("betray")
    );

    types(&ORDERS.replace('\n', "\r\n")).await;
    assert_eq!(game.black.view().await["history"][0]["label"], ORDERS);
}

#[tokio::test]
async fn a_seat_that_aborts_only_leaves() {
    let app = TestApp::new().await;
    let seats = begun(&app).await;
    seats[0].sends("move attack").await;
    let view = seats[2].sends("abort").await;
    assert_eq!((&view["status"], &view["departed"]), (&json!("playing"), &json!({"3": "aborted"})));
    assert!(!record(&seats[1]).await.contains("sealpost-slip-v1"));

    // With one seat left the table ends, and still nothing opens.
    assert_eq!(seats[1].sends("abort").await["status"], "finished");
    assert!(!record(&seats[1]).await.contains("sealpost-slip-v1"));
    TestGame::from(seats).audit().await;
}

#[tokio::test]
async fn leaving_opens_only_a_round_that_is_then_complete() {
    let app = TestApp::new().await;
    let seats = begun(&app).await;
    seats[0].sends("move attack").await;
    seats[1].sends("move defend").await;
    seats[2].sends("abort").await;
    let record = record(&seats[0]).await;
    assert!(record.contains("attack") && record.contains("defend"));
    assert!(!record.contains("ecila") && !record.contains("lorac"));
}

#[tokio::test]
async fn a_declined_seat_is_free_again() {
    let app = TestApp::new().await;
    let seats = app.open_table(&THREE, json!({})).await;
    seats[0].sends("seal ecila").await;
    seats[2].sends("decline").await;
    let view = seats[0].view().await;
    assert_eq!(view["status"], "inviting");
    assert!(!record(&seats[0]).await.contains("ecila"));

    let token = view["invite_url"].as_str().unwrap().rsplit('/').next().unwrap();
    let taken = app.player("dave").await.post(&format!("/invites/{token}"), json!({})).await;
    assert_eq!(taken.ok()["seat"], "3");
}

#[tokio::test]
async fn a_first_secret_may_have_an_equals_sign() {
    let app = TestApp::new().await;
    let seats = app.open_table(&THREE, json!({})).await;
    for _ in ["first", "again"] {
        assert_eq!(
            seats[0].sends("seal value=55").await["secrets"]["1"],
            json!({"secret": "value=55"})
        );
    }
    assert!(!record(&seats[1]).await.contains("value"));
}

#[tokio::test]
async fn words_for_one_seat_never_go_to_all() {
    let app = TestApp::new().await;
    let seats = begun(&app).await;
    for text in
        ["say to bob: ally?", "say To Bob, ally?", "say (to seat 2) ally?", "say privately: ally?"]
    {
        assert!(seats[0].tries(text).await.refused(422).contains("not sent"), "{text}");
    }
    seats[0].sends("say to be honest, I am lost").await;
    assert_eq!(chat(&seats[2]).await, ["to be honest, I am lost"]);
}

#[tokio::test]
async fn a_text_of_several_lines_stays_whole_and_its_opening_is_one() {
    let app = TestApp::new().await;
    let seats = begun(&app).await;
    for seat in &seats {
        seat.sends(&format!("move\n{ORDERS}")).await;
    }
    let view = seats[1].view().await;
    let opening = view["openings"]["1"]["round-1"].as_str().unwrap();
    assert!(opening.ends_with(r" A Par - Bur\nF Bre - MAO\nnote: C:\\new"), "{opening}");
    let page = Browser::new(&app).page(&format!("/games/{}", seats[0].game)).await;
    assert!(page.contains(ORDERS), "{page}");
    TestGame::from(seats).audit().await;
}

#[tokio::test]
async fn by_mail_a_text_runs_on_to_a_blank_line_or_a_sign_off() {
    let office = Office::new().await;
    let (alice, bob) = (office.player("alice").await, office.player("bob").await);
    let new = json!({"game": "open-table", "opponents": ["bob"], "seat": "1"});
    let game = TestGame::at(&alice.post("/games", new).await.ok()["id"], alice, bob);
    let game = game.sealed("one", "two").await;
    let mail = office.rest().await.into_iter().rfind(|mail| mail.to.starts_with("alice")).unwrap();

    let mail = office.reply(&mail, "move A Par - Bur\nresign").await.says("could be a command");
    let typed = format!("say one\ntwo\nthree\n\nmove {ORDERS}\nCheers,\nAlice");
    office.reply(&mail, &typed).await;
    assert_eq!(game.black.view().await["history"][0]["label"], ORDERS);
    assert_eq!(chat(&game.black).await, ["one\ntwo\nthree"]);
}
