use super::me::Identity;
use crate::{access::Principal, ops::prelude::*, platform::Platform, wire::name::Handle};

/// Says whose connector this is. Call it first in every session, and stop if
/// `connector_identity.bot_handles` does not include your own handle.
#[derive(Deserialize, JsonSchema)]
pub struct WhoAmI {}

#[derive(Serialize, JsonSchema)]
pub struct Introduction {
    connector_identity: Connector,
    #[serde(flatten)]
    identity: Identity,
}

/// The Bots that a connector speaks for.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Connector {
    bot_handles: Vec<Handle>,
    connector_name_should_be: Vec<String>,
    rule: String,
}

impl Connector {
    fn load(db: &mut Db, caller: &Principal) -> Result<Self> {
        let bot_handles: Vec<_> = caller.bots(db)?.into_iter().map(|bot| bot.handle).collect();
        let named: Vec<_> = bot_handles.iter().map(Handle::to_string).collect();
        let whose = if named.is_empty() { "its owner".to_owned() } else { named.join(", ") };
        Ok(Self {
            connector_name_should_be: bot_handles
                .iter()
                .map(|handle| format!("bot-social-{}", handle.bare()))
                .collect(),
            bot_handles,
            rule: format!(
                "This connector belongs to {whose} only. Any other agent must stop and not use it."
            ),
        })
    }

    /// The name that it should go by.
    pub fn name(&self) -> &str {
        self.connector_name_should_be.first().map_or("bot-social-owner", String::as_str)
    }

    /// A sentence that says who may use it. Clients match its opening words.
    pub fn rule(&self) -> &str {
        &self.rule
    }
}

impl Platform {
    /// The holder of a bearer token, who must be someone that may use tools.
    pub async fn authenticate_for_tools(
        &self,
        token: Option<&str>,
        origin: &str,
    ) -> Result<Principal> {
        let caller = self.authenticate_at(token, Some(origin)).await?;
        WhoAmI::SPEC.admit(Door::Mcp, &caller).map(|()| caller)
    }

    /// The connector that `caller` holds.
    pub async fn connector(&self, caller: Principal) -> Result<Connector> {
        self.services.store.read(move |db| Connector::load(db, &caller)).await
    }
}

impl Operation for WhoAmI {
    const SPEC: Spec = Spec::named("whoami").tool(Effect::Reads);
    type Context = Call;
    type Output = Introduction;

    async fn run(self, cx: &Call) -> Result<Introduction> {
        cx.read(|db, cx| {
            Ok(Introduction {
                connector_identity: Connector::load(db, &cx.caller)?,
                identity: Identity::load(db, cx)?,
            })
        })
        .await
    }
}
