//! The records that a room's members share. Each is listed once, and its readers follow from seats.

use std::collections::HashMap;

use super::{
    Appender, AuditLog,
    schema::{audit_shared as shared, audit_shared_topics as topics},
    topics_of,
};
use crate::{
    store::{Page, Span, driver::prelude::*, prepared::execute},
    wire::{
        error::Result,
        id::{RoomId, Seq},
        record::{Record, Sharing},
    },
};

/// How many shared records a room has from before the cursor `at`.
fn count_before(log: &mut Conn, room: RoomId, at: Seq) -> Result<i64> {
    let earlier = shared::table.filter(shared::room_id.eq(room).and(shared::at.lt(at)));
    Ok(earlier
        .order(shared::at.desc())
        .select(shared::nth)
        .get_result(log)
        .optional()?
        .unwrap_or(0))
}

impl AuditLog {
    /// How many shared records fall within `stays`.
    pub(super) fn shared_total(&mut self, stays: &[Span]) -> Result<i64> {
        let log = &mut self.db.0;
        let within = |Span { room, cursors }: &Span| {
            Ok(count_before(log, *room, cursors.end)? - count_before(log, *room, cursors.start)?)
        };
        stays.iter().map(within).sum()
    }

    /// Enough of the shared records within `stays` to fill `page`: all, or those about `topic`.
    pub(super) fn shared_seqs(
        &mut self,
        stays: &[Span],
        topic: Option<&str>,
        page: Page,
    ) -> Result<Vec<i64>> {
        let log = &mut self.db.0;
        let room = topic.and_then(RoomId::parse);
        if let Some(topic) = topic.filter(|_| room.is_none()) {
            let about = (topics::table
                .filter(topics::topic.eq(topic).and(topics::seq.lt(page.before))))
            .order(topics::seq.desc())
            .select((topics::seq, topics::room_id, topics::at));
            let mut seqs = Vec::new();
            for row in about.load_iter::<(i64, RoomId, Seq)>(log)? {
                let (seq, room, at) = row?;
                if stays.iter().any(|stay| stay.room == room && stay.cursors.contains(&at)) {
                    seqs.push(seq);
                }
                if seqs.len() > page.limit as usize {
                    break;
                }
            }
            return Ok(seqs);
        }

        // `seq` and `at` rise together, so the end of the page is also a cursor.
        let beyond = shared::table.filter(shared::seq.ge(page.before)).order(shared::seq);
        let end = beyond.select(shared::at).get_result(log).optional()?.unwrap_or(Seq::MAX);
        let mut seqs = Vec::new();
        for stay in stays.iter().filter(|stay| room.is_none_or(|room| room == stay.room)) {
            let newest = (shared::table.filter(shared::room_id.eq(stay.room)))
                .filter(
                    shared::at.ge(stay.cursors.start).and(shared::at.lt(stay.cursors.end.min(end))),
                )
                .order(shared::at.desc())
                .limit(page.lookahead());
            seqs.extend(newest.select(shared::seq).load::<i64>(log)?);
        }
        Ok(seqs)
    }
}

impl Appender<'_> {
    /// Lists those of `records` that are shared under their rooms.
    pub(super) fn share<'r>(&mut self, records: impl Iterator<Item = &'r Record>) -> Result<()> {
        let mut counts = HashMap::new();
        for record in records {
            let Some(Sharing { room, at, .. }) = record.sharing else { continue };
            let earlier = counts
                .get(&room)
                .copied()
                .map_or_else(|| count_before(self.conn(), room, at), Ok)?;
            counts.insert(room, earlier + 1);

            let row = (
                shared::seq.eq(record.seq),
                shared::room_id.eq(room),
                shared::at.eq(at),
                shared::nth.eq(earlier + 1),
            );
            execute!(diesel::insert_into(shared::table).values(row), self.conn())?;
            for topic in
                topics_of(record).into_iter().filter(|topic| RoomId::parse(topic).is_none())
            {
                let row = (
                    topics::topic.eq(topic),
                    topics::seq.eq(record.seq),
                    topics::room_id.eq(room),
                    topics::at.eq(at),
                );
                execute!(diesel::insert_into(topics::table).values(row), self.conn())?;
            }
        }
        Ok(())
    }
}
