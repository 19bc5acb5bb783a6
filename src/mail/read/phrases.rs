//! A text as words and clauses, with the phrases of any language that it holds.

use std::ops::Range;

use crate::{
    language::{Language, Phrase, Sense, fold},
    table::MoveNumber,
};

/// No more of a paragraph than this is looked at.
const MAX_WORDS: usize = 2000;

pub struct Text<'a> {
    source: &'a str,
    pub words: Vec<Word>,
    found: Vec<Found>,
}

pub struct Word {
    /// In the source, without the marks around it.
    span: Range<usize>,
    folded: String,
    pub clause: usize,
    pub sentence: usize,
}

/// A phrase, and which of the words it is.
pub struct Found {
    pub words: Range<usize>,
    pub sense: Sense,
    pub language: &'static Language,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        let words = split(source);
        let mut found = Vec::new();
        for (at, word) in words.iter().enumerate() {
            for phrase in Phrase::beginning_with(&word.folded) {
                let range = at..at + phrase.words.len();
                let is_it = |run: &[Word]| {
                    run.iter()
                        .zip(&phrase.words)
                        .all(|(w, p)| w.folded == *p && w.sentence == word.sentence)
                };
                if words.get(range.clone()).is_some_and(is_it) {
                    let (sense, language) = (phrase.sense, phrase.language());
                    found.push(Found { words: range, sense, language });
                }
            }
        }
        Self { source, words, found }
    }

    /// These words as they were typed.
    pub fn typed(&self, words: Range<usize>) -> &'a str {
        &self.source[self.words[words.start].span.start..self.words[words.end - 1].span.end]
    }

    /// All that was typed after the first `count` words.
    pub fn after(&self, count: usize) -> &'a str {
        &self.source[self.words[count - 1].span.end..]
    }

    /// In the order in which they begin.
    pub fn phrases(&self) -> &[Found] {
        &self.found
    }

    pub fn find(&self, sense: Sense) -> impl Iterator<Item = &Found> {
        self.found.iter().filter(move |found| found.sense == sense)
    }

    pub fn has(&self, sense: Sense) -> bool {
        self.find(sense).next().is_some()
    }

    /// The phrases that begin at a word.
    pub fn starting_at(&self, at: usize) -> impl Iterator<Item = &Found> {
        let first = self.found.partition_point(|found| found.words.start < at);
        self.found[first..].iter().take_while(move |found| found.words.start == at)
    }

    /// Where the longest phrase of these senses ends, if one begins at a word.
    pub fn end_of(&self, at: usize, senses: &[Sense]) -> Option<usize> {
        let fitting = self.starting_at(at).filter(|found| senses.contains(&found.sense));
        fitting.map(|found| found.words.end).max()
    }

    /// The first word, from `at` on, that is in no phrase of these senses.
    pub fn skip(&self, mut at: usize, senses: &[Sense]) -> usize {
        while let Some(end) = self.end_of(at, senses) {
            at = end;
        }
        at
    }

    /// Whether all of it is one phrase.
    pub fn is(&self, sense: Sense) -> bool {
        self.end_of(0, &[sense]) == Some(self.words.len())
    }

    /// Whether the words from `at` on could be a person's name, such as `Mr J. van Dam`.
    pub fn is_name(&self, at: usize) -> bool {
        let words: Vec<&str> =
            (at..self.words.len()).take(5).map(|at| self.typed(at..at + 1)).collect();
        let is_capital = |word: &&str| word.starts_with(char::is_uppercase);
        let is_part = |word: &&str| {
            !word.contains(|c: char| c.is_numeric())
                && (is_capital(word) || word.chars().count() <= 3)
        };
        words.len() <= 4
            && words.iter().all(is_part)
            && words.first().into_iter().chain(words.last()).all(is_capital)
    }
}

/// Splits at white space, and where a comma, a slash or a label's colon has no space after it.
fn split(source: &str) -> Vec<Word> {
    let (mut words, mut clause, mut sentence, mut start) = (Vec::new(), 0, 0, 0);
    for spaced in source.split_inclusive(char::is_whitespace) {
        let is_link = spaced.contains("://") || spaced.contains('@');
        let mut letters = 0;
        // In `4.knight`, the number is a word of its own.
        let rest = MoveNumber::split(spaced)
            .map(|(_, rest)| rest)
            .filter(|rest| rest.trim_end().chars().all(char::is_alphabetic));
        let (number, spaced) = spaced.split_at(rest.map_or(0, |rest| spaced.len() - rest.len()));
        let pieces = spaced.split_inclusive(|c: char| {
            let ends_label = c == ':' && letters >= 3;
            letters = if c.is_alphabetic() { letters + 1 } else { 0 };
            !is_link && (ends_label || matches!(c, ',' | ';' | '/'))
        });
        for piece in std::iter::once(number).chain(pieces) {
            let is_mark = |c: char| !c.is_alphanumeric() && !('♔'..='♟').contains(&c);
            let core = piece.trim_matches(is_mark);
            let (before, after) = piece.split_once(core).unwrap_or_default();
            clause += usize::from(before.contains('('));
            if !core.is_empty() {
                let span = start + before.len()..start + before.len() + core.len();
                words.push(Word { span, folded: fold(core), clause, sentence });
            }
            let is_number = MoveNumber::split(piece).is_some_and(|(_, rest)| rest.is_empty());
            let is_initial = core.chars().count() == 1 && core.starts_with(char::is_uppercase);
            let ends_sentence = after.contains(['.', '!', '?']) && !is_number && !is_initial;
            // A colon after a word only labels what follows: "My move: e4".
            let ends_clause = after.contains([',', ';', ')', '–', '—'])
                || after.contains(':') && core.ends_with(|c: char| c.is_ascii_digit());
            sentence += usize::from(ends_sentence);
            clause += usize::from(ends_sentence || ends_clause || piece.trim() == "-");
            start += piece.len();
            if words.len() == MAX_WORDS {
                return words;
            }
        }
    }
    words
}
