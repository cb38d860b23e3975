//! What only a cluster keeps: its log of commits, nodes, leases, ledgers and the bytes of attachments.
//!
//! Times here are by the database's clock, which all nodes share. What returns diesel's own result is
//! for a [`Side`](crate::store::Side).

use diesel::{
    dsl::{exists, not},
    sql_types::BigInt,
};

use crate::{
    runtime::lease::Lease,
    store::{Db, Tx, driver::prelude::*, prepared::execute, schema::attachments, shared_schema::*},
    wire::{
        error::{Error, Result},
        id::{AttachmentId, Seq},
    },
};

/// How many rows of the log are read at a time.
pub const COMMITS_AT_ONCE: u8 = 32;

/// A node that has been silent for this many milliseconds has lost its leases.
const LEASE_MS: i64 = 4_000;

/// How long a commit stays in the log.
const LOGGED_MS: i64 = 60_000;

/// How long a living node may keep a ledger from the others, in case it has lost track of it.
const HELD_MS: i64 = 30_000;

/// How long an upload may take from its bytes to its row.
const UPLOAD_MS: i64 = 3_600_000;

define_sql_function!(fn clock_ms(later: BigInt) -> BigInt);

/// The row that orders a cluster's writers.
#[derive(Queryable, Selectable)]
#[diesel(table_name = head)]
pub(in crate::store) struct SharedHead {
    pub seq: Seq,
    pub last_commit: i64,
    /// The last commit that was not only appends.
    pub last_unsettling: i64,
    /// A writer that began before this commit has an old master key.
    pub barred_before: i64,
}

impl Db {
    pub(in crate::store) fn shared_head(&mut self) -> QueryResult<SharedHead> {
        head::table.select(SharedHead::as_select()).get_result(&mut self.0)
    }

    pub(in crate::store) fn log_commit(
        &mut self,
        number: i64,
        seq: Seq,
        unsettles: bool,
        body: &[u8],
    ) -> Result<()> {
        let row = (commits::number.eq(number), commits::body.eq(body));
        execute!(diesel::insert_into(commits::table).values(row), &mut self.0)?;
        let (head, end) =
            (diesel::update(head::table), (head::seq.eq(seq), head::last_commit.eq(number)));
        if unsettles {
            execute!(head.set((end, head::last_unsettling.eq(number))), &mut self.0)?;
        } else {
            execute!(head.set(end), &mut self.0)?;
        }
        Ok(())
    }

    pub(in crate::store) fn commits_after(
        &mut self,
        since: i64,
    ) -> QueryResult<Vec<(i64, Vec<u8>)>> {
        let later = commits::table.filter(commits::number.gt(since)).order(commits::number);
        later
            .select((commits::number, commits::body))
            .limit(COMMITS_AT_ONCE.into())
            .load(&mut self.0)
    }

    /// What tells this cluster from any other on the same NATS. The first to ask names it.
    pub fn cluster_name(&mut self, proposed: i64) -> QueryResult<i64> {
        let unnamed = head::table.filter(head::cluster.is_null());
        diesel::update(unnamed).set(head::cluster.eq(proposed)).execute(&mut self.0)?;
        head::table.select(head::cluster.assume_not_null()).get_result(&mut self.0)
    }

    /// Says that `node`, which began at the commit `opened_at`, still runs. It keeps its leases only if
    /// it `is_reachable`, and may write.
    pub fn sign_in(&mut self, node: i64, opened_at: i64, is_reachable: bool) -> QueryResult<()> {
        let takes_calls = is_reachable && self.shared_head()?.barred_before <= opened_at;
        let state = (nodes::lives_until.eq(clock_ms(LEASE_MS)), nodes::takes_calls.eq(takes_calls));
        let upsert = diesel::insert_into(nodes::table).values((nodes::id.eq(node), state));
        execute!(upsert.on_conflict(nodes::id).do_update().set(state), &mut self.0)
    }

    pub fn sign_out(&mut self, node: i64) -> QueryResult<()> {
        execute!(diesel::delete(nodes::table.find(node)), &mut self.0)
    }

    pub fn running_nodes(&mut self) -> QueryResult<i64> {
        nodes::table.filter(nodes::lives_until.gt(clock_ms(0))).count().get_result(&mut self.0)
    }

    /// The nodes that may hold leases.
    pub fn live_nodes(&mut self) -> QueryResult<Vec<i64>> {
        let live = nodes::table.filter(nodes::lives_until.gt(clock_ms(0)).and(nodes::takes_calls));
        live.select(nodes::id).load(&mut self.0)
    }

    /// The lease of each partition, in order.
    pub fn leases(&mut self) -> QueryResult<Vec<Lease>> {
        let rows = leases::table.order(leases::partition).load(&mut self.0)?.into_iter();
        Ok(rows.map(|(partition, node, fence)| Lease { partition, node, fence }).collect())
    }

