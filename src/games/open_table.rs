//! The open table: sealed secrets and relayed moves, for a game whose rules only its players know.

use std::ops::Range;

use smol_str::{SmolStr, format_smolstr};

use super::{
    Action, Choices, Customs, Fit, Game, Next, Note, Offer, OfferKind, OptionKind, OptionSpec,
    OptionValue, Options, Question, Reading, Refusal, Rules, Scene, Step, Steps, Written, all_of,
};
use crate::seal::{Seat, Seats, Secrets, SlipName, Terms};

pub static OPEN_TABLE: Game = Game {
    name: "open-table",
    title: "Open table",
    summary: "Sealed secrets and relayed moves for any game that you like, for two to eight players.",
    rules_page: include_str!("../../docs/rules/open-table.md"),
    version: 2,
    options: &[TITLE, SEATS, MODE],
    is_action: |line| text_of_move(line).is_some(),
    draw: |options, players, _| {
        let seats = options.number(SEATS.name).unwrap_or(0).max(players.min(MOST_SEATS) as u32);
        options.set(SEATS.name, OptionValue::Number(seats));
    },
    start: |options, version| Ok(Box::new(OpenTable::new(options, version))),
};

const MOST_SEATS: usize = 8;
const LONGEST_TITLE: usize = 80;
const LONGEST_MOVE: usize = 2000;

const TITLE: OptionSpec = OptionSpec {
    name: "title",
    title: "Title",
    default: "Open table",
    kind: OptionKind::Text {
        expected: "one line of 1 to 80 characters",
        read: |text| {
            let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
            let fits = (1..=LONGEST_TITLE).contains(&text.chars().count());
            (fits && !text.contains(breaks_line)).then(|| text.into())
        },
    },
};

const SEATS: OptionSpec = OptionSpec {
    name: "seats",
    title: "Players",
    default: "2",
    kind: OptionKind::Text {
        expected: "a number from 2 to 8",
        read: |text| {
            let count = text.parse().ok().filter(|count| (2..=MOST_SEATS as u32).contains(count));
            count.map(OptionValue::Number)
        },
    },
};

const MODE: OptionSpec = OptionSpec {
    name: "mode",
    title: "Moves",
    default: "turns",
    kind: OptionKind::OneOf(&[("turns", "In turn"), ("simultaneous", "All at once, sealed")]),
};

#[derive(Debug, Clone)]
struct OpenTable {
    version: u32,
    title: SmolStr,
    is_simultaneous: bool,
    seats: Seats,
    /// Those who have not left.
    present: Seats,
    round: usize,
    /// Those who have yet to move in this round.
    to_move: Seats,
    /// Those whose move in this round is still sealed.
    sealed: Seats,
}

