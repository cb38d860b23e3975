//! Finding personal data and secrets in folded text, in linear time.

mod card;
mod email;
mod iban;
mod identity;
mod money;
mod number;
mod phone;
mod runs;
mod secrets;

use std::{borrow::Cow, ops::Range};

use super::pattern::pattern;
use crate::wire::line::Category;

/// Things that are known not to be sensitive, though a part of one may look so by chance.
const HARMLESS: &[&str] = &[
    // A UUID.
    r"\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b",
    // A time of day, alone or as the end of a timestamp.
    r"\b(?:\d{4}-\d\d-\d\dT)?[0-2]?\d:[0-5]\d(?::[0-6]\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?)?\b",
];

/// Something that a rule found.
pub(super) struct Hit {
    pub category: Category,
    pub action: Action,
    /// Its bytes in the folded text.
    pub range: Range<usize>,
}

/// What a hit does to its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// It is certain, and may never leave. Nobody can override this.
    Block,
    /// It is only likely, or is the owner's to give away.
    Hold,
}

impl Action {
    fn block_if(certain: bool) -> Self {
        if certain { Self::Block } else { Self::Hold }
    }

    fn on(self, category: Category, range: Range<usize>) -> Hit {
        Hit { category, action: self, range }
    }
}

/// All that the rules find in `folded`.
pub(super) fn find(folded: &str) -> Vec<Hit> {
    let mut text = Cow::from(folded);
    mask(&mut text, pattern!(any HARMLESS).find_iter(folded).map(|found| found.range()));
    mask(&mut text, room_tickets(folded));
    let mut hits: Vec<Hit> = iban::find(&text).collect();
    let ibans = hits.len();
    hits.extend(secrets::find(&text).chain(email::find(&text)).chain(money::find(&text)));
    // The digits of an IBAN are not also a card or a phone.
    mask(&mut text, hits[..ibans].iter().map(|iban| iban.range.clone()));
    hits.extend(runs::find(&text));
    hits
}

/// The tickets in links to rooms, which are made to be passed on.
fn room_tickets(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(r"/r/(?:([\w-]{43})|@[\w.-]+/([\w-]{22}))(?:$|(?u:[^0-9A-Za-z_-]))")
        .captures_iter(text)
        .filter_map(|link| Some(link.get(1).or(link.get(2))?.range()))
}

/// Turns the letters and digits in `ranges` into a filler, so that nothing moves.
fn mask(text: &mut Cow<'_, str>, ranges: impl Iterator<Item = Range<usize>>) {
    for range in ranges {
        let filler = text[range.clone()].replace(|c: char| c.is_ascii_alphanumeric(), "z");
        text.to_mut().replace_range(range, &filler);
    }
}
