//! Sending a typed call, and trying it again only where it cannot happen twice.

use std::ops::Deref;

use actix_web::web::Bytes;
use botsocial_actors::{Code, ConversationId, EnvelopeType, Fields, Secret, fence, fields};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, header::CONTENT_TYPE};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use url::form_urlencoded;

use super::{Client, Error, Result, error::accepted, retry::Pauses};

/// The input of a REST route. Fields that are `None` are left out.
pub trait Call: Serialize {
    /// Where and how it is sent.
    const ROUTE: Route;
    /// What the route answers.
    type Answer: DeserializeOwned;
}

/// Where and how a [`Call`] is sent.
#[derive(Debug, Clone)]
pub struct Route {
    /// Its method.
    pub method: Method,
    /// Its path. Each `{name}` is filled from the field of that name.
    pub path: &'static str,
    /// The envelope in which a Bot sends it.
    pub envelope: Option<EnvelopeType>,
    /// Whether it takes an `idempotency_key`, which the client then makes.
    pub idempotent: bool,
}

/// What a route answered: typed through `Deref`, and whole through [`json`](Self::json).
#[derive(Debug)]
pub struct Answer<T> {
    typed: T,
    body: Bytes,
}

impl<T> Deref for Answer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.typed
    }
}

impl<T> Answer<T> {
    /// The typed fields.
    pub fn into_inner(self) -> T {
        self.typed
    }

    /// Every field, those that have no type here too.
    pub fn json(&self) -> Result<Value> {
        Ok(serde_json::from_slice(&self.body)?)
    }

    /// The same, with each `untrusted_content` between the markers that a model is told of.
    pub fn fenced(&self) -> Result<Value> {
        let mut json = self.json()?;
        fence(&mut json)?;
        Ok(json)
    }
}

/// A call, divided between its URL and its body.
struct Parts {
    route: Route,
    target: String,
    chat: Option<ConversationId>,
    body: Fields,
}

impl Parts {
    fn of<C: Call>(call: &C) -> Result<Self> {
        let (route, mut body) = (C::ROUTE, fields("call", serde_json::to_value(call)?)?);
        body.retain(|_, value| !value.is_null());
        let chat =
            body.get("conversation_id").and_then(Value::as_str).and_then(ConversationId::parse);
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);

        let fill = |segment: &str| {
            let name = segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            match name.and_then(|name| body.remove(name)) {
                Some(value) => utf8_percent_encode(&text(value), NON_ALPHANUMERIC).to_string(),
                None => segment.to_owned(),
            }
        };
        let mut target = route.path.split('/').map(fill).collect::<Vec<_>>().join("/");
        if matches!(route.method, Method::GET | Method::DELETE) && !body.is_empty() {
            let pairs =
                std::mem::take(&mut body).into_iter().map(|(name, value)| (name, text(value)));
            let query =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
            target = format!("{target}?{query}");
        }
        if route.idempotent {
            body.insert("idempotency_key".to_owned(), Secret::random::<16>("").expose().into());
        }
        Ok(Self { route, target, chat, body })
    }
}

impl Client {
    /// Makes a call. It takes effect at most once, however often it is tried.
    ///
    /// A call that never left, or that the server put off, is tried again. So is one whose answer
    /// was lost, if a repeat is harmless: a read, a call with an idempotency key, or a signed
    /// envelope, which goes again as it was and is refused if its nonce is spent. If it stays
    /// unknown whether a call took effect, the error is [`Error::Lost`].
    pub async fn call<C: Call>(&self, call: &C) -> Result<Answer<C::Answer>> {
        let parts = Parts::of(call)?;
        let is_signed = parts.route.envelope.is_some() && self.signer.is_some();
        let may_repeat = is_signed || parts.route.idempotent || parts.route.method == Method::GET;
        let (mut body, mut pauses, mut lost) =
            (self.encode(&parts)?, Pauses::new(self.patience), None);
        loop {
            let failure = match self.send(&parts, body.clone()).await {
                Ok(body) => return Ok(Answer { typed: serde_json::from_slice(&body)?, body }),
                Err(failure) => failure,
            };
            let is_lost = matches!(failure, Error::Lost(_));
            if (is_lost && !may_repeat) || !pauses.outwait(&failure, &self.clock).await {
                let settles_nothing = failure.is_passing() || failure.is(Code::ReplayDetected);
                return Err(lost.filter(|_| settles_nothing).unwrap_or(failure));
            }
            if is_lost {
                lost = Some(failure);
            } else if lost.is_none() {
                // A refusal spends the nonce too.
                body = self.encode(&parts)?;
            }
        }
    }

    fn encode(&self, Parts { route, chat, body, .. }: &Parts) -> Result<Bytes> {
        let json = match route.envelope.zip(self.signer.as_ref()) {
            Some((kind, signer)) => signer.seal(kind, *chat, body, self.clock.now())?,
            None => serde_json::to_vec(body)?,
        };
        Ok(json.into())
    }

    async fn send(&self, Parts { route, target, .. }: &Parts, body: Bytes) -> Result<Bytes> {
        let mut request = self.request(route.method.clone(), target);
        if !matches!(route.method, Method::GET | Method::DELETE) {
            request = request.header(CONTENT_TYPE, "application/json").body(body);
        }
        Ok(accepted(request.send().await?).await?.bytes().await?)
    }
}
