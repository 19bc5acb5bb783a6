//! The part of a long list that a game's page shows.

use std::ops::Range;

use crate::{games::Written, table::View};

const MOVES: usize = 600;
/// Each may be thousands of characters.
const TEXT_MOVES: usize = 50;

/// Consecutive items of a list.
pub struct Window {
    pub places: Range<usize>,
    pub total: usize,
}

impl Window {
    /// The last `size` items or, if item `number` is not among them, the page that it is on. Items
    /// are numbered from 1.
    pub fn showing(number: Option<usize>, size: usize, total: usize) -> Self {
        let latest = total.saturating_sub(size);
        let start = match number.map(|number| number.saturating_sub(1)) {
            Some(place) if place < latest => place - place % size,
            _ => latest,
        };
        Self { places: start..total.min(start + size), total }
    }

    /// The number of the item before these, if there is one.
    pub fn earlier(&self) -> Option<usize> {
        Some(self.places.start).filter(|&number| number > 0)
    }

    pub fn later(&self) -> Option<usize> {
        Some(self.places.end + 1).filter(|&number| number <= self.total)
    }

    pub fn is_partial(&self) -> bool {
        self.places.len() < self.total
    }

    /// "51–100 of 120".
    pub fn label(&self) -> String {
        format!("{}–{} of {}", self.places.start + 1, self.places.end, self.total)
    }
}

/// The moves that are listed.
pub struct History {
    pub window: Window,
    /// Each with the number of steps that have been taken once it has.
    pub steps: Vec<(usize, Written)>,
}

impl History {
    pub fn new(view: &View, at: Option<usize>) -> Self {
        let fold = view.fold();
        let size = if fold.rules().customs().free_text { TEXT_MOVES } else { MOVES };
        let window = Window::showing(at, size, fold.steps().len());
        let steps = (window.places.start + 1..).zip(view.history(window.places.clone())).collect();
        Self { window, steps }
    }

    /// Of the whole game.
    pub fn len(&self) -> usize {
        self.window.total
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
