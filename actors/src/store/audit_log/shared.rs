//! The records that a room's members share. Each is listed once, and its readers follow from seats.

use std::collections::HashMap;

use diesel::prelude::*;

use super::{Appender, AuditLog, schema::audit_shared as shared};
use crate::{
    store::{Page, Span},
    wire::{
        error::Result,
        fact::{Record, Sharing},
        id::{RoomId, Seq},
    },
};

/// How many shared records a room has from before the cursor `at`.
fn count_before(log: &mut SqliteConnection, room: RoomId, at: Seq) -> Result<i64> {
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
        let log = &mut self.0.0;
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
        let log = &mut self.0.0;
        let room = topic.and_then(RoomId::parse);
        if let Some(topic) = topic.filter(|_| room.is_none()) {
            let about =
                shared::table.filter(shared::topic.eq(topic).and(shared::seq.lt(page.before)));
            let about: Vec<(i64, RoomId, Seq)> =
                about.select((shared::seq, shared::room_id, shared::at)).load(log)?;
            let was_there =
                |room, at| stays.iter().any(|stay| stay.room == room && stay.cursors.contains(&at));
            return Ok(about
                .into_iter()
                .filter(|&(_, room, at)| was_there(room, at))
                .map(|(seq, ..)| seq)
                .collect());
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
            let earlier =
                counts.get(&room).copied().map_or_else(|| count_before(self.0, room, at), Ok)?;
            counts.insert(room, earlier + 1);
            let topic =
                record.subject.as_deref().filter(|subject| RoomId::parse(subject).is_none());
            let row = (
                shared::seq.eq(record.seq),
                shared::room_id.eq(room),
                shared::at.eq(at),
                shared::nth.eq(earlier + 1),
                shared::topic.eq(topic.map(str::to_ascii_lowercase)),
            );
            diesel::insert_into(shared::table).values(row).execute(self.0)?;
        }
        Ok(())
    }
}
