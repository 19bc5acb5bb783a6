//! What a mail's lines mean in the game as it stands: do, ask or explain.
//!
//! It is given only the writer's own view, so nothing that it decides can depend on another seat's
//! secret.

mod actions;
mod guesses;

use serde::{Deserialize, Serialize};

use super::{
    Hazard, Layout,
    lines::{Item, Kind},
    moves::Notation,
    quoted,
};
use crate::{
    language::{Language, Sense},
    table::{AccountCommand, Command, Status, View},
};

/// The answer names no more of the lines that were not done.
const MAX_PASSED_OVER: usize = 12;

const VACATION: &str = "To stop your clocks, write \"vacation 10d\", or \"vacation until\" and a date, on a line of its own.";

/// What a mail is read against.
#[derive(Clone, Default)]
pub struct Context {
    /// The writer's view of the game that it is about.
    pub view: Option<View>,
    /// The turn that the mail which it answers showed.
    pub turn: Option<u32>,
    /// The piece letters that the writer has chosen.
    pub notation: Option<&'static Language>,
}

/// One command, in a form that can mean nothing else. It has no `Debug`, since it may be a seal.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instruction {
    pub text: String,
    /// The same for people: `2. Nf3` for `g1f3`.
    pub shown: String,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Outcome {
    Do(Vec<Instruction>),
    /// Do these if the writer says yes. The sentence says why they were not done at once.
    Ask(Vec<Instruction>, Option<String>),
    /// It says yes to our question, and has these commands too.
    Yes(Vec<Instruction>),
    /// It may say yes to our question, but not with that word alone.
    MaybeYes,
    No,
    /// It tried to ask for something, and this is why nothing is done.
    Explain(String),
    /// It asks for nothing that we can see, as the sentence says.
    Nothing(String),
}

pub struct Reading {
    pub outcome: Outcome,
    /// Whether it says `send`.
    pub sends_letter: bool,
    /// Its prose, unless it has none or that is held back.
    pub letter: Option<String>,
    /// Whether `letters on` is enough for that. It is not where a chance remark can give away a secret.
    pub letter_may_go_unasked: bool,
    /// The lines that look like a move or a command, and are no part of the outcome.
    pub passed_over: Vec<String>,
    /// Sentences on what was held back.
    pub held_back: Vec<String>,
}

impl Instruction {
    fn verbatim(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { shown: text.clone(), text }
    }
}

impl Reading {
    pub(super) fn of_nothing(why: String) -> Self {
        let (passed_over, held_back) = Default::default();
        Self {
            outcome: Outcome::Nothing(why),
            sends_letter: false,
            letter: None,
            letter_may_go_unasked: false,
            passed_over,
            held_back,
        }
    }
}

/// A reading as it is built up.
struct Reader<'a> {
    layout: &'a Layout,
    context: &'a Context,
    notation: Notation<'a>,
    instructions: Vec<Instruction>,
    /// Whether they are only a guess.
    is_guess: bool,
    /// Why they are.
    doubt: Option<String>,
    passed_over: Vec<String>,
    held_back: Vec<String>,
}

impl Layout {
    pub fn meaning(&self, context: &Context) -> Reading {
        let mut reader = Reader {
            layout: self,
            context,
            notation: Notation { chosen: context.notation, hinted: &self.languages },
            instructions: Vec::new(),
            is_guess: self.doubt.is_some(),
            doubt: self.doubt.clone(),
            passed_over: self.passed_over.clone(),
            held_back: Vec::new(),
        };
        let outcome = reader.outcome().unwrap_or_else(Outcome::Explain);
        let Reader { mut passed_over, mut held_back, .. } = reader;
        passed_over.truncate(MAX_PASSED_OVER);

        let mut letter = Some(self.letter.clone()).filter(|letter| !letter.is_empty());
        if let Some(hazard) = Hazard::in_message(&self.letter, context.view.as_ref()) {
            held_back.push(hazard.sentence("letter"));
            letter = None;
        }
        let letter_may_go_unasked =
            context.view.as_ref().is_some_and(|view| self.is_letter_safe(&outcome, view));
        Reading {
            outcome,
            sends_letter: self.has(&Kind::Send),
            letter,
            letter_may_go_unasked,
            passed_over,
            held_back,
        }
    }

    fn is_letter_safe(&self, outcome: &Outcome, view: &View) -> bool {
        let rules = view.fold().rules();
        let is_open_play = matches!(view.status(), Status::Playing | Status::Finished)
            && rules.umpire().is_none()
            && !rules.customs().free_text;
        let turns_letters_off =
            self.has(&Kind::Command(Command::Account(AccountCommand::Letters(false))));
        let is_only_prose = match outcome {
            Outcome::Do(_) => !self.has_plan,
            Outcome::Nothing(_) => {
                self.mentions.is_empty()
                    && self.first_line.iter().all(|line| Command::parse(line).is_ok())
            }
            _ => false,
        };
        let letter = self.letter.to_lowercase();
        let mut secrets = view.choices().into_iter().flat_map(|choices| &choices.questions);
        let names_secret =
            letter.contains("secret") || secrets.any(|it| letter.contains(it.name.as_str()));
        // What was passed over may be a conditional move, or a command, that was not read as one.
        is_open_play
            && is_only_prose
            && self.passed_over.is_empty()
            && !names_secret
            && !turns_letters_off
    }

    fn has(&self, kind: &Kind) -> bool {
        self.commands.iter().any(|item| item.kind == *kind)
    }
}

