//! The move, tries and conditional moves that a mail plainly gives.

use super::{Instruction, Reader};
use crate::{
    games::{Next, Offer},
    mail::read::{
        lines::Kind,
        moves::{Found, Position, spells},
        quoted,
    },
    seal::{Seat, Secrets},
    table::{Miscount, MoveNumber, PastMove, Score, ScoreFault, View},
};

pub struct Action {
    pub instruction: Instruction,
    /// The move, if it is one and was read in the present position.
    pub offer: Option<Offer>,
}

/// The writer's turn to move.
pub struct Turn<'a> {
    pub view: &'a View,
    pub position: Position<'a>,
}

impl Turn<'_> {
    pub fn with_score<T>(&self, read: impl FnOnce(&Score<'_>) -> T) -> T {
        let (fold, Position { rules, seat, known, .. }) = (self.view.fold(), &self.position);
        let spells = |typed: &str, past: &PastMove| spells(*rules, typed, past);
        read(&Score { fold, seat: *seat, known, spells: &spells })
    }

    pub fn new_move(&self, text: &str) -> Result<String, Miscount> {
        self.with_score(|score| score.new_move(text))
    }

    pub fn action(&self, offer: Offer) -> Action {
        let shown = format!("{} {}", MoveNumber::of_turn(self.view.turn()), offer.label);
        Action {
            instruction: Instruction { text: offer.text.to_string(), shown },
            offer: Some(offer),
        }
    }
}

