use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
};

use cozy_chess::BitBoard;
use smol_str::SmolStr;

use super::{
    deed::{self, Deed, Said},
    field::{DECOY, Field, Piece, SPY, castle},
};
use crate::{
    games::{
        Action, Answer, Choices, Counsel, Customs, Ending, Fit, Next, Offer, Question, Reading,
        Reason, Refusal, Rules, Scene, Steps, Written,
        grid::{self, color_of, drawn, seat_of, spot, won},
        numbering::numbered,
        progress::Progress,
    },
    seal::{Condition, Seat, Seats, Secrets, SlipName, Terms},
};

const CASTLE: Reason = Reason::new("castle", "by getting the spy into the castle");
const SPY_FOUND: Reason = Reason::new("spy-found", "by finding the spy");
const SPY_LOST: Reason =
    Reason::new("spy-lost", "because the opposing spy asked a decoy and was lost");

#[derive(Debug, Clone)]
pub(super) struct Inkognito {
    pub field: Field,
    /// For each piece whose slip is open, whether it is the spy.
    opened: [Option<bool>; 10],
    pub phase: Phase,
    /// The two squares of the last move or question.
    pub trail: BitBoard,
    pub plies: u32,
    idle_plies: u32,
    progress: Progress,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Playing,
    /// A question waits for the asked piece's slip.
    Asking {
        asker: Piece,
        asked: Piece,
    },
    /// The asked piece was a decoy, and the asker's slip is owed.
    Unmasking(Piece),
    Over(Ending),
}

fn key(field: &Field) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(field)
}

impl Inkognito {
    pub fn new() -> Self {
        let field = Field::new();
        Self {
            progress: Progress::new(key(&field)),
            field,
            opened: [None; 10],
            phase: Phase::Playing,
            trail: BitBoard::EMPTY,
            plies: 0,
            idle_plies: 0,
        }
    }

    /// Whether a piece is the spy, if everyone knows.
    pub fn opened(&self, piece: Piece) -> Option<bool> {
        self.opened[piece.index()]
    }

    pub fn is_spy(&self, piece: Piece, known: &Secrets) -> bool {
        let sealed = || known.get(seat_of(piece.color), &piece.slip()).is_some_and(|v| v == SPY);
        self.opened(piece).unwrap_or_else(sealed)
    }

    /// Takes a question as far as the open slips allow.
    fn answer(&mut self) {
        if let Phase::Asking { asker, asked } = self.phase {
            match self.opened(asked) {
                Some(true) => self.phase = Phase::Over(won(asker.color, SPY_FOUND)),
                Some(false) => {
                    self.field.shift(asker, None);
                    self.phase = Phase::Unmasking(asker);
                }
                None => {}
            }
        }
        if let Phase::Unmasking(asker) = self.phase {
            match self.opened(asker) {
                Some(true) => self.phase = Phase::Over(won(!asker.color, SPY_LOST)),
                Some(false) => self.end_turn(0),
                None => {}
            }
        }
    }

    fn end_turn(&mut self, idle_plies: u32) {
        self.field.turn = !self.field.turn;
        self.plies += 1;
        self.idle_plies = idle_plies;
        self.progress.record(key(&self.field), idle_plies);
        self.phase = self.progress.automatic().map(drawn).map_or(Phase::Playing, Phase::Over);
    }
}

impl Rules for Inkognito {
    fn clone_box(&self) -> Box<dyn Rules> {
        Box::new(self.clone())
    }

    fn seats(&self) -> Seats {
        Seats::COLOURS
    }

    fn customs(&self) -> Customs {
        Customs { usual_letters: false, ..Customs::BOARD_GAME }
    }

    fn choices(&self, seat: Seat) -> Choices {
        let answer = |spy: Piece| {
            let role = |piece| SmolStr::new_static(if piece == spy { SPY } else { DECOY });
            Answer {
                value: grid::name(spy.home()),
                label: format!("the piece on {}", spy.home()),
                aliases: Vec::new(),
                square: Some(spot(spy.home())),
                slips: Piece::all(spy.color).map(|piece| (piece.slip(), role(piece))).collect(),
            }
        };
        let question = Question {
            name: SlipName::known(SPY),
            prompt: "Which of your pieces is the spy?".into(),
            answers: Piece::all(color_of(seat)).map(answer).collect(),
        };
        Choices { questions: vec![question], presets: Vec::new() }
    }

