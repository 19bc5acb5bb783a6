//! Whether a text has the shape of a move, in any notation and any position.

use super::{descriptive::Descriptive, lines::kind_of};
use crate::{
    games::{GAMES, Game},
    language::Language,
    table::{Command, MAX_WORDS, ScoreWord, join_words, score_words},
};

/// In bytes. No action of a board game is longer, in any notation.
const LONGEST_MOVE: usize = 60;

/// What is a move or a command in a game or, with none, in any game.
#[derive(Clone, Copy, Default)]
pub struct Shapes(pub Option<&'static Game>);

impl Shapes {
    pub fn takes_free_text(self) -> bool {
        self.0.is_some_and(Game::takes_free_text)
    }

    pub fn command(self, text: &str) -> Option<Command> {
        Command::recognise(text, self.0)
    }

    /// Whether all of a line is a command, a move or a score.
    pub fn is_instruction(self, line: &str) -> bool {
        kind_of(line, self).is_instruction()
    }

    /// Whether it is one action of a board game.
    pub fn is_move(self, text: &str) -> bool {
        let is_action = |text: &str| {
            let mut games = self.0.iter().chain(GAMES.iter().filter(|_| self.0.is_none()));
            games.any(|game| !game.takes_free_text() && (game.is_action)(text))
        };
        // "If e5" and "Re: e5" are English, and no piece's move from the f-file or the e-file.
        let begins_with_word = matches!(
            text.as_bytes(),
            [first, b'a'..=b'h', b' ', ..] | [first, b'a'..=b'h', b':', b' ', ..] if first.is_ascii_alphabetic()
        );
        if text.len() > LONGEST_MOVE || begins_with_word {
            return false;
        }
        let is_translated = || {
            let mut translations = Language::all().iter().filter_map(|each| each.to_english(text));
            text.contains(|c: char| c.is_ascii_digit()) && translations.any(|text| is_action(&text))
        };
        is_action(text)
            || is_action("Nf3") && (Descriptive::parse(text).is_some() || is_translated())
    }

    /// Whether it is one or more moves, with or without their numbers.
    pub fn is_score(self, text: &str) -> bool {
        let all = score_words(text);
        let mut words = &all[..];
        while let Some(length) = self.length_of_move(words) {
            words = &words[length..];
        }
        words.is_empty() && !all.is_empty()
    }

    fn length_of_move(self, words: &[ScoreWord<'_>]) -> Option<usize> {
        let is_move = |&length: &usize| {
            let text = join_words(&words[..length]);
            let rejected = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
            self.is_move(rejected.unwrap_or(&text))
        };
        (1..=words.len().min(MAX_WORDS)).rev().find(is_move)
    }
}

/// Whether it is all digits, and so may as well be a year or a telephone's extension.
pub fn is_numeric(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
        && score_words(text).iter().all(|word| word.number.is_none())
        && !text.contains("0-0")
}

/// Whether it is as likely to be a room, a road or a number as a move: `B4`, `5254`.
pub fn is_everyday(text: &str) -> bool {
    is_numeric(text) || matches!(text.trim_end_matches('.').as_bytes(), [b'A'..=b'H', b'1'..=b'8'])
}
