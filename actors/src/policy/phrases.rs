//! Finding an owner's own words in one pass, however many there are.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::{fold, places::MOST_SPANS};

/// A set of phrases. Its clones share one automaton, which is built on first use.
#[derive(Clone, Default)]
pub(super) struct Phrases {
    phrases: Arc<[String]>,

    finder: Arc<OnceLock<AhoCorasick>>,
}

impl Phrases {
    /// Phrases for [`Self::find`], which matches them letter for letter.
    pub fn exact(phrases: impl Iterator<Item = String>) -> Self {
        Self { phrases: phrases.collect(), finder: Arc::default() }
    }

    /// Phrases for [`Self::find_loosely`], which ignores case, spacing and the grouping of digits.
    pub fn loose(phrases: &[String]) -> Self {
        let compacted = phrases.iter().map(|phrase| compact(fold::fold(phrase).trim()));
        Self::exact(compacted.filter(|phrase| !phrase.is_empty()))
    }

    pub fn len(&self) -> usize {
        self.phrases.len()
    }

    /// The first places in `text` that hold a phrase.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        self.find_all(text).take(MOST_SPANS).collect()
    }

    /// Every such place.
    pub fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let finder = (!self.phrases.is_empty()).then(|| self.finder());
        finder.into_iter().flat_map(move |finder| finder.find_iter(text)).map(|found| found.range())
    }

    fn finder(&self) -> &AhoCorasick {
        self.finder.get_or_init(|| {
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                // Small and quick to build, which counts where every owner has one.
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .build(self.phrases.iter())
                .expect("quotas keep the phrases far below the automaton's gigabytes")
        })
    }

    /// The first places in `folded` that hold a phrase in any spelling.
    pub fn find_loosely(&self, folded: &str) -> Vec<Range<usize>> {
        if self.phrases.is_empty() {
            return Vec::new();
        }
        let found = self.find(&compact(folded));
        if found.is_empty() {
            return found;
        }
        let origins: Vec<usize> = fold::compact(folded)
            .flat_map(|(at, character)| std::iter::repeat_n(at, character.len_utf8()))
            .collect();
        let origin = |bytes: Range<usize>| {
            origins[bytes.start]..folded.ceil_char_boundary(origins[bytes.end - 1] + 1)
        };
        found.into_iter().map(origin).collect()
    }
}

fn compact(folded: &str) -> String {
    let mut compacted = String::with_capacity(folded.len());
    compacted.extend(fold::compact(folded).map(|(_, character)| character));
    compacted
}

/// The phrases are private, so they never print.
impl fmt::Debug for Phrases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Phrases({})", self.phrases.len())
    }
}
