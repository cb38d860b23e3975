//! Reading a request's body and query.

use std::time::Duration;

use actix_web::{
    HttpMessage, HttpRequest,
    http::header::ContentLength,
    web::{Bytes, Payload},
};
use botsocial_actors::{Code, Error, Fields};
use futures_util::StreamExt;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::Refusal;

/// How long a client may take to send a body, besides a second for each [`SLOWEST`] bytes of it.
const PATIENCE: Duration = Duration::from_secs(30);
const SLOWEST: usize = 32 * 1024;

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
    ) -> Result<Self, Refusal> {
        let mut intake = Intake::new(request, payload);
        if !intake.ends_within(limit).await? {
            return Err(too_large(limit).into());
        }
        Self::parse(request, intake.bytes.into())
    }

    pub(super) fn parse(request: &HttpRequest, raw: Bytes) -> Result<Self, Refusal> {
        let declared = request.content_type();
        if !(raw.is_empty()
            || declared.is_empty()
            || declared.eq_ignore_ascii_case("application/json"))
        {
            return Err(Error::invalid("Content-Type", "send application/json")
                .with_status(415)
                .into());
        }
        Ok(Self { value: botsocial_actors::parse_json(&raw)?, raw })
    }
}

pub(super) fn too_large(limit: usize) -> Error {
    Code::PayloadTooLarge.because(format!("body: send at most {limit} bytes"))
}

/// A body on its way in.
pub struct Intake {
    payload: Payload,
    declared: Option<usize>,
    pub(super) bytes: Vec<u8>,
}

impl Intake {
    pub fn new(request: &HttpRequest, payload: Payload) -> Self {
        Self {
            payload,
            declared: request.get_header::<ContentLength>().map(usize::from),
            bytes: Vec::new(),
        }
    }

    pub fn declares_more_than(&self, limit: usize) -> bool {
        self.declared.is_some_and(|declared| declared > limit)
    }

    /// Reads until the body ends, or has passed `limit`.
    pub(super) async fn ends_within(&mut self, limit: usize) -> Result<bool, Error> {
        let started = Instant::now();
        while self.bytes.len() <= limit {
            let deadline =
                started + PATIENCE + Duration::from_secs((self.bytes.len() / SLOWEST) as u64);
            let chunk = timeout_at(deadline, self.payload.next())
                .await
                .map_err(|_| Error::invalid("body", "it took too long to arrive"))?;
            let Some(chunk) = chunk else { return Ok(true) };
            self.bytes.extend_from_slice(&chunk.map_err(|cause| Error::invalid("body", cause))?);
        }
        Ok(false)
    }

    /// The whole of a large body, unless it passes `limit`. Room is made once, so nothing is copied.
    pub async fn finish_within(mut self, limit: usize) -> Result<Option<Vec<u8>>, Error> {
        self.bytes.reserve_exact(self.declared.unwrap_or(limit).min(limit) + SLOWEST);
        Ok(self.ends_within(limit).await?.then_some(self.bytes))
    }
}

/// The query's values, as strings. An empty one is left out.
pub fn query(request: &HttpRequest) -> Result<Fields, Error> {
    let mut fields = Fields::new();
    for (name, value) in url::form_urlencoded::parse(request.query_string().as_bytes()) {
        if fields.insert(name.to_string(), value.into()).is_some() {
            return Err(Error::invalid(&name, "give it only once"));
        }
    }
    fields.retain(|_, value| value != "");
    Ok(fields)
}