    /// Deletes what no node needs any more. The last commit stays, so that a gap before it shows.
    pub fn tidy_cluster(&mut self) -> QueryResult<()> {
        let (db, long_ago) = (&mut self.0, clock_ms(-LOGGED_MS));
        let last: i64 = head::table.select(head::last_commit).get_result(db)?;
        let recent = commits::table.filter(commits::at.ge(long_ago)).order(commits::number);
        let kept = recent.select(commits::number).get_result(db).optional()?.unwrap_or(last);
        diesel::delete(commits::table.filter(commits::number.lt(kept))).execute(db)?;
        diesel::delete(nodes::table.filter(nodes::lives_until.lt(long_ago))).execute(db)?;
        let lapsed = ledgers::kept_until.lt(long_ago).and(ledgers::held_until.lt(long_ago));
        diesel::delete(ledgers::table.filter(lapsed)).execute(db).map(drop)
    }

    /// Takes a ledger for `node`, unless another that lives has it. Returns what it holds, if anything.
    pub fn take_ledger(&mut self, key: &[u8], node: i64) -> QueryResult<Option<Vec<u8>>> {
        let until = ledgers::kept_until.eq(clock_ms(0));
        let blank = (ledgers::key.eq(key), ledgers::body.eq(Vec::<u8>::new()), until);
        execute!(
            diesel::insert_into(ledgers::table).values(blank).on_conflict_do_nothing(),
            &mut self.0
        )?;
        let others = nodes::id.ne(node).and(nodes::lives_until.gt(clock_ms(0)));
        let holder = nodes::table.filter(others.and(nodes::id.nullable().eq(ledgers::holder)));
        let is_free = not(exists(holder)).or(ledgers::held_until.lt(clock_ms(0)));
        let taken = (ledgers::holder.eq(node), ledgers::held_until.eq(clock_ms(HELD_MS)));
        let ledger = ledgers::table.find(key);
        execute!(diesel::update(ledger.filter(is_free)).set(taken), &mut self.0)?;
        ledger
            .filter(ledgers::holder.eq(node))
            .select(ledgers::body)
            .get_result(&mut self.0)
            .optional()
    }

    /// Gives a ledger back, to be kept for `milliseconds`.
    pub fn return_ledger(
        &mut self,
        key: &[u8],
        node: i64,
        body: &[u8],
        milliseconds: i64,
    ) -> QueryResult<()> {
        let until = ledgers::kept_until.eq(clock_ms(milliseconds));
        let held = diesel::update(ledgers::table.find(key).filter(ledgers::holder.eq(node)));
        execute!(
            held.set((ledgers::holder.eq(None::<i64>), ledgers::body.eq(body), until)),
            &mut self.0
        )
    }

    pub fn put_bytes(&mut self, id: AttachmentId, sealed: &[u8]) -> QueryResult<()> {
        let insert =
            diesel::insert_into(bytes::table).values((bytes::id.eq(id), bytes::sealed.eq(sealed)));
        let again = bytes::sealed.eq(diesel::upsert::excluded(bytes::sealed));
        execute!(insert.on_conflict(bytes::id).do_update().set(again), &mut self.0)
    }

    pub fn bytes_of(&mut self, id: AttachmentId) -> QueryResult<Option<Vec<u8>>> {
        bytes::table.find(id).select(bytes::sealed).get_result(&mut self.0).optional()
    }

    pub fn delete_bytes(&mut self, id: AttachmentId) -> QueryResult<()> {
        execute!(diesel::delete(bytes::table.find(id)), &mut self.0)
    }

    /// Deletes the bytes that a crash left with no row.
    pub fn sweep_bytes(&mut self) -> QueryResult<()> {
        let unclaimed = not(exists(attachments::table.filter(attachments::id.eq(bytes::id))));
        let orphans = bytes::table.filter(bytes::at.lt(clock_ms(-UPLOAD_MS)).and(unclaimed));
        diesel::delete(orphans).execute(&mut self.0).map(drop)
    }

    /// The attachments that have a row and no bytes.
    pub fn attachments_without_bytes(&mut self) -> QueryResult<Vec<String>> {
        let empty = not(exists(bytes::table.filter(bytes::id.eq(attachments::id))));
        attachments::table
            .filter(empty)
            .select(attachments::id)
            .order(attachments::id)
            .load(&mut self.0)
    }
}

impl Tx<'_> {
    /// Fails as stale if the partition has changed hands since `lease` was given.
    pub(in crate::store) fn confirm_lease(&mut self, lease: Lease) -> Result<()> {
        let fence = leases::table.find(lease.partition).select(leases::fence);
        let read = |db: &mut Db| Ok(fence.get_result(&mut db.0)?);
        let fence = self.recalled(|known| &mut known.fences, lease.partition, read)?;
        if fence == lease.fence { Ok(()) } else { Err(Error::stale()) }
    }

    /// Stops every writer that began before this one, such as that of a frozen node, from writing again.
    pub fn bar_earlier_writers(&mut self) -> Result<()> {
        if !self.0.is_sqlite() {
            let bar = head::barred_before.eq(self.opened_at());
            diesel::update(head::table).set(bar).execute(self.write())?;
        }
        Ok(())
    }

    /// Gives `partitions` to `node`. No write under their old leases commits after this.
    pub fn lease(&mut self, partitions: &[i32], node: i64) -> Result<()> {
        let terms = (leases::node.eq(node), leases::fence.eq(self.next_seq()));
        let moved = leases::table.filter(leases::partition.eq_any(partitions));
        diesel::update(moved).set(terms).execute(self.write())?;
        self.publish().leases = Some(self.leases()?);
        Ok(())
    }
}
