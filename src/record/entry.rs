//! The lines of a record. Their JSON is a released format: see `docs/record.md`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Handle;
use crate::{
    games::{Options, Outcome, Reason},
    seal::{Commitment, GameId, Seat, SlipName},
};

pub const FORMAT: &str = "sealpost-record-v1";

/// The first line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    pub format: SmolStr,
    pub id: GameId,
    pub game: SmolStr,
    /// The version of that game's rules.
    pub rules: u32,
    pub options: Options,
    pub at: Timestamp,
}

/// Any later line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
pub enum Entry {
    Join {
        at: Timestamp,
        seat: Seat,
        handle: Handle,
    },
    Commit {
        at: Timestamp,
        seat: Seat,
        slip: SlipName,
        commitment: Commitment,
        holder: Holder,
        /// What the player's client mixed into the salt, so that it can derive the salt again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        nonce: Option<SmolStr>,
        /// Whether the slip is the seat's action for this turn.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        covers: bool,
        #[serde(default, skip_serializing_if = "By::is_player")]
        by: By,
    },
    Act {
        at: Timestamp,
        seat: Seat,
        text: SmolStr,
        label: SmolStr,
        #[serde(default, skip_serializing_if = "By::is_player")]
        by: By,
    },
    /// What the umpire said of the action that `seat` has just sealed.
    Announce {
        at: Timestamp,
        seat: Seat,
        text: SmolStr,
    },
    Open {
        at: Timestamp,
        seat: Seat,
        opening: String,
        #[serde(default, skip_serializing_if = "By::is_player")]
        by: By,
    },
    /// An offer of a draw or, at a table without draws, a wish to end.
    Offer {
        at: Timestamp,
        seat: Seat,
    },
    /// Play stops, or one seat's part in it does. `seat` is the one that resigned, forfeited, ran
    /// out of time, claimed, agreed or called the game off.
    End {
        at: Timestamp,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<Seat>,
        reason: SmolStr,
    },
    Result {
        at: Timestamp,
        winner: Option<Seat>,
        reason: SmolStr,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        scores: BTreeMap<Seat, f64>,
    },
}

impl Entry {
    pub fn at(&self) -> Timestamp {
        use Entry::*;
        let (Join { at, .. }
        | Commit { at, .. }
        | Act { at, .. }
        | Announce { at, .. }
        | Open { at, .. }
        | Offer { at, .. }
        | End { at, .. }
        | Result { at, .. }) = self;
        *at
    }
}

/// Who keeps a slip's opening until it is due.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Holder {
    Moderator,
    Player,
}

/// Whether a seat's player did a thing, or the moderator did it for them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    #[default]
    Player,
    Moderator,
}

impl By {
    fn is_player(&self) -> bool {
        *self == Self::Player
    }
}

/// A game's result, as records and the API give it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct GameResult {
    #[schema(value_type = Option<String>)]
    pub winner: Option<Seat>,
    #[schema(value_type = String)]
    pub reason: SmolStr,
    /// Each seat's points, in a game that scores more than a win, a draw or a loss.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<String, f64>, required = false)]
    pub scores: BTreeMap<Seat, f64>,
}

impl GameResult {
    pub fn is_called_off(&self) -> bool {
        Reason::CALLED_OFF.iter().any(|reason| reason.code == self.reason)
    }

    /// Short enough for a row of a list.
    pub fn reason_in_words(&self) -> String {
        self.reason.replace('-', " ")
    }
}

impl From<&Outcome> for GameResult {
    fn from(outcome: &Outcome) -> Self {
        Self {
            winner: outcome.winner,
            reason: SmolStr::new_static(outcome.reason.code),
            scores: outcome.scores.iter().map(|(&seat, score)| (seat, score.points())).collect(),
        }
    }
}
