//! `POST /mail/inbound`, with what each hosted service posts.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::{Arc, OnceLock},
};

use data_encoding::BASE64;
use parking_lot::Mutex;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use sealpost::{
    mail::{
        Delivery, Fate, Inbox, TryLater,
        listener::{Limits, Listener},
        memory::MailMemory,
    },
    web::inbound,
};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::office::{Draft, MODERATOR, Office, listen};
use crate::{app::Storage, operating::rig::Node};

pub const SECRET: &str = "a-secret-of-some-length";
const FORM: &str = "application/x-www-form-urlencoded";

/// A content type and a body.
pub type Posted = (&'static str, Vec<u8>);

fn urlencoded(fields: &[(&str, &[u8])]) -> Posted {
    let encode = |bytes| percent_encode(bytes, NON_ALPHANUMERIC).to_string().replace("%20", "+");
    let pairs = fields.iter().map(|(name, value)| format!("{name}={}", encode(value)));
    (FORM, pairs.collect::<Vec<_>>().join("&").into())
}

fn multipart(fields: &[(&str, &[u8])]) -> Posted {
    let mut body = Vec::new();
    for (name, value) in fields {
        let head = format!("--xYzZY\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
        body.extend([head.as_bytes(), value, b"\r\n"].concat());
    }
    ("multipart/form-data; boundary=xYzZY", [&body[..], b"--xYzZY--\r\n"].concat())
}

fn postmark(post: Value) -> Posted {
    ("application/json", post.to_string().into())
}

fn sns(message: Value) -> Posted {
    let post = json!({"Type": "Notification", "Message": message.to_string()});
    ("text/plain; charset=UTF-8", post.to_string().into())
}

fn ses(content: &str, to: &str, verdict: &str) -> Value {
    let mut receipt = json!({"recipients": [to], "spamVerdict": {"status": "PASS"}});
    receipt[verdict] = json!({"status": "FAIL"});
    json!({"notificationType": "Received", "mail": {"source": "a@example.org"},
        "receipt": receipt, "content": content})
}

/// A mail to `to` as each service posts it, with or without the service's mark of junk.
pub fn by_each_service(raw: &str, to: &str, is_junk: bool) -> [Posted; 7] {
    let (flag, score) = if is_junk { ("Yes", "7.3") } else { ("No", "0.011") };
    let [spam, dmarc] = if is_junk { ["spamVerdict", "dmarcVerdict"] } else { ["spfVerdict"; 2] };
    let mailgun = [("recipient", to), ("X-Mailgun-Sflag", flag), ("body-mime", raw)];
    let envelope = json!({"to": [to], "from": "a@example.org"}).to_string();
    let sendgrid = [("email", raw), ("envelope", &envelope), ("spam_score", score)];
    let [mailgun, sendgrid] =
        [mailgun, sendgrid].map(|fields| fields.map(|(name, value)| (name, value.as_bytes())));
    let headers = json!([{"Name": "X-Spam-Status", "Value": flag}]);
    [
        urlencoded(&mailgun),
        multipart(&mailgun),
        multipart(&sendgrid),
        postmark(json!({"OriginalRecipient": to, "Headers": headers, "RawEmail": raw})),
        sns(ses(raw, to, spam)),
        sns(ses(&BASE64.encode(raw.as_bytes()), to, dmarc)),
        // SNS's raw message delivery.
        ("text/plain", ses(raw, to, spam).to_string().into()),
    ]
}

pub async fn post(url: &str, (kind, body): Posted) -> (u16, String) {
    let request = crate::app::Client::new(url).http.post(url).basic_auth("any", Some(SECRET));
    let answer = request.header("Content-Type", kind).body(body).send().await.unwrap();
    (answer.status().as_u16(), answer.text().await.unwrap())
}

async fn office() -> (Office, String) {
    let office = Office::with(&[&format!("--inbound-secret={SECRET}")]).await;
    let url = format!("{}/mail/inbound", office.app.url);
    (office, url)
}

#[tokio::test]
async fn each_service_delivers_a_move_whose_token_is_in_the_envelope_alone() {
    let (office, url) = office().await;
    let mut game = office.secret_agent().await;
    for (service, typed) in ["a3", "a6", "b3", "b6", "c3", "c6", "d3"].into_iter().enumerate() {
        let reply = game.white.reply(typed);
        let hidden = Draft { to: MODERATOR.into(), in_reply_to: None, ..reply.clone() };
        let posted = by_each_service(&hidden.raw(), &reply.to, false)[service].clone();
        // Mailgun posts the raw mail only to an address that ends so.
        let url = if service == 1 { format!("{url}/mime") } else { url.clone() };
        assert_eq!(post(&url, posted).await.0, 200, "service {service}");
        assert_eq!(game.turn().await, service as u64 + 1, "service {service}");
        let answer = office.next(&game.white.to).await;
        (game.white, game.black) = (office.next(&game.black.to).await, answer);
    }
}

#[tokio::test]
async fn the_raw_mail_alone_is_enough_and_its_bytes_survive() {
    let (office, url) = office().await;
    let game = office.secret_agent().await;
    let wrappers: [fn(&[u8]) -> Posted; 8] = [
        |raw| urlencoded(&[("body-mime", raw)]),
        |raw| multipart(&[("body-mime", raw)]),
        |raw| multipart(&[("email", raw)]),
        |raw| sns(json!({"content": BASE64.encode(raw)})),
        |raw| (FORM, raw.into()),
        |raw| ("message/rfc822", raw.into()),
        |raw| ("application/json", raw.into()),
        |raw| ("text/plain", [b"From alice Tue Jan  5 09:14:00 2027\n", raw].concat()),
    ];
    for (number, wrap) in wrappers.into_iter().enumerate() {
        let said = format!("Привет {number} +1 &email=%41");
        let rest = format!("Content-Type: text/plain; charset=koi8-r\n\nsay {said}");
        let raw = Draft { rest, ..game.white.reply("") }.raw();
        assert_eq!(post(&url, wrap(&encoding_rs::KOI8_R.encode(&raw).0)).await.0, 200);
        let chat = game.api.black.client.get(&format!("/games/{}/chat", game.api.id)).await.text;
        assert!(chat.contains(&said), "{said} in {chat}");
    }
}

#[tokio::test]
async fn what_is_no_mail_is_refused_with_the_way_out() {
    let (office, url) = office().await;
    for (posted, status, way_out) in [
        (urlencoded(&[("recipient", b"play@club.test"), ("body-plain", b"e4")]), 406, "/mime"),
        (urlencoded(&[("body-mime", b"")]), 406, "/mime"),
        (multipart(&[("text", b"e4")]), 406, "raw, full MIME"),
        (("multipart/form-data; boundary=b", b"--b\r\nContent-".into()), 406, "raw, full MIME"),
        (postmark(json!({"TextBody": "e4"})), 422, "raw email content"),
        (postmark(json!({"RawEmail": 7})), 422, "raw email content"),
        (("application/json", [&b"{\"a\":"[..], &[b'['; 100_000]].concat()), 422, "raw email"),
        (sns(json!({"notificationType": "Received", "receipt": {}})), 422, "SNS action"),
        (("text/plain", b"Just some words".into()), 422, "raw message"),
        (("message/rfc822", Vec::new()), 422, "raw message"),
    ] {
        let (answered, why) = post(&url, posted).await;
        assert!(answered == status && why.contains(way_out), "{way_out}: {answered} {why}");
    }
    office.is_silent().await;
}

#[tokio::test]
async fn the_operator_is_given_an_sns_subscription_to_confirm_and_the_server_fetches_nothing() {
    let (storage, amazon) = (Storage::new().await, TcpListener::bind("127.0.0.1:0").await.unwrap());
    let node = Node::start(&storage, &[&format!("--inbound-secret={SECRET}")]);
    let link = format!("http://{}/?Action=ConfirmSubscription", amazon.local_addr().unwrap());
    let asking = json!({"Type": "SubscriptionConfirmation", "Message": "You have chosen to subscribe",
        "SubscribeURL": link, "SigningCertURL": link});
    let posted = ("text/plain; charset=UTF-8", asking.to_string().into());
    assert_eq!(post(&format!("{}/mail/inbound", node.url), posted).await.0, 200);
    assert!(node.log().contains(&link), "{}", node.log());
    node.stop().await;
    assert!(amazon.into_std().unwrap().accept().is_err());
}

/// Keeps what it is given.
#[derive(Default)]
struct Recorder(Mutex<Vec<Delivery>>);

impl Inbox for Recorder {
    fn accepts(&self, _: &str) -> bool {
        true
    }

    async fn receive(&self, delivery: Delivery) -> Result<Fate, TryLater> {
        self.0.lock().push(delivery);
        Ok(Fate::Handled)
    }
}

/// The endpoint alone, and its address.
async fn endpoint() -> (Arc<Recorder>, String) {
    let (inbox, socket) = (Arc::default(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let url = format!("http://{}/mail/inbound", socket.local_addr().unwrap());
    let routes = inbound::router(Arc::clone(&inbox), SECRET, MailMemory::default());
    tokio::spawn(axum::serve(socket, routes).into_future());
    (inbox, url)
}

#[tokio::test]
async fn each_services_verdict_of_junk_is_passed_on() {
    let ((inbox, url), raw) = (endpoint().await, Draft::new("erin@example.org", "help").raw());
    for is_junk in [false, true] {
        for (service, posted) in by_each_service(&raw, MODERATOR, is_junk).into_iter().enumerate() {
            assert_eq!(post(&url, posted).await.0, 200);
            let delivery = inbox.0.lock().pop().unwrap();
            assert_eq!((delivery.is_junk, delivery.null_sender), (is_junk, false), "{service}");
        }
    }
}

#[tokio::test]
async fn postmarks_raw_mail_is_enough_and_every_escape_in_it_is_read() {
    let (inbox, url) = endpoint().await;
    let string = r#""From: a\r\n\r\n\"\\n\/\b\f\t é\u00e9\u265e\ud83d\ude00\u0041\\u0041""#;
    let posted = ("application/json", format!("{{\"RawEmail\": {string}}}").into());
    assert_eq!(post(&url, posted).await.0, 200);
    assert_eq!(inbox.0.lock()[0].raw, serde_json::from_str::<String>(string).unwrap().as_bytes());
}

#[tokio::test]
async fn a_damaged_post_is_taken_or_refused_and_never_asked_for_again() {
    let ((inbox, url), mut rng) = (endpoint().await, StdRng::seed_from_u64(5));
    let posts = by_each_service(&Draft::new("erin@example.org", "help").raw(), MODERATOR, true);
    for (kind, mut body) in posts.into_iter().cycle().take(140) {
        let at = rng.random_range(0..body.len());
        match rng.random_range(0..3) {
            0 => body.truncate(at),
            1 => body[at] = rng.random(),
            _ => body.extend_from_within(at..),
        }
        let (status, why) = post(&url, (kind, body)).await;
        let is_taken = inbox.0.lock().pop().is_some();
        assert!(if is_taken { status == 200 } else { [406, 422].contains(&status) }, "{why}");
    }
}

/// A relay whose mail comes back through SendGrid, to an address that is given later.
#[derive(Default)]
struct Loop(OnceLock<String>);

impl Inbox for Loop {
    fn accepts(&self, _: &str) -> bool {
        true
    }

    async fn receive(&self, delivery: Delivery) -> Result<Fate, TryLater> {
        let url = tokio::task::block_in_place(|| self.0.wait());
        let posted = multipart(&[("email", &delivery.raw)]);
        assert_eq!(post(url, posted).await.0, 200);
        Ok(Fate::Handled)
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn check_mail_waits_for_the_services_post() {
    let service = Arc::new(Loop::default());
    let relay = listen(Listener::new(service.clone(), "test", None, Limits::default())).await;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sealpost"));
    command.args(["check-mail", "--listen=127.0.0.1:0", "--mail-from", MODERATOR]);
    command.args(["--inbound-secret", SECRET, "--smtp-url", &format!("smtp://{relay}")]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next().unwrap();
    service.0.set(first.strip_prefix("ok: taking posts at ").unwrap().into()).unwrap();
    assert_eq!(lines.last().unwrap(), "Mail goes out and comes back.");
    assert!(child.wait().unwrap().success());
}
