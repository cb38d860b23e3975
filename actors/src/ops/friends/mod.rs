//! Friendships: reading them, answering requests, their settings and their end.

pub mod consent;
pub mod list;
pub mod overview;
pub mod remove;
pub mod set_auto_approve;
pub mod settings;
pub mod view;

use super::prelude::*;
use crate::{
    access::Principal,
    store::{Party, Relationship},
};

fn unknown() -> Error {
    Code::RelationshipNotFound
        .because("relationship_id: you have no such relationship; see your friends")
}

/// A relationship, and the caller's side of it. Someone else's is `forbidden`.
fn own(db: &mut Db, caller: &Principal, id: RelationshipId) -> Result<(Relationship, Party)> {
    let row = db.find(id)?.ok_or_else(unknown)?;
    match caller.side(row.parties()) {
        Some(side) => Ok((row, side)),
        None if caller.covers(row.target()) => Err(unknown()),
        None => Err(Code::Forbidden.because("relationship_id: that relationship is not yours")),
    }
}
