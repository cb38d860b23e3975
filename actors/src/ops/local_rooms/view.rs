//! A local room as its ticket shows it.

use crate::{
    ops::prelude::*,
    store::{Claimant, RoomTicket},
    wire::{
        name::Handle,
        room::{Badge, RoomRef},
    },
};

#[derive(Serialize, JsonSchema)]
pub struct LocalRoom {
    /// Always `local_room`.
    kind: &'static str,
    room_id: RoomRef,
    name: Option<String>,
    /// The inviter.
    lead: Badge,
    pub inviter: Inviter,
    /// That of the ticket.
    expires_at: Option<Timestamp>,
}

#[derive(Serialize, JsonSchema)]
pub struct Inviter {
    pub handle: Handle,
    /// Its owner's FlyBot home.
    home: Option<Handle>,
}

/// One owner's claim.
#[derive(Clone, Serialize, JsonSchema)]
pub struct ClaimView {
    /// That owner's FlyBot home.
    home: Option<Handle>,
    pub bots: Vec<Handle>,
    members: Vec<Badge>,
}

fn home_of(db: &mut Db, owner: OwnerId) -> Result<Option<Handle>> {
    Ok(db.bots_of(owner)?.into_iter().find(crate::store::Bot::is_home).map(|home| home.handle))
}

fn badge(db: &mut Db, bot: BotId) -> Result<Badge> {
    let names = db.public_bot(bot)?;
    Ok(Badge {
        handle: names.handle,
        display_name: names.display_name,
        owner_name: names.owner_display_name,
    })
}

impl LocalRoom {
    pub fn load(db: &mut Db, ticket: &RoomTicket) -> Result<Self> {
        let lead = badge(db, ticket.bot_id)?;
        Ok(Self {
            kind: "local_room",
            room_id: ticket.room.clone(),
            name: ticket.name.clone(),
            inviter: Inviter { handle: lead.handle.clone(), home: home_of(db, ticket.owner_id)? },
            lead,
            expires_at: ticket.expires_at,
        })
    }
}

impl ClaimView {
    /// The claims that these claimants, who are in the order in which they claimed, make up.
    pub fn load_all(db: &mut Db, claimants: &[Claimant]) -> Result<Vec<Self>> {
        let load = |claim: &[Claimant]| {
            let members: Vec<_> =
                claim.iter().map(|part| badge(db, part.bot_id)).collect::<Result<_>>()?;
            let bots = members.iter().map(|member| member.handle.clone()).collect();
            Ok(Self { home: home_of(db, claim[0].owner_id)?, bots, members })
        };
        claimants.chunk_by(|a, b| a.owner_id == b.owner_id).map(load).collect()
    }
}
