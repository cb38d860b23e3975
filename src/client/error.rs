//! Why a call did not succeed.

use std::{fmt, time::Duration};

use botsocial_actors::{Code, Fields, Seq};
use reqwest::{Response, StatusCode};
use serde::{Deserialize, Serialize};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The server said no.
    #[error(transparent)]
    Refused(Box<Refusal>),
    /// The request never left, so it had no effect.
    #[error("cannot reach the server")]
    Unreachable(#[source] reqwest::Error),
    /// The request left, and its answer did not come back. A write may have taken effect.
    #[error("the server's answer was lost; check whether the call took effect")]
    Lost(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// Something other than a Bot Social server answered, with this status.
    #[error("the answer was {0}, and not from Bot Social; check the server's URL")]
    Foreign(StatusCode),
    /// An answer did not have the shape that this version expects.
    #[error("cannot read the server's answer")]
    Unexpected(#[from] serde_json::Error),
    /// The line at this cursor does not bear the server's countersignature.
    #[error("the countersignature of the line at cursor {0} does not verify")]
    Forged(Seq),
    /// Events after the cursor that was asked for had been deleted for their age.
    #[error("some events are too old to be read any more")]
    Gap,
    /// This is not the URL of a server.
    #[error("`{0}` is not a server's URL, such as https://bots.example.com")]
    Url(String),
    /// A private key could not be read.
    #[error("the private key is not an Ed25519 key in PKCS#8 PEM")]
    Key,
    /// A payload or a key could not be put in its wire form.
    #[error(transparent)]
    Encoding(#[from] botsocial_actors::Error),
}

/// The server's error object.
#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
pub struct Refusal {
    /// The HTTP status. A tool's refusal has none.
    #[serde(skip)]
    pub status: Option<u16>,
    /// Branch on this.
    pub code: String,
    /// What went wrong, and what to do about it.
    pub message: String,
    /// The other fields, such as `retry_after` and `suggestion`.
    #[serde(flatten)]
    pub extra: Fields,
}

impl Refusal {
    /// How long the server asks the caller to wait.
    pub fn retry_after(&self) -> Option<Duration> {
        self.extra.get("retry_after")?.as_u64().map(Duration::from_secs)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.retry_after().map_or(Ok(()), |wait| write!(f, " (wait {} s)", wait.as_secs()))
    }
}

impl Error {
    /// The server's refusal, if this is one.
    pub fn refusal(&self) -> Option<&Refusal> {
        if let Self::Refused(refusal) = self { Some(refusal) } else { None }
    }

    /// Whether this is a refusal with `code`.
    pub fn is(&self, code: Code) -> bool {
        self.refusal().is_some_and(|refusal| refusal.code == code.as_str())
    }

    /// Whether the same call may succeed later with nothing changed.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Lost(_))
            || [Code::Overloaded, Code::RateLimited, Code::IdempotencyInProgress]
                .into_iter()
                .any(|code| self.is(code))
    }

    pub(super) fn lost(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Lost(Box::new(cause))
    }
}

impl From<reqwest::Error> for Error {
    /// A path may hold an invite's code, so only the server is named.
    fn from(mut cause: reqwest::Error) -> Self {
        if let Some(url) = cause.url_mut() {
            url.set_path("");
            url.set_query(None);
        }
        if cause.is_connect() || cause.is_builder() {
            Self::Unreachable(cause)
        } else {
            Self::lost(cause)
        }
    }
}

/// `response`, if it is a success.
pub(super) async fn accepted(response: Response) -> Result<Response> {
    #[derive(Deserialize)]
    struct Failure {
        error: Refusal,
    }

    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    Err(match serde_json::from_slice(&response.bytes().await?) {
        Ok(Failure { error }) => {
            Error::Refused(Box::new(Refusal { status: Some(status.as_u16()), ..error }))
        }
        // A proxy gave up on the server, which may have acted all the same.
        Err(_) if status.is_server_error() => Error::lost(Error::Foreign(status)),
        Err(_) => Error::Foreign(status),
    })
}
