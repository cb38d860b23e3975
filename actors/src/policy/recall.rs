//! The words by which a memory is found, and which memories fit a question best.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{fold, gate::is_wide};
use crate::wire::id::Seq;

/// A longer word is known by its start.
const LONGEST_WORD: usize = 24;

/// The distinct words of `text`, in lowercase and without accents. Where a script has no spaces,
/// each character starts a word of two.
pub fn words(text: &str) -> BTreeSet<String> {
    let plain: Vec<char> = fold::fold(text)
        .nfd()
        .filter(|c| !is_combining_mark(*c))
        .nfc()
        .map(fold::lowercase)
        .collect();
    let runs = plain
        .chunk_by(|a, b| (a.is_alphanumeric(), is_wide(*a)) == (b.is_alphanumeric(), is_wide(*b)));
    let mut words = BTreeSet::new();
    for run in runs.filter(|run| run[0].is_alphanumeric()) {
        if is_wide(run[0]) {
            words.extend((0..run.len()).map(|at| run[at..].iter().take(2).collect::<String>()));
        } else {
            words.insert(run.iter().take(LONGEST_WORD).collect());
        }
    }
    words
}

/// Orders the memories that have any of a question's words. Rarer words count for more, and of two
/// that fit alike the newer comes first. `found` has the memories for each word.
#[expect(clippy::cast_precision_loss, reason = "counts of memories are small")]
pub fn rank(found: impl IntoIterator<Item = Vec<Seq>>) -> Vec<Seq> {
    let mut scores = HashMap::<Seq, f64>::new();
    for mut memories in found {
        memories.sort_unstable();
        memories.dedup();
        let weight = 1.0 / (2.0 + memories.len() as f64).ln();
        for memory in memories {
            *scores.entry(memory).or_default() += weight;
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_unstable_by(|(a, a_score), (b, b_score)| b_score.total_cmp(a_score).then(b.cmp(a)));
    ranked.into_iter().map(|(memory, _)| memory).collect()
}
