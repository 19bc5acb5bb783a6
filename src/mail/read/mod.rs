//! Reads a raw mail as its writer meant it. It does no I/O, and works in steps:
//!
//! 1. [`Received::words`] finds the mail's own words, without quotes and banners.
//! 2. [`Layout::of`] says what each of their lines is, and which are commands by their place.
//! 3. [`Layout::meaning`] says what those mean in a position: do, ask or explain.
//!
//! ```
//! use sealpost::mail::read::{Context, Outcome, Received};
//!
//! let raw = b"From: bob@example.org\r\n\r\nHello,\r\nvacation 10d\r\n\r\n> resign\r\n";
//! let mail = Received::parse(raw).expect("it has headers");
//! let Outcome::Do(commands) = mail.read(&Context::default()).outcome else { panic!() };
//! assert_eq!(commands[0].text, "vacation 10d");
//! ```

mod bounce;
mod descriptive;
mod failure;
mod flowed;
mod furniture;
mod guard;
mod html;
mod junk;
mod layout;
mod lines;
mod machine;
mod meaning;
mod mentions;
mod moves;
mod phrases;
mod place;
mod quote;
mod received;
mod shapes;
mod tags;
mod words;

pub use failure::{Failure, is_dead_address};
pub use guard::Hazard;
pub use layout::Layout;
pub use machine::Machine;
pub use meaning::{Context, Instruction, Outcome, Reading};
pub use received::Received;
pub use tags::{TAG_LENGTH, could_be_misread};
pub use words::Words;

/// The first line of every mail that we send. With [`END`] it marks our own words, for the mail
/// programs that quote without `>`. Each is one word, so that no wrapping can split it.
pub const BEGIN: &str = "[Sealpost]";
/// The last line of every mail that we send.
pub const END: &str = "[/Sealpost]";

/// `text` without the characters that show as nothing, and with look-alikes made plain. It is for
/// telling the parts of a mail apart; a player's text is passed on as it was typed.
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

/// A player's own words, as an answer repeats them.
fn quoted(text: &str) -> String {
    format!("“{}”", crate::games::shorten(text, 70))
}
