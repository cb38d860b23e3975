//! Checking an export of an owner's audit records, with no server.

use std::collections::BTreeMap;

use botsocial_actors::{
    Checkpoint, Fields, OwnerId, PageStatement, PublicKey, Seq, Signed, canonical_digest,
    chained_digest, parse_signed_json,
};
use serde::Deserialize;
use serde_json::{Deserializer, Value, value::RawValue};

/// All of an owner's audit records, as their server signed them at one time.
#[derive(Debug)]
pub struct AuditExport {
    /// Whose they are.
    pub owner_id: OwnerId,
    /// Where the server's chain ended.
    pub checkpoint: Checkpoint,
    /// The hash of each record, by its `seq`.
    pub hashes: BTreeMap<Seq, String>,
}

/// Why an export is not to be believed. Pages count from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ExportFault {
    #[error("page {0} is not a page of an audit export: {1}")]
    Malformed(usize, String),
    #[error("page {0} was not signed with this key, or its statement has been changed")]
    Unsigned(usize),
    #[error("record {0} has been changed")]
    Changed(Seq),
    #[error("records of page {0} have been added, removed or reordered")]
    Incomplete(usize),
    #[error("page {0} is missing or out of place")]
    MissingPage(usize),
    #[error("the server said that its own chain was broken")]
    BrokenChain,
    #[error("the two exports are of different owners")]
    OtherOwner,
    #[error("the server has dropped or rewritten record {0} since the earlier export")]
    Rewritten(Seq),
}

#[derive(Deserialize)]
struct Page {
    events: Vec<Link>,
    proof: Signed<PageStatement>,
}

#[derive(Deserialize)]
struct Link {
    prev_hash: String,
    hash: String,
    #[serde(flatten)]
    record: Fields,
}

impl AuditExport {
    /// Reads `pages`, the answers of `/v1/audit-events/export` from the newest on, and checks them
    /// against the platform's `key`.
    pub fn verify(pages: &str, key: &PublicKey) -> Result<Self, ExportFault> {
        let pages = Deserializer::from_str(pages.trim_start_matches('\u{feff}')).into_iter();
        let (mut export, mut expected, mut count) = (None::<Self>, None, 0);
        for page in pages {
            count += 1;
            let Page { events, proof } =
                parse(page).map_err(|why| ExportFault::Malformed(count, why))?;
            let said = proof.by(key).ok_or(ExportFault::Unsigned(count))?;
            if said.before != expected || (count > 1 && expected.is_none()) {
                return Err(ExportFault::MissingPage(count));
            }
            let hashes = check(events, &said, count)?;
            let PageStatement { owner_id, checkpoint, next_before, .. } = said;
            let whole =
                export.get_or_insert(Self { owner_id, checkpoint, hashes: BTreeMap::new() });
            if whole.owner_id != owner_id {
                return Err(ExportFault::MissingPage(count));
            }
            whole.hashes.extend(hashes);
            expected = next_before;
        }
        export.filter(|_| expected.is_none()).ok_or(ExportFault::MissingPage(count + 1))
    }

    /// Checks that it has every record of an `earlier` export, unchanged. Each hash stands for the
    /// server's whole chain before it, so this shows a rewrite even by someone with the server's key.
    pub fn extends(&self, earlier: &Self) -> Result<(), ExportFault> {
        if self.owner_id != earlier.owner_id {
            return Err(ExportFault::OtherOwner);
        }
        let (now, then) = (&self.checkpoint, &earlier.checkpoint);
        let is_cut = now.seq < then.seq || (now.seq == then.seq && now.hash != then.hash);
        let lost = earlier.hashes.iter().find(|(seq, hash)| self.hashes.get(seq) != Some(hash));
        let first = lost.map(|(seq, _)| *seq).or(is_cut.then_some(then.seq));
        first.map_or(Ok(()), |seq| Err(ExportFault::Rewritten(seq)))
    }
}

/// A repeated name is refused, since another reader might take the one that was not hashed.
fn parse(page: serde_json::Result<&RawValue>) -> Result<Page, String> {
    let page = page.map_err(|cause| cause.to_string())?;
    let page =
        parse_signed_json(page.get().as_bytes()).map_err(|cause| cause.message().to_owned())?;
    serde_json::from_value(page).map_err(|cause| cause.to_string())
}

/// The `seq` and hash of each of `events`, if they are what was `said`.
fn check(
    events: Vec<Link>,
    said: &PageStatement,
    page: usize,
) -> Result<Vec<(Seq, String)>, ExportFault> {
    if !said.chain_ok {
        return Err(ExportFault::BrokenChain);
    }
    let hashes: Vec<_> = events.iter().map(|link| &link.hash).collect();
    if !canonical_digest(&hashes).is_ok_and(|digest| digest == said.digest) {
        return Err(ExportFault::Incomplete(page));
    }
    let sound = |Link { prev_hash, hash, record }| {
        let seq = record.get("seq").and_then(Value::as_i64).unwrap_or(0);
        let holds = chained_digest(&prev_hash, &record).is_ok_and(|due| due == hash);
        if holds { Ok((seq, hash)) } else { Err(ExportFault::Changed(seq)) }
    };
    events.into_iter().map(sound).collect()
}
