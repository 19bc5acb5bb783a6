use std::{collections::BTreeMap, fmt};

use crate::seal::Seat;

/// Why a game ended. Each game declares its own reasons beside these shared ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reason {
    /// As in records and the API: `no-progress`.
    pub code: &'static str,
    /// Completes "White wins …" or "Drawn …", or stands alone if the game was called off.
    pub words: &'static str,
}

impl Reason {
    pub const REPETITION: Self = Self::new("repetition", "by repetition");
    pub const NO_PROGRESS: Self = Self::new("no-progress", "for lack of progress");
    pub const AGREEMENT: Self = Self::new("agreement", "by agreement");
    pub const RESIGNATION: Self = Self::new("resignation", "by resignation");
    pub const TIMEOUT: Self = Self::new("timeout", "on time");
    pub const CHEATING: Self = Self::new("cheating", "by forfeit, for a false claim about a slip");
    pub const UNOPENED: Self = Self::new("unopened", "by forfeit, for a slip not opened in time");
    pub const DECLINED: Self = Self::new("declined", "The invitation was declined");
    pub const ABORTED: Self = Self::new("aborted", "The game was called off");
    pub const ABANDONED: Self = Self::new("abandoned", "The game was abandoned");
    pub const ENDED: Self = Self::new("ended", "The table has ended");
    pub const CALLED_OFF: [Self; 3] = [Self::DECLINED, Self::ABORTED, Self::ABANDONED];

    pub const fn new(code: &'static str, words: &'static str) -> Self {
        Self { code, words }
    }

    /// Whether the loser gave the game up or forfeited it, and was not beaten on the board.
    pub fn is_conceded(self) -> bool {
        [Self::RESIGNATION, Self::TIMEOUT].contains(&self) || self.is_forfeit()
    }

    pub fn is_forfeit(self) -> bool {
        [Self::CHEATING, Self::UNOPENED].contains(&self)
    }

    /// Whether the game never came to a result.
    pub fn is_called_off(self) -> bool {
        Self::CALLED_OFF.contains(&self)
    }
}

/// How play stopped. Secrets that open afterwards may score it otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    pub winner: Option<Seat>,
    pub reason: Reason,
}

/// The final result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: Reason,
    /// Empty unless the game scores something other than a win, a draw or a loss.
    pub scores: BTreeMap<Seat, Score>,
}

impl From<Ending> for Outcome {
    fn from(Ending { winner, reason }: Ending) -> Self {
        Self { winner, reason, scores: BTreeMap::new() }
    }
}

/// Points, counted in sixths so that halves and thirds add up exactly.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub sixths: u32,
}

impl Score {
    pub const ZERO: Self = Self { sixths: 0 };
    pub const THIRD: Self = Self { sixths: 2 };
    pub const HALF: Self = Self { sixths: 3 };
    pub const ONE: Self = Self { sixths: 6 };

    pub fn points(self) -> f64 {
        f64::from(self.sixths) / 6.0
    }
}

/// As in a table of standings: `0`, `½`, `2⅓`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction = ["", "⅙", "⅓", "½", "⅔", "⅚"][self.sixths as usize % 6];
        match self.sixths {
            1..6 => f.write_str(fraction),
            sixths => write!(f, "{}{fraction}", sixths / 6),
        }
    }
}
