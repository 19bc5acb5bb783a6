//! A mail whose sender is known, and the one answer that it gets.

use jiff::SignedDuration;
use serde::de::DeserializeOwned;

use super::{Mail, proof::Proof, questions::Job};
use crate::{
    mail::Post,
    moderator::{About, Answer, Letter, Query, RequestId, Result, Work},
    store::{Effect, Email, FollowUp, FollowUpKey, Mark},
    table::{PlayerId, clock::DAY},
};

// Some responders look like people and answer everything. These caps on the answers in a row, about
// one game, are what ends the exchange.
const DAILY_ANSWERS_TO_NO_COMMAND: usize = 5;
const HOURLY_ANSWERS_WITHOUT_A_MOVE: usize = 60;

#[derive(Clone)]
pub struct Errand<'a> {
    pub(super) mail: &'a Mail,
    pub proof: &'a Proof,
    pub player: PlayerId,
    /// The turn that its commands are for.
    pub turn: Option<u32>,
    pub confirms: Option<RequestId>,
    /// An address to remember as the player's.
    pub alias: Option<Email>,
    /// The answer so far.
    pub answer: Answer,
    /// What the answer asks about.
    pub question: Vec<Job>,
    /// What the answer's question and letter are kept under.
    pub mark: Mark,
    /// What it uses up, of the mail that it answers.
    uses: Vec<FollowUpKey>,
}

/// A mail's `Message-ID`, if it is safe to repeat in the headers of an answer.
pub fn answerable_id(id: Option<String>) -> Option<String> {
    id.filter(|id| {
        id.len() <= 200 && id.bytes().all(|c| c.is_ascii_graphic() && !b"<>".contains(&c))
    })
}

impl<'a> Errand<'a> {
    pub(super) fn new(mail: &'a Mail, proof: &'a Proof, player: PlayerId) -> Self {
        let in_reply_to = answerable_id(mail.message_id.clone());
        let answer = Answer { about: proof.about, in_reply_to, ..Answer::default() };
        let (confirms, alias, question, uses) = Default::default();
        Self {
            mail,
            proof,
            player,
            turn: proof.turn,
            confirms,
            alias,
            answer,
            question,
            mark: Mark::random(),
            uses,
        }
    }

    fn key_of_answered(&self, kind: FollowUp) -> Option<FollowUpKey> {
        self.proof.mark.map(|mark| FollowUpKey { player: self.player, kind, mark })
    }

    pub fn use_answered(&mut self, kind: FollowUp) {
        self.uses.extend(self.key_of_answered(kind));
    }
}

impl Post {
    /// Makes a player of an address that has proved itself and has none.
    pub(super) async fn errand<'a>(&self, mail: &'a Mail, proof: &'a Proof) -> Result<Errand<'a>> {
        let player = match proof.player() {
            Some(player) => player,
            None => {
                let mut work = self.moderator.work();
                let player = self.moderator.stage_player_for(&mut work, &proof.mailed)?;
                self.moderator.commit(work).await.map(|()| player)?
            }
        };
        Ok(Errand::new(mail, proof, player))
    }

    /// The question or the letter of the mail that is answered.
    pub(super) async fn answered<T: DeserializeOwned>(
        &self,
        errand: &Errand<'_>,
        kind: FollowUp,
    ) -> Result<Option<T>> {
        match errand.key_of_answered(kind) {
            Some(key) => self.moderator.follow_up(key).await,
            None => Ok(None),
        }
    }

    pub(super) async fn refuse(
        &self,
        mut errand: Errand<'_>,
        effect: Effect,
        why: String,
    ) -> Result<()> {
        errand.answer.refused = true;
        errand.uses.clear();
        self.reply_only(&errand, effect, vec![why]).await
    }

