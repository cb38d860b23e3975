//! Carrying the queue of dispatches to another server.
//!
//! A dispatch is made up when it is tried, from what then holds, and its receiver applies a letter
//! once by its id. So trying one twice does no harm, and neither does a crash between try and record.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use serde::de::IgnoredAny;
use tokio::{sync::watch, task::JoinSet};

use super::{ask, residents};
use crate::{
    effects::pip::{letters, rules},
    pip::post,
    policy::{limits::MINUTE, screen},
    runtime::supervision::contain_async,
    services::Services,
    store::{Db, Dispatch, Letter, Tx},
    wire::{
        error::{Code, Error, Result},
        pip::{
            envelope::Envelope,
            federation::{Purpose, Report},
            keys::Custody,
        },
        time::Timestamp,
    },
};

pub const REPORTS: &str = "/v1/federation/reports";

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = MINUTE.saturating_mul(10);

/// Runs a courier for each listed server, and for each that is no longer listed but still awaited.
pub async fn run_all(services: Arc<Services>, queued: watch::Receiver<()>) {
    let awaited = services.store.read(Db::awaited_servers).await.unwrap_or_default();
    let servers: BTreeSet<_> = services.federation.origins().chain(awaited).collect();
    let carry = |server| keep_carrying(services.clone(), server, queued.clone());
    JoinSet::from_iter(servers.into_iter().map(carry)).join_all().await;
}

async fn keep_carrying(services: Arc<Services>, server: String, mut queued: watch::Receiver<()>) {
    loop {
        queued.mark_unchanged();
        let next = contain_async("federation", carry_next(&services, server.clone())).await;
        let next = next.unwrap_or_else(|_| services.clock.now() + MINUTE);
        tokio::select! {
            () = services.clock.sleep_until(next) => {}
            Ok(()) = queued.changed() => {}
        }
    }
}

/// Tries the first dispatch if it is due, and returns when to look again.
async fn carry_next(services: &Arc<Services>, server: String) -> Result<Timestamp> {
    let Some(dispatch) = services.store.read(move |db| db.next_dispatch(&server)).await? else {
        return Ok(Timestamp::NEVER);
    };
    let now = services.clock.now();
    if dispatch.retry_at > now {
        return Ok(dispatch.retry_at);
    }
    let outcome = carry(services, dispatch.clone()).await;
    services.store.commit(move |tx| record(tx, &dispatch, &outcome)).await.map(|()| now)
}

/// Returns the envelope that was taken, if there was one.
async fn carry(services: &Arc<Services>, dispatch: Dispatch) -> Result<Option<Envelope>> {
    let (peer, reader) = (services.federation.peer(&dispatch.server)?, services.clone());
    let read = services.store.read(move |db| {
        let letter = dispatch.letter_id.map(|id| db.get(id)).transpose()?;
        let envelope =
            letter.map(|letter| envelope_for(db, &reader, letter)).transpose()?.flatten();
        let friendship = db.get(dispatch.relationship_id)?;
        Ok((residents::report(db, &friendship)?, envelope))
    });
    let (report, envelope) = read.await?;
    let report =
        Report { envelope: envelope.as_ref().map(serde_json::to_value).transpose()?, ..report };
    ask::<IgnoredAny>(services, (peer, REPORTS), (Purpose::Report, Purpose::Taken), &report)
        .await?;
    Ok(envelope)
}

/// A letter that may still go, stamped afresh if the server holds the key.
fn envelope_for(db: &mut Db, services: &Services, letter: Letter) -> Result<Option<Envelope>> {
    rules::check_reach(db, &letter)?;
    let owner = db.get(letter.sender_owner)?;
    screen::check_unsealed_data(&services.gates.of(db, &owner)?, &letter.payload.0)
        .map_err(|blocked| blocked.refusal("payload"))?;
    let key = db.account_key(letter.sender_owner)?;
    if key.custody == Custody::Device {
        return Ok(letter.envelope);
    }
    post::stamp(services, post::content(db, services, &letter)?, &key).map(Some)
}

fn record(tx: &mut Tx<'_>, dispatch: &Dispatch, outcome: &Result<Option<Envelope>>) -> Result<()> {
    // Another node may have carried it too, around a change of leader.
    if !tx.is_queued(dispatch.seq)? {
        return Ok(());
    }
    let may_pass = |failure: &Error| {
        failure.status() >= 500 || matches!(failure.code(), Code::RateLimited | Code::InvalidTime)
            // Nobody is told that a report has failed, so it outlasts a gap in a list of servers.
            || (failure.code() == Code::ServerNotListed && dispatch.letter_id.is_none())
    };
    match outcome {
        Err(failure) if may_pass(failure) => postpone(tx, dispatch, failure),
        Err(failure) => give_up(tx, dispatch, failure),
        Ok(envelope) => {
            tx.finish_dispatch(dispatch.seq)?;
            let taken = dispatch.letter_id.zip(envelope.as_ref());
            taken.map_or(Ok(()), |(letter, envelope)| letters::arrive(tx, letter, envelope))
        }
    }
}

/// Has `tried` wait, with all that is behind it. Those that have waited long enough fail.
fn postpone(tx: &mut Tx<'_>, tried: &Dispatch, failure: &Error) -> Result<()> {
    let mut retry_at = tx.now() + (FIRST_PAUSE * (1 << tried.failures.min(10))).min(LONGEST_PAUSE);
    for dispatch in tx.dispatches_about(tried.relationship_id)? {
        if dispatch.gives_up_at <= tx.now() {
            give_up(tx, &dispatch, failure)?;
        } else {
            retry_at = retry_at.min(dispatch.gives_up_at);
        }
    }
    tx.retry_dispatches(tried.relationship_id, retry_at, tried.failures + 1)
}

fn give_up(tx: &mut Tx<'_>, dispatch: &Dispatch, failure: &Error) -> Result<()> {
    tx.finish_dispatch(dispatch.seq)?;
    dispatch.letter_id.map_or(Ok(()), |letter| letters::fail(tx, letter, failure.code()))
}
