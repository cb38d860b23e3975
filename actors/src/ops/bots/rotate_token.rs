use crate::{effects::tokens, ops::prelude::*, policy::reach, wire::secret::Secret};

/// Gives a Bot a new token, and ends its earlier ones.
#[derive(Deserialize, JsonSchema)]
pub struct RotateToken {
    bot_id: BotId,
}

#[derive(Serialize, JsonSchema)]
pub struct Rotated {
    bot_id: BotId,
    /// Shown once.
    bot_token: Secret,
}

impl Operation for RotateToken {
    const SPEC: Spec =
        Spec::named("rotate_bot_token").protects().post("/v1/bots/{bot_id}/token", 200);
    type Context = Call;
    type Output = Rotated;

    async fn run(self, cx: &Call) -> Result<Rotated> {
        cx.commit(move |tx, cx| {
            let bot = cx.caller.own_bot(tx, self.bot_id)?;
            reach::check_live(bot.status)?;
            tx.audit(cx.actor, bot.id, &[bot.owner_id], &Fact::TokenRotated {})?;
            Ok(Rotated {
                bot_id: bot.id,
                bot_token: tokens::replace_bot_token(tx, bot.party(), Some(cx.caller.token))?,
            })
        })
        .await
    }
}
