//! A line between its Bot and the store.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Gates;
use crate::{
    access::{Authority, Claim},
    policy::{
        loops::Trace,
        screen::{Screen, Verdict},
    },
    store::{Bot, Db, Owner, Party},
    wire::{
        envelope::Header,
        error::Result,
        fact::Actor,
        id::ConversationId,
        line::{Marks, Payload},
        name::Handle,
        room::RoomRef,
        time::Timestamp,
        views::{Drafted, PublicBot},
    },
};

/// A Bot as its lines present it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Author {
    pub party: Party,
    pub public: PublicBot,
    pub home: Option<Handle>,

    /// Its owner lets clean lines for rooms leave unseen.
    pub auto_approves_rooms: bool,
    /// The owner's version when all this was read.
    pub version: i64,
}

/// The screen for all that leaves in the name of `owner`.
pub fn screen_of(db: &mut Db, gates: &Gates, owner: &Owner) -> Result<Screen> {
    Ok(Screen::new(&owner.sensitive_terms)
        .with_gate(gates.of(db, owner)?)
        .with_calendar(db.calendar_details(owner.id)?))
}

impl Author {
    pub fn load(db: &mut Db, bot: &Bot) -> Result<Self> {
        let owner = db.get(bot.owner_id)?;
        Ok(Self {
            party: bot.party(),
            public: db.public_bot(bot.id)?,
            home: bot.home.clone(),

            auto_approves_rooms: owner.auto_approve_face_rooms,
            version: owner.version,
        })
    }
}

/// What a sender means its line to rest on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ground {
    /// The friendship with its recipient.
    Friendship,
    /// A room that both are in.
    Room(RoomRef),
    /// Whatever the chat that it names rests on.
    Chat,
}

impl Ground {
    pub fn room(&self) -> Option<&RoomRef> {
        if let Self::Room(room) = self { Some(room) } else { None }
    }
}

/// A line that is signed and screened.
#[derive(Debug, Serialize, Deserialize)]
pub struct Line {
    pub author: Arc<Author>,
    pub actor: Actor,
    pub authority: Authority,
    pub claim: Option<Claim>,
    pub envelope: Header,
    /// False if the screen found something in the names that the Bot chose for its envelope,
    /// which no card shows. The peer then does not get the header.
    pub shows_envelope: bool,
    pub ground: Ground,
    pub payload: Payload,
    pub marks: Marks,
    pub verdict: Verdict,
    pub trace: Trace,
    /// Whether the Bot's hourly budget had room for it.
    pub within_budget: bool,
    pub drafted_at: Timestamp,
}

/// What became of a line, and in which chat.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub conversation_id: ConversationId,
    pub message: Drafted,
    /// Whether the line is attested as typed by the owner.
    pub typed_by_owner: bool,
    /// The room that the sender named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room_id: Option<RoomRef>,
}
