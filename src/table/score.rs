//! Move numbers, echoes and whole scores: which of the moves in a text is the new one.

use std::fmt;

use smol_str::SmolStr;

use super::{Fold, Refused};
use crate::{
    games::excerpt,
    seal::{Seat, Secrets},
};

/// No action takes more words than `declare Nf3 - e5`.
pub const MAX_WORDS: usize = 4;

/// `4.` is White's, `4...` is Black's, and a plain `4` may be either's. `...` has no count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveNumber {
    count: Option<u32>,
    side: Option<Seat>,
}

/// A word of a score, and the number before it.
#[derive(Debug, Clone, Copy)]
pub struct ScoreWord<'a> {
    pub number: Option<MoveNumber>,
    pub text: &'a str,
}

/// A move that has been played, as far as one seat knows it.
pub struct PastMove {
    pub seat: Seat,
    pub text: SmolStr,
    pub label: SmolStr,
}

/// Why a text does not give one move for the present turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Miscount {
    pub fault: ScoreFault,
    pub why: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ScoreFault {
    /// It only repeats what has been played.
    Echo,
    /// Its earlier moves are not the record's.
    Disagrees,
    /// This move has the number of an earlier turn, or of the other side's.
    Early(String),
    /// This move has the number of a later turn.
    Late(String),
    /// More moves follow this one.
    GoesOn(String),
}

impl From<Miscount> for Refused {
    fn from(miscount: Miscount) -> Self {
        Self::Invalid(miscount.why)
    }
}

impl MoveNumber {
    /// The number of a turn, counted from 0, in a game where the two sides alternate.
    pub fn of_turn(turn: u32) -> Self {
        Self { count: Some(turn / 2 + 1), side: Some(side_of(turn)) }
    }

    pub fn fits(self, turn: u32) -> bool {
        self.count.is_none_or(|count| count == turn / 2 + 1)
            && self.side.is_none_or(|side| side == side_of(turn))
    }

    /// The first turn that it may stand for. One with no count is Black's latest, up to `present`.
    fn first_turn(self, present: u32) -> u32 {
        let before = |count: u32| count.saturating_sub(1).saturating_mul(2);
        match self.count {
            Some(count) => before(count).saturating_add(u32::from(self.side == Some(Seat::Black))),
            None => present.saturating_sub(1) | 1,
        }
    }

    /// Takes a number off the start of `text`.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_start_matches(is_space);
        let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - after_digits.len()];
        let rest = after_digits.trim_start_matches(|c| is_space(c) || ".…):".contains(c));
        let marks = &after_digits[..after_digits.len() - rest.len()];
        let dots = marks.matches('.').count() + 3 * marks.matches('…').count();
        // A dash may stand for White's move, as in `4. - e5`.
        let dashed = Some(rest.trim_start_matches(['-', '–', '—'])).filter(|_| dots > 0);
        let (dots, rest) = match dashed.filter(|after| after.len() < rest.len()) {
            Some(after) => (3, after.trim_start_matches(is_space)),
            None => (dots, rest),
        };
        let is_number = match digits.len() {
            0 => dots > 1,
            // A leading nought is castling, and four digits are a numeric move.
            1..=3 if !digits.starts_with('0') => !marks.is_empty(),
            _ => dots > 0 && !rest.is_empty(),
        };
        let count = (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
        let side = [None, Some(Seat::White), Some(Seat::Black)][dots.min(2)];
        is_number.then_some((Self { count, side }, rest))
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.count.map_or(Ok(()), |count| write!(f, "{count}"))?;
        f.write_str(if self.side == Some(Seat::Black) { "..." } else { "." })
    }
}

fn side_of(turn: u32) -> Seat {
    if turn.is_multiple_of(2) { Seat::White } else { Seat::Black }
}

/// White space, and the marks of bold or quoted text.
fn is_space(c: char) -> bool {
    c.is_whitespace() || "*_`\"'“”„‘’«»".contains(c)
}

/// The words of a score. A number with no word after it is left out.
pub fn score_words(mut text: &str) -> Vec<ScoreWord<'_>> {
    let mut words = Vec::new();
    loop {
        // In `1. e4 ... 1... e5`, the first dots only stand for a move.
        let numbers =
            std::iter::successors(MoveNumber::split(text), |(_, rest)| MoveNumber::split(rest));
        let (number, rest) = numbers.last().map_or((None, text), |(n, rest)| (Some(n), rest));
        let rest = rest.trim_start_matches(is_space);
        let word;
        (word, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if word.is_empty() {
            return words;
        }
        words.push(ScoreWord { number, text: word });
    }
}