impl Reader<'_> {
    fn view(&self) -> Option<&View> {
        self.context.view.as_ref()
    }

    fn ask(&mut self, why: impl Into<Option<String>>) {
        self.is_guess = true;
        self.doubt = self.doubt.take().or(why.into());
    }

    /// The error is an explanation.
    fn outcome(&mut self) -> Result<Outcome, String> {
        let layout = self.layout;
        let action = self.plain_action()?;
        let has_action = action.is_some()
            || layout
                .commands
                .iter()
                .any(|item| matches!(item.kind, Kind::Command(Command::Act(_) | Command::Seal(_))));
        let action =
            if has_action { self.check_against_prose(action) } else { self.guessed_action()? };
        self.instructions.extend(action.as_ref().map(|action| action.instruction.clone()));
        for item in &layout.commands {
            match &item.kind {
                Kind::Command(command) => self.add_command(item, command)?,
                Kind::OfferDraw => self.offer_draw(),
                Kind::Conditional(line) => self.add_conditional(line, action.as_ref())?,
                _ => {}
            }
        }
        let says_yes = layout.has(&Kind::Yes);
        if !says_yes {
            self.add_wishes()?;
        }

        let is_for_table =
            |it: &Instruction| Command::parse(&it.text).is_ok_and(|it| it.is_for_table());
        let instructions = std::mem::take(&mut self.instructions);
        let plays = instructions.iter().any(is_for_table);
        Ok(match (says_yes, instructions.is_empty()) {
            (true, _) if plays => {
                Outcome::Ask(instructions, Some("You wrote more than yes.".into()))
            }
            (true, _) if self.is_guess || layout.has_prose || layout.has(&Kind::No) => {
                Outcome::MaybeYes
            }
            (true, _) => Outcome::Yes(instructions),
            (false, false) if self.is_guess => Outcome::Ask(instructions, self.doubt.take()),
            (false, false) => Outcome::Do(instructions),
            (false, true) if layout.has(&Kind::No) => Outcome::No,
            (false, true) if layout.has(&Kind::Send) && !self.is_guess => Outcome::Do(instructions),
            (false, true) if !self.held_back.is_empty() => {
                Outcome::Explain(self.held_back.remove(0))
            }
            (false, true) if layout.wishes.iter().any(|wish| wish.sense == Sense::Yes) => {
                Outcome::MaybeYes
            }
            (false, true) => Outcome::Nothing(self.why_no_command()),
        })
    }

    fn add_command(&mut self, item: &Item, command: &Command) -> Result<(), String> {
        let is_free_text = self.view().is_some_and(|view| view.game().takes_free_text());
        match command {
            Command::Say(text) if let Some(hazard) = Hazard::in_message(text, self.view()) => {
                self.held_back.push(hazard.sentence("message"));
                return Ok(());
            }
            Command::Act(text) | Command::Seal(text)
                if is_free_text && let Some(hazard) = Hazard::in_free_text(text) =>
            {
                return Err(hazard.sentence("text"));
            }
            // The table would take it for the answer to an invitation.
            Command::Decline if self.has_offer() => {
                return match self.instructions.is_empty() {
                    true => Err("To decline a draw, just make your move.".into()),
                    false => Ok(()),
                };
            }
            _ => {}
        }
        // The line may have emoji after it, which only a text keeps.
        let is_whole = Command::parse(&item.text).as_ref() == Ok(command)
            && (is_free_text || !matches!(command, Command::Seal(_)));
        let text = if is_whole { &item.text } else { super::lines::without_decoration(&item.text) };
        self.instructions.push(Instruction::verbatim(text));
        Ok(())
    }

    /// `draw` also accepts, which an offer in other words must not do unasked.
    fn offer_draw(&mut self) {
        match self.has_offer() {
            true => {
                self.ask("A draw has been offered to you already.".to_owned());
                self.instructions
                    .push(Instruction { text: "draw".into(), shown: "to accept the draw".into() });
            }
            false => self
                .instructions
                .push(Instruction { text: "draw".into(), shown: "to offer a draw".into() }),
        }
    }

    fn has_offer(&self) -> bool {
        self.view().is_some_and(View::has_offer)
    }

    fn why_no_command(&self) -> String {
        let how = how_to_reply(self.view());
        let Some(line) = &self.layout.first_line else {
            return format!("Your mail has nothing typed in it. {how}");
        };
        let wants_vacation =
            self.layout.wishes.iter().any(|it| it.sense == Sense::Command("vacation"));
        let advice = match Command::parse(line) {
            _ if wants_vacation => VACATION.into(),
            Ok(_) => how,
            Err(refusal) => refusal.0,
        };
        format!("Your mail has {}, and no move or command. {advice}", quoted(line))
    }
}

/// Advice that fits what the game, if there is one, wants of the writer now.
pub(super) fn how_to_reply(view: Option<&View>) -> String {
    let place = "on a line of its own, at the top of your reply";
    match view {
        Some(view)
            if let Some(choices) = view.choices().filter(|c| view.must_seal() && !c.is_empty()) =>
        {
            format!("Write \"{}\" {place}.", choices.pattern())
        }
        Some(view) if view.is_invited() => format!("Write accept or decline {place}."),
        Some(view) if view.may_act() && view.fold().rules().customs().free_text => {
            format!("Write \"move TEXT\" {place}. To chat, write \"say TEXT\".")
        }
        Some(view) if view.may_act() => format!("Put your move or command {place}."),
        _ => format!("Put your command {place}, or write: help"),
    }
}
