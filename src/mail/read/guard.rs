//! Keeps what may be secret out of a text that goes from a mail to another player.

use super::{furniture::marker, plain};
use crate::{seal::Phrase, table::View};

/// Shorter than any token, salt or hash, and longer than a word with a digit in it.
const CODE_LENGTH: usize = 16;
/// How the sentences of our mails go that depend on their reader's secrets.
const OUR_WORDS: [&str; 7] = [
    "is your agent",
    "you may reply:",
    "you may reject",
    "the board if you",
    "you have saved:",
    "lets that chance pass",
    "needs your",
];

/// What a text holds that must not be passed on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// A token, a salt, or anything else of that look.
    Code,
    Phrase,
    OurMail,
    Address,
    Link,
    Seal,
}

impl Hazard {
    /// In a message. `view` is the writer's.
    pub fn in_message(text: &str, view: Option<&View>) -> Option<Self> {
        let seen = plain(text).to_lowercase();
        let flat = seen.split_whitespace().collect::<Vec<_>>().join(" ");
        let questions = view.and_then(View::choices).into_iter().flat_map(|it| &it.questions);
        let mut own_secrets = questions.map(|question| format!("your {}:", question.name));
        let is_ours = OUR_WORDS.iter().any(|words| flat.contains(words))
            || own_secrets.any(|words| flat.contains(&words));
        let has_path = |word: &str| word.split_once('/').is_some_and(|(host, _)| is_domain(host));
        let has_address =
            |word: &str| word.split_once('@').is_some_and(|(user, _)| !user.is_empty());
        [
            (is_ours, Self::OurMail),
            (flat.split(' ').any(has_address), Self::Address),
            (
                seen.contains("://") || seen.contains("www.") || flat.split(' ').any(has_path),
                Self::Link,
            ),
            (has_code(&seen, CODE_LENGTH), Self::Code),
        ]
        .into_iter()
        .find_map(|(is_there, hazard)| is_there.then_some(hazard))
        .or_else(|| Self::in_free_text(text))
        .or(seen.contains("seal").then_some(Self::Seal))
    }

    /// In a move or a secret at an open table, where links and hashes have honest uses.
    pub fn in_free_text(text: &str) -> Option<Self> {
        let seen = plain(text).to_lowercase();
        let has_token = crate::mail::token::Token::find_all(&seen).next().is_some();
        let groups: Vec<&str> =
            seen.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let is_phrase = |run: &[&str]| {
            run.iter().all(|it| it.len() == 4) && run.concat().parse::<Phrase>().is_ok()
        };
        let is_typed_phrase = |word: &str| {
            word.split('-').filter(|group| group.len() == 4).count() >= 4
                && word.contains(|c: char| c.is_ascii_digit())
        };
        [
            (marker(&seen).is_some(), Self::OurMail),
            (has_token, Self::Code),
            (
                groups.windows(8).any(is_phrase) || seen.split_whitespace().any(is_typed_phrase),
                Self::Phrase,
            ),
            (seen.lines().skip(1).any(|line| line.trim_start().starts_with("seal ")), Self::Seal),
        ]
        .into_iter()
        .find_map(|(is_there, hazard)| is_there.then_some(hazard))
    }

    /// Tells the writer.
    pub fn sentence(self, what: &str) -> String {
        let held = match self {
            Self::Code => "a long code, such as a token",
            Self::Phrase => "what looks like a recovery phrase",
            Self::OurMail => "words from a mail of ours",
            Self::Address => "a mail address",
            Self::Link => "a link",
            Self::Seal => "the word \"seal\"",
        };
        format!(
            "Your {what} was held back, because it has {held} in it, which could give away a secret. Write it again without that."
        )
    }
}

fn has_code(text: &str, length: usize) -> bool {
    let mut runs = text.split(|c: char| !c.is_ascii_alphanumeric());
    runs.any(|run| {
        run.len() >= 2 * length || run.len() >= length && run.contains(|c: char| c.is_ascii_digit())
    })
}

fn is_domain(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(name, top)| {
        !name.is_empty() && top.len() >= 2 && top.chars().all(|c| c.is_ascii_alphabetic())
    })
}
