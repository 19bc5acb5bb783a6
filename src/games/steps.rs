use std::ops::{Index, Range};

use rpds::VectorSync;

use super::Step;
use crate::seal::Seat;

/// A game's history. Copies share their memory, so a clone is cheap however long it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Steps {
    /// Each with the number of steps that its seat had taken before.
    all: VectorSync<(Step, u32)>,
    counts: [u32; Seat::ALL.len()],
}

impl Default for Steps {
    fn default() -> Self {
        Self { all: VectorSync::new_sync(), counts: [0; _] }
    }
}

impl Steps {
    pub fn push(&mut self, step: Step) {
        let count = &mut self.counts[step.seat as usize];
        self.all.push_back_mut((step, *count));
        *count += 1;
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, place: usize) -> Option<&Step> {
        self.all.get(place).map(|(step, _)| step)
    }

    pub fn last(&self) -> Option<&Step> {
        self.all.last().map(|(step, _)| step)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.range(0..self.len())
    }

    pub fn range(
        &self,
        places: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        places.map(|place| &self[place])
    }

    /// How many steps a seat has taken.
    pub fn taken_by(&self, seat: Seat) -> u32 {
        self.counts[seat as usize]
    }

    /// How many steps the seat that took this one had taken before it.
    pub fn taken_before(&self, place: usize) -> u32 {
        self.all[place].1
    }
}

impl Index<usize> for Steps {
    type Output = Step;

    fn index(&self, place: usize) -> &Step {
        &self.all[place].0
    }
}
