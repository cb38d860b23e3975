//! Numbers that identify a person: Chinese identity and passport numbers, and the US SSN.

use super::{
    Action, Category, Hit,
    number::{Number, values},
    pattern,
};

/// A Chinese identity number whose check character is a digit.
pub(super) fn national_id(number: &Number<'_>) -> Option<Hit> {
    judge_national_id(number, &number.digits)
}

/// One whose check character is the X after `run`. Other numbers may come before it in the run.
pub(super) fn national_id_with_x(run: &Number<'_>) -> Option<Hit> {
    let x = pattern!(r"^[ -]?[Xx]\b").find(run.after())?;
    let groups: Vec<_> = run.find(pattern!(r"\d+")).collect();
    let mut digits = 0;
    let first = groups.iter().rev().find(|group| {
        digits += group.len();
        digits >= 17
    })?;
    let number = run.part(first.start..run.range.end);
    let hit = judge_national_id(&number, &format!("{}X", number.digits))?;
    is_edge(number.before().bytes().next_back())
        .then(|| Hit { range: first.start..run.range.end + x.len(), ..hit })
}

/// One run of 18 digits in eleven has the right check character, so a block also takes a birth
/// date in its place, or a word that names it.
fn judge_national_id(number: &Number<'_>, spelled: &str) -> Option<Hit> {
    if spelled.len() != 18 {
        return None;
    }
    // ISO 7064 MOD 11-2.
    let remainder = values(&spelled[..17]).fold(0, |sum, digit| (sum + digit) * 2 % 11);
    if spelled.as_bytes()[17] != b"10X98765432"[remainder as usize] {
        return None;
    }
    let born = pattern!(r"^[1-9]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])");
    let names = pattern!(r"身份|证件|證件|(?i:\b(?:national id|id (?:card|number)|identity)\b)");
    let is_certain = born.is_match(spelled) || number.is_named(names) && !number.holds_a_date();
    (is_certain || number.groups.len() == 1)
        .then(|| Action::block_if(is_certain).on(Category::NationalId, number.range.clone()))
}

/// A Chinese passport number: the E or G before `run`, and its first eight digits.
pub(super) fn passport(run: &Number<'_>) -> Option<Hit> {
    let before = run.before().strip_suffix(['E', 'G', 'e', 'g'])?;
    let digits = run.find(pattern!(r"^\d(?:[\s./-]*\d){7}\b")).next()?;
    let number = run.part(digits);
    let stands_alone =
        is_edge(before.bytes().next_back()) && is_edge(number.after().bytes().next());
    if !stands_alone || number.holds_a_date() {
        return None;
    }
    // "G20 2027 01" has the same letter and digits.
    let is_certain = number.groups.iter().all(|group| group.len() % 4 == 0)
        || number.is_named(pattern!("(?i:passport)|护照|護照"));
    Some(Action::block_if(is_certain).on(Category::Passport, before.len()..number.range.end))
}

/// A US Social Security number. It has no check digit, so only its name makes it certain.
pub(super) fn ssn(number: &Number<'_>) -> Option<Hit> {
    let digits = &number.digits;
    if digits.len() != 9 {
        return None;
    }
    let is_issued = !pattern!(r"^(?:000|666|9|\d{3}00|\d{5}0000)").is_match(digits);
    let names = pattern!(r"(?i:(?:\b|_)(?:ssns?(?:\b|_)|ss#|social[\s_-]?security))|社会安全|社安");
    let is_named = number.is_named(names);
    (is_named || is_issued && number.is_grouped(&[3, 2, 4]))
        .then(|| Action::block_if(is_named && is_issued).on(Category::Ssn, number.range.clone()))
}

fn is_edge(byte: Option<u8>) -> bool {
    !byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
