//! The actor of one chat. It puts lines in order, and holds their pace and loop detection.

mod accepted;
mod post;
mod release;
mod state;

use std::sync::Arc;

use self::state::State;
pub use self::{
    post::{Post, Thread},
    release::{Edit, Release},
};
use crate::{
    outbound::screen_of,
    policy::{
        reach::{self, Link},
        screen::Verdict,
    },
    runtime::directory::Entity,
    services::Services,
    store::{Conversation, Db},
    wire::{
        error::{Code, Error, Result},
        id::{BotId, ConversationId, RelationshipId},
        status::ChatStatus,
        time::Timestamp,
    },
};

/// One chat, stored or about to be.
pub struct ConversationActor {
    id: ConversationId,
    services: Arc<Services>,
    /// Read when a line needs it, and dropped whenever the store may have moved on.
    state: Option<State>,
}

impl Entity for ConversationActor {
    const NAME: &'static str = "conversation";
    type Id = ConversationId;
    type Env = Services;

    async fn load(id: ConversationId, services: &Arc<Services>) -> Result<Self> {
        Ok(Self { id, services: services.clone(), state: None })
    }
}

/// The chat in which a line that names only its recipient goes, or `None` for a new one.
///
/// Unless `may_pass`, a paused chat is not passed over: a looping Bot would escape its pause.
pub fn current_thread(
    db: &mut Db,
    relationship: RelationshipId,
    sender: BotId,
    may_pass: bool,
    now: Timestamp,
) -> Result<Option<ConversationId>> {
    let mut threads = db.threads(relationship, sender, now)?.into_iter();
    match threads.find(|(_, status)| *status == ChatStatus::Open || !may_pass) {
        Some((id, status)) => reach::check_open(status).map(|()| Some(id)),
        None => Ok(None),
    }
}

/// The refusal of an id that names no chat which the caller could know of.
pub fn unknown() -> Error {
    Code::ConversationNotFound
        .because("conversation_id: no such conversation; see your list of them")
}

/// The refusal of a Bot that is at neither end of a chat.
pub fn not_a_member() -> Error {
    Code::NotAMember.because("conversation_id: this Bot is not in that conversation")
}

/// What the screen makes of the intent's text, if that leaves with the next line of `sender`.
fn screen_intent(
    db: &mut Db,
    services: &Services,
    chat: &Conversation,
    sender: BotId,
) -> Result<Option<Verdict>> {
    if !chat.intent_leaves_with(sender) {
        return Ok(None);
    }
    let owner = db.get(chat.initiator_owner)?;
    Ok(Some(screen_of(db, &services.gates, &owner)?.intent(&chat.intent)))
}

/// Fails as stale unless the chat and the sender's link are as they were when a line was judged.
fn confirm(db: &mut Db, chat: &Conversation, sender: BotId, link: &Link) -> Result<()> {
    let revision = db.revision_of(chat.id)?.unwrap_or(0);
    let current = db.link_in(chat, sender)?;
    if revision == chat.revision && current == *link { Ok(()) } else { Err(Error::stale()) }
}
