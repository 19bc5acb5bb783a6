//! The nodes, the services around them, and the true time.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sealpost::{
    mail::{Inbox, imap::Round},
    moderator::{Clock, Config, MasterKey, Moderator},
    store::{Fact, Location},
    table::clock::LONGEST_GAP,
};
use tokio_util::sync::CancellationToken;

use super::{
    Tally, count,
    faults::{self, Fault},
    node::{Node, Settings},
};
use crate::{
    app::{Client, Storage},
    mail::{
        imap_server::Mailbox,
        office::Sent,
        scripted_relay::{Refusal, ScriptedRelay},
    },
};

pub struct World {
    pub rng: StdRng,
    pub tally: Tally,
    /// The true time since the start, whatever the system clock says.
    pub elapsed: SignedDuration,
    /// When the last fault ended.
    mended_at: SignedDuration,
    /// Each fault of the moment by its name, with the time when it ends.
    faults: BTreeMap<&'static str, (Fault, SignedDuration)>,
    next_fault_at: SignedDuration,
    /// Looks at games for the checks. It does no work, and no fault stops it.
    pub observer: Moderator,
    pub nodes: [Option<Node>; 2],
    pub relay: ScriptedRelay,
    mailbox: Mailbox,
    is_mailbox_read: bool,
    client: Client,
    settings: Settings,
    storage: Storage,
    seed: u64,
    journal: Vec<String>,
}

impl World {
    /// Mail comes in by IMAP under an even seed, and is delivered to the nodes under an odd one.
    pub async fn new(seed: u64) -> Self {
        let (storage, relay, mailbox) =
            (Storage::new().await, ScriptedRelay::start().await, Mailbox::start().await);
        let file = || Location::Sqlite(storage.folder().join("sealpost.db"));
        let settings = Settings {
            database: storage.database_url.clone().map_or_else(file, Location::Postgres),
            key: MasterKey::random(),
            config: Config {
                public_url: "http://club.test".parse().unwrap(),
                rate_limits: false,
                open_sign_up: true,
                reads_mailbox: seed.is_multiple_of(2),
                takes_deliveries: !seed.is_multiple_of(2),
                clock: Clock::stopped_at("2030-01-01T00:00:00Z".parse().unwrap()),
            },
            relay_url: relay.url.clone(),
            mailbox_url: mailbox.url.clone(),
        };
        let mut rng = StdRng::seed_from_u64(seed);
        Self {
            tally: Tally::new(),
            elapsed: SignedDuration::ZERO,
            mended_at: SignedDuration::ZERO,
            faults: BTreeMap::new(),
            next_fault_at: faults::interval(&mut rng),
            observer: settings.moderator().await,
            nodes: [Some(Node::start(&settings).await), Some(Node::start(&settings).await)],
            is_mailbox_read: true,
            client: Client::new(""),
            journal: Vec::new(),
            rng,
            relay,
            mailbox,
            settings,
            storage,
            seed,
        }
    }

    /// Adds to what is printed if a check fails.
    pub fn note(&mut self, event: String) {
        self.journal.push(format!("{:#} ({}): {event}", self.elapsed, self.observer.now()));
    }

    pub fn reads_mailbox(&self) -> bool {
        self.settings.config.reads_mailbox
    }

    pub fn has(&self, is_wanted: impl Fn(Fault) -> bool) -> bool {
        self.faults.values().any(|&(fault, _)| is_wanted(fault))
    }

    /// Whether no move can be made.
    pub fn is_down(&self) -> bool {
        self.running().is_empty() || self.has(|fault| fault == Fault::FailedWrites)
    }

    /// For how long everything has worked, if it does.
    pub fn calm(&self) -> Option<SignedDuration> {
        self.faults.is_empty().then(|| self.elapsed - self.mended_at)
    }

    /// The places of the nodes that answer.
    fn running(&self) -> Vec<usize> {
        let is_frozen = self.has(|fault| fault == Fault::Freeze);
        (0..self.nodes.len()).filter(|&place| self.nodes[place].is_some() && !is_frozen).collect()
    }

    fn any_node(&mut self) -> Option<&mut Node> {
        let place = *self.running().choose(&mut self.rng)?;
        self.nodes[place].as_mut()
    }

    /// The holder of a token, at each node that answers.
    pub fn clients(&self, token: &str) -> Vec<Client> {
        let urls = self.running().into_iter().map(|place| &self.nodes[place].as_ref().unwrap().url);
        urls.map(|url| Client {
            url: url.clone(),
            token: Some(token.into()),
            ..self.client.clone()
        })
        .collect()
    }

    pub fn any_client(&mut self, token: &str) -> Option<Client> {
        self.clients(token).choose(&mut self.rng).cloned()
    }

    /// Hands a player's mail over, and says whether it was taken.
    pub async fn deliver(&mut self, raw: &str) -> bool {
        if self.reads_mailbox() {
            self.mailbox.add(["INBOX", "Unwanted"].choose(&mut self.rng).unwrap(), raw);
            return true;
        }
        let Some(node) = self.any_node() else { return false };
        node.post.receive(raw.as_bytes().to_vec().into()).await.is_ok()
    }

