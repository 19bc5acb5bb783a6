//! One player of one game, who keeps their own count of their time.

use jiff::{SignedDuration, Timestamp};
use rand::{RngExt, seq::IndexedRandom};
use sealpost::{
    seal::{Opening, Salt},
    store::TokenKind,
    table::{Command, PlayerId, View},
};
use serde_json::json;

use super::{any_span, count, faults::Fault, world::World};
use crate::mail::office::Sent;

/// What a careful player leaves on their clock, for the hiccups that nobody gets back.
const MARGIN: SignedDuration = SignedDuration::from_mins(5);
/// When all works, a turn's mail leaves within this.
pub const LONGEST_NOTICE: SignedDuration = SignedDuration::from_mins(62);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Habit {
    /// Has no address, and sees at once that it is their turn.
    Site,
    /// The same, and holds their own secret.
    Holder,
    /// Knows only what mail tells them, and answers by mail.
    Mail,
}

pub struct Player {
    pub id: PlayerId,
    pub handle: String,
    pub token: String,
    pub habit: Habit,
    /// How many more answers they give before they resign, or else fall silent.
    pub answers_left: u32,
    pub falls_silent: bool,
    /// What is in their bank, by their own count.
    pub bank: Option<SignedDuration>,
    pub wait: Option<Wait>,
    /// The game actions that they have sent.
    pub actions: Vec<String>,
    slip: Option<Opening>,
}

/// One time that a player is awaited.
pub struct Wait {
    /// Tells it from the next.
    pub key: WaitKey,
    pub since: Option<Timestamp>,
    pub began_at: SignedDuration,
    /// The time that they have, by their own count.
    pub allowed: SignedDuration,
    /// The same by the server's, which is more if their bank got time back.
    pub granted: SignedDuration,
    pub is_told: bool,
    pub notice: Option<Sent>,
    /// The time since they were told in which they could have answered.
    pub used: SignedDuration,
    /// The part of that in which nothing at all was wrong.
    pub calm: SignedDuration,
    pub answer: Answer,
}

/// The number of steps in the game, and whether the player must seal or may act.
pub type WaitKey = (usize, bool, bool);

pub enum Answer {
    Never,
    /// It will be sent once the player has used this much time, or at this true time if sooner.
    Planned {
        used: SignedDuration,
        at: SignedDuration,
    },
    /// The player's mail server has it, and tries again at this true time.
    Queued {
        raw: String,
        at: SignedDuration,
    },
    Sent,
}

impl Player {
    pub async fn join(world: &World, handle: String, habit: Habit) -> Self {
        let email =
            (habit == Habit::Mail).then(|| format!("{handle}@example.org").parse().unwrap());
        let id = world.observer.add_player(&handle, email.as_ref()).await.unwrap();
        let token = world.observer.issue_token(id, TokenKind::Api, "").await.unwrap().0;
        let (bank, wait, actions, slip) = (None, None, Vec::new(), None);
        let (answers_left, falls_silent) = (0, false);
        Self { id, handle, token, habit, answers_left, falls_silent, bank, wait, actions, slip }
    }

    pub fn begin_wait(
        &mut self,
        world: &mut World,
        key: WaitKey,
        allowed: SignedDuration,
        granted: SignedDuration,
    ) {
        let spare = (allowed - MARGIN).max(SignedDuration::ZERO);
        let used = match world.rng.random_bool(0.5) {
            true => spare,
            false => SignedDuration::from_secs(world.rng.random_range(0..=spare.as_secs())),
        };
        let answer = match self.falls_silent && self.answers_left == 0 {
            true => Answer::Never,
            false => Answer::Planned { used, at: SignedDuration::MAX },
        };
        self.wait = Some(Wait {
            key,
            since: None,
            began_at: world.elapsed,
            allowed,
            granted,
            is_told: false,
            notice: None,
            used: SignedDuration::ZERO,
            calm: SignedDuration::ZERO,
            answer,
        });
        if self.habit != Habit::Mail {
            self.tell(world, None);
        }
    }

    pub fn tell(&mut self, world: &mut World, notice: Option<Sent>) {
        let Some(wait) = self.wait.as_mut().filter(|wait| !wait.is_told) else { return };
        (wait.is_told, wait.notice) = (true, notice);
        // Half of them know of no outage, and so answer in the middle of one.
        if let Answer::Planned { used, at } = &mut wait.answer
            && world.rng.random()
        {
            *at = world.elapsed + *used;
        }
        world.note(format!(
            "{} is told, and has {:#} of {:#}",
            self.handle, wait.allowed, wait.granted
        ));
    }

