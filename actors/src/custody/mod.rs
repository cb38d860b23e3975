//! The secrets that the server keeps: sealed keys, its own signing key and password hashes.

mod key_source;
mod master_key;
mod passwords;
mod platform_key;
mod transit;

use ed25519_dalek::SigningKey;

pub use self::{
    key_source::{MasterKeyError, MasterKeySource},
    master_key::{MasterKey, Nonce},
    passwords::Passwords,
    platform_key::{PlatformKey, SealedPlatformKey},
    transit::Transit,
};

/// A new Ed25519 key.
pub fn generate_key() -> SigningKey {
    SigningKey::from_bytes(&rand::random())
}
