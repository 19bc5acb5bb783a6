//! The SMTP and LMTP listener, on the wire.

use std::{sync::Arc, time::Duration};

use sealpost::mail::{
    listener::{Limits, Listener},
    memory::{LARGE_POOL, MailMemory},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use super::office::{Draft, Office, TestRelay, listen};

pub struct Talk(BufReader<TcpStream>);

impl Talk {
    pub async fn with(address: &str) -> Self {
        Self(BufReader::new(TcpStream::connect(address).await.unwrap()))
    }

    /// Sends `text`, and expects replies with these codes.
    pub async fn says(&mut self, text: &str, codes: &str) {
        self.0.write_all(text.replace('|', "\r\n").as_bytes()).await.unwrap();
        for code in codes.split(' ') {
            let mut line = String::new();
            while line.is_empty() || line.as_bytes()[3] == b'-' {
                line.clear();
                assert!(self.0.read_line(&mut line).await.unwrap() > 0, "closed before {code}");
            }
            assert!(line.starts_with(code), "expected {code} of {codes}, and got {line}");
        }
    }
}

async fn limited(limits: Limits) -> (String, Arc<TestRelay>) {
    let relay = Arc::new(TestRelay::default());
    (listen(Listener::new(relay.clone(), "test", None, limits)).await, relay)
}

const ENVELOPE: &str = "MAIL FROM:<a@example.org>|RCPT TO:<b@example.org>|DATA|";

#[tokio::test]
async fn it_takes_mail_for_our_address_alone_and_lmtp_answers_for_each_recipient() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let mail = game.white.reply("e4");
    let mut talk = Talk::with(&office.app.server.mail_address.unwrap().to_string()).await;
    talk.says("MAIL FROM:<a@example.org>|LHLO test|DATA|WHAT|STARTTLS|", "220 503 250 503 500 502")
        .await;
    talk.says("MAIL FROM:<a@example.org>|", "250").await;
    for other in [
        "bob@example.org",
        "player@club.test",
        "play@club.test.example.org",
        "play%example.org@club.test",
    ] {
        talk.says(&format!("RCPT TO:<{other}>|"), "550").await;
    }
    talk.says(&format!("RCPT TO:<PLAY@club.test>|RCPT TO:<{}>|DATA|", mail.to), "250 250 354")
        .await;
    talk.0.write_all(mail.raw().as_bytes()).await.unwrap();
    talk.says(".|QUIT|", "250 250 221").await;
    assert_eq!(game.turn().await, 1);
}

#[tokio::test]
async fn a_mail_from_the_null_sender_is_a_persons_only_if_it_has_a_command() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    for (typed, mails) in [("I am away until Monday.", 0), ("e4", 2)] {
        let mail = game.white.reply(typed);
        let mut talk = Talk::with(&office.app.server.mail_address.unwrap().to_string()).await;
        let opening = format!("HELO test|MAIL FROM:<>|RCPT TO:<{}>|DATA|", mail.to);
        talk.says(&opening, "220 250 250 250 354").await;
        talk.0.write_all(mail.raw().as_bytes()).await.unwrap();
        talk.says(".|", "250").await;
        assert_eq!(office.rest().await.len(), mails);
    }
}

#[tokio::test]
async fn a_reply_with_a_photograph_is_played() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let photograph = format!("{}\n", "QUJD".repeat(19)).repeat(70_000);
    let rest = format!(
        "Content-Type: multipart/mixed; boundary=b\n\n--b\n\ne4\n--b\nContent-Type: image/jpeg\n\
         Content-Transfer-Encoding: base64\n\n{photograph}--b--"
    );
    office.send(&Draft { rest, ..game.white.reply("") }).await;
    assert_eq!(game.turn().await, 1);
}

#[tokio::test]
async fn only_a_dot_between_whole_line_ends_closes_a_mail() {
    let (address, relay) = limited(Limits::default()).await;
    let mut talk = Talk::with(&address).await;
    talk.says(&format!("EHLO test|{ENVELOPE}"), "220 250 250 250 354").await;
    let long = "x".repeat(4095);
    talk.says(&format!("..one|two\n.|three|{long}|.|{ENVELOPE}.|"), "250 250 250 354 250").await;
    let mails = relay.all.lock();
    assert_eq!(mails[0].raw, format!(".one\r\ntwo\n.\r\nthree\r\n{long}\r\n"));
    assert_eq!(mails[1].raw, "");
}

#[tokio::test]
async fn past_each_limit_it_refuses() {
    let limits = Limits { mail_bytes: 1000, connections: 1, ..Limits::default() };
    let (address, relay) = limited(limits).await;
    let mut talk = Talk::with(&address).await;
    talk.says("EHLO test|MAIL FROM:<a@example.org> SIZE=1001|", "220 250 552").await;
    Talk::with(&address).await.says("", "421").await;
    for (size, code) in [(1100, "552"), (700, "250"), (700, "250")] {
        talk.says(&format!("{ENVELOPE}{}|.|", "x".repeat(size)), &format!("250 250 354 {code}"))
            .await;
    }
    assert_eq!(relay.all.lock().len(), 2);
    talk.says(&"x".repeat(4096), "500").await;

    let (address, _) = limited(Limits { idle: Duration::from_millis(20), ..limits }).await;
    Talk::with(&address).await.says("", "220 421").await;
}

#[tokio::test]
async fn a_slow_client_makes_way_when_every_connection_is_taken() {
    let limits = Limits { connections: 2, when_full: Duration::ZERO, ..Limits::default() };
    let (address, relay) = limited(limits).await;
    let (mut oldest, mut other) = (Talk::with(&address).await, Talk::with(&address).await);
    oldest.says(&format!("EHLO test|{ENVELOPE}Subject: slow|"), "220 250 250 250 354").await;
    other.says("", "220").await;
    let mut newcomer = Talk::with(&address).await;
    newcomer.says(&format!("EHLO test|{ENVELOPE}quick|.|"), "220 250 250 250 354 250").await;
    oldest.says("", "421").await;
    other.says("NOOP|", "250").await;
    assert_eq!(relay.all.lock().len(), 1);
}

#[tokio::test]
async fn while_large_mails_fill_the_memory_only_other_large_ones_are_put_off() {
    let (memory, relay) = (MailMemory::default(), Arc::new(TestRelay::default()));
    let listener = Listener::new(relay, "test", None, Limits::default()).sharing(memory.clone());
    let mut talk = Talk::with(&listen(listener).await).await;
    talk.says("EHLO test|", "220 250").await;
    let mut sends = async |size: usize, code: &str| {
        let mail = format!("{ENVELOPE}{}|.|", "x".repeat(size));
        talk.says(&mail, &format!("250 250 354 {code}")).await;
    };
    let mut slow = memory.buffer(LARGE_POOL);
    slow.push(&vec![0; LARGE_POOL]).unwrap();
    sends(120_000, "250").await;
    sends(300_000, "452").await;
    drop(slow);
    sends(300_000, "250").await;
}
