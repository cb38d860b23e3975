//! An owner's own `CalDAV` calendar: busy times come from it, and meetings go to it.
//!
//! Nothing of it is cached or stored. If it cannot be read, its owner is never taken to be free.

mod dav;
mod discovery;
mod ical;
mod multistatus;
mod wall_clock;
mod writes;

use std::{collections::BTreeSet, sync::Arc};

use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use url::Url;

use self::dav::Dav;
pub use self::{dav::Trouble, discovery::discover, writes::keep_writing};
use crate::{
    custody::MasterKey,
    effects,
    runtime::threads::blocking,
    services::Services,
    store::{CalDavAccount, Db},
    wire::{
        calendar::Interval,
        error::{Code, Error, Result},
        id::OwnerId,
        seal::Place,
        secret::Secret,
        time::zone,
    },
};

/// What it takes to sign in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub username: String,
    pub password: Secret,
}

/// One calendar on a server.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Collection {
    pub url: Url,
    pub name: Option<String>,
}

/// An owner's calendars. It is stored sealed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Connection {
    pub credentials: Credentials,
    /// The one that gets meetings.
    pub home: Collection,
    /// The others that make the owner busy.
    pub others: Vec<Collection>,
}

impl Connection {
    pub fn of(
        db: &mut Db,
        key: &MasterKey,
        owner: OwnerId,
    ) -> Result<Option<(Self, CalDavAccount)>> {
        let open = |account: CalDavAccount| {
            Ok((key.open_json(Place::CalDav(owner), &account.sealed)?, account))
        };
        db.caldav_of(owner)?.map(open).transpose()
    }

    pub fn seal(&self, key: &MasterKey, owner: OwnerId) -> Result<Vec<u8>> {
        key.seal_json(Place::CalDav(owner), self)
    }

    pub fn calendars(&self) -> impl Iterator<Item = &Collection> {
        std::iter::once(&self.home).chain(&self.others)
    }
}

/// When `owner` is busy, in or across `window`, by any of their calendars, in order.
pub async fn all_busy(
    services: &Arc<Services>,
    owner: OwnerId,
    window: Interval,
    asker: OwnerId,
) -> Result<Vec<Interval>> {
    let mut busy = remote_busy(services, owner, window, asker).await?;
    let built_in =
        services.store.read(move |db| effects::calendar::busy(db, owner, window)).await?;
    // A meeting is in both.
    let twins: BTreeSet<_> = built_in.iter().copied().collect();
    busy.retain(|block| !twins.contains(block));
    busy.extend(built_in);
    busy.sort_unstable();
    Ok(busy)
}

/// When the `CalDAV` calendars of `owner` have them busy, in or across `window`. Only they, as the
/// `asker`, are told why one cannot be read.
pub async fn remote_busy(
    services: &Arc<Services>,
    owner: OwnerId,
    window: Interval,
    asker: OwnerId,
) -> Result<Vec<Interval>> {
    let reader = services.clone();
    let read = services.store.read(move |db| {
        Ok((Connection::of(db, &reader.master_key, owner)?, zone(&db.get(owner)?.timezone)?))
    });
    let (Some((connection, _)), zone) = read.await? else { return Ok(Vec::new()) };
    if window.start == window.end {
        return Ok(Vec::new());
    }
    // A friend's questions must not become a flood at the owner's server.
    let _ticket = services.calendar_reads.admit(owner)?;

    let dav = Dav { egress: &services.egress, credentials: &connection.credentials };
    let objects =
        try_join_all(connection.calendars().map(|calendar| dav.events(&calendar.url, window)))
            .await;
    let expand =
        move || Ok(objects.and_then(|objects| ical::busy(objects.iter().flatten(), &zone, window)));
    blocking(expand).await?.map_err(|trouble| unavailable(&trouble, owner == asker))
}

fn unavailable(trouble: &Trouble, is_own: bool) -> Error {
    let cause = if is_own {
        format!("your CalDAV calendar cannot be read ({trouble})")
    } else {
        "the friend's calendar cannot be read".to_owned()
    };
    Code::CalendarUnavailable
        .because(format!("{cause}, so no time is known to be free; try again later"))
}
