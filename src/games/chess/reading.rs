//! Finding a spelt move in a position, or saying why it is not there.

use cozy_chess::{BitBoard, Square};

use super::{
    Board, Kind, Law, Move, Spellings,
    spelling::{Pattern, Spelling},
};
use crate::games::{Fit, Refusal, all_of, either};

/// How many other moves a refusal suggests.
const SUGGESTIONS: usize = 8;

/// The moves that the spellings fit.
pub fn find<L: Law>(law: &L, spellings: &Spellings) -> impl Iterator<Item = (Move, Fit)> {
    let in_game = |kind| is_in_game(law.board(), kind);
    let is_doubtful = spellings.may_name_piece(in_game);
    spellings.iter().flat_map(move |(spelling, fit)| {
        let is_pawns = matches!(spelling, Spelling::Move(Pattern { kind: Some(Kind::Pawn), .. }));
        let fit = if is_doubtful && is_pawns { Fit::Doubtful } else { fit };
        let fits = move |mv: &Move| match spelling {
            Spelling::Castle { .. } => true,
            Spelling::Move(pattern) => {
                mv.promotion == pattern.promotion
                    && (!pattern.takes || L::IS_BLIND || law.board().victim(*mv).is_some())
            }
        };
        let (from, to) = squares(law.board(), spelling);
        law.moves_between(from, to).filter(fits).map(move |mv| (mv, fit))
    })
}

/// The squares between which a spelt move goes, with castling as the king's move to its rook.
fn squares(board: &Board, spelling: Spelling) -> (BitBoard, BitBoard) {
    let king = board.king(board.turn);
    let rooks = |wanted: &dyn Fn(Move) -> bool| -> BitBoard {
        let is_wanted = |&rook: &Square| king.is_some_and(|king| wanted(Move::new(king, rook)));
        board.castling_rooks().iter().filter(is_wanted).collect()
    };
    let throne = king.map_or(BitBoard::EMPTY, Square::bitboard);
    match spelling {
        Spelling::Castle { short } => (throne, rooks(&|mv| (mv.to > mv.from) == short)),
        Spelling::Move(pattern) => {
            let (men, to) = (men(board, pattern), pattern.to);
            if men != throne || pattern.from != throne {
                return (men, to.bitboard() - board.men(board.turn));
            }
            // In Chess960 one step to the castling square is a plain move of the king.
            let lands_there = |mv: Move| {
                board.castled(mv).is_some_and(|(king, _)| king == to)
                    && (mv.from as u8).abs_diff(to as u8) > 1
            };
            (men, to.bitboard() | rooks(&lands_there))
        }
    }
}

/// The mover's men that a pattern could mean.
fn men(board: &Board, pattern: Pattern) -> BitBoard {
    let is_meant = |_, man: super::Man| pattern.kind.is_none_or(|kind| kind == man.kind);
    board.select(board.men(board.turn) & pattern.from, is_meant)
}

/// Why [`find`] finds nothing, going by the likeliest of the spellings.
pub fn why_not(law: &impl Law, spellings: &Spellings) -> Refusal {
    let board = law.board();
    let likeliest = spellings.iter().min_by_key(|&(spelling, fit)| match spelling {
        Spelling::Move(Pattern { kind: Some(kind), .. }) if !is_in_game(board, kind) => 2,
        _ => u8::from(fit != Fit::Exact),
    });
    let Some((spelling, _)) = likeliest else { return Refusal("That is not a move.".into()) };
    let (from, to) = squares(board, spelling);
    let castling = from.next_square().zip((to & board.castling_rooks()).next_square());
    Refusal(match (spelling, castling) {
        (_, Some((king, rook))) => why_not_castle(board, Move::new(king, rook)),
        (Spelling::Move(pattern), _) if from.is_empty() => why_no_man(board, pattern),
        (Spelling::Move(pattern), _) => why_not_move(law, pattern, from),
        (Spelling::Castle { .. }, _) => "You can no longer castle on that side: the king or its \
            partner has moved, or the partner was taken. Choose another move."
            .into(),
    })
}

