use std::num::NonZeroU32;

use super::look::LookView;
use crate::{
    effects::webhooks,
    ops::prelude::*,
    policy::limits::HOUR,
    store::{Bot, BotKey},
    wire::{
        key::{ALGORITHM, PublicKey},
        status::{BotStatus, Validity},
    },
};

/// Lists the owner's Bots in any status, oldest first, with their keys and budgets.
#[derive(Deserialize, JsonSchema)]
pub struct ListBots {}

#[derive(Serialize, JsonSchema)]
pub struct Bots {
    bots: Vec<BotRow>,
}

/// A Bot, as its owner sees it.
#[derive(Serialize, JsonSchema)]
pub struct BotRow {
    id: BotId,
    /// Without its `@`.
    handle: String,
    display_name: String,
    description: Option<String>,
    #[serde(flatten)]
    look: LookView,
    integration_type: String,
    /// Redacted.
    webhook_url: Option<String>,
    webhook: Hooked,
    status: BotStatus,
    created_at: Timestamp,
    /// Whether the server holds one of its keys.
    custodial: bool,
    keys: Vec<KeyRow>,
    draft_budget: Budget,
}

#[derive(Serialize, JsonSchema)]
struct KeyRow {
    kid: String,
    alg: &'static str,
    public_key: PublicKey,
    status: Validity,
    /// The server holds its private half.
    in_custody: bool,
    created_at: Timestamp,
    expires_at: Option<Timestamp>,
}

#[derive(Serialize, JsonSchema)]
struct Hooked {
    configured: bool,
}

/// The lines drafted in the last hour.
#[derive(Serialize, JsonSchema)]
struct Budget {
    used: i64,
    limit: NonZeroU32,
    /// Seconds until the oldest stops counting.
    resets_in: Option<u128>,
}

impl From<BotKey> for KeyRow {
    fn from(
        BotKey { kid, public_key, revoked, sealed, created_at, expires_at, .. }: BotKey,
    ) -> Self {
        Self {
            kid,
            alg: ALGORITHM,
            public_key,
            status: Validity::unless(revoked),
            in_custody: sealed.is_some(),
            created_at,
            expires_at,
        }
    }
}

impl BotRow {
    pub fn load(db: &mut Db, cx: &Scope, bot: Bot) -> Result<Self> {
        let keys = db.keys_of(bot.id)?;
        let hook = webhooks::configured(db, &cx.services.master_key, bot.id)?;
        let drafts = db.draft_times(bot.id, cx.now - HOUR)?;
        let resets_in =
            drafts.first().map(|&oldest| (oldest + HOUR).since(cx.now).as_millis().div_ceil(1000));
        Ok(Self {
            id: bot.id,
            handle: bot.handle.bare().to_owned(),
            display_name: bot.display_name,
            description: bot.description,
            look: LookView::load(db, bot.id)?,
            integration_type: bot.integration_type,
            webhook: Hooked { configured: hook.is_some() },
            webhook_url: hook.map(|(_, target)| target.shown_url()).transpose()?,
            status: bot.status,
            created_at: bot.created_at,
            custodial: keys.iter().any(BotKey::in_custody),
            keys: keys.into_iter().map(Into::into).collect(),
            draft_budget: Budget {
                used: drafts.len().try_into().unwrap_or(i64::MAX),
                limit: cx.limits().drafts_per_bot_per_hour,
                resets_in,
            },
        })
    }
}

impl Operation for ListBots {
    const SPEC: Spec = Spec::named("list_bots").get("/v1/bots");
    type Context = Call;
    type Output = Bots;

    async fn run(self, cx: &Call) -> Result<Bots> {
        let rows = cx.read(|db, cx| {
            cx.caller.bots(db)?.into_iter().map(|bot| BotRow::load(db, cx, bot)).collect()
        });
        Ok(Bots { bots: rows.await? })
    }
}
