//! The owner's sensitive terms and calendar.

use super::*;

fn flagged(screen: &Screen, text: &str) -> Vec<Category> {
    screen.text(text).unwrap().flagged
}

#[test]
fn a_term_is_folded_like_the_text() {
    let screen = with_terms(&["Project  Ｈalo ", "55-1234", "Café", "ΟΔΟΣ", " ", ""]);
    for text in ["about PROJECT\nha\u{200b}lo", "55 12.34", "551234", "cafe\u{301}", "οδος"] {
        assert_eq!(flagged(&screen, text), [SensitiveTerm], "{text}");
    }
    assert_eq!(flagged(&screen, "a project, a halo and a cafe"), []);
}

#[test]
fn a_calendar_detail_is_matched_letter_for_letter() {
    let details = ["Dentist", "牙医", "Ｒoom B", "x", "医", "  ", ""].map(String::from);
    let screen = Screen::default().with_calendar(details);
    for text in ["at the Dentist's", "去看牙医", "in Ｒoom B"] {
        assert_eq!(flagged(&screen, text), [CalendarDetails], "{text}");
    }
    assert_eq!(flagged(&screen, "dentist, Den\u{200b}tist, Room B,  x, 医"), []);
}

#[test]
fn a_large_calendar_is_screened_and_never_prints() {
    let screen = with_terms(&["halo"]).with_calendar((0..5000).map(|n| format!("Visit {n}.")));

    assert_eq!(flagged(&screen, "Halo, Visit 4999."), [SensitiveTerm, CalendarDetails]);
    assert!(!format!("{screen:?}").contains("halo"));
}

#[test]
fn only_the_person_is_shown_where_their_words_are() {
    let screen = with_terms(&["halo"]).with_calendar(["Dentist".to_owned()]);
    let found = screen.text("$5 halo Dentist").unwrap();
    let counts = |flags: Vec<Flag>| flags.iter().map(|flag| flag.spans.len()).collect::<Vec<_>>();
    assert_eq!(counts(flags_for_person(&found)), [1, 1, 1]);
    assert_eq!(counts(flags(&found)), [1, 0, 0]);
}
