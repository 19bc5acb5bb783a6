//! Mail that is deep or wide, which fuzzers rarely build.

use data_encoding::BASE64_MIME;
use reqwest::header::CONTENT_TYPE;
use sealpost::audit::receipts_in_file;

use super::{
    office::{Draft, MODERATOR, Office},
    reading::read,
};

/// Mails within mails, in each way that a parser may take for that.
fn nested_mails() -> Vec<String> {
    let forwards = |kind: &str| format!("Content-Type: {kind}\n\n").repeat(2000);
    let plain = forwards("message/rfc822");
    let encoded = |encoding: &str, body: &str| {
        format!("Content-Type: message/rfc822\nContent-Transfer-Encoding: {encoding}\n\n{body}")
    };
    let digest = |n| format!("Content-Type: multipart/(c)digest; boundary=b{n}x\n\n--b{n}x\n\n");
    vec![
        encoded("base64", &BASE64_MIME.encode(plain.as_bytes()).replace('\r', "")),
        encoded("quoted-printable", &plain.replace('/', "=2F")),
        forwards("message/(c)rfc822"),
        forwards("message/\"rfc822\""),
        forwards("MESSAGE/Global"),
        (0..2000).map(digest).collect(),
        plain,
    ]
}

/// A text, and then these parts.
fn mixed(text: &str, parts: &str) -> String {
    format!("Content-Type: multipart/mixed; boundary=top\n\n--top\n\n{text}\n{parts}--top--\n")
}

#[tokio::test]
async fn nested_mails_from_a_stranger_do_nothing() {
    let office = Office::new().await;
    for rest in nested_mails() {
        office.send(&Draft { rest, ..Draft::new("eve@example.org", "") }).await;
    }
    office.is_silent().await;
    office.send(&Draft::new("ada@example.org", "help")).await;
    office.next("ada@example.org").await;
}

#[tokio::test]
async fn nested_mails_are_refused_as_a_receipt() {
    let office = Office::new().await;
    let record = include_str!("../../releases/0.1.0/records/4rrrbpwabrc83.jsonl");
    for mail in nested_mails() {
        let field = |name: &str, file: &str| {
            format!(
                "--form\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"f\"\r\n\r\n{file}\r\n"
            )
        };
        let upload = office.app.stranger().http.post(format!("{}/audit", office.app.url));
        let upload = upload.header(CONTENT_TYPE, "multipart/form-data; boundary=form");
        let body = field("record", record) + &field("receipt", &mail) + "--form--\r\n";
        let page = upload.body(body).send().await.unwrap().text().await.unwrap();
        assert!(page.contains("nested more than"), "{}\n{page}", &mail[..80]);
    }
}

#[tokio::test]
async fn a_receipt_is_found_in_a_mail_that_was_forwarded_twice() {
    let game = Office::new().await.secret_agent().await;
    let receipts = receipts_in_file(game.white.text().as_bytes()).unwrap();
    assert_eq!(receipts.len(), 1);
    let forward = |mail: &str| {
        let headers = "Content-Type: message/rfc822\nContent-Transfer-Encoding: base64";
        mixed("See this.", &format!("--top\n{headers}\n\n{}", BASE64_MIME.encode(mail.as_bytes())))
    };
    assert_eq!(receipts_in_file(forward(&forward(&game.white.raw)).as_bytes()).unwrap(), receipts);
}

#[tokio::test]
async fn a_player_is_told_of_the_limit_that_their_mail_is_past() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let level = |n| format!("Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n");
    for (rest, why) in [
        ("a:\n".repeat(100_000) + "\ne4", "headers"),
        (format!("Cc: {}\n\ne4", "a@b.example,\n ".repeat(30_000)), "headers"),
        (mixed("e4", &"--top\n\n".repeat(5000)), "parts"),
        (mixed("e4", &format!("--top\n{}\n", "a:\n".repeat(1000)).repeat(100)), "headers"),
        ((0..2000).map(level).collect::<String>() + "\ne4", "nested"),
    ] {
        office.send(&Draft { rest, ..game.white.reply("") }).await;
        office.next(&game.white.to).await.says("Nothing was done.").says(why);
    }
    assert_eq!(game.turn().await, 0);
}

#[tokio::test]
async fn a_reply_with_photographs_or_forwarded_mails_plays_its_move() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    // 25 MB, in ten files.
    let photograph = format!("{}\n", "/9j/".repeat(19)).repeat(2_500_000 / 57);
    let photograph = format!(
        "--top\nContent-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n{photograph}"
    );
    let forward = "--top\nContent-Type: message/rfc822\n\nFrom: carol@example.org\n\nresign\n";
    let nested = format!("--top\n{}\n", nested_mails()[0]);
    for (typed, parts) in [("e4", photograph.repeat(10)), ("e5", forward.into()), ("d4", nested)] {
        let reply = Draft { rest: mixed(typed, &parts), ..game.white.reply("") };
        office.server_receives(reply.raw()).await;
        let answer = office.next(&game.white.to).await.says(&format!("You played {typed}."));
        (game.white, game.black) = (office.next(&game.black.to).await, answer);
    }
}

impl Office {
    /// Hands a mail to the server as every way in does, without the time that SMTP takes.
    pub async fn server_receives(&self, raw: String) -> sealpost::mail::Fate {
        use sealpost::mail::Inbox;
        self.app.server.post.receive(raw.into_bytes().into()).await.unwrap()
    }
}

#[test]
fn a_long_list_of_addresses_is_read_only_in_part() {
    let raw = format!("To: {MODERATOR}{}\n\ne4", ",\n a@b.example".repeat(10_000));
    let mail = sealpost::mail::read::Received::parse(raw.as_bytes()).unwrap();
    assert_eq!(mail.recipients[0], MODERATOR);
    assert!(mail.recipients.len() < 1000);
}

#[test]
fn html_is_read_up_to_a_tag_with_thousands_of_attributes() {
    let html = |body: String| read(&format!("Content-Type: text/html\n\n{body}"));
    let e4 = ["e4"];
    for separator in [" ", "/", "=''"] {
        let attributes: String = (0..20_000).map(|n| format!("a{n}{separator}")).collect();
        assert_eq!(html(format!("<p>e4</p>d4<b {attributes}>?</b><p>resign</p>")), e4);
    }
    for many in ["<div>", "<b></b>", "</p>", "<table><tr><td>", "&#32;", "<!---->"] {
        assert_eq!(html(format!("{}e4", many.repeat(15_000))), e4, "{many}");
    }
}
