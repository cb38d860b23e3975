//! International bank account numbers.

use ::iban::Iban;

use super::{Action, Category, Hit, pattern};

const SHORTEST: usize = 15;
const LONGEST: usize = 34;

/// People give out their IBAN to be paid, so even a certain one is only held.
pub(super) fn find(text: &str) -> impl Iterator<Item = Hit> {
    pattern!(r"\b[A-Za-z]{2}\d\d").find_iter(text).filter_map(|opening| {
        let start = opening.start();
        Some(Action::Hold.on(Category::Iban, start..start + length(&text[start..])?))
    })
}

/// The bytes taken by the IBAN that `text` starts with. Words may follow it with the same gaps as
/// are inside it, so it is tried at the end of each group.
fn length(text: &str) -> Option<usize> {
    let mut spelled = String::new();
    let mut length = 0;
    while spelled.len() < LONGEST {
        let group = pattern!(r"^[\s.-]{0,3}[[:alnum:]]{1,34}\b").find(&text[length..])?.as_str();
        length += group.len();
        let characters = group.chars().filter(char::is_ascii_alphanumeric);
        spelled.extend(characters.map(|c| c.to_ascii_uppercase()));
        if spelled.len() >= SHORTEST && spelled.parse::<Iban>().is_ok() {
            return Some(length);
        }
    }
    None
}
