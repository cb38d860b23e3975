//! OAuth 2.1, by which an assistant gets a connector for one Bot without anyone pasting a token.
//!
//! The connector is a token like any other, whose secret changes at each refresh.

mod client;
pub mod consent;
mod pair;
pub mod preview;
pub mod redeem;
pub mod refresh;
pub mod register;
mod request;
pub mod revoke;

use super::prelude::*;
use crate::{policy::oauth, services::Services, store::Token, wire::fact::Actor};

/// Refuses a request for a token that is to be used somewhere else.
fn check_resource(base_url: &str, named: Option<&str>) -> Result<()> {
    if named.is_none_or(|named| oauth::is_resource_of(base_url, named)) {
        return Ok(());
    }
    Err(Code::InvalidTarget.because(format!(
        "resource: this server gives tokens only for {}",
        oauth::resource(base_url)
    )))
}

/// The refusal of a code or refresh token. It does not say what is wrong with it.
fn invalid_grant(field: &str) -> Error {
    Code::InvalidGrant.because(format!(
        "{field}: it is wrong, spent, revoked, expired or for another request; ask the person again"
    ))
}

/// Ends a connector whose spent secret, in `field`, has come back. Either its client or a thief has
/// the newer one, and nothing tells which.
fn cut_off<T>(
    tx: &mut Tx<'_>,
    services: &Services,
    token: Option<Token>,
    field: &str,
) -> Result<T> {
    if let Some(token) = token.filter(|token| token.revoked_at.is_none()) {
        let fact = Fact::ConnectorTokenReused { label: &token.label };
        tx.audit(Actor::Platform, token.id, &[token.owner_id], &fact)?;
        super::tokens::end(tx, services, token, Actor::Platform)?;
    }
    Err(tx.keep(invalid_grant(field)))
}