    /// Counts a step that is about to pass.
    pub fn count_time(&mut self, world: &World, step: SignedDuration) {
        let Some(wait) = self.wait.as_mut().filter(|wait| wait.is_told) else { return };
        let lies_unread = matches!(wait.answer, Answer::Sent)
            && world.has(|fault| matches!(fault, Fault::Imap(_)));
        if !world.is_down() && !lies_unread {
            wait.used += step;
        }
        if world.calm().is_some() {
            wait.calm += step;
        }
    }

    /// How long it is until they do something, if nothing changes.
    pub fn next_step(&self, world: &World) -> Option<SignedDuration> {
        let wait = self.wait.as_ref().filter(|wait| wait.is_told)?;
        match wait.answer {
            Answer::Planned { used, at } => {
                let by_count = (!world.is_down()).then(|| used - wait.used);
                by_count.into_iter().chain([at - world.elapsed]).min()
            }
            Answer::Queued { at, .. } => Some(at - world.elapsed),
            Answer::Never | Answer::Sent => None,
        }
    }

    /// Answers, or tries again to, if it is time.
    pub async fn act(&mut self, world: &mut World, view: &View) {
        if self.next_step(world).is_none_or(|step| step.is_positive()) {
            return;
        }
        let mut wait = self.wait.take().unwrap();
        wait.answer = match (wait.answer, &wait.notice) {
            (Answer::Queued { raw, .. }, _) => mail(world, raw, wait.allowed).await,
            (_, Some(notice)) => {
                let text = self.choose(world, view);
                self.has_answered(world, view, &text);
                mail(world, notice.reply(&text).raw(), wait.allowed).await
            }
            (_, None) => self.post(world, view, wait.used).await,
        };
        self.wait = Some(wait);
    }

    async fn post(&mut self, world: &mut World, view: &View, used: SignedDuration) -> Answer {
        let when_it_is_back = Answer::Planned { used, at: SignedDuration::MAX };
        let Some(client) = world.any_client(&self.token) else { return when_it_is_back };
        let text = self.choose(world, view);
        let body = json!({"turn": view.turn(), "text": text});
        let answer = client.post(&format!("/games/{}/commands", view.id()), body).await;
        if world.is_down() {
            answer.refused(503);
            count(&mut world.tally, "answers that got 503");
            return when_it_is_back;
        }
        self.has_answered(world, view, &text);
        answer.ok();
        Answer::Sent
    }

    fn has_answered(&mut self, world: &mut World, view: &View, text: &str) {
        world.note(format!("{} sends {text}", self.handle));
        count(&mut world.tally, &format!("answers: {:?}", self.habit));
        self.answers_left = self.answers_left.saturating_sub(1);
        if view.offers().iter().any(|offer| offer.text == text) {
            self.actions.push(text.into());
        }
    }

    fn choose(&mut self, world: &mut World, view: &View) -> String {
        if !view.wanted().is_empty() {
            return format!("open {}", self.slip.as_ref().unwrap().line());
        }
        if view.must_seal() {
            let slips = view.choices().unwrap().read("random", &mut world.rng).unwrap();
            if let Some((square, _)) = slips.iter().find(|(_, value)| value == "spy") {
                return format!("seal {square}");
            }
            let [(name, value)] = &slips[..] else { panic!("the other games have one slip") };
            if self.habit != Habit::Holder {
                return format!("seal {value}");
            }
            let (game, seat) = (view.id(), view.seat().unwrap());
            let slip = Opening::new(game, seat, name.clone(), Salt::random(), value);
            return format!("commit {name}={}", self.slip.insert(slip).commitment());
        }
        let mut offers = view.offers();
        offers.retain(|offer| !view.is_unproved(offer));
        match offers.choose(&mut world.rng).filter(|_| self.answers_left > 0) {
            Some(offer) => offer.text.to_string(),
            None => Command::Resign.keyword().into(),
        }
    }
}

/// Has a player's mail server try to hand over a mail.
async fn mail(world: &mut World, raw: String, allowed: SignedDuration) -> Answer {
    if world.deliver(&raw).await {
        return Answer::Sent;
    }
    count(&mut world.tally, "deliveries that were put off");
    let longest = longest_retry(allowed).as_secs();
    let pause = any_span(&mut world.rng, longest / 2..longest - 1);
    Answer::Queued { raw, at: world.elapsed + pause }
}

/// For how long after an outage a claim waits for mail servers to try again.
pub fn longest_retry(allowed: SignedDuration) -> SignedDuration {
    (allowed / 10).min(SignedDuration::from_hours(4))
}
