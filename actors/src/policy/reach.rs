//! Whether one Bot may write to another.

use serde::{Deserialize, Serialize};

use crate::wire::{
    error::{Code, Error, Result},
    status::{BotStatus, ChatStatus},
    time::Timestamp,
};

/// All that can be taken away from a Bot that writes to a friend. It is read when a line is
/// judged, and again in the transaction that stores the line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// What joins the two, if anything still does.
    pub tie: Option<Tie>,
    /// Either owner has paused the friendship.
    pub paused: bool,
    /// The state of the Bot that writes.
    pub sender: BotStatus,
    /// The state of the Bot that it writes to.
    pub recipient: BotStatus,
    /// The recipient's `chat.public` grant to the sender.
    pub grant: Option<ChatGrant>,
    /// The sender's owner lets clean lines over this tie leave unseen.
    pub auto_approve: bool,
    /// When the first of the grants that a delivered line would extend runs out.
    pub renewable_until: Option<Timestamp>,
}

/// What can join two Bots.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tie {
    /// An active friendship.
    Friendship,
    /// A live room grant.
    Room,
}

/// Permission to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatGrant {
    /// When it stops counting.
    pub expires_at: Timestamp,
    /// It covers only chats that the grantor has opened or written in.
    pub reply_only: bool,
}

/// A refusal that the audit log records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Denial {
    /// The two are not friends.
    NoRelationship,
    /// The recipient's owner has not granted `chat.public`, or it has lapsed.
    NotGranted,
    /// The sender may only reply.
    NotShared,
    /// Either owner has paused the friendship.
    Paused,
}

impl Link {
    /// Whether the grant covers a line now. `invited` says that the recipient has opened or
    /// written in the chat.
    pub fn covers(&self, invited: bool, now: Timestamp) -> Result<(), Denial> {
        match self.grant.filter(|grant| grant.expires_at > now) {
            _ if self.paused => Err(Denial::Paused),
            None => Err(Denial::NotGranted),
            Some(grant) if grant.reply_only && !invited => Err(Denial::NotShared),
            Some(_) => Ok(()),
        }
    }
}

impl From<Denial> for Error {
    /// FlyBot matches on "no active relationship" and "has not granted chat.public".
    fn from(denial: Denial) -> Self {
        match denial {
            Denial::NoRelationship => Code::NoRelationship
                .because("there is no active relationship with that Bot; make friends first"),
            Denial::Paused => Code::RelationshipPaused
                .because("the friendship is paused until the owner who paused it resumes it"),
            Denial::NotGranted => Code::CapabilityNotGranted
                .because("that Bot's owner has not granted chat.public, or it has lapsed; ask them")
                .with("suggestion", "request_grant"),
            Denial::NotShared => Code::BotNotShared
                .because(
                    "that Bot is not shared with yours, which may only reply; its owner was told",
                )
                .with("suggestion", "ask_owner_to_share")
                .with("owner_notified", true),
        }
    }
}

/// The refusal of a line to a Bot over which the named room gives no grant.
pub fn room_not_shared() -> Error {
    Code::RoomNotShared
        .because("room_id: that room does not let your Bot write to this one")
        .with("suggestion", "Write in the room itself, or make friends and leave room_id out.")
}

/// Refuses a Bot that is stopped or removed.
pub fn check_live(status: BotStatus) -> Result<()> {
    match status {
        BotStatus::Active => Ok(()),
        BotStatus::Frozen => {
            Err(Code::BotFrozen.because("the Bot is stopped until its owner resumes it"))
        }
        BotStatus::Revoked => Err(Code::BotRevoked.because("the Bot was removed from its home")),
        BotStatus::Remote => {
            Err(Code::PipOnly
                .because("a friend on another server speaks only babot/1; use pip_send"))
        }
    }
}

/// Refuses a Bot that is removed. A stopped one passes.
pub fn check_not_removed(status: BotStatus) -> Result<()> {
    if status == BotStatus::Revoked { check_live(status) } else { Ok(()) }
}

/// Refuses a chat that takes no lines.
pub fn check_open(status: ChatStatus) -> Result<()> {
    match status {
        ChatStatus::Open | ChatStatus::AwaitingApproval => Ok(()),
        ChatStatus::Closed => {
            Err(Code::ConversationClosed.because("the conversation is closed; start a new one"))
        }
        ChatStatus::PausedLoop | ChatStatus::PausedStop => Err(paused()),
    }
}

/// The refusal of a line in a paused chat.
pub fn paused() -> Error {
    Code::ConversationPaused
        .because("the conversation is paused; ask the owner whether to resume it")
}
