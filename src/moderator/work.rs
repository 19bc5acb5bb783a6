//! One piece of work: everything that commits together, and what follows once it has.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::{
    Cause, Error, Letter, Moderator, Result,
    letters::Outgoing,
    live::{Signal, Update},
    repeats::PostInHand,
    storage_budget::{Author, OVERHEAD_OF_GAME},
    stored::{opening_name, plans_name},
    tables::Live,
    vacations::NewVacation,
};
use crate::{
    record::Handle,
    seal::{GameId, Seat, Seats},
    store::{Awaited, Change, GameRow, Timer},
    table::{Alarm, Decision, Fold, PlayerId, Status, Table, clock::Moment},
};

/// A timer that has just rung is left alone for this long, however little time a seat has.
const LEAST_REST: SignedDuration = SignedDuration::from_secs(1);

pub struct Work {
    pub change: Change,
    /// What was done, in sentences for whoever asked.
    pub said: Vec<String>,
    pub now: Timestamp,
    letters: Vec<Outgoing>,
    signals: Vec<Signal>,
    /// The games that it changes, each as it will be if that can be told without loading it.
    games: Vec<(GameId, Option<Arc<Live>>)>,
    pub(super) wakes_timers: bool,
    /// The handle that its author is taking, which is theirs in any record that it begins or joins.
    pub(super) new_handle: Option<Handle>,
    /// Its author's vacation, if it changes that.
    pub(super) new_vacation: Option<NewVacation>,
    pub(super) author: Option<Author>,
    /// The bytes that it adds to the database.
    pub(super) stored: usize,
    turns: u32,
}

impl Work {
    /// Queues a letter for a player, or for the address that it names.
    pub fn post(&mut self, to: Option<PlayerId>, letter: Letter) {
        self.letters.push(Outgoing { to, letter, awaited: None });
    }

    pub(super) fn changes(&self, game: GameId) -> bool {
        self.games.iter().any(|&(id, _)| id == game)
    }

    pub(super) fn say(&mut self, sentence: impl Into<String>) {
        self.said.push(sentence.into());
    }

    pub(super) fn signal(&mut self, signal: Signal) {
        self.signals.push(signal);
    }

    /// Queues a notice for each of `seats` that has an address and is not getting one already.
    pub(super) fn notify(&mut self, live: &Live, seats: Seats, cause: Cause) {
        let game = live.table.id();
        for (&seat, sitter) in live.table.sitters() {
            let is_same = |outgoing: &Outgoing| matches!(outgoing.letter, Letter::Notice { game: g, seat: s, .. } if (g, s) == (game, seat));
            if seats.contains(seat)
                && live.row.reachable.contains(seat)
                && !self.letters.iter().any(is_same)
            {
                let since = match cause {
                    Cause::Invited | Cause::Awaited => live.table.clocks().since(seat),
                    Cause::Closing => live.table.clocks().warned_at(),
                    _ => None,
                };
                self.letters.push(Outgoing {
                    to: Some(sitter.player),
                    letter: Letter::Notice { game, seat, cause },
                    awaited: since.map(|since| Awaited { game, seat, since }),
                });
            }
        }
    }

    /// Tells each seat what a change from `before` means for it.
    fn notify_of_change(&mut self, before: Option<&Fold>, live: &Live, offered: Seats) {
        let fold = live.table.fold();
        let joined: Seats = fold.joined().keys().copied().collect();
        if fold.status() == Status::Finished {
            return self.notify(live, joined, Cause::Finished);
        }
        let awaited = fold.awaited_after(before.map_or(0, Fold::lines));
        self.notify(live, awaited.minus(joined), Cause::Invited);
        self.notify(live, awaited, Cause::Awaited);
        if fold.status() == Status::Playing
            && before.is_none_or(|before| before.status() != Status::Playing)
        {
            self.notify(live, fold.remaining(), Cause::Started);
        }
        let steps_before = before.map_or(0, |before| before.steps().len());
        if let Some(reply) = fold.saved_reply().filter(|reply| reply.step >= steps_before) {
            self.notify(live, reply.seat.into(), Cause::Replied);
        }
        if !offered.is_empty() {
            self.notify(live, fold.remaining().minus(fold.offers()), Cause::Offer);
        }
    }

    /// Sets a game's timer if its next alarm is sooner, or exactly if its alarms have just `rung`.
    fn set_timer(&mut self, row: &mut GameRow, table: &Table, moment: &Moment, rung: bool) {
        let rung_at = match row.timer {
            Some(timer) if !rung => timer.rung_at,
            _ => moment.now,
        };
        let is_pending = |&(at, alarm): &(Timestamp, Alarm)| {
            at > rung_at || matches!(alarm, Alarm::House(_) | Alarm::Enforce)
        };
        let soonest = if rung { moment.now + LEAST_REST } else { Timestamp::MIN };
        let pending = table.alarms(moment).into_iter().filter(is_pending);
        let Some(due_at) = pending.map(|(at, _)| at.max(soonest)).min() else {
            return;
        };
        if rung || row.timer.is_none_or(|timer| due_at < timer.due_at) {
            let timer = Timer { due_at, rung_at };
            self.change.set_timer(table.id(), timer);
            self.wakes_timers |= self.now.duration_until(due_at) < SignedDuration::from_secs(1);
            row.timer = Some(timer);
        }
    }
}

