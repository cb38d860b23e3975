//! What a change works with, and what a commit publishes.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use diesel::prelude::*;

use super::{
    Db, Token,
    lists::List,
    prepared::execute,
    schema::{audit_outbox, events, head},
};
use crate::wire::{
    error::{Code, Error, Result},
    event::Event,
    fact::{Actor, Fact, Report, Sharing},
    id::{AttachmentId, AuditId, BotId, EventId, OwnerId, RoomId, Seq},
    item::{Item, QueueItem},
    room_fact::RoomFact,
    time::Timestamp,
};

/// A Bot and its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Party {
    pub bot: BotId,
    pub owner: OwnerId,
}

/// What one transaction made durable.
#[derive(Debug)]
pub struct Commit {
    /// The end of the sequence. Every event up to it is now readable.
    pub head: Seq,
    /// The new events in order, each with its Bot.
    pub events: Vec<(Party, Arc<Item>)>,
    /// The new events of rooms in order, each as inboxes get it, if they do.
    pub room_events: Vec<(RoomId, Option<Arc<Item>>)>,
    /// The owners whose seats or blocks changed, and with them what they may read.
    pub reoriented: Vec<OwnerId>,
    /// The owners whom its audit records name, perhaps more than once.
    pub concerned: Vec<OwnerId>,
    /// The work outside the store that it calls for.
    pub errands: Vec<Errand>,
    /// The tokens that stopped working.
    pub revoked: Vec<Token>,
    /// Whether the audit outbox grew.
    pub audited: bool,
    /// The earliest of the new deadlines.
    pub due: Timestamp,
    /// Whether `due` is also the earliest of the old ones.
    pub swept: bool,
}

/// Work outside the store, to be started once a change is on disk.
#[derive(Debug, Clone, Copy)]
pub enum Errand {
    /// Look again at this Bot's webhook.
    Push(BotId),
    /// Delete the bytes of a file.
    Discard(AttachmentId),
    /// Make the writes that wait for `CalDAV` calendars.
    WriteCalendars,
    /// Carry what waits for other servers.
    Dispatch,
}

/// The state that the changes of one transaction share.
pub(super) struct Batch {
    now: Timestamp,
    began_at: Seq,
    reports: Vec<u8>,
    commit: Commit,
}

impl Batch {
    pub fn begin(db: &mut Db, now: Timestamp) -> Result<Self> {
        let head = db.head()?;
        if db.1.standing.is_none() {
            db.recall_afresh();
        }
        let (events, room_events, reoriented, concerned, errands, revoked, audited, swept) =
            Default::default();
        let commit = Commit {
            head,
            events,
            room_events,
            reoriented,
            concerned,
            errands,
            revoked,
            audited,
            due: Timestamp::NEVER,
            swept,
        };
        Ok(Self { now, began_at: head, reports: Vec::new(), commit })
    }

    /// Writes what the changes appended.
    pub fn finish(self, db: &mut Db) -> Result<Commit> {
        let Self { now, began_at, reports, mut commit } = self;
        for (to, item) in &commit.events {
            let row = (
                events::seq.eq(item.cursor),
                events::bot_id.eq(to.bot),
                events::kind.eq(item.kind),
                events::item.eq(&item.json),
                events::created_at.eq(now),
            );
            execute!(diesel::insert_into(events::table).values(row), &mut db.0)?;
            db.enlist(List::Inbox(to.bot), item.cursor)?;
        }
        if !reports.is_empty() {
            commit.head += 1;
            commit.audited = true;
            let reports = String::from_utf8(reports).map_err(Error::internal)?;
            let row = (audit_outbox::seq.eq(commit.head), audit_outbox::records.eq(reports));
            execute!(diesel::insert_into(audit_outbox::table).values(row), &mut db.0)?;
        }
        if commit.head != began_at {
            execute!(diesel::update(head::table).set(head::seq.eq(commit.head)), &mut db.0)?;
        }
        Ok(commit)
    }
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
        let (seq, created_at, kind) = (self.next_seq(), self.now(), data.kind());
        let event_id = EventId::new(created_at);
        let item = QueueItem { cursor: seq, event_id, event_type: kind, created_at, data };
        let item = Item::new(seq, kind, serde_json::to_string(&item)?).for_bot(to.bot);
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
    pub(super) fn write(&mut self) -> &mut SqliteConnection {
        self.db.recall_afresh();
        self.append()
    }

    /// The same for a statement that leaves tokens, owners, Bots, relationships and grants as they are.
    pub(super) fn append(&mut self) -> &mut SqliteConnection {
        self.dirty = true;
        &mut self.db.0
    }

    /// The commit, to add to what it will announce.
    pub(super) fn publish(&mut self) -> &mut Commit {
        self.dirty = true;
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
