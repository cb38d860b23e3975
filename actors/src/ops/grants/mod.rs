//! Grants: giving, asking for, listing and ending them.
//!
//! A bundle is all the active grants of one direction of a friendship, or of a pair of room-mates.

mod access;
pub mod decline;
pub mod give;
mod in_room;
pub mod list;
pub mod list_remote;
pub mod request;
pub mod revoke;
pub mod revoke_bundle;
pub mod share;

use super::prelude::*;
use crate::{
    effects::grants,
    policy::capabilities::{self, Offer},
    store::Grant,
    wire::{input::Days, json::Fields, status::GrantStatus},
};

/// A capability, and the terms on which it is given.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Terms {
    capability: String,
    scope: Option<Fields>,
    expires_in_days: Option<Days>,
}

impl Terms {
    pub fn offer(&self, field: &str) -> Result<Offer> {
        Offer::new(
            capabilities::grantable(field, &self.capability)?,
            self.scope.as_ref(),
            self.expires_in_days,
        )
    }
}

fn unknown() -> Error {
    Code::GrantNotFound.because("grant_id: there is no such grant; see the list of them")
}

/// The grant `id`, if the caller gave it.
fn given(db: &mut Db, cx: &Scope, id: GrantId) -> Result<Grant> {
    let grant = db.find(id)?.ok_or_else(unknown)?;
    if !cx.caller.covers(db.get(grant.granted_bot)?.party()) {
        return Err(
            Code::Forbidden.because("grant_id: only the owner who gave a grant can revoke it")
        );
    }
    Ok(grant)
}

fn check_active(grant: &Grant) -> Result<()> {
    match grant.status {
        GrantStatus::Active => Ok(()),
        ended => Err(Code::InvalidState.because(format!("the grant is already {ended}"))),
    }
}

/// A bundle that has ended.
#[derive(Serialize, JsonSchema)]
pub struct Ended {
    grant_id: GrantId,
    status: GrantStatus,
    #[serde(flatten)]
    grants: EndedIds,
    granted_bot: BotId,
    grantee_bot: BotId,
    /// The rooms that the Bot had been brought into on it, and has now left.
    rooms_removed: Vec<RoomId>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum EndedIds {
    Revoked(Vec<GrantId>),
    Declined(Vec<GrantId>),
}

impl EndedIds {
    fn new(status: GrantStatus, ids: Vec<GrantId>) -> Self {
        if status == GrantStatus::Declined { Self::Declined(ids) } else { Self::Revoked(ids) }
    }
}

impl Ended {
    fn withdraw(
        tx: &mut Tx<'_>,
        cx: &Scope,
        named: &Grant,
        bundle: Vec<Grant>,
        status: GrantStatus,
    ) -> Result<Self> {
        let ended = grants::withdraw(tx, named, bundle, status, cx.actor)?;
        let grants = EndedIds::new(status, ended.bundle);
        let Grant { id: grant_id, granted_bot, grantee_bot, .. } = *named;
        Ok(Self { grant_id, status, grants, granted_bot, grantee_bot, rooms_removed: ended.rooms })
    }
}