impl<'a> Reader<'a> {
    /// `None` unless the writer may move now, and has seen the position that they move in.
    pub(super) fn turn(&self) -> Option<Turn<'a>> {
        let view = self.context.view.as_ref().filter(|view| view.may_act() && !self.is_stale())?;
        let (rules, seat, known) = (view.fold().rules(), view.seat()?, view.secrets());
        let position =
            Position { rules, seat, known, is_condition: false, notation: self.notation };
        Some(Turn { view, position }).filter(|_| !rules.customs().free_text)
    }

    fn is_stale(&self) -> bool {
        self.view().is_some_and(|view| self.context.turn != Some(view.turn()))
    }

    /// The move that the command lines give. It is `None` if they only repeat past moves and prose
    /// may name the new one.
    pub(super) fn plain_action(&mut self) -> Result<Option<Action>, String> {
        let (mut lines, mut tries) = (Vec::new(), None);
        for item in &self.layout.commands {
            match &item.kind {
                Kind::Moves(moves)
                    if lines.last() != Some(&&**moves) || self.is_last_move(moves) =>
                {
                    lines.push(&**moves)
                }
                Kind::Tries(list) if tries.replace(list).is_some() => return Err(TWO_MOVES.into()),
                _ => {}
            }
        }
        let text = lines.join("\n");
        if lines.is_empty() && tries.is_none() {
            return Ok(None);
        }
        let Some(turn) = self.turn() else {
            let text = tries.map_or(lines.join(" "), |tries| format!("try {}", tries.join(", ")));
            return self.out_of_turn(text);
        };
        let counted = Some(&text).filter(|text| !text.is_empty()).map(|text| turn.new_move(text));
        let text = match (counted, tries) {
            (None | Some(Err(Miscount { fault: ScoreFault::Echo, .. })), Some(tries)) => {
                return self.tries(&turn, tries).map(Some);
            }
            (_, Some(_)) => return Err(TWO_MOVES.into()),
            (None, None) => return Ok(None),
            (Some(Ok(text)), None) => text,
            (Some(Err(Miscount { fault, why })), None) => match fault {
                ScoreFault::Echo if self.names_a_move(&turn) => return Ok(None),
                ScoreFault::Echo | ScoreFault::Disagrees => return Err(why),
                ScoreFault::GoesOn(_) if !text.starts_with(|c: char| c.is_ascii_digit()) => {
                    return Err(why);
                }
                ScoreFault::Early(text) | ScoreFault::Late(text) | ScoreFault::GoesOn(text) => {
                    return match turn.position.find(&text) {
                        Found::Sure(offer) | Found::Guess(offer, _) => {
                            self.ask(why);
                            Ok(Some(turn.action(offer)))
                        }
                        Found::Several(_) | Found::Illegal(_) => Err(why),
                    };
                }
            },
        };

        // With no number, the opponent's last move may be an echo or the writer's own move.
        let is_bare = |line: &&str| MoveNumber::split(line).is_none();
        let echo = lines.first().filter(|line| is_bare(line) && self.is_last_move(line));
        let found = turn.position.find(&text);
        let is_legal = |text: &str| !matches!(turn.position.find(text), Found::Illegal(_));
        match (echo, lines.len(), &found) {
            (Some(_), 1, Found::Illegal(_)) if self.names_a_move(&turn) => return Ok(None),
            (Some(echo), 1, Found::Illegal(_)) => {
                return Err(format!(
                    "{} is your opponent's last move. Write your own.",
                    quoted(echo)
                ));
            }
            (Some(echo), 1, _) if !self.layout.letter.is_empty() => {
                self.ask(format!("{} is also your opponent's last move.", quoted(echo)));
            }
            (Some(echo), 2.., _) if *echo != text && is_legal(echo) => {
                self.ask(format!("{} could be your move too.", quoted(echo)));
            }
            // Two lines are never the two squares of one move.
            (None, 2.., _) if text == lines.join(" ") => return Err(TWO_MOVES.into()),
            _ => {}
        }
        self.take(found).map(|offer| Some(turn.action(offer)))
    }

    fn is_last_move(&self, text: &str) -> bool {
        self.turn().is_some_and(|turn| turn.with_score(|score| score.is_recent(text, 1)))
    }

    /// The table is left to refuse a move for an earlier turn, since it can tell one that it has
    /// played already.
    fn out_of_turn(&self, text: String) -> Result<Option<Action>, String> {
        let has_conditional =
            self.layout.commands.iter().any(|item| matches!(item.kind, Kind::Conditional(_)));
        match self.view().filter(|_| !self.is_stale()).and_then(|view| Some((view, view.seat()?))) {
            // It is a choice of secret, or the writer's last move above a conditional one.
            Some((view, _)) if view.must_seal() => Ok(None),
            Some((view, seat)) if has_conditional && self.repeats_only(view, seat, &text) => {
                Ok(None)
            }
            Some((view, seat)) => Err(view
                .fold()
                .check_turn(seat)
                .err()
                .map_or(TWO_MOVES.into(), |why| why.to_string())),
            None => Ok(Some(Action { instruction: Instruction::verbatim(text), offer: None })),
        }
    }

    fn repeats_only(&self, view: &View, seat: Seat, text: &str) -> bool {
        let (fold, known) = (view.fold(), view.secrets());
        let spells = |typed: &str, past: &PastMove| spells(fold.rules(), typed, past);
        let score = Score { fold, seat, known, spells: &spells };
        score.is_recent(text, 1)
            || score.new_move(text).is_err_and(|it| it.fault == ScoreFault::Echo)
    }

    fn take(&mut self, found: Found) -> Result<Offer, String> {
        match found {
            Found::Sure(offer) => Ok(offer),
            Found::Guess(offer, why) => {
                self.ask(why);
                Ok(offer)
            }
            Found::Several(why) | Found::Illegal(why) => Err(why),
        }
    }

    fn tries(&mut self, turn: &Turn<'_>, tries: &[String]) -> Result<Action, String> {
        let read = |text: &String| {
            let text = turn.new_move(text).map_err(|miscount| miscount.why)?;
            self.take(turn.position.find(&text))
        };
        let offers: Vec<Offer> = tries.iter().map(read).collect::<Result<_, _>>()?;
        let list = |part: fn(&Offer) -> &str| {
            format!("try {}", offers.iter().map(part).collect::<Vec<_>>().join(", "))
        };
        let instruction =
            Instruction { text: list(|offer| &offer.text), shown: list(|offer| &offer.label) };
        Ok(Action { instruction, offer: None })
    }

    /// Reads a line of conditional moves from the position after the writer's own `action`.
    pub(super) fn add_conditional(
        &mut self,
        line: &[String],
        action: Option<&Action>,
    ) -> Result<(), String> {
        let own_move = action.and_then(|action| action.offer.clone());
        let view = self.context.view.as_ref().filter(|view| {
            !self.is_stale()
                && view.fold().rules().customs().conditional_moves
                && (own_move.is_some() || view.may_plan())
        });
        let Some((view, seat)) = view.and_then(|view| Some((view, view.seat()?))) else {
            // The table says why it cannot be saved.
            self.instructions
                .push(Instruction::verbatim(conditional(line.iter().map(String::as_str))));
            return Ok(());
        };
        let (mut rules, own) = (view.fold().rules().clone_box(), view.secrets());
        let mut offers: Vec<Offer> = Vec::new();
        let mut last = own_move.map(|offer| (seat, offer));
        for (turn, text) in (view.turn() + u32::from(last.is_some())..).zip(line) {
            if let Some((mover, offer)) = last {
                for slip in offer.terms.to_open(mover, own).filter(|_| mover == seat) {
                    rules.learn(seat, slip, own.get(seat, slip).map_or("", |value| value));
                }
                rules.play(mover, offer.action);
            }
            let stops =
                |why: &str| format!("Your conditional move stops at {}. {why}", quoted(text));
            let is_condition = offers.len().is_multiple_of(2);
            let movers =
                if let Next::Act(seats) = rules.next() { seats } else { Default::default() };
            let Some(mover) = movers.iter().find(|&mover| (mover != seat) == is_condition) else {
                return Err(stops("There is no turn in which it could be played."));
            };
            let (number, spelt) =
                MoveNumber::split(text).map_or((None, &**text), |(n, rest)| (Some(n), rest));
            if number.is_some_and(|number| !number.fits(turn)) {
                self.ask(format!("{} would be number {}", quoted(text), MoveNumber::of_turn(turn)));
            }
            let known = if is_condition { Secrets::NONE } else { own };
            let position = Position {
                rules: &*rules,
                seat: mover,
                known,
                is_condition,
                notation: self.notation,
            };
            let offer = self.take(position.find(spelt)).map_err(|why| stops(&why))?;
            offers.push(offer.clone());
            last = Some((mover, offer));
        }
        self.instructions.push(Instruction {
            text: conditional(offers.iter().map(|offer| &*offer.text)),
            shown: conditional(offers.iter().map(|offer| &*offer.label)),
        });
        Ok(())
    }
}

const TWO_MOVES: &str = "That is more than one move, so none was played. Send one at a time.";

fn conditional<'t>(moves: impl Iterator<Item = &'t str>) -> String {
    let moves: Vec<&str> = moves.collect();
    let pairs = moves.chunks_exact(2).map(|pair| format!("if {} then {}", pair[0], pair[1]));
    pairs.collect::<Vec<_>>().join(", ")
}
