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

use super::{
    Refusal,
    body::{Body, Intake, too_large},
};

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
    /// Reads at most `limit` bytes, besides one `content_base64`.
    pub async fn read_with_file(
        platform: &Platform,
        request: &HttpRequest,
        payload: Payload,
        limit: usize,
    ) -> Result<(Self, Option<Bulk>), Refusal> {
        let most = limit + platform.largest_file().div_ceil(3) * 4;
        let mut intake = Intake::new(request, payload);
        if intake.declares_more_than(most) {
            return Err(too_large(most).into());
        }
        if intake.ends_within(limit).await? {
            return Ok((Self::parse(request, intake.bytes.into())?, None));
        }

        let caller = platform.authenticate(super::bearer(request)).await?;
        let turn = platform.file_turn(&caller).await?.into();
        let raw = intake.finish_within(most).await?.ok_or_else(|| too_large(most))?;
        let parts = block(move || split(&raw.into(), limit)).await.map_err(Error::internal)?;
        let (rest, content) = parts.ok_or_else(|| too_large(limit))?;
        Ok((Self::parse(request, rest)?, Some(Bulk { content, turn })))
    }
}

/// `raw` with an empty `content_base64`, and the text that it had, if the rest is within `limit`.
fn split(raw: &Bytes, limit: usize) -> Option<(Bytes, Bytes)> {
    let literal = serde_json::from_slice::<Outline<'_>>(raw).ok()?.content()?.get();
    if raw.len() - literal.len() > limit {
        return None;
    }
    let content = match serde_json::from_str::<Text<'_>>(literal).ok()?.0 {
        Cow::Borrowed(text) => raw.slice_ref(text.as_bytes()),
        Cow::Owned(text) => text.into(),
    };
    let start = literal.as_ptr().addr() - raw.as_ptr().addr();
    Some(([&raw[..start], b"\"\"", &raw[start + literal.len()..]].concat().into(), content))
}
