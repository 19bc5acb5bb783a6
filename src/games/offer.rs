use smol_str::SmolStr;

use crate::{diagram::Square, seal::Terms};

/// An action in its game's own code. It means something only in the state that gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Action(pub u32);

/// An action as players and records see it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offer {
    pub action: Action,
    /// The canonical spelling: `e2e4`, `declare f3e5`.
    pub text: SmolStr,
    /// The spelling for people, told apart from all other public offers: `e4`, `declare Ne5`.
    pub label: SmolStr,
    pub kind: OfferKind,
    /// The squares that a player points at to choose it. Several offers may share a pair.
    pub squares: Option<(Square, Square)>,
    pub terms: Terms,
}

impl Offer {
    /// An action that is one word, and asks nothing of any slip.
    pub(super) fn special(action: Action, word: &'static str) -> Self {
        let text = SmolStr::new_static(word);
        let (kind, terms) = (OfferKind::Special, Terms::default());
        Self { action, label: text.clone(), text, kind, squares: None, terms }
    }

    /// What is sealed when this action is covered: its text, less a leading `move`.
    pub fn payload(&self) -> &str {
        self.text.strip_prefix("move ").unwrap_or(&self.text)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OfferKind {
    /// An ordinary move on the board.
    Move,
    /// A move on the scene's [`Aside`](super::Aside), such as a declaration.
    Aside,
    /// Anything else that a player should be told they may do, such as `allow` or a question.
    Special,
}

/// One thing that a player's text could mean.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub offer: Offer,
    pub fit: Fit,
}

/// How well a text fits an offer. The table ranks readings after it has filtered them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// It fits if a phone made its first letter a capital, as `Exd5` does the pawn's `exd5`. By
    /// mail this rivals an exact reading; elsewhere it is as good as [`Fit::Loose`].
    Capitalised,
    /// The same, where the capital is a piece's letter and the player may have meant that piece.
    /// It is never played.
    Doubtful,
    /// It fits in another letter case, and counts only where nothing fits exactly.
    Loose,
    /// It lacks a word that must be said, as a bare `Ne5` does for `declare Ne5`. It is never
    /// played, and while it is possible neither is any other reading.
    Unsaid,
}
