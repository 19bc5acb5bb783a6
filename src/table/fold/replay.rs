//! Reading a record's lines into a fold.

use serde::de::DeserializeOwned;

use super::Fold;
use crate::record::Entry;

/// The first line of a record that the fold would not take.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {why}")]
pub struct BadLine {
    /// Counted from 1.
    pub line: usize,
    pub why: String,
}

impl Fold {
    /// Starts from a record's first line.
    pub fn from_header(line: &str) -> Result<Self, BadLine> {
        Self::new(parse(line, 1)?).map_err(|refusal| BadLine { line: 1, why: refusal.0 })
    }

    /// Reads the next line, without taking it.
    pub fn read_line(&self, line: &str) -> Result<Entry, BadLine> {
        parse(line, self.lines + 1)
    }

    /// Folds a whole record. `visit` sees each entry, with the state just before it.
    pub fn replay<'a>(
        mut lines: impl Iterator<Item = &'a str>,
        mut visit: impl FnMut(&Self, &Entry),
    ) -> Result<Self, BadLine> {
        let mut fold = Self::from_header(lines.next().unwrap_or_default())?;
        for line in lines {
            let entry = fold.read_line(line)?;
            visit(&fold, &entry);
            fold.apply_stored(&entry)?;
        }
        Ok(fold)
    }

    pub(in crate::table) fn apply_stored(&mut self, entry: &Entry) -> Result<(), BadLine> {
        let line = self.lines + 1;
        self.apply(entry).map_err(|refused| BadLine { line, why: refused.to_string() })
    }
}

fn parse<T: DeserializeOwned>(text: &str, line: usize) -> Result<T, BadLine> {
    serde_json::from_str(text)
        .map_err(|error| BadLine { line, why: format!("It is not a line of a record: {error}.") })
}
