//! Friendships: reading them, answering requests, their settings and their end.

pub mod block;
pub mod consent;
pub mod list;
pub mod overview;
pub mod pause;
pub mod remove;
pub mod request;
pub mod set_auto_approve;
pub mod settings;
pub mod unblock;
pub mod view;

use super::prelude::*;
use crate::{
    access::Principal,
    store::{Party, Relationship},
    wire::status::RelationshipStatus,
};

fn unknown() -> Error {
    Code::RelationshipNotFound
        .because("relationship_id: you have no such relationship; see your friends")
}

/// A relationship, and the caller's side of it. Someone else's is `forbidden`.
pub fn own(db: &mut Db, caller: &Principal, id: RelationshipId) -> Result<(Relationship, Party)> {
    let row = db.find(id)?.ok_or_else(unknown)?;
    match caller.side(row.parties()) {
        Some(side) => Ok((row, side)),
        None if caller.covers(row.target()) => Err(unknown()),
        None => Err(Code::Forbidden.because("relationship_id: that relationship is not yours")),
    }
}

/// The same, except that someone else's looks like none at all.
fn own_or_unknown(
    db: &mut Db,
    caller: &Principal,
    id: RelationshipId,
) -> Result<(Relationship, Party)> {
    let row = db.find(id)?.ok_or_else(unknown)?;
    let side = caller.side(row.parties()).ok_or_else(unknown)?;
    Ok((row, side))
}

/// What a relationship now is.
#[derive(Serialize, JsonSchema)]
pub struct NewStatus {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
}
