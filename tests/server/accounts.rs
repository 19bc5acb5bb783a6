//! A player's name, addresses, sign-ins and settings.

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    app::{Client, TestApp},
    mail::office::Office,
    pages::{
        browser::{Browser, mailed_link, refusal},
        form::Form,
    },
};

async fn setting(player: &Client, name: &str) -> Value {
    player.get("/me").await.ok()[name].take()
}

#[tokio::test]
async fn a_second_address_leaves_mail_off() {
    let office = Office::new().await;
    let (app, alice) = (&office.app, office.player("alice").await);
    let mut browser = Browser::of(app, &alice).await;
    browser.post("/account", &[("do", "mail-off")]).await;
    browser.submit(&mailed_link(app, "work@example.org", Some("alice")).await, &[]).await;
    assert!(browser.page("/account").await.contains("You get no mail."));
    assert_eq!(setting(&alice, "addresses").await[0]["email"], "alice@example.org");
}

#[tokio::test]
async fn signing_out_everywhere_revokes_the_links_in_the_mail() {
    let office = Office::new().await;
    let (app, alice) = (&office.app, office.player("alice").await);
    let ask = async || {
        Browser::new(app).post("/sign-in", &[("email", "alice@example.org")]).await;
        office.next("alice@example.org").await.link("/confirm/")
    };
    let earlier = ask().await;
    alice.call(Method::DELETE, "/me/tokens", None).await.ok();
    assert!(refusal(&Browser::new(app).post(&earlier, &[]).await, 404).contains("revoked"));
    app.advance(SignedDuration::from_secs(2)).await;
    Browser::new(app).submit(&ask().await, &[]).await;
}

#[tokio::test]
async fn turning_mail_on_ends_only_the_vacation_that_stopping_it_began() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let (alice, bob) = (&game.api.white.client, &game.api.black.client);
    Browser::new(&office.app).post(&game.white.link("/unsubscribe/"), &[]).await;
    assert!(setting(alice, "vacation_until").await.is_string());
    let mut browser = Browser::of(&office.app, alice).await;
    let form = Form::on(&browser.page("/account").await, "/account", "Turn mail on");
    browser.send(form.with("text", "resume").request(&browser)).await;
    assert_eq!(setting(alice, "vacation_until").await, Value::Null);

    bob.commands("vacation 5d").await;
    let chosen = setting(bob, "vacation_until").await;
    for text in ["resume", "stop\nresume"] {
        bob.commands(text).await;
        assert_eq!(setting(bob, "vacation_until").await, chosen, "{text}");
    }
}

#[tokio::test]
async fn a_handle_cannot_pass_for_another_or_for_the_server() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    for handle in ["AIice", "A1ice", "h0use", "Sealpost-admin", "the_rnoderator", "White"] {
        let refusals = [
            app.stranger().post("/players", json!({"handle": handle})).await,
            bob.post("/commands", json!({"text": format!("name {handle}")})).await,
        ];
        assert!(refusals.iter().all(|answer| answer.refused(409).contains(" like ")), "{handle}");
    }
    alice.commands("name A1ice").await;
    app.player("whitehouse").await;
}

#[tokio::test]
async fn the_house_cannot_be_blocked() {
    let app = TestApp::new().await;
    let answer = app.player("alice").await.post("/commands", json!({"text": "block house"})).await;
    assert!(answer.refused(422).contains("cannot be blocked"));
}

#[tokio::test]
async fn a_first_sign_in_takes_the_browser_s_zone() {
    let app = TestApp::new().await;
    for zone in ["Asia/Tokyo", "Europe/Paris"] {
        let (mut browser, link) =
            (Browser::new(&app), mailed_link(&app, "ann@example.org", None).await);
        browser.submit(&link, &[("zone", zone)]).await;
        assert!(browser.page("/account").await.contains("Asia/Tokyo"));
    }
}

#[tokio::test]
async fn no_page_or_mail_seals_for_someone_who_holds_their_own() {
    let office = Office::new().await;
    let (alice, bob) = (office.player("alice").await, office.player("bob").await);
    let mut browser = Browser::of(&office.app, &bob).await;
    bob.commands("custody own").await;
    let new = json!({"game": "secret-agent", "opponents": ["bob"], "seat": "white"});
    let id = alice.post("/games", new).await.ok()["id"].as_str().unwrap().to_owned();
    let (path, invitation) = (format!("/games/{id}"), office.next("bob@example.org").await);

    let page = browser.page(&path).await;
    assert!(page.contains("disabled data-held>Accept and seal"), "{page}");
    let form = Form::on(&page, &path, "Accept and seal").with("text-agent", "agent=g1");
    assert!(refusal(&browser.send(form.request(&browser)).await, 422).contains("not sealed"));
    office.reply(&invitation.says("You hold your own secrets"), "seal g1").await.says("not sealed");
    assert_eq!(alice.get(&path).await.ok()["commitments"]["black"], Value::Null);
}
