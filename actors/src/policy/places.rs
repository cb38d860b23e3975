//! Tracing a finding back to its place in the text as it was written.

use std::{iter::once, ops::Range};

use unicode_normalization::{IsNormalized, char::canonical_combining_class, is_nfkc_quick};

use super::fold::fold;
use crate::wire::line::Span;

/// The most places that a card gives for one kind of finding.
pub(super) const MOST_SPANS: usize = 20;

/// A text, and where its parts went when it was folded. Only a text with findings pays for this.
pub(super) struct Places<'a> {
    text: &'a str,
    /// Each point at which the text can be cut without changing how it folds, the end included.
    cuts: Vec<Cut>,
}

struct Cut {
    written: usize,
    folded: usize,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str) -> Self {
        let starts = text.char_indices().filter(|&(_, c)| folds_alone(c)).map(|(at, _)| at);
        let (mut last, mut folded) = (0, 0);
        let cuts = once(0).chain(starts).chain(once(text.len())).map(|written| {
            folded += fold(&text[last..written]).len();
            last = written;
            Cut { written, folded }
        });
        Self { text, cuts: cuts.collect() }
    }

    /// The bytes of the text that folded into these.
    pub fn unfold(&self, folded: Range<usize>) -> Range<usize> {
        let start = self.cuts.partition_point(|cut| cut.folded <= folded.start) - 1;
        let end = self.cuts.partition_point(|cut| cut.folded < folded.end);
        self.cuts[start].written..self.cuts.get(end).map_or(self.text.len(), |cut| cut.written)
    }

    /// The first spans of these bytes, in order and apart. What lies beyond the text has none.
    pub fn spans(&self, written: impl IntoIterator<Item = Range<usize>>) -> Vec<Span> {
        let clipped = written.into_iter().map(|bytes| bytes.start..bytes.end.min(self.text.len()));
        let mut ranges: Vec<_> = clipped.filter(|bytes| !bytes.is_empty()).collect();
        ranges.sort_unstable_by_key(|bytes| bytes.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        let units = |offset: usize| self.text[..offset].encode_utf16().count();
        let span = |bytes: Range<usize>| Span { start: units(bytes.start), end: units(bytes.end) };
        ranges.into_iter().take(MOST_SPANS).map(span).collect()
    }
}

/// Whether a character stays apart from the one before it, as an accent does not.
fn folds_alone(character: char) -> bool {
    character.is_ascii()
        || fold(character.encode_utf8(&mut [0; 4])).chars().next().is_some_and(|first| {
            canonical_combining_class(first) == 0 && is_nfkc_quick(once(first)) == IsNormalized::Yes
        })
}
