use std::{fmt, str::FromStr};

use smol_str::SmolStr;

use crate::seal::{Malformed, serde_as_text};

/// A player's public name. It is ASCII, which has few characters that can pass for others.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(SmolStr);

impl Handle {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which two handles are the same handle.
    pub fn folded(&self) -> String {
        self.0.to_ascii_lowercase()
    }

    /// The form in which two handles are easily taken for each other, as `AIice` is for `alice`.
    pub fn look(&self) -> String {
        self.folded()
            .replace("rn", "m")
            .replace(['i', '1'], "l")
            .replace('0', "o")
            .replace('_', "-")
    }
}

impl FromStr for Handle {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let well_begun = text.starts_with(|c: char| c.is_ascii_alphanumeric());
        if well_begun && text.len() <= 32 && text.chars().all(allowed) {
            Ok(Self(text.into()))
        } else {
            Err(Malformed(
                "a handle is up to 32 letters (a to z), digits, hyphens and underscores, \
                 with no spaces, and begins with a letter or a digit",
            ))
        }
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

serde_as_text!(Handle);
