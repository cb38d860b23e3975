//! The SDK: typed calls, signed where a Bot must sign, and retried where that is safe.
//!
//! Each call is a struct in [`api`], which [`Client::call`] sends. [`Client::follow`] gives a
//! Bot's events as they happen, with their countersignatures checked. `examples/bot.rs` uses both.

pub mod api;
mod audit;
mod call;
mod device;
mod error;
mod event;
mod follow;
mod kept;
mod retry;
mod signer;
mod tool;

use std::time::Duration;

use botsocial_actors::Clock;
pub use botsocial_actors::{
    ApprovalId, Attestation, BookingId, BotId, ChatStatus, Code, ConversationId, Custody, Decision,
    EnvelopeType, Epoch, Family, Fields, GrantId, Handle, IntentKind, LetterId, LetterStatus,
    MemoryId, MessageId, MessageStatus, Outcome, OwnerId, PipBody, PipCapability, PipContent,
    PipEnvelope, PublicKey, RelationshipId, RelationshipStatus, RoomId, RoomLineId, Secret, Seq,
    Tier, Timestamp,
};
use reqwest::{Method, RequestBuilder, redirect};
use url::Url;

pub use self::{
    audit::{AuditExport, ExportFault},
    call::{Answer, Call, Route},
    device::Device,
    error::{Error, Refusal, Result},
    event::{Event, Happening, Line, RoomLine, Said, Security},
    follow::{Events, Follow},
    kept::Kept,
    retry::Patience,
    signer::{Key, Signer},
};
use crate::rest::READER;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Longer than a long poll, and than two of a stream's heartbeats.
const READ_TIMEOUT: Duration = Duration::from_secs(70);

/// A server, and who calls it. Clones share their connections.
#[derive(Debug, Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    token: Option<Secret>,
    signer: Option<Signer>,
    is_for_model: bool,
    patience: Patience,
    clock: Clock,
}

impl Client {
    /// A client with no token, for the server at the origin `url`.
    pub fn new(url: &str) -> Result<Self> {
        let origin = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let origin = origin.ok_or_else(|| Error::Url(url.to_owned()))?;
        let mut http = reqwest::Client::builder()
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT);
        if botsocial_actors::is_this_machine(&origin) {
            http = http.no_proxy();
        }
        // Reading the system's certificates takes time, and fails where it has none.
        if origin.scheme() == "http" {
            http = http.tls_certs_only([]);
        }
        Ok(Self {
            http: http.build().map_err(Error::Unreachable)?,
            url: origin.origin().ascii_serialization(),
            token: None,
            signer: None,
            is_for_model: false,
            patience: Patience::default(),
            clock: Clock::system(),
        })
    }

    /// The same server, as the holder of `token`: a login, a connector, or a Bot that only reads.
    pub fn with_token(&self, token: Secret) -> Self {
        Self { token: Some(token), signer: None, ..self.clone() }
    }

    /// The same server, as the Bot that holds `token` and signs with `signer`.
    pub fn as_bot(&self, token: Secret, signer: Signer) -> Self {
        Self { signer: Some(signer), ..self.with_token(token) }
    }

    /// Asks for answers that hold a peer's words only under `untrusted_content`, so that they can
    /// be [fenced](Answer::fenced) for a model. Fields such as a friend's `description` are then empty.
    pub fn for_model(self) -> Self {
        Self { is_for_model: true, ..self }
    }

    /// Sets how often, and after how long, a call is tried again.
    pub fn with_patience(self, patience: Patience) -> Self {
        Self { patience, ..self }
    }

    /// Sets the clock that dates envelopes and times the pauses between tries.
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// The server's origin, with no trailing slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A request to `path` with the token, for what [`api`] does not cover.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let mut request = self.http.request(method, format!("{}{path}", self.url));
        if self.is_for_model {
            request = request.header(READER, "model");
        }
        self.token.iter().map(Secret::expose).fold(request, RequestBuilder::bearer_auth)
    }
}
