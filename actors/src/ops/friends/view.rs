//! What every listing of a relationship shows.

use crate::{
    ops::{bots::card::BotCard, prelude::*},
    store::Relationship,
    wire::{
        capability::Capabilities, pip::capability::Family, status::RelationshipStatus,
        untrusted::Aside, words,
    },
};

/// A relationship, from the side of one of its Bots.
#[derive(Serialize, JsonSchema)]
pub struct Standing {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
    /// `outgoing` if this side asked or joined, and `incoming` if not.
    direction: &'static str,
    side: Side,
    /// With its look, while they are friends.
    pub peer: BotCard,
    /// What the side that asked wrote.
    message: Option<String>,
    /// What the side that asked wished for.
    requested_capabilities: Capabilities,
    /// What the side that asked offered.
    offered_capabilities: Capabilities,
    /// When it lapses, while it is pending.
    expires_at: Option<Timestamp>,
    blocked_by_me: bool,
    /// Either owner has stopped chat and babot/1 for now.
    paused: bool,
    paused_by_me: bool,
    /// The families of babot/1 requests that this side takes no more of.
    muted: Vec<Family>,
    /// The origin of the friend's server, if it is another.
    server: Option<String>,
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
        let card = if row.status == RelationshipStatus::Active {
            BotCard::with_look
        } else {
            BotCard::load
        };
        Ok(Self {
            relationship_id: row.id,
            status: row.status_for(cx.caller.owner),
            blocked_by_me: row.is_blocked_by(cx.caller.owner),
            paused: row.is_paused(),
            paused_by_me: row.is_paused_by(own),
            muted: db.muted_by(row.id, own)?,
            server: row.server.clone(),
            direction: if asked { "outgoing" } else { "incoming" },
            side: Side::of(row, own),
            peer: card(db, cx.caller.audience(), row.other(own).bot)?,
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

words! {
    /// One end of a relationship.
    Side {
        /// The one that asked or joined.
        Joiner = "joiner",
        /// The one that was asked.
        Inviter = "inviter",
    }
}

impl Side {
    pub fn of(row: &Relationship, bot: BotId) -> Self {
        if bot == row.requester_bot { Self::Joiner } else { Self::Inviter }
    }
}
