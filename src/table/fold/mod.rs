//! The public state of a game, as a fold over its record.
//!
//! [`Fold::apply`] is the only judge of what may be recorded. The server runs each new line through
//! it and the audit runs each old one, so the two cannot disagree.

mod act;
mod end;
mod replay;
mod seal;
mod slips;
mod start;

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
pub use replay::BadLine;
use rpds::VectorSync;
use serde::{Deserialize, Serialize};
pub use slips::{Slip, SlipRef, Slips};
use start::Start;

use super::{
    Refused,
    clock::{Clocks, Duty, Moment, Progress, TimeControl},
    invalid, untimely,
};
use crate::{
    games::{self, Choices, Ending, Game, Next, Outcome, Reason, Refusal, Rules, Step, Steps},
    record::{Entry, Handle, Header, Holder},
    seal::{Condition, Opening, Seat, Seats, Secrets, SlipName},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Inviting,
    Sealing,
    Playing,
    /// Play is over, and slips are owed.
    Opening,
    Finished,
}

impl Status {
    pub const ALL: [Self; 5] =
        [Self::Inviting, Self::Sealing, Self::Playing, Self::Opening, Self::Finished];

    pub fn as_str(self) -> &'static str {
        ["inviting", "sealing", "playing", "opening", "finished"][self as usize]
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Opening | Self::Finished)
    }
}

/// A seat that left, resigned, ran out of time or forfeited.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Departure {
    pub seat: Seat,
    pub reason: Reason,
    /// For a forfeit, what the seat did.
    pub cause: Option<String>,
}

impl Departure {
    /// Completes "left …".
    pub fn words(&self) -> &'static str {
        if self.reason == Reason::ABORTED { "before moving" } else { self.reason.words }
    }
}

/// A conditional move that the moderator has played.
#[derive(Debug, Clone, Copy)]
pub struct SavedReply {
    pub seat: Seat,
    /// Its place among the steps.
    pub step: usize,
    /// Whether it turned down an offer of a draw.
    pub declined_offer: bool,
}

/// Where a step stands in the game and in the record.
#[derive(Debug, Clone, Copy)]
struct Place {
    turn: u32,
    line: usize,
}

#[derive(Clone)]
pub struct Fold {
    header: Arc<Header>,
    game: &'static Game,
    rules: Box<dyn Rules>,
    choices: Arc<BTreeMap<Seat, Choices>>,
    joined: Arc<BTreeMap<Seat, Handle>>,
    sealed: Seats,
    slips: Arc<Slips>,
    /// Slips opened for an action that is on the next line.
    shown: Vec<Opening>,
    /// A covered action that the umpire is about to speak of.
    unjudged: Option<(Seat, SlipName)>,
    /// A seat that the last line proved a cheat, and how.
    caught: Option<(Seat, String)>,
    steps: Steps,
    places: VectorSync<Place>,
    turn: u32,
    offers: Seats,
    saved_reply: Option<SavedReply>,
    departures: Vec<Departure>,
    ending: Option<Ending>,
    outcome: Option<Outcome>,
    control: TimeControl,
    /// By the record's times alone.
    clocks: Clocks,
    /// The seat whose turn the last line finished.
    mover: Option<Seat>,
    wait: Wait,
    lines: usize,
    last_at: Timestamp,
}

/// Who is awaited, and for what. It follows from the rest, and is kept to see when it changes.
#[derive(Clone, Copy)]
struct Wait {
    status: Status,
    duty: Duty,
    seats: Seats,
    /// The line with which the wait for each seat began.
    began: [usize; Seat::ALL.len()],
}

impl Fold {
    pub fn new(header: Header) -> Result<Self, Refusal> {
        let game = games::find(&header.game)?;
        let Start { rules, choices } = Start::of(game, header.rules, &header.options)?;
        let control = TimeControl::new(&header.options);
        Ok(Self {
            game,
            joined: Arc::default(),
            sealed: choices
                .iter()
                .filter(|(_, choices)| choices.is_empty())
                .map(|(&seat, _)| seat)
                .collect(),
            choices,
            slips: Arc::new(Slips::new()),
            shown: Vec::new(),
            unjudged: None,
            caught: None,
            steps: Steps::default(),
            places: VectorSync::new_sync(),
            turn: 0,
            offers: Seats::NONE,
            saved_reply: None,
            departures: Vec::new(),
            ending: None,
            outcome: None,
            control,
            clocks: Clocks::new(&control, rules.seats(), header.at),
            mover: None,
            wait: Wait {
                status: Status::Inviting,
                duty: Duty::Seal,
                seats: rules.seats(),
                began: [1; _],
            },
            lines: 1,
            last_at: header.at,
            header: Arc::new(header),
            rules,
        })
    }

