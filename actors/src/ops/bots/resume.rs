use crate::{
    effects::{tokens, webhooks},
    ops::prelude::*,
    policy::reach,
    store::Bot,
    wire::{secret::Secret, status::BotStatus},
};

/// Lets a stopped Bot act again, with a new token. Its conversations stay paused until each is
/// extended.
#[derive(Deserialize, JsonSchema)]
pub struct ResumeBot {
    bot_id: BotId,
}

#[derive(Serialize, JsonSchema)]
pub struct ResumedBot {
    bot_id: BotId,
    status: BotStatus,
    /// Shown once, and from now on its only one.
    bot_token: Secret,
}

impl Operation for ResumeBot {
    const SPEC: Spec = Spec::named("resume_bot").post("/v1/bots/{bot_id}/resume", 200);
    type Context = Call;
    type Output = ResumedBot;

    async fn run(self, cx: &Call) -> Result<ResumedBot> {
        cx.commit(move |tx, cx| {
            let bot = cx.caller.own_bot(tx, self.bot_id)?;
            reach::check_not_removed(bot.status)?;
            if bot.stopped {
                webhooks::start_afresh(tx, bot.id)?;
            }
            let bot = Bot { status: BotStatus::Active, stopped: false, ..bot };
            tx.update(&bot)?;
            tx.raise_version(bot.owner_id)?;
            tx.audit(cx.actor, bot.id, &[bot.owner_id], &Fact::BotResumed {})?;
            let bot_token = tokens::replace_bot_token(tx, bot.party(), Some(cx.caller.token))?;
            Ok(ResumedBot { bot_id: bot.id, status: bot.status, bot_token })
        })
        .await
    }
}
