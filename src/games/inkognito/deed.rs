//! The actions of this game: as codes, as offers, and as a player says them.

use cozy_chess::Square;
use smol_str::format_smolstr;

use super::field::{self, BOARD, Field};
use crate::games::{
    Action, Offer, OfferKind, Refusal,
    chess::Move,
    either,
    grid::spot,
    typed::{after_word, bare, is_dash, is_word},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Move(Square, Square),
    /// The asker's square, then that of the piece asked.
    Ask(Square, Square),
    Pass,
}

impl From<Deed> for Action {
    fn from(deed: Deed) -> Self {
        let (tag, Action(squares)) = match deed {
            Deed::Move(from, to) => (0, Move::new(from, to).into()),
            Deed::Ask(from, to) => (1, Move::new(from, to).into()),
            Deed::Pass => (2, Action(0)),
        };
        Self(tag << Move::BITS | squares)
    }
}

impl From<Action> for Deed {
    fn from(action: Action) -> Self {
        let Move { from, to, .. } = action.into();
        [Self::Move(from, to), Self::Ask(from, to), Self::Pass]
            [(action.0 >> Move::BITS).min(2) as usize]
    }
}

impl Deed {
    /// The deed as an offer that asks nothing of any slip.
    pub fn offer(self) -> Offer {
        let (text, label, kind, from, to) = match self {
            Self::Pass => return Offer::special(self.into(), "pass"),
            Self::Move(from, to) => (
                format_smolstr!("{from}{to}"),
                format_smolstr!("{from}-{to}"),
                OfferKind::Move,
                from,
                to,
            ),
            Self::Ask(from, to) => {
                let (text, label) =
                    (format_smolstr!("ask {from}{to}"), format_smolstr!("ask {from} {to}"));
                (text, label, OfferKind::Special, from, to)
            }
        };
        let squares = Some((spot(from), spot(to)));
        Offer { action: self.into(), text, label, kind, squares, terms: Default::default() }
    }
}

pub(super) fn moves(field: &Field) -> impl Iterator<Item = Deed> {
    field.pieces(field.turn).flat_map(|(from, _)| {
        field.targets(field.turn, from).iter().map(move |to| Deed::Move(from, to))
    })
}

pub(super) fn questions(field: &Field) -> impl Iterator<Item = Deed> {
    let open = field.questions(field.turn).into_iter();
    open.flat_map(|open| open.asked.iter().map(move |asked| Deed::Ask(open.asker, asked)))
}

pub(super) fn all(field: &Field) -> impl Iterator<Item = Deed> {
    moves(field).chain(questions(field)).chain((!field.can_move()).then_some(Deed::Pass))
}

/// A player's text. The first square may go without saying, and for a question both may.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Said {
    Move(Option<Square>, Square),
    Ask(Option<Square>, Option<Square>),
    Pass,
}

impl Said {
    pub fn parse(text: &str) -> Option<Self> {
        if is_word(text, "pass") {
            return Some(Self::Pass);
        }
        let text = bare(text);
        match after_word(text, "ask") {
            Some("") => Some(Self::Ask(None, None)),
            Some(text) => squares(text).map(|(from, to)| Self::Ask(from, Some(to))),
            None => squares(text).map(|(from, to)| Self::Move(from, to)),
        }
    }

    /// The deeds that it could mean; never empty.
    pub fn find(self, field: &Field) -> Result<Vec<Deed>, Refusal> {
        let fits = |said: Option<Square>, square| said.is_none_or(|said| said == square);
        let found: Vec<Deed> = match self {
            Self::Move(said, to) => (field.pieces(field.turn))
                .filter(|&(from, _)| fits(said, from) && field.targets(field.turn, from).has(to))
                .map(|(from, _)| Deed::Move(from, to))
                .collect(),
            Self::Ask(_, None) => Vec::new(),
            Self::Ask(asker, asked) => questions(field)
                .filter(|deed| matches!(*deed, Deed::Ask(a, b) if fits(asker, a) && fits(asked, b)))
                .collect(),
            Self::Pass => (!field.can_move()).then_some(Deed::Pass).into_iter().collect(),
        };
        if found.is_empty() { Err(Refusal(self.why_not(field))) } else { Ok(found) }
    }

    fn why_not(self, field: &Field) -> String {
        let asks = either(questions(field).map(|deed| deed.offer().label));
        match self {
            Self::Pass => {
                "You may pass only when none of your pieces can move. Make a move.".into()
            }
            Self::Ask(..) if asks.is_empty() => "You have nobody to ask. Move a piece beside an \
                enemy piece, along a rank or file, and ask on your next turn if it is still there."
                .into(),
            Self::Ask(..) => format!(
                "Only the piece that you moved last may ask, and only a piece that it came beside. \
                 Write {asks}, or make a move."
            ),
            Self::Move(from, to) => {
                let advice =
                    if asks.is_empty() { String::new() } else { format!(", or write {asks}") };
                format!("{} Choose another move{advice}.", why_not_move(field, from, to))
            }
        }
    }
}

fn why_not_move(field: &Field, from: Option<Square>, to: Square) -> String {
    match from {
        _ if !BOARD.has(to) => format!("There is no {to}: the board runs from a1 to e5."),
        Some(from) if !field.men(field.turn).has(from) => format!("You have no piece on {from}."),
        _ if field.occupied().has(to) => format!("There is a piece on {to}, and nothing captures."),
        _ if to == field::castle(field.turn) => "You may not enter your own castle.".into(),
        _ if to == field::castle(!field.turn) => {
            "The enemy castle is entered only along a clear rank or file.".into()
        }
        Some(from) => format!("There is no clear rank, file or diagonal from {from} to {to}."),
        None => format!("None of your pieces has a clear rank, file or diagonal to {to}."),
    }
}

/// One square or two, with or without a dash or a space between them.
fn squares(text: &str) -> Option<(Option<Square>, Square)> {
    let square = |text: &str| match *text.as_bytes() {
        [file, rank] => Some(Square::new(
            char::from(file.to_ascii_lowercase()).try_into().ok()?,
            char::from(rank).try_into().ok()?,
        )),
        _ => None,
    };
    let (first, rest) = text.split_at_checked(2)?;
    match rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || is_dash(c)) {
        "" => Some((None, square(first)?)),
        second => Some((Some(square(first)?), square(after_word(second, "to").unwrap_or(second))?)),
    }
}
