use super::Activity;
use crate::{
    bot::WhoIsThinking,
    ops::{prelude::*, rooms::membership::Membership},
    room,
    store::Bot,
    wire::{
        name::{BotRef, Handle},
        status::BotStatus,
    },
};

/// For a host: lists the Bots of friends and room-mates that are working on an answer. Of a room it
/// gives at most 64.
#[derive(Deserialize, JsonSchema)]
pub struct ListPresence {
    /// Only answers to the own Bot with this id or handle.
    bot_id: Option<BotRef>,
    /// Only those in this room.
    room_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Presences {
    presence: Vec<Presence>,
    server_time: Timestamp,
}

#[derive(Serialize, JsonSchema)]
struct Presence {
    #[serde(flatten)]
    place: Place,
    bot: Thinker,
    state: Activity,
    expires_at: Timestamp,
}

#[derive(Serialize, JsonSchema)]
struct Thinker {
    handle: Handle,
    display_name: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "scope", rename_all = "snake_case")]
enum Place {
    Direct {
        /// The own Bot that will be answered.
        to: Handle,
    },
    FaceRoom {
        room_id: RoomId,
    },
}

impl Presence {
    fn new(place: Place, bot: Bot, expires_at: Timestamp) -> Self {
        Self {
            place,
            bot: Thinker { handle: bot.handle, display_name: bot.display_name },
            state: Activity::Thinking,
            expires_at,
        }
    }
}

/// The signals to these own Bots. A friendship or a grant may have ended since one was sent.
async fn direct(cx: &Call, own: Vec<Bot>) -> Result<Vec<Presence>> {
    let (bots, mut signals) = (&cx.platform.bots, Vec::new());
    for to in own.iter().filter(|to| to.status == BotStatus::Active && bots.may_be_running(to.id)) {
        signals.extend(
            bots.ask(to.id, WhoIsThinking)
                .await?
                .into_iter()
                .map(|(from, until)| (from, to.named(), until)),
        );
    }
    if signals.is_empty() {
        return Ok(Vec::new());
    }
    cx.read(move |db, cx| {
        let mut presence = Vec::new();
        for (from, to, until) in signals {
            let from = db.get(from)?;
            if from.status == BotStatus::Active
                && super::reaches(db, from.id, to.bot_id, cx.now)?.is_ok()
            {
                presence.push(Presence::new(Place::Direct { to: to.handle }, from, until));
            }
        }
        Ok(presence)
    })
    .await
}

/// The signals in these rooms of the caller's. A seat may have ended since one was sent.
async fn in_rooms(cx: &Call, own: Vec<RoomId>) -> Result<Vec<Presence>> {
    let (rooms, mut signals) = (cx.platform.rooms(), Vec::new());
    for id in own.into_iter().filter(|id| rooms.may_be_running(*id)) {
        signals.extend(
            rooms
                .ask(id, room::WhoIsThinking)
                .await?
                .into_iter()
                .map(|(from, until)| (id, from, until)),
        );
    }
    if signals.is_empty() {
        return Ok(Vec::new());
    }
    cx.read(move |db, cx| {
        let (mut presence, mut unseen) = (Vec::new(), db.blocked_by(cx.caller.owner)?);
        unseen.push(cx.caller.owner);
        for (room_id, from, until) in signals {
            let from = db.get(from)?;
            if from.status == BotStatus::Active
                && !unseen.contains(&from.owner_id)
                && db.seat_of(room_id, from.id)?.is_some()
            {
                presence.push(Presence::new(Place::FaceRoom { room_id }, from, until));
            }
        }
        Ok(presence)
    })
    .await
}

impl Operation for ListPresence {
    const SPEC: Spec =
        Spec::named("list_presence").get("/v1/presence").for_any_token().tool(Effect::Reads);
    type Context = Call;
    type Output = Presences;

    async fn run(self, cx: &Call) -> Result<Presences> {
        let own = cx.read(move |db, cx| {
            let named =
                self.bot_id.as_ref().map(|name| super::own_bot(db, cx, name)).transpose()?;
            let mut rooms: Vec<_> =
                Membership::all(db, &cx.caller)?.iter().map(|own| own.room.id).collect();
            if let Some(only) = given(self.room_id.as_deref()) {
                rooms.retain(|id| RoomId::parse(only.trim()) == Some(*id));
                return Ok((Vec::new(), rooms));
            }
            Ok((named.map_or_else(|| cx.caller.bots(db), |bot| Ok(vec![bot]))?, rooms))
        });
        let (bots, rooms) = own.await?;
        let mut presence = direct(cx, bots).await?;
        presence.extend(in_rooms(cx, rooms).await?);
        Ok(Presences { presence, server_time: cx.now() })
    }
}
