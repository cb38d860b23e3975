use crate::{
    effects::{
        blocks,
        friendships::{self, Ask},
        grants::{self, Extent},
    },
    ops::prelude::*,
    policy::{capabilities, reach},
    store::{Bot, Relationship},
    wire::{
        capability::Capabilities,
        fact::Actor,
        name::BotRef,
        status::{GrantStatus, RelationshipStatus},
        views::PublicBot,
    },
};

/// Shares one of the owner's Bots with someone who is already their friend, so that the friend can
/// write to it first. Use it only when the owner asks, as after `share.requested`. It takes a
/// confirm code. On `friend_not_found`, make friends by invite first.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct GrantBotToFriend {
    /// The id or handle of the Bot to share.
    bot_id: BotRef,
    /// The id or handle of the friend's Bot.
    friend_bot_id: Option<BotRef>,
    /// Or the friend's own id.
    friend_owner_id: Option<OwnerId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Shared {
    grant_id: Option<GrantId>,
    bot_id: BotId,
    friend_owner_id: OwnerId,
    grantee_bot: BotId,
    friend: PublicBot,
    relationship_id: RelationshipId,
    status: GrantStatus,
    capabilities: Capabilities,
    reply_only: bool,
    /// It was shared already, and nothing was written.
    idempotent: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    created_relationship: bool,
}

fn no_friend() -> Error {
    Code::FriendNotFound.because("friend_bot_id: none of your Bots is friends with that one")
}

impl GrantBotToFriend {
    /// The own Bot, the friend's, and their friendship if they have one.
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Bot, Bot, Option<Relationship>)> {
        if self.friend_bot_id.is_none() && self.friend_owner_id.is_none() {
            return Err(Error::invalid("friend_bot_id", "give it, or friend_owner_id"));
        }
        let own = cx.caller.own_bot_named(db, &self.bot_id)?;
        let named = self
            .friend_bot_id
            .as_ref()
            .map(|name| db.bot_named(name)?.ok_or_else(no_friend))
            .transpose()?;
        let owner = named
            .as_ref()
            .map(|bot| bot.owner_id)
            .or(self.friend_owner_id)
            .ok_or_else(no_friend)?;
        if owner == own.owner_id || self.friend_owner_id.is_some_and(|given| given != owner) {
            return Err(Error::invalid("friend_bot_id", "name one other owner"));
        }

        let theirs = |row: &Relationship| {
            if row.requester_owner == owner { row.requester_bot } else { row.target_bot }
        };
        let mut rows = db.relationships_between_owners(own.owner_id, owner)?;
        blocks::check(&rows, own.owner_id, owner, no_friend)?;
        rows.retain(|row| {
            row.status == RelationshipStatus::Active
                && cx.caller.side(row.parties()).is_some()
                && named.as_ref().is_none_or(|named| theirs(row) == named.id)
        });
        let existing = rows.iter().find(|row| row.other(theirs(row)).bot == own.id);
        let friend = db.get(existing.or(rows.first()).map(theirs).ok_or_else(no_friend)?)?;
        reach::check_live(own.status)?;
        reach::check_live(friend.status)?;
        Ok((own, friend, existing.cloned()))
    }
}

impl Operation for GrantBotToFriend {
    const SPEC: Spec = Spec::named("grant_bot_to_friend")
        .post("/v1/bots/{bot_id}/grants", 201)
        .also_connectors()
        .tool(Effect::Outward)
        .two_step()
        .widens();
    type Context = Call;
    type Output = Shared;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = self.clone();
        let (own, friend, _) = cx.read(move |db, cx| this.resolve(db, cx)).await?;
        Ok(Summary::new(format!("Share {} with {}.", own.handle, friend.handle)).for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<Shared> {
        cx.commit(move |tx, cx| {
            let (own, friend, existing) = self.resolve(tx, cx)?;
            let created_relationship = existing.is_none();
            let friendship = existing.map_or_else(|| befriend(tx, cx, &own, &friend), Ok)?;
            let idempotent = grants::is_shared(&grants::held_by(tx, friendship.id, friend.id)?);
            if !idempotent {
                share(tx, cx, &friendship, &friend, created_relationship)?;
            }
            let bundle = grants::held_by(tx, friendship.id, friend.id)?;
            Ok(Shared {
                grant_id: bundle.first().map(|oldest| oldest.id),
                bot_id: own.id,
                friend_owner_id: friend.owner_id,
                grantee_bot: friend.id,
                friend: tx.public_bot(friend.id)?,
                relationship_id: friendship.id,
                status: GrantStatus::Active,
                capabilities: bundle.iter().map(|grant| grant.capability).collect(),
                reply_only: false,
                idempotent,
                created_relationship,
            })
        })
        .await
    }
}

fn befriend(tx: &mut Tx<'_>, cx: &Scope, own: &Bot, friend: &Bot) -> Result<Relationship> {
    // Sharing must not answer a request that waits for either owner.
    if let Some(pending) = friendships::live_between(tx, own.party(), friend.id)? {
        return Err(friendships::exists(&pending));
    }
    let ask = Ask {
        requester: friend.party(),
        target: own.party(),
        invite_id: None,
        message: Some("Shared by its owner.".to_owned()),
        requested: capabilities::defaults(),
        offered: capabilities::defaults(),
    };
    friendships::add(tx, cx.limits(), ask)
}

fn share(
    tx: &mut Tx<'_>,
    cx: &Scope,
    friendship: &Relationship,
    friend: &Bot,
    created_relationship: bool,
) -> Result<()> {
    let (own, defaults) = (friendship.other(friend.id), capabilities::defaults());
    grants::give(
        tx,
        friendship,
        friend.id,
        &capabilities::usual_offers(&defaults),
        Extent::Full,
        cx.actor,
    )?;
    // The shared Bot may answer, unless the friend has taken that away from it before.
    let rows = tx.relationships_between(own.bot, friend.id)?;
    let taken = grants::taken_back(tx, &rows, friend.party(), 0)?;
    let to_reply = defaults.iter().filter(|capability| !taken.contains(*capability)).collect();
    grants::give_missing(tx, friendship, own.bot, &to_reply, Actor::Platform)?;

    let fact = Fact::BotShared {
        relationship_id: friendship.id,
        granted_bot: own.bot,
        grantee_bot: friend.id,
        friend_owner_id: friend.owner_id,
        via: GrantBotToFriend::SPEC.name,
        created_relationship,
    };
    tx.audit(cx.actor, friendship.id, &friendship.owners(), &fact)?;
    grants::announce_share(tx, friendship, own.bot)
}