/// How a table stood before a decision.
pub(super) enum Before<'a> {
    /// It is new.
    Nothing {
        reachable: Seats,
        /// Who invites those that have not joined.
        host: Option<PlayerId>,
    },
    Stored(&'a Live),
    /// Its alarms have been rung up to now.
    Rung(&'a Live),
}

impl Moderator {
    pub fn work(&self) -> Work {
        Work {
            change: Change::default(),
            said: Vec::new(),
            now: self.now(),
            letters: Vec::new(),
            signals: Vec::new(),
            games: Vec::new(),
            wakes_timers: false,
            new_handle: None,
            new_vacation: None,
            author: None,
            stored: 0,
            turns: 0,
        }
    }

    /// Adds to `work` all that a decision entails, and gives the table as it will be.
    pub(super) fn stage(
        &self,
        work: &mut Work,
        before: Before<'_>,
        mut decision: Decision,
    ) -> Arc<Live> {
        let (old_row, old_fold, host) = match before {
            Before::Nothing { reachable, host } => (&GameRow::new(reachable), None, host),
            Before::Stored(live) | Before::Rung(live) => (&live.row, Some(live.table.fold()), None),
        };
        let (table, change) = (&decision.table, &mut work.change);
        let (id, fold) = (table.id(), table.fold());
        let mut row = change.save_game(old_row, table, &decision.lines, &decision.moment);

        work.stored += decision.lines.len() + if old_fold.is_none() { OVERHEAD_OF_GAME } else { 0 };

        for opening in &decision.held {
            let (name, sealed) = self.seal_opening(table, opening);
            work.stored += sealed.len();
            change.hold(id, name, sealed);
        }
        for opening in &decision.released {
            change.release(id, opening_name(opening));
        }
        for (seat, plans) in decision.plans() {
            match plans.map(|plans| self.seal_plans(id, seat, plans)) {
                Some((name, sealed)) => change.hold(id, name, sealed),
                None => change.release(id, plans_name(seat)),
            }
        }
        decision.freed.iter().for_each(|seat| change.free_seat(id, seat));
        let joins = |seat: Seat| {
            fold.joined().contains_key(&seat)
                && old_fold.is_some_and(|old| !old.joined().contains_key(&seat))
        };
        for (&seat, sitter) in table.sitters() {
            if decision.seated.contains(seat) {
                change.add_seat(
                    id,
                    seat,
                    sitter,
                    host.filter(|_| !fold.joined().contains_key(&seat)),
                );
            } else if joins(seat) {
                change.join_seat(id, seat);
            }
        }
        if matches!(before, Before::Stored(old) | Before::Rung(old) if old.table.free_seat().is_some() && table.free_seat().is_none())
        {
            change.remove_challenge(id);
        }
        if fold.status() == Status::Finished {
            change.finish_game(id, fold.last_at());
        }
        work.set_timer(&mut row, table, &decision.moment, matches!(before, Before::Rung(_)));
        work.turns += fold.turn() - old_fold.map_or(0, Fold::turn);
        work.said.append(&mut decision.said);

        let live = Arc::new(Live { table: Arc::new(decision.table), row, moment: decision.moment });
        work.notify(&live, decision.restarted, Cause::Awaited);
        if decision.warns {
            work.notify(&live, live.table.fold().present(), Cause::Closing);
        }
        if !decision.freed.is_empty() {
            work.notify(&live, live.table.fold().present(), Cause::SeatFree);
        }
        if !decision.lines.is_empty() || decision.warns || !decision.freed.is_empty() {
            work.notify_of_change(old_fold, &live, decision.offered);
            let players = live.table.sitters().values().map(|sitter| sitter.player).collect();
            work.signal(Signal::Changed {
                update: Arc::new(Update::of(&live.table)),
                players,
                public: true,
            });
        }
        // A sitter comes with vacations and addresses that only a load will find.
        let has_same_sitters = decision.seated.is_empty() && decision.freed.is_empty();
        work.games.push((id, has_same_sitters.then(|| live.clone())));
        live
    }

    /// Returns once the work is on disk, and its listeners have been told.
    pub async fn commit(&self, work: Work) -> Result<()> {
        let Work {
            mut change,
            now,
            mut letters,
            signals,
            games,
            wakes_timers,
            author,
            stored,
            turns,
            ..
        } = work;
        self.put_answers_for_notices(&mut letters);
        for Outgoing { to, letter, awaited } in &letters {
            let id = letter.id();
            let sealed = self.seal_letter(&id, letter);
            change.queue_letter(id, *to, sealed, *awaited, author.map(|author| author.player), now);
        }
        if change.is_empty() {
            return Ok(());
        }
        let post = PostInHand::add_to(&mut change, now);
        if self.store.is_shared() {
            signals.iter().flat_map(serde_json::to_string).for_each(|signal| change.signal(signal));
        }

        // In a task of its own, because a handler is dropped when its client goes away.
        let moderator = self.clone();
        let committed = tokio::spawn(async move {
            let alone =
                if change.is_wide() { Some(moderator.wide_change.lock().await) } else { None };
            let outcome = moderator.store.commit(change).await;
            drop(alone);
            for (id, live) in games {
                match live.filter(|_| outcome.is_ok()) {
                    Some(live) => moderator.tables.keep(live),
                    None => moderator.tables.evict(id),
                }
            }
            outcome?;
            post.inspect(|post| post.note_stored());
            moderator.health.count_turns(turns);
            if let Some(author) = author {
                moderator.pay_for_storage(author, stored);
            }
            signals.iter().for_each(|signal| moderator.deliver(signal));
            if !letters.is_empty() {
                moderator.letters_queued.notify_one();
            }
            if wakes_timers {
                moderator.timers_due.notify_one();
            }
            Ok(())
        });
        committed.await.unwrap_or_else(|stopped| {
            Err(Error::Damaged(format!("a commit did not finish: {stopped}")))
        })
    }

    /// Commits one change that involves no table.
    pub async fn write(&self, build: impl FnOnce(&mut Work)) -> Result<()> {
        let mut work = self.work();
        build(&mut work);
        self.commit(work).await
    }
}
