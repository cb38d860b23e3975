//! Field types that check themselves as a request is read.

use std::{borrow::Cow, fmt, marker::PhantomData, ops::Deref, time::Duration};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, MapAccess, Visitor, value::MapAccessDeserializer},
};
use serde_json::Value;

use super::{
    error::{self, Error},
    id::Seq,
    json,
};

/// A string of `MIN` to `MAX` characters, counted in UTF-16 units as JavaScript clients do.
#[derive(Debug, Clone, Serialize)]
#[serde(transparent)]
pub struct Text<const MIN: usize, const MAX: usize>(String);

/// A short free text that accompanies a request or a decision.
pub type Note = Text<0, 500>;

impl<const MIN: usize, const MAX: usize> Deref for Text<MIN, MAX> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const MIN: usize, const MAX: usize> From<Text<MIN, MAX>> for String {
    fn from(text: Text<MIN, MAX>) -> Self {
        text.0
    }
}

impl<'de, const MIN: usize, const MAX: usize> Deserialize<'de> for Text<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let length = text.encode_utf16().count();
        if !(MIN..=MAX).contains(&length) {
            let advice = format!("expected {MIN} to {MAX} characters, not {length}");
            return Err(de::Error::custom(advice));
        }
        Ok(Self(text))
    }
}

impl<const MIN: usize, const MAX: usize> JsonSchema for Text<MIN, MAX> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Text{MIN}To{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "minLength": MIN, "maxLength": MAX })
    }
}

/// A nested struct that must be given as a JSON object. Serde alone would also take an array.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Members<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Members<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a JSON object")
            }

            fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(members))
            }
        }

        from.deserialize_map(Members(PhantomData)).map(Self)
    }
}

/// An optional whole number of zero or more, as JSON or as the text of a query value.
#[derive(Debug, Clone, Copy, Default, JsonSchema)]
#[schemars(inline)]
pub struct Count(Option<u64>);

impl Count {
    /// The number, lowered to `cap`, or `default` if none was given.
    pub fn within(self, default: u32, cap: u32) -> u32 {
        self.0.map_or(default, |count| count.try_into().unwrap_or(cap).min(cap))
    }

    /// The number as a cursor that JavaScript can hold, if one was given in `field`.
    pub fn as_cursor(self, field: &str) -> error::Result<Option<Seq>> {
        let safe = |count: u64| Seq::try_from(count).ok().filter(|cursor| *cursor < 1 << 53);
        let refusal = || Error::invalid(field, "give a cursor from an earlier answer");
        self.0.map(|count| safe(count).ok_or_else(refusal)).transpose()
    }

    /// The number as the end of a page. With none given, the page is the newest.
    pub fn as_end(self) -> Seq {
        self.0.and_then(|seq| seq.try_into().ok()).unwrap_or(Seq::MAX)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let count = match Value::deserialize(from)? {
            Value::Null => return Ok(Self(None)),
            Value::String(text) if text.is_empty() => return Ok(Self(None)),
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_u64(),
        };
        let advice = || de::Error::custom("expected a whole number of 0 or more");
        count.map(|count| Self(Some(count))).ok_or_else(advice)
    }
}

/// A number that is never refused. A numeric string counts, and anything else is no number.
#[derive(Debug, Clone, Copy, Default, JsonSchema)]
#[schemars(inline)]
pub struct Lenient(pub Option<f64>);

impl Lenient {
    /// The number as a cursor, rounded down. No number, or a negative one, is the start.
    #[expect(clippy::cast_possible_truncation, reason = "the cast rounds down and saturates")]
    pub fn as_cursor(self) -> Seq {
        self.0.map_or(0, |number| number.max(0.0) as Seq)
    }
}

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = match Value::deserialize(from)? {
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_f64(),
        };
        Ok(Self(number.filter(|number| number.is_finite())))
    }
}

