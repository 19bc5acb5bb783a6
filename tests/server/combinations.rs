//! Commands that are each fine are fine together, on either database.

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;

use crate::{app::TestApp, mail::office::Office};

#[tokio::test]
async fn no_text_of_settings_is_answered_with_a_fault() {
    const SETTINGS: [&str; 14] = [
        "stop",
        "resume",
        "vacation 10d",
        "vacation 1h",
        "vacation end",
        "name Al",
        "name al",
        "zone Europe/Paris",
        "block bob",
        "unblock bob",
        "mute",
        "unmute",
        "say hello",
        "if none",
    ];
    let office = Office::with(&["--rate-limits=off"]).await;
    let game = office.secret_agent().await;
    let rng = &mut StdRng::seed_from_u64(13);
    let random = (0..40).map(|_| [(); 4].map(|()| *SETTINGS.choose(rng).unwrap()).join("\n"));
    for text in ["stop\nvacation 10d".into(), "name Al\nname al".into()].into_iter().chain(random) {
        game.api.white.sends(&text).await;
    }
}

#[tokio::test]
async fn later_commands_see_what_earlier_ones_did() {
    let office = Office::new().await;
    let alice = office.secret_agent().await.api.white;
    for (text, is_away) in
        [("stop\nresume", false), ("vacation 1d\nvacation end", false), ("resume\nstop", true)]
    {
        alice.sends(text).await;
        assert_eq!(
            alice.client.get("/me").await.ok()["vacation_until"].is_string(),
            is_away,
            "{text}"
        );
    }
}

#[tokio::test]
async fn accepting_an_event_twice_in_one_text_accepts_it_once() {
    let app = TestApp::new().await;
    let (alice, bob) = (app.player("alice").await, app.player("bob").await);
    let event = alice.post("/commands", json!({"text": "event inkognito alice bob"})).await.ok();
    let event = format!("/events/{}", event["event"].as_str().unwrap());
    let commands = format!("{event}/commands");
    assert!(
        bob.post(&commands, json!({"text": "accept\ndecline"}))
            .await
            .refused(422)
            .contains("not both")
    );
    bob.post(&commands, json!({"text": "accept\naccept"})).await.ok();
    assert_eq!(alice.get(&event).await.ok()["games"].as_array().unwrap().len(), 1);
}
