//! Reading the JSON that clients send.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::error::{Code, Error, Result};

/// A JSON object.
pub type Fields = Map<String, Value>;

/// How deep arrays and objects may nest. Events wrap a payload in a few more levels, and must
/// still be readable by parsers that stop at 128.
pub const MAX_DEPTH: u8 = 64;

/// Parses an unsigned body. No body reads as `null`.
///
/// A lone surrogate escape becomes U+FFFD, since some clients cut strings by UTF-16 unit.
pub fn parse(body: &[u8]) -> Result<Value> {
    let text = str::from_utf8(body).map_err(|cause| malformed(Code::InvalidRequest, cause))?;
    if text.trim().is_empty() {
        return Ok(Value::Null);
    }
    let mut parser = sonic_rs::Deserializer::from_str(text).utf8_lossy();
    let value = Tree { depth: 0, unique_keys: false }.deserialize(&mut parser);
    value
        .and_then(|value| parser.end().map(|()| value))
        .map_err(|cause| malformed(Code::InvalidRequest, cause))
}

/// Parses a signed body, which must have exactly one reading: no repeated key, no lone surrogate.
pub fn parse_signed(body: &[u8]) -> Result<Value> {
    let mut parser = serde_json::Deserializer::from_slice(body);
    let value = Tree { depth: 0, unique_keys: true }.deserialize(&mut parser);
    value
        .and_then(|value| parser.end().map(|()| value))
        .map_err(|cause| malformed(Code::InvalidEnvelope, cause))
}

/// The members of `value`, which is called `name`. `null` has none.
pub fn fields(name: &str, value: Value) -> Result<Fields> {
    match value {
        Value::Object(fields) => Ok(fields),
        Value::Null => Ok(Fields::new()),
        _ => Err(Error::invalid(name, "expected a JSON object")),
    }
}

/// Reads typed input from `fields`. A refusal has the given code, and names the field.
pub fn decode<T: DeserializeOwned>(fields: &Fields, code: Code) -> Result<T> {
    serde_path_to_error::deserialize(fields).map_err(|fault| {
        let cause = abridge(fault.inner());
        match fault.path().iter().next() {
            Some(_) => code.because(format!("{}: {cause}", abridge(fault.path()))),
            None => code.because(format!("{cause}: add it to the request")),
        }
    })
}

fn malformed(code: Code, cause: impl fmt::Display) -> Error {
    code.because(format!("body: send valid JSON in UTF-8 ({})", abridge(cause)))
}

/// Parsers quote the input, which may be long. The start and the end of a message say enough.
pub(super) fn abridge(cause: impl fmt::Display) -> String {
    const KEPT: usize = 120;
    let cause = cause.to_string();
    let line = cause.lines().next().unwrap_or_default();
    if line.len() <= 2 * KEPT {
        return line.to_owned();
    }
    let (start, end) = (line.floor_char_boundary(KEPT), line.ceil_char_boundary(line.len() - KEPT));
    format!("{}…{}", &line[..start], &line[end..])
}

/// Builds a [`Value`] within [`MAX_DEPTH`].
#[derive(Clone, Copy)]
struct Tree {
    depth: u8,
    unique_keys: bool,
}

impl Tree {
    fn child<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(format_args!("nested deeper than {MAX_DEPTH} levels")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Tree {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $type:ty),+) => {$(
        fn $visit<E: de::Error>(self, scalar: $type) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )+};
}

impl<'de> Visitor<'de> for Tree {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        std::iter::from_fn(|| items.next_element_seed(child).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        let mut fields = Fields::new();
        while let Some(key) = members.next_key::<String>()? {
            if self.unique_keys && fields.contains_key(&key) {
                return Err(de::Error::custom(format_args!("the key {key:?} is repeated")));
            }
            fields.insert(key, members.next_value_seed(child)?);
        }
        Ok(fields.into())
    }
}
