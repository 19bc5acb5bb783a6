//! A server with a relay beside it, and people who have nothing but mail.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use mail_parser::{Message, MessageParser, MimeHeaders};
use parking_lot::Mutex;
use sealpost::mail::{
    Delivery, Fate, Inbox, Relay, ServerUrl, TryLater, Unsent,
    listener::{Limits, Listener},
};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::app::{Client, TestApp, TestGame};

pub const MODERATOR: &str = "play@club.test";

/// Keeps what it is sent. It knows no address that begins with `nobody`.
#[derive(Default)]
pub struct TestRelay {
    unread: Mutex<Vec<Sent>>,
    pub all: Mutex<Vec<Sent>>,
    /// While it is set, the relay answers 451.
    pub is_down: AtomicBool,
    pub put_off: Mutex<Vec<Sent>>,
}

impl Inbox for TestRelay {
    fn accepts(&self, recipient: &str) -> bool {
        !recipient.starts_with("nobody")
    }

    async fn receive(&self, delivery: Delivery) -> Result<Fate, TryLater> {
        let [to] = &delivery.recipients[..] else { panic!("a mail has one recipient") };
        let mail = Sent { to: to.clone(), raw: String::from_utf8(delivery.raw).unwrap() };
        if self.is_down.load(SeqCst) {
            self.put_off.lock().push(mail);
            return Err(TryLater("down".into()));
        }
        self.all.lock().push(mail.clone());
        self.unread.lock().push(mail);
        Ok(Fate::Handled)
    }
}

/// Starts a listener for `inbox`, and gives its address.
pub async fn listen(listener: Listener<impl Inbox>) -> String {
    let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = socket.local_addr().unwrap().to_string();
    tokio::spawn(listener.serve(socket, Default::default()));
    address
}

/// Waits for something that happens in the background.
pub async fn until(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    for _ in 0..6000 {
        if has_happened().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    panic!("gave up waiting for {what}");
}

/// A mail that the server sent.
#[derive(Clone)]
pub struct Sent {
    pub to: String,
    pub raw: String,
}

impl Sent {
    pub fn parsed(&self) -> Message<'_> {
        MessageParser::default().parse(&self.raw).unwrap()
    }

    pub fn text(&self) -> String {
        self.parsed().body_text(0).unwrap().replace("\r\n", "\n")
    }

    pub fn html(&self) -> String {
        self.parsed().body_html(0).unwrap().replace("\r\n", "\n")
    }

    pub fn header(&self, name: &'static str) -> String {
        self.parsed()
            .header_raw(name)
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn id(&self) -> String {
        self.parsed().message_id().unwrap().into()
    }

    pub fn reply_address(&self) -> String {
        let parsed = self.parsed();
        parsed.reply_to().or(parsed.from()).unwrap().first().unwrap().address().unwrap().into()
    }

    /// `text` without the address and the subject of the links that write a reply to this mail.
    pub fn without_token(&self, text: &str) -> String {
        let start = format!("mailto:{}?subject=", self.reply_address());
        let mut pieces = text.split(&start);
        let first = pieces.next().unwrap().to_owned();
        pieces
            .fold(first, |text, link| text + "mailto:TOKEN?" + &link[link.find("body=").unwrap()..])
    }

    /// Whether its text has these words, however they are wrapped.
    pub fn has(&self, words: &str) -> bool {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.has(words), "expected {words:?} in:\n{}", self.text());
        self
    }

    /// The first link whose path begins with `path`.
    #[track_caller]
    pub fn link(&self, path: &str) -> String {
        self.text()
            .lines()
            .find(|line| line.starts_with("http") && line.contains(path))
            .unwrap()
            .into()
    }

    pub fn game(&self) -> String {
        self.link("/games/").rsplit('/').next().unwrap().into()
    }

    pub fn record(&self) -> Option<String> {
        let parsed = self.parsed();
        let is_record = |name: &str| name.ends_with(".jsonl");
        let file =
            parsed.attachments().find(|part| part.attachment_name().is_some_and(is_record))?;
        Some(String::from_utf8(file.contents().to_vec()).unwrap())
    }

    pub fn quoted(&self) -> String {
        self.text().lines().map(|line| format!("> {line}\n")).collect()
    }

    /// The reply that a mail program would write, with `typed` above the quote.
    pub fn reply(&self, typed: &str) -> Draft {
        let attribution = format!("On Tue, 5 Jan 2027 at 09:14, Sealpost <{MODERATOR}> wrote:");
        Draft {
            to: self.reply_address(),
            subject: format!("Re: {}", self.parsed().subject().unwrap()),
            in_reply_to: Some(self.id()),
            ..Draft::new(&self.to, &format!("{typed}\n\n{attribution}\n{}", self.quoted()))
        }
    }
}

/// A mail for the server.
#[derive(Clone)]
pub struct Draft {
    pub from: String,
    pub to: String,
    pub subject: String,
    pub id: String,
    pub in_reply_to: Option<String>,
    /// Any more headers, a blank line, and the body.
    pub rest: String,
}

