use std::{ops::Range, sync::Arc};

use cozy_chess::{BitBoard, Color};

use super::guises::{self, Guised, Role};
use crate::{
    diagram::Mark,
    games::{
        Action, Breadth, Choices, Counsel, Ending, Fit, Next, Note, Offer, Outcome, Prospect,
        Reading, Reason, Refusal, Rules, Scene, Steps, Written,
        chess::{self, Board, Kind, Law, Man, Move, Pgn, STALEMATE, Spellings},
        either,
        grid::{color_of, drawn, seat_of, title, won},
        numbering::{number, numbered},
        progress::Progress,
        typed,
    },
    seal::{Seat, Seats, Secrets, SlipName, Terms},
};

const KING_CAPTURED: Reason = Reason::new("king-captured", "by taking the king");
const PASS: Action = Action(1 << Move::BITS);

#[derive(Debug, Clone)]
pub struct IdentityCrisis {
    start: Arc<Board>,
    now: Guised,
    /// The two squares of the last move.
    trail: BitBoard,
    progress: Progress,
    ending: Option<Ending>,
}

impl IdentityCrisis {
    /// A game from any position of the usual men.
    pub fn new(board: Board) -> Self {
        let now = Guised::new(board.clone());
        let progress = Progress::new(now.key());
        Self { start: Arc::new(board), now, trail: BitBoard::EMPTY, progress, ending: None }
    }

    fn pass(&self) -> Option<Action> {
        self.now.stuck().map(|_| PASS)
    }

    fn notes(&self, endangered: &[Color]) -> Vec<Note> {
        let warn = |&color| Note::Warning(format!("{}'s king might be taken.", title(color)));
        let facts = Color::ALL.map(|color| {
            let roles = Role::ALL.map(|role| {
                let kinds = either(self.now.guises(color, role).iter().map(Kind::name));
                format!("{} is {kinds}", role.face().letter())
            });
            Note::Fact(format!("{}: {}.", title(color), roles.join("; ")))
        });
        endangered.iter().map(warn).chain(facts).collect()
    }
}

impl Rules for IdentityCrisis {
    fn clone_box(&self) -> Box<dyn Rules> {
        Box::new(self.clone())
    }

    fn seats(&self) -> Seats {
        Seats::COLOURS
    }

    fn choices(&self, _: Seat) -> Choices {
        guises::choices()
    }

    fn next(&self) -> Next {
        self.ending.map_or(Next::Act(seat_of(self.now.board.turn()).into()), Next::Over)
    }

    fn actions(&self, _: Seat, _: &Secrets) -> Vec<Action> {
        self.now.moves().map(Action::from).chain(self.pass()).collect()
    }

    fn terms(&self, seat: Seat, action: Action) -> Terms {
        let need = |(role, kinds)| {
            (kinds != self.now.guises(color_of(seat), role)).then(|| role.among(kinds))
        };
        let needs = match action {
            PASS => Role::ALL
                .into_iter()
                .zip(self.now.stuck().into_iter().flatten())
                .filter_map(need)
                .collect(),
            _ => self.now.able(action.into()).and_then(need).into_iter().collect(),
        };
        Terms { needs, opens: Vec::new() }
    }

    fn offer(&self, seat: Seat, _: &Secrets, action: Action) -> Offer {
        let offer = match action {
            PASS => Offer::special(PASS, "pass"),
            _ => self.now.board.offer(action.into(), self.now.label(action.into())),
        };
        Offer { terms: self.terms(seat, action), ..offer }
    }

    fn read(&self, seat: Seat, known: &Secrets, text: &str) -> Result<Vec<Reading>, Refusal> {
        let reading = |action, fit| Reading { offer: self.offer(seat, known, action), fit };
        if typed::is_word(text, "pass") {
            return self.pass().map(|pass| vec![reading(pass, Fit::Exact)]).ok_or_else(|| {
                Refusal("You may pass only when you have no move at all. Make a move.".into())
            });
        }
        // A refusal suggests other moves, and those should be ones that the player's army has.
        let advise = |why| self.now.knowing(known).read(text).err().unwrap_or(why);
        let moves = self.now.read(text).map_err(advise)?;
        Ok(moves.into_iter().map(|(mv, fit)| reading(mv.into(), fit)).collect())
    }

