//! Slips: the named secrets that a seat seals, and the hashes that stand for them until opened.
//!
//! ```
//! use sealpost::seal::{Opening, Salt, Seat};
//!
//! let game = "k3v9x2m7q4d8h".parse()?;
//! let opening = Opening::new(game, Seat::Black, "agent".parse()?, Salt::random(), "g1");
//! let commitment = opening.commitment();
//!
//! let shown_later: Opening = opening.line().parse()?;
//! assert_eq!(shown_later.commitment(), commitment);
//! # Ok::<(), sealpost::seal::Malformed>(())
//! ```

mod digest;
mod game_id;
mod opening;
mod phrase;
mod seat;
mod secrets;
mod slip_name;
mod terms;

pub use digest::{Commitment, Digest};
pub use game_id::GameId;
pub use opening::{Opening, Salt};
pub use phrase::{Phrase, Place};
pub use seat::{Seat, Seats};
pub use secrets::{Memo, Secrets};
pub use slip_name::SlipName;
pub use terms::{Condition, Terms};

/// Text that is not the thing it was read as. It says what was expected, and never repeats the
/// text, which may be a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub &'static str);

/// Serialises a type as the string that its `Display` writes and its `FromStr` reads.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                smol_str::SmolStr::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;
