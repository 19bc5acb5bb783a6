//! The recovery phrase, from which a player's own client derives every salt.
//!
//! ```
//! use sealpost::seal::{Phrase, Place, Seat};
//!
//! let phrase = Phrase::random();
//! let nonce = Phrase::nonce();
//! let (game, slip) = ("k3v9x2m7q4d8h".parse()?, "agent".parse()?);
//! let place = Place { game, seat: Seat::Black, slip: &slip, nonce: &nonce };
//! let commitment = phrase.seal(place, "g1").commitment();
//!
//! let typed_back: Phrase = phrase.written().to_uppercase().parse()?;
//! let found = typed_back.recover(place, commitment, ["b1", "c1", "f1", "g1"]);
//! assert_eq!(found.unwrap().value(), "g1");
//! # Ok::<(), sealpost::seal::Malformed>(())
//! ```

use std::{fmt, str::FromStr, sync::LazyLock};

use aws_lc_rs::hmac;
use data_encoding::{Encoding, HEXLOWER, Specification};
use unicode_normalization::UnicodeNormalization;

use super::{
    Commitment, Digest, GameId, Malformed, Opening, Salt, Seat, SlipName, game_id::ALPHABET,
};

const SECRET_BYTES: usize = 16;
const CHECK_BYTES: usize = 4;
const CHARACTERS: usize = (SECRET_BYTES + CHECK_BYTES) * 8 / 5;

static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut base32 = Specification::new();
    base32.symbols.extend(ALPHABET.map(char::from));
    base32.translate.from.push_str("oilu");
    base32.translate.to.push_str("011v");
    base32.encoding().expect("the alphabet has 32 symbols, and none that is translated")
});

/// 128 random bits and a checksum, as eight groups of four characters. Like an opening, it has no
/// `Serialize` or `Display`.
#[derive(Clone, PartialEq, Eq)]
pub struct Phrase(String);

/// The public facts that a slip's salt is derived from.
#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    pub game: GameId,
    pub seat: Seat,
    pub slip: &'a SlipName,
    pub nonce: &'a str,
}

impl Phrase {
    pub fn random() -> Self {
        Self::from_secret(&rand::random::<[u8; SECRET_BYTES]>())
    }

    /// A fresh nonce. The server picks a game's id, and without one could have a salt used twice.
    pub fn nonce() -> String {
        HEXLOWER.encode(&rand::random::<[u8; 16]>())
    }

    fn from_secret(secret: &[u8]) -> Self {
        let text = BASE32.encode(&[secret, &Digest::of(secret).as_bytes()[..CHECK_BYTES]].concat());
        let groups: Vec<&str> = (0..CHARACTERS).step_by(4).map(|at| &text[at..at + 4]).collect();
        Self(groups.join("-"))
    }

    /// The canonical spelling, whose bytes are the key.
    pub fn written(&self) -> &str {
        &self.0
    }

    fn salt(&self, Place { game, seat, slip, nonce }: Place<'_>) -> Salt {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.0.as_bytes());
        let tag =
            hmac::sign(&key, format!("sealpost-salt-v1 {game} {seat} {slip} {nonce}").as_bytes());
        Salt(*tag.as_ref().first_chunk().expect("the tag is 32 bytes"))
    }

    pub fn seal(&self, place: Place<'_>, value: &str) -> Opening {
        Opening::new(place.game, place.seat, place.slip.clone(), self.salt(place), value)
    }

    /// The opening behind a commitment, if this phrase sealed it with one of `values`.
    pub fn recover<'a>(
        &self,
        place: Place<'_>,
        commitment: Commitment,
        values: impl IntoIterator<Item = &'a str>,
    ) -> Option<Opening> {
        let salt = self.salt(place);
        let opening = |value| Opening::new(place.game, place.seat, place.slip.clone(), salt, value);
        values.into_iter().map(opening).find(|opening| opening.commitment() == commitment)
    }
}

/// Reads a phrase in any case and grouping, with O for 0, I or L for 1, and U for V.
impl FromStr for Phrase {
    type Err = Malformed;

    fn from_str(typed: &str) -> Result<Self, Malformed> {
        let text: String = typed.nfkc().filter(char::is_ascii_alphanumeric).collect();
        if text.len() != CHARACTERS {
            return Err(Malformed(
                "a recovery phrase is 32 letters and digits, in eight groups of four",
            ));
        }
        let bytes = BASE32.decode(text.to_ascii_lowercase().as_bytes()).unwrap_or_default();
        bytes
            .split_at_checked(SECRET_BYTES)
            .filter(|(secret, check)| Digest::of(secret).as_bytes().starts_with(check))
            .map(|(secret, _)| Self::from_secret(secret))
            .ok_or(Malformed("that phrase has a typing mistake. Check it group by group"))
    }
}

impl fmt::Debug for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Phrase(…)")
    }
}
