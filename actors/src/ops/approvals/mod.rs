//! Cards: what waits for an owner, and their decisions.

pub mod decide;
mod detail;
pub mod get;
mod last_look;
pub mod list;
mod release_to_room;
mod settle;
pub mod view;

use super::prelude::*;
use crate::store::Card;

/// The card `id`, if it is the caller's to decide.
fn own_card(db: &mut Db, cx: &Scope, id: ApprovalId) -> Result<Card> {
    let unknown = || Code::ApprovalNotFound.because("approval_id: there is no such card");
    let card = db.find(id)?.ok_or_else(unknown)?;
    if !cx.caller.covers(card.party()) {
        return Err(Code::Forbidden.because("approval_id: that card is not yours to decide"));
    }
    Ok(card)
}
