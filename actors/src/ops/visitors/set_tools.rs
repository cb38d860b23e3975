use super::view::ToolsetView;
use crate::{
    ops::prelude::*,
    store::Toolset,
    wire::pip::{fact::PipFact, tool::BotTools},
};

/// Says which tools a Bot offers at its own MCP endpoint, and which of them wait for the owner. What
/// is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
pub struct SetBotTools {
    bot_id: BotId,
    /// At first, all five.
    offered: Option<BotTools>,
    /// At first, `get_availability`, `leave_message` and `propose_meeting`.
    sensitive: Option<BotTools>,
}

impl Operation for SetBotTools {
    const SPEC: Spec =
        Spec::named("set_bot_tools").route(Method::Put, "/v1/bots/{bot_id}/tools", 200);
    type Context = Call;
    type Output = ToolsetView;

    async fn run(self, cx: &Call) -> Result<ToolsetView> {
        cx.commit(move |tx, cx| {
            let bot = cx.caller.own_bot(tx, self.bot_id)?;
            let old = tx.toolset_of(bot.id)?;
            let set = Toolset {
                bot_id: bot.id,
                offered: self.offered.clone().unwrap_or(old.offered),
                sensitive: self.sensitive.clone().unwrap_or(old.sensitive),
            };
            tx.save_toolset(&set)?;
            let fact = PipFact::ToolsSet { offered: &set.offered, sensitive: &set.sensitive };
            tx.audit(cx.actor, bot.id, &[bot.owner_id], &fact.into()).map(|()| set.into())
        })
        .await
    }
}
