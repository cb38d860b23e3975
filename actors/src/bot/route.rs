//! Finding the chat in which a line goes.

use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::BotActor;
use crate::{
    conversation::{Thread, current_thread},
    effects::{chats::Opening, denials::Attempted},
    outbound::Freshness,
    policy::{capabilities, reach::Denial},
    store::{Db, Party},
    wire::{
        envelope::EnvelopeType,
        error::{Code, Result},
        fact::Actor,
        id::{BotId, ConversationId},
        intent::{Intent, IntentKind},
        name::BotRef,
        status::BotStatus,
        time::Timestamp,
    },
};

/// How many recipients' chats a Bot remembers.
const REMEMBERED: usize = 256;

/// Where a line is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Destination {
    /// This chat. If `recipient` is given, it must be at the other end.
    Chat { id: ConversationId, recipient: Option<BotRef> },
    /// The current chat with this friend, or a new one if there is none.
    Friend(BotRef),
    /// A new chat with this friend.
    NewChat { friend: BotId, id: ConversationId, kind: IntentKind },
}

/// The chats that a Bot's last lines to its friends went to.
#[derive(Default)]
pub(super) struct Routes(HashMap<BotRef, Route>);

#[derive(Clone)]
struct Route {
    chat: ConversationId,
    opening: Arc<Opening>,
}

impl BotActor {
    /// The chat for `destination`. With `may_pass`, a paused one is passed over.
    pub(super) async fn route(
        &mut self,
        destination: Destination,
        may_pass: bool,
        freshness: Freshness,
    ) -> Result<(ConversationId, Thread)> {
        match destination {
            Destination::Chat { id, recipient } => Ok((id, Thread::Named { recipient })),
            Destination::NewChat { friend, id, kind } => {
                let Route { opening, .. } = self.find(BotRef::Id(friend), kind, may_pass).await?;
                Ok((id, Thread::New { opening, may_pass }))
            }
            Destination::Friend(name) => {
                let known = self.routes.0.get(&name).filter(|_| freshness == Freshness::Cached);
                let route = if let Some(route) = known {
                    route.clone()
                } else {
                    let route = self.find(name.clone(), IntentKind::GeneralChat, may_pass).await?;
                    if self.routes.0.len() == REMEMBERED {
                        self.routes.0.clear();
                    }
                    self.routes.0.insert(name, route.clone());
                    route
                };
                Ok((route.chat, Thread::Current { opening: route.opening, may_pass }))
            }
        }
    }

    async fn find(&self, name: BotRef, kind: IntentKind, may_pass: bool) -> Result<Route> {
        let (services, sender) = (&self.around.services, self.identity.author.party);
        let now = services.clock.now();
        match services.store.read(move |db| look_up(db, sender, &name, kind, may_pass, now)).await?
        {
            Ok(route) => Ok(route),
            Err(stranger) => {
                let (action, actor) = (EnvelopeType::MessageDraft, Actor::Custodian(sender.bot));
                let attempted =
                    Attempted { action, actor, sender, recipient: stranger, chat: None };
                services.store.commit(move |tx| attempted.deny(tx, Denial::NoRelationship)).await
            }
        }
    }
}

/// The route to the Bot called `name`, or else its id if it is no friend.
fn look_up(
    db: &mut Db,
    sender: Party,
    name: &BotRef,
    kind: IntentKind,
    may_pass: bool,
    now: Timestamp,
) -> Result<Result<Route, BotId>> {
    let peer = db.bot_named(name)?.filter(|bot| bot.status == BotStatus::Active);
    let peer = peer.ok_or_else(|| Code::BotNotFound.because("to: no active Bot has that name"))?;
    let Some(friendship) = db.friendship(sender.bot, peer.id)? else {
        return Ok(Err(peer.id));
    };
    // Never the line's own words: the summary is seen in places that the line is not.
    let intent = Intent {
        summary: "chat".to_owned(),
        ..Intent::plain(kind, capabilities::allowed_in(kind))
    };
    let opening =
        Opening { relationship_id: friendship.id, initiator: sender, peer: peer.party(), intent };
    let current = current_thread(db, friendship.id, sender.bot, may_pass, now)?;
    Ok(Ok(Route {
        chat: current.unwrap_or_else(|| ConversationId::new(now)),
        opening: opening.into(),
    }))
}
