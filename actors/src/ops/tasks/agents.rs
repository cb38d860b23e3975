use crate::{
    ops::prelude::*,
    wire::{name::BotRef, status::BotStatus, views::PublicBot},
};

/// Lists the friends' Bots that the caller can address: all, or the one named.
#[derive(Deserialize, JsonSchema)]
pub struct ListAgents {
    friend: Option<BotRef>,
}

#[derive(Serialize, JsonSchema)]
pub struct Agents {
    friends: Vec<PublicBot>,
}

impl Operation for ListAgents {
    const SPEC: Spec = Spec::named("a2a_agents").by(Door::A2a, Effect::Reads);
    type Context = Call;
    type Output = Agents;

    async fn run(self, cx: &Call) -> Result<Agents> {
        cx.read(move |db, cx| {
            let own = super::caller(db, cx)?.bot;
            let mut ids = match &self.friend {
                Some(name) => vec![super::friend(db, own, name)?.id],
                None => db.friend_names(own)?.into_iter().map(|friend| friend.bot).collect(),
            };
            ids.sort_unstable();
            let mut friends = Vec::new();
            for id in ids {
                if db.bot_status(id)? != BotStatus::Remote {
                    friends.push(db.public_bot(id)?);
                }
            }
            Ok(Agents { friends })
        })
        .await
    }
}
