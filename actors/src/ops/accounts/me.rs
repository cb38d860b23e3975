use crate::{
    ops::{
        bots::{card::BotCard, list::BotRow},
        prelude::*,
    },
    policy::quiet::QuietHours,
    wire::{
        name::Handle,
        status::{BotStatus, Decisions},
        untrusted::Audience,
    },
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
        bot: BotCard,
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
    decisions: Decisions,
    auto_approve_face_rooms: bool,
    /// A friend's `scheduling.read` is answered with no card.
    auto_share_availability: bool,
    /// The Bot that is told of new cards.
    notify_bot_id: Option<BotId>,
    quiet_start: Option<String>,
    quiet_end: Option<String>,
    /// The oldest FlyBot home.
    home: Option<Handle>,
    home_name: Option<String>,
    bots: Vec<BotRow>,
}

impl Identity {
    pub fn load(db: &mut Db, cx: &Scope) -> Result<Self> {
        if let Some(id) = cx.caller.as_bot() {
            return Ok(Self::Bot {
                bot: BotCard::with_look(db, Audience::Program, id)?,
                status: db.bot_status(id)?,
            });
        }
        let (owner, bots) = (db.get(cx.caller.owner)?, cx.caller.bots(db)?);
        let home = bots.iter().find(|bot| bot.is_home());
        let terms = owner.sensitive_terms.0;
        let (quiet_start, quiet_end) = owner.quiet_hours.map(QuietHours::bounds).unzip();
        Ok(Self::Owner(Account {
            owner_id: owner.id,
            username: owner.username,
            display_name: owner.display_name,
            timezone: owner.timezone,
            password_provisional: owner.password_provisional,
            sensitive_terms_count: terms.len(),
            sensitive_terms: if cx.caller.is_login() { terms } else { Vec::new() },
            decisions: owner.decisions,
            auto_approve_face_rooms: owner.auto_approve_face_rooms,
            auto_share_availability: owner.auto_share_availability,
            notify_bot_id: owner.notify_bot_id.filter(|id| bots.iter().any(|bot| bot.id == *id)),
            quiet_start,
            quiet_end,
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
