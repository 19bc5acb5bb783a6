//! The openings that the moderator holds for a table's seats.

use rpds::RedBlackTreeMapSync;

use crate::seal::{Opening, Seat, Secrets, SlipName};

/// Copies share their memory, so a change costs little however many there are.
#[derive(Clone)]
pub(super) struct Held {
    /// Once a slip is open, the record has its opening.
    shut: RedBlackTreeMapSync<(Seat, SlipName), Opening>,
    /// The values of those, and of every open slip.
    values: Secrets,
    /// The length of the values that are shut.
    bytes: usize,
}

impl Default for Held {
    fn default() -> Self {
        Self { shut: RedBlackTreeMapSync::new_sync(), values: Secrets::default(), bytes: 0 }
    }
}

impl Held {
    pub fn new(stored: Vec<Opening>, opened: &Secrets) -> Self {
        let mut held = Self { values: opened.clone(), ..Self::default() };
        for opening in stored.into_iter().filter(|o| opened.get(o.seat, &o.slip).is_none()) {
            held.add(opening);
        }
        held
    }

    pub fn get(&self, slip: &(Seat, SlipName)) -> Option<&Opening> {
        self.shut.get(slip)
    }

    /// All that the moderator knows. No viewer may be given more than their own seat's.
    pub fn values(&self) -> &Secrets {
        &self.values
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn add(&mut self, opening: Opening) {
        self.bytes += opening.value().len();
        self.values.extend([&opening]);
        self.shut.insert_mut((opening.seat, opening.slip.clone()), opening);
    }

    /// Takes note of a slip that has been opened. Returns whether the moderator held it.
    pub fn open(&mut self, opening: &Opening) -> bool {
        let was_held = self.shut.remove_mut(&(opening.seat, opening.slip.clone()));
        match was_held {
            true => self.bytes -= opening.value().len(),
            false => self.values.extend([opening]),
        }
        was_held
    }
}
