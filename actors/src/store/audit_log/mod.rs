//! The append-only audit log: a file of its own beside SQLite, or tables in PostgreSQL.

mod listings;
mod schema;
mod shared;
mod watch;

use std::collections::{HashMap, HashSet};

pub use self::listings::Listings;
use self::{
    schema::{
        audit_events as records, audit_postings as postings, audit_progress as progress,
        audit_totals as totals,
    },
    watch::Marks,
};
use super::{
    Db, Location, Page, Paged,
    connection::{Access, transaction},
    location::Purpose,
    prepared::{execute, insert_all},
};
use crate::{
    store::{Span, driver::prelude::*},
    wire::{
        canonical,
        error::Result,
        id::{OwnerId, Seq, is_id},
        record::{Chained, Record},
    },
};

/// The topic under which all of an owner's records are listed.
const EVERYTHING: &str = "";

/// The one connection to the log.
pub struct AuditLog {
    db: Db,
    place: Location,
    marks: Marks,
    has_foreign_write: bool,
}

impl AsMut<Db> for AuditLog {
    fn as_mut(&mut self) -> &mut Db {
        &mut self.db
    }
}

/// The log, while it is locked for appending.
pub struct Appender<'a>(pub &'a mut AuditLog);

/// A record as it is stored. Whoever can write the file may have put anything here.
#[derive(Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = records, treat_none_as_default_value = false)]
pub struct StoredRecord {
    pub seq: i64,
    id: String,
    ts: String,
    actor: String,
    action: String,
    subject: Option<String>,
    owners: String,
    data: String,
    prev_hash: String,
    hash: String,
}

impl StoredRecord {
    /// The record, unless its JSON columns have been damaged.
    pub fn parse(self) -> Option<Chained> {
        let Self { seq, id, ts, actor, action, subject, owners, data, prev_hash, hash } = self;
        let (owners, data) =
            (serde_json::from_str(&owners).ok()?, canonical::unambiguous(data).ok()?);
        let record = Record { seq, id, ts, actor, action, subject, owners, data, sharing: None };
        Some(Chained { record, prev_hash, hash })
    }

    fn new(Chained { record, prev_hash, hash }: Chained) -> Result<Self> {
        let Record { seq, id, ts, actor, action, subject, owners, data, .. } = record;
        let (owners, data) = (serde_json::to_string(&owners)?, Box::<str>::from(data).into());
        Ok(Self { seq, id, ts, actor, action, subject, owners, data, prev_hash, hash })
    }
}

impl AuditLog {
    /// Opens a log that is up to date.
    pub fn open(place: &Location) -> Result<Self> {
        Self::on(Db::open(place, Purpose::Auditing)?, place)
    }

    /// Opens a log only to read it.
    pub fn for_reading(place: &Location) -> Result<Self> {
        Self::on(Db::for_reading(place)?, place)
    }

    fn on(mut db: Db, place: &Location) -> Result<Self> {
        let marks = Marks::of(&mut db, place)?;
        Ok(Self { db, place: place.clone(), marks, has_foreign_write: false })
    }

    /// Runs `work` on one snapshot.
    pub fn reading<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        transaction(self, Access::Read, work)
    }

    /// The last row of the outbox that has been appended.
    pub fn outbox_seq(&mut self) -> Result<Seq> {
        Ok(progress::table.select(progress::outbox_seq).get_result(&mut self.db.0)?)
    }

    /// The checkpoint that the last append left, unless someone has changed it.
    pub fn checkpoint(&mut self) -> Result<Option<String>> {
        let checkpoint = progress::table.select(progress::checkpoint).get_result(&mut self.db.0);
        Ok(checkpoint.optional()?.flatten())
    }

    /// The `seq` and `hash` of the last record.
    pub fn tip(&mut self) -> Result<Option<(i64, String)>> {
        let last = records::table.select((records::seq, records::hash)).order(records::seq.desc());
        Ok(last.get_result(&mut self.db.0).optional()?)
    }

    /// The time of each record of `action`. It reads the whole log.
    pub fn times_of(&mut self, action: &str) -> Result<Vec<String>> {
        let found = records::table.filter(records::action.eq(action)).order(records::seq);
        Ok(found.select(records::ts).load(&mut self.db.0)?)
    }

    /// Runs `work` under the write lock, and commits it.
    pub fn append<T>(&mut self, work: impl FnOnce(Appender<'_>) -> Result<T>) -> Result<T> {
        self.writing(|log| {
            transaction(log, Access::Lock("audit_progress"), |log| work(Appender(log)))
        })
    }

    /// Up to `limit` records after `since`, in order.
    pub fn records_after(&mut self, since: i64, limit: u32) -> Result<Vec<StoredRecord>> {
        let later = records::table.filter(records::seq.gt(since)).order(records::seq);
        Ok(later.limit(limit.into()).select(StoredRecord::as_select()).load(&mut self.db.0)?)
    }

    /// How many records an owner with these `stays` in rooms may read.
    pub fn total_of(&mut self, owner: OwnerId, stays: &[Span]) -> Result<i64> {
        let total = totals::table.find(owner).select(totals::records);
        let own: Option<i64> = total.get_result(&mut self.db.0).optional()?;
        Ok(own.unwrap_or(0) + self.shared_total(stays)?)
    }

    /// A page of the records that an owner may read: all, or those that mention the id `topic`.
    pub fn records_of(
        &mut self,
        owner: OwnerId,
        stays: &[Span],
        topic: Option<&str>,
        page: Page,
    ) -> Result<Paged<Chained>> {
        let topic = topic.map(str::to_ascii_lowercase);
        let shared = self.shared_seqs(stays, topic.as_deref(), page)?;
        let topic = topic.as_deref().unwrap_or(EVERYTHING);
        let listed = postings::table
            .filter(postings::owner_id.eq(owner).and(postings::topic.eq(topic)))
            .filter(postings::first.lt(page.before))
            .order(postings::first.desc())
            .select((postings::first, postings::seqs));
        let mut seqs: Vec<i64> = Vec::new();
        for posting in listed.load_iter::<(i64, String)>(&mut self.db.0)? {
            // The check of the chain finds a row that is damaged. No row may steer a page past others.
            let (first, posting) = posting?;
            let posting: Vec<i64> = serde_json::from_str(&posting).unwrap_or_default();
            seqs.extend(posting.into_iter().filter(|seq| (first..page.before).contains(seq)));
            if seqs.len() > page.limit as usize {
                break;
            }
        }
        let Paged { rows: seqs, next_before } = page.of([&seqs[..], &shared].concat(), |seq| *seq);
        let mut rows = Vec::with_capacity(seqs.len());
        for seq in seqs {
            let record = records::table.find(seq).select(StoredRecord::as_select());
            rows.extend(
                record.get_result(&mut self.db.0).optional()?.and_then(StoredRecord::parse),
            );
        }
        let (owner, shared) = (owner.to_string(), HashSet::<i64>::from_iter(shared));
        rows.retain(|Chained { record, .. }| {
            record.owners.contains(&owner) || shared.contains(&record.seq)
        });
        Ok(Paged { rows, next_before })
    }
}

