//! The logs of rooms. Each event is stored once, however many read it.

use std::ops::Range;

use crate::{
    store::{
        Db, Room, Span, Tx, driver::prelude::*, prepared::execute, schema::room_events as events,
    },
    wire::{
        error::Result,
        event::{Event, EventKind},
        id::{BotId, OwnerId, RoomEventId, RoomId, Seq},
        item::{InboxHead, Item, LogHead, splice},
        time::Timestamp,
    },
};

/// An event in a room's log.
#[derive(Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = events, treat_none_as_default_value = false)]
pub struct RoomEvent {
    pub seq: Seq,
    id: RoomEventId,
    room_id: RoomId,
    kind: EventKind,
    in_inboxes: bool,
    actor_bot: Option<BotId>,
    author: Option<OwnerId>,
    data: String,
    created_at: Timestamp,
}

impl RoomEvent {
    /// As an inbox shows it.
    pub fn item(&self) -> Result<Item> {
        let Self { seq: cursor, id: event_id, kind: event_type, created_at, .. } = *self;
        let head = InboxHead { cursor, event_id, event_type, created_at, event_cursor: cursor };
        Ok(Item::new(cursor, event_type, splice(&head, &self.data)?).by(self.author))
    }

    /// As the room shows it.
    pub fn entry(&self) -> Result<String> {
        let Self { seq: event_cursor, id: event_id, created_at, actor_bot, .. } = *self;
        let head =
            LogHead { event_id, event_cursor, kind: self.kind.in_log(), created_at, actor_bot };
        splice(&head, &self.data)
    }
}

/// Which of a span's events are wanted.
#[derive(Debug, Clone, Copy)]
pub struct Excerpt {
    pub limit: usize,
    /// The last ones, rather than the first.
    pub from_end: bool,
}

impl Excerpt {
    pub fn first(limit: usize) -> Self {
        Self { limit, from_end: false }
    }

    /// Cuts `log` to the limit, and puts it oldest first. Returns whether anything was cut.
    fn cut(self, log: &mut Vec<RoomEvent>) -> bool {
        let excess = log.len().saturating_sub(self.limit);
        log.sort_unstable_by_key(|event| event.seq);
        log.drain(if self.from_end { 0..excess } else { log.len() - excess..log.len() });
        excess > 0
    }
}

impl Db {
    /// The events of `span` that are, or are not, in inboxes, in order from the excerpt's end. The
    /// lines of `hidden` owners are left out.
    pub(super) fn room_events(
        &mut self,
        span: &Span,
        in_inboxes: bool,
        hidden: &[OwnerId],
        Excerpt { limit, from_end }: Excerpt,
    ) -> Result<Vec<RoomEvent>> {
        let Range { start, end } = span.cursors;
        let query = (events::table.filter(events::room_id.eq(span.room)))
            .filter(events::in_inboxes.eq(in_inboxes))
            .filter(events::seq.ge(start).and(events::seq.lt(end)))
            .select(RoomEvent::as_select());
        let rows: Box<dyn Iterator<Item = _>> = if from_end {
            Box::new(query.order(events::seq.desc()).load_iter(&mut self.0)?)
        } else {
            Box::new(query.order(events::seq).load_iter(&mut self.0)?)
        };
        let is_hidden =
            |event: &RoomEvent| event.author.is_some_and(|author| hidden.contains(&author));
        let shown = rows.filter(|row| !row.as_ref().is_ok_and(is_hidden));
        Ok(shown.take(limit).collect::<QueryResult<_>>()?)
    }

    /// How many events of `span` are in inboxes, by type. A type may come more than once.
    pub(super) fn room_event_counts(
        &mut self,
        span: &Span,
        hidden: &[OwnerId],
    ) -> Result<Vec<(EventKind, i64)>> {
        let groups: Vec<(EventKind, Option<OwnerId>, i64)> = (events::table
            .filter(events::room_id.eq(span.room).and(events::in_inboxes.eq(true))))
        .filter(events::seq.ge(span.cursors.start).and(events::seq.lt(span.cursors.end)))
        .group_by((events::kind, events::author))
        .select((events::kind, events::author, diesel::dsl::count_star()))
        .load(&mut self.0)?;
        let shown = groups
            .into_iter()
            .filter(|(_, author, _)| author.is_none_or(|author| !hidden.contains(&author)));
        Ok(shown.map(|(kind, _, count)| (kind, count)).collect())
    }

