//! Cards, accounts, identity numbers, phones, email addresses and money.

use super::*;

#[test]
fn a_card_that_fits_a_scheme_is_blocked() {
    assert_blocked(
        BankCard,
        &[
            "4111111111111111",
            "4222222222222",
            "5555-5555-5555-4444",
            "2223 0031 2200 3222",
            "3782 822463 10005",
            "3056 930902 5904",
            "6011 1111 1111 1117",
            "3530111333300000",
            "6205 5000 0000 0000 004",
            "卡号6200000000000005谢谢",
        ],
    );
}

#[test]
fn a_card_is_found_among_other_digits() {
    assert_blocked(
        BankCard,
        &[
            "4111 1111 1111 1111 12/28 123",
            "room 12 3782-822463-10005",
            "2027-01-05 4111111111111111",
            "10:30 4111 1111 1111 1111",
            "+1 4111111111111111",
            "A7 4111 1111 1111 1111 2nd",
            "4111111111111111/12/28",
            "cards 4111 1111 1111 1111 5555 5555 5555 4444",
        ],
    );
}

#[test]
fn a_likely_card_is_held() {
    assert_held(
        BankCard,
        &[
            "my card is 1234 5678 9012 3452",
            "675964982648",
            "213100000000001",
            "41 11 11 11 11 11 11 11",
            "0000 4111 1111 1111 1111",
        ],
    );
}

#[test]
fn digits_that_fail_luhn_or_fit_no_scheme_or_touch_a_word_are_no_card() {
    assert_clean(&[
        "card 4111111111111112",
        "1234 5678 9012 3452",
        "order 1000000000000008",
        "A4111111111111111",
        "4111111111111111b",
        "order_4111111111111111",
    ]);
}

#[test]
fn a_national_id_takes_its_check_character() {
    assert_blocked(
        NationalId,
        &[
            "身份证11010519491231002X号",
            "110105 19491231 002x",
            "1 110105-1949-12-31-002 X",
            "440524188001010014是身份证",
            "110101199003070011",
        ],
    );
    assert_held(NationalId, &["123456789012345677"]);
    assert_clean(&["110105194912310021", "a11010519491231002X", "11010519491231002Xa"]);
}

#[test]
fn a_passport_is_a_letter_and_exactly_eight_digits() {
    assert_blocked(
        Passport,
        &["e12345678.", "护照G12345678号", "E1234 5678", "E12345678 2030", "passport G12 345 678"],
    );
    assert_held(Passport, &["G12 345 678"]);
    assert_clean(&["E1234567", "E123456789", "AE12345678", "E12345678a", "F12345678"]);
}

#[test]
fn a_social_security_number_is_blocked_when_named_and_else_held() {
    assert_blocked(
        Ssn,
        &["SSN 536-90-4399", "social security no. 536904399", r#"{"ssn":"536 90 4399"}"#],
    );
    assert_held(Ssn, &["it is 536-90-4399", "SSN 900-12-3456"]);
    assert_clean(&["536904399", "part 000-12-3456"]);
}

#[test]
fn an_iban_is_held_and_its_digits_are_nothing_else() {
    assert_held(
        Iban,
        &[
            "GB82WEST12345698765432",
            "pay gb82 west 1234 5698 7654 32 by Monday",
            "NO93 8601 1117 947",
            "DE89 3704 0044 0532 0130 00",
            "账号FR14-2004-1010-0505-0001-3M02-606。",
            "BA12 then BE68 5390 0754 7034",
        ],
    );
    assert_clean(&["GB83WEST12345698765432", "XX82WEST12345698765432"]);
}

#[test]
fn a_phone_is_held_by_its_format() {
    assert_held(
        Phone,
        &[
            "13800138000",
            "138 0013 8000",
            "tel13800138000",
            "+1234567",
            "+44 (0)20 7946 0958",
            "+1.4085550134",
            "(408) 555-0134",
            "408.555.0134x12",
            "1-800-555-0199",
            "020 7946 0958",
            "07700900123",
            "01 23 45 67 89",
            "06.12.34.56.78",
            "030/1234567",
            "03-1234-5678",
            "0044 20 7946 0958",
            "(11) 91234-5678",
            "612 345 678",
            "98765 43211",
            "8 (495) 123-45-67",
            "555-0134",
            "408-555-0134 408-555-0135",
            "Springfield 62704\n408 555 0134",
            "2027-01-05 408-555-0134",
        ],
    );
}

#[test]
fn other_digits_are_a_phone_only_when_named() {
    assert_held(
        Phone,
        &[
            "call me on 9123 4567",
            "Phone:\n2125550134",
            "555 0134 (mobile)",
            "电话是62345678",
            r#"{"phone_number":"91234567"}"#,
        ],
    );
    assert_clean(&["9123 4567", "order number 4085550134", "+123456", "12800138000", "call 911"]);
}

#[test]
fn an_email_address_has_a_name_and_a_dotted_domain() {
    assert_held(
        Email,
        &["ann@example.org", "邮箱a.b+c@mail.example.co.uk。", "josé@example.es", "1@163.com"],
    );
    assert_clean(&[
        "ask @bob.bot",
        "问问@bob.bot",
        "ann@localhost",
        "ann@home. Then",
        "react@18.2.0",
    ]);
}

#[test]
fn an_amount_is_digits_beside_a_currency() {
    assert_held(
        Money,
        &[
            "¥5",
            "￥ 5",
            "$ 5",
            "元5",
            "USD5",
            "RMB 5",
            "5元",
            "５０块钱",
            "5 美元",
            "3万元",
            "€9,50",
            "9,50 €",
            "£20",
            "₹500",
            "Rs. 500",
            "CHF 40",
            "40 EUR",
            "15 dollars",
            "2 million euros",
            "5k GBP",
            "800円",
        ],
    );
    assert_clean(&[
        "the $ sign",
        "usd 5",
        "PHP 8",
        "2 European cities",
        "I promise to pay you back",
    ]);
}

#[test]
fn a_card_whose_groups_all_end_in_zero_is_no_list() {
    assert_blocked(BankCard, &["4270 8930 4350 1330", "4270-8930-4350-1330"]);
}
