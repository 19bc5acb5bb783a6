//! What one person may see of a table.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use smol_str::SmolStr;

use super::{
    BadLine, Command, Fold, Plans, SlipRef, Status, Table,
    clock::{Duty, Moment, span_in_words},
    outcome_in_words,
};
use crate::{
    games::{Choices, Game, Note, Offer, Reason, Scene, Written, all_of},
    record::{Handle, Receipt, Signer},
    seal::{GameId, Opening, Seat, Seats, Secrets, SlipName},
};

/// The public fold, and one seat's own secrets. Every page, mail and API answer about a game is
/// made from a view, which has no way to another seat's secrets.
#[derive(Clone)]
pub struct View {
    table: Arc<Table>,
    seat: Option<Seat>,
    known: Secrets,
    receipt: Receipt,
    moment: Moment,
}

impl View {
    /// The view from `seat`, or a spectator's, of a table that has been committed.
    pub fn new(table: Arc<Table>, seat: Option<Seat>, moment: Moment, signer: &Signer) -> Self {
        Self {
            known: table.known_to(seat),
            receipt: table.receipt(signer).clone(),
            table,
            seat,
            moment,
        }
    }

    /// Everything that the record says: status, turn, slips, offers, result.
    pub fn fold(&self) -> &Fold {
        &self.table.fold
    }

    pub fn id(&self) -> GameId {
        self.table.id()
    }