    /// Has the nodes read the mailbox, beat and ring timers.
    pub async fn work(&mut self) {
        self.is_mailbox_read = !self.reads_mailbox();
        let is_down = self.is_down();
        for place in self.running() {
            let node = self.nodes[place].as_mut().unwrap();
            let beat = node.moderator.beat().await;
            assert_eq!(beat.is_err(), is_down, "{beat:?}");
            if !self.is_mailbox_read {
                self.is_mailbox_read = matches!(node.reader.round().await, Ok(Round::CaughtUp));
            }
            node.moderator.ring_timers().await.ok();
        }
    }

    /// Has one node send all that is due, and gives the mails that the relay took.
    pub async fn send(&mut self) -> Vec<Sent> {
        // A sender waits for a failing database in real time.
        if !self.is_down() {
            let post = &self.any_node().unwrap().post;
            while post.send_due(&CancellationToken::new()).await.unwrap() > 0 {}
        }
        self.relay.take_mails()
    }

    /// The longest step that passes over no start or end of a fault, and leaves no mail unread
    /// that could be read.
    pub fn longest_step(&self) -> SignedDuration {
        let change_at = self.faults.values().map(|&(_, end)| end).chain([self.next_fault_at]).min();
        let is_behind = !self.is_mailbox_read
            && !self.is_down()
            && !self.has(|fault| matches!(fault, Fault::Imap(_)));
        let step = change_at.unwrap() - self.elapsed;
        if is_behind { step.min(LONGEST_GAP) } else { step }
    }

    /// Lets time pass after [`World::work`], as if that had been done all along.
    pub async fn pass(&mut self, step: SignedDuration) {
        if !self.is_down() {
            let is_read = self.is_mailbox_read && self.reads_mailbox();
            let keep_up = self.observer.write(|work| {
                work.change.set_time(Fact::AliveAt, work.now + step);
                if is_read {
                    work.change.set_time(Fact::MailboxReadAt, work.now + step);
                }
            });
            keep_up.await.unwrap();
        }
        self.settings.config.clock.advance(step);
        self.elapsed += step;
        if let Some(node) = self.any_node() {
            node.moderator.beat().await.ok();
            node.moderator.ring_timers().await.ok();
        }
    }

    /// Ends and starts the faults that are due, and gives them.
    pub async fn change_faults(&mut self) -> Vec<Fault> {
        let now = self.elapsed;
        let ended = self.faults.extract_if(.., |_, (_, end)| *end <= now);
        let mut changed: Vec<Fault> = ended.map(|(_, (fault, _))| fault).collect();
        for &fault in &changed {
            self.mended_at = now;
            self.switch(fault, false).await;
        }
        if self.next_fault_at <= now {
            self.next_fault_at = now + faults::interval(&mut self.rng);
            let fault = Fault::any(&mut self.rng);
            let applies = self.reads_mailbox() || !matches!(fault, Fault::Imap(_));
            if applies && !self.faults.contains_key(fault.name()) {
                self.faults.insert(fault.name(), (fault, now + faults::duration(&mut self.rng)));
                count(&mut self.tally, fault.name());
                self.switch(fault, true).await;
                changed.push(fault);
            }
        }
        // A node cannot start on a database that takes no writes.
        for place in 0..self.nodes.len() {
            let is_kept_down =
                |fault| [Fault::LostNode(place), Fault::FailedWrites].contains(&fault);
            if self.nodes[place].is_none() && !self.has(is_kept_down) {
                self.nodes[place] = Some(Node::start(&self.settings).await);
            }
        }
        changed
    }

    async fn switch(&mut self, fault: Fault, is_on: bool) {
        self.note(format!("{fault:?} {}", if is_on { "begins" } else { "ends" }));
        match fault {
            Fault::ClockJump(by) => {
                self.settings.config.clock.advance(if is_on { by } else { -by })
            }
            Fault::FailedWrites => self.storage.fail_writes(is_on).await,
            Fault::LostNode(place) if is_on => self.nodes[place] = None,
            Fault::Relay(step, reply) if is_on => {
                self.relay.refusals.lock().insert(0, Refusal { step, to: None, reply })
            }
            Fault::Relay(..) => self.relay.refusals.lock().retain(|refusal| refusal.to.is_some()),
            Fault::Imap(fault) => self.mailbox.set_fault(is_on.then_some(fault)),
            Fault::Freeze | Fault::LostNode(_) => {}
        }
    }

    /// Closes the database, so that a long run does not gather open files.
    pub async fn close(&mut self) {
        for moderator in self.nodes.iter().flatten().map(|node| &node.moderator) {
            moderator.store().close().await;
        }
        self.observer.store().close().await;
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.note(format!("a check fails under seed {}", self.seed));
            eprintln!("{}", self.journal.join("\n"));
        }
    }
}
