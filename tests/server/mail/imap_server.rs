//! A small IMAP server that can be made to fail.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::office::until;

/// A fault that lasts until it is switched off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// It answers `NO [UNAVAILABLE]` to this command: `FETCH`, `SEARCH`, `SELECT` or `LIST`.
    Refuses(&'static str),
    /// It hangs up at every command.
    DropsConnections,
}

#[derive(Default)]
pub struct State {
    /// By UID: its folder, and the mail.
    mails: BTreeMap<u32, (&'static str, Vec<u8>)>,
    pub last_uid: u32,
    validity: u32,
    /// The next command that begins so gets no answer: the server hangs up, or else stalls.
    pub mishap: Option<(&'static str, bool)>,
    fault: Option<Fault>,
}

#[derive(Clone)]
pub struct Mailbox {
    pub state: Arc<Mutex<State>>,
    pub url: String,
}

impl Mailbox {
    pub async fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("imap://club:password@{}", socket.local_addr().unwrap());
        let mailbox = Self { state: Arc::default(), url };
        let served = mailbox.clone();
        tokio::spawn(async move {
            loop {
                tokio::spawn(served.clone().serve(socket.accept().await.unwrap().0));
            }
        });
        mailbox
    }

    async fn serve(self, stream: TcpStream) -> std::io::Result<()> {
        let (mut stream, mut folder, mut tag) =
            (BufReader::new(stream), String::new(), String::new());
        stream.write_all(b"* OK ready\r\n").await?;
        let mut line = String::new();
        while stream.read_line(&mut line).await? > 0 {
            let (new_tag, command) = line.trim().split_once(' ').unwrap_or((&tag, "DONE"));
            let mishap = self.state.lock().mishap.take_if(|(start, _)| command.starts_with(*start));
            match mishap {
                Some((_, true)) => return Ok(()),
                Some((_, false)) => std::future::pending().await,
                None => {}
            }
            let fault = self.state.lock().fault;
            let reply = match fault {
                Some(Fault::DropsConnections) => return Ok(()),
                Some(Fault::Refuses(name)) if command.split(' ').any(|word| word == name) => {
                    format!("{new_tag} NO [UNAVAILABLE] Try again later\r\n").into()
                }
                _ if command == "IDLE" => "+ idling\r\n".into(),
                _ => [self.untagged(command, &mut folder), format!("{new_tag} OK done\r\n").into()]
                    .concat(),
            };
            stream.write_all(&reply).await?;
            tag = new_tag.to_owned();
            line.clear();
        }
        Ok(())
    }

    fn untagged(&self, command: &str, folder: &mut String) -> Vec<u8> {
        let mut state = self.state.lock();
        let text = match command.split(' ').collect::<Vec<_>>()[..] {
            ["CAPABILITY"] => "* CAPABILITY IMAP4rev1 IDLE UIDPLUS\r\n".into(),
            ["LIST", ..] => "* LIST () \"/\" INBOX\r\n* LIST (\\Junk) \"/\" Unwanted\r\n".into(),
            ["SELECT", name] => {
                *folder = name.trim_matches('"').into();
                format!(
                    "* OK [UIDVALIDITY {}] ok\r\n* OK [UIDNEXT {}] ok\r\n",
                    state.validity + 1,
                    state.last_uid + 1
                )
            }
            ["UID", "SEARCH", ..] => {
                let uids = state
                    .mails
                    .iter()
                    .filter(|(_, mail)| mail.0 == folder)
                    .map(|(uid, _)| format!(" {uid}"));
                format!("* SEARCH{}\r\n", uids.collect::<String>())
            }
            ["UID", "FETCH", uid, query] => {
                assert!(query.starts_with("BODY.PEEK[]"));
                let raw = &state.mails[&uid.parse().unwrap()].1;
                return [
                    format!("* 1 FETCH (UID {uid} BODY[]<0> {{{}}}\r\n", raw.len()).as_bytes(),
                    raw,
                    b")\r\n",
                ]
                .concat();
            }
            ["UID", "EXPUNGE", uid] => {
                state.mails.remove(&uid.parse().unwrap()).map(|_| String::new()).unwrap()
            }
            _ => String::new(),
        };
        text.into()
    }

    pub fn add(&self, folder: &'static str, raw: impl Into<Vec<u8>>) -> u32 {
        let state = &mut *self.state.lock();
        state.last_uid += 1;
        state.mails.insert(state.last_uid, (folder, raw.into()));
        state.last_uid
    }

    /// Switches a fault on, or with `None` off.
    pub fn set_fault(&self, fault: Option<Fault>) {
        self.state.lock().fault = fault;
    }

    /// Empties it, and starts its UIDs again under a new UIDVALIDITY.
    pub fn number_anew(&self) {
        *self.state.lock() = State { validity: 7, ..State::default() };
    }

    pub async fn is_left_with(&self, uids: &[u32]) {
        until("handled mail to be deleted", async || self.state.lock().mails.keys().eq(uids)).await;
    }
}
