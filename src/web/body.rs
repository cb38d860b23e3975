//! Reading a request's body and query.

use std::time::Duration;

use actix_web::{
    HttpMessage, HttpRequest,
    http::header::ContentLength,
    web::{Bytes, Payload},
};
use botsocial_actors::{Code, Error, Fields, Pass};
use futures_util::StreamExt;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::Site;

/// The fewest bytes of a body that a client must move in a second, once its head start is over.
const SLOWEST: usize = 32 * 1024;

/// A longer body takes one of a limited number of places, which bounds the memory of them all.
const SMALL: usize = 32 * 1024;

/// By when a client that may `stall` for so long must move more of a body, of which it has `moved`
/// so many bytes.
pub(super) fn deadline(stall: Duration, started: Instant, moved: usize) -> Instant {
    let earned = stall / 2 + Duration::from_secs((moved / SLOWEST) as u64);
    (started + earned).min(Instant::now() + stall)
}

/// A JSON body, parsed and as it was sent. A missing one is `null`.
pub struct Body {
    pub value: Value,
    pub raw: Bytes,
}

impl Body {
    /// Reads at most `limit` bytes.
    pub async fn read(
        request: &HttpRequest,
        payload: Payload,
        limit: usize,
    ) -> Result<Self, Error> {
        Self::parse(request, read(request, payload, limit).await?.into())
    }

    pub(super) fn parse(request: &HttpRequest, raw: Bytes) -> Result<Self, Error> {
        let declared = request.content_type();
        if !(raw.is_empty()
            || declared.is_empty()
            || declared.eq_ignore_ascii_case("application/json"))
        {
            return Err(Error::invalid("Content-Type", "send application/json").with_status(415));
        }
        Ok(Self { value: botsocial_actors::parse_json(&raw)?, raw })
    }
}

async fn read(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Vec<u8>, Error> {
    let mut intake = Intake::new(request, payload);
    if intake.ends_within(limit).await? { Ok(intake.bytes) } else { Err(too_large(limit)) }
}

pub(super) fn too_large(limit: usize) -> Error {
    Code::PayloadTooLarge.because(format!("body: send at most {limit} bytes"))
}

/// A body on its way in.
pub struct Intake {
    request: HttpRequest,
    payload: Payload,
    declared: Option<usize>,
    pub(super) bytes: Vec<u8>,
}

impl Intake {
    pub fn new(request: &HttpRequest, payload: Payload) -> Self {
        Self {
            request: request.clone(),
            payload,
            declared: request.get_header::<ContentLength>().map(usize::from),
            bytes: Vec::new(),
        }
    }

    /// The most that it can come to, if it is to stay within `limit`.
    pub fn size_within(&self, limit: usize) -> usize {
        self.declared.unwrap_or(limit).min(limit)
    }

    pub fn declares_more_than(&self, limit: usize) -> bool {
        self.declared.is_some_and(|declared| declared > limit)
    }

    /// Reads until the body ends, or has passed `limit`.
    pub(super) async fn ends_within(&mut self, limit: usize) -> Result<bool, Error> {
        let (site, started) = (Site::of(&self.request), Instant::now());
        while self.bytes.len() <= limit {
            let chunk =
                timeout_at(deadline(site.stall, started, self.bytes.len()), self.payload.next())
                    .await
                    .map_err(|_| {
                        Error::invalid("body", "it took too long to arrive").with_status(408)
                    })?;
            let Some(chunk) = chunk else { return Ok(true) };
            self.bytes.extend_from_slice(&chunk.map_err(|cause| Error::invalid("body", cause))?);
            if self.bytes.len() > SMALL && !self.request.extensions().contains::<Pass>() {
                let pass =
                    site.platform.shares().admit_large_request(site.source(&self.request))?;
                self.request.extensions_mut().insert(pass);
            }
        }
        Ok(false)
    }

    /// The whole of a large body, unless it passes `limit`. Room is made once, so nothing is copied.
    pub async fn finish_within(mut self, limit: usize) -> Result<Option<Vec<u8>>, Error> {
        self.bytes.reserve_exact(self.size_within(limit) + SLOWEST);
        Ok(self.ends_within(limit).await?.then_some(self.bytes))
    }
}

/// The query's values, as strings. An empty one is left out.
pub fn query(request: &HttpRequest) -> Result<Fields, Error> {
    pairs(request.query_string().as_bytes())
}

/// The same for a form of at most `limit` bytes.
pub async fn form(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Fields, Error> {
    let body = read(request, payload, limit).await?;
    if !request.content_type().eq_ignore_ascii_case("application/x-www-form-urlencoded") {
        return Err(Error::invalid("Content-Type", "send application/x-www-form-urlencoded"));
    }
    pairs(&body)
}

fn pairs(encoded: &[u8]) -> Result<Fields, Error> {
    let mut fields = Fields::new();
    for (name, value) in url::form_urlencoded::parse(encoded) {
        if fields.insert(name.to_string(), value.into()).is_some() {
            return Err(Error::invalid(&name, "give it only once"));
        }
    }
    fields.retain(|_, value| value != "");
    Ok(fields)
}
