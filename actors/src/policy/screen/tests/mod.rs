//! The screen's rules, one table of examples each.

mod disguises;
mod injection;
mod numbers;
mod ordinary;
mod own_words;
mod properties;
mod secrets;
mod spans;

use serde_json::json;

use super::*;
use crate::wire::line::{Category::*, Span};

#[track_caller]
fn assert_blocked(category: Category, texts: &[&str]) {
    assert_each(texts, |verdict| *verdict == Err(Blocked(vec![category])));
}

#[track_caller]
fn assert_held(category: Category, texts: &[&str]) {
    assert_each(texts, |verdict| verdict.as_ref().is_ok_and(|found| found.flagged == [category]));
}

#[track_caller]
fn assert_clean(texts: &[&str]) {
    assert_each(texts, |verdict| *verdict == Ok(Findings::default()));
}

#[track_caller]
fn assert_each(texts: &[&str], is_right: impl Fn(&Verdict) -> bool) {
    let verdicts = texts.iter().map(|text| (text, Screen::default().text(text)));
    let wrong: Vec<_> = verdicts.filter(|(_, verdict)| !is_right(verdict)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

fn with_terms(terms: &[&str]) -> Screen {
    Screen::new(&Terms(terms.iter().map(ToString::to_string).collect()))
}

fn payload(text: &str, structured: &Value) -> Payload {
    Payload::new(
        serde_json::from_value(json!(text)).unwrap(),
        structured.as_object().cloned(),
        None,
    )
    .unwrap()
}

/// What a browser would highlight for `spans`.
fn highlighted(text: &str, spans: &[Span]) -> Vec<String> {
    let units: Vec<u16> = text.encode_utf16().collect();
    spans.iter().map(|span| String::from_utf16(&units[span.start..span.end]).unwrap()).collect()
}

#[test]
fn each_category_is_named_once_and_in_order() {
    let text = "$5 to ann@example.org or bob@example.org, $6 on +44 20 7946 0958";
    let found = Screen::default().text(text).unwrap();
    assert_eq!(found.flagged, [Phone, Email, Money]);
    assert!(flags(&found).iter().all(|flag| flag.action == "approve" && !flag.label.is_empty()));
}

#[test]
fn a_refusal_names_only_what_blocks() {
    let text = "password: x, $5, 4111111111111111, 5555555555554444, 11010519491231002X";
    assert_eq!(Screen::default().text(text), Err(Blocked(vec![NationalId, BankCard, Password])));
}

#[test]
fn a_text_of_any_length_is_read_to_its_end() {
    for unit in ["1", "a", "1 ", "$1 ", "é"] {
        let flood = unit.repeat(300_000 / unit.chars().count());
        assert!(Screen::default().text(&flood).is_ok(), "{unit}");
        let verdict = Screen::default().text(&format!("{flood} 4111111111111111"));
        assert_eq!(verdict, Err(Blocked(vec![BankCard])), "{unit}");
    }
}

#[test]
fn structured_data_is_read_as_its_reader_would_see_it() {
    let verdict = |structured| Screen::default().payload(&payload("see the data", &structured));
    for (structured, category) in [
        (json!({ "note": ["card:\n4111111111111111"] }), BankCard),
        (json!({ "n": 4_111_111_111_111_111_u64 }), BankCard),
        (json!({ "4111111111111111": null }), BankCard),
        (json!({ "login": { "password": "hunter2" } }), Password),
        (json!({ "password": ["hunter2"] }), Password),
    ] {
        assert_eq!(verdict(structured), Err(Blocked(vec![category])));
    }
    let apart = json!({ "n": [4111, 1111, 1111, 1111], "password": null, "has_password": true });
    assert_eq!(verdict(apart), Ok(Findings::default()));
}
