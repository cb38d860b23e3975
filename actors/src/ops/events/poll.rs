use crate::{
    ops::prelude::*,
    wire::{
        input::{Count, Lenient},
        item::EventPage,
    },
};

/// Reads one Bot's events after a cursor, oldest first. Reading consumes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct ListEvents {
    /// The last `next_cursor`. The start of the queue by default.
    #[serde(default)]
    since: Lenient,
    /// 100 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// Seconds to wait if there is nothing yet. At most 55.
    #[serde(default)]
    wait: Count,
    /// For a login: which of its Bots. The oldest by default.
    bot_id: Option<BotId>,
}

impl Operation for ListEvents {
    const SPEC: Spec = Spec::named("list_events").get("/v1/events").also_bots().waits();
    type Context = Call;
    type Output = EventPage;

    async fn run(self, cx: &Call) -> Result<EventPage> {
        let limit = self.limit.within(100, 500);
        let first = cx.read(move |db, cx| {
            let bot = cx.caller.own_bot_or_oldest(db, self.bot_id)?.id;
            Ok((bot, super::page(db, cx, bot, self.since.as_cursor(), limit)?))
        });
        let (bot, first) = first.await?;
        super::or_wait(cx, bot, first, limit, self.wait).await
    }
}
