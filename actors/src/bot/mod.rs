//! The actor of one Bot. It holds the Bot's hourly budget, recent nonces, keys and presence.

mod budget;
mod draft;
mod nonces;
mod presence;
mod route;
mod speak;
mod verify;

use std::sync::Arc;

use self::{budget::Budget, nonces::Nonces, presence::Presence, route::Routes};
pub use self::{
    draft::Draft,
    presence::{Signal, SpendSignal, WhoIsThinking},
    route::Destination,
    speak::Speak,
    verify::Verify,
};
use crate::{
    access::not_custodial,
    cluster::Placed,
    conversation::ConversationActor,
    outbound::{Author, screen_of},
    policy::{limits::HOUR, screen::Screen},
    room::RoomActor,
    runtime::directory::Entity,
    services::Services,
    store::{BotKey, Db},
    wire::{error::Result, id::BotId, key::BusyKey, seal::Place, status::BotStatus},
};

/// What Bots need around them.
pub struct Surroundings {
    pub services: Arc<Services>,
    pub conversations: Placed<ConversationActor>,
    pub rooms: Placed<RoomActor>,
}

/// One Bot.
pub struct BotActor {
    id: BotId,
    around: Arc<Surroundings>,
    identity: Identity,
    nonces: Nonces,
    drafts: Budget,
    routes: Routes,
    presence: Presence,
}

/// The part of a Bot that its owner can change.
struct Identity {
    author: Arc<Author>,
    screen: Screen,
    status: BotStatus,
    keys: Vec<BotKey>,
    /// The id and the unsealed private half of the key in custody.
    signer: Option<(String, BusyKey)>,
}

impl Identity {
    fn load(db: &mut Db, services: &Services, id: BotId) -> Result<Self> {
        let bot = db.find(id)?.ok_or_else(not_custodial)?;
        let (keys, owner) = (db.keys_of(id)?, db.get(bot.owner_id)?);
        let held = keys.iter().find_map(|key| Some((&key.kid, key.sealed.as_ref()?)));
        let unseal = |(kid, sealed): (&String, &Vec<u8>)| {
            BusyKey::new(&services.master_key.open_key(Place::BotKey { bot: id, kid }, sealed)?)
                .map(|key| (kid.clone(), key))
        };
        let signer = held.map(unseal).transpose()?;
        Ok(Self {
            author: Author::load(db, &bot)?.into(),
            screen: screen_of(db, &services.gates, &owner)?,
            status: bot.status,
            keys,
            signer,
        })
    }
}

impl Entity for BotActor {
    const NAME: &'static str = "bot";
    type Id = BotId;
    type Env = Surroundings;

    async fn load(id: BotId, around: &Arc<Surroundings>) -> Result<Self> {
        let (services, now) = (around.services.clone(), around.services.clock.now());
        let read = around.services.store.read(move |db| {
            let identity = Identity::load(db, &services, id)?;
            Ok((identity, db.nonces_of(id, now)?, db.draft_times(id, now - HOUR)?))
        });
        let (identity, nonces, drafts) = read.await?;
        Ok(Self {
            id,
            around: around.clone(),
            identity,
            nonces: Nonces::new(nonces),
            drafts: Budget::new(drafts),
            routes: Routes::default(),
            presence: Presence::default(),
        })
    }
}

impl BotActor {
    /// Reads again what the owner can change. The budget and the nonces are this actor's own.
    async fn refresh(&mut self) -> Result<()> {
        let (id, services) = (self.id, self.around.services.clone());
        let read = self.around.services.store.read(move |db| Identity::load(db, &services, id));
        self.identity = read.await?;
        Ok(())
    }
}
