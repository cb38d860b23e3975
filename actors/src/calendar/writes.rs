//! Bringing `CalDAV` calendars in line with their owners' meetings.
//!
//! A write is queued in the transaction that calls for it, and tried until it is taken. It sends the
//! entry as it then stands, under its own id, so making it twice does no harm.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::sync::Notify;

use super::{
    Connection,
    dav::{Dav, Trouble},
    ical,
};
use crate::{
    policy::limits::HOUR,
    runtime::supervision::contain_async,
    services::Services,
    store::{CalDavAccount, Tx},
    wire::{
        calendar::EntryStatus,
        error::{Error, Result},
        id::{OwnerId, Seq},
        time::Timestamp,
    },
};

const OWNERS_AT_ONCE: u32 = 32;
const FIRST_PAUSE: Duration = Duration::from_secs(15);

/// Makes each write as it comes due. `changed` says that one has been queued.
pub async fn keep_writing(services: Arc<Services>, changed: Arc<Notify>) {
    loop {
        let next = contain_async("calendar", round(&services)).await;
        let next = next.unwrap_or_else(|_| services.clock.now() + FIRST_PAUSE);
        tokio::select! {
            () = services.clock.sleep_until(next) => {}
            () = changed.notified() => {}
        }
    }
}

/// Makes one write for each owner who has one due, and returns when to look again.
async fn round(services: &Arc<Services>) -> Result<Timestamp> {
    let (queue, now) =
        (services.store.read(|db| db.caldav_queue(OWNERS_AT_ONCE)).await?, services.clock.now());
    let due =
        queue.iter().filter(|(_, at)| *at <= now).map(|(owner, _)| write_next(services, *owner));
    join_all(due).await.into_iter().collect::<Result<()>>()?;
    Ok(queue.first().map_or(Timestamp::NEVER, |(_, at)| *at))
}

async fn write_next(services: &Arc<Services>, owner: OwnerId) -> Result<()> {
    let reader = services.clone();
    let read = services.store.read(move |db| {
        let next = Connection::of(db, &reader.master_key, owner)?
            .zip(db.caldav_writes(owner)?.first().copied());
        next.map(|((connection, _), (seq, id))| Ok((connection, seq, id, db.find(id)?))).transpose()
    });
    let Some((connection, seq, id, entry)) = read.await? else { return Ok(()) };

    let mut url = connection.home.url.clone();
    url.path_segments_mut()
        .map_err(|()| Error::internal("a calendar's URL has no path"))?
        .pop_if_empty()
        .push(&format!("{id}.ics"));
    let object = entry
        .filter(|entry| entry.status == EntryStatus::Confirmed)
        .map(|entry| ical::object(&entry, services.clock.now()));
    let outcome = Dav { egress: &services.egress, credentials: &connection.credentials }
        .write(&url, object)
        .await;
    services.store.commit(move |tx| record(tx, owner, seq, outcome.as_ref().err())).await
}

fn record(tx: &mut Tx<'_>, owner: OwnerId, seq: Seq, trouble: Option<&Trouble>) -> Result<()> {
    let Some(account) = tx.caldav_of(owner)? else { return Ok(()) };
    let now = tx.now();
    // A write that is no longer queued was for a calendar that has since been disconnected.
    let is_queued = tx.caldav_writes(owner)?.iter().any(|(queued, _)| *queued == seq);
    let Some(trouble) = trouble.filter(|_| is_queued) else {
        tx.finish_caldav_write(seq)?;
        let retry_at = (!tx.caldav_writes(owner)?.is_empty()).then_some(now);
        return tx.save_caldav(&CalDavAccount {
            failures: 0,
            last_error: None,
            retry_at,
            ..account
        });
    };
    // It goes to the back, so that one which the server never takes does not hold up the rest.
    tx.defer_caldav_write(seq)?;
    let pause = (FIRST_PAUSE * (1 << account.failures.min(8))).min(HOUR);
    let (failures, last_error) = (account.failures.saturating_add(1), Some(trouble.to_string()));
    tx.save_caldav(&CalDavAccount { failures, last_error, retry_at: Some(now + pause), ..account })
}
