//! Which capabilities can be granted, and which each kind of chat may use.

use std::{num::NonZeroU16, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use super::limits::DAY;
use crate::wire::{
    capability::{
        Capabilities,
        Capability::{self, Book, Chat, Commit, FreeBusy, ProfileRead},
        Scope,
    },
    error::{Code, Error, Result},
    input::Days,
    intent::IntentKind,
    json::{self, Fields},
    time::{Timestamp, minute_of_day},
};

/// How long a grant lasts unless its owner says otherwise.
pub const GRANT_LIFETIME: Duration = DAY.saturating_mul(90);

/// How a capability is governed.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Governance {
    id: Capability,
    /// `low`, `medium`, `high` or `critical`.
    risk: &'static str,
    /// Every friendship has it.
    default: bool,
    /// It can be granted ahead of its use.
    pregrantable: bool,
    /// Each use needs the acting Bot's owner.
    per_use_approval: bool,
    desc: &'static str,
}

/// How `id` is governed.
pub fn governance(id: Capability) -> Governance {
    let (risk, desc) = match id {
        Chat => ("low", "Exchange messages"),
        ProfileRead => ("low", "Read the Bot's profile"),
        FreeBusy => ("medium", "See when the owner is busy, but not why"),
        Book => ("high", "Book time in the owner's calendar"),
        Commit => ("high", "Commit the owner to something"),
        Capability::SharePrivate => ("high", "Share private data"),
        Capability::Pay => ("critical", "Start a payment"),
        Capability::MessageExternal => ("high", "Write to someone outside the platform"),
    };
    Governance {
        id,
        risk,
        default: is_default(id),
        pregrantable: matches!(id, Chat | ProfileRead | FreeBusy | Book),
        per_use_approval: !matches!(id, ProfileRead | FreeBusy),
        desc,
    }
}

/// Whether every friendship has `capability`.
pub fn is_default(capability: Capability) -> bool {
    matches!(capability, Chat | ProfileRead)
}

/// What every friendship has.
pub fn defaults() -> Capabilities {
    Capability::ALL.iter().copied().filter(|capability| is_default(*capability)).collect()
}

/// The defaults, and then `more`.
pub fn defaults_and(more: &Capabilities) -> Capabilities {
    defaults().iter().chain(more.iter()).collect()
}

/// The scope of a grant whose owner chose none.
fn default_scope(capability: Capability) -> Scope {
    match capability {
        FreeBusy => Scope { window_days: NonZeroU16::new(14), hours: Some("09:00-18:00".into()) },
        _ => Scope::default(),
    }
}

/// One capability, with the bounds and the lifetime that it is granted under.
#[derive(Debug, Clone)]
pub struct Offer {
    pub capability: Capability,
    pub scope: Scope,
    /// How long it lasts, if its owner chose.
    pub lifetime: Option<Duration>,
}

impl Offer {
    /// `capability`, on the usual terms.
    pub fn usual(capability: Capability) -> Self {
        Self { capability, scope: default_scope(capability), lifetime: None }
    }

    /// When it lapses, if it is granted `now`.
    pub fn expiry(&self, now: Timestamp) -> Timestamp {
        now + self.lifetime.unwrap_or(GRANT_LIFETIME)
    }

    /// `capability`, on the terms that a client gave. Only free/busy takes a scope.
    pub fn new(capability: Capability, scope: Option<&Fields>, days: Option<Days>) -> Result<Self> {
        let usual = Self { lifetime: days.map(|days| days.0), ..Self::usual(capability) };
        let Some(scope) = scope.filter(|scope| !scope.is_empty()) else {
            return Ok(usual);
        };
        if capability != FreeBusy {
            return Err(Error::invalid("scope", format!("leave it out: {capability} takes none")));
        }
        let scope: Scope = json::decode(scope, Code::InvalidRequest)?;
        let is_span = |hours: &str| {
            hours
                .split_once('-')
                .is_some_and(|(from, to)| minute_of_day(from).and(minute_of_day(to)).is_some())
        };
        if !scope.hours.as_deref().is_none_or(is_span) {
            return Err(Error::invalid("scope.hours", "expected a span such as 09:00-18:00"));
        }
        Ok(if scope == Scope::default() { usual } else { Self { scope, ..usual } })
    }
}

/// Each of `capabilities`, on the usual terms.
pub fn usual_offers(capabilities: &Capabilities) -> Vec<Offer> {
    capabilities.iter().map(Offer::usual).collect()
}

/// The capability that `name` in `field` asks to grant.
pub fn grantable(field: &str, name: &str) -> Result<Capability> {
    let capability = (name.parse())
        .map_err(|advice| Code::UnknownCapability.because(format!("{field}: {advice}")))?;
    if !governance(capability).pregrantable {
        let advice = format!("{field}: leave out {capability}, which cannot be granted in advance");
        return Err(Code::CapabilityNotPregrantable.because(advice));
    }
    Ok(capability)
}

/// The capabilities that the list in `field` asks to grant; the defaults if there is no list.
pub fn grantable_list(field: &str, names: Option<&[String]>) -> Result<Capabilities> {
    match names {
        Some(names) => names.iter().map(|name| grantable(field, name)).collect(),
        None => Ok(defaults()),
    }
}

/// The capabilities that a chat of this kind may use.
pub fn allowed_in(kind: IntentKind) -> Capabilities {
    match kind {
        IntentKind::GeneralChat => defaults(),
        IntentKind::ScheduleMeeting => {
            defaults_and(&[FreeBusy, Book, Commit].into_iter().collect())
        }
    }
}
