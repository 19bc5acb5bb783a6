//! The server's one secret, and the keys derived from it, each for one purpose.

use std::str::FromStr;

use aws_lc_rs::{aead, hmac};
use data_encoding::{BASE64, HEXLOWER};

use crate::{record::Signer, seal::Malformed};

/// What the key file holds.
pub struct MasterKey([u8; 32]);

impl MasterKey {
    const PREFIX: &str = "sealpost-key-v1 ";

    pub fn random() -> Self {
        Self(rand::random())
    }

    /// The text of the key file.
    pub fn to_file(&self) -> String {
        format!("{}{}\n", Self::PREFIX, BASE64.encode(&self.0))
    }
}

impl FromStr for MasterKey {
    type Err = Malformed;

    fn from_str(file: &str) -> Result<Self, Malformed> {
        let encoded = file.trim_start_matches('\u{feff}').trim().strip_prefix(Self::PREFIX);
        let key =
            encoded.and_then(|encoded| BASE64.decode(encoded.as_bytes()).ok()?.try_into().ok());
        key.map(Self).ok_or(Malformed("a key file is one line that begins sealpost-key-v1"))
    }
}

pub struct Keys {
    pub(super) signer: Signer,
    vault: aead::LessSafeKey,
    tokens: hmac::Key,
    fingerprint: String,
}

impl Keys {
    pub fn derive(master: &MasterKey) -> Self {
        let master = hmac::Key::new(hmac::HMAC_SHA256, &master.0);
        let derive = |purpose: &str| {
            tag(hmac::sign(&master, format!("sealpost-key-v1 {purpose}").as_bytes()))
        };
        let vault = aead::UnboundKey::new(&aead::CHACHA20_POLY1305, &derive("vault"))
            .expect("the key is 32 bytes");
        Self {
            signer: Signer::from_seed(&derive("signing")),
            vault: aead::LessSafeKey::new(vault),
            tokens: hmac::Key::new(hmac::HMAC_SHA256, &derive("tokens")),
            fingerprint: HEXLOWER.encode(&derive("fingerprint")[..16]),
        }
    }

    /// Tells one key from another, and nothing of either.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// A MAC of `parts` for one `purpose`. Tokens are made from it, and so need no storing.
    pub fn mac(&self, purpose: &str, parts: &[&[u8]]) -> [u8; 32] {
        let mut context = hmac::Context::with_key(&self.tokens);
        for part in [purpose.as_bytes()].iter().chain(parts) {
            context.update(&(part.len() as u64).to_be_bytes());
            context.update(part);
        }
        tag(context.sign())
    }

    /// `subject`, followed by 128 bits of its MAC in hex: a token for a link.
    pub fn stamp(&self, purpose: &str, subject: &str) -> String {
        format!("{subject}{}", HEXLOWER.encode(&self.mac(purpose, &[subject.as_bytes()])[..16]))
    }

    /// The subject of a token from [`Keys::stamp`].
    pub fn unstamp<'a>(&self, purpose: &str, token: &'a str) -> Option<&'a str> {
        let subject = token.get(..token.len().checked_sub(32)?)?;
        // Comparing MACs of the two, rather than the two, tells a timing attacker nothing.
        let blind = |token: &str| self.mac("compare", &[token.as_bytes()]);
        (blind(token) == blind(&self.stamp(purpose, subject))).then_some(subject)
    }

    /// Encrypts `plain` for one `place` in the database, padded to a multiple of `block` bytes so
    /// that its length tells nothing.
    pub fn encrypt(&self, place: &str, plain: &[u8], block: usize) -> Vec<u8> {
        let nonce: [u8; aead::NONCE_LEN] = rand::random();
        let mut sealed = [plain, &[0x80]].concat();
        sealed.resize(sealed.len().next_multiple_of(block), 0);
        self.vault
            .seal_in_place_append_tag(
                aead::Nonce::assume_unique_for_key(nonce),
                aead::Aad::from(place),
                &mut sealed,
            )
            .expect("nothing stored is near the cipher's limit");
        sealed.extend(nonce);
        sealed
    }

    pub fn decrypt(&self, place: &str, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let nonce = sealed.split_off(sealed.len().checked_sub(aead::NONCE_LEN)?);
        let nonce = aead::Nonce::try_assume_unique_for_key(&nonce).ok()?;
        let padded = self.vault.open_in_place(nonce, aead::Aad::from(place), &mut sealed).ok()?;
        let length = padded.iter().rposition(|&byte| byte != 0)?;
        sealed.truncate(length);
        Some(sealed)
    }
}

fn tag(tag: hmac::Tag) -> [u8; 32] {
    tag.as_ref().try_into().expect("HMAC-SHA-256 gives 32 bytes")
}
