use super::Activity;
use crate::{
    bot::WhoIsThinking,
    ops::prelude::*,
    wire::{
        input::given,
        name::{BotRef, Handle},
        status::BotStatus,
    },
};

/// For a host: lists the friends' Bots that are working on an answer to the owner's.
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
    /// `direct`.
    scope: &'static str,
    bot: Thinker,
    /// The own Bot that will be answered.
    to: Handle,
    state: Activity,
    expires_at: Timestamp,
}

#[derive(Serialize, JsonSchema)]
struct Thinker {
    handle: Handle,
    display_name: String,
}

impl Operation for ListPresence {
    const SPEC: Spec = Spec::named("list_presence")
        .get("/v1/presence")
        .also_connectors()
        .also_bots()
        .tool(Effect::Reads);
    type Context = Call;
    type Output = Presences;

    async fn run(self, cx: &Call) -> Result<Presences> {
        let is_direct = given(self.room_id.as_deref()).is_none();
        let own = cx.read(move |db, cx| match &self.bot_id {
            Some(name) => Ok(vec![super::own_bot(db, cx, name)?]),
            None => cx.caller.bots(db),
        });
        let (bots, mut signals) = (&cx.platform.bots, Vec::new());
        for to in own.await? {
            if is_direct && to.status == BotStatus::Active && bots.is_running(to.id) {
                signals.extend(
                    bots.ask(to.id, WhoIsThinking)
                        .await?
                        .into_iter()
                        .map(|(from, until)| (from, to.named(), until)),
                );
            }
        }
        // A friendship or a grant may have ended since the signal.
        cx.read(move |db, cx| {
            let mut presence = Vec::new();
            for (from, to, expires_at) in signals {
                let from = db.get(from)?;
                if from.status == BotStatus::Active
                    && super::reaches(db, from.id, to.bot_id, cx.now)?.is_ok()
                {
                    let bot = Thinker { handle: from.handle, display_name: from.display_name };
                    presence.push(Presence {
                        scope: "direct",
                        bot,
                        to: to.handle,
                        state: Activity::Thinking,
                        expires_at,
                    });
                }
            }
            Ok(Presences { presence, server_time: cx.now })
        })
        .await
    }
}