/// A yes or no, as JSON or as the text of a query value: `1`, `true`, `0` or `false`, in any case.
#[derive(Debug, Clone, Copy, Default, JsonSchema)]
#[schemars(inline)]
pub struct Switch(pub bool);

impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let word = match Value::deserialize(from)? {
            Value::Null => return Ok(Self(false)),
            Value::Bool(is_on) => return Ok(Self(is_on)),
            other => other.as_str().map(|word| word.trim().to_ascii_lowercase()),
        };
        match word.as_deref() {
            Some("1" | "true") => Ok(Self(true)),
            Some("0" | "false") => Ok(Self(false)),
            _ => Err(de::Error::custom("expected true or false")),
        }
    }
}

/// `text`, unless it is missing or blank.
pub fn given(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.trim().is_empty())
}

/// For `deserialize_with` on an optional field where `null` is not the same as leaving it out.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// A field of a partial update: left out, cleared by `null`, or set.
#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(inline, with = "Option<T>", bound = "T: JsonSchema")]
pub enum Patch<T> {
    #[default]
    Keep,
    Clear,
    Set(T),
}

impl<T> Patch<T> {
    /// Whether the field was left out.
    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Keep)
    }

    /// The new value, if there is one.
    pub fn value(&self) -> Option<&T> {
        if let Self::Set(value) = self { Some(value) } else { None }
    }

    /// Writes it to `field`, and says whether it was given.
    pub fn apply(&self, field: &mut Option<T>) -> bool
    where
        T: Clone,
    {
        if !self.is_kept() {
            *field = self.value().cloned();
        }
        !self.is_kept()
    }
}

impl Patch<String> {
    /// The same, with a blank text clearing the field and any other passed through `check`.
    pub fn checked<E>(self, check: impl FnOnce(&str) -> Result<String, E>) -> Result<Self, E> {
        match self {
            Self::Set(text) if text.trim().is_empty() => Ok(Self::Clear),
            Self::Set(text) => check(&text).map(Self::Set),
            other => Ok(other),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Patch<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(from)?.map_or(Self::Clear, Self::Set))
    }
}

/// A span of more than 0 and at most 3,650 days. Fractions and numeric strings count.
#[derive(Debug, Clone, Copy, JsonSchema)]
#[schemars(inline, with = "f64")]
pub struct Days(pub Duration);

impl<'de> Deserialize<'de> for Days {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let days = Lenient::deserialize(from)?.0.filter(|days| *days > 0.0 && *days <= 3650.0);
        let days =
            days.ok_or_else(|| de::Error::custom("expected a number above 0, and at most 3650"))?;
        Ok(Self(Duration::from_hours(24).mul_f64(days)))
    }
}

impl<T: Serialize> Serialize for Patch<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().serialize(serializer)
    }
}

impl Serialize for Days {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.div_duration_f64(Duration::from_hours(24)).serialize(serializer)
    }
}

/// A field that is read only when it is asked for, so that other refusals can come first.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(inline, with = "T", bound = "T: JsonSchema")]
pub struct Deferred<T>(Value, PhantomData<T>);

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Self(Value::Null, PhantomData)
    }
}

impl<'de, T> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(Option::deserialize(from)?.unwrap_or_default(), PhantomData))
    }
}

impl<T: de::DeserializeOwned> Deferred<T> {
    /// The value of the field, which is called `name`. One that was left out reads as `null`.
    pub fn read(&self, name: &str) -> error::Result<T> {
        T::deserialize(&self.0).map_err(|cause| Error::invalid(name, json::abridge(cause)))
    }
}

/// The fields of another input, to be flattened into this one. Serde's own flattening would not say
/// which of them is wrong.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent, bound = "")]
#[schemars(inline, with = "T", bound = "T: JsonSchema")]
pub struct Nested<T>(json::Fields, #[serde(skip)] PhantomData<T>);

impl<T: de::DeserializeOwned> Nested<T> {
    pub fn read(&self) -> error::Result<T> {
        json::decode(&self.0, error::Code::InvalidRequest)
    }
}