/// The subject of `record` and every id in its data, in lowercase.
fn topics_of(record: &Record) -> Vec<String> {
    // An id holds nothing that JSON escapes, so each stands between two quotes.
    let (data, mut start) = (record.data.get(), 0);
    let quoted = memchr::memchr_iter(b'"', data.as_bytes())
        .map(|end| &data[std::mem::replace(&mut start, end + 1)..end]);
    let ids = quoted.filter(|text| is_id(text)).chain(record.subject.as_deref());
    let mut topics: Vec<_> = ids.map(str::to_ascii_lowercase).collect();
    topics.sort_unstable();
    topics.dedup();
    topics
}

impl Appender<'_> {
    /// Appends `chain`, which holds the outbox up to its row `outbox_seq` and ends at `checkpoint`.
    pub fn extend(mut self, chain: Vec<Chained>, outbox_seq: Seq, checkpoint: &str) -> Result<()> {
        self.index(&chain)?;
        self.share(chain.iter().map(|chained| &chained.record))?;
        let rows = chain.into_iter().map(StoredRecord::new).collect::<Result<_>>()?;
        insert_all!(records::table, rows, self.conn())?;
        let end = (progress::outbox_seq.eq(outbox_seq), progress::checkpoint.eq(checkpoint));
        execute!(diesel::update(progress::table).set(end), self.conn())?;
        Ok(())
    }

    fn conn(&mut self) -> &mut Conn {
        &mut self.0.db.0
    }

    fn index(&mut self, chain: &[Chained]) -> Result<()> {
        let is_private =
            |record: &&Record| !record.sharing.is_some_and(|sharing| sharing.includes_owner);
        let private = chain.iter().map(|chained| &chained.record).filter(is_private);
        let private: Vec<_> = private.map(|record| (record, topics_of(record))).collect();
        let mut listed: HashMap<(&str, &str), Vec<i64>> = HashMap::with_capacity(chain.len());
        for (record, topics) in &private {
            for topic in topics.iter().map(String::as_str).chain([EVERYTHING]) {
                for owner in &record.owners {
                    listed.entry((topic, owner)).or_default().push(record.seq);
                }
            }
        }
        // In the order of the table, each row finds its page where the last one left it.
        let mut rows = Vec::from_iter(listed);
        rows.sort_unstable_by_key(|(key, _)| *key);
        let mut postings = Vec::with_capacity(rows.len());
        for ((topic, owner), seqs) in rows {
            postings.push((
                postings::owner_id.eq(owner),
                postings::topic.eq(topic),
                postings::first.eq(seqs[0]),
                postings::seqs.eq(serde_json::to_string(&seqs)?),
            ));
            if topic == EVERYTHING {
                self.count(owner, seqs.len().try_into().unwrap_or(i64::MAX))?;
            }
        }
        Ok(insert_all!(postings::table, postings, self.conn())?)
    }

    fn count(&mut self, owner: &str, more: i64) -> Result<()> {
        let add = diesel::insert_into(totals::table)
            .values((totals::owner_id.eq(owner), totals::records.eq(more)))
            .on_conflict(totals::owner_id)
            .do_update()
            .set(totals::records.eq(totals::records + more));
        execute!(add, self.conn())?;
        Ok(())
    }
}
