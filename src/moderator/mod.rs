//! The moderator: loads a table, asks it to decide, commits, and only then answers.
//!
//! Every door calls the methods of [`Moderator`], and none reaches a table or the key another way.

mod account;
mod account_commands;
mod addresses;
mod answer;
mod bounces;
mod budgets;
mod chat;
mod clock;
mod custody;
mod deadlines;
mod error;
mod events;
mod export;
mod follow_ups;
mod health;
mod heartbeat;
mod house;
mod invitations;
mod invitees;
mod joining;
mod keys;
mod lanes;
mod letters;
mod limits;
mod live;
mod mail_trouble;
mod new_game;
mod orders;
mod players;
mod postage;
mod queries;
mod records;
mod rematches;
mod repeats;
mod series;
mod settings;
mod storage_budget;
mod stored;
mod table_cache;
mod tables;
mod timers;
mod vacations;
mod work;

use std::{ops::Deref, sync::Arc};

pub use addresses::{AddressRequest, RequestId};
pub use answer::{Answer, Query};
pub use chat::MAX_MESSAGE;
pub use clock::Clock;
pub use error::Error;
pub use events::{EventView, Standing as EventStanding};
use jiff::Timestamp;
pub use joining::Joining;
pub use keys::{Keys, MasterKey};
pub use lanes::PLANNED_ACTION;
pub use letters::{Cause, Letter};
pub use limits::Limit;
pub use live::{Subscription, Update};
pub use mail_trouble::MailStatus;
pub use new_game::NewGame;
pub use orders::{About, Done, Order};
pub use players::{Token, is_made_up};
pub use queries::{Page, game_path};
pub use rematches::Rematch;
pub use repeats::{FirstAnswer, Repeatable};
pub use series::{Series, Tally};
use tokio::sync::{Mutex, Notify};
use url::Url;
pub use vacations::Vacation;
pub use work::Work;

use crate::{
    record::PublicKey,
    store::{Change, Fact, Store},
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Config {
    /// The base of every link.
    pub public_url: Url,
    pub rate_limits: bool,
    /// Whether anyone may become a player, or only those whom the operator adds.
    pub open_sign_up: bool,
    /// Whether mail comes in by IMAP, so that a move may be waiting unread.
    pub reads_mailbox: bool,
    /// Whether other servers deliver mail to this one, and so retry after an outage.
    pub takes_deliveries: bool,
    pub clock: Clock,
}

/// A handle on the one moderator of a process, cheap to clone.
#[derive(Clone)]
pub struct Moderator(Arc<Shared>);

pub struct Shared {
    config: Config,
    store: Store,
    keys: Keys,
    tables: tables::Tables,
    records: records::Records,
    repeats: repeats::Repeats,
    sessions: players::Sessions,
    house: house::House,
    hub: Arc<live::Hub>,
    limits: limits::Limits,
    budgets: budgets::Budgets,
    health: health::Health,
    heartbeat: heartbeat::Heartbeat,
    ringing: Mutex<()>,
    /// Changes to all of a player's games go one at a time, so that moves get in between.
    wide_change: Mutex<()>,
    timers_due: Notify,
    letters_queued: Notify,
}

impl Deref for Moderator {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Moderator {
    /// Binds the database to `key` if it is new, and refuses any other key after that.
    pub async fn open(store: Store, key: &MasterKey, config: Config) -> Result<Self> {
        let keys = Keys::derive(key);
        if store.fact::<String>(Fact::KeyFingerprint).await?.is_none() {
            let mut change = Change::default();
            change.establish(Fact::KeyFingerprint, keys.fingerprint());
            store.commit(change).await?;
        }
        if store.fact::<String>(Fact::KeyFingerprint).await?.as_deref() != Some(keys.fingerprint())
        {
            return Err(Error::WrongKey);
        }
        Ok(Self(Arc::new(Shared {
            limits: limits::Limits::new(config.rate_limits),
            config,
            store,
            keys,
            tables: tables::Tables::new(),
            records: records::Records::new(),
            repeats: repeats::Repeats::new(),
            sessions: players::Sessions::new(),
            house: house::House::new(),
            hub: Arc::default(),
            health: health::Health::default(),
            heartbeat: heartbeat::Heartbeat::default(),
            budgets: budgets::Budgets::default(),
            ringing: Mutex::default(),
            wide_change: Mutex::default(),
            timers_due: Notify::new(),
            letters_queued: Notify::new(),
        })))
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    pub fn public_key(&self) -> PublicKey {
        self.keys.signer.public_key()
    }

    pub fn now(&self) -> Timestamp {
        self.config.clock.now()
    }

    /// The public address of a path that begins with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.config.public_url.as_str().trim_end_matches('/'))
    }

    /// Whether links work only on this machine.
    pub fn is_local(&self) -> bool {
        match self.config.public_url.host() {
            Some(url::Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(url::Host::Ipv4(ip)) => ip.is_loopback(),
            Some(url::Host::Ipv6(ip)) => ip.is_loopback(),
            None => true,
        }
    }
}
