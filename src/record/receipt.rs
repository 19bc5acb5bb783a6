//! Receipts: the moderator's signature on the first lines of a record.

use std::{fmt, str::FromStr};

use aws_lc_rs::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use data_encoding::BASE64;
use sha2::{Digest as _, Sha256};

use crate::seal::{Digest, GameId, Malformed, serde_as_text};

const PREFIX: &str = "sealpost-receipt-v1";

/// The running hash of a record's lines.
#[derive(Clone, Default)]
pub struct Chain {
    hasher: Sha256,
    lines: usize,
}

impl Chain {
    /// Adds a line, given without its line end.
    pub fn push(&mut self, line: &str) {
        self.hasher.update(line);
        self.hasher.update("\n");
        self.lines += 1;
    }

    pub fn lines(&self) -> usize {
        self.lines
    }

    pub fn digest(&self) -> Digest {
        self.hasher.clone().into()
    }
}

/// The moderator's signing key.
pub struct Signer(Ed25519KeyPair);

impl Signer {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed"))
    }

    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().as_ref().try_into().expect("an Ed25519 key is 32 bytes"))
    }

    pub fn sign(&self, game: GameId, chain: &Chain) -> Receipt {
        let mut receipt =
            Receipt { game, lines: chain.lines, digest: chain.digest(), signature: [0; 64] };
        let signature = self.0.sign(receipt.statement().as_bytes());
        receipt.signature.copy_from_slice(signature.as_ref());
        receipt
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PublicKey([u8; 32]);

impl FromStr for PublicKey {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        from_base64(text.trim()).map(Self).ok_or(Malformed("a key is 44 characters of base64"))
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        BASE64.encode_display(&self.0).fmt(f)
    }
}

serde_as_text!(PublicKey);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    pub game: GameId,
    pub lines: usize,
    pub digest: Digest,
    signature: [u8; 64],
}

impl Receipt {
    fn statement(&self) -> String {
        format!("{PREFIX} {} {} {}", self.game, self.lines, self.digest)
    }

    pub fn is_signed_by(&self, key: &PublicKey) -> bool {
        UnparsedPublicKey::new(&ED25519, key.0)
            .verify(self.statement().as_bytes(), &self.signature)
            .is_ok()
    }

    /// Every distinct receipt in a text, however it has been wrapped or quoted.
    pub fn find_all(text: &str) -> Vec<Self> {
        // Wrapping may fall anywhere and quoting adds marks, but the fields' lengths part them.
        let kept = |c: &char| c.is_ascii_alphanumeric() || "+/=-".contains(*c);
        let packed: String = text.chars().filter(kept).collect();
        let mut receipts: Vec<Self> =
            packed.split(PREFIX).skip(1).filter_map(Self::unpack).collect();
        receipts.sort_by_key(|receipt| (receipt.game, receipt.lines, receipt.signature));
        receipts.dedup();
        receipts
    }

    /// Reads the fields of a receipt from the start of a text that has lost its spaces.
    fn unpack(packed: &str) -> Option<Self> {
        let fields = &packed[..packed.find("==")? + 2];
        let (rest, signature) = fields.split_at(fields.len().checked_sub(88)?);
        let (rest, digest) = rest.split_at(rest.len().checked_sub(64)?);
        let (game, lines) = rest.split_at_checked(13)?;
        Self::from_fields(game, lines, digest, signature)
    }

    fn from_fields(game: &str, lines: &str, digest: &str, signature: &str) -> Option<Self> {
        Some(Self {
            game: game.parse().ok()?,
            lines: lines.parse().ok()?,
            digest: digest.parse().ok()?,
            signature: from_base64(signature)?,
        })
    }
}

impl FromStr for Receipt {
    type Err = Malformed;

    fn from_str(line: &str) -> Result<Self, Malformed> {
        let receipt = match line.splitn(6, ' ').collect::<Vec<_>>()[..] {
            [PREFIX, game, lines, digest, signature] => {
                Self::from_fields(game, lines, digest, signature)
            }
            _ => None,
        };
        receipt.filter(|receipt| receipt.to_string() == line).ok_or(Malformed(
            "a receipt is one line: sealpost-receipt-v1 GAME LINES HASH SIGNATURE",
        ))
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.statement(), BASE64.encode_display(&self.signature))
    }
}

serde_as_text!(Receipt);

fn from_base64<const N: usize>(text: &str) -> Option<[u8; N]> {
    BASE64.decode(text.as_bytes()).ok()?.try_into().ok()
}
