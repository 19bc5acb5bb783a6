//! Acts on a post once, however often it comes, and gives each repeat the first answer.
//!
//! The post's id is stored in the first commit that it makes, so no node can act on it again. Its
//! answer is stored next, before it is sent. A post that changes nothing is remembered only in memory.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use data_encoding::HEXLOWER;
use jiff::{SignedDuration, Timestamp};
use quick_cache::{Weighter, sync::Cache};

use super::{
    Error, Moderator, Result,
    budgets::{Budget, Need},
};
use crate::{store::Change, table::PlayerId};

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const CACHE_BYTES: u64 = 8 << 20;
/// How often, and how long apart, a repeat looks for the answer that another node is about to store.
const LOOKS: u32 = 100;
const PAUSE: Duration = Duration::from_millis(50);
/// An answer up to this long is a redirect or a token. A longer one may show a game.
const SHORT_ANSWER: usize = 1024;
const LONG_BLOCK: usize = 16 << 10;

/// A post that may come again.
#[derive(Clone, Copy)]
pub struct Repeatable {
    id: [u8; 32],
    body: [u8; 32],
    sender: Option<PlayerId>,
}

/// What a door answered, in its own encoding.
pub struct FirstAnswer {
    pub bytes: Vec<u8>,
    /// If not, it only says to try again later, and a repeat is that try.
    pub is_final: bool,
}

#[derive(Clone)]
struct Remembered {
    body: [u8; 32],
    answer: Arc<[u8]>,
    at: Timestamp,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<[u8; 32], Remembered> for ByBytes {
    fn weight(&self, _: &[u8; 32], remembered: &Remembered) -> u64 {
        remembered.answer.len() as u64 + 200
    }
}

pub(super) struct Repeats(Cache<[u8; 32], Remembered, ByBytes>);

impl Repeats {
    pub fn new() -> Self {
        Self(Cache::with_weighter(1000, CACHE_BYTES, ByBytes))
    }
}

/// The post that a task is acting on.
pub(super) struct PostInHand {
    post: Repeatable,
    is_stored: AtomicBool,
}

tokio::task_local! {
    static IN_HAND: Option<Arc<PostInHand>>;
}

impl PostInHand {
    /// Adds the id of this task's post to `change`, if it has a post whose id is not stored yet.
    pub fn add_to(change: &mut Change, now: Timestamp) -> Option<Arc<Self>> {
        let in_hand = IN_HAND.try_with(Clone::clone).ok()??;
        (!in_hand.is_stored.load(Ordering::SeqCst)).then(|| {
            change.note_post(&in_hand.post.id, &in_hand.post.body, now + LIFETIME);
            in_hand
        })
    }

    pub fn note_stored(&self) {
        self.is_stored.store(true, Ordering::SeqCst);
    }

    /// Runs work that a post sets off, but that is no part of what it asked for.
    pub async fn apart<T>(work: impl Future<Output = T>) -> T {
        IN_HAND.scope(None, work).await
    }
}

impl Moderator {
    /// Two posts are the same if their `identity` is. The second must then have the same `body`.
    pub fn repeatable(
        &self,
        sender: Option<PlayerId>,
        identity: &[&[u8]],
        body: &[u8],
    ) -> Repeatable {
        let (id, body) = (self.keys.mac("post", identity), self.keys.mac("post body", &[body]));
        Repeatable { id, body, sender }
    }

    /// Gives the first answer to `post`, and runs `act` for it if there is none. Do not drop this
    /// when the client goes away: its repeat will need the answer.
    pub async fn answer_once(
        &self,
        post: Repeatable,
        act: impl Future<Output = FirstAnswer>,
    ) -> Result<Arc<[u8]>> {
        let (cache, now) = (&self.repeats.0, self.now());
        cache.remove_if(&post.id, |remembered| remembered.at + LIFETIME <= now);
        // A repeat on this node waits here while the first is acted on.
        let alone = match cache.get_value_or_guard_async(&post.id).await {
            Ok(first) => return check_body(&first.body, &post).map(|()| first.answer),
            Err(alone) => alone,
        };
        if let Some(stored) = self.stored_answer(&post).await? {
            return Ok(stored.bytes.into());
        }
        let FirstAnswer { bytes, is_final } = self.act_and_store(post, act).await?;
        let answer: Arc<[u8]> = bytes.into();
        if is_final {
            alone.insert(Remembered { body: post.body, answer: answer.clone(), at: now }).ok();
        }
        Ok(answer)
    }

    async fn act_and_store(
        &self,
        post: Repeatable,
        act: impl Future<Output = FirstAnswer>,
    ) -> Result<FirstAnswer> {
        let budgets = [Budget::Answers(post.sender), Budget::AnswersOfAll];
        if budgets.iter().any(|&budget| self.refilled_at(budget, Need::Essential).is_some()) {
            return Ok(act.await);
        }
        let in_hand = Arc::new(PostInHand { post, is_stored: false.into() });
        let answer = IN_HAND.scope(Some(in_hand.clone()), act).await;
        if !in_hand.is_stored.load(Ordering::SeqCst) {
            // It may have been refused only because another node has acted on it meanwhile.
            return Ok(self.stored_answer(&post).await?.unwrap_or(answer));
        }
        if answer.is_final {
            let sealed = self.seal_answer(&post, &answer.bytes);
            budgets.iter().for_each(|&budget| self.spend(budget, sealed.len()));
            if let Err(error) = self.write(|work| work.change.set_answer(&post.id, sealed)).await {
                tracing::warn!(%error, "an answer could not be stored; only this node can repeat it");
            }
        }
        Ok(answer)
    }

    async fn stored_answer(&self, post: &Repeatable) -> Result<Option<FirstAnswer>> {
        for _ in 0..LOOKS {
            let Some(stored) = self.store.answer(&post.id).await? else { return Ok(None) };
            check_body(&stored.body, post)?;
            if let Some(bytes) = self.keys.decrypt(&place(post), stored.sealed) {
                return Ok(Some(FirstAnswer { bytes, is_final: true }));
            }
            tokio::time::sleep(PAUSE).await;
        }
        Err(Error::Untimely(
            "That was done already, but its answer was lost. Look at how things stand now.".into(),
        ))
    }

    /// A view's length depends on its reader's secret, so it is padded to a block of random size.
    fn seal_answer(&self, post: &Repeatable, answer: &[u8]) -> Vec<u8> {
        let block = match answer.len() < SHORT_ANSWER {
            true => SHORT_ANSWER,
            false => rand::random_range(LONG_BLOCK..2 * LONG_BLOCK),
        };
        self.keys.encrypt(&place(post), answer, block)
    }
}

fn place(post: &Repeatable) -> String {
    format!("answer {}", HEXLOWER.encode(&post.id))
}

fn check_body(first: &[u8], post: &Repeatable) -> Result<()> {
    if first != post.body {
        let why = "That Idempotency-Key was used with another body. Give each request its own key.";
        return Err(Error::Invalid(why.into()));
    }
    Ok(())
}
