//! Screening a card's words again as it is approved: they may have been edited, or been sealed in a
//! memory since they were drafted.

use serde_json::{Value, json};

use crate::{
    catalogue::owner_must_decide,
    effects::pip::letters,
    ops::prelude::*,
    policy::{screen, screen::Screen},
    store::Card,
    wire::{
        card::CardSubject,
        json::{self, Fields},
        line::{Category, Findings},
    },
};

/// Refuses a card whose words, with `edits` over them, reproduce a memory that never leaves. If they
/// reproduce a private one, it takes the person's own word.
pub fn check(db: &mut Db, cx: &Scope, card: &Card, edits: Fields) -> Result<()> {
    let owner = db.get(card.owner_id)?;
    let gate = cx.services.gates.of(db, &owner)?;
    if gate.is_empty() {
        return Ok(());
    }
    let mut words = json::fields("card", leaving(db, card)?)?;
    words.extend(edits);
    screen::check_unsealed_data(&gate, &words).map_err(|blocked| blocked.refusal("approval_id"))?;
    let is_private = |found: Findings| found.flagged.contains(&Category::PrivateMemory);
    if cx.caller.is_plain_connector()
        && Screen::default().with_gate(gate).data(&words).is_ok_and(is_private)
    {
        return Err(owner_must_decide(&cx.base_url, Some(card.id)));
    }
    Ok(())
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
        CardSubject::PipOutbound(id) => json!(db.get(id)?.payload),
        CardSubject::PipReview(id) => {
            let request = db.get(id)?;
            json!(letters::drafts_for(db, &request)?.pop().map(|draft| draft.payload))
        }
        // Its answer is screened as it is made.
        CardSubject::ToolCall(_) => Value::Null,
    })
}