fn is_in_game(board: &Board, kind: Kind) -> bool {
    matches!(kind, Kind::King | Kind::Pawn) || board.promotions().has(kind)
}

fn why_not_castle(board: &Board, mv: Move) -> String {
    let cause = match board.castling_hazard(mv) {
        _ if !board.has_room_to_castle(mv) => "while a man is in the way".into(),
        Some(square) if square == mv.from => "out of check".into(),
        Some(square) => format!("while {square} is attacked"),
        None => return "Castling takes and promotes nothing. Write O-O or O-O-O.".into(),
    };
    format!("You cannot castle {cause}. Choose another move.")
}

fn why_no_man(board: &Board, pattern: Pattern) -> String {
    let square = pattern.from.next_square().filter(|_| pattern.from.len() == 1);
    let own = square.and_then(|square| board.man_on(square)).filter(|man| man.color == board.turn);
    let place = match (square, pattern.from.next_square()) {
        (Some(square), _) => format!(" on {square}"),
        (_, Some(first)) if pattern.from == first.file().bitboard() => {
            format!(" on the {}-file", first.file())
        }
        (_, Some(first)) if pattern.from != BitBoard::FULL => format!(" on rank {}", first.rank()),
        _ => String::new(),
    };
    match (pattern.kind, own) {
        (Some(kind), _) if !is_in_game(board, kind) => {
            let letters = board.promotions().iter().map(|k| format!("{} {}", k.letter(), k.name()));
            let letter = kind.letter();
            format!("No piece in this game is written {letter}. Use K king, {}.", either(letters))
        }
        (_, Some(man)) => {
            let (name, letter) = (man.kind.name(), man.kind.letter());
            format!("Your man{place} is a {name}. Write {letter}, or just the two squares.")
        }
        (kind, None) => {
            let name = kind.map_or("man", Kind::name);
            format!("You have no {name}{place}. Check the board and choose another move.")
        }
    }
}

fn why_not_move<L: Law>(law: &L, pattern: Pattern, men: BitBoard) -> String {
    let (board, to) = (law.board(), pattern.to);
    let labels = |to| law.moves_between(men, to).map(|mv| law.label(mv));
    let name = |square| board.kind_on(square).map_or("man", Kind::name);
    if let Some(mv) = law.moves_between(men, to.bitboard() - board.men(board.turn)).next() {
        let cause = match (mv.promotion, pattern.promotion) {
            (Some(_), None) => "Say what the pawn becomes.".into(),
            (None, Some(_)) => "Only a pawn that reaches the last rank is promoted.".into(),
            (_, Some(kind)) if !board.promotions().has(kind) => {
                format!("A pawn cannot become a {} in this game.", kind.name())
            }
            _ => format!("There is nothing to take on {to}."),
        };
        return format!("{cause} Write {}.", either(labels(to.bitboard())));
    }

    let checkers =
        men.iter().filter(|&from| !board.unchecked_targets(from, to.bitboard()).is_empty());
    let checkers = checkers.map(|from| board.checkers_after(Move::new(from, to))).next();
    let cause = match (checkers, men.next_square()) {
        _ if board.men(board.turn).has(to) => format!("Your own {} stands on {to}.", name(to)),
        (Some(_), _) if board.king(!board.turn) == Some(to) && L::HAS_CHECK => {
            "The king may not be taken.".into()
        }
        (Some(checkers), _) if L::HAS_CHECK => {
            let checkers = checkers.iter().map(|at| format!("the {} on {at}", name(at)));
            format!("That would leave your king in check from {}.", all_of(checkers))
        }
        (_, Some(from)) if men.len() == 1 => {
            format!("Your {} on {from} cannot go to {to}.", name(from))
        }
        _ => format!("No {} of yours can go to {to}.", pattern.kind.map_or("man", Kind::name)),
    };
    let others: Vec<_> = labels(BitBoard::FULL).take(SUGGESTIONS + 1).collect();
    match others.len() {
        1..=SUGGESTIONS => format!("{cause} Write {}, or move another man.", either(others)),
        _ => format!("{cause} Choose another move."),
    }
}
