//! The signed end of the chain.
//!
//! Each append leaves a checkpoint in the log, and then a copy in the main database. New records
//! follow the later of the two, and never what the log happens to hold. So whatever was done to the
//! log goes on showing, and no later checkpoint covers it up.

use super::chain::{Integrity, Tip, Walk};
use crate::{
    custody::PlatformKey,
    store::{Db, Location, NoSubject, Tx, audit_log::AuditLog},
    wire::{
        audit::{Checkpoint, Signed},
        error::Result,
        fact::{Actor, Fact},
        key::PublicKey,
    },
};

/// The later of the log's checkpoint and the `copy`, of those that `key` signed.
pub fn latest(
    log: &mut AuditLog,
    copy: Option<String>,
    key: &PublicKey,
) -> Result<Option<Checkpoint>> {
    let stored = [copy, log.checkpoint()?].into_iter().flatten();
    let signed = stored.filter_map(|json| serde_json::from_str::<Signed<Checkpoint>>(&json).ok());
    Ok(signed.filter_map(|signed| signed.by(key)).max_by_key(|checkpoint| checkpoint.seq))
}

/// A checkpoint as it is stored.
pub(super) fn sign(key: &PlatformKey, checkpoint: &Checkpoint) -> Result<String> {
    Ok(serde_json::to_string(&key.vouch(checkpoint)?)?)
}

/// Signs the log as it stands. If that is not how it was last signed, a record says so.
pub fn accept(tx: &mut Tx<'_>, log: &Location, key: &PlatformKey) -> Result<()> {
    let mut log = AuditLog::open(log)?;
    let last = latest(&mut log, tx.audit_checkpoint()?, &key.public())?;
    let Tip { seq, hash } = Tip::of(&mut log)?;
    if last.as_ref().map_or(seq > 0, |last| last.hash != hash) {
        let fact = Fact::AuditAccepted { records: seq, signed_records: last.map(|last| last.seq) };
        tx.audit(Actor::Operator, NoSubject, &[], &fact)?;
    }
    let cursor = log.outbox_seq()?;
    let signed = sign(key, &Checkpoint { seq, hash, cursor, ts: tx.now() })?;
    log.append(|appender| appender.extend(Vec::new(), cursor, &signed))?;
    tx.keep_audit_checkpoint(&signed)
}

/// What a check of a log's files found.
#[derive(Debug)]
pub struct Verdict {
    /// Where the chain must end.
    pub checkpoint: Checkpoint,
    /// Whether it does, with every link sound.
    pub integrity: Integrity,
    /// When the log was signed as it stood. Changes from before then do not show.
    pub accepted_at: Vec<String>,
}

/// Checks the whole chain, beside any server that is adding to it. `progress` hears how many
/// records are done, and of how many. There is no verdict on a log that `key` has not signed.
pub fn verify(
    (database, log): (&Location, &Location),
    key: &PublicKey,
    mut progress: impl FnMut(i64, i64),
) -> Result<Option<Verdict>> {
    // Read first, so that it is not ahead of the snapshot.
    let copy = Db::for_reading(database)?.audit_checkpoint()?;
    AuditLog::for_reading(log)?.reading(|log| {
        let Some(checkpoint) = latest(log, copy, key)? else { return Ok(None) };
        let mut walk = Walk::default();
        loop {
            if let Some(integrity) = walk.go_on(log, &checkpoint, 4_096)? {
                let accepted_at = log.times_of("platform.audit_accepted")?;
                return Ok(Some(Verdict { checkpoint, integrity, accepted_at }));
            }
            progress(walk.tip.seq, checkpoint.seq);
        }
    })
}