    fn next(&self) -> Next {
        match self.phase {
            Phase::Playing => Next::Act(seat_of(self.field.turn).into()),
            Phase::Asking { asked: piece, .. } | Phase::Unmasking(piece) => {
                Next::Open(vec![(seat_of(piece.color), piece.slip())])
            }
            Phase::Over(ending) => Next::Over(ending),
        }
    }

    fn actions(&self, _: Seat, _: &Secrets) -> Vec<Action> {
        deed::all(&self.field).map(Action::from).collect()
    }

    fn terms(&self, seat: Seat, action: Action) -> Terms {
        let entering = match action.into() {
            Deed::Move(from, to) if to == castle(!color_of(seat)) => self.field.piece_on(from),
            _ => None,
        };
        let shut = entering.filter(|&piece| self.opened(piece).is_none());
        let opens = shut.map(|piece| Condition::new(piece.slip(), [SPY, DECOY]));
        Terms { needs: Vec::new(), opens: opens.into_iter().collect() }
    }

    fn offer(&self, seat: Seat, _: &Secrets, action: Action) -> Offer {
        Offer { terms: self.terms(seat, action), ..Deed::from(action).offer() }
    }

    fn read(&self, seat: Seat, known: &Secrets, text: &str) -> Result<Vec<Reading>, Refusal> {
        let said = Said::parse(text).ok_or_else(|| {
            Refusal("That does not read as a move. Write it like b2-c3, or ask c3 c4.".into())
        })?;
        let reading =
            |deed: Deed| Reading { offer: self.offer(seat, known, deed.into()), fit: Fit::Exact };
        Ok(said.find(&self.field)?.into_iter().map(reading).collect())
    }

    /// It must name both squares.
    fn spells(&self, typed: &str, text: &str, _: &str) -> bool {
        Said::parse(typed).is_some_and(|typed| Some(typed) == Said::parse(text))
    }

    fn play(&mut self, _: Seat, action: Action) {
        self.field.forgo_questions();
        let deed = Deed::from(action);
        let (Deed::Move(from, to) | Deed::Ask(from, to)) = deed else {
            self.trail = BitBoard::EMPTY;
            return self.end_turn(self.idle_plies + 1);
        };
        self.trail = from.bitboard() | to.bitboard();
        match (self.field.piece_on(from), self.field.piece_on(to)) {
            (Some(asker), Some(asked)) => {
                self.phase = Phase::Asking { asker, asked };
                self.answer();
            }
            (Some(piece), None) => {
                self.field.shift(piece, Some(to));
                self.end_turn(self.idle_plies + 1);
                if to == castle(!piece.color) && self.opened(piece) == Some(true) {
                    self.phase = Phase::Over(won(piece.color, CASTLE));
                }
            }
            (None, _) => {}
        }
    }

    fn learn(&mut self, seat: Seat, slip: &SlipName, value: &str) {
        if let Some(piece) = Piece::all(color_of(seat)).find(|piece| piece.slip() == *slip) {
            self.opened[piece.index()] = Some(value == SPY);
            self.answer();
        }
    }

    fn show(&self, viewer: Option<Seat>, known: &Secrets) -> Scene {
        self.scene(viewer, known)
    }

    fn position(&self, _: Option<Seat>, known: &Secrets) -> Option<String> {
        Some(self.line(known))
    }

    fn write(&self, steps: &Steps, places: Range<usize>, _: &Secrets) -> Vec<Written> {
        places.map(|place| numbered(steps, place)).collect()
    }

    fn claimable(&self) -> Option<Reason> {
        self.progress.claimable().filter(|_| self.phase == Phase::Playing)
    }

    fn is_forcing(&self) -> bool {
        matches!(self.phase, Phase::Asking { .. } | Phase::Unmasking(_))
    }

    fn remark(&self, seat: Seat, action: Action, all: &Secrets) -> Option<String> {
        self.missed_win(seat, action.into(), all)
    }

    fn counsel(&self) -> Option<&dyn Counsel> {
        Some(self)
    }
}
