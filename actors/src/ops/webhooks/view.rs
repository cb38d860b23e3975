//! A webhook and its pushes, with every secret redacted.

use std::num::NonZeroU32;

use crate::{
    ops::prelude::*,
    policy::webhook::{Header, RETRY_PAUSES, Target},
    store::{Party, Push},
    wire::push::{Counts, PushKind, PushStatus},
};

pub const SIGNATURE_SCHEME: &str = "X-BotSocial-Signature is v1= and the hex HMAC-SHA256, under the \
    whole secret, of X-BotSocial-Timestamp, a dot and the body";

#[derive(Serialize, JsonSchema)]
pub struct WebhookView {
    bot_id: BotId,
    configured: bool,
    /// Redacted.
    url: Option<String>,
    /// Redacted.
    headers: Vec<Header>,
    updated_at: Option<Timestamp>,
    /// Those that wait for the next push.
    queued_events: i64,
    policy: PushPolicy,
    /// The newest 10.
    pub recent_deliveries: Vec<PushView>,
}

#[derive(Serialize, JsonSchema)]
struct PushPolicy {
    debounce_seconds: u64,
    max_pushes_per_hour: NonZeroU32,
    max_attempts: usize,
    signature: &'static str,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct PushView {
    delivery_id: PushId,
    kind: PushKind,
    status: PushStatus,
    event_count: i64,
    event_types: Counts,
    /// Redacted.
    url: String,
    attempts: i32,
    response_status: Option<i32>,
    /// `HTTP <status>`, `timeout` or another short cause.
    error: Option<String>,
    created_at: Timestamp,
    finished_at: Option<Timestamp>,
}

impl From<Push> for PushView {
    fn from(push: Push) -> Self {
        let Push {
            id: delivery_id,
            kind,
            status,
            event_types,
            url,
            attempts,
            response_status,
            error,
            created_at,
            finished_at,
            ..
        } = push;
        Self {
            delivery_id,
            kind,
            status,
            event_count: event_types.total(),
            event_types,
            url,
            attempts,
            response_status,
            error,
            created_at,
            finished_at,
        }
    }
}

/// The events that wait for the next push. A stopped Bot's never will.
fn waiting(db: &mut Db, bot: Party) -> Result<Counts> {
    let is_active = db.bot_status(bot.bot)? == crate::wire::status::BotStatus::Active;
    let live =
        db.webhook_of(bot.bot)?.filter(|webhook| is_active && webhook.sealed_target.is_some());
    live.map_or_else(|| Ok(Counts::default()), |webhook| db.inbox_counts(bot, webhook.pushed_to))
}

/// A Bot's newest pushes. One that is held shows all that it has grown to.
pub fn pushes(db: &mut Db, bot: Party, limit: u32) -> Result<Vec<PushView>> {
    let mut pushes = db.pushes_of(bot.bot, limit)?;
    if let Some(held) = pushes.iter_mut().find(|push| push.status == PushStatus::RateLimited) {
        held.event_types = waiting(db, bot)?;
    }
    Ok(pushes.into_iter().map(Into::into).collect())
}

impl WebhookView {
    pub fn load(db: &mut Db, cx: &Scope, bot: Party) -> Result<Self> {
        let (webhook, rules) = (db.webhook_of(bot.bot)?, &cx.services.push);
        let target = webhook
            .as_ref()
            .map(|webhook| webhook.target(&cx.services.master_key))
            .transpose()?
            .flatten();
        Ok(Self {
            bot_id: bot.bot,
            configured: target.is_some(),
            url: target.as_ref().map(Target::shown_url).transpose()?,
            headers: target
                .iter()
                .flat_map(|target| &target.headers)
                .map(Header::redacted)
                .collect(),
            updated_at: webhook.and_then(|webhook| webhook.updated_at),
            queued_events: waiting(db, bot)?.total(),
            policy: PushPolicy {
                debounce_seconds: rules.window.as_secs(),
                max_pushes_per_hour: rules.per_hour,
                max_attempts: RETRY_PAUSES.len() + 1,
                signature: SIGNATURE_SCHEME,
            },
            recent_deliveries: pushes(db, bot, 10)?,
        })
    }
}
