//! The one command language of mail, pages, the API and the command line.

mod account;
mod lists;
mod names;
mod proposal;

use std::{borrow::Cow, fmt};

pub use account::AccountCommand;
pub use lists::check_conditional_moves;
use lists::{conditions, pairs, tries};
pub use names::names_in;
pub use proposal::Proposal;
use proposal::proposal;
use unicode_normalization::UnicodeNormalization;

use crate::games::{self, GAMES, Game, Refusal, excerpt};

/// The most commands that one text may hold.
pub const MAX_COMMANDS: usize = 50;
/// The longest real command is an `event` that names 256 addresses.
const MAX_COMMAND_BYTES: usize = 80_000;
/// In bytes, of what follows a keyword that takes one name, such as `rules` or `zone`.
const MAX_ARGUMENT: usize = 300;

/// One thing that a player wrote. Its `Debug` shows only the keyword, as the rest may be a secret.
#[derive(Clone, PartialEq, Eq)]
pub enum Command {
    // At a table.
    Accept,
    Decline,
    Seal(String),
    /// `name=value` pairs: a commitment for each slip, and perhaps a `nonce`.
    Commit(Vec<(String, String)>),
    Open(String),
    Reveal(String),
    /// A move, or anything else that the game's own rules read.
    Act(String),
    Try(Vec<String>),
    /// The opponent's actions and the replies, alternately. With none, it clears those saved.
    If(Vec<String>),
    Draw,
    End,
    Claim,
    Resign,
    Abort,
    // About a table.
    Say(String),
    Mute,
    Unmute,
    Rematch,
    Show,
    /// Asks for its record, with the audit's verdict.
    Record,
    Pgn,
    // Anywhere.
    New(Proposal),
    /// A round robin among the people named.
    Event(Proposal),
    /// Takes a seat by an open challenge's tag, or by an invite link.
    Join(String),
    Challenges,
    Games,
    FinishedGames,
    Settings,
    /// Asks for all that is kept about the player.
    Export,
    Account(AccountCommand),
    Rules(Option<String>),
    Help,
    Name(String),
    Zone(String),
    Vacation(String),
    Block(String),
    Unblock(String),
    /// Whether the player holds their own secrets from now on.
    Custody(bool),
    Stop,
    Resume,
    Confirm,
}

const WORDS: [(&str, Command); 21] = [
    ("accept", Command::Accept),
    ("decline", Command::Decline),
    ("draw", Command::Draw),
    ("end", Command::End),
    ("claim", Command::Claim),
    ("resign", Command::Resign),
    ("abort", Command::Abort),
    ("mute", Command::Mute),
    ("unmute", Command::Unmute),
    ("rematch", Command::Rematch),
    ("show", Command::Show),
    ("record", Command::Record),
    ("pgn", Command::Pgn),
    ("challenges", Command::Challenges),
    ("settings", Command::Settings),
    ("export", Command::Export),
    ("games", Command::Games),
    ("help", Command::Help),
    ("stop", Command::Stop),
    ("resume", Command::Resume),
    ("confirm", Command::Confirm),
];

/// The keywords whose text may have several lines.
const TAKE_TEXT: [&str; 3] = ["move", "say", "seal"];

impl Command {
    /// The keywords of commands that take an argument, and in which no slip can be named.
    pub const OPEN_KEYWORDS: [&str; 17] = [
        "say",
        "new",
        "event",
        "join",
        "rules",
        "name",
        "zone",
        "vacation",
        "block",
        "unblock",
        "custody",
        "letters",
        "digest",
        "notation",
        "address",
        "api-token",
        "revoke",
    ];

