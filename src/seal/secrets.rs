use std::{any::Any, fmt, sync::Arc};

use rpds::RedBlackTreeMapSync;
use smol_str::SmolStr;

use super::{Opening, Seat, SlipName};

type Values = RedBlackTreeMapSync<SlipName, SmolStr>;

/// What a game has already worked out from some secrets. It is as secret as they are.
pub type Memo = Arc<dyn Any + Send + Sync>;

/// The slips' values that someone knows: during play their own and the opened ones, and after it
/// all of them. Copies share their memory, so a clone is cheap however many there are.
#[derive(Clone, Default)]
pub struct Secrets {
    by_seat: [Option<Values>; Seat::ALL.len()],
    memo: Option<Memo>,
}

impl Secrets {
    pub const NONE: &Self = &Self { by_seat: [const { None }; _], memo: None };

    pub fn insert(&mut self, seat: Seat, slip: SlipName, value: SmolStr) {
        self.by_seat[seat as usize].get_or_insert_with(Values::new_sync).insert_mut(slip, value);
    }

    pub fn get(&self, seat: Seat, slip: &SlipName) -> Option<&SmolStr> {
        self.by_seat[seat as usize].as_ref()?.get(slip)
    }

    /// One seat's slips, in order of name.
    pub fn of(&self, seat: Seat) -> impl Iterator<Item = (&SlipName, &SmolStr)> {
        self.by_seat[seat as usize].iter().flatten()
    }

    /// Replaces what is known of one seat's slips with what `other` knows of them.
    pub fn copy_seat_from(&mut self, other: &Self, seat: Seat) {
        self.by_seat[seat as usize].clone_from(&other.by_seat[seat as usize]);
    }

    /// `memo` must follow from these secrets and public facts. It only saves work.
    pub fn with_memo(self, memo: Option<Memo>) -> Self {
        Self { memo, ..self }
    }

    pub fn memo<T: Any>(&self) -> Option<&T> {
        self.memo.as_ref()?.downcast_ref()
    }
}

impl PartialEq for Secrets {
    fn eq(&self, other: &Self) -> bool {
        self.by_seat == other.by_seat
    }
}

impl Eq for Secrets {}

impl<'a> Extend<&'a Opening> for Secrets {
    fn extend<I: IntoIterator<Item = &'a Opening>>(&mut self, openings: I) {
        for opening in openings {
            self.insert(opening.seat, opening.slip.clone(), opening.value().clone());
        }
    }
}

impl<'a> FromIterator<&'a Opening> for Secrets {
    fn from_iter<I: IntoIterator<Item = &'a Opening>>(openings: I) -> Self {
        let mut secrets = Self::default();
        secrets.extend(openings);
        secrets
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |seat| self.of(seat).map(move |(slip, _)| (seat, slip));
        f.debug_set().entries(Seat::ALL.into_iter().flat_map(names)).finish()
    }
}
