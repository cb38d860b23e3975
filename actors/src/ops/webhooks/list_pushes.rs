use super::view::{self, PushView};
use crate::{ops::prelude::*, wire::input::Count};

/// Lists a Bot's pushes of the last 30 days, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListPushes {
    bot_id: BotId,
    /// 30 by default, and at most 200.
    #[serde(default)]
    limit: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct Pushes {
    pub deliveries: Vec<PushView>,
}

impl Operation for ListPushes {
    const SPEC: Spec =
        Spec::named("list_pushes").get("/v1/bots/{bot_id}/webhook/deliveries").also_bots();
    type Context = Call;
    type Output = Pushes;

    async fn run(self, cx: &Call) -> Result<Pushes> {
        cx.read(move |db, cx| {
            let bot = cx.caller.own_bot(db, self.bot_id)?.party();
            Ok(Pushes { deliveries: view::pushes(db, bot, self.limit.within(30, 200))? })
        })
        .await
    }
}
