//! What a mail's prose most likely means. A guess is only ever a question.

use rand::{SeedableRng, rngs::StdRng};

use super::{
    Instruction, Reader,
    actions::{Action, Turn},
};
use crate::{
    games::{Offer, all_of},
    language::Sense,
    mail::read::{
        lines::Kind,
        mentions::{Mention, Weight},
        moves::{Found, could_mean},
        quoted,
    },
    table::{Command, Miscount, ScoreFault, Status, View},
};

/// A move that is named this many turns after it was played is still talk of the past.
const RECENT_TURNS: u32 = 12;

/// What a mention is, in the present position.
enum Named {
    /// A move that has been played, or is planned for later.
    OtherTurn,
    /// A legal move, and whether it had the present turn's number.
    Legal(Offer, bool),
    Unclear(String),
    Illegal(String),
}

impl Turn<'_> {
    fn look_up(&self, mention: &Mention) -> Named {
        let mut legal = Vec::new();
        let mut other = Named::OtherTurn;
        for spelling in &mention.spellings {
            let text = match self.new_move(spelling) {
                Ok(text) | Err(Miscount { fault: ScoreFault::GoesOn(text), .. }) => text,
                Err(Miscount {
                    fault: ScoreFault::Early(text) | ScoreFault::Late(text), ..
                }) if mention.weight >= Weight::Stated => text,
                Err(Miscount { fault: ScoreFault::Disagrees, why })
                    if mention.weight >= Weight::Leading =>
                {
                    return Named::Unclear(why);
                }
                Err(_) => continue,
            };
            let is_past = |turns| self.with_score(|score| score.is_recent(&text, turns));
            match self.position.find(&text) {
                _ if mention.weight < Weight::Named && is_past(1) => {}
                Found::Sure(offer) | Found::Guess(offer, _) => legal.push(offer),
                Found::Several(why) => other = Named::Unclear(why),
                Found::Illegal(_) if mention.weight < Weight::Stated && is_past(RECENT_TURNS) => {}
                Found::Illegal(why) => other = Named::Illegal(why),
            }
        }
        let is_numbered = crate::table::MoveNumber::split(&mention.typed).is_some();
        match &legal[..] {
            [] => other,
            [only] => Named::Legal(only.clone(), is_numbered),
            several => Named::Unclear(could_mean(&mention.typed, several)),
        }
    }
}

