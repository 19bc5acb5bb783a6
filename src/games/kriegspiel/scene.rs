//! What each viewer is shown: their own men during play, and the whole game afterwards.

use std::ops::Range;

use cozy_chess::{BitBoard, Color};
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::{
    announcement::{Announcement, News},
    state::{Heard, Kriegspiel},
};
use crate::{
    diagram::{Diagram, Mark},
    games::{
        Next, Note, Outcome, Rules, Scene, Steps, Written, all_of,
        chess::{Army, Board, Law, Move, Pgn},
        grid::{color_of, facing, seat_of, spot, title},
        numbering::number,
    },
    seal::{Seat, Seats, Secrets},
};

impl Kriegspiel {
    /// Plays the legal tries on one board, and shows each to `visit`. None if one is unknown.
    fn replay(&self, known: &Secrets, mut visit: impl FnMut(&Board, Move)) -> Option<Board> {
        let mut board = Board::new([Army::FIDE; 2]);
        for (place, _) in self
            .heard
            .iter()
            .enumerate()
            .filter(|(_, heard)| heard.announcement != Announcement::No)
        {
            let (mv, _) = *board.read(self.text_of(place, known)?).ok()?.first()?;
            visit(&board, mv);
            board.play(mv);
        }
        Some(board)
    }

    /// The true board and its last move's squares, for a viewer who has been given another's tries.
    pub fn whole_board(&self, viewer: Option<Seat>, known: &Secrets) -> Option<(Board, BitBoard)> {
        let is_shown = |seat| {
            self.opened.of(seat).next().is_some()
                || viewer != Some(seat) && known.of(seat).next().is_some()
        };
        Seats::COLOURS.iter().any(is_shown).then_some(())?;
        if let Some(whole) = self.memo(known).and_then(|memo| memo.whole.clone()) {
            return Some(whole);
        }
        let mut trail = BitBoard::EMPTY;
        let board = self.replay(known, |board, mv| {
            trail = mv.from.bitboard() | board.destination(mv).bitboard();
        })?;
        Some((board, trail))
    }

    pub fn scene(&self, viewer: Option<Seat>, known: &Secrets) -> Scene {
        let mut notes = self.notes();
        if let Some((board, trail)) = self.whole_board(viewer, known) {
            let marks = [(trail, Mark::LastMove), (board.checked_king(), Mark::Danger)];
            return Scene {
                diagram: Some(board.diagram(viewer, &marks)),
                notes,
                ..Scene::default()
            };
        }
        let news = self.last_move.map_or(News::default(), |(_, news)| news);
        let diagram = match viewer {
            Some(seat) => {
                let sight = self.sight(seat, known);
                let is_to_move = color_of(seat) == self.turn();
                let king = sight.board.king(self.turn()).filter(|_| news.checks[0].is_some());
                let refused = all_of(sight.refused.iter().map(|&mv| sight.label(mv)));
                if !refused.is_empty() {
                    notes.push(Note::Warning(format!("The umpire has said No to {refused}.")));
                }
                if is_to_move && matches!(self.next(), Next::Act(_)) {
                    let (command, meaning) =
                        ("try MOVE, MOVE, MOVE", "play the first of these that is legal");
                    notes.push(Note::Hint { command, meaning });
                }
                let marks =
                    [(sight.trail, Mark::LastMove), (king.into_iter().collect(), Mark::Danger)];
                sight.board.diagram(viewer, &marks)
            }
            None => {
                let marks = news.capture.map(|capture| (spot(capture.square), Mark::LastMove));
                Diagram {
                    size: 8,
                    facing: facing(None),
                    men: Vec::new(),
                    marks: marks.into_iter().collect(),
                }
            }
        };
        Scene { diagram: Some(diagram), notes, fog: true, ..Scene::default() }
    }

    fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        if let Some((mover, news)) = self.last_move {
            let said = format!(
                "The umpire, after {}'s move: {}.",
                title(mover),
                Announcement::Moved(news)
            );
            notes.push(if news == News::default() {
                Note::Fact(said)
            } else {
                Note::Warning(said)
            });
        }
        for color in Color::ALL {
            let (pawns, pieces) = self.losses[color as usize];
            let count = |n, man| format!("{n} {man}{}", if n == 1 { "" } else { "s" });
            if pawns + pieces > 0 {
                let (pawns, pieces) = (count(pawns, "pawn"), count(pieces, "piece"));
                notes.push(Note::Fact(format!("{} has lost {pawns} and {pieces}.", title(color))));
            }
        }
        notes
    }

    /// Each announcement, after the try that drew it if that is known: `e4`, `Qh5: No`.
    pub fn history(&self, steps: &Steps, places: Range<usize>, known: &Secrets) -> Vec<Written> {
        let write = |(place, label): (usize, Option<SmolStr>)| {
            let Heard { mover, announcement, plies } = self.heard[place];
            let begins_turn = place == 0 || self.heard[place - 1].mover != mover;
            let text = match label {
                Some(label) if announcement == Announcement::Moved(News::default()) => label,
                Some(label) => format_smolstr!("{label}: {announcement}"),
                None => announcement.to_smolstr(),
            };
            Written { number: begins_turn.then(|| number(plies / 2 + 1, seat_of(mover))), text }
        };
        places.clone().zip(self.labels(steps, places, known)).map(write).collect()
    }

    /// The label of each of these tries that is known.
    fn labels(&self, steps: &Steps, places: Range<usize>, known: &Secrets) -> Vec<Option<SmolStr>> {
        if let Some(memo) = self.memo(known) {
            let label = |place: usize| {
                let side = memo.sides[self.heard[place].mover as usize].as_ref()?;
                side.labels.get(steps.taken_before(place) as usize).cloned()
            };
            return places.map(label).collect();
        }
        let mut labels = vec![None; self.heard.len()];
        for color in Color::ALL {
            self.follow(color, known, |place, sight, mv| labels[place] = Some(sight.label(mv)));
        }
        labels.drain(places).collect()
    }

    /// The moves that were made, which are an ordinary game of chess.
    pub fn export(&self, tags: &[(&str, &str)], outcome: &Outcome) -> Option<String> {
        let mut game = Pgn::starting_from(&Board::new([Army::FIDE; 2]));
        self.replay(Secrets::NONE, |board, mv| game.push(board, &board.san(mv)))?;
        Some(game.finish(tags, Some(outcome)))
    }
}
