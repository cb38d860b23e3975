//! Payment card numbers. One run of digits in ten passes the Luhn test, so a block also takes a
//! scheme's prefix and length, and either a card's grouping or a word that names it.

use std::ops::{Range, RangeInclusive};

use super::{
    Action, Category, Hit,
    number::{Number, values},
    pattern,
};

/// A range of the first four digits, and the lengths issued in it.
type Scheme = (RangeInclusive<u32>, &'static [usize]);

const SCHEMES: &[Scheme] = &[
    (2200..=2205, &[16, 17, 18, 19]),         // Mir, BORICA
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
    (8100..=8299, &[16]),                     // RuPay, UnionPay
    (9792..=9792, &[16]),                     // Troy
];

/// Retired or rare, so that a number in one of these is as likely to be something else.
const RARE_SCHEMES: &[Scheme] = &[
    (604..=604, &[12, 13, 14, 15, 16]), // Maestro
    (1800..=1800, &[15]),               // JCB
    (2131..=2131, &[15]),               // JCB
    (3500..=3599, &[16]),               // JCB
    (5000..=5099, &[12, 13, 14, 15]),   // Maestro
    (5600..=6999, &[12, 13, 14, 15]),   // Maestro
];

const NAMES: &[&str] = &[
    r"(?i)(?:\b|_)(?:(?:credit|debit|bank)?cards?|cc|visa|mastercard|maestro|amex|unionpay|jcb)(?:\b|_|number)",
    r"(?i)\b(?:(?:kredit)?karte|carte|tarjeta|cartão)",
    "卡|カード|카드|карт",
];

/// More groups of four than two cards have are a list.
const MOST_NEIGHBOURS: usize = 8;

/// The card that all of `number` is.
pub(super) fn whole(number: &Number<'_>) -> Option<Hit> {
    let digits = &number.digits;
    if !(12..=19).contains(&digits.len()) || !passes_luhn(digits) || number.holds_a_date() {
        return None;
    }
    let action = if is_named(number) {
        // A time in milliseconds may follow any word.
        (!number.is_timestamp()).then_some(Action::block_if(fits(SCHEMES, digits)))?
    } else if is_list(number) || number.words().all(|word| number.is_ordinary(word)) {
        return None;
    } else if fits(SCHEMES, digits) {
        Action::block_if(is_printed(number))
    } else {
        (fits(RARE_SCHEMES, digits) && is_printed(number)).then_some(Action::Hold)?
    };
    Some(action.on(Category::BankCard, number.range.clone()))
}

/// The cards among other digits, such as an expiry date. Only the groupings printed on cards count
/// here, or every long list of numbers would hold one.
pub(super) fn among(number: &Number<'_>) -> Vec<Hit> {
    if number.digits.len() <= 13 {
        return Vec::new();
    }
    let printed = pattern!(r"\b(?:\d{13,19}|\d{4}[\s./-]+\d{6}[\s./-]+\d{4,5})\b");
    let mut cards: Vec<_> =
        number.find(printed).filter_map(|card| whole(&number.part(card))).collect();
    for fours in number.find(pattern!(r"\b\d{4}(?:[\s./-]+\d{4}\b){3,}")) {
        cards.extend(among_fours(&number.part(fours)));
    }
    cards
}

fn among_fours(fours: &Number<'_>) -> Vec<Hit> {
    let groups: Vec<Range<usize>> = fours.find(pattern!(r"\d+")).collect();
    let is_certain = groups.len() == 4 || is_named(fours);
    if !is_certain && (groups.len() > MOST_NEIGHBOURS || fours.is_series()) {
        return Vec::new();
    }
    let windows = groups.windows(4).map(|four| fours.part(four[0].start..four[3].end));
    let cards = windows.filter(|four| fits(SCHEMES, &four.digits)).filter_map(|four| whole(&four));
    cards.map(|card| Hit { action: Action::block_if(is_certain), ..card }).collect()
}

/// Every group of one card in 10,000 ends in a zero. So four fours pass for round numbers only if two
/// of them are hundreds.
fn is_list(number: &Number<'_>) -> bool {
    let hundreds = number.groups.iter().filter(|group| group.ends_with("00")).count();
    number.is_series() && (number.counts_upward() || hundreds >= 2 || !number.is_grouped(&[4; 4]))
}

fn is_named(number: &Number<'_>) -> bool {
    number.is_named(pattern!(any NAMES))
}

/// Whether it is in one piece, in fours, or grouped as the shorter and longer cards are.
fn is_printed(number: &Number<'_>) -> bool {
    let others: [&[usize]; 4] = [&[4, 6, 5], &[4, 6, 4], &[4, 3, 3, 3], &[6, 13]];
    number.groups.iter().rev().skip(1).all(|group| group.len() % 4 == 0)
        || others.iter().any(|lengths| number.is_grouped(lengths))
}

fn fits(schemes: &[Scheme], digits: &str) -> bool {
    let prefix = values(digits).take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    schemes
        .iter()
        .any(|(prefixes, lengths)| prefixes.contains(&prefix) && lengths.contains(&digits.len()))
}

fn passes_luhn(digits: &str) -> bool {
    let weighted = |(place, digit): (usize, u32)| match place % 2 {
        0 => digit,
        _ => digit * 2 % 10 + digit / 5,
    };
    values(digits).rev().enumerate().map(weighted).sum::<u32>() % 10 == 0
}
