use std::time::Duration;

use super::Activity;
use crate::{
    bot::{Signal, SpendSignal},
    ops::prelude::*,
    policy::reach,
    wire::{input::given, name::BotRef, status::BotStatus},
};

/// For a host: shows a friend that one of the owner's Bots is working on an answer. Send
/// `thinking` again every 10 seconds while it works, and `idle` when it is done.
#[derive(Deserialize, JsonSchema)]
pub struct SetPresence {
    state: Activity,
    /// The id or handle of the friend's Bot. Give this or `room_id`.
    to: Option<String>,
    room_id: Option<String>,
    /// The id or handle of the Bot that is working. The oldest active one by default.
    bot_id: Option<BotRef>,
    /// 5 to 60, and 20 by default.
    ttl_seconds: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct PresenceSet {
    ok: bool,
    state: Activity,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Timestamp>,
}

impl SetPresence {
    /// The Bot that signals, and the one that it signals to.
    fn ends(&self, db: &mut Db, cx: &Scope) -> Result<(BotId, BotId)> {
        let to = given(self.to.as_deref());
        if to.is_some() == given(self.room_id.as_deref()).is_some() {
            return Err(Error::invalid("to", "give either it or room_id"));
        }
        let from = if let Some(name) = &self.bot_id {
            super::own_bot(db, cx, name)?
        } else {
            let best = cx.caller.bots(db)?.into_iter().min_by_key(|bot| bot.status);
            let best =
                best.ok_or_else(|| Code::BotNotFound.because("bot_id: you have no Bot yet"))?;
            reach::check_live(best.status).map(|()| best)?
        };
        let to = to.ok_or_else(|| {
            Code::FaceRoomNotFound.because("room_id: this Bot is in no such room")
        })?;
        let to = db.bot_named(&to.into())?.filter(|bot| bot.status == BotStatus::Active);
        let to = to.ok_or_else(|| Code::BotNotFound.because("to: no active Bot has that name"))?;
        super::reaches(db, from.id, to.id, cx.now)??;
        Ok((from.id, to.id))
    }
}

impl Operation for SetPresence {
    const SPEC: Spec = Spec::named("set_presence")
        .route(Method::Put, "/v1/presence", 200)
        .also_connectors()
        .also_bots()
        .tool(Effect::Local);
    type Context = Call;
    type Output = PresenceSet;

    async fn run(self, cx: &Call) -> Result<PresenceSet> {
        let (state, lifetime) = (
            self.state,
            Duration::from_secs_f64(self.ttl_seconds.unwrap_or(20.0).round().clamp(5.0, 60.0)),
        );
        let (from, to) = cx.read(move |db, cx| self.ends(db, cx)).await?;
        cx.platform.bots.ask(from, SpendSignal).await?;
        let until = (state == Activity::Thinking).then(|| cx.now() + lifetime);
        cx.platform.bots.ask(to, Signal { from, until }).await?;
        Ok(PresenceSet { ok: true, state, expires_at: until })
    }
}
