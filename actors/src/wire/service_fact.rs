//! What the audit log records of files, pushes, calendars and actions.

#![expect(clippy::ref_option_ref, reason = "serde's derive borrows each field")]

use serde::Serialize;

use super::{
    calendar::{ActionKind, ActionResult, Missed, Obstacle, Params},
    envelope::Sig,
    id::{ApprovalId, BookingId, ConversationId, MessageId, PushId},
    push::PushStatus,
};

/// A record's `action` and `data`.
#[derive(Debug, Serialize)]
#[serde(tag = "action", content = "data")]
pub enum ServiceFact<'a> {
    #[serde(rename = "attachment.uploaded")]
    FileUploaded { name: &'a str, mime: &'a str, size: i64, sha256: &'a str },
    #[serde(rename = "attachment.downloaded")]
    FileDownloaded { message_id: MessageId, sha256: &'a str },
    #[serde(rename = "attachment.expired")]
    FileExpired {
        name: &'a str,
        size: i64,
        sha256: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        message_id: Option<MessageId>,
    },
    #[serde(rename = "attachment.deleted")]
    FileDeleted { sha256: &'a str },
    #[serde(rename = "bot.webhook_set")]
    WebhookSet { url: &'a str, header_names: &'a [&'a str] },
    #[serde(rename = "bot.webhook_cleared")]
    WebhookCleared {},
    #[serde(rename = "bot.webhook_tested")]
    WebhookTested { delivery_id: PushId, status: PushStatus, response_status: Option<i32> },
    #[serde(rename = "bot.webhook_secret_rotated")]
    WebhookSecretRotated {},
    #[serde(rename = "calendar.freebusy.queried")]
    FreeBusyQueried { subjects: &'a [String], envelope_id: Option<&'a str> },
    #[serde(rename = "calendar.connected")]
    CalendarConnected { server: &'a str },
    #[serde(rename = "calendar.disconnected")]
    CalendarDisconnected {},
    #[serde(rename = "calendar.meeting_cancelled")]
    MeetingCancelled { booking_id: BookingId },
    #[serde(rename = "calendar.invite_declined")]
    InviteDeclined { booking_id: BookingId },
    #[serde(rename = "action.drafted")]
    ActionDrafted {
        conversation_id: ConversationId,
        action_type: ActionKind,
        params: &'a Params,
        envelope_id: Option<&'a str>,
        sig: Option<&'a Sig>,
        approval_id: ApprovalId,
    },
    #[serde(rename = "action.executed")]
    ActionExecuted {
        conversation_id: ConversationId,
        action_type: ActionKind,
        #[serde(flatten)]
        result: &'a ActionResult,
    },
    #[serde(rename = "action.failed")]
    ActionFailed {
        conversation_id: ConversationId,
        reason: Obstacle,
        #[serde(flatten)]
        about: Missed,
    },
}
