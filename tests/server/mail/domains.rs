//! Addresses whose domain is not ASCII.

use data_encoding::BASE32_DNSSEC;
use reqwest::Method;
use serde_json::json;

use super::office::{Draft, Office};

const UNICODE: &str = "ada@bücher.example";
const ASCII: &str = "ada@xn--bcher-kva.example";

#[tokio::test]
async fn both_forms_of_a_domain_are_one_address_and_mail_goes_to_the_ascii_one() {
    let office = Office::new().await;
    let ada = office.app.player("ada").await;
    ada.call(Method::PUT, "/me/email", Some(json!({"email": "Ada@BÜCHER.example"}))).await.ok();
    let request = office.rest().await.pop().unwrap();
    assert_eq!(request.to, ASCII);
    assert!(request.header("To").is_ascii());
    let answer = office.reply(&request, "confirm").await;
    for from in [UNICODE, ASCII] {
        office.send(&answer.reply("games").from(from)).await;
        office.next(ASCII).await.says("You are ada here.");
    }
}

#[tokio::test]
async fn an_address_that_is_stored_in_unicode_keeps_its_player_and_its_tokens() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let store = format!("UPDATE addresses SET email = '{UNICODE}' WHERE email LIKE 'alice@%'");
    office.app.storage.count(&store).await;

    // The token as version 0.1 made it, from the address as it is stored.
    let moderator = office.app.moderator();
    let address = moderator.store().address(&ASCII.parse().unwrap()).await.unwrap();
    let (player, claim) = (address.expect("it is found").player, &game.white.id()[..17]);
    let parts = [claim.as_bytes(), &player.0.to_be_bytes(), UNICODE.as_bytes()];
    let mac = BASE32_DNSSEC.encode(&moderator.keys().mac("reply", &parts));
    let in_reply_to = Some(format!("{claim}{}.1@club.test", &mac[..20]));
    office.send(&Draft { in_reply_to, ..Draft::new(UNICODE, "e4") }).await;
    let answer = office.next(ASCII).await.says("You played e4.");
    office.reply(&answer, "show").await;

    game.api.white.client.commands(&format!("address remove {ASCII}")).await;
    assert!(moderator.addresses(player).await.unwrap().is_empty());
}
