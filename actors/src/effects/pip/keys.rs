//! Moving an owner on to their next key.

use super::remote;
use crate::{
    store::{AccountKey, Tx},
    wire::{
        error::{Error, Result},
        event::Event,
        fact::Actor,
        pip::fact::PipFact,
        untrusted::Trust,
    },
};

/// Makes `key` current, if the key that it was made to follow still is. Friends on other servers
/// learn of any change, and those here of one that breaks the chain.
pub fn advance(tx: &mut Tx<'_>, after: i32, key: &AccountKey, actor: Actor) -> Result<()> {
    let AccountKey { owner_id, epoch, public_key, custody, .. } = *key;
    if tx.account_key(owner_id)?.epoch != after {
        return Err(Error::stale());
    }
    tx.add_account_key(key)?;
    let chain_broken = key.attestation.is_none();
    tx.audit(
        actor,
        owner_id,
        &[owner_id],
        &PipFact::KeyChanged { epoch, public_key, custody, chain_broken }.into(),
    )?;
    for bot in tx.bots_of(owner_id)? {
        for friendship in tx.friendships_of(bot.id)? {
            let friend = friendship.other(bot.id);
            if tx.is_remote(friend.bot)? {
                remote::queue(tx, &friendship, None)?;
            } else if chain_broken {
                let (relationship_id, from) = (friendship.id, &tx.public_bot(bot.id)?);
                tx.emit(
                    friend,
                    &Event::PipChainBroken { relationship_id, from, epoch, trust: Trust::Platform },
                )?;
            }
        }
    }
    Ok(())
}
