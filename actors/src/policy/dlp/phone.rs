//! Phone numbers. A line does not say which country it is from, and most runs of 7 to 11 digits
//! are a valid number in some country. So the rules go by how a number is written, and by the
//! words around it.

use super::{Action, Category, Hit, number::Number, pattern};

/// Ways of writing that need no word to say that this is a phone number.
const FORMATS: &[&str] = &[
    // North America.
    r"(?:(?:00)?1[ .(-]{1,2})?[2-9]\d\d[ .)/-]{1,3}\d{3}[ .-]{1,3}\d{4}",
    // A trunk prefix and an area code, as in most of Europe, Asia, Africa and Oceania.
    r"0[1-9](?:[ .()/-]{0,3}\d){7,10}",
    // A call abroad.
    r"(?:00|011[ -])[1-9]\d{0,2}(?:[ .()-]{1,3}\d{1,10}){1,6}",
    // An area code and a long local part, as in Brazil or Turkey.
    r"[1-9]\d{1,2}[ -]\d{3,5}[ -]\d{4}|[1-9]\d{1,2}[ -]\d{3}[ -]\d\d[ -]\d\d",
    // Twos and threes, as in Spain, Poland or Norway.
    r"[2-9]\d\d[ -]\d{2,3}[ -]\d\d[1-9]|[2-9]\d\d(?:[ -]\d\d){3}|\d\d(?:-\d\d){3,4}",
    // Fives, as in India.
    r"[6-9]\d{4}[ -]\d{4}[1-9]",
    // Russia's trunk prefix, and a local part in three groups.
    r"8[ (-]{1,2}\d{3}[ )-]{1,2}\d{3}[ -]?\d\d[ -]?\d\d|[1-9]\d[ -]\d{3}[ -]\d{3}[ -]\d{4}",
    // A local number. A range such as 500-1000 ends in a zero.
    r"[2-9]\d\d-\d{3}[1-9]",
];

const NAMES: &[&str] = &[
    r"(?i)phone|(?:\b|_)(?:tel|mob|mobile|cell|fax|landline|hotline|whatsapp|wechat|sms|office|desk)(?:\b|_)",
    r"(?i)\b(?:call(?:s|ed|ing)?|dial|ring|contact|reach(?:ed)?|answer(?:s|ing)?|voicemail)\b",
    r"(?i)\b(?:text(?:ing)? (?:me|us|him|her|them)|(?:texts?|messages?) (?:to|on|at|from))\b",
    r"(?i)\b(?:my|your|his|her|their|our|home|work) (?:number|no\b)",
    r"(?i)\btel(?:e|é)f|\btél|\bhandy\b|\bcelular|\bmóvil",
    "电话|電話|手机|手機|座机|致电|拨打|联系|聯絡|微信|携帯|전화|елефон",
];

/// A plus sign and seven or more digits, on one line.
pub(super) fn international(number: &Number<'_>) -> Option<Hit> {
    let before = number.before();
    let before = ["+", "+(", "+ "].iter().find_map(|plus| before.strip_suffix(plus))?;
    // With a space after it, a plus sign is more often a sum.
    let is_sum = number.before().ends_with(' ') && number.groups.len() < 3;
    let is_phone = number.digits.len() >= 7 && !is_sum && !number.written().contains('\n');
    is_phone.then(|| Action::Hold.on(Category::Phone, before.len()..number.range.end))
}

/// A number as it is written at home.
pub(super) fn national(number: &Number<'_>) -> Option<Hit> {
    if !(7..=15).contains(&number.digits.len()) {
        return None;
    }
    let opens_with_area = number.before().ends_with('(')
        && pattern!(r"^(?:\d{2,3}|0\d{1,4})\)").is_match(number.written());
    let is_phone = opens_with_area
        || is_formatted(number)
        || number.is_named(pattern!(any NAMES)) && !number.is_timestamp();
    let start = number.range.start - usize::from(opens_with_area);
    is_phone.then(|| Action::Hold.on(Category::Phone, start..number.range.end))
}

fn is_formatted(number: &Number<'_>) -> bool {
    let is_chinese_mobile = pattern!(r"^(?:86)?1[3-9]\d{9}$").is_match(&number.digits);
    let formats = pattern!(&format!("^(?:{})$", FORMATS.join("|")));
    (is_chinese_mobile || formats.is_match(number.written())) && !number.is_series()
}

/// Whether the word that touches a number from before is a label such as `tel`.
pub(super) fn is_label(before: &str) -> bool {
    pattern!(r"(?i)\b(?:tel|phone|mobile|call|fax|wechat|wx)_?$").is_match(before)
}

/// Whether the word that touches a number from after is an extension such as `x204`.
pub(super) fn is_extension(after: &str) -> bool {
    pattern!(r"(?i)^(?:x|ext\.? ?)\d{1,6}\b").is_match(after)
}
