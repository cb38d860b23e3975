//! Lists of rows that grow only at their end, in place of the indexes that every line adds to.
//!
//! In an index each Bot's newest entry has a page of its own, so a line would write five pages for
//! five small entries. Here the ends of all lists lie together, and a batch of lines shares those pages.
//!
//! A list may name a row that has been deleted. Readers pass over it, and no seq is used again.

use diesel::{
    backend::Backend,
    query_builder::{AstPass, QueryFragment, QueryId},
    serialize::ToSql,
    sql_types::{BigInt, HasSqlType, Text},
};

use super::{
    Db, Tx,
    driver::prelude::*,
    prepared::{execute, insert_all},
    schema::{list_ends as ends, list_parts as parts},
};
use crate::wire::{
    error::{Error, Result},
    id::{BotId, ConversationId, OwnerId, Seq},
};

#[derive(Debug, Clone, Copy)]
pub(super) enum List {
    /// The events for a Bot.
    Inbox(BotId),
    /// The lines that a Bot has drafted in chats.
    Drafts(BotId),
    /// The lines of a chat.
    Lines(ConversationId),
    /// An owner's cards that were approved as they were stored.
    Cards(OwnerId),
}

impl List {
    /// The id comes first, so that the lists of one Bot are neighbours.
    fn name(self) -> String {
        match self {
            Self::Inbox(bot) => format!("{bot} inbox"),
            Self::Drafts(bot) => format!("{bot} drafts"),
            Self::Lines(chat) => format!("{chat} lines"),
            Self::Cards(owner) => format!("{owner} cards"),
        }
    }
}

/// Adds a seq to the end of a list, unless that is missing or full, at about 25 of them.
struct Extend<'a>(&'a str, Seq);

impl<DB: Backend + HasSqlType<BigInt> + HasSqlType<Text>> QueryFragment<DB> for Extend<'_>
where
    Seq: ToSql<BigInt, DB>,
    str: ToSql<Text, DB>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        out.push_sql("UPDATE list_ends SET seqs = seqs || ',' || ");
        out.push_bind_param::<BigInt, _>(&self.1)?;
        out.push_sql(" WHERE octet_length(seqs) < 200 AND name = ");
        out.push_bind_param::<Text, _>(self.0)
    }
}

impl QueryId for Extend<'_> {
    type QueryId = Extend<'static>;
}

fn parse(seqs: Option<&str>) -> Result<Vec<Seq>> {
    let each = seqs.into_iter().flat_map(|seqs| seqs.split(','));
    each.map(|seq| seq.parse().map_err(Error::internal)).collect()
}

impl Db {
    /// Adds `seq`, which is later than all that `list` has.
    pub(super) fn enlist(&mut self, list: List, seq: Seq) {
        self.1.unlisted.push((list.name(), seq));
    }

    /// Writes what has been enlisted. On PostgreSQL an update writes a whole new row, so there each
    /// batch adds parts, and lists have no ends.
    pub(super) fn write_lists(&mut self) -> Result<()> {
        let mut unlisted = std::mem::take(&mut self.1.unlisted);
        unlisted.sort_unstable();
        if self.0.is_sqlite() {
            return unlisted.iter().try_for_each(|(name, seq)| self.extend(name, *seq));
        }
        let parts = unlisted.chunk_by(|a, b| a.0 == b.0).map(|list| {
            let seqs: Vec<_> = list.iter().map(|(_, seq)| seq.to_string()).collect();
            let (name, last) = &list[list.len() - 1];
            (parts::name.eq(name), parts::last.eq(last), parts::seqs.eq(seqs.join(",")))
        });
        Ok(insert_all!(parts::table, parts.collect(), &mut self.0)?)
    }

    fn extend(&mut self, name: &str, seq: Seq) -> Result<()> {
        if Extend(name, seq).execute(&mut self.0)? == 1 {
            return Ok(());
        }
        self.close_end(name)?;
        let end = (ends::name.eq(name), ends::seqs.eq(seq.to_string()));
        Ok(execute!(diesel::insert_into(ends::table).values(end), &mut self.0)?)
    }

