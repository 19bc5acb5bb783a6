//! Live updates: telling whoever is listening, on any node, that a game has changed.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::{Error, Moderator, Result};
use crate::{
    seal::{GameId, Seat},
    table::{PlayerId, Status, Table},
};

const MAX_STREAMS_OF_ONE_PLAYER: usize = 200;
/// A listener that falls this far behind is dropped, and looks again when it reconnects.
const MAX_UNREAD: usize = 1024;

/// One change to a game. It holds nothing that a spectator may not see.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Update {
    #[schema(value_type = String)]
    pub id: GameId,
    pub status: Status,
    pub turn: u32,
    #[schema(value_type = Vec<String>)]
    pub waiting_for: Vec<Seat>,
    /// The length of the record. It stays the same when the change is a line of chat.
    pub lines: usize,
}

impl Update {
    pub(super) fn of(table: &Table) -> Self {
        let fold = table.fold();
        let waiting_for = fold.waiting_for().iter().collect();
        Self {
            id: table.id(),
            status: fold.status(),
            turn: fold.turn(),
            waiting_for,
            lines: fold.lines(),
        }
    }
}

/// What every node is told after a commit.
#[derive(Serialize, Deserialize)]
pub(super) enum Signal {
    /// For these players and, if `public`, for anyone watching.
    Changed { update: Arc<Update>, players: Vec<PlayerId>, public: bool },
    /// A token has stopped being good. If it was this player's, their streams end too.
    Revoked(Option<PlayerId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Game(GameId),
    Player(PlayerId),
}

struct Listener {
    number: u64,
    player: Option<PlayerId>,
    sender: mpsc::Sender<Arc<Update>>,
}

#[derive(Default)]
pub(super) struct Hub(Mutex<Listeners>);

#[derive(Default)]
struct Listeners {
    by_topic: HashMap<Topic, Vec<Listener>>,
    count: usize,
    next_number: u64,
}

impl Listeners {
    fn retain(&mut self, topic: Topic, keep: impl FnMut(&Listener) -> bool) {
        if let Some(listeners) = self.by_topic.get_mut(&topic) {
            listeners.retain(keep);
            if listeners.is_empty() {
                self.by_topic.remove(&topic);
            }
        }
    }
}

/// A stream of updates. When it ends, some may have been missed: subscribe and look again.
pub struct Subscription {
    hub: Arc<Hub>,
    topic: Topic,
    number: u64,
    receiver: mpsc::Receiver<Arc<Update>>,
}

impl Subscription {
    pub async fn next(&mut self) -> Option<Arc<Update>> {
        self.receiver.recv().await
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut listeners = self.hub.0.lock();
        listeners.count -= 1;
        listeners.retain(self.topic, |listener| listener.number != self.number);
    }
}

impl Moderator {
    /// Updates to one game. A player in it is also told of its chat.
    pub fn watch_game(&self, game: GameId, player: Option<PlayerId>) -> Result<Subscription> {
        self.subscribe(Topic::Game(game), player)
    }

    /// Updates to any of a player's games, invitations included.
    pub fn watch_player(&self, player: PlayerId) -> Result<Subscription> {
        self.subscribe(Topic::Player(player), Some(player))
    }

    pub fn open_streams(&self) -> usize {
        self.hub.0.lock().count
    }

    /// Ends every subscription.
    pub fn end_streams(&self) {
        self.hub.0.lock().by_topic.clear();
    }

    fn subscribe(&self, topic: Topic, player: Option<PlayerId>) -> Result<Subscription> {
        let mut listeners = self.hub.0.lock();
        let same = listeners.by_topic.get(&topic).map_or(0, Vec::len);
        let is_greedy = self.config.rate_limits
            && matches!(topic, Topic::Player(_))
            && same >= MAX_STREAMS_OF_ONE_PLAYER;
        if is_greedy {
            return Err(Error::TooMany {
                why: "Too many event streams are open.",
                retry_after: Duration::from_secs(30),
            });
        }
        let (sender, receiver) = mpsc::channel(MAX_UNREAD);
        let number = listeners.next_number;
        listeners.next_number += 1;
        listeners.count += 1;
        listeners.by_topic.entry(topic).or_default().push(Listener { number, player, sender });
        Ok(Subscription { hub: self.hub.clone(), topic, number, receiver })
    }

    pub(super) fn deliver(&self, signal: &Signal) {
        let mut listeners = self.hub.0.lock();
        match signal {
            Signal::Changed { update, players, public } => {
                for topic in players
                    .iter()
                    .map(|&player| Topic::Player(player))
                    .chain([Topic::Game(update.id)])
                {
                    listeners.retain(topic, |listener| {
                        let may_hear = *public
                            || listener.player.is_some_and(|player| players.contains(&player));
                        !may_hear || listener.sender.try_send(update.clone()).is_ok()
                    });
                }
            }
            Signal::Revoked(player) => {
                self.sessions.clear();
                if let Some(player) = player {
                    listeners.by_topic.remove(&Topic::Player(*player));
                }
            }
        }
    }

    /// Our copy of a game that another node has changed would only cost the next move a conflict.
    fn hear(&self, signal: &Signal) {
        if let Signal::Changed { update, public: true, .. } = signal {
            self.tables.evict(update.id);
        }
        self.deliver(signal);
    }

    /// Passes on what other nodes signal, for as long as it is polled.
    pub(super) async fn relay_signals(&self) {
        let mut is_first = true;
        loop {
            let hear = |signal: Option<&str>| match signal {
                Some(signal) => {
                    serde_json::from_str(signal).iter().for_each(|signal| self.hear(signal))
                }
                None if std::mem::take(&mut is_first) => {}
                None => {
                    self.sessions.clear();
                    self.end_streams();
                }
            };
            if let Err(error) = self.store.listen(hear).await {
                tracing::warn!(%error, "not hearing from other nodes; trying again");
            }
            is_first = false;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}
