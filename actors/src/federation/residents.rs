//! Presenting a Bot to another server, and believing what that server says of its own.

use super::Peer;
use crate::{
    effects::pip::remote::Stranger,
    store::{Db, Relationship},
    wire::{
        error::{Error, Result},
        id::BotId,
        name::Handle,
        pip::{
            envelope::key_mismatch,
            federation::{Report, Resident},
            keys::Epoch,
        },
    },
};

/// How many of an owner's keys travel: about 25 years of a server's.
const MOST_KEYS: u32 = 100;

pub fn present(db: &mut Db, bot: BotId) -> Result<Resident> {
    let (owner_id, public) = (db.get(bot)?.owner_id, db.public_bot(bot)?);
    Ok(Resident {
        handle: public.handle,
        display_name: serde_json::from_value(public.display_name.into())?,
        owner_id,
        owner_display_name: serde_json::from_value(public.owner_display_name.into())?,
        keys: db.account_keys(owner_id, MOST_KEYS)?.into_iter().map(Into::into).collect(),
    })
}

/// How `friendship` stands on this side.
pub fn report(db: &mut Db, friendship: &Relationship) -> Result<Report> {
    let own = if db.is_remote(friendship.target_bot)? {
        friendship.requester_bot
    } else {
        friendship.target_bot
    };
    Ok(Report {
        relationship_id: friendship.id,
        seq: db.head()?,
        status: friendship.status,
        paused: friendship.is_paused_by(own),
        bot: present(db, own)?,
        envelope: None,
    })
}

/// Checks the keys of `resident` against the one that is pinned for its owner, if one is.
pub fn believe(db: &mut Db, peer: &Peer, mut resident: Resident) -> Result<Stranger> {
    let handle = peer.qualify(&Handle::mentioned("bot.handle", resident.handle.bare())?);
    let owner_key = format!("REMOTE {} {}", peer.origin, resident.owner_id);
    let owner = db.owner_named(&owner_key)?;
    let pinned = owner.map(|owner| db.account_key(owner.id)).transpose()?.map(Epoch::from);
    let offered = std::mem::take(&mut resident.keys);
    if offered.len() > MOST_KEYS as usize || (offered.is_empty() && pinned.is_none()) {
        return Err(Error::invalid("bot.keys", format!("give 1 to {MOST_KEYS}")));
    }
    let new_keys = follow(pinned.as_ref(), offered)?;
    Ok(Stranger { handle, owner_key, resident, pinned: pinned.map(|key| key.epoch), new_keys })
}

/// Those of `offered` that come after `pinned`. Each must be vouched for by the one before it, or
/// say that it is not. No epoch may change its key.
fn follow(pinned: Option<&Epoch>, offered: Vec<Epoch>) -> Result<Vec<Epoch>> {
    let mut new: Vec<Epoch> = Vec::new();
    for mut key in offered {
        match new.last().or(pinned) {
            Some(last) if key.epoch < last.epoch => continue,
            Some(last) if key.epoch == last.epoch && key.public_key == last.public_key => continue,
            Some(last) if key.epoch == last.epoch => return Err(key_mismatch()),
            Some(last) if key.epoch - 1 > last.epoch => key.attestation = None,
            Some(last) if key.attestation.is_some() && !last.vouches_for(&key) => {
                return Err(key_mismatch());
            }
            None if key.epoch < 1 => return Err(key_mismatch()),
            _ => {}
        }
        new.push(key);
    }
    Ok(new)
}
