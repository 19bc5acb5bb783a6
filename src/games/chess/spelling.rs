//! Reading the text of a move, with no position in mind.

use cozy_chess::{BitBoard, File, Rank, Square};

use super::Kind;
use crate::games::{Fit, Refusal, typed};

/// What a text says of a move.
#[derive(Debug, Clone, Copy)]
pub(super) enum Spelling {
    Castle { short: bool },
    Move(Pattern),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Pattern {
    /// None for bare coordinates, which move whatever stands there.
    pub kind: Option<Kind>,
    pub from: BitBoard,
    pub to: Square,
    pub takes: bool,
    pub promotion: Option<Kind>,
}

/// The ways to take a text. There are two at most: its first letter is a file, or a piece.
#[derive(Debug, Clone, Copy)]
pub struct Spellings {
    ways: [Option<(Spelling, Fit)>; 2],
    is_capital: bool,
}

/// Room for the longest move once its dashes and spaces are out: `Pe7xd8Q`.
const LONGEST: usize = 7;

impl Spellings {
    /// Takes SAN, long algebraic, coordinates, ICCF numbers and Betza's short forms.
    pub fn parse(text: &str) -> Option<Self> {
        let mut text = typed::bare(text);
        if !text.ends_with(|c: char| c.is_ascii_digit()) {
            for remark in ["checkmate", "check", "e.p", "e. p", "ep"] {
                text = typed::before(text, remark).unwrap_or(text);
            }
        }
        let mut buffer = [0; LONGEST];
        let (letters, is_figurine) = (compact(text, &mut buffer)?, !text.starts_with(is_ascii));
        let only =
            |spelling| Self { ways: [Some((spelling, Fit::Exact)), None], is_capital: false };
        if letters.iter().all(|letter| b"Oo0".contains(letter)) {
            // Without its dashes it is an exclamation.
            return (matches!(letters.len(), 2 | 3) && text.contains(typed::is_dash))
                .then(|| only(Spelling::Castle { short: letters.len() == 2 }));
        }
        if letters.iter().all(u8::is_ascii_digit) {
            return numeric(letters).map(|pattern| only(Spelling::Move(pattern)));
        }
        algebraic(letters, is_figurine)
    }

    pub fn read(text: &str) -> Result<Self, Refusal> {
        Self::parse(text).ok_or_else(|| {
            Refusal("That does not read as a move. Write it like Nf3, g1f3, e8=Q or O-O.".into())
        })
    }

