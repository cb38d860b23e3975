//! Reading a request's body and query.

use std::time::Duration;

use actix_web::{
    HttpMessage, HttpRequest,
    web::{Bytes, Payload},
};
use botsocial_actors::{Code, Error, Fields};
use serde_json::Value;

use super::Refusal;

/// How long a client may take to send a body.
const PATIENCE: Duration = Duration::from_secs(30);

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
        let raw = tokio::time::timeout(PATIENCE, payload.to_bytes_limited(limit))
            .await
            .map_err(|_| Error::invalid("body", "it took too long to arrive"))?
            .map_err(|_| {
                Code::PayloadTooLarge.because(format!("body: send at most {limit} bytes"))
            })?
            .map_err(|cause| Error::invalid("body", cause))?;
        let declared = request.content_type();
        if !(raw.is_empty()
            || declared.is_empty()
            || declared.eq_ignore_ascii_case("application/json"))
        {
            return Err(Refusal::unsupported_type());
        }
        Ok(Self { value: botsocial_actors::parse_json(&raw)?, raw })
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