    /// Takes the next line. After a refusal the fold may be half changed, and must be dropped.
    pub fn apply(&mut self, entry: &Entry) -> Result<(), Refused> {
        let at = entry.at();
        self.check_order(entry)?;
        self.lines += 1;
        self.last_at = at;
        self.mover = None;
        let turn = self.turn;
        match entry {
            Entry::Join { seat, handle, .. } => self.join(*seat, handle)?,
            Entry::Commit { seat, slip, commitment, holder, nonce, covers, .. } => {
                let sealed = Slip::new(*commitment, *holder, nonce.clone(), *covers, self.lines);
                self.commit(*seat, slip, sealed)?;
            }
            Entry::Open { seat, opening, .. } => self.open(*seat, opening)?,
            Entry::Act { seat, text, label, by, .. } => self.act(*seat, text, label, *by)?,
            Entry::Announce { text, .. } => self.announce(text)?,
            Entry::Offer { seat, .. } => self.offer(*seat)?,
            Entry::End { seat, reason, .. } => self.end(*seat, reason)?,
            Entry::Result { .. } => self.outcome = self.score(),
        }
        self.update_wait(self.turn != turn);
        Ok(())
    }

    /// Refuses a line that is out of order in time, or that is not what the last line calls for.
    fn check_order(&self, entry: &Entry) -> Result<(), Refused> {
        if entry.at() < self.last_at {
            return invalid("Its time is before that of the line above.");
        }
        if self.outcome.is_some() {
            return untimely(self.why_not_now(None));
        }
        if let Some(due) = self.due(entry.at()) {
            let due_line = || serde_json::to_string(&due).unwrap_or_default();
            return if due == *entry {
                Ok(())
            } else {
                invalid(format!("The rules call for {}", due_line()))
            };
        }
        let shown_by = self.shown.first().map(|opening| opening.seat);
        let unjudged = self.unjudged.as_ref().map(|(seat, _)| *seat);
        match entry {
            Entry::Result { .. } => invalid("The game has no result yet."),
            Entry::Announce { seat, .. } if unjudged == Some(*seat) => Ok(()),
            Entry::Announce { .. } => invalid("No action awaits the umpire."),
            _ if unjudged.is_some() => invalid("The umpire has not spoken of the last action."),
            Entry::Act { seat, .. } | Entry::Open { seat, .. } if shown_by == Some(*seat) => Ok(()),
            _ if shown_by.is_some() => invalid("A slip was opened that was not owed."),
            _ => Ok(()),
        }
    }

