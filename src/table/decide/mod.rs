//! A table's answer to a seat's commands.
//!
//! A refusal changes nothing, so it would be a free look at anything that it depended on. Every
//! command of a text is therefore judged on public facts and its author's own slips alone. Only
//! when none can still be refused does anything happen that turns on another seat's secrets: the
//! umpire's word, an opening that the moderator holds, an `allow`, a conditional reply.

mod act;
mod end;
mod seal;
mod settle;

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use rand::rngs::StdRng;

use super::{
    Command, Plans, PlayerId, Refused, Setup, Sitter, Table, clock::Moment, invalid,
    shares::Shares, untimely,
};
use crate::{
    record::{Chain, Entry},
    seal::{Opening, Seat, Seats},
};

/// The way by which commands came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Door {
    /// Where phones add capitals.
    Mail,
    /// A plain form.
    Form,
    /// A program, which can check an action against slips that the player holds.
    Client,
}

pub struct Request<'a> {
    pub seat: Seat,
    /// The turn that the author saw.
    pub turn: Option<u32>,
    /// Those that are not for a table are passed over.
    pub commands: &'a [Command],
    pub door: Door,
    /// Whether a late seat's answer may still be on its way by mail, so that a claim must wait.
    pub mail_is_late: bool,
}

/// A table as it would be, and what must be stored to make it so.
pub struct Decision {
    pub table: Table,
    /// The new lines of the record, each with its line end.
    pub lines: String,
    /// New openings for the moderator to hold.
    pub held: Vec<Opening>,
    /// Stored openings that it need not hold any longer.
    pub released: Vec<Opening>,
    /// The seats that have been given a sitter.
    pub seated: Seats,
    /// The seats that have lost theirs, and are free again.
    pub freed: Seats,
    /// What was done, in sentences for the author alone.
    pub said: Vec<String>,
    /// The seats that made an offer.
    pub offered: Seats,
    /// The seats whose clocks were started again with no new line.
    pub restarted: Seats,
    /// Whether the players are to be warned that the game will be closed as abandoned.
    pub warns: bool,
    /// What the clocks were judged by.
    pub moment: Moment,
    replanned: Seats,
    /// The time on its lines.
    now: Timestamp,
}

impl Setup {
    /// Opens the record. The `joining` seats have accepted already, as the house always has.
    pub fn begin(
        self,
        sitters: BTreeMap<Seat, Sitter>,
        joining: Seats,
        rng: &mut StdRng,
    ) -> Result<Decision, Refused> {
        let fold = self.0;
        let (now, header) = (fold.last_at(), to_line(fold.header()));
        let table = Table {
            umpire: fold.rules().umpire(),
            clocks: fold.first_clocks(),
            fold,
            chain: Chain::default(),
            bytes: 0,
            receipt: Default::default(),
            sitters: Arc::new(sitters.clone()),
            held: Default::default(),
            plans: BTreeMap::new(),
            shares: Shares::default(),
            in_event: false,
        };
        let mut decision = table.draft(&Moment::plain(now));
        decision.write(&header);
        for (seat, sitter) in sitters {
            decision.seated = decision.seated.with(seat);
            if joining.contains(seat) || sitter.player == PlayerId::HOUSE {
                decision.join(seat)?;
            }
        }
        decision.settle(rng)
    }
}

impl Table {
    /// Decides on commands, which succeed or fail together.
    pub fn decide(
        &self,
        request: &Request<'_>,
        moment: &Moment,
        rng: &mut StdRng,
    ) -> Result<Decision, Refused> {
        let &Request { seat, commands, .. } = request;
        self.check_request(request)?;
        let mut decision = self.draft(moment);

        // An opening that is not owed yet may belong to the action, or be owed once that is played.
        let mut brought = Vec::new();
        for command in commands {
            if let Command::Open(line) = command {
                let (opening, _) = self.fold.check_opening(seat, line)?;
                match self.fold.is_owed(seat, &opening.slip) {
                    true => decision.open(&opening)?,
                    false => brought.push(opening),
                }
            }
        }
        let has_umpire = self.umpire.is_some();
        for command in commands.iter().filter(|command| !(has_umpire && command.is_action())) {
            decision.command(request, command, &brought, rng)?;
        }
        for opening in &brought {
            decision.open(opening)?;
        }
        if let Some(texts) = commands.iter().find_map(Command::actions).filter(|_| has_umpire) {
            decision.try_each(request, texts)?;
        }
        decision.settle(rng)
    }

