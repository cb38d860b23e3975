//! The secrets that the server keeps: sealed keys, its own signing key and password hashes.

mod master_key;
mod passwords;
mod platform_key;

use ed25519_dalek::SigningKey;

pub use self::{
    master_key::{MasterKey, MasterKeyError, MasterKeySource, Nonce},
    passwords::Passwords,
    platform_key::PlatformKey,
};

/// A new Ed25519 key.
pub fn generate_key() -> SigningKey {
    SigningKey::from_bytes(&rand::random())
}
