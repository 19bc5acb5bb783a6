//! What the umpire has worked out for a viewer. It comes with that viewer's secrets, and is never
//! part of the public state.

use cozy_chess::{BitBoard, Color};
use rpds::VectorSync;
use smol_str::SmolStr;

use super::sight::Sight;
use crate::games::chess::Board;

pub(super) struct Memo {
    /// How many tries the game had. The memo says nothing of any other moment.
    pub tries: usize,
    /// For each colour whose tries the viewer knows.
    pub sides: [Option<Side>; Color::NUM],
    /// If they know both: the true board, and its last move's squares.
    pub whole: Option<(Board, BitBoard)>,
}

/// What one player knows.
#[derive(Clone)]
pub(super) struct Side {
    pub sight: Sight,
    /// One for each of the player's own tries.
    pub labels: VectorSync<SmolStr>,
}

impl Side {
    pub fn new(color: Color) -> Self {
        Self { sight: Sight::new(color), labels: VectorSync::new_sync() }
    }
}
