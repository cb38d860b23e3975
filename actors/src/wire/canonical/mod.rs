//! The canonical bytes (RFC 8785) that are hashed and signed.

mod plain;

use serde::Serialize;
use serde_json::value::{RawValue, Value, to_raw_value};
use sha2::{Digest, Sha256};

use super::{error::Result, json::Fields};

/// The canonical JSON of `value`.
pub fn bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = Vec::with_capacity(1024);
    serde_json::to_writer(&mut json, value)?;
    // Of a name that is repeated the last value counts, as it does for any reader.
    let general = || serde_jcs::to_vec(&serde_json::from_slice::<Value>(&json)?);
    Ok(plain::sorted(&json).map_or_else(general, Ok)?)
}

/// The JSON object `json`, as its canonical form reads it. So a repeated name is gone.
pub fn unambiguous(json: String) -> serde_json::Result<Box<RawValue>> {
    let json = RawValue::from_string(json)?;
    if json.get().starts_with('{') && plain::sorted(json.get().as_bytes()).is_some() {
        return Ok(json);
    }
    to_raw_value(&serde_json::from_str::<Fields>(json.get())?)
}

/// The SHA-256 of the canonical JSON of `value`.
pub fn hash(value: &impl Serialize) -> Result<[u8; 32]> {
    Ok(Sha256::digest(bytes(value)?).into())
}

/// The same in lowercase hex.
pub fn digest(value: &impl Serialize) -> Result<String> {
    chained_digest("", value)
}

/// The SHA-256 of `previous` followed by the canonical JSON of `value`, in lowercase hex.
pub fn chained_digest(previous: &str, value: &impl Serialize) -> Result<String> {
    Ok(hex::encode(Sha256::new_with_prefix(previous).chain_update(bytes(value)?).finalize()))
}

#[cfg(test)]
mod tests {
    use crate::wire::json;

    #[test]
    fn keys_sort_by_utf16_unit_and_numbers_print_as_in_javascript() {
        let input =
            r#"{"\uff21": 1.0, "😀": [1E21, 0.000001, 1e-7, -0.0], "a\n": "\u00e9\/\u001f"}"#;
        let value = json::parse_signed(input.as_bytes()).unwrap();
        let expected = r#"{"a\n":"é/\u001f","😀":[1e+21,0.000001,1e-7,0],"Ａ":1}"#;
        assert_eq!(String::from_utf8(super::bytes(&value).unwrap()).unwrap(), expected);
    }

    #[test]
    fn a_repeated_name_and_a_large_integer_are_hashed_as_javascript_reads_them() {
        let stored =
            super::RawValue::from_string(r#"{"a":1,"b":9007199254740993,"a":2}"#.into()).unwrap();
        assert_eq!(super::bytes(&stored).unwrap(), br#"{"a":2,"b":9007199254740992}"#);
    }
}
