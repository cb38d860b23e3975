//! What the audit log records of rooms. It never holds a code, a ticket or the text of a line.

use std::net::IpAddr;

use serde::Serialize;

use super::{
    error::Code,
    id::{ApprovalId, BotId, RoomId, Seq},
    room::{CloseReason, RoomRef, StartReason},
    status::GrantStatus,
    time::Timestamp,
};

/// What happened in a room: a record's `action` and `data`.
#[derive(Debug, Serialize)]
#[serde(tag = "action", content = "data")]
pub enum RoomFact<'a> {
    #[serde(rename = "face_room.created")]
    Created { bots: &'a [BotId], ip: IpAddr },
    #[serde(rename = "face_room.joined")]
    Joined {
        bots: &'a [BotId],
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        invite: bool,
    },
    #[serde(rename = "face_room.started")]
    Started { reason: StartReason },
    #[serde(rename = "face_room.left")]
    Left { bots: &'a [BotId] },
    #[serde(rename = "face_room.lead_changed")]
    LeadChanged { lead_bot: Option<BotId> },
    #[serde(rename = "face_room.note_changed")]
    NoteChanged { chars: usize },
    #[serde(rename = "face_room.role_changed")]
    RoleChanged { bots: &'a [Role] },
    #[serde(rename = "face_room.updated")]
    Updated { fields: &'a [&'a str] },
    #[serde(rename = "face_room.member_removed")]
    MemberRemoved { bot: BotId, banned: bool },
    #[serde(rename = "face_room.ban_lifted")]
    BanLifted { bot: BotId },
    #[serde(rename = "face_room.closed")]
    Closed { reason: CloseReason },
    #[serde(rename = "face_room.message_drafted")]
    MessageDrafted { room_id: RoomId, approval_id: ApprovalId },
    #[serde(rename = "face_room.message_delivered")]
    MessageDelivered { room_id: RoomId, event_seq: Seq, edited: bool, platform_countersig: &'a str },
    #[serde(rename = "face_room.invite_minted")]
    InviteMinted { expires_at: Timestamp, ttl_seconds: u64 },
    #[serde(rename = "face_room.invite_revoked")]
    InviteRevoked {},
    #[serde(rename = "face_room.lockout")]
    Lockout { ip: IpAddr, reason: Code },
    #[serde(rename = "local_room.invite_minted")]
    LocalInviteMinted { inviter_bot: BotId },
    #[serde(rename = "local_room.invite_claimed")]
    LocalInviteClaimed { inviter_bot: BotId, bots: &'a [BotId] },
    #[serde(rename = "local_room.invite_revoked")]
    LocalInviteRevoked { ended_claims: usize },
    #[serde(rename = "local_room.invite_released")]
    LocalInviteReleased {},
    #[serde(rename = "local_room.claim_ended")]
    LocalClaimEnded {},
    #[serde(rename = "local_room.ban_lifted")]
    LocalBanLifted { bot: BotId },
    #[serde(rename = "grant.used_in_room")]
    GrantUsed { room_id: RoomId },
    #[serde(rename = "grant.revoked")]
    GrantEnded { reason: GrantStatus, room_id: &'a RoomRef, granted_bot: BotId, grantee_bot: BotId },
}

/// A Bot and the role that it was given.
#[derive(Debug, Serialize)]
pub struct Role {
    pub bot: BotId,
    pub role: Option<String>,
}
