use crate::{
    ops::prelude::*,
    wire::{
        name::{BotRef, Handle},
        pip::keys::{Custody, Epoch},
    },
};

/// Gives the owner's keys for babot/1, and who holds the current one.
#[derive(Deserialize, JsonSchema)]
pub struct GetKeys {}

/// Gives a friend's keys for babot/1. Each bears the attestation of the one before it.
#[derive(Deserialize, JsonSchema)]
pub struct GetFriendsKeys {
    /// `@name`, or `@name@host`.
    handle: Handle,
}

#[derive(Serialize, JsonSchema)]
pub struct Keys {
    custody: Custody,
    current: Epoch,
    /// Every key, oldest first, the current one included.
    history: Vec<Epoch>,
}

impl Keys {
    pub fn load(db: &mut Db, owner: OwnerId) -> Result<Self> {
        let history = db.account_keys(owner, u32::MAX)?.into_iter().map(Into::into).collect();
        let current = Epoch::from(db.account_key(owner)?);
        Ok(Self { custody: current.custody, current, history })
    }
}

impl Operation for GetKeys {
    const SPEC: Spec =
        Spec::named("get_pip_keys").get("/v1/pip/keys").also_connectors().tool(Effect::Reads);
    type Context = Call;
    type Output = Keys;

    async fn run(self, cx: &Call) -> Result<Keys> {
        cx.read(|db, cx| Keys::load(db, cx.caller.owner)).await
    }
}

impl Operation for GetFriendsKeys {
    const SPEC: Spec = Spec::named("get_friends_pip_keys")
        .get("/v1/pip/keys/{handle}")
        .also_connectors()
        .tool(Effect::Reads);
    type Context = Call;
    type Output = Keys;

    async fn run(self, cx: &Call) -> Result<Keys> {
        cx.read(move |db, cx| {
            let name = BotRef::Handle(cx.services.federation.localise(&self.handle));
            if let Some(friend) = db.any_bot_named(&name)? {
                for own in cx.caller.bots(db)? {
                    if db.friendship(own.id, friend.id)?.is_some() {
                        return Keys::load(db, friend.owner_id);
                    }
                }
            }
            Err(Code::FriendNotFound.because("handle: no friend goes by that"))
        })
        .await
    }
}
