use crate::{
    access::not_custodial,
    ops::prelude::*,
    store::{Bot, BotKey},
};

/// Erases the key that the server holds for one of the owner's Bots. After that only the Bot's
/// own key can send for it, and no connector can. Use it only when the owner asks.
#[derive(Deserialize, JsonSchema)]
pub struct DisableCustody {
    /// The oldest by default.
    bot_id: Option<BotId>,
}

#[derive(Serialize, JsonSchema)]
pub struct OutOfCustody {
    bot_id: BotId,
    custodial: bool,
}

/// Erases the key in custody, if there is one, and returns its id. One that the server made is
/// revoked with it, since nobody else has it.
pub(super) fn release(tx: &mut Tx<'_>, bot: &Bot) -> Result<Option<String>> {
    let Some(held) = tx.keys_of(bot.id)?.into_iter().find(BotKey::in_custody) else {
        return Ok(None);
    };
    let key = BotKey {
        revoked: held.kid.starts_with("cust_"),
        sealed: None,
        custody_since: None,
        ..held
    };
    tx.shredding(|tx| tx.update_key(&key)).map(|()| Some(key.kid))
}

impl Operation for DisableCustody {
    const SPEC: Spec = Spec::named("disable_custody").tool(Effect::Destructive).widens();
    type Context = Call;
    type Output = OutOfCustody;

    async fn run(self, cx: &Call) -> Result<OutOfCustody> {
        cx.commit(move |tx, cx| {
            let bot = cx.caller.own_bot_or_oldest(tx, self.bot_id)?;
            let kid = release(tx, &bot)?.ok_or_else(not_custodial)?;
            tx.raise_version(bot.owner_id)?;
            tx.audit(cx.actor, bot.id, &[bot.owner_id], &Fact::CustodyDisabled { kid: &kid })?;
            Ok(OutOfCustody { bot_id: bot.id, custodial: false })
        })
        .await
    }
}