    /// Refuses a mail that may be meant for some game. If it names none, the answer lists them.
    pub(super) async fn explain(
        &self,
        mut errand: Errand<'_>,
        effect: Effect,
        why: String,
    ) -> Result<()> {
        if errand.answer.about == About::Nothing {
            errand.answer.queries = vec![Query::Games];
        }
        self.refuse(errand, effect, why).await
    }

    /// Answers a mail, and does nothing else.
    pub(super) async fn reply_only(
        &self,
        errand: &Errand<'_>,
        effect: Effect,
        said: Vec<String>,
    ) -> Result<()> {
        if !self.may_answer(errand, effect).await? {
            return Ok(());
        }
        let mut work = self.moderator.work();
        work.said = said;
        self.conclude(errand, &mut work, effect);
        self.post_answer(errand, &mut work, errand.answer.about);
        self.moderator.commit(work).await
    }

    /// Queues the answer, which says what `work` has said, in place of any notice of the same game.
    pub(super) fn post_answer(&self, errand: &Errand<'_>, work: &mut Work, about: About) {
        let mut answer = Answer { about, said: work.said.clone(), ..errand.answer.clone() };
        answer
            .said
            .extend(errand.proof.news.iter().filter(|news| !work.said.contains(news)).cloned());
        // A reply to it would be about another game than the letter is.
        answer.letter.take_if(|_| about != errand.proof.about);
        answer.question = errand.question.iter().flat_map(Job::shown).collect();

        let key = |kind| FollowUpKey { player: errand.player, kind, mark: errand.mark };
        if !errand.question.is_empty() {
            self.moderator.stage_follow_up(
                work,
                key(FollowUp::Question),
                about.game(),
                &errand.question,
            );
            answer.mark = Some(errand.mark);
        }
        if let Some(letter) = &answer.letter {
            self.moderator.stage_follow_up(work, key(FollowUp::Letter), about.game(), letter);
            answer.mark = Some(errand.mark);
        }
        work.post(Some(errand.player), Letter::Answer(answer.into()));
    }

    /// Stages what a known sender's mail settles, whether or not its commands are done.
    pub(super) fn conclude(&self, errand: &Errand<'_>, work: &mut Work, effect: Effect) {
        let Errand { mail, proof, confirms, .. } = errand;
        match confirms {
            Some(request) => {
                work.change.use_request(request.0);
                work.change.note_mail(
                    &mail.id,
                    &self.asks_of(&proof.mailed),
                    Effect::Progress,
                    work.now,
                );
            }
            None => work.change.note_mail(&mail.id, &self.thread(errand), effect, work.now),
        }
        errand.uses.iter().for_each(|&key| work.change.use_follow_up(key));
        if proof.addresses.iter().any(|address| address.email == proof.mailed && !address.confirmed)
        {
            work.change.confirm_address(&proof.mailed);
        }
        if let Some(main) = proof.main().filter(|main| main.email == mail.from) {
            work.change.clear_bounces(main.player);
        }
    }

    pub(super) async fn may_answer(&self, errand: &Errand<'_>, effect: Effect) -> Result<bool> {
        self.is_under_cap(&self.thread(errand), effect).await
    }

    pub(super) async fn is_under_cap(&self, thread: &[u8], effect: Effect) -> Result<bool> {
        let (cap, span) = match effect {
            Effect::Progress => return Ok(true),
            Effect::Other => (HOURLY_ANSWERS_WITHOUT_A_MOVE, SignedDuration::from_hours(1)),
            Effect::None => (DAILY_ANSWERS_TO_NO_COMMAND, DAY),
        };
        let since = self.moderator.now() - span;
        Ok(self.moderator.store().mails_in_a_row(thread, effect, since).await? < cap)
    }

    fn thread(&self, errand: &Errand<'_>) -> [u8; 32] {
        let about = match &errand.proof.about {
            About::Game(id) | About::Event(id) => id.as_str(),
            About::Nothing => "",
        };
        self.moderator.keys().mac("thread", &[&errand.player.0.to_be_bytes(), about.as_bytes()])
    }
}