    pub fn game(&self) -> &'static Game {
        self.fold().game()
    }

    pub fn status(&self) -> Status {
        self.fold().status()
    }

    pub fn turn(&self) -> u32 {
        self.fold().turn()
    }

    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    pub fn receipt(&self) -> &Receipt {
        &self.receipt
    }

    /// Who has a seat, unless it is free or was offered to an address that has not answered.
    pub fn player(&self, seat: Seat) -> Option<&Handle> {
        let is_shown = self.seat == Some(seat) || self.fold().joined().contains_key(&seat);
        self.table
            .sitters
            .get(&seat)
            .filter(|sitter| is_shown || !sitter.hidden)
            .map(|sitter| &sitter.handle)
    }

    pub fn players(&self) -> BTreeMap<Seat, Option<&Handle>> {
        self.fold().seats().iter().map(|seat| (seat, self.player(seat))).collect()
    }

    /// A seat's handle, or its title while it has none.
    pub fn name(&self, seat: Seat) -> &str {
        self.player(seat).map_or(seat.title(), Handle::as_str)
    }

    /// Whether another seat has offered the viewer a draw, or to end the table.
    pub fn has_offer(&self) -> bool {
        self.seat().is_some_and(|seat| !self.fold().offers().without(seat).is_empty())
    }

    pub fn is_in_event(&self) -> bool {
        self.table.in_event
    }

    /// Whether an invite link would seat someone.
    pub fn has_free_seat(&self) -> bool {
        self.table.free_seat().is_some()
    }

    pub fn is_awaited(&self) -> bool {
        self.seat.is_some_and(|seat| self.fold().waiting_for().contains(seat))
    }

    /// Whether the viewer has been invited, and has not answered.
    pub fn is_invited(&self) -> bool {
        self.status() == Status::Inviting
            && self.seat.is_some_and(|seat| !self.fold().joined().contains_key(&seat))
    }

    /// Whether the viewer is awaited for an action.
    pub fn may_act(&self) -> bool {
        self.seat.is_some_and(|seat| self.fold().check_turn(seat).is_ok())
    }

    /// What the viewer's seat seals, whether or not it has.
    pub fn choices(&self) -> Option<&Choices> {
        self.seat.map(|seat| self.fold().choices(seat))
    }

    /// Whether the viewer has a choice to seal now.
    pub fn must_seal(&self) -> bool {
        let fold = self.fold();
        self.is_awaited()
            && !self.status().is_over()
            && !fold.is_dealt()
            && self.seat.is_some_and(|s| !fold.has_sealed(s))
    }

    /// Whether the viewer keeps any shut slip from the moderator.
    pub fn holds_own(&self) -> bool {
        self.seat.is_some_and(|seat| self.fold().holds_own(seat))
    }

    /// The opened slips, and the viewer's own if the moderator holds them.
    pub fn secrets(&self) -> &Secrets {
        &self.known
    }

    /// One of those, as its player wrote it.
    pub fn text_of(&self, seat: Seat, name: &SlipName) -> Option<SmolStr> {
        Some(self.fold().rules().customs().text_of_slip(self.known.get(seat, name)?))
    }

    /// The whole lines of [`View::secrets`], by seat and name.
    pub fn openings(&self) -> impl Iterator<Item = &Opening> {
        self.fold().slips().filter_map(|(seat, name, _)| self.opening(seat, name))
    }

    /// A slip's whole line, if it is open, or is the viewer's and the moderator holds it.
    pub fn opening(&self, seat: Seat, name: &SlipName) -> Option<&Opening> {
        let is_shown = self.table.shown_to(self.seat) == Some(seat);
        let own = || self.table.held.get(&(seat, name.clone())).filter(|_| is_shown);
        self.fold().slip(seat, name)?.opening.as_ref().or_else(own)
    }

    /// The slips to list, by seat and name: those at these places among the slips that hold no
    /// action, and any others of the viewer's that are still shut.
    pub fn listed_slips(&self, places: Range<usize>) -> Vec<SlipRef<'_>> {
        let index = self.fold().slip_index();
        let mut slips: Vec<_> = index.secrets(places).collect();
        if self.fold().rules().customs().free_slips {
            slips.extend(
                index.shut().filter(|(seat, _, slip)| Some(*seat) == self.seat && !slip.covers),
            );
        }
        slips.sort_by_key(|&(seat, name, _)| (seat, name));
        slips.dedup_by_key(|&mut (seat, name, _)| (seat, name));
        slips
    }

    /// The length of the record, in bytes.
    pub fn record_bytes(&self) -> usize {
        self.table.record_bytes()
    }

    /// The viewer's slips that are owed now.
    pub fn wanted(&self) -> Vec<SlipName> {
        self.fold()
            .owed()
            .into_iter()
            .filter(|owed| Some(owed.0) == self.seat)
            .map(|owed| owed.1)
            .collect()
    }

    /// The viewer's actions, less those that the slips known here rule out.
    pub fn offers(&self) -> Vec<Offer> {
        self.seat.map_or(Vec::new(), |seat| self.fold().offers_to(seat, &self.known))
    }

    /// Whether only a client that has the viewer's slips can tell if they may play `offer`.
    pub fn is_unproved(&self, offer: &Offer) -> bool {
        self.seat.is_some_and(|seat| !offer.terms.is_decided(seat, &self.known))
    }

    /// Which of `draw`, `end`, `claim`, `resign`, `abort` and `decline` would do something now.
    pub fn table_commands(&self) -> Vec<Command> {
        let (fold, Some(seat)) = (self.fold(), self.seat) else {
            return Vec::new();
        };
        let may_end = |reason| fold.check_end(seat, reason, self.moment.now).is_ok();
        let may_offer = fold.check_offer(seat).is_ok() && !fold.offers().contains(seat);
        let may_claim =
            fold.rules().claimable().is_some_and(may_end) || !self.claimable_on_time().is_empty();
        [
            (if fold.rules().customs().draws { Command::Draw } else { Command::End }, may_offer),
            (Command::Claim, may_claim),
            (Command::Resign, may_end(Reason::RESIGNATION)),
            (Command::Abort, self.table.check_abort(seat, &self.moment).is_ok()),
            (Command::Decline, may_end(Reason::DECLINED)),
        ]
        .into_iter()
        .filter_map(|(command, is_open)| is_open.then_some(command))
        .collect()
    }

    /// The seats that the viewer could claim against.
    pub fn claimable_on_time(&self) -> Seats {
        self.seat.map_or(Seats::NONE, |seat| self.table.claimable_by(seat, &self.moment))
    }

    /// The viewer's conditional moves.
    pub fn plans(&self) -> Option<&Plans> {
        self.table.plans.get(&self.seat?)
    }

    /// The viewer's deadline if they are awaited, or else the nearest.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.table.clocks.deadline_for(self.seat, &self.moment)
    }

    /// The deadline of a seat that is awaited.
    pub fn deadline_of(&self, seat: Seat) -> Option<Timestamp> {
        self.table.clocks.deadline(seat, &self.moment)
    }

    /// Whether a seat's clock waits for the mail about its turn to leave.
    pub fn awaits_mail(&self, seat: Seat) -> bool {
        self.table.clocks.awaits_mail(seat, &self.moment)
    }

    /// Since when the viewer has been awaited.
    pub fn awaited_since(&self) -> Option<Timestamp> {
        self.table.clocks.since(self.seat?)
    }

    /// What was in a seat's bank after its last turn.
    pub fn bank(&self, seat: Seat) -> Option<SignedDuration> {
        self.table.clocks.bank(seat)
    }

    /// When a seat's present vacation ends.
    pub fn away_until(&self, seat: Seat) -> Option<Timestamp> {
        self.moment.away_until(seat)
    }

    /// When the game is closed as abandoned, once its players have been warned.
    pub fn closes_at(&self) -> Option<Timestamp> {
        self.table.closes_at(&self.moment)
    }

    /// What the clock will do with no claim from anyone, if the viewer does nothing.
    pub fn clock_warning(&self) -> Option<String> {
        let (fold, seat) = (self.fold(), self.seat?);
        if let Some(closes_at) = self.closes_at() {
            let left =
                span_in_words(self.moment.now.duration_until(closes_at).max(SignedDuration::ZERO));
            return Some(format!(
                "Unless someone plays or claims, this game will be closed as abandoned in {left}."
            ));
        }
        if !self.is_awaited() || fold.duty() != Duty::Answer {
            return None;
        }
        Some(match fold.rules().default_action().filter(|_| self.may_act()) {
            Some(action) => {
                let label = fold.rules().offer(seat, Secrets::NONE, action).label;
                format!("If you have not answered by the deadline, \"{label}\" is played for you.")
            }
            None => "A slip that is not opened by the deadline loses the game.".into(),
        })
    }

    /// What the viewer may have missed of the last conditional move.
    fn saved_reply_note(&self) -> Option<String> {
        let (fold, seat) = (self.fold(), self.seat?);
        let reply = fold.saved_reply().filter(|_| !self.status().is_over())?;
        let (label, other) = (&fold.steps()[reply.step].label, self.name(reply.seat.opponent()?));
        match (reply.seat == seat, reply.declined_offer) {
            (true, false) => Some(format!("Your conditional move {label} was played.")),
            (true, true) => Some(format!(
                "{other} offered a draw. Your conditional move {label} was played, which turned that down."
            )),
            (false, true) if reply.step + 1 == fold.steps().len() => Some(format!(
                "{label} was a conditional move, played at once, so your offer of a draw has lapsed. \
                 {} has been told of it.",
                self.name(reply.seat)
            )),
            (false, _) => None,
        }
    }

    pub fn scene(&self) -> Scene {
        let mut scene = self.fold().rules().show(self.seat, &self.known);
        scene.notes.extend(self.saved_reply_note().map(Note::Fact));
        scene
    }

    pub fn position(&self) -> Option<String> {
        self.fold().rules().position(self.seat, &self.known)
    }

    /// One item for each of these places in [`Fold::steps`].
    pub fn history(&self, places: Range<usize>) -> Vec<Written> {
        self.fold().rules().write(self.fold().steps(), places, &self.known)
    }

    /// The scene after each of these numbers of steps, as far as there are any. `record` is this
    /// game's.
    pub fn frames(&self, record: &str, wanted: Range<usize>) -> Result<Vec<Scene>, BadLine> {
        let mut frames = Vec::new();
        let steps = self.fold().steps().len();
        Fold::replay(record.lines(), |fold, _| {
            let next = wanted.start + frames.len();
            if next == fold.steps().len() && next < steps.min(wanted.end) {
                frames.push(fold.rules().show(self.seat, &self.known));
            }
        })?;
        frames.extend(wanted.contains(&steps).then(|| self.scene()));
        Ok(frames)
    }

    /// Where the game stands, in one sentence for the viewer.
    pub fn headline(&self) -> String {
        let fold = self.fold();
        let awaited = all_of(fold.waiting_for().iter().map(|seat| self.name(seat)));
        match fold.outcome() {
            Some(outcome) => outcome_in_words(outcome),
            None if self.is_invited() => "You are invited to play.".into(),
            None if self.must_seal() => "Choose your secret.".into(),
            None if self.may_act() => "It is your turn.".into(),
            None if !self.wanted().is_empty() => {
                format!("Open your slip: {}.", all_of(self.wanted().iter().map(SlipName::as_str)))
            }
            None => match self.status() {
                Status::Inviting if self.has_free_seat() => {
                    "Waiting for someone to take a seat.".into()
                }
                Status::Inviting => format!("Waiting for {awaited} to accept."),
                Status::Sealing => format!("Waiting for {awaited} to seal."),
                Status::Opening => {
                    format!("Play is over. Waiting for {awaited} to open their slips.")
                }
                Status::Playing | Status::Finished => format!("Waiting for {awaited}."),
            },
        }
    }
}
