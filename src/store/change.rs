//! A change: rows to be written together.

use super::{Conflict, Value};

/// A kind of write. Declare each as a `static`, since the writer groups rows by its address.
pub(super) struct Write {
    /// With `{rows}` in it, the statement takes the rows of many changes at once, as a `VALUES`
    /// list. These run first, in no set order. Any other runs once for each row, as `$1`, `$2`, …,
    /// in the order given.
    pub sql: &'static str,
    /// The error if a row changes nothing. Without one, that is fine.
    pub guard: Option<Conflict>,
}

impl Write {
    pub const fn plain(sql: &'static str) -> Self {
        Self { sql, guard: None }
    }

    pub const fn guarded(conflict: Conflict, sql: &'static str) -> Self {
        Self { sql, guard: Some(conflict) }
    }
}

#[derive(Clone, Default)]
pub struct Change {
    pub(super) rows: Vec<(&'static Write, Vec<Value>)>,
    pub(super) signals: Vec<String>,
    /// Where in `rows` the writes to all of a player's games are.
    wide: Vec<usize>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether it writes to all of some player's games, which may be thousands.
    pub fn is_wide(&self) -> bool {
        !self.wide.is_empty()
    }

    /// Tells the other nodes something, if and when the change commits. It is one line of text.
    pub fn signal(&mut self, signal: String) {
        self.signals.push(signal);
    }

    pub(super) fn push(&mut self, write: &'static Write, args: Vec<Value>) {
        self.rows.push((write, args));
    }

    /// Adds a write to all of a player's games, unless the change has that very write already.
    pub(super) fn push_wide(&mut self, write: &'static Write, args: Vec<Value>) {
        let is_same =
            |&place: &usize| std::ptr::eq(self.rows[place].0, write) && self.rows[place].1 == args;
        if !self.wide.iter().any(is_same) {
            self.wide.push(self.rows.len());
            self.push(write, args);
        }
    }
}
