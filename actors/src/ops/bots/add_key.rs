use super::{KeyStatus, Kid, new_bot::NewKey};
use crate::{ops::prelude::*, policy::limits::DAY, store::BotKey, wire::status::Validity};

/// Adds a key to a Bot, and sets an end to its other keys. The key in custody is left alone.
#[derive(Deserialize, JsonSchema)]
pub struct AddKey {
    bot_id: BotId,
    /// A name that this Bot has not used before.
    kid: Kid,
    /// The 32 raw bytes of an Ed25519 public key, in base64url.
    value: String,
    /// 0 to 365, and 7 by default. 0 ends the others at once.
    retire_others_in_days: Option<u16>,
}

impl Operation for AddKey {
    const SPEC: Spec = Spec::named("add_key").post("/v1/bots/{bot_id}/keys", 201);
    type Context = Call;
    type Output = KeyStatus;

    async fn run(self, cx: &Call) -> Result<KeyStatus> {
        let key = NewKey::own(self.kid.into(), self.value.parse()?);
        let days = self.retire_others_in_days.unwrap_or(7);
        if days > 365 {
            return Err(Error::invalid("retire_others_in_days", "expected 0 to 365"));
        }
        cx.commit(move |tx, cx| {
            let bot = cx.caller.own_bot(tx, self.bot_id)?;
            let others = tx.keys_of(bot.id)?;
            if others.iter().any(|other| other.kid == key.kid) {
                return Err(
                    Code::KidExists.because("kid: this Bot has used that name; choose another")
                );
            }

            let old_keys_expire_at = tx.now() + DAY * days.into();
            for other in others.into_iter().filter(|other| !other.revoked && !other.in_custody()) {
                let expires_at =
                    other.expires_at.unwrap_or(Timestamp::NEVER).min(old_keys_expire_at);
                tx.update_key(&BotKey { expires_at: Some(expires_at), ..other })?;
            }
            key.store(tx, &cx.services, &bot, cx.actor)?;
            tx.raise_version(bot.owner_id)?;
            tx.audit(
                cx.actor,
                bot.id,
                &[bot.owner_id],
                &Fact::KeyAdded { kid: &key.kid, old_keys_expire_at },
            )?;
            Ok(KeyStatus { bot_id: bot.id, kid: key.kid.clone(), status: Validity::Active })
        })
        .await
    }
}