    /// Gives a free seat to someone who came by its invite link.
    pub fn seat(
        &self,
        seat: Seat,
        sitter: Sitter,
        moment: &Moment,
        rng: &mut StdRng,
    ) -> Result<Decision, Refused> {
        let mut decision = self.draft(moment);
        Arc::make_mut(&mut decision.table.sitters).insert(seat, sitter);
        decision.seated = seat.into();
        decision.join(seat)?;
        decision.settle(rng)
    }

    fn check_request(&self, request: &Request<'_>) -> Result<(), Refused> {
        let commands = request.commands;
        if commands.iter().filter(|command| command.is_action()).count() > 1 {
            return invalid("That is more than one move, so none was played. Send one at a time.");
        }
        if commands.iter().any(Command::is_action) {
            self.shares.check_move(&self.fold, request.seat)?;
        }
        let needs_turn =
            |c: &Command| c.is_action() || matches!(c, Command::If(line) if !line.is_empty());
        let turn = self.fold.turn();
        match request.turn {
            _ if !commands.iter().any(needs_turn) => Ok(()),
            None => invalid(format!(
                "A move must say which turn it is for. The game is at turn {turn}."
            )),
            Some(seen) if seen == turn => Ok(()),
            Some(_) if self.fold.status().is_over() => untimely(self.fold.why_not_now(None)),
            Some(seen) if seen < turn => untimely(
                "That answers an earlier position, and the game has moved on, so nothing was played. \
                 Look at the position now, and send your move again.",
            ),
            Some(seen) => {
                untimely(format!("That is for turn {seen}, and the game is only at turn {turn}."))
            }
        }
    }

    pub(super) fn draft(&self, moment: &Moment) -> Decision {
        Decision {
            table: self.clone(),
            lines: String::new(),
            held: Vec::new(),
            released: Vec::new(),
            replanned: Seats::NONE,
            seated: Seats::NONE,
            freed: Seats::NONE,
            said: Vec::new(),
            offered: Seats::NONE,
            restarted: Seats::NONE,
            warns: false,
            moment: moment.clone(),
            // A record's times never run backwards, even if the machine's clock does.
            now: moment.now.max(self.fold.last_at()),
        }
    }
}

impl Decision {
    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.replanned.is_empty() && self.freed.is_empty()
    }

    /// The conditional moves of each seat whose have changed, or `None` where it now has none.
    pub fn plans(&self) -> impl Iterator<Item = (Seat, Option<&Plans>)> {
        self.replanned.iter().map(|seat| (seat, self.table.plans.get(&seat)))
    }

    fn command(
        &mut self,
        request: &Request<'_>,
        command: &Command,
        brought: &[Opening],
        rng: &mut StdRng,
    ) -> Result<(), Refused> {
        let seat = request.seat;
        match command {
            Command::Accept => self.accept(seat),
            Command::Seal(text) => self.seal(seat, text, rng),
            Command::Commit(pairs) => self.commit(seat, pairs),
            Command::Reveal(name) => self.reveal(seat, name),
            Command::Act(text) => self.act(request, text, brought),
            Command::Try(_) => {
                invalid("A list of tries needs an umpire, and this game has none. Send one move.")
            }
            Command::If(line) => self.plan(request, line),
            Command::Draw => self.draw(seat),
            Command::End => self.wish_to_end(seat),
            Command::Claim => self.claim(request),
            Command::Resign => self.resign(seat),
            Command::Decline | Command::Abort => self.call_off(seat, command),
            _ => Ok(()),
        }
    }

    /// Adds a line to the record, and then any that public facts call for.
    fn append(&mut self, entry: Entry) -> Result<(), Refused> {
        if let Entry::Commit { seat, slip, covers, .. } = &entry {
            let Table { fold, shares, .. } = &self.table;
            match covers {
                true => shares.check_move(fold, *seat)?,
                false if fold.choices(*seat).slips().contains(slip) => {}
                false => shares.check_extra_slip(fold, *seat)?,
            }
        }
        let mut next = Some(entry);
        while let Some(entry) = next {
            let (line, Table { fold, clocks, shares, .. }) = (to_line(&entry), &mut self.table);
            fold.apply(&entry)?;
            shares.count(&entry, &line);
            clocks.follow(fold.control(), fold.progress(), &self.moment);
            clocks.stop(shares.stuck(fold));
            self.write(&line);
            next = self.table.fold.due(self.now);
        }
        Ok(())
    }

    fn write(&mut self, line: &str) {
        self.table.chain.push(line);
        self.table.bytes += line.len() + 1;
        self.table.receipt.take();
        self.lines.extend([line, "\n"]);
    }

    fn say(&mut self, sentence: impl Into<String>) {
        self.said.push(sentence.into());
    }
}

fn to_line(line: &impl serde::Serialize) -> String {
    serde_json::to_string(line).expect("a record's maps have text for keys")
}
