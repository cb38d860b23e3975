//! What every listing of a relationship shows.

use crate::{
    ops::prelude::*,
    store::Relationship,
    wire::{
        capability::Capabilities, status::RelationshipStatus, untrusted::Aside, views::PublicBot,
    },
};

/// A relationship, from the side of one of its Bots.
#[derive(Serialize, JsonSchema)]
pub struct Standing {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
    /// `outgoing` if this side asked or joined, and `incoming` if not.
    direction: &'static str,
    /// `joiner` or `inviter`, likewise.
    side: &'static str,
    pub peer: PublicBot,
    /// What the side that asked wrote.
    message: Option<String>,
    /// What the side that asked wished for.
    requested_capabilities: Capabilities,
    /// What the side that asked offered.
    offered_capabilities: Capabilities,
    /// When it lapses, while it is pending.
    expires_at: Option<Timestamp>,
    settings: Settings,
    #[serde(flatten)]
    pub aside: Aside,
}

/// One side's settings for a friendship.
#[derive(Serialize, JsonSchema)]
pub struct Settings {
    /// Lines in which the screen finds nothing leave without a card.
    pub auto_approve_chat: bool,
}

impl Standing {
    pub fn load(db: &mut Db, cx: &Scope, row: &Relationship, own: BotId) -> Result<Self> {
        let (mut aside, asked) = (Aside::default(), own == row.requester_bot);
        let message = row.message.clone();
        Ok(Self {
            relationship_id: row.id,
            status: row.status,
            direction: if asked { "outgoing" } else { "incoming" },
            side: if asked { "joiner" } else { "inviter" },
            peer: db.public_bot(row.other(own).bot)?,
            message: if asked {
                message
            } else {
                aside.pass(cx.caller.audience(), "message", message)
            },
            requested_capabilities: row.requested.clone(),
            offered_capabilities: row.offered.clone(),
            expires_at: row.due_at,
            settings: Settings { auto_approve_chat: row.auto_approves(own) },
            aside,
        })
    }
}
