//! Reading a list that grows without end, a page at a time from its newest end.

use crate::wire::{id::Seq, input::Count};

/// Which page is wanted.
#[derive(Debug, Clone, Copy)]
pub struct Page {
    /// Only rows earlier in the sequence than this.
    pub before: Seq,
    /// The most rows to return.
    pub limit: u32,
}

/// A page of rows, newest first.
#[derive(Debug)]
pub struct Paged<T> {
    pub rows: Vec<T>,
    /// The `before` of the next page, if there is one.
    pub next_before: Option<Seq>,
}

impl Page {
    /// Every row, for a list that a quota bounds.
    pub const WHOLE: Self = Self { before: Seq::MAX, limit: u32::MAX };

    /// The page that a client asked for: 100 rows unless it says otherwise, and at most 500.
    pub fn new(limit: Count, before: Count) -> Self {
        Self { before: before.as_end(), limit: limit.within(100, 500) }
    }

    /// How many rows to load: one more than is wanted shows whether there is a next page.
    pub(in crate::store) fn lookahead(self) -> i64 {
        i64::from(self.limit) + 1
    }

    /// Makes the page from the rows of one or more queries.
    pub(in crate::store) fn of<T>(self, mut rows: Vec<T>, seq: impl Fn(&T) -> Seq) -> Paged<T> {
        rows.sort_unstable_by_key(|row| std::cmp::Reverse(seq(row)));
        let more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        Paged { next_before: rows.last().filter(|_| more).map(seq), rows }
    }
}
