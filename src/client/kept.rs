//! A part of an answer that is both typed and kept whole.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

/// Typed through `Deref`. It serialises as it came, with the fields that have no type here.
#[derive(Debug, Clone)]
pub struct Kept<T> {
    typed: T,
    json: Value,
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.typed
    }
}

impl<T> Serialize for Kept<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(to)
    }
}

impl<'de, T: de::DeserializeOwned> Deserialize<'de> for Kept<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let json = Value::deserialize(from)?;
        Ok(Self { typed: T::deserialize(&json).map_err(de::Error::custom)?, json })
    }
}
