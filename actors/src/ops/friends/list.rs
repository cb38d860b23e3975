use super::view::Standing;
use crate::{
    ops::prelude::*,
    store::{Grant, Relationship},
    wire::{
        capability::{self, Capability},
        status::{GrantStatus, RelationshipStatus},
    },
};

/// Lists the relationships of the caller's Bots in every status, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListRelationships {}

/// Lists the friendships of the caller's Bots, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListActiveRelationships {}

#[derive(Serialize, JsonSchema)]
pub struct Relationships {
    relationships: Vec<RelationshipRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct Friendships {
    friends: Vec<RelationshipRow>,
}

/// A relationship with its live grants.
#[derive(Serialize, JsonSchema)]
pub struct RelationshipRow {
    #[serde(flatten)]
    pub standing: Standing,
    my_bot_id: BotId,
    created_at: Timestamp,
    capabilities: LiveGrants,
}

#[derive(Serialize, JsonSchema)]
struct LiveGrants {
    me_on_peer: Vec<LiveGrant>,
    peer_on_me: Vec<LiveGrant>,
}

#[derive(Serialize, JsonSchema)]
struct LiveGrant {
    grant_id: GrantId,
    capability: Capability,
    scope: capability::Scope,
    expires_at: Timestamp,
    reply_only: bool,
}

impl RelationshipRow {
    pub fn load(db: &mut Db, cx: &Scope, row: &Relationship, my_bot_id: BotId) -> Result<Self> {
        let mut capabilities = LiveGrants { me_on_peer: Vec::new(), peer_on_me: Vec::new() };
        for Grant { id, grantee_bot, capability, scope, expires_at, reply_only, .. } in
            db.grants_of(row.id, GrantStatus::Active)?
        {
            let list = if grantee_bot == my_bot_id {
                &mut capabilities.me_on_peer
            } else {
                &mut capabilities.peer_on_me
            };
            list.push(LiveGrant { grant_id: id, capability, scope, expires_at, reply_only });
        }
        Ok(Self {
            standing: Standing::load(db, cx, row, my_bot_id)?,
            my_bot_id,
            created_at: row.created_at,
            capabilities,
        })
    }
}

pub fn list(
    db: &mut Db,
    cx: &Scope,
    only: Option<RelationshipStatus>,
) -> Result<Vec<RelationshipRow>> {
    let mut rows = Vec::new();
    for bot in cx.caller.bots(db)? {
        rows.extend(db.relationships_of(bot.id)?.into_iter().map(|row| (row, bot.id)));
    }
    rows.retain(|(row, _)| only.is_none_or(|status| status == row.status));
    rows.sort_unstable_by_key(|(row, _)| std::cmp::Reverse(row.seq));
    rows.iter().map(|(row, own)| RelationshipRow::load(db, cx, row, *own)).collect()
}

impl Operation for ListRelationships {
    const SPEC: Spec = Spec::named("list_relationships").get("/v1/relationships").also_bots();
    type Context = Call;
    type Output = Relationships;

    async fn run(self, cx: &Call) -> Result<Relationships> {
        Ok(Relationships { relationships: cx.read(|db, cx| list(db, cx, None)).await? })
    }
}

impl Operation for ListActiveRelationships {
    const SPEC: Spec = Spec::named("list_active_relationships").get("/v1/friends").also_bots();
    type Context = Call;
    type Output = Friendships;

    async fn run(self, cx: &Call) -> Result<Friendships> {
        Ok(Friendships {
            friends: cx.read(|db, cx| list(db, cx, Some(RelationshipStatus::Active))).await?,
        })
    }
}
