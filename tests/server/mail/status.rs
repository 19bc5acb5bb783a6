//! The operator hears of trouble with mail from `sealpost status`, the log and the metrics.

use jiff::SignedDuration;
use sealpost::store::Fact;

use super::office::Office;
use crate::{
    app::Storage,
    operating::rig::{Node, eventually, program, succeeds},
};

const TROUBLE: &str = "there is trouble with mail; see `sealpost status`";

/// Its exit code, and what it prints.
fn status(storage: &Storage) -> (i32, String) {
    let output = program(storage, &["status"]).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn needs_attention(storage: &Storage, words: &str) -> String {
    let (code, text) = status(storage);
    assert!(code == 1 && text.contains(words), "{code}: {text}");
    text
}

#[tokio::test]
async fn each_kind_of_trouble_shows_in_the_status_until_it_is_over() {
    let office = Office::new().await;
    let (moderator, storage) = (office.app.moderator(), &office.app.storage);
    let game = office.secret_agent().await;
    assert_eq!(status(storage).0, 0);

    office.bounce(&game.white, "5.1.1", "550 5.1.1 No such user").await;
    needs_attention(storage, "bounces: 1\n  alice, running games: 1");
    office.reply(&game.white, "show").await;
    office.rest().await;
    assert_eq!(status(storage).0, 0);

    let hour_ago = moderator.now() - SignedDuration::from_hours(1);
    moderator.write(|work| work.change.set_time(Fact::MailboxWantedSince, hour_ago)).await.unwrap();
    needs_attention(storage, "The mailbox has not been read for 1 hour");
    moderator.write(|work| work.change.set_time(Fact::MailboxReadAt, work.now)).await.unwrap();
    assert_eq!(status(storage).0, 0);

    office
        .app
        .storage
        .execute("UPDATE games SET tail = tail || 'damage', version = version + 1")
        .await;
    let raw = game.white.reply("e4").raw();
    office.server_receives(raw.clone()).await;
    let text = needs_attention(storage, &format!("game {} does not replay", game.api.id));
    let (id, _) = text.lines().find_map(|line| line.trim().split_once(", from alice")).unwrap();
    assert_eq!(succeeds(program(storage, &["set-aside", "--show", id])), raw);
    succeeds(program(storage, &["set-aside", "--clear"]));
    assert_eq!(status(storage).0, 0);
}

#[tokio::test]
async fn trouble_shows_in_the_log_the_metrics_and_the_outbox() {
    let storage = Storage::new().await;
    let node = Node::start(&storage, &[]);
    node.add_player(&storage, "alice");
    node.stop().await;
    storage
        .execute(
            "UPDATE addresses SET delivery = 'bounced';
            INSERT INTO stopped_addresses SELECT player_id, 99, 0, 0 FROM addresses;
            INSERT INTO set_aside SELECT 'id', 0, 'damage', hash, 99999999999999 FROM tokens;
            INSERT INTO facts VALUES ('mailbox-wanted-since', '2001-01-01T00:00:00Z'),
                ('mailbox-read-at', '2001-01-01T00:00:00Z'),
                ('relay-failing-since', '2001-01-01T00:00:00Z'), ('relay-fault', '550 5.4.5 Enough')",
        )
        .await;
    needs_attention(&storage, "550 5.4.5 Enough");
    let outbox = succeeds(program(&storage, &["outbox"]));
    assert!(outbox.contains("The relay has been failing") && outbox.ends_with("is waiting.\n"));

    // A mailbox and a relay that never answer.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let (imap, smtp) =
        (format!("--imap-url=imap://a:b@{address}"), format!("--smtp-url=smtp://{address}"));
    let args = ["--metrics-listen=127.0.0.1:0", "--mail-from=play@club.test", &imap, &smtp];
    let node = Node::start(&storage, &args);
    let line = eventually("the log says so", async || node.events(TROUBLE).pop()).await;
    assert!(line["relay_failing"] == true && line["mailbox_unread"] == true, "{line}");
    assert!(line["stopped_addresses"] == 1 && line["set_aside"] == 1, "{line}");
    assert_eq!(node.metric("sealpost_stopped_addresses").await, 1.0);
    assert_eq!(node.metric("sealpost_set_aside_mails").await, 1.0);
    assert!(node.metric("sealpost_relay_failing_seconds").await > 1e8);
    assert!(node.metric("sealpost_mailbox_unread_seconds").await > 1e8);
}
