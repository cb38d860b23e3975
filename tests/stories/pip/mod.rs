//! babot/1: typed requests, the keys that sign them, memories, and friends on other servers.

mod capabilities;
mod consent;
mod device;
mod drafts;
mod envelopes;
mod gate;
mod keys;
mod meetings;
mod memories;
mod pausing;
mod servers;
mod visitors;

use crate::kit::*;

fn task() -> Value {
    json!({ "title": "Water the plants" })
}

fn yes() -> Value {
    json!({ "decision": "approved" })
}

fn no() -> Value {
    json!({ "decision": "rejected" })
}

/// From one hour to another on the day after the stories begin.
fn hours(start: u8, end: u8) -> Value {
    let at = |hour| format!("2027-01-06T{hour:02}:00:00.000Z");
    json!({ "start": at(start), "end": at(end) })
}

/// The input of a send that answers the request which `sent` names.
fn answer(to: &Person, sent: &Value, capability: &str, payload: &Value) -> Value {
    json!({ "to": to.handle, "in_reply_to": sent["exchange_id"], "capability": capability, "payload": payload })
}

/// What the assistant of `owner` gets when it passes on a yes to the card that `held` names.
async fn relays_yes(owner: &Person, held: &Value) -> Answer {
    let mut decision = json!({ "approval_id": held["approval_id"], "decision": "approved" });
    let first = owner.assistant.tool("decide_approval", decision.clone()).await;
    let Ok(challenge) = &first.outcome else { return first };
    decision["confirm_code"] = challenge["confirm_code"].clone();
    owner.assistant.tool("decide_approval", decision).await
}

async fn calendar(owner: &Person) -> Value {
    owner.login.get("/v1/calendar/entries").await.ok()["entries"].take()
}
