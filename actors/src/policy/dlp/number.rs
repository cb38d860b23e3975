//! A number as it is written: its groups of digits, and the words around it.

use std::ops::Range;

use regex::Regex;

use super::pattern;

/// How many bytes before and after a number may say what it is.
const REACH_BEFORE: usize = 48;
const REACH_AFTER: usize = 16;

const DATES: &[&str] = &[
    r"(?:19|20)\d\d[./-](?:0?[1-9]|1[0-2])[./-][0-3]?\d",
    r"[0-3]?\d[./-][0-3]?\d[./-](?:19|20)\d\d",
];

/// Numbers that are whole in themselves, and no part of their neighbours.
const QUANTITIES: &[&str] = &[
    // A day without its century or its year, and a range of years.
    r"[0-3]?\d/[0-3]?\d(?:/\d\d)?(?:-[0-3]?\d/[0-3]?\d(?:/\d\d)?)?|[0-3]\d[.-][01]\d[.-]\d\d",
    r"(?:19|20)\d\d[/-](?:19|20)\d\d",
    // A decimal or a range of them, unless it could be two groups of a card or a phone number.
    r"(?:\d{1,2}\.\d+|[1-9]\d*\.(?:\d{1,3}|\d{5,}))(?:-\d+\.\d{1,2})?",
    // A version, an IP address, and thousands set apart by dots.
    r"\d{1,4}\.\d{1,2}\.(?:\d|\d{3,})(?:\.\d+)?(?:-\d+)?|\d+\.\d\.\d+(?:\.\d+)?|\d\.\d+\.\d+",
    r"[12]?\d?\d(?:\.[12]?\d?\d){3}(?:/\d\d?)?|[1-9]\d?(?:\.\d{3})+",
    // An ISBN.
    r"97[89](?:-\d{1,7}){3}-\d",
];

/// Digits with the gaps between them, somewhere in a text.
pub(super) struct Number<'a> {
    text: &'a str,
    pub range: Range<usize>,
    pub groups: Vec<&'a str>,
    pub digits: String,
}

impl<'a> Number<'a> {
    /// The number in `range`, which starts and ends with a digit.
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        let groups: Vec<_> = text[range.clone()]
            .split(|c: char| !c.is_ascii_digit())
            .filter(|group| !group.is_empty())
            .collect();
        Self { text, range, digits: groups.concat(), groups }
    }

    pub fn written(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    pub fn before(&self) -> &'a str {
        &self.text[..self.range.start]
    }

    pub fn after(&self) -> &'a str {
        &self.text[self.range.end..]
    }

    /// The number that takes these bytes of the text.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self::new(self.text, range)
    }

    /// Where `pattern` matches inside this number, as bytes of the text.
    pub fn find(&self, pattern: &'static Regex) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let start = self.range.start;
        pattern
            .find_iter(self.written())
            .map(move |found| start + found.start()..start + found.end())
    }

    /// The stretches of it that have no space or bracket inside.
    pub fn words(&self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.find(pattern!(r"\d+(?:[./-]+\d+)*"))
    }

    /// Whether its groups have exactly these lengths.
    pub fn is_grouped(&self, lengths: &[usize]) -> bool {
        self.groups.iter().map(|group| group.len()).eq(lengths.iter().copied())
    }

    /// Whether one of `names` stands near it, and in the same member if the text is JSON.
    pub fn is_named(&self, names: &Regex) -> bool {
        let (before, after) = (self.before(), self.after());
        let before =
            &before[before.floor_char_boundary(before.len().saturating_sub(REACH_BEFORE))..];
        let after = &after[..after.floor_char_boundary(REACH_AFTER)];
        let between_members = pattern!(r#",\s*"|;\n"#);
        let near = [between_members.split(before).last(), between_members.split(after).next()];
        near.into_iter().flatten().any(|words| names.is_match(words))
    }

    /// Whether its groups count upward or are all round, as those of a list do.
    pub fn is_series(&self) -> bool {
        let is_round =
            |group: &&str| group.ends_with('0') && group.len().abs_diff(self.groups[0].len()) <= 1;
        self.counts_upward() || self.groups.len() >= 3 && self.groups.iter().all(is_round)
    }

    pub fn counts_upward(&self) -> bool {
        let values: Vec<u64> = self.groups.iter().map_while(|group| group.parse().ok()).collect();
        let rises_by = |most| values.is_sorted_by(|a, b| a < b && b - a <= most);
        values.len() >= 3 && (rises_by(10) || values.len() >= 6 && rises_by(u64::MAX))
    }

    /// Whether it could be a Unix time of these decades, in seconds or a finer unit.
    pub fn is_timestamp(&self) -> bool {
        pattern!(r"^(?:1[4-9]\d{8}|(?:1[4-9]|2[01])\d{8}(?:\d{3}){1,3})$").is_match(self.written())
    }

    pub fn holds_a_date(&self) -> bool {
        self.words().any(|word| is_date(&self.text[word]))
    }

    /// Whether this word of it is a date, a decimal, a version or the like.
    pub fn is_ordinary(&self, word: Range<usize>) -> bool {
        let word = &self.text[word];
        is_date(word) || pattern!(&format!("^(?:{})$", QUANTITIES.join("|"))).is_match(word)
    }
}

/// Whether `word` is a date, or a range of them, or one with a time or a serial number attached.
fn is_date(word: &str) -> bool {
    pattern!(&format!(r"^(?:{0})(?:[./-]+(?:{0}|\d{{1,6}}))*$", DATES.join("|"))).is_match(word)
}

/// The value of each digit in `digits`.
pub(super) fn values(digits: &str) -> impl DoubleEndedIterator<Item = u32> {
    digits.chars().filter_map(|digit| digit.to_digit(10))
}
