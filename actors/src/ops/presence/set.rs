use std::time::Duration;

use super::Activity;
use crate::{
    bot::{Signal, SpendSignal},
    effects::rooms,
    ops::{prelude::*, rooms::membership::Membership},
    policy::reach,
    room,
    wire::{name::BotRef, room::RoomStatus, status::BotStatus},
};

/// For a host: shows a friend or a room that one of the owner's Bots is working on an answer. Send
/// `thinking` again every 10 seconds while it works, and `idle` when it is done.
#[derive(Deserialize, JsonSchema)]
pub struct SetPresence {
    state: Activity,
    /// The id or handle of the friend's Bot. Give this or `room_id`.
    to: Option<String>,
    /// The id of an open room that the Bot is in.
    room_id: Option<String>,
    /// The id or handle of the Bot that is working. By default the oldest active one, or the first in the room.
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

/// Who is to see a signal.
enum Watcher {
    Friend(BotId),
    Room(RoomId),
}

impl SetPresence {
    /// The Bot that signals, and whom to.
    fn ends(&self, db: &mut Db, cx: &Scope) -> Result<(BotId, Watcher)> {
        match (given(self.to.as_deref()), given(self.room_id.as_deref())) {
            (Some(to), None) => self.to_friend(db, cx, &to.into()),
            (None, Some(room)) => self.in_room(db, cx, room),
            _ => Err(Error::invalid("to", "give either it or room_id")),
        }
    }

    fn to_friend(&self, db: &mut Db, cx: &Scope, to: &BotRef) -> Result<(BotId, Watcher)> {
        let from = if let Some(name) = &self.bot_id {
            super::own_bot(db, cx, name)?
        } else {
            let best = cx.caller.bots(db)?.into_iter().min_by_key(|bot| bot.status);
            let best =
                best.ok_or_else(|| Code::BotNotFound.because("bot_id: you have no Bot yet"))?;
            reach::check_live(best.status).map(|()| best)?
        };
        let to = db.bot_named(to)?.filter(|bot| bot.status == BotStatus::Active);
        let to = to.ok_or_else(|| Code::BotNotFound.because("to: no active Bot has that name"))?;
        super::reaches(db, from.id, to.id, cx.now)??;
        Ok((from.id, Watcher::Friend(to.id)))
    }

    fn in_room(&self, db: &mut Db, cx: &Scope, room: &str) -> Result<(BotId, Watcher)> {
        self.bot_id.iter().try_for_each(|name| super::own_bot(db, cx, name).map(drop))?;
        let id = RoomId::parse(room.trim()).ok_or_else(rooms::unknown)?;
        let Membership { room, own, .. } =
            Membership::of(db, &cx.caller, id)?.through(self.bot_id.as_ref())?;
        let from = own.first().ok_or_else(rooms::unknown)?.bot_id;
        reach::check_live(db.bot_status(from)?)?;
        if room.status == RoomStatus::Candidate {
            return Err(Code::RoomNotStarted.because("room_id: start the room first"));
        }
        Ok((from, Watcher::Room(id)))
    }
}

impl Operation for SetPresence {
    const SPEC: Spec = Spec::named("set_presence")
        .route(Method::Put, "/v1/presence", 200)
        .for_any_token()
        .fleeting()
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
        match to {
            Watcher::Friend(to) => cx.platform.bots.ask(to, Signal { from, until }).await?,
            Watcher::Room(id) => cx.platform.rooms().ask(id, room::Signal { from, until }).await?,
        }
        Ok(PresenceSet { ok: true, state, expires_at: until })
    }
}
