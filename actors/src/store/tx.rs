//! What a change works with.

use std::ops::{Deref, DerefMut};

use super::{Commit, Db, Errand, batch::Batch, driver::prelude::*, schema::head};
use crate::wire::{
    error::{Code, Error, Result},
    event::{Event, EventKind},
    fact::{Actor, Fact},
    id::{AuditId, BotId, EventId, OwnerId, RoomId, Seq},
    item::{Item, QueueHead, splice},
    record::{Report, Sharing},
    room_fact::RoomFact,
    time::Timestamp,
};

/// A Bot and its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Party {
    pub bot: BotId,
    pub owner: OwnerId,
}

/// One change's view of the open transaction. It sees what earlier changes of the batch wrote.
pub struct Tx<'a> {
    db: &'a mut Db,
    batch: &'a mut Batch,
    /// Whether a refusal would now have something to undo.
    dirty: bool,
}

impl<'a> Tx<'a> {
    pub(super) fn new(db: &'a mut Db, batch: &'a mut Batch) -> Self {
        Self { db, batch, dirty: false }
    }

    /// The time of this transaction.
    pub fn now(&self) -> Timestamp {
        self.batch.now
    }

    /// In a cluster: the last commit before this writer began.
    pub(super) fn opened_at(&self) -> i64 {
        self.batch.opened_at
    }

    /// The next place in the sequence.
    pub fn next_seq(&mut self) -> Seq {
        self.batch.commit.head += 1;
        self.batch.commit.head
    }

    /// Moves the sequence on to at least `seq`.
    pub fn skip_to(&mut self, seq: Seq) {
        self.batch.commit.head = self.batch.commit.head.max(seq);
    }

    /// Puts `data` in the queue of a Bot.
    pub fn emit(&mut self, to: Party, data: &Event<'_>) -> Result<()> {
        self.emit_fields(to, data.kind(), &serde_json::to_string(data)?)
    }

    /// The same for an event whose `fields` are already a JSON object.
    pub fn emit_fields(&mut self, to: Party, kind: EventKind, fields: &str) -> Result<()> {
        let (cursor, created_at) = (self.next_seq(), self.now());
        let head =
            QueueHead { cursor, event_id: EventId::new(created_at), event_type: kind, created_at };
        let item = Item::new(cursor, kind, splice(&head, fields)?).for_bot(to.bot);
        self.publish().events.push((to, item.into()));
        Ok(())
    }

    /// Records a fact about `subject` in the audit log, for `readers` to see.
    pub fn audit(
        &mut self,
        actor: Actor,
        subject: impl Subject,
        readers: &[OwnerId],
        fact: &Fact<'_>,
    ) -> Result<()> {
        self.report(actor, subject, readers, None, fact)
    }

    /// Records a fact for everyone who now sits in `room`, and for `owner`, who acted. The record names only
    /// that owner, so it does not grow with the room.
    pub fn audit_in(
        &mut self,
        room: RoomId,
        (actor, owner): (Actor, Option<OwnerId>),
        subject: impl Subject,
        fact: RoomFact<'_>,
    ) -> Result<()> {
        let seats = owner.map(|owner| self.own_seats(room, owner)).transpose()?;
        let includes_owner = seats.is_some_and(|seats| !seats.is_empty());
        let sharing = Sharing { room, at: self.next_seq(), includes_owner };
        self.report(actor, subject, owner.as_slice(), Some(sharing), &Fact::Room(fact))
    }

    fn report(
        &mut self,
        actor: Actor,
        subject: impl Subject,
        owners: &[OwnerId],
        sharing: Option<Sharing>,
        fact: &Fact<'_>,
    ) -> Result<()> {
        let (ts, actor, subject) = (self.now(), actor.to_string(), subject.id());
        let report = Report { id: AuditId::new(ts), ts, actor, subject, owners, sharing, fact };
        self.publish().concerned.extend(owners);
        serde_json::to_writer(&mut self.batch.reports, &report)?;
        self.batch.reports.push(b'\n');
        Ok(())
    }

    /// Has `errand` started after the commit.
    pub fn send_on(&mut self, errand: Errand) {
        self.publish().errands.push(errand);
    }

    /// Has an owner's listeners look again at what they may read, before they read on.
    pub fn reorient(&mut self, owner: OwnerId) {
        self.publish().reoriented.push(owner);
    }

    /// Tells the timer that no deadline in the store is earlier than `next`.
    pub fn swept_until(&mut self, next: Timestamp) {
        let commit = self.publish();
        (commit.due, commit.swept) = (next, true);
    }

    /// Lets what this change has written commit, although its answer is `refusal`.
    #[must_use = "return the refusal"]
    pub fn keep(&mut self, refusal: Error) -> Error {
        self.dirty = false;
        refusal
    }

    /// Whether the transaction can go on after this change's `refusal`.
    pub(super) fn survive(&self, refusal: Error) -> Result<()> {
        if self.dirty || refusal.code() == Code::InternalError { Err(refusal) } else { Ok(()) }
    }

    /// The connection, for a statement that writes.
    pub(super) fn write(&mut self) -> &mut Conn {
        self.db.recall_afresh();
        self.batch.unsettles = true;
        self.append()
    }

    /// The same for a statement that leaves tokens, owners, Bots, relationships and grants as they are.
    pub(super) fn append(&mut self) -> &mut Conn {
        (self.dirty, self.batch.is_touched) = (true, true);
        &mut self.db.0
    }

    /// The commit, to add to what it will announce.
    pub(super) fn publish(&mut self) -> &mut Commit {
        (self.dirty, self.batch.is_touched) = (true, true);
        &mut self.batch.commit
    }

    /// Tells the timer of a row's deadline.
    pub(super) fn schedule(&mut self, due: Option<Timestamp>) {
        let commit = self.publish();
        commit.due = commit.due.min(due.unwrap_or(Timestamp::NEVER));
    }
}

impl Deref for Tx<'_> {
    type Target = Db;

    fn deref(&self) -> &Db {
        self.db
    }
}

impl DerefMut for Tx<'_> {
    fn deref_mut(&mut self) -> &mut Db {
        self.db
    }
}

/// What an audit record is about: an id, or [`NoSubject`].
pub trait Subject: Copy {
    fn id(&self) -> Option<String>;
}

/// The subject of a record that is about nothing stored.
#[derive(Clone, Copy)]
pub struct NoSubject;

impl Subject for NoSubject {
    fn id(&self) -> Option<String> {
        None
    }
}

impl<T: std::fmt::Display + Copy> Subject for T {
    fn id(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Db {
    /// The end of the sequence.
    pub fn head(&mut self) -> Result<Seq> {
        Ok(head::table.select(head::seq).get_result(&mut self.0)?)
    }
}
