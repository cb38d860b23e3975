//! Friends on other servers.
//!
//! Each has a stand-in here: an owner who cannot sign in, and a Bot whose status is `remote`. So a
//! friendship with one is a row like any other, and all that asks for a live Bot refuses it.

use std::time::Duration;

use crate::{
    policy::limits::DAY,
    store::{AccountKey, Bot, Dispatch, Letter, Owner, Relationship, Tx},
    wire::{
        error::{Error, Result},
        fact::Actor,
        id::{BotId, OwnerId},
        name::{self, Handle},
        pip::{
            envelope::LIFE,
            federation::Resident,
            keys::{Custody, Epoch},
        },
        status::BotStatus,
    },
};

/// How long another server is tried with the news that a friendship has changed.
const REPORT_PATIENCE: Duration = DAY.saturating_mul(30);

/// Has the friend's server, if it is another, told how `friendship` stands, and handed `letter`.
pub fn queue(tx: &mut Tx<'_>, friendship: &Relationship, letter: Option<&Letter>) -> Result<()> {
    let Some(server) = friendship.server.clone() else { return Ok(()) };
    let gives_up_at =
        match letter.and_then(|letter| Some((letter.sender_owner, letter.envelope.as_ref()?))) {
            None => tx.now() + REPORT_PATIENCE,
            // Only the server's key can stamp it afresh.
            Some((owner, envelope)) if tx.account_key(owner)?.custody == Custody::Device => {
                envelope.read()?.issued_at + LIFE
            }
            Some(_) => tx.now() + DAY,
        };
    let (seq, relationship_id, letter_id) =
        (tx.next_seq(), friendship.id, letter.map(|letter| letter.id));
    let retry_at = tx.now();
    tx.queue_dispatch(&Dispatch {
        seq,
        server,
        relationship_id,
        letter_id,
        failures: 0,
        retry_at,
        gives_up_at,
    })
}

/// A Bot of another server, and those of its owner's keys that are new and have been verified.
#[derive(Debug, Clone)]
pub struct Stranger {
    /// With its server's host.
    pub handle: Handle,
    /// The `username_key` of its owner's stand-in. Keys are looked up in lowercase, so nobody can
    /// sign in as this.
    pub owner_key: String,
    pub resident: Resident,
    /// The epoch that the new keys follow, if any is pinned.
    pub pinned: Option<i32>,
    pub new_keys: Vec<Epoch>,
}

/// Makes or updates the stand-in of `stranger`.
pub fn stand_in(tx: &mut Tx<'_>, stranger: &Stranger) -> Result<Bot> {
    let Stranger { handle, owner_key, resident, pinned, new_keys } = stranger;
    let cleaned = |text: &str| name::display_name(text).unwrap_or_else(|| handle.bare().to_owned());
    let (now, display_name) = (tx.now(), cleaned(&resident.owner_display_name));
    let known = tx.owner_named(owner_key)?;
    if known.is_some() != pinned.is_some() {
        return Err(Error::stale());
    }
    let owner = if let Some(owner) = known {
        let owner = Owner { display_name, ..owner };
        tx.update(&owner).map(|()| owner)?
    } else {
        let owner = Owner {
            username_key: owner_key.clone(),
            display_name,
            ..Owner::blank(OwnerId::new(now), now)
        };
        tx.insert(&owner).map(|()| owner)?
    };

    let display_name = cleaned(&resident.display_name);
    let bot = match tx.stand_in_named(handle)? {
        Some(bot) if bot.owner_id != owner.id => {
            return Err(Error::invalid("bot", "that handle is another owner's"));
        }
        Some(bot) => {
            let bot = Bot { display_name, ..bot };
            tx.update(&bot).map(|()| bot)?
        }
        None => {
            let bot = Bot {
                id: BotId::new(now),
                seq: tx.next_seq(),
                owner_id: owner.id,
                handle: handle.clone(),
                display_name,
                description: None,
                integration_type: "remote".to_owned(),
                home: None,
                status: BotStatus::Remote,
                stopped: false,
                events_pruned_to: 0,
                created_at: now,
            };
            tx.insert(&bot).map(|()| bot)?
        }
    };

    let mut last = *pinned;
    for epoch in new_keys {
        let key = AccountKey::public(owner.id, epoch.clone());
        match last.replace(key.epoch) {
            Some(after) => super::keys::advance(tx, after, &key, Actor::Bot(bot.id))?,
            None => tx.add_account_key(&key)?,
        }
    }
    Ok(bot)
}
