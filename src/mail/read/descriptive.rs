//! English descriptive notation: `P-K4`, `Kt-KB3`, `QxP`. Each side counts ranks from its own end.

use crate::{diagram::Square, seal::Seat};

#[derive(Debug, Clone, Copy)]
pub struct Descriptive {
    mover: Man,
    target: Target,
    promotion: Option<char>,
}

#[derive(Debug, Clone, Copy)]
enum Target {
    Square { files: Files, rank: u8 },
    Man(Man),
}

#[derive(Debug, Clone, Copy)]
struct Man {
    letter: char,
    /// Where a pawn stands. A piece is named for where it began, which a position does not tell.
    files: Files,
}

/// One bit for each file, from the a-file up.
type Files = u8;
const ANY_FILE: Files = 0xff;

/// A move, as far as descriptive notation speaks of it.
pub struct Described<'a> {
    pub seat: Seat,
    /// In algebraic notation.
    pub label: &'a str,
    pub squares: (Square, Square),
    /// The letter of what it takes, if that is known.
    pub victim: Option<char>,
}

impl Descriptive {
    pub fn parse(text: &str) -> Option<Self> {
        let mut text =
            text.to_ascii_uppercase().replace(['–', '—', '‐', '−'], "-").replace('×', "X");
        text.retain(|c| c.is_alphanumeric() || c == '-');
        for remark in ["CHECK", "MATE", "CH", "DBL", "DIS", "EP"] {
            text.truncate(text.strip_suffix(remark).unwrap_or(&text).len());
        }
        let text = text.replace("KT", "N").replace("SQ", "1");
        if let Some((mover, victim)) = text.split_once('X') {
            let with = |victim, promotion| {
                Some(Self { mover: man(mover)?, target: Target::Man(man(victim)?), promotion })
            };
            let promoting = || {
                let (victim, piece) = victim.split_at_checked(victim.len().checked_sub(1)?)?;
                with(victim, piece.chars().next()).filter(|_| "QRBN".contains(piece))
            };
            return with(victim, None).or_else(promoting);
        }
        let (mover, square) = text.split_once('-')?;
        let (file, rest) = square.split_at(square.find(|c: char| c.is_ascii_digit())?);
        let (rank, promotion) = match *rest.as_bytes() {
            [rank @ b'1'..=b'8'] => (rank, None),
            [rank @ b'8', piece @ (b'Q' | b'R' | b'B' | b'N')] => (rank, Some(piece.into())),
            _ => return None,
        };
        let target = Target::Square { files: files(file)?, rank: rank - b'1' };
        Some(Self { mover: man(mover)?, target, promotion })
    }

    pub fn fits(self, mv: &Described<'_>) -> bool {
        let (from, to) = mv.squares;
        let label = mv.label.strip_prefix("declare ").unwrap_or(mv.label);
        let letter = label.chars().next().filter(char::is_ascii_uppercase).unwrap_or('P');
        let promotion = label.split_once('=').and_then(|(_, piece)| piece.chars().next());
        let is_on = |files: Files, square: Square| files >> square.file & 1 == 1;
        let arrives = match self.target {
            Target::Square { files, rank } => {
                let rank = if mv.seat == Seat::White { rank } else { 7 - rank };
                is_on(files, to) && to.rank == rank && !label.contains('x')
            }
            Target::Man(Man { letter, files }) => {
                label.contains('x') && is_on(files, to) && mv.victim.is_none_or(|is| is == letter)
            }
        };
        arrives
            && letter == self.mover.letter
            && is_on(self.mover.files, from)
            && self.promotion.is_none_or(|piece| Some(piece) == promotion)
    }
}

/// `KB` is the f-file, and `B` either bishop's.
fn files(name: &str) -> Option<Files> {
    let names = ["QR", "QN", "QB", "Q", "K", "KB", "KN", "KR"];
    let is_named = |file: &usize| names[*file] == name || names[*file].get(1..) == Some(name);
    let files = (0..8).filter(is_named).fold(0, |files, file| files | 1 << file);
    Some(files).filter(|&files| files != 0 && !name.is_empty())
}

fn man(name: &str) -> Option<Man> {
    // A rank may follow, as in `R(1)`.
    let name = name.strip_suffix(|c: char| ('1'..='8').contains(&c)).unwrap_or(name);
    match name.strip_suffix('P') {
        Some("") => Some(Man { letter: 'P', files: ANY_FILE }),
        Some(file) => Some(Man { letter: 'P', files: files(file)? }),
        None => Some(Man { letter: files(name).and(name.chars().last())?, files: ANY_FILE }),
    }
}