impl Reader<'_> {
    /// Whether the prose names a move that could be the writer's next.
    pub(super) fn names_a_move(&self, turn: &Turn<'_>) -> bool {
        let mentions = self.layout.mentions.iter().map(|(mention, _)| mention);
        mentions
            .filter(|it| it.weight > Weight::Denied)
            .any(|it| matches!(turn.look_up(it), Named::Legal(..)))
    }

    /// Makes a plain move or seal a question if another is named near it. A correction takes its place.
    pub(super) fn check_against_prose(&mut self, mut action: Option<Action>) -> Option<Action> {
        let near =
            self.layout.mentions.iter().filter(|(_, is_near)| *is_near).map(|(mention, _)| mention);
        let Some(turn) = self.turn() else {
            let is_sealed = |mention: &Mention| {
                let mut lines = self.layout.commands.iter().map(|item| item.text.to_lowercase());
                lines.any(|line| {
                    mention
                        .spellings
                        .iter()
                        .any(|it| line.contains(it.trim_start_matches(|c: char| !c.is_ascii())))
                })
            };
            if let Some(other) =
                near.into_iter().find(|it| !is_sealed(it)).filter(|_| action.is_none())
            {
                self.ask(format!("You also wrote {}.", quoted(&other.typed)));
            }
            return action;
        };
        for mention in near {
            let own = action.as_ref().and_then(|action| action.offer.as_ref());
            match turn.look_up(mention) {
                Named::OtherTurn => continue,
                Named::Legal(offer, _) if Some(&offer) == own => continue,
                Named::Legal(offer, _) if mention.weight == Weight::Corrected && own.is_some() => {
                    let lines =
                        self.layout.commands.iter().filter(|it| matches!(it.kind, Kind::Moves(_)));
                    self.passed_over.extend(lines.map(|item| item.text.clone()));
                    action = Some(turn.action(offer));
                    self.ask("It looks as if you changed your mind.".to_owned());
                }
                _ => self.ask(format!("You also wrote {}.", quoted(&mention.typed))),
            }
        }
        action
    }

    /// The move or seal that the prose names, where no line plainly gives one.
    pub(super) fn guessed_action(&mut self) -> Result<Option<Action>, String> {
        // Beside other commands, only a move that is put forward counts.
        let has_commands =
            self.layout.commands.iter().any(|item| !matches!(item.kind, Kind::Moves(_)));
        let least = if has_commands { Weight::Leading } else { Weight::Hedged };
        let mentions =
            self.layout.mentions.iter().map(|(mention, _)| mention).filter(|it| it.weight >= least);
        let Some(turn) = self.turn() else {
            return match self.view().filter(|view| view.must_seal()) {
                Some(_) => self.guessed_seal(mentions.collect()),
                None => self.not_now(mentions.map(|it| (it.weight, &*it.typed)).max()),
            };
        };
        let mut named: Vec<(Weight, &Mention, Named)> = Vec::new();
        for mention in mentions {
            match turn.look_up(mention) {
                Named::OtherTurn => {}
                Named::Illegal(_) if mention.weight < Weight::Leading => {}
                found @ Named::Legal(_, true) => {
                    named.push((mention.weight.max(Weight::Stated), mention, found))
                }
                found => named.push((mention.weight, mention, found)),
            }
        }
        let best = named.iter().map(|each| each.0).max();
        named.retain(|each| Some(each.0) == best);
        let is_same = |a: &Named, b: &Named| matches!((a, b), (Named::Legal(a, _), Named::Legal(b, _)) if a == b);
        named.dedup_by(|a, b| is_same(&a.2, &b.2));
        if named.len() > 1 {
            let all = all_of(named.iter().take(6).map(|each| quoted(&each.1.typed)));
            return Err(format!(
                "You name {all}, and only you can choose. Write one move on a line of its own."
            ));
        }
        match named.pop() {
            Some((_, mention, Named::Legal(offer, _))) => {
                self.passed_over.retain(|line| !line.contains(&mention.typed));
                self.ask(None);
                Ok(Some(turn.action(offer)))
            }
            Some((_, mention, Named::Unclear(why) | Named::Illegal(why))) => {
                Err(format!("You wrote {}. {why}", quoted(&mention.typed)))
            }
            _ => Ok(None),
        }
    }

    /// Says why a move that is put forward cannot be played, when it is not the writer's turn.
    fn not_now(&self, best: Option<(Weight, &str)>) -> Result<Option<Action>, String> {
        let Some((_, typed)) =
            best.filter(|best| best.0 >= Weight::Leading && self.layout.commands.is_empty())
        else {
            return Ok(None);
        };
        let why = match self.view().and_then(|view| Some(view.fold().check_turn(view.seat()?))) {
            Some(Err(refused)) => refused.to_string(),
            Some(Ok(())) => "That answers an earlier position, and the game has moved on. Look at the position now, and send your move again.".into(),
            None => "That is for one game. Reply to that game's mail.".into(),
        };
        Err(format!("You wrote {}. {why}", quoted(typed)))
    }

    /// A choice of secret that lacks the word `seal`.
    fn guessed_seal(&mut self, mut mentions: Vec<&Mention>) -> Result<Option<Action>, String> {
        let Some(choices) = self
            .view()
            .and_then(View::choices)
            .filter(|it| it.free_text().is_none() && !it.is_empty())
        else {
            return Ok(None);
        };
        let is_choice = |text: &&str| choices.read(text, &mut StdRng::seed_from_u64(0)).is_ok();
        let best = mentions.iter().map(|mention| mention.weight).max();
        mentions.retain(|mention| Some(mention.weight) == best);
        let lines = self
            .layout
            .commands
            .iter()
            .filter(|it| matches!(it.kind, Kind::Moves(_)))
            .map(|it| &*it.text);
        let squares =
            mentions.iter().map(|it| it.spellings[0].trim_start_matches(|c: char| !c.is_ascii()));
        let mut chosen: Vec<&str> = lines
            .chain(squares)
            .chain(self.layout.first_line.as_deref())
            .filter(is_choice)
            .collect();
        chosen.dedup();
        match chosen[..] {
            [] => Ok(None),
            [only] => {
                self.ask("A seal is final.".to_owned());
                Ok(Some(Action {
                    instruction: Instruction::verbatim(format!("seal {only}")),
                    offer: None,
                }))
            }
            _ => {
                Err(format!("You name more than one choice. {}", super::how_to_reply(self.view())))
            }
        }
    }

    /// Commands in other words. Beside a plain command, only an offer of a draw is asked about.
    pub(super) fn add_wishes(&mut self) -> Result<(), String> {
        let is_alone = self.instructions.is_empty();
        let has_draw =
            self.instructions.iter().any(|it| Command::parse(&it.text) == Ok(Command::Draw));
        let mut meant: Vec<Instruction> = Vec::new();
        for wish in &self.layout.wishes {
            let instruction = match wish.sense {
                Sense::Command(word @ ("help" | "stop")) => Some(Instruction::verbatim(word)),
                sense => self.view().and_then(|view| self.wished(sense, view)),
            };
            let is_named = self.passed_over.iter().any(|line| line.contains(&wish.typed));
            match instruction {
                Some(it) if is_alone || wish.sense == Sense::OfferDraw && !has_draw => {
                    meant.push(it)
                }
                Some(it) if ["resign", "draw"].contains(&&*it.text) && !has_draw && !is_named => {
                    self.passed_over.push(wish.typed.clone())
                }
                _ => {}
            }
        }
        meant.dedup_by(|a, b| a.text == b.text);
        if meant.len() > 1 {
            meant.retain(|it| it.text != "rematch");
        }
        match &meant[..] {
            [] => {}
            [only] => {
                self.ask(None);
                self.instructions.push(only.clone());
            }
            several => {
                let all = crate::games::either(several.iter().map(|it| &it.text));
                return Err(format!(
                    "That could mean more than one thing. Write {all} on a line of its own."
                ));
            }
        }
        Ok(())
    }

    /// The command for a wish, if it could be done now.
    fn wished(&self, sense: Sense, view: &View) -> Option<Instruction> {
        let (text, shown) = match sense {
            Sense::OfferDraw | Sense::AcceptDraw | Sense::Command("accept") if self.has_offer() => {
                ("draw", "accept the draw")
            }
            Sense::OfferDraw => ("draw", "offer a draw"),
            Sense::Command("abort") => ("abort", "call the game off"),
            Sense::Command(word) => (word, word),
            _ => return None,
        };
        let is_possible = match Command::parse(text).ok()? {
            Command::Accept => view.is_invited(),
            Command::Rematch => view.status() == Status::Finished,
            Command::Act(_) => {
                self.turn().is_some() && view.offers().iter().any(|offer| offer.text == text)
            }
            command => view.table_commands().contains(&command),
        };
        is_possible.then(|| Instruction { text: text.into(), shown: format!("to {shown}") })
    }
}
