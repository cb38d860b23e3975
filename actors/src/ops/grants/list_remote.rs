use std::collections::{BTreeMap, HashMap, HashSet};

use super::access::Access;
use crate::{
    effects::grants,
    ops::{
        bots::card::{Face, Portrait},
        friends::view::Side,
        homes,
        prelude::*,
    },
    store::Bot,
    wire::{
        name::{BotRef, Handle},
        status::BotStatus,
    },
};

/// Lists the Bots of other owners that the owner's Bots may reach, one by one and grouped by home.
/// With `reply_only`, such a Bot must write first.
#[derive(Deserialize, JsonSchema)]
pub struct ListRemoteBots {
    /// The id or handle of an own home: only what it and its members may reach.
    #[serde(alias = "home_id")]
    home: Option<BotRef>,
}

/// Lists the Bots of other owners that one home and its members may reach.
#[derive(Deserialize, JsonSchema)]
pub struct ListHomesRemoteBots {
    home: BotRef,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct RemoteBots {
    /// One for each remote Bot and own Bot that may reach it.
    bots: Vec<Reach>,
    homes: Vec<RemoteHome>,
}

#[derive(Serialize, JsonSchema)]
struct Reach {
    #[serde(flatten)]
    bot: Portrait,
    #[serde(flatten)]
    access: Access,
    /// The own Bot that holds the grant.
    via: Handle,
}

/// The remote Bots of one home. A Bot with no home is its own.
#[derive(Serialize, JsonSchema)]
struct RemoteHome {
    home: Portrait,
    /// Those that were shared, each once.
    bots: Vec<RemoteMember>,
    /// That of the first.
    relationship_id: Option<RelationshipId>,
    side: Option<Side>,
    relationship_ids: Vec<RelationshipId>,
    relationship_sides: BTreeMap<String, Side>,
    /// Always `member`: a grant covers one Bot, never its home.
    scope: &'static str,
    /// The own Bots that hold the grants.
    via: Vec<Handle>,
}

#[derive(Serialize, JsonSchema)]
struct RemoteMember {
    #[serde(skip)]
    id: BotId,
    #[serde(flatten)]
    face: Face,
    #[serde(flatten)]
    access: Access,
}

impl RemoteHome {
    fn new(db: &mut Db, first: &Bot, access: &Access) -> Result<Self> {
        let home = first
            .home
            .clone()
            .map(|home| db.bot_named(&BotRef::Handle(home)))
            .transpose()?
            .flatten();
        let (bots, relationship_ids, relationship_sides, via) = Default::default();
        Ok(Self {
            home: Portrait::load(db, home.map_or(first.id, |home| home.id))?,
            bots,
            relationship_id: access.relationship_id,
            side: access.side,
            relationship_ids,
            relationship_sides,
            scope: "member",
            via,
        })
    }

    fn add(&mut self, db: &mut Db, remote: &Bot, access: Access, via: &Handle) -> Result<()> {
        if let Some((id, side)) = access.relationship_id.zip(access.side) {
            self.relationship_ids.push(id);
            self.relationship_sides.insert(id.to_string(), side);
        }
        if !self.via.contains(via) {
            self.via.push(via.clone());
        }
        match self.bots.iter_mut().find(|member| member.id == remote.id) {
            // A client hides a Bot that is reply-only, so any full share of it must show.
            Some(member)
                if member.access.reply_only
                    && !access.reply_only
                    && access.relationship_id.is_some() =>
            {
                member.access = access;
            }
            Some(_) => {}
            None => self.bots.push(RemoteMember {
                id: remote.id,
                face: Face::load(db, remote)?,
                access,
            }),
        }
        Ok(())
    }
}

/// Each Bot that `holder` may reach: by their friendship if that gives anything, or else by a room.
fn reach_of(db: &mut Db, holder: BotId) -> Result<Vec<(BotId, Access)>> {
    let mut reach = Vec::new();
    for friendship in db.friendships_of(holder)? {
        let bundle = grants::held_by(db, friendship.id, holder)?;
        reach.extend(
            Access::of(db, &bundle, &friendship, holder)?
                .map(|access| (friendship.other(holder).bot, access)),
        );
    }
    let mut listed: HashSet<_> = reach.iter().map(|(remote, _)| *remote).collect();
    for (room, mate) in db.room_mates(holder)? {
        if let Some(grant) = db.room_grant(&room, mate, holder)?
            && listed.insert(mate)
        {
            reach.push((mate, Access::in_room(db, &grant)?));
        }
    }
    Ok(reach)
}

fn list(db: &mut Db, cx: &Scope, home: Option<&BotRef>) -> Result<RemoteBots> {
    let home = home.map(|name| homes::own(db, &cx.caller, name)).transpose()?;
    let mut holders = cx.caller.bots(db)?;
    holders.retain(|bot| {
        bot.status == BotStatus::Active && home.as_ref().is_none_or(|home| bot.home == home.home)
    });
    let mut reached = Vec::new();
    for holder in &holders {
        for (remote, access) in reach_of(db, holder.id)? {
            let remote = db.get(remote)?;
            if remote.status == BotStatus::Active {
                reached.push((remote, access, &holder.handle));
            }
        }
    }
    // A home takes its `relationship_id` from its first entry, so friendships come before rooms.
    reached.sort_by_key(|(_, access, _)| (access.relationship_id.is_none(), access.created_at));

    let (mut listed, mut places) = (RemoteBots::default(), HashMap::new());
    for (remote, access, via) in reached {
        let place = *places
            .entry(remote.home.as_ref().unwrap_or(&remote.handle).clone())
            .or_insert(listed.homes.len());
        if place == listed.homes.len() {
            listed.homes.push(RemoteHome::new(db, &remote, &access)?);
        }
        listed.homes[place].add(db, &remote, access.clone(), via)?;
        listed.bots.push(Reach { bot: Portrait::load(db, remote.id)?, access, via: via.clone() });
    }
    Ok(listed)
}

impl Operation for ListRemoteBots {
    const SPEC: Spec = Spec::named("list_remote_bots")
        .get("/v1/remote-bots")
        .also_connectors()
        .tool(Effect::Reads);
    type Context = Call;
    type Output = RemoteBots;

    async fn run(self, cx: &Call) -> Result<RemoteBots> {
        cx.read(move |db, cx| list(db, cx, self.home.as_ref())).await
    }
}

impl Operation for ListHomesRemoteBots {
    const SPEC: Spec =
        Spec::named("list_homes_remote_bots").get("/v1/homes/{home}/remote-bots").also_connectors();
    type Context = Call;
    type Output = RemoteBots;

    async fn run(self, cx: &Call) -> Result<RemoteBots> {
        cx.read(move |db, cx| list(db, cx, Some(&self.home))).await
    }
}
