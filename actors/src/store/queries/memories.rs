//! Memories, and the index of their words.

use super::{Page, Paged};
use crate::{
    policy::recall,
    store::{
        Db, Tx,
        driver::prelude::*,
        prepared::execute,
        row::row,
        schema::{memories, memory_words as words, owners},
    },
    wire::{
        error::Result,
        id::{MemoryId, OwnerId, Seq},
        line::Findings,
        pip::Tier,
        time::Timestamp,
    },
};

row! {
    /// Something that an owner or their assistant wants kept.
    pub struct Memory in memories {
        pub id: MemoryId,
        pub seq: Seq,
        pub owner_id: OwnerId,
        pub body: String,
        /// The one that was chosen, which is never `L0`.
        pub tier: Tier,
        /// What floors it, and whether it reads like instructions.
        pub findings: Findings,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }
}

impl Memory {
    /// The tier that counts.
    pub fn effective_tier(&self) -> Tier {
        if self.findings.flagged.is_empty() { self.tier } else { Tier::Floored }
    }
}

impl Db {
    pub fn memory_count(&mut self, owner: OwnerId) -> Result<i64> {
        Ok(memories::table.filter(memories::owner_id.eq(owner)).count().get_result(&mut self.0)?)
    }

    pub fn memory_at(&mut self, seq: Seq) -> Result<Memory> {
        let query = memories::table.filter(memories::seq.eq(seq));
        Ok(query.select(Memory::as_select()).get_result(&mut self.0)?)
    }

    /// An owner's memories that were made after `after`, in no order.
    pub fn memories_after(&mut self, owner: OwnerId, after: Seq) -> Result<Vec<Memory>> {
        let later = memories::owner_id.eq(owner).and(memories::seq.gt(after));
        Ok(memories::table.filter(later).select(Memory::as_select()).load(&mut self.0)?)
    }

    /// A page of those of an owner's memories that pass `test`.
    pub fn memories_of(
        &mut self,
        owner: OwnerId,
        page: Page,
        test: impl Fn(&Memory) -> bool,
    ) -> Result<Paged<Memory>> {
        let earlier = memories::owner_id.eq(owner).and(memories::seq.lt(page.before));
        let query = memories::table.filter(earlier).order(memories::seq.desc());
        let rows = query.select(Memory::as_select()).load_iter(&mut self.0)?;
        let rows =
            rows.filter(|row| row.as_ref().map_or(true, &test)).take(page.limit as usize + 1);
        Ok(page.of(rows.collect::<QueryResult<_>>()?, |memory: &Memory| memory.seq))
    }

    /// The memories of an owner that have a word which begins with `start`, some more than once.
    pub fn memories_with(&mut self, owner: OwnerId, start: &str) -> Result<Vec<Seq>> {
        let begins = words::word.ge(start).and(words::word.lt(format!("{start}{}", char::MAX)));
        let found = words::table.filter(words::owner_id.eq(owner).and(begins));
        Ok(found.select(words::memory_seq).load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn add_memory(&mut self, memory: &Memory) -> Result<()> {
        self.insert(memory)?;
        for word in recall::words(&memory.body) {
            let row = (
                words::owner_id.eq(memory.owner_id),
                words::word.eq(word),
                words::memory_seq.eq(memory.seq),
            );
            execute!(diesel::insert_into(words::table).values(row), self.write())?;
        }
        let owner = owners::table.find(memory.owner_id).filter(owners::memories_seq.lt(memory.seq));
        diesel::update(owner).set(owners::memories_seq.eq(memory.seq)).execute(self.write())?;
        self.raise_version(memory.owner_id)
    }

    /// Deletes a memory so that its words leave the file too.
    pub fn remove_memory(&mut self, memory: &Memory) -> Result<()> {
        self.shredding(|tx| {
            for word in recall::words(&memory.body) {
                diesel::delete(words::table.find((memory.owner_id, word, memory.seq)))
                    .execute(tx.write())?;
            }
            Ok(diesel::delete(memories::table.find(memory.id)).execute(tx.write())?)
        })?;
        let raise = owners::memories_revision.eq(owners::memories_revision + 1);
        diesel::update(owners::table.find(memory.owner_id)).set(raise).execute(self.write())?;
        self.raise_version(memory.owner_id)
    }
}
