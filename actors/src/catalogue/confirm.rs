//! Confirm codes: a tool shows the owner what it would do, and acts when the code comes back.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::Call;
use crate::{
    policy::limits,
    services::Services,
    wire::{
        error::{Code, Error, Result},
        id::{ApprovalId, OwnerId},
        json::Fields,
        secret::{self, LEGIBLE, Secret},
        time::Timestamp,
    },
};

const LIFETIME: Duration = Duration::from_mins(5);

/// What an owner is asked to confirm.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    action: String,
    #[serde(flatten)]
    details: Fields,
}

impl Summary {
    /// `action` is one sentence, in which no other owner's free text appears.
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), details: Fields::new() }
    }

    /// Asks only a plain connector to confirm. A login or a host has the person's word already.
    pub fn for_models(self, cx: &Call) -> Option<Self> {
        cx.caller.is_plain_connector().then_some(self)
    }

    /// Adds something that the owner should see.
    pub fn with(mut self, name: &str, detail: impl Serialize) -> Result<Self> {
        self.details.insert(name.to_owned(), serde_json::to_value(detail)?);
        Ok(self)
    }
}

/// The first answer of a two-step tool.
#[derive(Debug, Serialize)]
pub(super) struct Challenge {
    status: &'static str,
    summary: Summary,
    confirm_code: Secret,
    expires_at: Timestamp,
    instructions_for_assistant: &'static str,
}

/// Spends the code that came with a call or, if none did, issues one. `binding` is a digest of
/// the tool and its arguments. The call may go ahead only if there is no challenge.
pub(super) async fn challenge(
    services: &Services,
    owner: OwnerId,
    binding: String,
    code: Option<Value>,
    summary: Summary,
) -> Result<Option<Challenge>> {
    match code.unwrap_or_default() {
        Value::String(code) if !code.is_empty() => {
            spend(services, owner, binding, &code).await.map(|()| None)
        }
        Value::String(_) | Value::Null => issue(services, owner, binding, summary).await.map(Some),
        _ => Err(Error::invalid("confirm_code", "expected a string")),
    }
}

async fn issue(
    services: &Services,
    owner: OwnerId,
    binding: String,
    summary: Summary,
) -> Result<Challenge> {
    let limit = services.limits.confirm_codes_per_owner;
    let issued = services.store.commit(move |tx| {
        let now = tx.now();
        let live = tx.codes_of(owner, now)?;
        if limits::is_full(live.len(), limit) {
            let advice = format!("{limit} confirm codes are waiting; use one, or let them lapse");
            return Err(Code::RateLimited.because(advice).retry_after(LIFETIME));
        }
        loop {
            let code = Secret::drawn_from(LEGIBLE, 6);
            let fingerprint = secret::fingerprint(code.expose());
            if live.iter().all(|(taken, _)| *taken != fingerprint) {
                tx.insert_code(owner, &fingerprint, &binding, now + LIFETIME)?;
                return Ok((code, now + LIFETIME));
            }
        }
    });
    let (confirm_code, expires_at) = issued.await?;
    Ok(Challenge {
        status: "confirmation_required",
        summary,
        confirm_code,
        expires_at,
        instructions_for_assistant: "Nothing has happened yet. Show the owner the summary and the \
            code. Only once the owner types the code, call again with the same arguments and \
            confirm_code. Never fill it in yourself.",
    })
}

/// A wrong code burns the live codes of this call, so that guessing gets one try.
async fn spend(services: &Services, owner: OwnerId, binding: String, code: &str) -> Result<()> {
    let presented = secret::fingerprint(&code.trim().to_ascii_uppercase());
    let spent = services.store.commit(move |tx| {
        let now = tx.now();
        let live = tx.codes_of(owner, now)?;
        let is_right = live.iter().any(|(code, bound)| *code == presented && *bound == binding);
        for (code, bound) in &live {
            if *code == presented || (!is_right && *bound == binding) {
                tx.delete_code(owner, code)?;
            }
        }
        if is_right {
            return Ok(());
        }
        Err(tx.keep(Code::InvalidConfirmCode.because(
            "confirm_code: it is wrong, spent, expired or for other arguments; call without it for a new one",
        )))
    });
    spent.await
}

/// The page on which the owner decides `card`.
pub fn approve_url(base_url: &str, card: ApprovalId) -> String {
    format!("{base_url}/ui#/approvals/{card}")
}

/// The refusal of something for which a model's word, even with a code, is not enough.
pub fn owner_must_decide(base_url: &str, card: Option<ApprovalId>) -> Error {
    let page = card.map_or_else(|| format!("{base_url}/ui"), |card| approve_url(base_url, card));
    Code::OwnerMustDecide
        .because("only the owner can do this, signed in; give them approve_url")
        .with("approve_url", page)
}
