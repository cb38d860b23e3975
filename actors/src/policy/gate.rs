//! Finding an owner's memories in a text that is about to leave.
//!
//! Both are cut down to their letters and digits, in lowercase, so spacing and punctuation hide
//! nothing. The cost of a look depends on the text, and not on how many memories there are.

use std::{cell::LazyCell, collections::HashMap, fmt, ops::Range, sync::Arc};

use super::{dlp, fold, phrases::Phrases, places::MOST_SPANS};
use crate::wire::{line::Category, pip::Tier, time::Timestamp};

/// Any this many letters from the start of a word are distinctive: about seven words of English.
const PASSAGE: usize = 30;

/// A whole sentence is distinctive from this many.
const SENTENCE: usize = 16;

/// A whole memory is from this many, and so is a word that holds a digit.
const SHORTEST: usize = 8;

/// A value that floored a memory is found from this many, which is the length of a PIN.
const SHORTEST_VALUE: usize = 4;

/// A short sentence that is made of these alone is one that anyone might say.
const COMMON_WORDS: &str = "a about again all also am an and any are as at back be been but by can \
    could d day did do don for forward from get go good got great had has have he hear hello help her \
    here hi him his hope how i if in is it just know later let like ll look looking m make many me more \
    morning much my need next nice no not now of ok okay on one or our out please questions re really s \
    see she so soon sorry sounds sure t talk tell thank thanks that the then there they think this time \
    to today tomorrow too up us ve very want was we week well what when will with work works would yes \
    you your";

/// What is done with a text that reproduces a memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guard {
    Hold,
    Block,
}

/// Whether a character is written without spaces, and says about as much as three letters.
pub(super) fn is_wide(character: char) -> bool {
    character >= '\u{2e80}'
}

/// The letters and digits of a folded text in lowercase, each with its place in it.
struct Letters(Vec<(usize, char)>);

impl Letters {
    fn of(folded: &str) -> Self {
        let kept = folded.char_indices().filter(|(_, character)| character.is_alphanumeric());
        let weighed = kept.flat_map(|(at, character)| {
            std::iter::repeat_n(
                (at, fold::lowercase(character)),
                if is_wide(character) { 3 } else { 1 },
            )
        });
        Self(weighed.collect())
    }

    fn text(&self) -> String {
        self.0.iter().map(|(_, letter)| letter).collect()
    }

    /// A hash of each run of [`PASSAGE`] letters, in the order of their starts.
    fn passages(&self) -> impl Iterator<Item = u64> {
        const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
        let oldest = (0..PASSAGE).fold(1, |power: u64, _| power.wrapping_mul(BASE));
        let rolled =
            self.0.iter().enumerate().scan(0, move |hash: &mut u64, (nth, &(_, letter))| {
                let dropped = nth.checked_sub(PASSAGE).map_or(0, |nth| u64::from(self.0[nth].1));
                *hash = hash
                    .wrapping_mul(BASE)
                    .wrapping_add(letter.into())
                    .wrapping_sub(dropped.wrapping_mul(oldest));
                Some(*hash)
            });
        rolled.skip(PASSAGE - 1)
    }

    /// The bytes of `folded` from which these of its letters came.
    fn place(&self, folded: &str, letters: Range<usize>) -> Range<usize> {
        self.0[letters.start].0..folded.ceil_char_boundary(self.0[letters.end - 1].0 + 1)
    }
}

/// What is distinctive of some memories.
#[derive(Default)]
pub struct Index {
    passages: HashMap<u64, Guard>,
    /// What is shorter than a passage.
    held: Phrases,
    blocked: Phrases,
}

impl Index {
    pub fn of<'a>(memories: impl IntoIterator<Item = (Tier, &'a str)>) -> Self {
        let (mut passages, mut held, mut blocked) = (HashMap::new(), Vec::new(), Vec::new());
        for (tier, body) in memories {
            let (guard, short) = match tier {
                Tier::Shareable => continue,
                Tier::Private => (Guard::Hold, &mut held),
                Tier::Floored | Tier::Sealed => (Guard::Block, &mut blocked),
            };
            let folded = fold::fold(body);
            let letters = Letters::of(&folded);
            let mut last = None;
            for (hash, &(at, letter)) in letters.passages().zip(&letters.0) {
                let follows_letter =
                    folded[..at].ends_with(|c: char| c.is_alphanumeric() && !is_wide(c));
                if last.replace(at) != Some(at) && (is_wide(letter) || !follows_letter) {
                    let known = passages.entry(hash).or_insert(guard);
                    *known = guard.max(*known);
                }
            }
            short.extend(short_parts(&folded));
            if tier == Tier::Floored {
                short.extend(floor_values(&folded));
            }
        }
        Self {
            passages,
            held: Phrases::exact(held.into_iter()),
            blocked: Phrases::exact(blocked.into_iter()),
        }
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.passages.capacity() * 17 + (self.held.len() + self.blocked.len()) * 256
    }
}

/// The letters of `text`, if there are at least `least`, and too few to make a passage.
fn short(text: &str, least: usize) -> Option<String> {
    Some(Letters::of(text))
        .filter(|letters| (least..PASSAGE).contains(&letters.0.len()))
        .map(|letters| letters.text())
}

