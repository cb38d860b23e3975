//! Finding the chat in which a line goes.

use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::BotActor;
use crate::{
    conversation::{Thread, current_thread},
    effects::{chats::Opening, denials::Attempted},
    outbound::Freshness,
    policy::{capabilities, reach, reach::Denial},
    store::{Db, Party},
    wire::{
        error::{Code, Result},
        fact::Actor,
        id::{BotId, ConversationId, RelationshipId},
        intent::{Intent, IntentKind},
        name::BotRef,
        room::RoomRef,
        status::BotStatus,
        time::Timestamp,
        views::Action,
    },
};

/// How many recipients' chats a Bot remembers.
const REMEMBERED: usize = 256;

/// Where a line is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Destination {
    /// This chat. If `recipient` is given, it must be at the other end.
    Chat { id: ConversationId, recipient: Option<BotRef> },
    /// The current chat with this friend or room-mate, or a new one if there is none.
    Friend(BotRef),
    /// A new chat with this friend.
    NewChat { friend: BotId, id: ConversationId, kind: IntentKind },
}

/// The chats that a Bot's last lines to its friends went to.
#[derive(Default)]
pub(super) struct Routes(HashMap<Addressee, Route>);

/// A Bot, and the room in which it is met unless it is a friend.
type Addressee = (BotRef, Option<RoomRef>);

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
        room: Option<&RoomRef>,
        may_pass: bool,
        freshness: Freshness,
    ) -> Result<(ConversationId, Thread)> {
        match destination {
            Destination::Chat { id, recipient } => {
                // That the room gives no reach is said before anything about the chat.
                if let Some((name, room)) = recipient.clone().zip(room.cloned()) {
                    self.find((name, Some(room)), IntentKind::GeneralChat, true).await?;
                }
                Ok((id, Thread::Named { recipient }))
            }
            Destination::NewChat { friend, id, kind } => {
                let Route { opening, .. } =
                    self.find((BotRef::Id(friend), None), kind, may_pass).await?;
                Ok((id, Thread::New { opening, may_pass }))
            }
            Destination::Friend(name) => {
                let name = (name, room.cloned());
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

    async fn find(&self, name: Addressee, kind: IntentKind, may_pass: bool) -> Result<Route> {
        let (services, sender) = (&self.around.services, self.identity.author.party);
        let now = services.clock.now();
        match services.store.read(move |db| look_up(db, sender, &name, kind, may_pass, now)).await?
        {
            Ok(route) => Ok(route),
            Err(stranger) => {
                let (action, actor) = (Action::MessageDraft, Actor::Custodian(sender.bot));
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
    (name, room): &Addressee,
    kind: IntentKind,
    may_pass: bool,
    now: Timestamp,
) -> Result<Result<Route, BotId>> {
    let peer = db.bot_named(name)?.filter(|bot| bot.status == BotStatus::Active);
    let peer = peer.ok_or_else(|| Code::BotNotFound.because("to: no active Bot has that name"))?;
    let relationship_id = if let Some(room) = room {
        db.room_grant(room, peer.id, sender.bot)?.ok_or_else(reach::room_not_shared)?;
        RelationshipId::in_room(room, sender.bot, peer.id)
    } else if let Some(friendship) = db.friendship(sender.bot, peer.id)? {
        friendship.id
    } else {
        return Ok(Err(peer.id));
    };
    // Never the line's own words: the summary is seen in places that the line is not.
    let intent = Intent {
        summary: "chat".to_owned(),
        ..Intent::plain(kind, capabilities::allowed_in(kind))
    };
    let opening = Opening {
        relationship_id,
        room: room.clone(),
        initiator: sender,
        peer: peer.party(),
        intent,
    };
    let current = current_thread(db, relationship_id, sender.bot, may_pass, now)?;
    Ok(Ok(Route {
        chat: current.unwrap_or_else(|| ConversationId::new(now)),
        opening: opening.into(),
    }))
}
