use crate::{
    ops::{bots::list::BotRow, prelude::*},
    wire::{name::Handle, status::BotStatus, views::PublicBot},
};

/// Says who the token belongs to: an owner with their settings and Bots, or a Bot.
#[derive(Deserialize, JsonSchema)]
pub struct Me {}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Identity {
    Owner(Account),
    Bot {
        #[serde(flatten)]
        bot: PublicBot,
        status: BotStatus,
    },
}

#[derive(Serialize, JsonSchema)]
pub struct Account {
    owner_id: OwnerId,
    username: String,
    display_name: String,
    timezone: String,
    /// The password has passed through an assistant.
    password_provisional: bool,
    /// Empty for a connector: these are the very words that must not leak.
    sensitive_terms: Vec<String>,
    sensitive_terms_count: usize,
    /// The oldest FlyBot home.
    home: Option<Handle>,
    home_name: Option<String>,
    bots: Vec<BotRow>,
}

impl Identity {
    pub fn load(db: &mut Db, cx: &Scope) -> Result<Self> {
        if let Some(id) = cx.caller.as_bot() {
            return Ok(Self::Bot { bot: db.public_bot(id)?, status: db.bot_status(id)? });
        }
        let (owner, bots) = (db.get(cx.caller.owner)?, cx.caller.bots(db)?);
        let home = bots.iter().find(|bot| bot.is_home());
        let terms = owner.sensitive_terms.0;
        Ok(Self::Owner(Account {
            owner_id: owner.id,
            username: owner.username,
            display_name: owner.display_name,
            timezone: owner.timezone,
            password_provisional: owner.password_provisional,
            sensitive_terms_count: terms.len(),
            sensitive_terms: if cx.caller.is_login() { terms } else { Vec::new() },
            home: home.map(|home| home.handle.clone()),
            home_name: home.map(|home| home.display_name.clone()),
            bots: bots.into_iter().map(|bot| BotRow::load(db, cx, bot)).collect::<Result<_>>()?,
        }))
    }
}

impl Operation for Me {
    const SPEC: Spec = Spec::named("me").get("/v1/me").also_bots();
    type Context = Call;
    type Output = Identity;

    async fn run(self, cx: &Call) -> Result<Identity> {
        cx.read(Identity::load).await
    }
}
