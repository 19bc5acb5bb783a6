//! What players write in each language: piece letters, and everyday phrases. All of it is data, in
//! `languages.txt`.

mod letters;

use std::{collections::HashMap, sync::LazyLock};

pub use letters::latin;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, PartialEq, Eq)]
pub struct Language {
    /// As in `notation de`.
    pub code: &'static str,
    /// In the language itself.
    pub name: &'static str,
    /// For king, queen, rook, bishop, knight and pawn.
    letters: Vec<&'static str>,
    /// Whether its letters are tried only for someone who chose it or writes in it.
    pub is_rare: bool,
}

/// What a phrase is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// The name of a piece, which has this figurine.
    Piece(char),
    /// Between a piece and its square.
    To,
    Takes,
    /// Castling, which is written as one of these.
    Castles(&'static [&'static str]),
    Greeting,
    /// A kind word that says nothing of the move.
    Pleasantry,
    /// It may end a letter, or be part of one.
    SignOff,
    /// It always ends a letter.
    Closing,
    Postscript,
    /// It begins the line that a phone adds.
    Device,
    /// It is part of a gateway's warning about outside senders.
    Banner,
    /// Before a colon and the writer's move.
    MoveLabel,
    /// Before the opponent's move.
    TheirMove,
    /// Before the writer's move, in a sentence.
    Plays,
    /// The move in its clause is less likely to be the one meant.
    Hedge,
    /// The move or command in its clause is not meant.
    Negation,
    /// At the end of a line, it leaves a sentence waiting for more.
    LeadIn,
    /// At the start of a line, it makes the line above part of a sentence.
    Continuation,
    /// The move after it replaces an earlier one.
    Correction,
    /// The word after it is a thing, and not something that is done: "a castle".
    Article,
    /// It takes back what was written, or says that it is not final.
    Retraction,
    If,
    /// Between the moves of a conditional.
    Then,
    Yes,
    No,
    OfferDraw,
    AcceptDraw,
    /// Other words for this command.
    Command(&'static str),
}

impl Sense {
    fn named(key: &'static str) -> Self {
        match key {
            "king" => Self::Piece('♔'),
            "queen" => Self::Piece('♕'),
            "rook" => Self::Piece('♖'),
            "bishop" => Self::Piece('♗'),
            "knight" => Self::Piece('♘'),
            "pawn" => Self::Piece('♙'),
            "to" => Self::To,
            "takes" => Self::Takes,
            "castles" => Self::Castles(&["O-O", "O-O-O"]),
            "castles-short" => Self::Castles(&["O-O"]),
            "castles-long" => Self::Castles(&["O-O-O"]),
            "greeting" => Self::Greeting,
            "pleasantry" => Self::Pleasantry,
            "sign-off" => Self::SignOff,
            "closing" => Self::Closing,
            "postscript" => Self::Postscript,
            "device" => Self::Device,
            "banner" => Self::Banner,
            "move-label" => Self::MoveLabel,
            "their-move" => Self::TheirMove,
            "plays" => Self::Plays,
            "hedge" => Self::Hedge,
            "negation" => Self::Negation,
            "lead-in" => Self::LeadIn,
            "continuation" => Self::Continuation,
            "correction" => Self::Correction,
            "article" => Self::Article,
            "retraction" => Self::Retraction,
            "if" => Self::If,
            "then" => Self::Then,
            "yes" => Self::Yes,
            "no" => Self::No,
            "offer-draw" => Self::OfferDraw,
            "accept-draw" => Self::AcceptDraw,
            _ => Self::Command(key.strip_prefix("command ").expect("the data has only known keys")),
        }
    }
}

pub struct Phrase {
    /// Each as [`fold`] gives it.
    pub words: Vec<String>,
    pub sense: Sense,
    /// Its place in [`Language::all`].
    language: usize,
}

struct Data {
    languages: Vec<Language>,
    by_first_word: HashMap<String, Vec<Phrase>>,
}

static DATA: LazyLock<Data> = LazyLock::new(|| {
    let mut data = Data { languages: Vec::new(), by_first_word: HashMap::new() };
    for section in include_str!("languages.txt").split("\n[").skip(1) {
        let mut lines = section.lines();
        let title = lines.next().and_then(|title| title.split_once("] "));
        let (code, name) = title.expect("a section begins with its code and name");
        let mut language = Language { code, name, letters: Vec::new(), is_rare: false };
        for line in lines {
            match line.split_once(": ") {
                None => language.is_rare |= line == "rare",
                Some(("pieces", letters)) => language.letters = letters.split(' ').collect(),
                Some((key, phrases)) => {
                    for phrase in phrases.split(", ") {
                        let words: Vec<String> = phrase.split(' ').map(fold).collect();
                        let (sense, language) = (Sense::named(key), data.languages.len());
                        let others = data.by_first_word.entry(words[0].clone()).or_default();
                        others.push(Phrase { words, sense, language });
                    }
                }
            }
        }
        data.languages.push(language);
    }
    data
});

impl Language {
    /// English comes first.
    pub fn all() -> &'static [Self] {
        &DATA.languages
    }

    pub fn english() -> &'static Self {
        &Self::all()[0]
    }

    /// By its code or its name.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = fold(name);
        Self::all().iter().find(|language| language.code == name || fold(language.name) == name)
    }
}

impl Phrase {
    /// The phrases that begin with a [folded](fold) word.
    pub fn beginning_with(word: &str) -> &'static [Self] {
        DATA.by_first_word.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn language(&self) -> &'static Language {
        &Language::all()[self.language]
    }
}

/// A word's letters and digits, in lower case and without accents.
pub fn fold(word: &str) -> String {
    word.nfd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
