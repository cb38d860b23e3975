//! Listing, suspending and deleting accounts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Obeyed, Selection};
use crate::{
    effects::webhooks,
    ops::erase_account,
    services::Services,
    store::{Bot, Db, Owner, Tx},
    wire::{
        error::{Error, Result},
        fact::{Actor, Fact},
        id::OwnerId,
        name::Handle,
        status::BotStatus,
        time::Timestamp,
    },
};

/// What can be done to an account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// Its password and tokens stop working, and its Bots are frozen. Nothing is deleted.
    Suspend,
    /// Undoes that.
    Reinstate,
    /// The same as when its owner deletes it.
    Delete,
}

/// An account, as the operator sees it.
#[derive(Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Account {
    pub owner_id: OwnerId,
    pub username: String,
    pub created_at: Timestamp,
    pub signed_up_from: Option<String>,
    pub suspended_at: Option<Timestamp>,
    pub bots: Vec<Handle>,
}

impl Account {
    fn of(db: &mut Db, owner: Owner) -> Result<Self> {
        let Owner { id: owner_id, username, created_at, signed_up_from, suspended_at, .. } = owner;
        let bots = db.bots_of(owner_id)?.into_iter().map(|bot| bot.handle).collect();
        Ok(Self { owner_id, username, created_at, signed_up_from, suspended_at, bots })
    }
}

/// Each account is a change of its own, so that other writes get their turn.
pub(super) async fn handle(
    services: &Arc<Services>,
    which: Selection,
    measure: Option<Measure>,
) -> Result<Obeyed> {
    if measure.is_some() && which == Selection::default() {
        return Err(Error::invalid("accounts", "name some, or select them by time or address"));
    }
    let selected = services.store.read(move |db| {
        which.load(db)?.into_iter().map(|owner| Account::of(db, owner)).collect::<Result<Vec<_>>>()
    });
    let mut accounts = selected.await?;
    let Some(measure) = measure else { return Ok(Obeyed::Accounts { accounts }) };
    for account in &mut accounts {
        let (shared, id) = (services.clone(), account.owner_id);
        let taken = move |tx: &mut Tx<'_>| take(tx, &shared, id, measure).and_then(|()| tx.get(id));
        account.suspended_at = services.store.commit(taken).await?.suspended_at;
    }
    Ok(Obeyed::Accounts { accounts })
}

fn take(tx: &mut Tx<'_>, services: &Services, id: OwnerId, measure: Measure) -> Result<()> {
    let owner = tx.get(id)?;
    match (measure, owner.suspended_at) {
        _ if !owner.is_account() => Ok(()),
        (Measure::Suspend, Some(_)) | (Measure::Reinstate, None) => Ok(()),
        (Measure::Suspend, None) => set_suspended(tx, services, owner, true),
        (Measure::Reinstate, Some(_)) => set_suspended(tx, services, owner, false),
        (Measure::Delete, _) => erase_account(tx, &owner, Actor::Operator),
    }
}

fn set_suspended(
    tx: &mut Tx<'_>,
    services: &Services,
    owner: Owner,
    suspended: bool,
) -> Result<()> {
    let id = owner.id;
    // A Bot that its owner stopped or removed stays as they left it.
    for bot in tx.bots_of(id)? {
        match bot.status {
            BotStatus::Active if suspended => {
                webhooks::halt(tx, &services.master_key, bot.party())?;
                tx.update(&Bot { status: BotStatus::Frozen, ..bot })?;
            }
            BotStatus::Frozen if !suspended && !bot.stopped => {
                webhooks::start_afresh(tx, bot.id)?;
                tx.update(&Bot { status: BotStatus::Active, ..bot })?;
            }
            _ => {}
        }
    }
    for token in tx.live_tokens_of(id)? {
        tx.suspend_token(token, suspended)?;
    }
    tx.update(&Owner { suspended_at: suspended.then(|| tx.now()), ..owner })?;
    tx.raise_version(id)?;
    let fact = if suspended { Fact::OwnerSuspended {} } else { Fact::OwnerReinstated {} };
    tx.audit(Actor::Operator, id, &[id], &fact)
}
