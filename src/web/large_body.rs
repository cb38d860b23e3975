//! Reading a body that may hold a file.
//!
//! It is read like any other up to the usual limit. Past that its sender must have a token and wait
//! for a turn, and the file is taken out of the JSON unparsed, so that it is in memory once.

use std::borrow::Cow;

use actix_web::{
    HttpRequest,
    web::{Bytes, Payload, block},
};
use botsocial_actors::{Bulk, Error, Platform};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::body::{Body, Intake, too_large};

/// Where REST and MCP have a file.
#[derive(Deserialize)]
struct Outline<'a> {
    #[serde(borrow)]
    content_base64: Option<&'a RawValue>,
    #[serde(borrow, alias = "arguments")]
    params: Option<Box<Outline<'a>>>,
}

impl<'a> Outline<'a> {
    fn content(self) -> Option<&'a RawValue> {
        self.content_base64.or_else(|| self.params?.content())
    }
}

/// A JSON string, which is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Body {
    /// Reads at most `limit` bytes, besides one `content_base64`. For `/mcp`, `origin` is where that is.
    pub async fn read_with_file(
        platform: &Platform,
        request: &HttpRequest,
        payload: Payload,
        limit: usize,
        origin: Option<&str>,
    ) -> Result<(Self, Bulk), Error> {
        let most = limit + platform.largest_file().div_ceil(3) * 4;
        let mut intake = Intake::new(request, payload);
        if intake.declares_more_than(most) {
            return Err(too_large(most));
        }
        if intake.ends_within(limit).await? {
            return Ok((Self::parse(request, intake.bytes.into())?, Bulk::default()));
        }

        let caller = platform.authenticate_at(super::bearer(request), origin).await?;
        let mut bulk = Bulk::default();
        platform.make_room(&bulk, &caller, most).await?;
        let raw = intake.finish_within(most).await?.ok_or_else(|| too_large(most))?;
        let parts = block(move || split(&raw.into(), limit)).await.map_err(Error::internal)?;
        let (rest, content) = parts?;
        bulk.content = Some(content);
        Ok((Self::parse(request, rest)?, bulk))
    }
}

/// `raw` with an empty `content_base64`, and the text that it had, if the rest is within `limit`.
fn split(raw: &Bytes, limit: usize) -> Result<(Bytes, Bytes), Error> {
    let outline = match serde_json::from_slice::<Outline<'_>>(raw) {
        Err(cause) if !cause.is_data() => return Err(Error::invalid("body", cause)),
        outline => outline.ok(),
    };
    let literal = outline.and_then(Outline::content).map(RawValue::get);
    let literal = literal
        .filter(|literal| raw.len() - literal.len() <= limit)
        .ok_or_else(|| too_large(limit))?;
    let text = serde_json::from_str::<Text<'_>>(literal);
    let content = match text.map_err(|_| Error::invalid("content_base64", "expected a string"))?.0 {
        Cow::Borrowed(text) => raw.slice_ref(text.as_bytes()),
        Cow::Owned(text) => text.into(),
    };
    let start = literal.as_ptr().addr() - raw.as_ptr().addr();
    Ok(([&raw[..start], b"\"\"", &raw[start + literal.len()..]].concat().into(), content))
}
