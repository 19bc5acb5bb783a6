//! A relay that gives whatever replies a test tells it to.

use std::sync::Arc;

use parking_lot::Mutex;
use sealpost::mail::{Delivery, Inbox};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::office::{MODERATOR, Office, Sent, TestRelay};
use crate::app::TestApp;

/// The reply to one step, for every recipient or for one.
#[derive(Debug, Clone)]
pub struct Refusal {
    /// `MAIL`, `RCPT`, `DATA`, or `.` for the end of the mail.
    pub step: &'static str,
    pub to: Option<String>,
    pub reply: &'static str,
}

#[derive(Clone)]
pub struct ScriptedRelay {
    pub url: String,
    pub inbox: Arc<TestRelay>,
    pub refusals: Arc<Mutex<Vec<Refusal>>>,
    /// Every `EHLO` and `MAIL` command so far.
    pub commands: Arc<Mutex<Vec<String>>>,
}

impl ScriptedRelay {
    pub async fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("smtp://{}", socket.local_addr().unwrap());
        let relay =
            Self { url, inbox: Arc::default(), refusals: Arc::default(), commands: Arc::default() };
        let serving = relay.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = socket.accept().await {
                tokio::spawn(serving.clone().serve(stream));
            }
        });
        relay
    }

    /// A server that sends to it.
    pub async fn office(&self, more: &[&str]) -> Office {
        let (url, from) = (format!("--smtp-url={}", self.url), format!("--mail-from={MODERATOR}"));
        let app =
            TestApp::with(&[&[&*url, &from, "--smtp-listen=127.0.0.1:0"], more].concat()).await;
        Office { app, relay: self.inbox.clone() }
    }

    pub fn refuse(&self, step: &'static str, to: Option<&str>, reply: &'static str) {
        self.refusals.lock().push(Refusal { step, to: to.map(Into::into), reply });
    }

    /// Whether it refuses this recipient in particular.
    pub fn refuses(&self, to: &str) -> bool {
        self.refusals.lock().iter().any(|refusal| refusal.to.as_deref() == Some(to))
    }

    pub fn mend(&self) {
        self.refusals.lock().clear();
    }

    /// The mails that it has taken since this was last called.
    pub fn take_mails(&self) -> Vec<Sent> {
        self.commands.lock().clear();
        std::mem::take(&mut self.inbox.all.lock())
    }

    /// How many of the commands so far begin with this.
    pub fn count(&self, start: &str) -> usize {
        self.commands.lock().iter().filter(|command| command.starts_with(start)).count()
    }

    fn refusal(&self, step: &str, to: &str) -> Option<&'static str> {
        let applies = |refusal: &&Refusal| {
            refusal.step == step && refusal.to.as_ref().is_none_or(|only| only == to)
        };
        self.refusals.lock().iter().find(applies).map(|refusal| refusal.reply)
    }

    async fn serve(self, stream: TcpStream) -> std::io::Result<()> {
        stream.set_nodelay(true)?;
        let (mut stream, mut to) = (BufReader::new(stream), String::new());
        stream.write_all(b"220 relay.test\r\n").await?;
        loop {
            let mut line = String::new();
            if stream.read_line(&mut line).await? == 0 {
                return Ok(());
            }
            let step = line.get(..4).unwrap_or_default();
            match step {
                "EHLO" | "MAIL" => self.commands.lock().push(line.trim_end().into()),
                "RCPT" => to = line.split(['<', '>']).nth(1).unwrap().into(),
                _ => {}
            }
            let mut reply = self.refusal(step, &to);
            if step == "DATA" && reply.is_none() {
                stream.write_all(b"354 Go ahead\r\n").await?;
                let mut raw = Vec::new();
                while !raw.ends_with(b"\r\n.\r\n") {
                    if stream.read_until(b'\n', &mut raw).await? == 0 {
                        return Ok(());
                    }
                }
                reply = self.refusal(".", &to);
                if reply.is_none() {
                    let raw = String::from_utf8(raw).unwrap().replace("\r\n.", "\r\n").into_bytes();
                    let delivery = Delivery { recipients: vec![to.clone()], ..raw.into() };
                    self.inbox.receive(delivery).await.unwrap();
                }
            }
            stream.write_all(format!("{}\r\n", reply.unwrap_or("250 OK")).as_bytes()).await?;
        }
    }
}