    /// Makes the end of a list one of its parts.
    pub(super) fn close_end(&mut self, name: &str) -> Result<()> {
        let end = self.end_of(name)?;
        if let Some((seqs, last)) = end.as_ref().zip(parse(end.as_deref())?.pop()) {
            let part = (parts::name.eq(name), parts::last.eq(last), parts::seqs.eq(seqs));
            execute!(diesel::insert_into(parts::table).values(part), &mut self.0)?;
            execute!(diesel::delete(ends::table.find(name)), &mut self.0)?;
        }
        Ok(())
    }

    /// What `load` finds for each seq in `list` that is after `since`, oldest first.
    pub(super) fn oldest_first<T>(
        &mut self,
        list: List,
        since: Seq,
        load: impl FnMut(&mut Conn, Seq) -> QueryResult<T>,
    ) -> impl Iterator<Item = Result<T>> {
        let name = list.name();
        let later = move |db: &mut Self, since: Seq| {
            let mut seqs = db.part_reaching(&name, since.saturating_add(1))?;
            seqs.retain(|seq| *seq > since);
            seqs.reverse();
            Ok(seqs)
        };
        self.walk(since, later, load)
    }

    /// What `load` finds for each seq in `list` that is earlier than `before`, newest first.
    pub(super) fn newest_first<T>(
        &mut self,
        list: List,
        before: Seq,
        load: impl FnMut(&mut Conn, Seq) -> QueryResult<T>,
    ) -> impl Iterator<Item = Result<T>> {
        let name = list.name();
        let earlier = move |db: &mut Self, before: Seq| {
            let mut seqs = db.part_reaching(&name, before)?;
            seqs.retain(|seq| *seq < before);
            if !seqs.is_empty() {
                return Ok(seqs);
            }
            let part = parts::table.filter(parts::name.eq(&name).and(parts::last.lt(before)));
            let part = part.order(parts::last.desc()).select(parts::seqs);
            parse(part.get_result::<String>(&mut db.0).optional()?.as_deref())
        };
        self.walk(before, earlier, load)
    }

    /// `beyond` gives some of the seqs that follow one, the next of them last.
    fn walk<T>(
        &mut self,
        mut reached: Seq,
        mut beyond: impl FnMut(&mut Self, Seq) -> Result<Vec<Seq>>,
        mut load: impl FnMut(&mut Conn, Seq) -> QueryResult<T>,
    ) -> impl Iterator<Item = Result<T>> {
        let mut waiting = Vec::new();
        let mut next = move || loop {
            if waiting.is_empty() {
                waiting = beyond(self, reached)?;
            }
            let Some(seq) = waiting.pop() else { return Ok(None) };
            reached = seq;
            if let Some(row) = load(&mut self.0, seq).optional()? {
                return Ok(Some(row));
            }
        };
        std::iter::from_fn(move || next().transpose())
    }

    /// The first part of a list that goes up to `seq`, or else its end.
    fn part_reaching(&mut self, name: &str, seq: Seq) -> Result<Vec<Seq>> {
        self.write_lists()?;
        let part = parts::table.filter(parts::name.eq(name).and(parts::last.ge(seq)));
        let part =
            part.order(parts::last).select(parts::seqs).get_result(&mut self.0).optional()?;
        parse(if part.is_some() { part } else { self.end_of(name)? }.as_deref())
    }

    fn end_of(&mut self, name: &str) -> Result<Option<String>> {
        Ok(ends::table.find(name).select(ends::seqs).get_result(&mut self.0).optional()?)
    }
}

impl Tx<'_> {
    /// Drops the parts of `list` that hold nothing later than `seq`.
    pub(super) fn trim_list(&mut self, list: List, seq: Seq) -> Result<()> {
        let spent = parts::name.eq(list.name()).and(parts::last.le(seq));
        diesel::delete(parts::table.filter(spent)).execute(self.write())?;
        Ok(())
    }

    /// Runs `delete` on each seq in `list`, and drops the list.
    pub(super) fn erase_list(
        &mut self,
        list: List,
        delete: impl FnMut(&mut Conn, Seq) -> QueryResult<usize>,
    ) -> Result<()> {
        self.write();
        self.oldest_first(list, 0, delete).try_for_each(|deleted| deleted.map(drop))?;
        diesel::delete(ends::table.find(list.name())).execute(self.write())?;
        self.trim_list(list, Seq::MAX)
    }
}
