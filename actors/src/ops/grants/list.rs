use super::access::Access;
use crate::{
    effects::grants,
    ops::{bots::card::Portrait, prelude::*},
    policy::capabilities,
    wire::{capability::Capabilities, name::BotRef},
};

/// Lists who may reach one of the owner's Bots, oldest first. With `reply_only` they may only
/// answer it.
#[derive(Deserialize, JsonSchema)]
pub struct ListBotGrants {
    /// Its id or handle.
    bot_id: BotRef,
}

#[derive(Serialize, JsonSchema)]
pub struct BotGrants {
    bot: Portrait,
    grants: Vec<Holder>,
}

#[derive(Serialize, JsonSchema)]
struct Holder {
    #[serde(flatten)]
    access: Access,
    grantee: Portrait,
    capabilities: Capabilities,
}

impl Operation for ListBotGrants {
    const SPEC: Spec = Spec::named("list_bot_grants")
        .get("/v1/bots/{bot_id}/grants")
        .also_connectors()
        .tool(Effect::Reads);
    type Context = Call;
    type Output = BotGrants;

    async fn run(self, cx: &Call) -> Result<BotGrants> {
        cx.read(move |db, cx| {
            let (bot, mut grants) = (cx.caller.own_bot_named(db, &self.bot_id)?.id, Vec::new());
            for friendship in db.friendships_of(bot)? {
                let friend = friendship.other(bot).bot;
                let bundle = grants::held_by(db, friendship.id, friend)?;
                if let Some(access) = Access::of(db, &bundle, &friendship, bot)? {
                    let capabilities = bundle.iter().map(|grant| grant.capability).collect();
                    grants.push(Holder {
                        access,
                        grantee: Portrait::load(db, friend)?,
                        capabilities,
                    });
                }
            }
            for (room, mate) in db.room_mates(bot)? {
                if let Some(grant) = db.room_grant(&room, bot, mate)? {
                    grants.push(Holder {
                        access: Access::in_room(db, &grant)?,
                        grantee: Portrait::load(db, mate)?,
                        capabilities: capabilities::defaults(),
                    });
                }
            }
            grants.sort_by_key(|holder| holder.access.created_at);
            Ok(BotGrants { bot: Portrait::load(db, bot)?, grants })
        })
        .await
    }
}
