use crate::{
    effects::{cards, chats, tokens, webhooks},
    ops::prelude::*,
    policy::reach,
    store::Bot,
    wire::{
        name::BotRef,
        status::{BotStatus, CancelReason},
    },
};

/// Stops one of the owner's Bots at once: its drafts are dropped, its conversations pause and its
/// own token ends. Use it as soon as the owner asks. Only the owner, signed in, can resume it.
#[derive(Deserialize, JsonSchema)]
pub struct EmergencyStop {
    /// Its id or handle. A connector for one Bot may leave it out.
    bot_id: Option<BotRef>,
}

#[derive(Serialize, JsonSchema)]
pub struct Stopped {
    bot_id: BotId,
    status: BotStatus,
    tokens_revoked: bool,
}

impl Operation for EmergencyStop {
    const SPEC: Spec = Spec::named("emergency_stop")
        .protects()
        .post("/v1/emergency-stop", 200)
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = Stopped;

    async fn run(self, cx: &Call) -> Result<Stopped> {
        cx.commit(move |tx, cx| {
            let bot = match &self.bot_id {
                Some(BotRef::Id(id)) => cx.caller.own_bot(tx, *id)?,
                Some(handle) => cx.caller.own_bot_named(tx, handle)?,
                None => cx
                    .caller
                    .implied_bot(tx)?
                    .ok_or_else(|| Code::BotNotFound.because("bot_id: say which Bot to stop"))?,
            };
            let id = bot.id;
            reach::check_not_removed(bot.status)?;
            let party = bot.party();
            webhooks::halt(tx, &cx.services.master_key, party)?;
            tx.update(&Bot { status: BotStatus::Frozen, stopped: true, ..bot })?;
            tx.raise_version(party.owner)?;
            tokens::revoke_bot_tokens(tx, party)?;
            let mut known = tx
                .unclosed_conversations_of(id)?
                .into_iter()
                .filter(|chat| chat.parties().any(|side| side == party));
            known.try_for_each(|chat| chats::pause_for_stop(tx, chat, id))?;
            cards::cancel_raised_by(tx, party, CancelReason::EmergencyStop, cx.actor)?;
            tx.audit(cx.actor, id, &[party.owner], &Fact::EmergencyStop {})?;
            Ok(Stopped { bot_id: id, status: BotStatus::Frozen, tokens_revoked: true })
        })
        .await
    }
}