    fn spells(&self, typed: &str, text: &str, label: &str) -> bool {
        Spellings::is_way_to_write(typed, text, label)
    }

    fn play(&mut self, seat: Seat, action: Action) {
        if action == PASS {
            self.ending = Some(drawn(STALEMATE));
            return;
        }
        let (mv, mover) = (Move::from(action), color_of(seat));
        self.trail = mv.from.bitboard() | self.now.board.destination(mv).bitboard();
        self.now.play(mv);
        self.progress.record(self.now.key(), self.now.board.idle_plies());
        self.ending = match self.now.board.king(!mover) {
            None => Some(won(mover, KING_CAPTURED)),
            Some(_) => self.progress.automatic().map(drawn),
        };
    }

    fn learn(&mut self, seat: Seat, slip: &SlipName, value: &str) {
        for role in Role::ALL.into_iter().filter(|role| role.slip() == *slip) {
            self.now.learn(color_of(seat), role, value);
        }
    }

    fn show(&self, viewer: Option<Seat>, known: &Secrets) -> Scene {
        let is_endangered = |&color: &Color| self.ending.is_none() && self.now.is_in_danger(color);
        let endangered: Vec<Color> = Color::ALL.into_iter().filter(is_endangered).collect();
        let kings = endangered.iter().filter_map(|&color| self.now.board.king(color)).collect();
        let marks = [(self.trail, Mark::LastMove), (kings, Mark::Danger)];
        let mut diagram = self.now.board.diagram(viewer, &marks);
        // Both armies are known only after the end, and a replay then shows the men as they were.
        if Seats::COLOURS.iter().all(|seat| known.of(seat).next().is_some()) {
            self.now.knowing(known).unmask(&mut diagram);
        }
        Scene { diagram: Some(diagram), notes: self.notes(&endangered), ..Scene::default() }
    }

    fn position(&self, _: Option<Seat>, _: &Secrets) -> Option<String> {
        Some(self.now.fen())
    }

    fn write(&self, steps: &Steps, places: Range<usize>, _: &Secrets) -> Vec<Written> {
        places.map(|place| numbered(steps, place)).collect()
    }

    fn claimable(&self) -> Option<Reason> {
        self.progress.claimable()
    }

    fn remark(&self, seat: Seat, action: Action, all: &Secrets) -> Option<String> {
        let (truth, color) = (self.now.knowing(all), color_of(seat));
        let king = truth.board.king(!color).filter(|&king| king != Move::from(action).to)?;
        let capture = truth.moves_between(BitBoard::FULL, king.bitboard()).next()?;
        let (number, label) = (number(truth.board.move_number(), seat), truth.label(capture));
        Some(format!("{} could have taken the king with {number} {label}.", seat.title()))
    }

    fn has_pgn(&self, _: bool) -> bool {
        true
    }

    fn pgn(&self, tags: &[(&str, &str)], steps: &Steps, end: Option<&Outcome>) -> Option<String> {
        let mut replay = Guised::new(Board::clone(&self.start));
        let mut game = Pgn::starting_from(&replay);
        for step in steps.iter().filter(|step| step.text != "pass") {
            let (mv, _) = *replay.read(&step.text).ok()?.first()?;
            game.push(&replay.board, &step.label);
            replay.play(mv);
        }
        Some(game.finish(&[tags, &[("Variant", "Identity Crisis")]].concat(), end))
    }

    fn counsel(&self) -> Option<&dyn Counsel> {
        Some(self)
    }
}

impl Counsel for IdentityCrisis {
    fn estimate(&self, seat: Seat, _: &Secrets) -> i32 {
        // The kinds that share a role were designed to be worth about the same.
        self.now.board.balance(color_of(seat), |man: Man| man.kind.worth())
    }

    fn prospects(&self, _: Seat, world: &Secrets, breadth: Breadth) -> Vec<Prospect> {
        let mut prospects = chess::prospects(&self.now.knowing(world), breadth);
        if prospects.is_empty() && breadth != Breadth::Sharp {
            prospects.extend(self.pass().map(|action| Prospect { action, promise: 0 }));
        }
        prospects
    }
}
