//! What every way of making a Bot shares.

use ed25519_dalek::SigningKey;

use super::{Kid, look::LookChange};
use crate::{
    custody,
    ops::{free_text, prelude::*},
    policy::limits,
    services::Services,
    store::{Bot, BotKey},
    wire::{
        fact::Actor,
        key::{ALGORITHM, PublicKey},
        name::{BotRef, Handle},
        seal::Place,
        status::BotStatus,
    },
};

/// The handle that `text` in `field` chooses. Only a home's may end in `.home`, and then with no
/// other dot, so that nobody can pass for a member of someone else's home.
pub fn handle(field: &str, text: &str, is_home: bool) -> Result<Handle> {
    let handle = Handle::chosen(field, text)?;
    free_text::check_name(field, handle.bare())?;
    // A home called just `home` would have members that pass for homes.
    let bare_home = (is_home && handle.bare() == "home").then_some("");
    match handle.bare().strip_suffix(Handle::HOME_SUFFIX).or(bare_home) {
        Some(name) if !is_home || name.contains('.') || name.is_empty() => Err(Error::invalid(
            field,
            "choose another: `.home` is kept for FlyBot homes, as `name.home`",
        )),
        _ => Ok(handle),
    }
}

/// The public half of a key that the Bot keeps.
#[derive(Deserialize, JsonSchema)]
pub struct GivenKey {
    /// `Ed25519`.
    alg: Option<String>,
    /// The name by which envelopes refer to it.
    kid: Kid,
    /// Its 32 raw bytes, in base64url.
    value: String,
}

impl TryFrom<GivenKey> for NewKey {
    type Error = Error;

    fn try_from(GivenKey { alg, kid, value }: GivenKey) -> Result<Self> {
        if alg.is_some_and(|alg| alg != ALGORITHM) {
            return Err(Error::invalid("public_key.alg", format!("expected {ALGORITHM}")));
        }
        Ok(Self::own(kid.into(), value.parse()?))
    }
}

/// A key that is about to be registered.
pub struct NewKey {
    pub kid: String,
    pub public_key: PublicKey,
    /// The private half that the server keeps, and how it came to.
    custody: Option<(SigningKey, &'static str)>,
}

impl NewKey {
    /// One whose private half the Bot keeps.
    pub fn own(kid: String, public_key: PublicKey) -> Self {
        Self { kid, public_key, custody: None }
    }

    /// A new one that the server keeps. The audit log gives `mode` as the reason.
    pub fn custodial(now: Timestamp, mode: &'static str) -> Self {
        let key = custody::generate_key();
        let kid =
            format!("{}{}", now.format("cust_%Y%m%d_"), hex::encode(rand::random::<[u8; 2]>()));
        Self { kid, public_key: PublicKey::of(&key), custody: Some((key, mode)) }
    }

    /// Stores it as a key of `bot`.
    pub fn store(
        &self,
        tx: &mut Tx<'_>,
        services: &Services,
        bot: &Bot,
        actor: Actor,
    ) -> Result<()> {
        if limits::is_full(tx.keys_of(bot.id)?.len(), services.limits.keys_per_bot) {
            return Err(Error::quota(services.limits.keys_per_bot, "keys for each Bot"));
        }
        let sealed = self.custody.as_ref().map(|(key, _)| {
            services.master_key.seal_key(Place::BotKey { bot: bot.id, kid: &self.kid }, key)
        });
        let key = BotKey {
            bot_id: bot.id,
            kid: self.kid.clone(),
            seq: tx.next_seq(),
            public_key: self.public_key,
            custody_since: sealed.is_some().then(|| tx.now()),
            sealed: sealed.transpose()?,
            revoked: false,
            created_at: tx.now(),
            expires_at: None,
        };
        tx.insert_key(&key)?;
        self.custody.iter().try_for_each(|(_, mode)| {
            tx.audit(actor, bot.id, &[bot.owner_id], &Fact::CustodyEnabled { kid: &self.kid, mode })
        })
    }
}

/// A Bot that is about to be made.
pub struct NewBot<'a> {
    pub owner: OwnerId,
    pub handle: Handle,
    /// The handle by default.
    pub display_name: Option<String>,
    pub integration_type: &'a str,
    pub home: Option<Handle>,
    pub key: &'a NewKey,
    pub look: &'a LookChange,
}

impl NewBot<'_> {
    pub fn register(self, tx: &mut Tx<'_>, services: &Services, actor: Actor) -> Result<Bot> {
        let Self { owner, handle, integration_type, key, .. } = self;
        if tx.bot_named(&BotRef::Handle(handle.clone()))?.is_some() {
            return Err(Code::HandleTaken.because("that handle is taken; choose another"));
        }
        if limits::is_full(tx.bots_of(owner)?.len(), services.limits.bots_per_owner) {
            return Err(Error::quota(services.limits.bots_per_owner, "Bots for each owner"));
        }
        let bot = Bot {
            id: BotId::new(tx.now()),
            seq: tx.next_seq(),
            owner_id: owner,
            display_name: self.display_name.unwrap_or_else(|| handle.bare().to_owned()),
            handle,
            integration_type: integration_type.to_owned(),
            home: self.home,
            status: BotStatus::Active,
            stopped: false,
            description: None,
            events_pruned_to: 0,
            created_at: tx.now(),
        };
        tx.insert(&bot)?;
        let look = &self.look.write(tx, bot.id)?;
        let fact = Fact::BotRegistered {
            handle: &bot.handle,
            kid: &key.kid,
            public_key: key.public_key,
            integration_type,
            look,
        };
        tx.audit(actor, bot.id, &[owner], &fact)?;
        key.store(tx, services, &bot, actor)?;
        Ok(bot)
    }
}