impl Draft {
    pub fn new(from: &str, body: &str) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        Self {
            from: from.into(),
            to: MODERATOR.into(),
            subject: "Chess".into(),
            id: format!("{}@example.org", COUNT.fetch_add(1, SeqCst)),
            in_reply_to: None,
            rest: format!("\n{body}"),
        }
    }

    pub fn from(self, from: &str) -> Self {
        Self { from: from.into(), ..self }
    }

    pub fn raw(&self) -> String {
        let Self { from, to, subject, id, in_reply_to, rest } = self;
        let parent =
            in_reply_to.as_ref().map(|id| format!("In-Reply-To: <{id}>\n")).unwrap_or_default();
        format!("From: {from}\nTo: {to}\nSubject: {subject}\nMessage-ID: <{id}>\n{parent}{rest}\n")
            .replace('\n', "\r\n")
    }
}

pub struct Office {
    pub app: TestApp,
    pub relay: Arc<TestRelay>,
}

/// A game of alice, as White, and bob, with the latest mail of each.
pub struct MailGame {
    pub api: TestGame,
    pub white: Sent,
    pub black: Sent,
}

impl Office {
    pub async fn new() -> Self {
        Self::with(&[]).await
    }

    pub async fn with(more: &[&str]) -> Self {
        Self::with_login("", more).await
    }

    /// `login` is what comes before the host in the relay's URL.
    pub async fn with_login(login: &str, more: &[&str]) -> Self {
        let relay = Arc::new(TestRelay::default());
        let address =
            listen(Listener::new(relay.clone(), "relay.test", None, Limits::default())).await;
        let (url, from) =
            (format!("--smtp-url=smtp://{login}{address}"), format!("--mail-from={MODERATOR}"));
        let app =
            TestApp::with(&[&[&*url, &from, "--smtp-listen=127.0.0.1:0"], more].concat()).await;
        Self { app, relay }
    }

    pub async fn deliver(&self, to: &str, raw: &str) -> Result<(), Unsent> {
        let url = ServerUrl::smtp(&format!("smtp://{}", self.app.server.mail_address.unwrap()));
        let sender = "someone@example.org".parse().unwrap();
        Relay::new(url.unwrap()).send(&sender, &to.parse().unwrap(), raw.as_bytes()).await
    }

    pub async fn send(&self, mail: &Draft) {
        self.deliver(&mail.to, &mail.raw()).await.unwrap();
    }

    /// Replies to a mail, and gives the answer.
    pub async fn reply(&self, to: &Sent, typed: &str) -> Sent {
        self.send(&to.reply(typed)).await;
        self.next(&to.to).await
    }

    /// The oldest unread mail to an address.
    pub async fn next(&self, to: &str) -> Sent {
        let mut found = None;
        until(&format!("a mail to {to}"), async || {
            let mut unread = self.relay.unread.lock();
            found = unread.iter().position(|mail| mail.to == to).map(|place| unread.remove(place));
            found.is_some()
        })
        .await;
        found.unwrap()
    }

    /// Every unread mail, once the outbox is empty.
    pub async fn rest(&self) -> Vec<Sent> {
        self.app.wait_for_outbox().await;
        std::mem::take(&mut self.relay.unread.lock())
    }

    pub async fn is_silent(&self) {
        let unread: Vec<String> =
            self.rest().await.iter().map(|m| format!("To {}:\n{}", m.to, m.text())).collect();
        assert!(unread.is_empty(), "{}", unread.join("\n"));
    }

    /// A player whose confirmed address is `HANDLE@example.org`.
    pub async fn player(&self, handle: &str) -> Client {
        let (client, email) = (self.app.player(handle).await, format!("{handle}@example.org"));
        client.call(reqwest::Method::PUT, "/me/email", Some(json!({"email": email}))).await.ok();
        self.reply(&self.next(&email).await, "confirm").await.says("Your address is confirmed.");
        client
    }

    /// A game that bob has accepted, with these seals if it has any.
    pub async fn game(&self, name: &str, options: Value, seals: [&str; 2]) -> MailGame {
        let (alice, bob) = (self.player("alice").await, self.player("bob").await);
        let api = TestGame::between(alice, bob, name, options).await;
        if seals[0].is_empty() {
            api.black.sends("accept").await;
        } else {
            api.white.sends(&format!("seal {}", seals[0])).await;
            api.black.sends(&format!("seal {}", seals[1])).await;
        }
        let mut mails = self.rest().await;
        let mut last =
            |to: &str| mails.remove(mails.iter().rposition(|mail| mail.to == to).unwrap());
        MailGame { white: last("alice@example.org"), black: last("bob@example.org"), api }
    }

    /// White's agent is the bishop on c8, and Black's the knight on g1.
    pub async fn secret_agent(&self) -> MailGame {
        self.game("secret-agent", json!({}), ["c8", "g1"]).await
    }

    /// Plays moves that are parted by commas, each by a reply to its player's latest mail.
    pub async fn play(&self, game: &mut MailGame, moves: &str) {
        for typed in moves.split(", ") {
            let (mover, other) = match game.api.white.view().await["waiting_for"][0] == "white" {
                true => (&mut game.white, &mut game.black),
                false => (&mut game.black, &mut game.white),
            };
            *mover = self.reply(mover, typed).await;
            assert!(!mover.has("Nothing was done."), "{typed}:\n{}", mover.text());
            *other = self.next(&other.to).await;
        }
    }
}

impl MailGame {
    pub async fn turn(&self) -> u64 {
        self.api.white.view().await["turn"].as_u64().unwrap()
    }
}
