//! The IMAP reader, against a small server that can be made to fail. `.ci/mail` uses Dovecot.

use std::time::Duration;

use jiff::SignedDuration;
use sealpost::{
    mail::{ServerUrl, imap::Reader},
    store::Fact,
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    imap_server::Mailbox,
    office::{Draft, Office, until},
};

/// Has a node read the mailbox, often, until the guard is dropped.
async fn read(mailbox: &Mailbox, office: &Office) -> DropGuard {
    let (stop, began) = (CancellationToken::new(), Some(office.app.moderator().now()));
    let url = ServerUrl::imap(&mailbox.url).unwrap();
    let reader = Reader::new(office.app.server.post.clone(), url, Duration::from_millis(300));
    tokio::spawn(reader.run(stop.clone()));
    let store = office.app.moderator().store();
    until("the mailbox to be read", async || {
        store.fact(Fact::MailboxReadAt).await.unwrap() >= began
    })
    .await;
    stop.drop_guard()
}

#[tokio::test]
async fn it_starts_at_the_end_looks_in_junk_and_leaves_other_mail_alone() {
    let (office, mailbox) = (Office::new().await, Mailbox::start().await);
    let game = office.secret_agent().await;
    let old = mailbox.add("INBOX", game.white.reply("resign").raw());
    let _reading = read(&mailbox, &office).await;

    let personal = mailbox.add("INBOX", Draft::new("aunt@example.org", "Say hello to Ann.").raw());
    let ours = mailbox.add("INBOX", game.black.raw.clone());
    let unreadable =
        mailbox.add("Unwanted", *b"Content-Type: text/plain; charset=x-what\r\n\r\n\xff\xfe\0\x81");
    mailbox.add("Unwanted", game.white.reply("e4").raw());
    office.next("alice@example.org").await.says("You played e4.");
    mailbox.is_left_with(&[old, personal, ours, unreadable]).await;
    assert_eq!(office.rest().await.len(), 1);
}

#[tokio::test]
async fn a_mail_is_played_once_wherever_the_connection_drops_or_stalls() {
    let (office, mailbox) = (Office::new().await, Mailbox::start().await);
    let mut game = office.secret_agent().await;
    let _reading = read(&mailbox, &office).await;
    for (typed, fault) in [
        ("e4", ("UID STORE", true)),
        ("e5", ("DONE", true)),
        ("d4", ("DONE", false)),
        ("d5", ("UID FETCH", true)),
    ] {
        mailbox.state.lock().mishap = Some(fault);
        if fault.0 == "DONE" {
            until("the fault", async || mailbox.state.lock().mishap.is_none()).await;
        }
        mailbox.add("INBOX", game.white.reply(typed).raw());
        mailbox.is_left_with(&[]).await;
        assert_eq!(mailbox.state.lock().mishap, None);
        let answer = office.next(&game.white.to).await.says(&format!("You played {typed}."));
        (game.white, game.black) = (office.next(&game.black.to).await, answer);
        office.is_silent().await;
    }
}

#[tokio::test]
async fn mail_is_not_lost_when_the_server_numbers_it_anew() {
    let (office, mailbox) = (Office::new().await, Mailbox::start().await);
    let game = office.secret_agent().await;
    mailbox.state.lock().last_uid = 50;
    drop(read(&mailbox, &office).await);
    mailbox.number_anew();
    mailbox.add("INBOX", game.white.reply("e4").raw());
    let _reading = read(&mailbox, &office).await;
    assert_eq!(game.turn().await, 1);
}

#[tokio::test]
async fn a_timely_move_counts_though_the_server_was_down_across_its_deadline() {
    let mailbox = Mailbox::start().await;
    let mut office = Office::with(&[&format!("--imap-url={}", mailbox.url)]).await;
    let game = office.secret_agent().await;
    until("the mailbox to be read", async || {
        office.app.storage.count("SELECT 1 FROM bookmarks").await == 2
    })
    .await;
    mailbox.add("INBOX", game.white.reply("e4").raw());
    office.app = office.app.restart_after(SignedDuration::from_hours(30 * 24)).await;
    assert_ne!(game.api.black.tries("claim").await.status, 200);
    office.next("alice@example.org").await.says("You played e4.");
}
