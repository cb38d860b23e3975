//! Where pushes go: checking a URL and its headers, and showing them without their secrets.

use std::{num::NonZeroU32, time::Duration};

use reqwest::header::{HeaderName, HeaderValue};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::wire::{
    error::{Error, Result},
    id::TokenId,
    secret::Secret,
};

const MOST_HEADERS: usize = 5;

/// Those that say what the body is or how it travels. `X-BotSocial-*` is ours too.
const RESERVED: &[&str] =
    &["content-type", "content-length", "host", "transfer-encoding", "connection", "upgrade"];

/// The pauses between the attempts at one push.
pub const RETRY_PAUSES: [Duration; 3] =
    [Duration::from_secs(2), Duration::from_secs(8), Duration::from_secs(32)];

/// How the operator has set pushes up.
#[derive(Debug, Clone)]
pub struct PushRules {
    /// How long the first event of a batch waits for others.
    pub window: Duration,
    /// How many pushes one Bot may get in any hour.
    pub per_hour: NonZeroU32,
    /// The origin that a push names. By default, the one at which its webhook was set.
    pub server: Option<String>,
}

/// Where one Bot's pushes go. It is stored sealed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Target {
    pub url: Secret,
    pub headers: Vec<Header>,
    /// The origin at which it was set.
    pub server: String,
    /// The token that asked for it, unless it came with its Bot.
    pub set_by: Option<TokenId>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Header {
    pub name: String,
    pub value: Secret,
}

/// `text` in `field`, if it is an HTTP or HTTPS URL with no user or password.
pub fn url(field: &str, text: &str) -> Result<Url> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
    };
    let url =
        Url::parse(text).ok().filter(|url| text.encode_utf16().count() <= 2048 && is_plain(url));
    url.ok_or_else(|| {
        Error::invalid(
            field,
            "give an http or https URL of at most 2048 characters, with no user or password",
        )
    })
}

/// The headers in `field`: `["Name: value"]`, `[{name, value}]` or `{Name: value}`.
pub fn headers(field: &str, given: &Value) -> Result<Vec<Header>> {
    let pairs: Option<Vec<_>> = match given {
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| Some((&**name, value.as_str()?))).collect()
        }
        Value::Array(items) => (items.iter())
            .map(|item| match item {
                Value::String(line) => line.split_once(':'),
                other => other["name"].as_str().zip(other["value"].as_str()),
            })
            .collect(),
        _ => None,
    };
    let pairs = pairs.filter(|pairs| pairs.len() <= MOST_HEADERS);
    let pairs = pairs.ok_or_else(|| {
        Error::invalid(field, format!(r#"give at most {MOST_HEADERS}, as {{"Name": "value"}}"#))
    })?;
    pairs
        .into_iter()
        .map(|(name, value)| Header::new(field, name.trim(), value.trim_matches([' ', '\t'])))
        .collect()
}

impl Header {
    fn new(field: &str, name: &str, value: &str) -> Result<Self> {
        let is_free = |name: HeaderName| {
            !RESERVED.contains(&name.as_str()) && !name.as_str().starts_with("x-botsocial-")
        };
        if name.len() > 64 || !name.parse().is_ok_and(is_free) {
            return Err(Error::invalid(
                field,
                "a name is a word of at most 64 characters, and none that the push sets itself",
            ));
        }
        if !(1..=4096).contains(&value.encode_utf16().count())
            || HeaderValue::from_bytes(value.as_bytes()).is_err()
        {
            return Err(Error::invalid(
                field,
                format!("give {name} a value of 1 to 4096 characters on one line"),
            ));
        }
        Ok(Self { name: name.to_owned(), value: value.to_owned().into() })
    }

    /// Enough to recognise it by, such as `Bearer ••••cdef (40 chars)`.
    pub fn redacted(&self) -> Self {
        let value = self.value.expose();
        let is_scheme = |(word, _): &(&str, &str)| {
            word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        let (scheme, secret) = value
            .split_once(' ')
            .filter(is_scheme)
            .map_or((String::new(), value), |(word, rest)| (format!("{word} "), rest.trim()));
        let length = secret.chars().count();
        let end: String =
            secret.chars().skip(if length >= 16 { length - 4 } else { length }).collect();
        Self {
            name: self.name.clone(),
            value: format!("{scheme}••••{end} ({length} chars)").into(),
        }
    }
}

/// `url` without the parts that may be secrets: long segments, query values and the fragment.
pub fn redacted(url: &Url) -> String {
    // A parsed path is ASCII.
    let segment = |part: &str| {
        if part.len() < 20 {
            part.to_owned()
        } else {
            format!("{}…{}", &part[..4], &part[part.len() - 4..])
        }
    };
    let path: Vec<_> = url.path().split('/').map(segment).collect();
    let pair = |pair: &str| {
        pair.split_once('=').map_or_else(|| "•••".to_owned(), |(name, _)| format!("{name}=•••"))
    };
    let query = url
        .query()
        .map(|query| format!("?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&")));
    format!("{}{}{}", url.origin().ascii_serialization(), path.join("/"), query.unwrap_or_default())
}

impl Target {
    pub fn parsed_url(&self) -> Result<Url> {
        self.url.expose().parse().map_err(Error::internal)
    }

    pub fn shown_url(&self) -> Result<String> {
        Ok(redacted(&self.parsed_url()?))
    }
}
