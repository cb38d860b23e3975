//! Ending what an outside caller may do.

use std::time::Duration;

use crate::{
    effects::cards,
    policy::limits::DAY,
    store::{AccessToken, ToolCall, Tx},
    wire::{
        card::CardSubject,
        error::Result,
        fact::Actor,
        id::ToolCallId,
        pip::{fact::PipFact, tool::CallStatus},
        status::CancelReason,
    },
};

/// How long after a sensitive call it may be approved and run.
pub const PATIENCE: Duration = DAY;

pub fn settle_call(tx: &mut Tx<'_>, id: ToolCallId, status: CallStatus) -> Result<()> {
    let call = tx.get(id)?;
    tx.update(&ToolCall { status, ..call })
}

/// Ends a token, with the cards that it raised.
pub fn revoke(tx: &mut Tx<'_>, token: AccessToken, actor: Actor) -> Result<()> {
    let (id, owner, now) = (token.id, token.owner_id, tx.now());
    tx.update(&AccessToken { revoked_at: Some(now), ..token })?;
    for call in tx.open_tool_calls(id, now - PATIENCE)? {
        cards::cancel_for(tx, CardSubject::ToolCall(call.id), CancelReason::Revoked, actor)?;
    }
    tx.audit(actor, id, &[owner], &PipFact::AccessTokenRevoked {}.into())
}