    /// Why a record may not stop here: its last line is half of a step.
    pub fn unfinished_step(&self) -> Option<&'static str> {
        match self.due(self.last_at) {
            Some(Entry::Result { .. }) => {
                Some("The result should follow this line, and is missing.")
            }
            Some(_) => Some("Play ends with this line, and the record does not say so."),
            None if self.unjudged.is_some() => Some("The umpire has not spoken of this action."),
            None => self.shown.first().map(|_| "A slip was opened that was not owed."),
        }
    }

    fn update_wait(&mut self, new_turn: bool) {
        let unsealed = self.remaining().minus(self.sealed);
        let unjoined = self.seats().iter().filter(|seat| !self.joined.contains_key(seat));
        let (status, duty, seats) = if self.outcome.is_some() {
            (Status::Finished, Duty::Answer, Seats::NONE)
        } else if self.ending.is_some() {
            (
                Status::Opening,
                Duty::Answer,
                self.seats().iter().filter(|&s| self.owes_at_end(s)).collect(),
            )
        } else if self.joined.len() < self.seats().len() {
            (Status::Inviting, Duty::Seal, unjoined.chain(unsealed.iter()).collect())
        } else if !unsealed.is_empty() {
            (Status::Sealing, Duty::Seal, unsealed)
        } else {
            match self.rules.next() {
                Next::Act(seats) if self.rules.default_action().is_none() => {
                    (Status::Playing, Duty::Act, seats)
                }
                Next::Act(seats) => (Status::Playing, Duty::Answer, seats),
                Next::Open(owed) => {
                    (Status::Playing, Duty::Answer, owed.iter().map(|slip| slip.0).collect())
                }
                Next::Over(_) => (Status::Playing, Duty::Act, Seats::NONE),
            }
        };

        let same_wait = !new_turn && (status, duty) == (self.wait.status, self.wait.duty);
        let newly_awaited = if same_wait { seats.minus(self.wait.seats) } else { seats };
        for seat in newly_awaited.iter() {
            self.wait.began[seat as usize] = self.lines;
        }
        self.wait = Wait { status, duty, seats, began: self.wait.began };
        self.clocks.follow(&self.control, self.progress(), &Moment::plain(self.last_at));
        if self.rules.customs().draws && (status != Status::Playing || self.is_forcing()) {
            self.offers = Seats::NONE;
        }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn game(&self) -> &'static Game {
        self.game
    }

    pub fn rules(&self) -> &dyn Rules {
        &*self.rules
    }

    pub fn seats(&self) -> Seats {
        self.rules.seats()
    }

    /// The seats that have not resigned, run out of time or forfeited.
    pub fn remaining(&self) -> Seats {
        self.seats().minus(self.departures.iter().map(|departure| departure.seat).collect())
    }

    /// Those that have joined, and have not left.
    pub fn present(&self) -> Seats {
        self.remaining().iter().filter(|seat| self.joined.contains_key(seat)).collect()
    }

    pub fn choices(&self, seat: Seat) -> &Choices {
        static NOTHING: Choices = Choices { questions: Vec::new(), presets: Vec::new() };
        self.choices.get(&seat).unwrap_or(&NOTHING)
    }

    /// The handle with which each seat joined.
    pub fn joined(&self) -> &BTreeMap<Seat, Handle> {
        &self.joined
    }

    pub fn has_sealed(&self, seat: Seat) -> bool {
        self.sealed.contains(seat)
    }

    /// Whether the moderator deals the choice cards.
    pub fn is_dealt(&self) -> bool {
        self.header.options.text("choices") == Some("random")
    }

    /// Every slip, by seat and name.
    pub fn slips(&self) -> impl Iterator<Item = (Seat, &SlipName, &Slip)> {
        self.slips.iter()
    }

    pub fn slip(&self, seat: Seat, name: &SlipName) -> Option<&Slip> {
        self.slips.get(seat, name).map(|(_, _, slip)| slip)
    }

    /// For finding a few slips without going through them all.
    pub fn slip_index(&self) -> &Slips {
        &self.slips
    }

    /// Whether the seat's player holds any slip that is still shut.
    pub fn holds_own(&self, seat: Seat) -> bool {
        self.slips.unopened(seat, Holder::Player) > 0
    }

    /// The values of the opened slips.
    pub fn opened(&self) -> &Secrets {
        self.slips.opened()
    }

    /// What past actions have claimed of slips that are still shut.
    pub fn claims(&self) -> Vec<(Seat, Condition)> {
        self.slips.needs_claimed()
    }

    pub fn status(&self) -> Status {
        self.wait.status
    }

    pub fn turn(&self) -> u32 {
        self.turn
    }

    pub fn waiting_for(&self) -> Seats {
        self.wait.seats
    }

    pub fn duty(&self) -> Duty {
        self.wait.duty
    }

    /// The seats whose present wait began after the record's first `lines` lines.
    pub fn awaited_after(&self, lines: usize) -> Seats {
        self.wait.seats.iter().filter(|&seat| self.wait.began[seat as usize] > lines).collect()
    }

    pub fn control(&self) -> &TimeControl {
        &self.control
    }

    /// The clocks as they were at the first line.
    pub(super) fn first_clocks(&self) -> Clocks {
        Clocks::new(&self.control, self.seats(), self.header.at)
    }

    /// What the last line means for the clocks.
    pub(super) fn progress(&self) -> Progress {
        let newly_awaited = self.awaited_after(self.lines - 1);
        Progress {
            mover: self.mover,
            awaited: self.wait.seats,
            newly_awaited,
            duty: self.wait.duty,
        }
    }

    /// The deadline that the record shows. Pauses are not in the record, and only make it later.
    pub(super) fn plain_deadline(&self, seat: Seat) -> Option<Timestamp> {
        self.clocks.deadline(seat, &Moment::plain(self.last_at))
    }

    /// Likewise, when the game counts as abandoned.
    pub(super) fn plain_abandonment(&self) -> Option<Timestamp> {
        self.clocks.abandoned_at(&Moment::plain(self.last_at))
    }

    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    /// The steps that `seat` took in one turn.
    pub fn steps_in(&self, seat: Seat, turn: u32) -> impl Iterator<Item = &Step> {
        self.steps.range(self.places_in(turn)).filter(move |step| step.seat == seat)
    }

    /// Where in [`Fold::steps`] those of a turn are.
    pub fn places_in(&self, turn: u32) -> std::ops::Range<usize> {
        let count_before = |turn| {
            let (mut low, mut high) = (0, self.places.len());
            while low < high {
                let middle = low.midpoint(high);
                if self.places[middle].turn < turn { low = middle + 1 } else { high = middle }
            }
            low
        };
        count_before(turn)..count_before(turn.saturating_add(1))
    }

    /// The seats with a standing offer of a draw, or that have said `end`.
    pub fn offers(&self) -> Seats {
        self.offers
    }

    /// The last conditional move, until its seat moves again.
    pub fn saved_reply(&self) -> Option<SavedReply> {
        self.saved_reply
    }

    pub fn departures(&self) -> &[Departure] {
        &self.departures
    }

    /// How play stopped. It is provisional until there is an [`Fold::outcome`].
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    pub fn lines(&self) -> usize {
        self.lines
    }

    /// The time of the last line.
    pub fn last_at(&self) -> Timestamp {
        self.last_at
    }
}