    /// An excerpt of what `reader` sees of `span`, oldest first, and whether there is more. The
    /// comings and goings of a crowd are in it only `with_traffic`.
    pub fn room_log(
        &mut self,
        span: &Span,
        reader: OwnerId,
        with_traffic: bool,
        excerpt: Excerpt,
    ) -> Result<(Vec<RoomEvent>, bool)> {
        let (hidden, one_more) =
            (self.blocked_by(reader)?, Excerpt { limit: excerpt.limit + 1, ..excerpt });
        let mut log = self.room_events(span, true, &hidden, one_more)?;
        if with_traffic {
            log.extend(self.room_events(span, false, &hidden, one_more)?);
        }
        let has_more = excerpt.cut(&mut log);
        Ok((log, has_more))
    }

    /// The cursors of the changes of lead that show the names of `bot`.
    pub(super) fn lead_changes_naming(&mut self, room: RoomId, bot: BotId) -> Result<Vec<Seq>> {
        let changes = events::room_id.eq(room).and(events::kind.eq(EventKind::RoomLeadChanged));
        let naming = events::table.filter(changes).filter(events::data.like(format!("%{bot}%")));
        Ok(naming.select(events::seq).load(&mut self.0)?)
    }

    /// The cursor and time of a room's latest event.
    pub fn last_room_event(&mut self, room: RoomId) -> Result<Option<(Seq, Timestamp)>> {
        let mut latest = None;
        for in_inboxes in [true, false] {
            let own = events::room_id.eq(room).and(events::in_inboxes.eq(in_inboxes));
            let last = events::table.filter(own).order(events::seq.desc());
            let last = last.select((events::seq, events::created_at)).get_result(&mut self.0);
            latest = latest.max(last.optional()?);
        }
        Ok(latest)
    }
}

impl Tx<'_> {
    /// Appends to the log of `room`, and returns the event's cursor. `by` is the Bot that acted,
    /// and `author` the owner of a line.
    pub fn emit_in(
        &mut self,
        room: &Room,
        by: Option<BotId>,
        author: Option<OwnerId>,
        data: &Event<'_>,
    ) -> Result<Seq> {
        let kind = data.kind();
        let is_traffic = matches!(kind, EventKind::RoomJoined | EventKind::RoomLeft);
        let event = RoomEvent {
            seq: self.next_seq(),
            id: RoomEventId::new(self.now()),
            room_id: room.id,
            kind,
            in_inboxes: !(is_traffic && room.is_crowd()),
            actor_bot: by,
            author,
            data: serde_json::to_string(data)?,
            created_at: self.now(),
        };
        execute!(diesel::insert_into(events::table).values(&event), self.append())?;
        let item = event.in_inboxes.then(|| event.item()).transpose()?;
        self.publish().room_events.push((room.id, item.map(Into::into)));
        Ok(event.seq)
    }

    /// Deletes up to `limit` events of a room that closed before `cutoff`. Returns whether there
    /// was such a room.
    pub fn prune_room_log(&mut self, cutoff: Timestamp, limit: u32) -> Result<bool> {
        let Some(room) = self.room_to_prune(cutoff)? else { return Ok(false) };
        let own = events::table.filter(events::room_id.eq(room.id));
        let doomed: Vec<Seq> = own.select(events::seq).limit(limit.into()).load(&mut self.0)?;
        self.delete_room_events(&doomed)?;
        if doomed.len() < limit as usize {
            self.update(&Room { prune_from: None, ..room })?;
        }
        Ok(true)
    }

    pub(super) fn delete_room_events(&mut self, cursors: &[Seq]) -> Result<()> {
        for cursor in cursors {
            diesel::delete(events::table.find(cursor)).execute(self.write())?;
        }
        Ok(())
    }
}