    /// The commands that are one word.
    pub fn words() -> impl Iterator<Item = &'static str> {
        WORDS.iter().map(|(word, _)| *word).chain([
            "rules",
            "login",
            "games finished",
            "mail off",
            "mail on",
        ])
    }

    /// Reads a text in which every line is meant as a command. After a line that is only `move`,
    /// `say` or `seal`, all the rest is that command's text.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Refusal> {
        let mut rest = text;
        let pieces = std::iter::from_fn(|| {
            let (line, later) = rest.split_once(['\n', '\r']).unwrap_or((rest, ""));
            let piece = if Self::begins_block(line) { (rest, "") } else { (line, later) };
            (!std::mem::replace(&mut rest, piece.1).is_empty()).then_some(piece.0)
        });
        Self::parse_each(pieces.filter(|piece| !trim(piece).is_empty()))
    }

    /// Reads commands that have been told apart already.
    pub fn parse_each<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Vec<Self>, Refusal> {
        let commands: Vec<Self> =
            texts.take(MAX_COMMANDS + 1).map(Self::parse).collect::<Result<_, _>>()?;
        let planned = |command: &Self| if let Self::If(line) = command { line.len() } else { 0 };
        check_conditional_moves(commands.iter().map(planned).sum())?;
        match commands.len() {
            0 => Err(Refusal("There is no command here. Write a move, or help.".into())),
            1..=MAX_COMMANDS => Ok(commands),
            _ => Err(Refusal(format!("Send at most {MAX_COMMANDS} commands at a time."))),
        }
    }

    /// Reads what is typed in the box of a game whose moves are free text. It is a move unless it is
    /// a command, and it is refused if it may be both.
    pub fn parse_free_text(text: &str, game: &Game) -> Result<Vec<Self>, Refusal> {
        let text = trim(text);
        let mut lines = text.lines().map(trim).filter(|line| !line.is_empty());
        let first = lines.next().unwrap_or_default();
        let is_command =
            |line: &str| Self::begins_block(line) || Self::recognise(line, Some(game)).is_some();
        let keyword = keyword_of(first);
        if is_command(first) && !TAKE_TEXT.contains(&&*keyword) {
            return Self::parse_all(text);
        }
        if let Some(line) = lines.find(|line| is_command(line)) {
            return Err(Refusal(format!(
                "\"{}\" looks like a command, so nothing was sent. Send it by itself or, to keep it \
                 in your text, put a dash before it.",
                excerpt(line)
            )));
        }
        if split_word(text).1.is_empty() {
            // A keyword by itself, such as `reveal`, is a command that lacks its argument.
            Self::parse(text)?;
        }
        if ["tell", "whisper"].contains(&&*keyword) {
            return Err(Refusal(format!(
                "There are no private messages here. If that is a move for all to read, write: move {}",
                excerpt(first)
            )));
        }
        let command = if is_command(first) {
            Self::parse(text)
        } else {
            Self::parse(&format!("move {text}"))
        };
        Ok(vec![command?])
    }

    fn begins_block(line: &str) -> bool {
        split_word(trim(line)).1.is_empty() && TAKE_TEXT.contains(&&*keyword_of(line))
    }

    /// Reads one command. Whatever has no keyword is left to the game.
    pub fn parse(line: &str) -> Result<Self, Refusal> {
        let line = trim(line);
        if line.len() > MAX_COMMAND_BYTES {
            return Err(Refusal("A command is at most 80,000 bytes long. Shorten it.".into()));
        }
        let line = &*line.replace("\r\n", "\n").replace('\r', "\n");
        let plain = normalise(line);
        let bare =
            plain.trim_matches(['*', '_', '`', '"', '\'', '“', '”']).trim_end_matches(['.', '!']);
        let (keyword, rest) = split_word(bare);
        let keyword = keyword.to_ascii_lowercase();
        let verbatim = || split_word(line).1.to_owned();
        let argument = || match rest.len() {
            0..=MAX_ARGUMENT => Ok(rest.to_owned()),
            _ => Err(Refusal(format!(
                "\"{}\" is too long for {keyword}. Shorten it.",
                excerpt(rest)
            ))),
        };
        let one_word = |usage: &str| match rest.split_whitespace().count() {
            1 => argument(),
            _ => Err(Refusal(format!("Write {keyword} and one word, such as: {keyword} {usage}"))),
        };

        if let Some((word, command)) = WORDS.iter().find(|(word, _)| *word == keyword) {
            return match (command, rest.to_ascii_lowercase().as_str()) {
                (_, "") => Ok(command.clone()),
                (Self::Accept, "draw") => Err(Refusal("To accept a draw, write: draw".into())),
                (Self::Games, "finished") => Ok(Self::FinishedGames),
                (Self::Claim, "draw" | "win" | "time") => Ok(Self::Claim),
                _ => Err(Refusal(format!("Write {word} alone on its line."))),
            };
        }
        if let Some(command) = AccountCommand::parse(&keyword, rest) {
            return argument().and(command).map(Self::Account);
        }
        Ok(match keyword.as_str() {
            "mail" if rest.eq_ignore_ascii_case("on") => Self::Resume,
            "join" => Self::Join(one_word("k3v9x2")?.trim_matches(['<', '>', '[', ']']).into()),
            "draw?" if rest.is_empty() => Self::Draw,
            "seal" | "seal:" => Self::Seal(verbatim()),
            "say" | "say:" if rest.is_empty() && verbatim().is_empty() => {
                return Err(Refusal("Write your message after the word: say good game".into()));
            }
            "say" | "say:" => Self::Say(verbatim()),
            "open" => Self::Open(verbatim()),
            "commit" => Self::Commit(pairs(rest)?),
            "reveal" => Self::Reveal(one_word("secret")?.to_ascii_lowercase()),
            "try" => Self::Try(tries(rest)?),
            "if" => Self::If(conditions(rest)?),
            "new" => Self::New(proposal(split_word(&plain).1)?),
            "event" => Self::Event(proposal(split_word(&plain).1)?),
            "rules" => Self::Rules(Some(argument()?).filter(|name| !name.is_empty())),
            "name" => Self::Name(one_word("alice")?),
            "zone" => Self::Zone(argument()?.replace(' ', "_")),
            "vacation" => Self::Vacation(argument()?),
            "block" => Self::Block(one_word("mallory")?),
            "unblock" => Self::Unblock(one_word("mallory")?),
            "custody" => match &*rest.to_ascii_lowercase() {
                "own" => Self::Custody(true),
                "moderator" => Self::Custody(false),
                _ => return Err(Refusal("Write custody own, or custody moderator.".into())),
            },
            _ => Self::Act(line.to_owned()),
        })
    }

    /// Reads a line or a paragraph of a mail, where most are prose: `None` unless all of it has the
    /// shape of a command. `game` is the game that the mail is about, if that is known.
    pub fn recognise(line: &str, game: Option<&Game>) -> Option<Self> {
        let is_action = |text: &str| match game {
            Some(game) => (game.is_action)(&normalise(text)),
            None => GAMES.iter().any(|game| (game.is_action)(&normalise(text))),
        };
        let command = Self::parse(line).ok()?;
        let is_meant = match &command {
            Self::Say(_) => true,
            Self::Seal(_) if line.contains('\n') => game.is_some_and(Game::takes_free_text),
            Self::Act(_) if line.contains('\n') => is_action(line) && keyword_of(line) == "move",
            _ if line.contains('\n') => false,
            Self::Act(text) => is_action(text),
            Self::Try(texts) | Self::If(texts) => texts.iter().all(|text| is_action(text)),
            Self::Open(opening) => opening.starts_with("sealpost-slip-"),
            Self::New(proposal) | Self::Event(proposal) => {
                let by_address = |person: &String| person.contains('@');
                games::find(&proposal.game).is_ok()
                    || (!proposal.people.is_empty() && proposal.people.iter().all(by_address))
            }
            Self::Rules(Some(name)) => !name.contains(' ') || games::find(name).is_ok(),
            Self::Zone(zone) => zone.contains('/') || !zone.contains('_'),
            Self::Vacation(span) => {
                let span = span.to_ascii_lowercase();
                let (word, rest) = split_word(&span);
                super::clock::read_span(if word == "for" { rest } else { &span }).is_some()
                    || ["end", "off", "0", "until", "till"].contains(&word)
            }
            // A tag has a digit in it or is a whole id, and a link is long.
            Self::Join(code) => code.contains(|c: char| c.is_ascii_digit()) || code.len() >= 13,
            _ => true,
        };
        is_meant.then_some(command)
    }

    /// Whether it takes the seat's turn, and so must say which turn its author saw.
    pub fn is_action(&self) -> bool {
        self.actions().is_some()
    }

    /// The text of its action, or of each of its tries.
    pub fn actions(&self) -> Option<&[String]> {
        match self {
            Self::Act(text) => Some(std::slice::from_ref(text)),
            Self::Try(texts) => Some(texts),
            _ => None,
        }
    }

    /// Whether it is for a table to decide.
    pub fn is_for_table(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Accept
                | Decline
                | Seal(_)
                | Commit(_)
                | Open(_)
                | Reveal(_)
                | Act(_)
                | Try(_)
                | If(_)
                | Draw
                | End
                | Claim
                | Resign
                | Abort
        )
    }

    /// Whether it means nothing without a game, or an event, to be about.
    pub fn needs_game(&self) -> bool {
        use Command::*;
        self.is_for_table()
            || matches!(self, Say(_) | Mute | Unmute | Rematch | Show | Record | Pgn)
    }

    /// The word that it begins with; `move` for any action.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Seal(_) => "seal",
            Self::Commit(_) => "commit",
            Self::Open(_) => "open",
            Self::Reveal(_) => "reveal",
            Self::Act(_) => "move",
            Self::Try(_) => "try",
            Self::If(_) => "if",
            Self::Say(_) => "say",
            Self::New(_) => "new",
            Self::Event(_) => "event",
            Self::Rules(_) => "rules",
            Self::Name(_) => "name",
            Self::Zone(_) => "zone",
            Self::Vacation(_) => "vacation",
            Self::Block(_) => "block",
            Self::Unblock(_) => "unblock",
            Self::Custody(_) => "custody",
            Self::Join(_) => "join",
            Self::FinishedGames => "games",
            Self::Account(command) => command.keyword(),
            word => WORDS.iter().find(|(_, command)| command == word).map_or("", |(word, _)| word),
        }
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Command({})", self.keyword())
    }
}

/// Text as it looks: full-width letters and no-break spaces made plain, invisible marks dropped.
pub fn normalise(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    // One character can become 18. No real text grows by much, so this bounds the work.
    let plain = text.nfkc().take(text.len() + 64);
    plain.filter(|&c| !is_invisible(c)).collect::<String>().trim().to_owned().into()
}

/// Zero-width characters, direction marks and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{fe0e}' | '\u{feff}')
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

fn keyword_of(text: &str) -> String {
    normalise(split_word(trim(text)).0).trim_end_matches(':').to_ascii_lowercase()
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, trim(rest)))
}
