//! What the moderator does for mail alone, and the letter that answers a player's mail.

use serde::{Deserialize, Serialize};

use super::{About, Moderator, Work, players::made_up_handle};
use crate::{
    store::{Email, Mark},
    table::{Command, PlayerId},
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub about: About,
    /// What was done or, if it was `refused`, why nothing was.
    pub said: Vec<String>,
    pub refused: bool,
    /// What `yes` would do, if it asks.
    pub question: Vec<String>,
    /// For a mail about many games: what was not done in some, and why.
    pub failures: Vec<String>,
    /// The lines that looked like a move or a command, and were not done.
    pub passed_over: Vec<String>,
    /// Further sentences, such as on what was held back.
    pub notes: Vec<String>,
    /// The prose that was not passed on.
    pub letter: Option<String>,
    /// The prose that was.
    pub sent_letter: Option<String>,
    /// What its question and its letter are kept under.
    pub mark: Option<Mark>,
    pub queries: Vec<Query>,
    /// The `Message-ID` of the mail that it answers.
    pub in_reply_to: Option<String>,
}

/// A command that only asks, and is answered when the mail is written.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Query {
    Help,
    Games,
    FinishedGames,
    Challenges,
    Settings,
    Export,
    Record,
    Pgn,
    Rules(Option<String>),
}

impl Query {
    pub fn of(command: &Command) -> Option<Self> {
        Some(match command {
            Command::Help => Self::Help,
            Command::Games => Self::Games,
            Command::FinishedGames => Self::FinishedGames,
            Command::Challenges => Self::Challenges,
            Command::Settings => Self::Settings,
            Command::Export => Self::Export,
            Command::Record => Self::Record,
            Command::Pgn => Self::Pgn,
            Command::Rules(game) => Self::Rules(game.clone()),
            _ => return None,
        })
    }
}

impl Moderator {
    /// Makes a player for an address that has never answered, so that its refusal of mail is kept.
    pub fn stage_stranger(&self, work: &mut Work, email: &Email) -> PlayerId {
        let player = PlayerId::random();
        work.change.add_player(player, &made_up_handle(), work.now);
        work.change.add_address(email, player, true, false);
        player
    }
}
