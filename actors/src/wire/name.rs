//! Handles, usernames and display names.

use std::{convert::Infallible, fmt, str::FromStr};

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};

use super::{
    error::{Error, Result},
    id::BotId,
    string_form,
};

fn is_name(text: &str, longest: usize) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    (2..=longest).contains(&text.len()) && text.bytes().all(allowed)
}

/// A Bot's unique name: lowercase, and written with a leading `@`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Handle(String);

impl Handle {
    /// Ends the handle of a FlyBot home and of its members. Nobody else may use it.
    pub const HOME_SUFFIX: &str = ".home";

    /// The handle that someone chose for a Bot, in `field`.
    pub fn chosen(field: &str, text: &str) -> Result<Self> {
        let handle = Self::typed(text);
        if !is_name(&handle.0, 40) {
            return Err(Error::invalid(field, "use 2 to 40 letters, digits, `.`, `_` or `-`"));
        }
        Ok(handle)
    }

    /// The handle that `text` in `field` mentions. A home member's can be longer than a chosen one.
    pub fn mentioned(field: &str, text: &str) -> Result<Self> {
        let handle = Some(Self::typed(text)).filter(|handle| is_name(&handle.0, 80));
        handle.ok_or_else(|| Error::invalid(field, "expected handles, such as @bob.bot"))
    }

    /// The handle meant by `text`, whatever its case, outer spaces or leading `@`.
    pub fn typed(text: &str) -> Self {
        let text = text.trim();
        Self(text.strip_prefix('@').unwrap_or(text).to_ascii_lowercase())
    }

    /// The handle without its `@`.
    pub fn bare(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.0)
    }
}

impl FromStr for Handle {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::typed(text))
    }
}

string_form!(Handle, { "type": "string" });

/// A Bot named by id or by handle.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum BotRef {
    /// By id.
    Id(BotId),
    /// By handle.
    Handle(Handle),
}

impl BotRef {
    /// Whether this names the Bot with that id and handle.
    pub fn names(&self, id: BotId, handle: &Handle) -> bool {
        match self {
            Self::Id(named) => *named == id,
            Self::Handle(named) => named == handle,
        }
    }
}

impl fmt::Display for BotRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Handle(handle) => handle.fmt(f),
        }
    }
}

impl From<&str> for BotRef {
    fn from(text: &str) -> Self {
        BotId::parse(text.trim()).map_or_else(|| Self::Handle(Handle::typed(text)), Self::Id)
    }
}

impl FromStr for BotRef {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

string_form!(BotRef, { "type": "string" });

/// The username that someone chose. It keeps its case.
pub fn username(text: &str) -> Result<String> {
    let name = text.trim();
    if !is_name(name, 32) {
        return Err(Error::invalid("username", "use 2 to 32 letters, digits, `.`, `_` or `-`"));
    }
    Ok(name.to_owned())
}

/// The form in which usernames are compared.
pub fn username_key(text: &str) -> String {
    text.trim().chars().take(64).collect::<String>().to_ascii_lowercase()
}

/// `text` as one line of at most 60 code points, or `None` if nothing is left.
///
/// `@` is dropped so that a name cannot pass for a handle.
pub fn display_name(text: &str) -> Option<String> {
    one_line(text, 60)
}

/// The same, with at most `longest` code points.
pub fn one_line(text: &str, longest: usize) -> Option<String> {
    let text = text.replace('@', "");
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let name: String = line.chars().take(longest).collect();
    Some(name.trim_end().to_owned()).filter(|name| !name.is_empty())
}

/// The first `longest` ASCII letters and digits of `text` in lowercase, or else `fallback`.
pub fn slug(text: &str, longest: usize, fallback: &str) -> String {
    let slug: String = text.chars().filter(char::is_ascii_alphanumeric).take(longest).collect();
    if slug.is_empty() { fallback.to_owned() } else { slug.to_ascii_lowercase() }
}

/// Six random hex digits, to tell apart names that the server derives.
pub fn random_suffix() -> String {
    hex::encode(rand::random::<[u8; 3]>())
}
