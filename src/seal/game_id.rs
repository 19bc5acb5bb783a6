use std::{fmt, str::FromStr};

use super::{Malformed, serde_as_text};

/// Crockford's base 32, which leaves out the letters that look like digits.
pub(super) const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const LENGTH: usize = 13;

/// Names a game. Its random bits are all that keeps an unlisted game from being found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId([u8; LENGTH]);

impl GameId {
    /// Its first four characters are its tag in mails, so they are never like a word, a number or a
    /// move. That leaves over 64 random bits.
    pub fn random() -> Self {
        let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'h', b'1'..=b'8']);
        loop {
            let id = Self::from_bits(rand::random());
            let tag = &id.0[..4];
            let digits = tag.iter().filter(|c| c.is_ascii_digit()).count();
            if (1..4).contains(&digits) && !tag.contains(&b'x') && !tag.windows(2).any(is_square) {
                return id;
            }
        }
    }

    /// The id made of the lowest 65 bits.
    pub fn from_bits(bits: u128) -> Self {
        Self(std::array::from_fn(|i| ALPHABET[(bits >> (5 * i)) as usize % 32]))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("the alphabet is ASCII")
    }
}

impl FromStr for GameId {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        <[u8; LENGTH]>::try_from(text.as_bytes())
            .ok()
            .filter(|id| id.iter().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()))
            .map(Self)
            .ok_or(Malformed("a game id is 13 lower-case letters and digits"))
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

serde_as_text!(GameId);
