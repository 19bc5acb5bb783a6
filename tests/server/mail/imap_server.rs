//! A small IMAP server that can be made to fail, and to behave as providers do.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::office::until;

pub const ALL_MAIL: &str = "[Gmail]/All Mail";

/// A fault that lasts until it is switched off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// It answers `NO [UNAVAILABLE]` to this command, such as `FETCH`, `SEARCH`, `SELECT` or `LIST`.
    Refuses(&'static str),
    /// It hangs up at every command.
    DropsConnections,
    /// It answers `NO [UNAVAILABLE]` when it is asked for the mail with this UID.
    RefusesMail(u32),
    /// It hangs up when it is asked for the mail with this UID.
    DropsAtMail(u32),
    /// Someone deletes the mail with this UID just before it is asked for.
    LosesMail(u32),
}

/// What becomes of a mail that is expunged from a folder other than the trash.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    #[default]
    Plain,
    MovesToTrash,
    /// It stays in [`ALL_MAIL`], which shows every mail that is not junk or trash.
    Gmail,
}

#[derive(Default)]
pub struct State {
    /// By UID: its folder, and the mail.
    mails: BTreeMap<u32, (&'static str, Vec<u8>)>,
    pub last_uid: u32,
    validity: u32,
    /// Each with its attribute.
    pub folders: Vec<(&'static str, &'static str)>,
    provider: Provider,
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
    /// With an inbox and a junk folder, `Unwanted`.
    pub async fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("imap://club:password@{}", socket.local_addr().unwrap());
        let folders = vec![("INBOX", ""), ("Unwanted", "\\Junk")];
        let mailbox = Self { state: Arc::new(State { folders, ..State::default() }.into()), url };
        let served = mailbox.clone();
        tokio::spawn(async move {
            loop {
                tokio::spawn(served.clone().serve(socket.accept().await.unwrap().0));
            }
        });
        mailbox
    }

    /// With `Sent` and `Bin` as well.
    pub async fn of(provider: Provider) -> Self {
        let mailbox = Self::start().await;
        let mut state = mailbox.state.lock();
        state.provider = provider;
        state.folders.extend([("Bin", "\\Trash"), ("Sent", "\\Sent")]);
        state.folders.extend((provider == Provider::Gmail).then_some((ALL_MAIL, "\\All")));
        drop(state);
        mailbox
    }

    async fn serve(self, stream: TcpStream) -> std::io::Result<()> {
        let (mut stream, mut folder, mut tag) = (BufReader::new(stream), "", String::new());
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
            let fetches = |uid| command.starts_with(&format!("UID FETCH {uid} "));
            let refusal = format!("{new_tag} NO [UNAVAILABLE] Try again later\r\n").into();
            let done = format!("{new_tag} OK done\r\n").into();
            let fault = self.state.lock().fault;
            let reply: Vec<u8> = match fault {
                Some(Fault::DropsConnections) => return Ok(()),
                Some(Fault::DropsAtMail(uid)) if fetches(uid) => return Ok(()),
                Some(Fault::RefusesMail(uid)) if fetches(uid) => refusal,
                Some(Fault::Refuses(name)) if command.split(' ').any(|word| word == name) => {
                    refusal
                }
                Some(Fault::LosesMail(uid)) if fetches(uid) => {
                    self.state.lock().mails.remove(&uid);
                    format!("{new_tag} NO [EXPUNGEISSUED] It is gone\r\n").into()
                }
                _ if command == "IDLE" => "+ idling\r\n".into(),
                _ if command.starts_with("APPEND") => {
                    let size = command.rsplit(['{', '}']).nth(1).unwrap().parse().unwrap();
                    let mut raw = vec![0; size];
                    stream.write_all(b"+ go on\r\n").await?;
                    stream.read_exact(&mut raw).await?;
                    stream.read_exact(&mut [0; 2]).await?;
                    let named = self.state.lock().named(command);
                    self.add(named, raw);
                    done
                }
                _ => [self.state.lock().untagged(command, &mut folder), done].concat(),
            };
            stream.write_all(&reply).await?;
            tag = new_tag.to_owned();
            line.clear();
        }
        Ok(())
    }

    pub fn add(&self, folder: &'static str, raw: impl Into<Vec<u8>>) -> u32 {
        self.state.lock().add(folder, raw.into())
    }

    /// Switches a fault on, or with `None` off.
    pub fn set_fault(&self, fault: Option<Fault>) {
        self.state.lock().fault = fault;
    }

    /// Empties it, and starts its UIDs again under a new UIDVALIDITY.
    pub fn number_anew(&self) {
        let state = &mut *self.state.lock();
        (state.mails, state.last_uid, state.validity) = (BTreeMap::new(), 0, state.validity + 1);
    }

    /// The mails of every folder.
    pub fn uids(&self) -> Vec<u32> {
        self.state.lock().mails.keys().copied().collect()
    }

    pub async fn is_left_with(&self, uids: &[u32]) {
        until("handled mail to be deleted", async || self.uids() == uids).await;
    }
}

