//! What must be neither blocked nor held, whatever its digits happen to be.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use ulid::Ulid;

use super::*;

#[test]
fn talk_and_names_are_clean() {
    assert_clean(&[
        "Tennis with @bob.bot on 2027-01-05 10:30?",
        "Call me between 10:30-11:30 on 05/01/2027",
        "flight UA 1234 at 0900-1700",
        "1600 Main Street, CA 94043-1351",
        "500-1000 people",
        "12 000 000 or 1.250.000 or 1,250,000",
        "call about 2019-2024",
        "ISBN 978-0-306-40615-7",
        "call 192.168.10.12 or 10.0.19045.3803",
        "2027年1月5日下午3点",
        "Ann-Marie O'Neil",
        "张三",
        "flybot-2027.home",
        "order 402-1234567-7654321",
        "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
    ]);
}

#[test]
fn lists_are_no_cards() {
    for first in 4000..4200 {
        assert_clean(&[
            &format!("rooms {first} {} {} {}", first + 1, first + 2, first + 5),
            &format!("{first}, 1111, 1111, 1111"),
            &format!("{}0 4500 3900 5250", first / 10),
            &format!("{} 43 47 52 58 61 66 {}", first % 3 + 40, first % 30 + 70),
        ]);
    }
}

#[test]
fn ids_dates_and_measures_are_clean_whatever_their_digits() {
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..2000 {
        let bytes: [u8; 32] = rng.random();
        let mut draw = |range| rng.random_range::<u64, Range<u64>>(range);
        let millis = draw(1_600_000_000_000..2_100_000_000_000);
        let id = Ulid::from_parts(millis, draw(0..u64::MAX).into());
        let (day, month, minute) = (draw(10..32), draw(1..13), draw(10..60));
        let [a, b, c, d] = [(); 4].map(|()| draw(1000..10_000));
        let (digest, ticket) = (hex::encode(bytes), BASE64_URL_SAFE_NO_PAD.encode(bytes));
        let things = [
            format!("bot_{id}"),
            format!("2027-{month:02}-{day}T09:{minute}:{minute}.{a}+08:00"),
            format!("{day}.{month:02}.2027 {day}.{month:02}.2028"),
            format!("{day}/{month:02}/2027-{day}/{month:02}/2028 18:{minute}"),
            format!("{a}{b}-{c}-{d}-{a}-{b}{c}{d}"),
            format!("a{}-{a}-{b}-{c}-{d}abcdef12", &digest[..7]),
            format!("v{month}.{day}.{a} {month}.{minute}.{b}.{day}"),
            format!("{month}.{a}{b}{c}{minute}1 {day}.{d}{a}"),
            format!("https://example.org/r/{ticket}"),
            format!("https://example.org/r/@ann.home/{}", &ticket[..22]),
            millis.to_string(),
            digest,
        ];
        let share = json!({ "text": "call me", "at": millis, "seq": a * b, "things": things });
        assert_clean(&things.each_ref().map(String::as_str));
        assert_clean(&[
            &format!("FLYBOT-ROOM-SHARE\n{share}"),
            &format!("card or call at {millis}"),
        ]);
    }
}

#[test]
fn a_ticket_may_look_like_a_key_but_its_link_hides_none() {
    let lookalike = format!("sk-{}", "a".repeat(40));
    assert_clean(&[&format!("/r/{lookalike}"), &format!("/r/@ann.home/{}.", &lookalike[..22])]);
    assert_blocked(ApiKey, &[&format!("/r/otk_{}", "a".repeat(43))]);
}
