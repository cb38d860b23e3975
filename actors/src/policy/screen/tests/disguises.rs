//! Ways of writing a number that must not hide it.

use super::*;

const CARD: &str = "4111111111111111";

#[test]
fn other_digits_and_invisible_characters_hide_nothing() {
    assert_blocked(
        BankCard,
        &[
            "４１１１\u{200b}1111.1111–11\u{ad}11",
            "4111\u{a0}1111\u{2028}1111\u{2212}1111",
            "𝟒𝟏𝟏𝟏 1111 1111 1111",
            "٤١١١ ١١١١ ١١١١ ١١١١",
            "4\u{fe0f}\u{20e3}111111111111111",
            r#"{"text":"see\n4111111111111111"}"#,
        ],
    );
    assert_blocked(Password, &["ｐａｓｓ\u{2060}ｗｏｒｄ：x"]);
    assert_held(Email, &["ann＠example\u{200d}．org"]);
}

#[test]
fn no_grouping_hides_a_card() {
    for gap in [" ", "-", ".", "/", "\n", " - "] {
        for size in 1..CARD.len() {
            let groups: Vec<_> =
                CARD.as_bytes().chunks(size).map(String::from_utf8_lossy).collect();
            let grouped = groups.join(gap);
            assert_blocked(BankCard, &[&format!("card {grouped}")]);
            // One dot makes a decimal.
            if gap != "." || groups.len() > 2 {
                assert_ne!(Screen::default().text(&grouped), Ok(Findings::default()), "{grouped}");
            }
        }
    }
}
