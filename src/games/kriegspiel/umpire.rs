use std::sync::Arc;

use cozy_chess::{BitBoard, Color, Square, get_line_rays};
use smol_str::{SmolStr, ToSmolStr};

use super::{
    announcement::{Announcement, Capture, Check, News},
    memo::{Memo, Side},
};
use crate::{
    games::{
        Refusal, Umpire,
        chess::{Army, Board, INSUFFICIENT_MATERIAL, Kind, Law, Move},
        grid::seat_of,
        progress::Progress,
    },
    seal::{self, Seat, Seats},
};

/// The umpire's three boards: the true one, and each player's.
#[derive(Clone)]
pub(super) struct Boards {
    truth: Board,
    /// The squares of the last move.
    trail: BitBoard,
    sides: [Side; 2],
    progress: Progress,
    is_over: bool,
}

impl Boards {
    pub fn new() -> Self {
        let truth = Board::new([Army::FIDE; 2]);
        let progress = Progress::new(truth.key());
        Self {
            truth,
            trail: BitBoard::EMPTY,
            sides: Color::ALL.map(Side::new),
            progress,
            is_over: false,
        }
    }

    fn play(&mut self, mv: Move) -> News {
        let board = &mut self.truth;
        let capture = (board.victim(mv))
            .map(|square| Capture { square, of_pawn: board.kind_on(square) == Some(Kind::Pawn) });
        self.trail = mv.from.bitboard() | board.destination(mv).bitboard();
        board.play(mv);
        self.progress.record(board.key(), board.idle_plies());
        let end = (board.dead_end())
            .or_else(|| board.lacks_material().then_some(INSUFFICIENT_MATERIAL))
            .or_else(|| self.progress.claimable());
        self.is_over = end.is_some();
        let pawn_tries = if self.is_over { 0 } else { pawn_tries(board) };
        News { capture, checks: checks(board), pawn_tries, end }
    }
}

impl Umpire for Boards {
    fn clone_box(&self) -> Box<dyn Umpire> {
        Box::new(self.clone())
    }

    fn judge(&mut self, seat: Seat, text: &str) -> Result<SmolStr, Refusal> {
        let mover = self.truth.turn();
        if self.is_over || seat != seat_of(mover) {
            return Err(Refusal(format!("It is not {}'s turn.", seat.title())));
        }
        let mv = self.sides[mover as usize].sight.recorded(text)?;
        let announcement = match self.truth.targets(mv.from, mv.to.bitboard()) {
            BitBoard::EMPTY => Announcement::No,
            _ => Announcement::Moved(self.play(mv)),
        };
        let Side { sight, labels } = &mut self.sides[mover as usize];
        labels.push_back_mut(sight.label(mv));
        sight.hear(Some(mv), announcement);
        self.sides[!mover as usize].sight.hear(None, announcement);
        Ok(announcement.to_smolstr())
    }

    fn memo(&self, seats: Seats) -> seal::Memo {
        let side =
            |color| seats.contains(seat_of(color)).then(|| self.sides[color as usize].clone());
        Arc::new(Memo {
            tries: self.sides.iter().map(|side| side.labels.len()).sum(),
            sides: Color::ALL.map(side),
            whole: (seats == Seats::COLOURS).then(|| (self.truth.clone(), self.trail)),
        })
    }
}

/// A capture that promotes counts once, whatever the pawn becomes.
fn pawn_tries(board: &Board) -> u8 {
    let pawns = board.select(board.men(board.turn()), |_, man| man.kind == Kind::Pawn);
    pawns.iter().map(|from| board.targets(from, !from.file().bitboard()).len() as u8).sum()
}

fn checks(board: &Board) -> [Option<Check>; 2] {
    let Some(king) = board.king(board.turn()) else { return [None; 2] };
    let mut checks = board.checkers().iter().map(|checker| direction(king, checker));
    match [checks.next(), checks.next()] {
        [Some(a), Some(b)] => [Some(a.min(b)), Some(a.max(b))],
        fewer => fewer,
    }
}

fn direction(king: Square, checker: Square) -> Check {
    let line = get_line_rays(king, checker);
    let both_diagonals = Kind::Bishop.attacks(Color::White, king, BitBoard::EMPTY);
    match line {
        BitBoard::EMPTY => Check::Knight,
        _ if king.rank() == checker.rank() => Check::Rank,
        _ if king.file() == checker.file() => Check::File,
        _ if (both_diagonals & line).len() > (both_diagonals - line).len() => Check::LongDiagonal,
        _ => Check::ShortDiagonal,
    }
}