pub fn join_words(words: &[ScoreWord<'_>]) -> String {
    words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
}

/// How many of `words` come before the next number.
fn until_next_number(words: &[ScoreWord<'_>]) -> usize {
    words.len().min(1) + words.iter().skip(1).take_while(|word| word.number.is_none()).count()
}

/// The record, as one seat that is to move may compare a text with it.
pub struct Score<'a> {
    pub fold: &'a Fold,
    pub seat: Seat,
    pub known: &'a Secrets,
    /// Whether a text is a way to write a past move.
    pub spells: &'a dyn Fn(&str, &PastMove) -> bool,
}

impl Score<'_> {
    /// The move that `text` adds to the record, without its number. Any moves before it must be the
    /// record's.
    pub fn new_move(&self, text: &str) -> Result<String, Miscount> {
        let (all, present) = (score_words(text), self.fold.turn());
        let (mut words, mut turn) = (&all[..], present);
        if all.len() > 1 && all[0].number.is_none() {
            let starts = [0, present.saturating_sub(2), present.saturating_sub(1)];
            turn = starts.into_iter().find(|&start| self.leads_on(&all, start)).unwrap_or(present);
        }
        while let Some(&ScoreWord { number, text: first }) = words.first() {
            turn = number.map_or(turn, |number| number.first_turn(present));
            if let Some(number) = number.filter(|number| number.side.is_none() && turn < present)
                && self.length_of(words, turn).is_none()
                && number.fits(turn + 1)
            {
                turn += 1;
            }
            // Betza writes a rejected move in parentheses, as part of the declaration.
            if turn == present || turn + 1 == present && first.starts_with('(') {
                return self.only_move(words);
            }
            let Some(length) = self.length_of(words, turn) else {
                return Err(self.mismatch(words, turn));
            };
            (words, turn) = (&words[length..], turn + 1);
        }
        if all.is_empty() {
            return Ok(text.into());
        }
        let why = format!(
            "That only repeats what has been played. Write your own move, which is number {}",
            MoveNumber::of_turn(present)
        );
        Err(Miscount { fault: ScoreFault::Echo, why })
    }

    /// Whether `text` is one of the last few moves.
    pub fn is_recent(&self, text: &str, turns: u32) -> bool {
        let present = self.fold.turn();
        let mut recent = (present.saturating_sub(turns)..present).filter_map(|t| self.played_in(t));
        recent.any(|past| (self.spells)(text, &past))
    }

    /// Whether `words` are the record's moves from `start` on, and then more.
    fn leads_on(&self, mut words: &[ScoreWord<'_>], start: u32) -> bool {
        for turn in start..self.fold.turn() {
            match self.length_of(words, turn) {
                Some(length) => words = &words[length..],
                None => return false,
            }
        }
        !words.is_empty()
    }

    /// How many of `words` write the move of a past turn, if they begin with it.
    fn length_of(&self, words: &[ScoreWord<'_>], turn: u32) -> Option<usize> {
        let past = self.played_in(turn)?;
        let most = until_next_number(&words[..words.len().min(MAX_WORDS)]);
        (1..=most).rev().find(|&length| {
            let text = join_words(&words[..length]);
            let text = text.trim_end_matches([',', ';']);
            let rejected = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
            (self.spells)(rejected.unwrap_or(text), &past)
        })
    }

    fn played_in(&self, turn: u32) -> Option<PastMove> {
        let place = self.fold.places_in(turn).next_back().filter(|_| turn < self.fold.turn())?;
        let (steps, rules) = (self.fold.steps(), self.fold.rules());
        let step = &steps[place];
        let Some(slip) = &step.cover else {
            let (text, label) = (step.text.clone(), step.label.clone());
            return Some(PastMove { seat: step.seat, text, label });
        };
        let text = self.known.get(step.seat, slip)?.clone();
        // The umpire's announcement follows the label.
        let written = rules.write(steps, place..place + 1, self.known).pop()?.text;
        Some(PastMove { seat: step.seat, text, label: written.split(':').next()?.into() })
    }

    /// `words` begin at the present turn, and must be one move.
    fn only_move(&self, words: &[ScoreWord<'_>]) -> Result<String, Miscount> {
        let (fold, present) = (self.fold, self.fold.turn());
        let is_action = |words: &[ScoreWord<'_>]| (fold.game().is_action)(&join_words(words));
        let mut length = until_next_number(words);
        // The number may follow a keyword or a rejected move: `declare 4... Ne5`.
        let is_lead_in =
            words[0].text.starts_with('(') || words[0].text.chars().all(char::is_alphabetic);
        if length == 1
            && is_lead_in
            && words.get(1).is_some_and(|w| w.number.is_some_and(|n| n.fits(present)))
        {
            length += until_next_number(&words[1..]);
        }
        let reads = |words| fold.rules().read(self.seat, self.known, &join_words(words)).is_ok();
        let (first, rest) = words[..length].split_at(1);
        if !rest.is_empty() && is_action(rest) && !reads(&words[..length]) && reads(first) {
            length = 1;
        }
        let text = join_words(&words[..length]);
        if length == words.len() {
            return Ok(text);
        }
        let more = match fold.rules().customs().conditional_moves {
            true => " or, for a conditional move, add a line: if THEIRS then YOURS",
            false => ".",
        };
        let why =
            format!("That is more than one move, so none was played. Send one at a time{more}");
        Err(Miscount { fault: ScoreFault::GoesOn(text), why })
    }

    /// `words` begin with a move for a `turn` that is not the present one, and in which it was not
    /// played.
    fn mismatch(&self, words: &[ScoreWord<'_>], turn: u32) -> Miscount {
        let (present, length) = (self.fold.turn(), until_next_number(words));
        let (number, own_number) = (MoveNumber::of_turn(turn), MoveNumber::of_turn(present));
        let is_last = length == words.len()
            && (length == 1 || (self.fold.game().is_action)(&join_words(words)));
        let text = if is_last { join_words(words) } else { words[0].text.into() };
        let typed = format!("“{number} {}”", excerpt(&text));
        let played = self.played_in(turn).map(|past| format!("{number} {}", past.label));
        let (fault, why) = match (turn > present, is_last, played) {
            (true, ..) => (ScoreFault::Late(text), format!("{typed} is for a later turn.")),
            (false, true, Some(played)) => (
                ScoreFault::Early(text),
                format!("{typed} has the number of {played}, which has been played."),
            ),
            (false, true, None) => {
                (ScoreFault::Early(text), format!("{typed} has the number of an earlier turn."))
            }
            (false, false, Some(played)) => (
                ScoreFault::Disagrees,
                format!("Your score has {typed} where the game had {played}."),
            ),
            (false, false, None) => (
                ScoreFault::Disagrees,
                format!("Your score has {typed}, and that move is hidden from you."),
            ),
        };
        Miscount { fault, why: format!("{why} Your move now is number {own_number}") }
    }
}
