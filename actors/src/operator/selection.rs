//! Choosing accounts.

use std::{collections::HashSet, net::IpAddr, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::{
    store::{Db, Owner},
    wire::{
        error::{Code, Result},
        id::OwnerId,
        name::{self, BotRef, Handle},
        time::Timestamp,
    },
};

/// The accounts that meet all that is given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// Any of these. Each must exist.
    pub accounts: Vec<String>,
    /// Opened at this time or later.
    pub since: Option<Timestamp>,
    /// Opened before this time.
    pub until: Option<Timestamp>,
    /// Opened from one of these addresses.
    pub from: Option<RangeInclusive<IpAddr>>,
    /// Only those that are suspended.
    pub suspended: bool,
}

impl Selection {
    pub(super) fn load(&self, db: &mut Db) -> Result<Vec<Owner>> {
        let named = self.accounts.iter().map(|name| Ok(account(db, name)?.id));
        let named = named.collect::<Result<HashSet<_>>>()?;
        db.accounts_where(|owner| {
            let address =
                owner.signed_up_from.as_ref().and_then(|address| address.parse::<IpAddr>().ok());
            (named.is_empty() || named.contains(&owner.id))
                && self.since.is_none_or(|since| owner.created_at >= since)
                && self.until.is_none_or(|until| owner.created_at < until)
                && (self.from.as_ref())
                    .is_none_or(|range| address.is_some_and(|address| range.contains(&address)))
                && (!self.suspended || owner.suspended_at.is_some())
        })
    }
}

/// The account with this id or username, or that of the Bot with this `@handle`.
pub(super) fn account(db: &mut Db, text: &str) -> Result<Owner> {
    let text = text.trim();
    let owner = if text.starts_with('@') {
        let bot = db.bot_named(&BotRef::Handle(Handle::typed(text)))?;
        bot.map(|bot| db.get(bot.owner_id)).transpose()?
    } else if let Some(owner) = OwnerId::parse(text).map(|id| db.find(id)).transpose()?.flatten() {
        Some(owner)
    } else {
        db.owner_named(&name::username_key(text))?
    };
    let unknown = || Code::OwnerNotFound.because(format!("there is no account {text:?}"));
    owner.filter(Owner::is_account).ok_or_else(unknown)
}
