use ed25519_dalek::{SigningKey, pkcs8::DecodePrivateKey};

use super::new_bot::NewKey;
use crate::{
    ops::prelude::*,
    policy::reach,
    store::{Bot, BotKey},
    wire::{key::PublicKey, name::Handle, seal::Place, secret::Secret},
};

/// Has the server hold a key for one of the owner's Bots, so that this connector can send as it.
/// Use it after `not_custodial`, once the owner agrees. It takes a confirm code.
#[derive(Deserialize, JsonSchema)]
pub struct EnableCustody {
    /// The oldest by default.
    bot_id: Option<BotId>,
    /// One of the Bot's own keys, as PKCS#8. Leave it out to have the server make one.
    private_key_pem: Option<Secret>,
}

#[derive(Serialize, JsonSchema)]
pub struct InCustody {
    bot_id: BotId,
    handle: Handle,
    custodial: bool,
    kid: String,
    /// `uploaded` or `rotated`.
    mode: &'static str,
    note: &'static str,
}

impl EnableCustody {
    fn uploaded(&self) -> Result<Option<SigningKey>> {
        let parsed = self
            .private_key_pem
            .as_ref()
            .map(|pem| SigningKey::from_pkcs8_pem(pem.expose().trim()));
        parsed.transpose().map_err(|_| {
            Code::InvalidPrivateKey
                .because("private_key_pem: expected an Ed25519 key in PKCS#8 PEM")
        })
    }
}

/// The live Bot, and the usable key of its own that `uploaded` is the private half of.
fn resolve(
    db: &mut Db,
    cx: &Scope,
    id: Option<BotId>,
    uploaded: Option<&SigningKey>,
) -> Result<(Bot, Option<BotKey>)> {
    let bot = cx.caller.own_bot_or_oldest(db, id)?;
    reach::check_live(bot.status)?;
    let Some(public_key) = uploaded.map(PublicKey::of) else {
        return Ok((bot, None));
    };
    let key = db
        .keys_of(bot.id)?
        .into_iter()
        .find(|key| key.public_key == public_key && key.is_usable(cx.now));
    let key = key.ok_or_else(|| {
        Code::KeyNotRegistered.because("private_key_pem: it is none of this Bot's keys in force")
    })?;
    Ok((bot, Some(key)))
}

impl Operation for EnableCustody {
    const SPEC: Spec = Spec::named("enable_custody").tool(Effect::Destructive).two_step().widens();
    type Context = Call;
    type Output = InCustody;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let (id, uploaded) = (self.bot_id, self.uploaded()?);
        let (bot, _) = cx.read(move |db, cx| resolve(db, cx, id, uploaded.as_ref())).await?;
        Ok(Summary::new(format!("Let the server sign for {}.", bot.handle)).for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<InCustody> {
        let (id, uploaded, made) =
            (self.bot_id, self.uploaded()?, NewKey::custodial(cx.now(), "rotated"));
        cx.commit(move |tx, cx| {
            let (bot, registered) = resolve(tx, cx, id, uploaded.as_ref())?;

            super::disable_custody::release(tx, &bot)?;
            let (kid, mode) = if let Some((key, private_half)) = registered.zip(uploaded.as_ref()) {
                let sealed = Some(
                    cx.services
                        .master_key
                        .seal_key(Place::BotKey { bot: bot.id, kid: &key.kid }, private_half)?,
                );
                let key = BotKey { sealed, custody_since: Some(tx.now()), expires_at: None, ..key };
                tx.update_key(&key)?;
                tx.audit(
                    cx.actor,
                    bot.id,
                    &[bot.owner_id],
                    &Fact::CustodyEnabled { kid: &key.kid, mode: "uploaded" },
                )?;
                (key.kid, "uploaded")
            } else {
                made.store(tx, &cx.services, &bot, cx.actor)?;
                (made.kid.clone(), "rotated")
            };
            tx.raise_version(bot.owner_id)?;
            let note = "The server now signs for this Bot. The keys that the Bot holds stay valid.";
            Ok(InCustody { bot_id: bot.id, handle: bot.handle, custodial: true, kid, mode, note })
        })
        .await
    }
}
