//! Bringing text to one spelling, so that disguises do not hide it from the rules.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// Compiles a pattern that is part of the program.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

/// What may stand between two digits of one number.
pub(super) const DIGIT_GAP: &str = r"[\s./\p{Pd}]+";

/// `text` in NFKC, without invisible format characters.
pub(super) fn fold(text: &str) -> Cow<'_, str> {
    static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Cf}"));
    if text.is_ascii() {
        return text.into();
    }
    INVISIBLE.replace_all(text, "").nfkc().collect()
}

/// Folded text in lowercase, with single spaces and with the digits of each number together.
pub(super) fn compact(folded: &str) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("[0-9]+(?:{DIGIT_GAP}[0-9]+)+")));
    let joined = NUMBER.replace_all(folded, |number: &regex::Captures<'_>| {
        number[0].chars().filter(char::is_ascii_digit).collect::<String>()
    });
    joined.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
