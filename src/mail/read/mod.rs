//! Reads a raw mail as the commands that its sender typed. It does no I/O and knows no game: the
//! caller says which lines are commands.
//!
//! ```
//! use sealpost::mail::read::{Received, Typed};
//!
//! let raw = b"From: bob@example.org\r\n\r\nHello,\r\nNf3\r\n\r\n> e4\r\n";
//! let mail = Received::parse(raw).expect("it has headers");
//! let typed = mail.typed(&|line| ["e4", "Nf3"].contains(&line));
//! assert_eq!(typed, Typed::Commands(vec!["Nf3".into()]));
//! ```

mod bounce;
mod failure;
mod flowed;
mod furniture;
mod html;
mod junk;
mod lines;
mod machine;
mod quote;
mod received;

pub use failure::{Failure, is_dead_address};
pub use machine::Machine;
pub use received::Received;

use crate::mime::Excess;

/// The first line of every mail that we send. With [`END`] it marks our own words, for the mail
/// programs that quote without `>`. Each is one word, so that no wrapping can split it.
pub const BEGIN: &str = "[Sealpost]";
/// The last line of every mail that we send.
pub const END: &str = "[/Sealpost]";

/// Says whether a whole line, or all of several, is one command.
pub type IsCommand<'a> = &'a dyn Fn(&str) -> bool;

/// What a person typed in a mail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Typed {
    /// One or more commands, each unwrapped. Only a text has several lines.
    Commands(Vec<String>),
    /// This line is a command, or else part of the long command above it.
    Ambiguous(String),
    /// This line would be a command, but it may be the wrapped end of a sentence.
    Wrapped(String),
    /// No line is a command. This is the first that was typed.
    Prose(String),
    Nothing,
    /// Nothing was typed, but a file is attached.
    Attachment,
    Encrypted,
    /// The mail is past a limit, so nothing in it was read.
    Refused(Excess),
}

/// `text` without the characters that show as nothing, and with look-alikes made plain. It is for
/// telling the parts of a mail apart; commands are passed on as they were typed.
fn plain(text: &str) -> std::borrow::Cow<'_, str> {
    use unicode_normalization::UnicodeNormalization;
    let invisible = |c: &char| {
        matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
            || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffc}')
    };
    match text.is_ascii() {
        true => text.into(),
        false => text.nfkc().filter(|c| !invisible(c)).collect(),
    }
}

/// Someone else's `text`, made unable to pass for the beginning or end of our mail.
pub fn without_markers(text: &str) -> String {
    let seen = plain(text);
    match furniture::marker(&seen.to_lowercase()) {
        Some(_) => seen.replace('[', "(").replace(']', ")"),
        None => text.into(),
    }
}
