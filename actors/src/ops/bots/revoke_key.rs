use super::KeyStatus;
use crate::{ops::prelude::*, store::BotKey, wire::status::Validity};

/// Ends one of a Bot's keys at once. It may be the last.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeKey {
    bot_id: BotId,
    kid: String,
}

impl Operation for RevokeKey {
    const SPEC: Spec = Spec::named("revoke_key").protects().delete("/v1/bots/{bot_id}/keys/{kid}");
    type Context = Call;
    type Output = KeyStatus;

    async fn run(self, cx: &Call) -> Result<KeyStatus> {
        let Self { bot_id, kid } = self;
        cx.commit(move |tx, cx| {
            let owner = cx.caller.own_bot(tx, bot_id)?.owner_id;
            let key = tx.keys_of(bot_id)?.into_iter().find(|key| key.kid == kid);
            let key =
                key.ok_or_else(|| Code::KeyNotFound.because("kid: this Bot has no such key"))?;
            if key.in_custody() {
                return Err(Code::CustodyKeyHeld
                    .because("kid: the server signs for this Bot with that key"));
            }
            if !key.revoked {
                tx.update_key(&BotKey { revoked: true, ..key })?;
                tx.raise_version(owner)?;
                tx.audit(cx.actor, bot_id, &[owner], &Fact::KeyRevoked { kid: &kid })?;
            }
            Ok(KeyStatus { bot_id, kid: kid.clone(), status: Validity::Revoked })
        })
        .await
    }
}