/// What follows `move`, verbatim.
fn text_of_move(line: &str) -> Option<&str> {
    let line = line.trim();
    let (word, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    word.trim_end_matches(':').eq_ignore_ascii_case("move").then(|| text.trim_start())
}

impl OpenTable {
    fn new(options: &Options, version: u32) -> Self {
        let seats = Seats::numbered(options.number(SEATS.name).unwrap_or(2) as usize);
        Self {
            version,
            title: options.text(TITLE.name).unwrap_or(TITLE.default).into(),
            is_simultaneous: options.text(MODE.name) == Some("simultaneous"),
            seats,
            present: seats,
            round: 1,
            to_move: seats,
            sealed: Seats::NONE,
        }
    }

    fn slip(&self) -> SlipName {
        SlipName::numbered("round", self.round)
    }

    /// A seat has nothing more to do in this round. After the last, the next round begins.
    fn release(&mut self, seat: Seat) {
        self.to_move = self.to_move.without(seat);
        self.sealed = self.sealed.without(seat);
        if self.to_move.is_empty() && self.sealed.is_empty() {
            self.round += 1;
            self.to_move = self.present;
        }
    }
}

fn offer(text: &str) -> Offer {
    let (label, text) = (text.into(), format_smolstr!("move {text}"));
    Offer {
        action: Action(0),
        text,
        label,
        kind: OfferKind::Move,
        squares: None,
        terms: Terms::default(),
    }
}

impl Rules for OpenTable {
    fn clone_box(&self) -> Box<dyn Rules> {
        Box::new(self.clone())
    }

    fn seats(&self) -> Seats {
        self.seats
    }

    fn customs(&self) -> Customs {
        Customs {
            draws: false,
            conditional_moves: false,
            free_slips: true,
            free_text: true,
            many_lines: self.version >= 2,
            quiet_exits: self.version >= 2,
            usual_letters: false,
        }
    }

    fn choices(&self, _: Seat) -> Choices {
        let (name, prompt) = (SlipName::known("secret"), "What is your secret?".into());
        Choices {
            questions: vec![Question { name, prompt, answers: Vec::new() }],
            presets: Vec::new(),
        }
    }

    fn next(&self) -> Next {
        match self.to_move.first() {
            Some(_) if self.is_simultaneous => Next::Act(self.to_move),
            Some(seat) => Next::Act(seat.into()),
            None => Next::Open(self.sealed.iter().map(|seat| (seat, self.slip())).collect()),
        }
    }

    /// Free text cannot be listed.
    fn actions(&self, _: Seat, _: &Secrets) -> Vec<Action> {
        Vec::new()
    }

    fn terms(&self, _: Seat, _: Action) -> Terms {
        Terms::default()
    }

    fn offer(&self, _: Seat, _: &Secrets, _: Action) -> Offer {
        offer("TEXT")
    }

    fn read(&self, _: Seat, _: &Secrets, line: &str) -> Result<Vec<Reading>, Refusal> {
        let why = match text_of_move(line) {
            None | Some("") => "Write your move after the word: move TEXT.".into(),
            Some(text)
                if text.contains('\r') || text.contains('\n') && !self.customs().many_lines =>
            {
                "At this table, a move is one line.".into()
            }
            Some(text) if text.chars().count() > LONGEST_MOVE => {
                format!("A move holds at most {LONGEST_MOVE} characters. Shorten it.")
            }
            Some(text) => return Ok(vec![Reading { offer: offer(text), fit: Fit::Exact }]),
        };
        Err(Refusal(why))
    }

    fn play(&mut self, seat: Seat, _: Action) {
        self.release(seat);
    }

    fn learn(&mut self, seat: Seat, slip: &SlipName, _: &str) {
        if self.sealed.contains(seat) && *slip == self.slip() {
            self.release(seat);
        }
    }

    fn show(&self, viewer: Option<Seat>, _: &Secrets) -> Scene {
        let names = |seats: Seats| all_of(seats.iter().map(Seat::title));
        let mut notes = vec![Note::Fact(format!("{}: round {}.", self.title, self.round))];
        for (seats, state) in
            [(self.sealed, "Sealed in this round"), (self.seats.minus(self.present), "Gone")]
        {
            notes.extend(
                (!seats.is_empty()).then(|| Note::Fact(format!("{state}: {}.", names(seats)))),
            );
        }
        if matches!((self.next(), viewer), (Next::Act(seats), Some(seat)) if seats.contains(seat)) {
            let meaning = match self.is_simultaneous {
                true => "seal your move, which opens when all are in",
                false => "make your move, which is passed on as you write it",
            };
            notes.push(Note::Hint { command: "move TEXT", meaning });
        }
        Scene { notes, ..Scene::default() }
    }

    fn position(&self, _: Option<Seat>, _: &Secrets) -> Option<String> {
        None
    }

    fn write(&self, steps: &Steps, places: Range<usize>, known: &Secrets) -> Vec<Written> {
        let write = |step: &Step| match &step.cover {
            Some(slip) => {
                let round = slip.as_str().trim_start_matches("round-");
                Written {
                    number: Some(format_smolstr!("Round {round}, seat {}:", step.seat)),
                    text: known
                        .get(step.seat, slip)
                        .map_or("(sealed)".into(), |value| self.customs().text_of_slip(value)),
                }
            }
            None => Written {
                number: Some(format_smolstr!("{}:", step.seat.title())),
                text: step.label.clone(),
            },
        };
        steps.range(places).map(write).collect()
    }

    fn leave(&mut self, seat: Seat) -> bool {
        self.present = self.present.without(seat);
        self.release(seat);
        self.present.len() > 1
    }

    fn cover(&self, _: Seat) -> Option<SlipName> {
        self.is_simultaneous.then(|| self.slip())
    }

    fn reserves(&self, slip: &SlipName) -> bool {
        slip.as_str().starts_with("round-")
    }

    fn covered(&mut self, seat: Seat) -> bool {
        self.to_move = self.to_move.without(seat);
        self.sealed = self.sealed.with(seat);
        self.to_move.is_empty()
    }
}
