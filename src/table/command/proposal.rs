//! What follows `new` and `event`: a game, its players and its options.

use super::names_in;
use crate::games::{self, GAMES, Options, Refusal};

/// More than the largest game or event has.
const MAX_PEOPLE: usize = 300;
const MAX_OPTIONS: usize = 32;
/// In bytes. The longest real names are addresses, which have up to 254.
const MAX_NAME: usize = 400;

/// A game to be started, as someone asked for it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Proposal {
    pub game: String,
    /// Handles or addresses.
    pub people: Vec<String>,
    pub options: Options,
}

impl Proposal {
    /// Refuses more names or options than any game takes. Every door checks this before anyone is
    /// looked up.
    pub fn check_size(people: &[String], options: &Options) -> Result<(), Refusal> {
        let why = if people.len() > MAX_PEOPLE {
            format!("That is over {MAX_PEOPLE} names, far more than any game or event takes.")
        } else if options.0.len() > MAX_OPTIONS {
            format!("That is far too many options. Give at most {MAX_OPTIONS} options.")
        } else if let Some(name) = people.iter().find(|name| name.len() > MAX_NAME) {
            format!("\"{}\" is too long for a handle or an address.", games::excerpt(name))
        } else {
            return Ok(());
        };
        Err(Refusal(why))
    }
}

/// Reads `secret-agent bob@example.org turn_time=3d title="Friday night"`.
pub fn proposal(text: &str) -> Result<Proposal, Refusal> {
    let text = text.trim_end_matches(['.', '*']).replace(['“', '”'], "\"");
    let mut quoted = false;
    let written: Vec<&str> = text
        .split(|c: char| {
            quoted ^= c == '"';
            c.is_whitespace() && !quoted
        })
        .filter(|word| !word.is_empty())
        .collect();
    let plain = |word: &&str| word.trim_end_matches([',', ';']).replace('"', "");
    let words: Vec<String> = written.iter().map(plain).collect();
    if words.is_empty() {
        let names = games::either(GAMES.iter().map(|game| game.name));
        return Err(Refusal(format!(
            "Name a game and an opponent: new GAME bob@example.org. The game is {names}."
        )));
    }
    // A game may be named by its title, of up to three words.
    let is_title = |&count: &usize| games::find(&words[..count].join(" ")).is_ok();
    let count = (1..=words.len().min(3)).rev().find(is_title).unwrap_or(1);
    let mut proposal = Proposal { game: words[..count].join(" "), ..Proposal::default() };
    let after_title = words.iter().skip_while(|word| !word.starts_with("title=")).nth(1);
    if after_title.is_some_and(|word| !word.contains(['=', '@'])) && !text.contains("title=\"") {
        let advice = "Name the players first, and put a title in quotes: title=\"Friday night\"";
        return Err(Refusal(advice.into()));
    }
    let mut list = String::new();
    for (word, written) in words.iter().zip(written).skip(count) {
        match word.split_once('=').filter(|(name, _)| !name.contains('@')) {
            Some((name, value)) => {
                proposal.options.set(name, value);
                Proposal::check_size(&[], &proposal.options)?;
                list.push(',');
            }
            None => list.extend([" ", written]),
        }
    }
    let names = names_in(&list);
    Proposal::check_size(&names, &proposal.options)?;
    for name in names {
        if !proposal.people.contains(&name) {
            proposal.people.push(name);
        }
    }
    Ok(proposal)
}
