//! Mail that cannot be handled, and mail that must not be answered.

use jiff::SignedDuration;
use sealpost::mail::{Delivery, Fate, Inbox};

use super::office::{Draft, MailGame, Office};

async fn damaged_game() -> (Office, MailGame) {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let damage = "UPDATE games SET tail = tail || 'damage', version = version + 1";
    office.app.storage.execute(damage).await;
    (office, game)
}

#[tokio::test]
async fn a_mail_about_a_damaged_game_is_set_aside_and_its_sender_told_once() {
    let (office, game) = damaged_game().await;
    let reply = game.white.reply("e4");
    for _ in 0..2 {
        assert_eq!(office.server_receives(reply.raw()).await, Fate::Kept);
    }
    office.next(&game.white.to).await.says("set aside");
    let forwarded = game.white.reply("d4").from("eve@example.org");
    assert_eq!(office.server_receives(forwarded.raw()).await, Fate::Kept);
    office.is_silent().await;
    assert_eq!(office.app.storage.count("SELECT id FROM set_aside").await, 2);
}

#[tokio::test]
async fn only_the_latest_mails_are_kept_aside_and_none_can_be_read_without_the_key() {
    let (office, game) = damaged_game().await;
    for _ in 0..103 {
        let mail = game.white.reply("seal zebra").from("eve@example.org");
        office.server_receives(mail.raw()).await;
    }
    let long = game.white.reply(&"zebra\n".repeat(200_000)).from("eve@example.org");
    office.server_receives(long.raw()).await;
    assert_eq!(office.app.storage.count("SELECT id FROM set_aside").await, 100);
    assert_eq!(
        office.app.storage.count("SELECT id FROM set_aside WHERE length(sealed) > 300000").await,
        0
    );

    let store = office.app.moderator().store();
    for mail in store.set_aside_mails().await.unwrap() {
        let sealed = store.sealed_mail(&mail.id).await.unwrap().unwrap();
        let stored = mail.reason + &String::from_utf8_lossy(&sealed);
        for private in ["zebra", "example.org", &game.white.id()[..37]] {
            assert!(!stored.contains(private), "{private}");
        }
    }
}

#[tokio::test]
async fn a_mail_whose_handling_panics_is_set_aside() {
    let office = Office::new().await;
    // A request would expire after the last time that can be written, and working that out panics.
    let moderator = office.app.moderator();
    let end_of_time = moderator.now().duration_until(jiff::Timestamp::MAX);
    moderator.config().clock.advance(end_of_time - SignedDuration::from_hours(48));
    let help = Draft::new("ada@example.org", "help");
    assert_eq!(office.server_receives(help.raw()).await, Fate::Kept);
    assert_eq!(office.app.storage.count("SELECT id FROM set_aside").await, 1);
}

#[tokio::test]
async fn a_mail_that_the_database_goes_on_refusing_is_set_aside_in_the_end() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.app.storage.execute("ALTER TABLE chat RENAME TO missing").await;
    let raw = game.white.reply("say hello").raw();
    for _ in 0..3 {
        assert!(office.app.server.post.receive(raw.clone().into_bytes().into()).await.is_err());
    }
    office.app.moderator().config().clock.advance(SignedDuration::from_mins(11));
    assert_eq!(office.server_receives(raw).await, Fate::Kept);
}

#[tokio::test]
async fn junk_is_not_answered_unless_it_has_a_token() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let receive = async |mail: Draft, header: &str| {
        let raw = format!("{header}{}", mail.raw()).into_bytes();
        let delivery = Delivery { is_junk: header.is_empty(), ..raw.into() };
        office.app.server.post.receive(delivery).await.unwrap()
    };
    for header in [
        "",
        "Authentication-Results: mx.club.test;\r\n spf=pass;\r\n dmarc=fail (p=NONE) header.from=example.org\r\n",
        "Authentication-Results: mx.club.test; DMARC = Fail\r\nAuthentication-Results: x; dmarc=pass\r\n",
        "X-Spam-Flag: YES\r\n",
        "X-Spam-Status: Yes, score=9.1\r\n",
        "X-SES-Spam-Verdict: FAIL\r\n",
    ] {
        for from in ["ada@example.org", "alice@example.org"] {
            assert_eq!(receive(Draft::new(from, "help"), header).await, Fate::Kept);
        }
        office.is_silent().await;
        assert_eq!(receive(game.white.reply("show"), header).await, Fate::Handled);
        office.next(&game.white.to).await;
    }
    let passed = "Authentication-Results: mx; dmarc=pass\r\nX-Spam-Status: No, score=0.1\r\n";
    receive(Draft::new("ada@example.org", "help"), passed).await;
    office.next("ada@example.org").await;
}