/// The whole of a short memory, its short sentences, and its words that are more like codes.
fn short_parts(folded: &str) -> impl Iterator<Item = String> {
    let sentences = folded
        .split(['.', '!', '?', ';', '\n', '。'])
        .filter(|sentence| !is_commonplace(sentence))
        .filter_map(|sentence| short(sentence, SENTENCE));
    // Dates, times and measures are shared by texts that have nothing else in common.
    let is_code = |word: &&str| {
        let rest = word.trim_start_matches(|c: char| !c.is_alphabetic());
        rest.contains(|c: char| c.is_ascii_digit()) && rest.matches(char::is_alphabetic).count() > 2
    };
    let words = folded.split(|c: char| c.is_whitespace() || is_wide(c));
    let codes = words.filter(is_code).filter_map(|word| short(word, SHORTEST));
    short(folded, SHORTEST).into_iter().chain(sentences).chain(codes)
}

fn is_commonplace(sentence: &str) -> bool {
    let mut words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| COMMON_WORDS.split(' ').any(|common| common.eq_ignore_ascii_case(word)))
}

/// Whether `place` is only there by chance: as a piece of a longer word or number, or of a timestamp.
fn is_chance(folded: &str, place: Range<usize>) -> bool {
    const LONGEST_TIMESTAMP: usize = 30;
    let (before, found, after) =
        (&folded[..place.start], &folded[place.clone()], &folded[place.end..]);
    let is_number = found.starts_with(|c: char| c.is_ascii_digit());
    let goes_on = |c: char| if is_number { c.is_ascii_digit() } else { c.is_ascii_alphabetic() };
    let in_time = |c: &char| c.is_ascii_digit() || "-:.+TZ".contains(*c);
    let start =
        place.start - before.chars().rev().take(LONGEST_TIMESTAMP).take_while(in_time).count();
    let end = place.end + after.chars().take(LONGEST_TIMESTAMP).take_while(in_time).count();
    before.ends_with(goes_on)
        || after.starts_with(goes_on)
        || folded[start..end].parse::<Timestamp>().is_ok()
}

/// Whether a finding of this category floors a memory.
pub fn floors(category: Category) -> bool {
    category != Category::Money
}

/// The values in a memory that floor it, without their labels.
fn floor_values(folded: &str) -> Vec<String> {
    let value = |hit: dlp::Hit| {
        let value = match hit.category {
            Category::Money | Category::PrivateKey => return None,
            // The rule may end at the first character of the value.
            Category::Password | Category::ApiKey => {
                let rest =
                    folded[hit.range.end..].split(char::is_whitespace).next().unwrap_or_default();
                let whole = &folded[hit.range.start..hit.range.end + rest.len()];
                let whole = whole
                    .strip_prefix("://")
                    .and_then(|url| url.split('@').next())
                    .unwrap_or(whole);
                whole.rsplit([' ', ':', '=', '是', '为', '為']).next()?
            }
            _ => &folded[hit.range],
        };
        let letters = Letters::of(value).text();
        // A number is known by its end, with or without a country code.
        let is_number = letters.bytes().all(|byte| byte.is_ascii_digit());
        let start = if is_number { letters.len().saturating_sub(SHORTEST) } else { 0 };
        Some(letters[start..].to_owned()).filter(|value| value.len() >= SHORTEST_VALUE)
    };
    dlp::find(folded).into_iter().filter_map(value).collect()
}

/// All of an owner's memories that may not simply leave.
#[derive(Clone, Default)]
pub struct Gate(pub Vec<Arc<Index>>);

impl Gate {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The places in `folded` that reproduce a memory. If any is blocked, one of those is among them.
    pub(super) fn find(&self, folded: &str) -> Vec<(Guard, Range<usize>)> {
        if self.is_empty() {
            return Vec::new();
        }
        let (letters, mut found) = (Letters::of(folded), Vec::new());
        for (start, hash) in letters.passages().enumerate() {
            let guard = self.0.iter().filter_map(|index| index.passages.get(&hash)).max();
            found.extend(guard.map(|guard| (*guard, start..start + PASSAGE)));
        }
        let text = letters.text();
        let starts = LazyCell::new(|| text.char_indices().map(|(at, _)| at).collect::<Vec<_>>());
        let count = |bytes: usize| starts.partition_point(|start| *start < bytes);
        for index in &self.0 {
            for (guard, phrases) in [(Guard::Hold, &index.held), (Guard::Block, &index.blocked)] {
                let places =
                    phrases.find_all(&text).map(|bytes| count(bytes.start)..count(bytes.end));
                let places = places.filter(|place| {
                    place.len() >= SHORTEST
                        || !is_chance(folded, letters.place(folded, place.clone()))
                });
                found.extend(places.take(MOST_SPANS).map(|place| (guard, place)));
            }
        }
        found.into_iter().map(|(guard, place)| (guard, letters.place(folded, place))).collect()
    }

    /// Whether `text`, of any length, reproduces a memory that never leaves.
    pub fn blocks(&self, text: &str) -> bool {
        const PIECE: usize = 1 << 16;
        const OVERLAP: usize = 1 << 10;
        let piece = |start: usize| {
            &text
                [text.floor_char_boundary(start)..text.floor_char_boundary(start + PIECE + OVERLAP)]
        };
        let blocks = |piece: &str| {
            self.find(&fold::unescape(&fold::fold(piece)))
                .iter()
                .any(|(guard, _)| *guard == Guard::Block)
        };
        !self.is_empty() && (0..text.len()).step_by(PIECE).map(piece).any(blocks)
    }
}

/// What it holds is private, so it never prints.
impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Gate(…)")
    }
}
