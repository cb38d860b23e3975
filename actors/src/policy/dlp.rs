//! Finding personal data and secrets in folded text, in linear time.

use std::{collections::BTreeSet, ops::RangeInclusive, sync::LazyLock};

use regex::{Regex, RegexSet};

use super::fold::{DIGIT_GAP, pattern};
use crate::wire::line::Category;

/// What a pattern alone can find. `(?-u:\b)` is an ASCII word edge, so a Chinese character next
/// to a number does not hide it.
const PATTERNS: &[(Category, &str)] = &[
    (Category::PrivateKey, r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY"),
    (
        Category::ApiKey,
        r"(?:^|[^A-Za-z0-9])(?i-u:sk-[a-z0-9_-]{16}|ghp_[a-z0-9]{20}|xox[abp]-[a-z0-9-]{10}|AKIA[a-z0-9]{16}\b|(?:otk|btk|whs)_[a-z0-9_-]{20})",
    ),
    (Category::Password, r#"(?:(?i-u:passw(?:or)?d)|密码)["']?\s*[:=]\s*\S"#),
    (Category::Email, r"[A-Za-z0-9_.+-]@[A-Za-z0-9_-]+\.[A-Za-z0-9_-]"),
    (Category::Money, r"(?:[¥$元]|USD|RMB)\s*[0-9]|[0-9]\s*(?:元|块钱|美元)"),
];

/// The prefixes and lengths that card schemes issue, as ranges of the first four digits.
const CARD_SCHEMES: &[(RangeInclusive<u32>, &[usize])] = &[
    (2200..=2204, &[16, 17, 18, 19]),         // Mir
    (2221..=2720, &[16]),                     // Mastercard
    (3000..=3059, &[14, 15, 16, 17, 18, 19]), // Diners Club
    (3400..=3499, &[15]),                     // American Express
    (3528..=3589, &[16, 17, 18, 19]),         // JCB
    (3600..=3699, &[14, 15, 16, 17, 18, 19]), // Diners Club
    (3700..=3799, &[15]),                     // American Express
    (3800..=3999, &[14, 15, 16, 17, 18, 19]), // Diners Club
    (4000..=4999, &[13, 16, 19]),             // Visa
    (5100..=5599, &[16]),                     // Mastercard
    (5000..=5099, &[16, 17, 18, 19]),         // Maestro
    (5600..=6999, &[16, 17, 18, 19]),         // Maestro, Discover, UnionPay
];

/// The categories found in `folded`.
pub(super) fn find(folded: &str) -> BTreeSet<Category> {
    static SET: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(PATTERNS.iter().map(|(_, source)| source)).expect("the patterns are valid")
    });
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("[0-9]+(?:{DIGIT_GAP}[0-9]+)*")));

    let mut found: BTreeSet<_> =
        SET.matches(folded).iter().map(|index| PATTERNS[index].0).collect();
    for number in NUMBER.find_iter(folded).filter(|number| number.len() >= 7) {
        let (before, after) = (&folded[..number.start()], &folded[number.end()..]);
        found.extend(classify(before.as_bytes(), number.as_str(), after.as_bytes()));
    }
    found
}

/// What a run of digit groups is, given the text on either side.
fn classify(before: &[u8], number: &str, after: &[u8]) -> Option<Category> {
    let groups: Vec<&str> =
        number.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let digits = groups.concat();
    let (starts, ends) = (is_edge(before.last()), is_edge(after.first()));

    if let [b'x' | b'X', rest @ ..] = after
        && starts
        && is_edge(rest.first())
        && is_national_id(&format!("{digits}X"))
    {
        return Some(Category::NationalId);
    }
    if let [rest @ .., b'e' | b'E' | b'g' | b'G'] = before
        && is_edge(rest.last())
        && (groups[0].len() == 8 && groups.len() > 1 || digits.len() == 8 && ends)
    {
        return Some(Category::Passport);
    }
    // A group that touches a letter belongs to a word, such as an id.
    let alone = groups.get(usize::from(!starts)..groups.len() - usize::from(!ends)).unwrap_or(&[]);
    let whole = (starts && ends).then(|| identify(&digits)).flatten();
    whole.or_else(|| identify_part(alone)).or_else(|| {
        let is_mobile = |digits: &str| digits.len() == 11 && ("13".."2").contains(&digits);
        let dialled = before.last() == Some(&b'+') && digits.len() >= 7;
        (dialled || is_mobile(&digits) || groups.iter().any(|group| is_mobile(group)))
            .then_some(Category::Phone)
    })
}

fn is_edge(byte: Option<&u8>) -> bool {
    !byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

fn identify(digits: &str) -> Option<Category> {
    if is_national_id(digits) {
        return Some(Category::NationalId);
    }
    is_bank_card(digits).then_some(Category::BankCard)
}

/// Finds a number among its neighbours, such as a card followed by its expiry date. Only the
/// groupings printed on cards count here, or every long list of numbers would hold one.
fn identify_part(groups: &[&str]) -> Option<Category> {
    let in_one = groups.iter().copied().find_map(identify);
    in_one.or_else(|| {
        [&[4, 4, 4, 4][..], &[4, 6, 5]].into_iter().find_map(|lengths| {
            let printed = |part: &&[&str]| part.iter().map(|g| g.len()).eq(lengths.iter().copied());
            groups.windows(lengths.len()).filter(printed).find_map(|part| identify(&part.concat()))
        })
    })
}

fn values(digits: &str) -> impl DoubleEndedIterator<Item = u32> {
    digits.chars().filter_map(|digit| digit.to_digit(10))
}

/// The check character of ISO 7064 MOD 11-2, as Chinese identity numbers use it.
fn is_national_id(text: &str) -> bool {
    if text.len() != 18 {
        return false;
    }
    let remainder = values(&text[..17]).fold(0, |sum, digit| (sum + digit) * 2 % 11);
    text.as_bytes()[17] == b"10X98765432"[remainder as usize]
}

fn is_bank_card(digits: &str) -> bool {
    let prefix = values(digits).take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    let issued = CARD_SCHEMES
        .iter()
        .any(|(prefixes, lengths)| prefixes.contains(&prefix) && lengths.contains(&digits.len()));
    let luhn = |(place, digit): (usize, u32)| match place % 2 {
        0 => digit,
        _ => digit * 2 % 10 + digit / 5,
    };
    issued && values(digits).rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}
