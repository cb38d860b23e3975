//! Bringing text to one spelling, so that disguises do not hide it from the rules.

use std::borrow::Cow;

use regex::Captures;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::pattern::pattern;

/// The zeros of the scripts whose digits NFKC leaves alone: Arabic, Persian, Devanagari, Bengali,
/// Thai and Burmese.
const ZEROS: [char; 6] = ['\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}', '\u{1040}'];

/// `text` in NFKC, without invisible characters, and with ASCII digits, dashes and quotes.
pub(super) fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let invisible = pattern!(r"(?u)[\p{Cf}\p{Me}\p{Default_Ignorable_Code_Point}]+");
    let visible = invisible.replace_all(text, "");
    let mut folded = String::with_capacity(visible.len());
    // Normalising is slow, and changes nothing around a settled character but an accent after it.
    let mut done = 0;
    for stretch in pattern!(r"(?su).?[^\x00-\x7f一-鿿]+").find_iter(&visible) {
        folded.push_str(&visible[done..stretch.start()]);
        let characters = stretch.as_str().chars();
        match is_nfkc_quick(characters.clone()) {
            IsNormalized::Yes => folded.extend(characters.map(plain)),
            _ => folded.extend(characters.nfkc().map(plain)),
        }
        done = stretch.end();
    }
    (folded + &visible[done..]).into()
}

fn plain(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{2e3a}' | '\u{2e3b}' | '〜' | '〰' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\u{1680}' => ' ',
        '\u{660}'..='\u{1049}' => ascii_digit(character).unwrap_or(character),
        _ => character,
    }
}

fn ascii_digit(digit: char) -> Option<char> {
    ZEROS.iter().find_map(|&zero| char::from_digit(u32::from(digit).checked_sub(zero.into())?, 10))
}

/// Folded text with the escapes of JSON undone, since group chats travel as JSON inside a line.
/// Each is padded to its old length, so that nothing moves.
pub(super) fn unescape(folded: &str) -> Cow<'_, str> {
    pattern!(r#"\\[nrt"]"#).replace_all(folded, |escape: &Captures<'_>| match &escape[0] {
        r#"\""# => " \"",
        r"\t" => "  ",
        _ => " \n",
    })
}

/// Folded text in lowercase, with single spaces and with the digits of each number together.
/// Each character comes with the offset that it had.
pub(super) fn compact(folded: &str) -> impl Iterator<Item = (usize, char)> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '.' | '/' | '-');
    let mut resume = 0;
    let kept = folded.char_indices().filter(move |&(at, character)| {
        if at < resume {
            return false;
        }
        let rest = &folded[at + character.len_utf8()..];
        if character.is_whitespace() {
            resume = folded.len() - rest.trim_start().len();
        } else if character.is_ascii_digit() {
            let next = rest.trim_start_matches(is_gap);
            if next.starts_with(|c: char| c.is_ascii_digit()) {
                resume = folded.len() - next.len();
            }
        }
        true
    });
    kept.map(|(at, character)| (at, lowercase(character)))
}

pub(super) fn lowercase(character: char) -> char {
    match character {
        _ if character.is_whitespace() => ' ',
        _ if character.is_ascii() => character.to_ascii_lowercase(),
        'ς' => 'σ',
        _ => character.to_lowercase().next().unwrap_or(character),
    }
}