    /// Whether `typed` is a way to write the move that had this canonical `text` and this `label`.
    pub fn is_way_to_write(typed: &str, text: &str, label: &str) -> bool {
        let exact = |text| Self::parse(text)?.iter().find(|way| way.1 == Fit::Exact).map(|w| w.0);
        let (Some(typed), Some(Spelling::Move(played)), Some(labelled)) =
            (Self::parse(typed), exact(text), exact(label))
        else {
            return false;
        };
        let kind =
            if let Spelling::Move(pattern) = labelled { pattern.kind } else { Some(Kind::King) };
        typed.iter().any(|(spelling, _)| match (spelling, labelled) {
            (Spelling::Castle { short }, Spelling::Castle { short: was }) => short == was,
            (Spelling::Castle { .. }, Spelling::Move(_)) => false,
            (Spelling::Move(pattern), _) => {
                (pattern.to, pattern.promotion) == (played.to, played.promotion)
                    && !pattern.from.is_disjoint(played.from)
                    && pattern.kind.is_none_or(|named| named == kind.unwrap_or(Kind::Pawn))
            }
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Spelling, Fit)> {
        self.ways.iter().flatten().copied()
    }

    /// Whether a capital that could be a pawn's file may well be a piece's letter: that of a piece
    /// in the game or, with no sign of capture, of any piece.
    pub(super) fn may_name_piece(&self, is_in_game: impl Fn(Kind) -> bool) -> bool {
        matches!(self.ways, [Some((Spelling::Move(Pattern { kind: Some(kind), takes, .. }), _)), Some(_)]
            if self.is_capital && (!takes || is_in_game(kind)))
    }
}

fn is_ascii(c: char) -> bool {
    c.is_ascii()
}

/// Keeps the letters and digits, with `x` for any sign of capture and letters for figurines.
fn compact<'a>(text: &str, buffer: &'a mut [u8; LONGEST]) -> Option<&'a [u8]> {
    let mut length = 0;
    let mut after_gap = false;
    for c in text.chars() {
        let letter = match c {
            // "a 4" is prose.
            '1'..='8' if after_gap && buffer[length - 1].is_ascii_alphabetic() => return None,
            'X' | '×' | ':' => b'x',
            'a'..='z' | 'A'..='Z' | '0'..='9' => c as u8,
            '♔'..='♟' => b"KQRBNP"[(c as usize - '♔' as usize) % 6],
            '=' | '/' | '(' | ')' | '+' | '#' if length >= 2 => continue,
            '\u{fe0e}' | '\u{fe0f}' => continue,
            _ if length > 0 && (c.is_whitespace() || typed::is_dash(c)) => {
                after_gap = true;
                continue;
            }
            _ => return None,
        };
        *buffer.get_mut(length)? = letter;
        length += 1;
        after_gap = false;
    }
    Some(&buffer[..length])
}

fn numeric(digits: &[u8]) -> Option<Pattern> {
    let square = |file: u8, rank: u8| {
        Some(Square::new(File::index(rank_of(file)? as usize), rank_of(rank)?))
    };
    let (&[a, b, c, d], rest) = digits.split_first_chunk()?;
    let promotion = match rest {
        [] => None,
        [n @ b'1'..=b'4'] => {
            Some([Kind::Queen, Kind::Rook, Kind::Bishop, Kind::Knight][usize::from(n - b'1')])
        }
        _ => return None,
    };
    let (from, to) = (square(a, b)?.bitboard(), square(c, d)?);
    Some(Pattern { kind: None, from, to, takes: false, promotion })
}

fn algebraic(letters: &[u8], is_figurine: bool) -> Option<Spellings> {
    let (letters, promotion) = match letters {
        [rest @ .., last] if last.is_ascii_alphabetic() => (rest, Some(kind_of(*last)?)),
        _ => (letters, None),
    };
    let (head, &[file, rank]) = letters.split_last_chunk()?;
    let to = Square::new(file_of(file)?, rank_of(rank)?);
    let (head, takes) = match head {
        [] | [b'x'] => (head, false),
        _ => head.strip_suffix(b"x").map_or((head, false), |head| (head, true)),
    };
    let is_capital = letters[0].is_ascii_uppercase();
    let rest_is_lower = !letters[1..].iter().any(u8::is_ascii_uppercase);
    let spelt = |kind, from, fit| {
        let pattern = Pattern { kind, from, to, takes, promotion };
        (Spelling::Move(pattern), if rest_is_lower { fit } else { Fit::Loose })
    };

    let fit = if is_capital { Fit::Capitalised } else { Fit::Exact };
    let by_file = origin(head).filter(|_| !is_figurine).and_then(|from| match *head {
        [] => Some(spelt(Some(Kind::Pawn), to.file().bitboard(), fit)),
        [file] => (file_of(file)? != to.file()).then(|| spelt(Some(Kind::Pawn), from, fit)),
        _ => Some(spelt(None, from, fit)),
    });
    // `b1c3` is from b1 even if that square is empty, and never a bishop's move.
    let is_coordinates = by_file.is_some() && head.len() == 2 && !is_capital;
    let by_piece = head.split_first().filter(|_| !is_coordinates).and_then(|(&letter, rest)| {
        let fit = if is_capital { Fit::Exact } else { Fit::Loose };
        Some(spelt(Some(kind_of(letter)?), origin(rest)?, fit))
    });
    (by_file.is_some() || by_piece.is_some())
        .then_some(Spellings { ways: [by_piece, by_file], is_capital })
}

/// The squares that nothing, a file, a rank or both leave open.
fn origin(letters: &[u8]) -> Option<BitBoard> {
    match *letters {
        [] => Some(BitBoard::FULL),
        [one] => file_of(one).map(File::bitboard).or(rank_of(one).map(Rank::bitboard)),
        [file, rank] => Some(Square::new(file_of(file)?, rank_of(rank)?).bitboard()),
        _ => None,
    }
}

fn file_of(letter: u8) -> Option<File> {
    char::from(letter.to_ascii_lowercase()).try_into().ok()
}

fn rank_of(digit: u8) -> Option<Rank> {
    char::from(digit).try_into().ok()
}

fn kind_of(letter: u8) -> Option<Kind> {
    Kind::from_letter(letter.to_ascii_uppercase().into())
}
