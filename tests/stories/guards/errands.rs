//! Sending files and booking meetings, as a step on the way to something else.

use base64::{Engine, engine::general_purpose::STANDARD};

use crate::kit::*;

/// The input of an upload.
pub fn file(name: &str, content: &str) -> Value {
    json!({ "name": name, "content_base64": STANDARD.encode(content) })
}

/// Has the assistant of `owner` store `file` for their Bot, and returns the reference to it.
pub async fn upload(owner: &Person, mut file: Value) -> Value {
    file["bot_id"] = owner.bot.clone().into();
    owner.assistant.tool("upload_attachment", file).await.ok()["attachment"].take()
}

/// Has their assistant draft a line with an uploaded file.
pub async fn attach(owner: &Person, friend: &Person, reference: &Value) -> Value {
    let line = json!({
        "from_bot_id": owner.bot, "to": friend.handle,
        "text": format!("Here is a file for {}", friend.handle), "attachments": [reference],
    });
    owner.assistant.tool("send_as_member", line).await.ok()
}

/// Opens a chat for booking a meeting, delivers its first line, and returns its id.
pub async fn meeting_chat(owner: &Person, friend: &Person) -> Value {
    let opening = json!({
        "bot_id": owner.bot, "friend": friend.handle,
        "text": "Shall we meet?", "intent": "schedule_meeting",
    });
    let mut held = owner.assistant.tool("start_conversation", opening).await.ok();
    owner.decides(&held, "approved").await.ok();
    held["conversation_id"].take()
}

/// An hour with this title, from 10:00 on a day in January 2027.
pub fn hour_on(day: u8, title: &str) -> Value {
    let at = |hour| format!("2027-01-{day:02}T{hour}:00:00Z");
    json!({ "title": title, "start": at(10), "end": at(11) })
}

/// Has their assistant draft a booking.
pub async fn book(owner: &Person, chat: &Value, params: Value) -> Value {
    let action =
        json!({ "conversation_id": chat, "action_type": "calendar.book", "params": params });
    owner.assistant.tool("draft_action", action).await.ok()
}

/// Lets the friend in `relationship` see when `owner` is busy.
pub async fn share_busy_times(owner: &Person, relationship: &str) {
    let path = format!("/v1/relationships/{relationship}/grants");
    owner.login.post(&path, json!({ "capability": "calendar.freebusy.read" })).await.ok();
}
