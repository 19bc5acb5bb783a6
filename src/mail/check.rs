//! Sends a mail round the configured loop, and says which step failed.

use std::{sync::Arc, time::Duration};

use lettre::message::Mailbox;
use parking_lot::Mutex;
use tokio::{net::TcpListener, time::Instant};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::{
    Delivery, Fate, Inbox, OwnAddress, Relay, ServerUrl, TryLater,
    imap::{self, Connection, Folder},
    listener::{Limits, Listener},
    postmaster::is_postmaster,
    read::Received,
    write::automatic,
};

pub struct Check {
    pub probes: Arc<Probes>,
    pub relay: ServerUrl,
    pub listen: Option<(TcpListener, Option<TlsAcceptor>)>,
    pub mailbox: Option<ServerUrl>,
    /// Whether the caller takes posts over HTTP, and gives them to the probes.
    pub takes_posts: bool,
    /// How long the mail may take to come back.
    pub wait: Duration,
}

/// Takes the test mails, and asks for any other to be sent again when the server is running.
pub struct Probes {
    own: OwnAddress,
    mark: String,
    arrived: Mutex<Vec<Received>>,
}

impl Probes {
    pub fn new(own: OwnAddress) -> Self {
        Self { own, mark: format!("{:016x}", rand::random::<u64>()), arrived: Mutex::default() }
    }
}

impl Inbox for Probes {
    fn accepts(&self, recipient: &str) -> bool {
        self.own.tag_of(recipient).is_some() || is_postmaster(&self.own, recipient)
    }

    async fn receive(&self, delivery: Delivery) -> Result<Fate, TryLater> {
        let probe =
            Received::parse(&delivery.raw).filter(|mail| mail.subject.ends_with(&self.mark));
        self.arrived.lock().push(probe.ok_or(TryLater("only a test is running".into()))?);
        Ok(Fate::Handled)
    }
}

impl Check {
    /// Tells of each step that `passed`. The error is the one that did not, and what to look at.
    pub async fn run(self, passed: impl Fn(&str)) -> Result<(), String> {
        let Self { probes, relay, listen, mailbox, takes_posts, wait } = self;
        let (own, mark) = (probes.own.clone(), probes.mark.clone());
        let stop = CancellationToken::new();
        let _stop_at_the_end = stop.clone().drop_guard();
        let comes_back = listen.is_some() || mailbox.is_some() || takes_posts;

        if let Some((socket, tls)) = listen {
            let address = socket.local_addr().map_err(|error| error.to_string())?;
            let listener =
                Listener::new(probes.clone(), own.address().domain(), tls, Limits::default());
            tokio::spawn(listener.serve(socket, stop));
            passed(&format!("listening on {address}"));
        }
        let mut watch = None;
        if let Some(url) = &mailbox {
            let watching =
                watch.insert(Watch::begin(url).await.map_err(|error| error.to_string())?);
            let names: Vec<&str> = watching.ends.iter().map(|(folder, _)| &*folder.name).collect();
            passed(&format!("signed in to the mailbox at {url}: {}", names.join(", ")));
        }

        let recipients: Vec<Mailbox> =
            [own.mailbox().clone()].into_iter().chain(own.tagged(&mark)).collect();
        let (relay_name, relay) = (relay.to_string(), Relay::new(relay));
        for (number, to) in recipients.iter().enumerate() {
            let mail = automatic(&own, to.clone(), false)
                .subject(format!("Sealpost test {number} {mark}"))
                .message_id(Some(format!("<{mark}.{number}@{}>", own.address().domain())))
                .body("This mail tests the way round. It can be deleted.\n".to_owned());
            let mail = mail.map_err(|error| error.to_string())?.formatted();
            relay.send(own.address(), &to.email, &mail).await.map_err(|error| error.to_string())?;
            passed(&format!("the relay at {relay_name} took a mail to {}", to.email));
        }
        if !comes_back {
            return Err("nothing receives mail here: give --smtp-listen, --imap-url or \
                        --inbound-secret"
                .into());
        }

        let began = Instant::now();
        while probes.arrived.lock().len() < recipients.len() && began.elapsed() < wait {
            tokio::time::sleep(Duration::from_millis(if watch.is_some() { 500 } else { 20 })).await;
            if let Some(watch) = &mut watch {
                watch.look(&probes, &passed).await.map_err(|error| error.to_string())?;
            }
        }
        let arrived = probes.arrived.lock();
        judge(&arrived, &recipients, &mark, wait, passed)
    }
}

fn judge(
    arrived: &[Received],
    recipients: &[Mailbox],
    mark: &str,
    wait: Duration,
    passed: impl Fn(&str),
) -> Result<(), String> {
    let advice = [
        "Check the domain's MX record, the route from the mail server or the inbound service, and \
         the relay's log",
        "If this mailbox cannot take + addresses, use --plus-addresses off",
    ];
    for (number, (to, advice)) in recipients.iter().zip(advice).enumerate() {
        if !arrived.iter().any(|mail| mail.subject.ends_with(&format!(" {number} {mark}"))) {
            return Err(format!(
                "the mail to {} did not arrive in {} s. {advice}",
                to.email,
                wait.as_secs()
            ));
        }
        passed(&format!("the mail to {} arrived", to.email));
    }
    let keeps_ids =
        arrived.iter().all(|mail| mail.message_id.as_ref().is_some_and(|id| id.contains(mark)));
    match (keeps_ids, recipients.len()) {
        (true, _) => passed("the relay keeps our Message-ID"),
        (false, 2) => {
            passed("the relay replaces our Message-ID, so replies are known by their + address")
        }
        (false, _) => {
            return Err(
                "the relay replaces our Message-ID and + addresses are off, so every reply \
                        would need confirming. Use another relay, or --plus-addresses on"
                    .into(),
            );
        }
    }
    Ok(())
}

/// A mailbox, and where each of its folders ended before the test.
struct Watch {
    connection: Connection,
    ends: Vec<(Folder, u32)>,
}

impl Watch {
    async fn begin(url: &ServerUrl) -> Result<Self, imap::ImapError> {
        let mut connection = Connection::open(url, imap::POLL).await?;
        let mut ends = Vec::new();
        for folder in
            connection.folders().await?.into_iter().filter(|folder| folder.role.receives())
        {
            let end = connection.select(&folder.name).await?.next_uid;
            ends.push((folder, end));
        }
        Ok(Self { connection, ends })
    }

    async fn look(
        &mut self,
        probes: &Probes,
        passed: impl Fn(&str),
    ) -> Result<(), imap::ImapError> {
        for (folder, end) in &mut self.ends {
            self.connection.select(&folder.name).await?;
            for uid in self.connection.uids_from(*end).await? {
                *end = uid.saturating_add(1);
                let raw = match self.connection.fetch(uid).await {
                    Ok(raw) => raw,
                    Err(error) if self.connection.uids_from(uid).await?.contains(&uid) => {
                        return Err(error);
                    }
                    // A running server has handled and deleted it meanwhile.
                    Err(_) => continue,
                };
                if probes.receive(raw.into()).await.is_ok() {
                    self.connection.delete(&[uid], folder.role).await?;
                    passed(&format!("found a test mail in {}, and deleted it", folder.name));
                }
            }
        }
        Ok(())
    }
}
