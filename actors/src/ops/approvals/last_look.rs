//! Screening a card's words again as it is approved: they may have been edited, or been sealed in a
//! memory since they were drafted.

use serde_json::{Value, json};

use crate::{
    ops::prelude::*,
    policy::screen,
    store::Card,
    wire::{
        event::CardSubject,
        json::{self, Fields},
    },
};

/// Refuses a card whose words, with `edits` over them, reproduce a memory that never leaves.
pub fn check(db: &mut Db, cx: &Scope, card: &Card, edits: Fields) -> Result<()> {
    let owner = db.get(card.owner_id)?;
    let gate = cx.services.gates.of(db, &owner)?;
    if gate.is_empty() {
        return Ok(());
    }
    let mut words = json::fields("card", leaving(db, card)?)?;
    words.extend(edits);
    screen::check_unsealed_data(&gate, &words).map_err(|blocked| blocked.refusal("approval_id"))
}

/// The words that a card would let out, under the names by which an edit replaces them.
fn leaving(db: &mut Db, card: &Card) -> Result<Value> {
    Ok(match card.subject {
        CardSubject::Message(id) => {
            let message = db.get(id)?;
            let chat = db.get(message.conversation_id)?;
            let intent =
                (chat.initiator_bot == card.bot_id && !chat.initiator_spoke).then_some(chat.intent);
            let mut words = json!(message.payload);
            // An edit keeps the files.
            (words["files"], words["intent"]) = (words["attachments"].take(), json!(intent));
            words
        }
        CardSubject::RoomLine(id) => json!({ "text": db.get(id)?.text }),
        CardSubject::Action(id) => json!(db.get(id)?.params),
        CardSubject::Relationship(id) => json!({ "message": db.get(id)?.message }),
        CardSubject::Invite(id) => json!({ "message": db.get(id)?.message }),
        CardSubject::GrantRequest(id) => {
            let request = db.get(id)?;
            json!({ "reason": request.reason.filter(|_| request.grantee_bot == card.bot_id) })
        }
        // A letter is screened as it is signed, and a call's answer as it is made.
        CardSubject::PipOutbound(_) | CardSubject::PipReview(_) | CardSubject::ToolCall(_) => {
            Value::Null
        }
    })
}
