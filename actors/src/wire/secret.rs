//! Values that must not be logged.

use std::fmt;

use base64::Engine;
use rand::seq::IndexedRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::key::BASE64URL;

/// For codes that people type: no `0`, `1`, `I` or `O`, which they mistake for each other.
pub const LEGIBLE: &[u8] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

/// A token, password, code or private key. It serialises, and never prints.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    /// `prefix` followed by `BYTES` random bytes in base64url.
    pub fn random<const BYTES: usize>(prefix: &str) -> Self {
        Self(format!("{prefix}{}", BASE64URL.encode(rand::random::<[u8; BYTES]>())))
    }

    /// `length` characters drawn from `alphabet`.
    pub fn drawn_from(alphabet: &[u8], length: usize) -> Self {
        let mut rng = rand::rng();
        let letters = std::iter::from_fn(|| alphabet.choose(&mut rng).copied().map(char::from));
        Self(letters.take(length).collect())
    }

    /// 80 random bits for a person to type, such as `7KQM-X2PD-94RT-HW3B`.
    pub fn legible() -> Self {
        Self([(); 4].map(|()| Self::drawn_from(LEGIBLE, 4).0).join("-"))
    }

    /// The value itself.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(value: String) -> Self {
        Self(value)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}

/// What is stored in place of a random secret: enough to recognise it, not to recover it.
pub fn fingerprint(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

/// The same for a [legible](Secret::legible) code, however it is spaced or cased.
pub fn typed_fingerprint(code: &str) -> Vec<u8> {
    let letters: String = code.chars().filter(char::is_ascii_alphanumeric).collect();
    fingerprint(&letters.to_ascii_uppercase())
}