impl State {
    fn add(&mut self, folder: &'static str, raw: Vec<u8>) -> u32 {
        self.last_uid += 1;
        self.mails.insert(self.last_uid, (folder, raw));
        self.last_uid
    }

    /// The folder that a command names.
    fn named(&self, command: &str) -> &'static str {
        let name = command.split('"').nth(1).unwrap();
        self.folders.iter().find(|folder| folder.0 == name).unwrap().0
    }

    /// The mails of a folder that are in a set such as `3`, `3,5:7` or `3:*`.
    fn among(&self, folder: &str, set: &str) -> Vec<u32> {
        if let Some((first, rest)) = set.split_once(',') {
            return [self.among(folder, first), self.among(folder, rest)].concat();
        }
        let (first, last) = set.split_once(':').unwrap_or((set, set));
        let shows =
            |home| home == folder || folder == ALL_MAIL && !["Bin", "Unwanted"].contains(&home);
        let mails =
            self.mails.range(first.parse::<u32>().unwrap()..=last.parse().unwrap_or(u32::MAX));
        mails.filter(|(_, mail)| shows(mail.0)).map(|(uid, _)| *uid).collect()
    }

    fn untagged(&mut self, command: &str, folder: &mut &'static str) -> Vec<u8> {
        let mut text = String::new();
        match command.split(' ').collect::<Vec<_>>()[..] {
            ["CAPABILITY"] => {
                let more = if self.provider == Provider::Gmail { " MOVE X-GM-EXT-1" } else { "" };
                text = format!("* CAPABILITY IMAP4rev1 IDLE UIDPLUS{more}\r\n");
            }
            ["LIST", ..] => {
                for (name, attribute) in &self.folders {
                    text += &format!("* LIST ({attribute}) \"/\" \"{name}\"\r\n");
                }
            }
            ["SELECT", ..] => {
                *folder = self.named(command);
                let (validity, next) = (self.validity + 1, self.last_uid + 1);
                text = format!("* OK [UIDVALIDITY {validity}] ok\r\n* OK [UIDNEXT {next}] ok\r\n");
            }
            ["UID", "SEARCH", ..] => {
                let uids = self.among(folder, "1:*").into_iter().map(|uid| format!(" {uid}"));
                text = format!("* SEARCH{}\r\n", uids.collect::<String>());
            }
            ["UID", "FETCH", set, ..] => {
                let uids = self.among(folder, set).into_iter();
                return uids.flat_map(|uid| self.fetch(uid, command)).collect();
            }
            ["UID", "EXPUNGE", set] => {
                for uid in self.among(folder, set) {
                    self.expunge(uid);
                }
            }
            ["UID", "MOVE", set, ..] => {
                for uid in self.among(folder, set) {
                    let (_, raw) = self.mails.remove(&uid).unwrap();
                    self.add(self.named(command), raw);
                }
            }
            _ => {}
        }
        text.into()
    }

    fn fetch(&self, uid: u32, command: &str) -> Vec<u8> {
        assert!(command.contains("BODY.PEEK["), "a mail must not be marked as seen");
        let (home, raw) = &self.mails[&uid];
        let range = command.split(['<', '>']).nth(1).unwrap().split_once('.').unwrap();
        let (from, most): (usize, usize) = (range.0.parse().unwrap(), range.1.parse().unwrap());
        let head = raw.windows(4).position(|four| four == b"\r\n\r\n").map_or(0, |end| end + 4);
        let (section, bytes) =
            if command.contains("[HEADER") { ("HEADER", &raw[..head]) } else { ("", &raw[..]) };
        let bytes = &bytes[from.min(bytes.len())..bytes.len().min(from + most)];
        let labels = match *home {
            _ if !command.contains("X-GM-LABELS") => "",
            "INBOX" => r#"X-GM-LABELS ("\\Inbox" "\\Important") "#,
            "Sent" => r#"X-GM-LABELS ("\\Sent") "#,
            _ => "X-GM-LABELS () ",
        };
        let size = bytes.len();
        let start = format!("* 1 FETCH (UID {uid} {labels}BODY[{section}]<{from}> {{{size}}}\r\n");
        [start.as_bytes(), bytes, b")\r\n"].concat()
    }

    fn expunge(&mut self, uid: u32) {
        let (home, raw) = self.mails.remove(&uid).unwrap();
        match (self.provider, home) {
            (Provider::Plain, _) | (_, "Bin") => {}
            (Provider::MovesToTrash, _) => _ = self.add("Bin", raw),
            (Provider::Gmail, _) => drop(self.mails.insert(uid, (ALL_MAIL, raw))),
        }
    }
}
