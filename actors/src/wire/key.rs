//! Ed25519 public keys and signatures as they are written on the wire.

use std::{fmt, str::FromStr};

use aws_lc_rs::signature::Ed25519KeyPair;
use base64::{
    Engine,
    alphabet::URL_SAFE,
    engine::{DecodePaddingMode, GeneralPurpose, general_purpose::NO_PAD},
};
use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use ed25519_dalek::{
    Signature, SignatureError, Signer, SigningKey, VerifyingKey,
    pkcs8::{EncodePrivateKey, KeypairBytes, spki::der::pem::LineEnding},
};
use serde::Serialize;

use super::{
    canonical,
    error::{Code, Error, Result},
    secret::Secret,
    string_form,
};

/// The only signature algorithm.
pub const ALGORITHM: &str = "Ed25519";

/// Base64url, written without padding and read with or without it.
pub const BASE64URL: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_padding_mode(DecodePaddingMode::Indifferent));

/// Signs the canonical JSON of `value`.
pub fn sign(key: &impl Signer<Signature>, value: &impl Serialize) -> Result<String> {
    Ok(BASE64URL.encode(key.sign(&canonical::bytes(value)?).to_bytes()))
}

/// A key that signs every line. It makes the same signatures as the [`SigningKey`] that it is built
/// from, in half the time.
pub struct BusyKey(Ed25519KeyPair);

impl BusyKey {
    pub fn new(key: &SigningKey) -> Result<Self> {
        Ed25519KeyPair::from_seed_and_public_key(key.as_bytes(), key.verifying_key().as_bytes())
            .map(Self)
            .map_err(Error::internal)
    }
}

impl Signer<Signature> for BusyKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, SignatureError> {
        Signature::from_slice(self.0.sign(message).as_ref())
    }
}

/// `key` in PKCS#8. It leaves out the public half, since OpenSSL cannot read one that has it.
pub fn to_pem(key: &SigningKey) -> Result<Secret> {
    let private_half = KeypairBytes { secret_key: key.to_bytes(), public_key: None };
    Ok(private_half.to_pkcs8_pem(LineEnding::LF).map_err(Error::internal)?.to_string().into())
}

/// A public key, written as its 32 raw bytes in base64url.
#[derive(Debug, Clone, Copy, PartialEq, Eq, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct PublicKey(VerifyingKey);

impl PublicKey {
    /// The public half of `key`.
    pub fn of(key: &SigningKey) -> Self {
        Self(key.verifying_key())
    }

    /// Whether `signature` is this key's over `message`.
    pub fn verifies(&self, message: &[u8], signature: &str) -> bool {
        let bytes = BASE64URL.decode(signature).ok();
        let signature = bytes.and_then(|bytes| Signature::from_slice(&bytes).ok());
        signature.is_some_and(|signature| self.0.verify_strict(message, &signature).is_ok())
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE64URL.encode(self.0))
    }
}

impl FromStr for PublicKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bytes = BASE64URL.decode(text.trim()).ok();
        let key = bytes.and_then(|bytes| VerifyingKey::try_from(&bytes[..]).ok());
        key.filter(|key| !key.is_weak()).map(Self).ok_or_else(|| {
            Code::InvalidPublicKey
                .because("value: give the 32 raw bytes of an Ed25519 public key, in base64url")
        })
    }
}

string_form!(PublicKey, { "type": "string", "contentEncoding": "base64url" });
