//! The games, and the [`Rules`] trait that is all the rest of the crate knows of them.

pub mod chess;
pub mod identity_crisis;
pub mod secret_chess;

mod choices;
mod counsel;
mod ending;
mod example;
mod game;
mod grid;
mod inkognito;
mod kriegspiel;
mod numbering;
mod offer;
mod open_table;
mod options;
mod page;
mod progress;
mod rules;
mod scene;
mod steps;
mod typed;

use std::borrow::Cow;

pub use choices::{Answer, Choices, Preset, Question};
pub use counsel::{Breadth, Counsel, Prospect};
pub use ending::{Ending, Outcome, Reason, Score};
pub use example::{EXAMPLE, Example};
pub use game::Game;
pub use offer::{Action, Fit, Offer, OfferKind, Reading};
pub use options::{OptionKind, OptionSpec, OptionValue, Options};
pub use page::{Part, page, page_text};
pub use rules::{Customs, Next, Rules, Umpire};
pub use scene::{Aside, Note, Scene, Step, Written};
pub use steps::Steps;

/// Every game that can be played, in the order in which they are offered.
pub static GAMES: &[&Game] = &[
    &secret_chess::SECRET_AGENT,
    &secret_chess::HIGH_LOW,
    &secret_chess::MULTIPLE_SECRETS,
    &identity_crisis::IDENTITY_CRISIS,
    &inkognito::INKOGNITO,
    &kriegspiel::KRIEGSPIEL,
    &open_table::OPEN_TABLE,
];

/// Finds a game by its name or its title, in any letter case.
pub fn find(name: &str) -> Result<&'static Game, Refusal> {
    let named = |game: &&Game| [game.name, game.title].iter().any(|n| n.eq_ignore_ascii_case(name));
    GAMES.iter().copied().find(named).ok_or_else(|| {
        let names = either(GAMES.iter().map(|game| game.name));
        Refusal(format!("There is no game called \"{}\". Choose {names}.", excerpt(name)))
    })
}

/// Why something cannot be done and what to do instead, in whole sentences for the player who
/// asked. It may speak of that player's own secrets, so it is never logged.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// As much of someone's input as a refusal quotes.
pub fn excerpt(input: &str) -> Cow<'_, str> {
    shorten(input, 100)
}

/// `text`, with an ellipsis for its middle if it has more than `most` characters.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start);
    match (starts.nth(most / 2), starts.nth_back((most / 2).saturating_sub(1))) {
        (Some(head), Some(tail)) => format!("{}…{}", &text[..head], &text[tail..]).into(),
        _ => text.into(),
    }
}

/// Lists alternatives as a sentence does: "a, b or c".
pub fn either(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(items, " or ")
}

/// Lists things as a sentence does: "a, b and c".
pub fn all_of(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(items, " and ")
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>, last_joint: &str) -> String {
    let mut items = items.into_iter().peekable();
    let mut text = String::new();
    while let Some(item) = items.next() {
        if !text.is_empty() {
            text += if items.peek().is_some() { ", " } else { last_joint };
        }
        text += item.as_ref();
    }
    text
}
