//! The actions of this game: as codes, and as a player says them.

use super::demand::Demand;
use crate::games::{
    Action,
    chess::{Move, Spellings},
    typed::{after_word, bare, before},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Move(Move, Option<Demand>),
    /// Rejects the last move, and makes this one with the agent.
    Declare(Move),
    Allow,
}

impl From<Deed> for Action {
    fn from(deed: Deed) -> Self {
        let (tag, Action(mv)) = match deed {
            Deed::Move(mv, None) => (0, mv.into()),
            Deed::Move(mv, Some(Demand::Mate)) => (1, mv.into()),
            Deed::Move(mv, Some(Demand::Perpetual)) => (2, mv.into()),
            Deed::Declare(mv) => (3, mv.into()),
            Deed::Allow => (4, Action(0)),
        };
        Self(tag << Move::BITS | mv)
    }
}

impl From<Action> for Deed {
    fn from(action: Action) -> Self {
        match action.0 >> Move::BITS {
            0 => Self::Move(action.into(), None),
            1 => Self::Move(action.into(), Some(Demand::Mate)),
            2 => Self::Move(action.into(), Some(Demand::Perpetual)),
            3 => Self::Declare(action.into()),
            _ => Self::Allow,
        }
    }
}

/// A player's text, with its moves still unread.
pub(super) enum Said<'a> {
    Move(&'a str, Option<Demand>),
    /// `rejected` is what Betza's form has in parentheses.
    Declare {
        rejected: Option<&'a str>,
        agent: &'a str,
        demand: Option<Demand>,
    },
    Allow,
}

impl<'a> Said<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = bare(text);
        if text.eq_ignore_ascii_case("allow") {
            return Self::Allow;
        }
        let (text, demand) = split_demand(text);
        let declared = after_word(text, "declare").map(bare);
        let text = declared.unwrap_or(text);
        match text.strip_prefix('(').and_then(|text| text.rsplit_once(')')) {
            Some((rejected, agent)) => {
                let agent = bare(agent.trim_start_matches([',', ' ']));
                let agent = after_word(agent, "declare").unwrap_or(agent);
                Self::Declare { rejected: Some(split_demand(bare(rejected)).0), agent, demand }
            }
            None if declared.is_some() => Self::Declare { rejected: None, agent: text, demand },
            None => Self::Move(text, demand),
        }
    }
}

fn split_demand(text: &str) -> (&str, Option<Demand>) {
    let words = [("checkmate", Demand::Mate), ("mate", Demand::Mate), ("perp", Demand::Perpetual)];
    let split = before(text, "me").and_then(|rest| {
        words.into_iter().find_map(|(word, demand)| Some((before(rest, word)?, Some(demand))))
    });
    split.unwrap_or((text, None))
}

pub(super) fn is_action(line: &str) -> bool {
    let is_move = |text| Spellings::parse(text).is_some();
    match Said::parse(line) {
        Said::Allow => true,
        Said::Move(text, demand) => is_move(text) || text.is_empty() && demand.is_some(),
        Said::Declare { rejected, agent, .. } => {
            rejected.is_none_or(is_move) && (agent.is_empty() || is_move(agent))
        }
    }
}

/// Of a move that has been played, only the move itself counts, with or without its `declare`.
pub(super) fn spells(typed: &str, text: &str, label: &str) -> bool {
    let [typed, text, label] = [typed, text, label].map(|text| match Said::parse(text) {
        Said::Move(spelt, _) | Said::Declare { rejected: None, agent: spelt, .. } => spelt,
        Said::Declare { .. } | Said::Allow => "",
    });
    Spellings::is_way_to_write(typed, text, label)
}
