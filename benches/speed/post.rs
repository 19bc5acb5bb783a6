//! Mail over loopback: a relay in this process for the server to send to, and people who reply.

use std::{
    collections::HashMap,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use mail_parser::MessageParser;
use parking_lot::Mutex;
use sealpost::mail::{
    Delivery, Fate, Inbox, Relay, ServerUrl, TryLater,
    listener::{Limits, Listener},
};
use tokio::{net::TcpListener, sync::mpsc, time::timeout};

use crate::{
    Result,
    process::{Process, free_port},
};

const MODERATOR: &str = "play@club.test";

/// A mail, and when it reached the relay.
type Arrival = (Vec<u8>, Instant);

/// The relay, which passes each mail and its time to whoever has its address.
#[derive(Default)]
pub struct Mailboxes {
    readers: Mutex<HashMap<String, mpsc::UnboundedSender<Arrival>>>,
    taken: AtomicUsize,
}

impl Inbox for Mailboxes {
    fn accepts(&self, _: &str) -> bool {
        true
    }

    async fn receive(&self, mail: Delivery) -> std::result::Result<Fate, TryLater> {
        if let Some(reader) = self.readers.lock().get(&mail.recipients[0]) {
            reader.send((mail.raw, Instant::now())).ok();
            self.taken.fetch_add(1, Relaxed);
        }
        Ok(Fate::Handled)
    }
}

impl Mailboxes {
    /// Starts a server whose mail comes here.
    pub async fn serve(self: &Arc<Self>, data: &Path) -> Result<MailServer> {
        let socket = TcpListener::bind("127.0.0.1:0").await?;
        let relay = socket.local_addr()?.port();
        let listener = Listener::new(self.clone(), "relay.test", None, Limits::default());
        tokio::spawn(listener.serve(socket, Default::default()));
        MailServer::start(data, relay).await
    }

    pub fn taken(&self) -> usize {
        self.taken.load(Relaxed)
    }

    pub fn open(&self, address: String) -> Correspondent {
        let (sender, mails) = mpsc::unbounded_channel();
        self.readers.lock().insert(address.clone(), sender);
        Correspondent { address, mails, latest: b"Subject: nothing yet\r\n\r\n".into() }
    }

    pub fn open_new(&self) -> Correspondent {
        self.open(format!("{}@example.org", rand::random::<u64>()))
    }
}

pub struct MailServer {
    pub process: Process,
    door: Relay,
}

impl MailServer {
    pub async fn start(data: &Path, relay: u16) -> Result<Self> {
        let door = format!("127.0.0.1:{}", free_port()?);
        let options = [
            format!("--smtp-listen={door}"),
            format!("--mail-from={MODERATOR}"),
            format!("--smtp-url=smtp://127.0.0.1:{relay}"),
        ];
        let process = Process::sealpost_with(data, &options).await?;
        Ok(Self { process, door: Relay::new(ServerUrl::smtp(&format!("smtp://{door}"))?) })
    }
}

pub struct Correspondent {
    pub address: String,
    mails: mpsc::UnboundedReceiver<Arrival>,
    latest: Vec<u8>,
}

impl Correspondent {
    /// Waits for a mail, and gives the time when it reached the relay.
    pub async fn receive(&mut self) -> Result<Instant> {
        let (mail, at) =
            timeout(Duration::from_secs(120), self.mails.recv()).await?.ok_or("no relay")?;
        self.latest = mail;
        Ok(at)
    }

    /// Takes the mails that have come, and gives the time of the last.
    pub fn collect(&mut self) -> Option<Instant> {
        let (mail, at) = std::iter::from_fn(|| self.mails.try_recv().ok()).last()?;
        self.latest = mail;
        Some(at)
    }

    /// A reply that quotes the latest mail `copies` times, as text and as HTML.
    pub fn reply(&self, typed: &str, copies: usize) -> String {
        let mail = MessageParser::default().parse(&self.latest).expect("it is a mail");
        let text = mail.body_text(0).unwrap_or_default();
        let text =
            text.lines().flat_map(|line| ["> ", line, "\r\n"]).collect::<String>().repeat(copies);
        let html = mail.body_html(0).unwrap_or_default().repeat(copies);
        let (from, id, parent) =
            (&self.address, rand::random::<u64>(), mail.message_id().unwrap_or_default());
        format!(
            "From: {from}\r\nTo: {MODERATOR}\r\nMessage-ID: <{id}@example.org>\r\nIn-Reply-To: <{parent}>\r\n\
             Content-Type: multipart/alternative; boundary=b\r\n\r\n--b\r\n\r\n{typed}\r\n\r\n{text}\
             --b\r\nContent-Type: text/html\r\n\r\n<p>{typed}</p><blockquote>{html}</blockquote>\r\n--b--\r\n"
        )
    }

    /// Gives the time when the sending began.
    pub async fn send(&self, server: &MailServer, typed: &str) -> Result<Instant> {
        let (mail, began) = (self.reply(typed, 1), Instant::now());
        server.door.send(&self.address.parse()?, &MODERATOR.parse()?, mail.as_bytes()).await?;
        Ok(began)
    }

    pub async fn exchange(&mut self, server: &MailServer, typed: &str) -> Result<Instant> {
        self.send(server, typed).await?;
        self.receive().await
    }
}
