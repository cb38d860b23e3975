//! Keys, tokens and passwords.

use super::*;

#[test]
fn a_private_key_is_blocked() {
    assert_blocked(
        PrivateKey,
        &[
            "-----BEGIN PRIVATE KEY-----",
            "-----BEGIN OPENSSH PRIVATE KEY-----",
            "-----BEGIN PGP PRIVATE KEY BLOCK-----",
            &format!("AGE-SECRET-KEY-1{}", "Q".repeat(58)),
        ],
    );
    assert_clean(&["-----BEGIN PUBLIC KEY-----", "-----BEGIN CERTIFICATE-----"]);
}

/// The keys are put together here, so that no scanner takes this file for a leak.
#[test]
fn a_key_is_blocked_from_its_least_length() {
    for (prefix, length) in [
        ("otk_", 20),
        ("btk_", 20),
        ("atk_", 20),
        ("whs_", 20),
        ("sk-", 16),
        ("SK-", 16),
        ("sk-ant-api03-", 6),
        ("gsk_", 32),
        ("hf_", 32),
        ("ghp_", 20),
        ("GHP_", 20),
        ("ghs_", 20),
        ("github_pat_", 40),
        ("glpat-", 20),
        ("xoxa-", 10),
        ("xoxb-", 10),
        ("xoxp-", 10),
        ("xapp-1-", 20),
        ("hooks.slack.com/services/", 40),
        ("AKIA", 16),
        ("akia", 16),
        ("ASIA", 16),
        ("ABSK", 60),
        ("AIza", 35),
        ("GOCSPX-", 28),
        ("ya29.", 40),
        ("LTAI", 20),
        ("AKID", 32),
        ("sk_live_", 16),
        ("whsec_", 24),
        ("shpat_", 32),
        ("npm_", 36),
        ("pypi-AgE", 50),
        ("dckr_pat_", 27),
        ("SG.aaaaaaaaaaaaaaaaaaaaaa.", 43),
        ("SK", 32),
        ("dop_v1_", 64),
        ("dapi", 32),
        ("ntn_", 40),
        ("ATATT3", 60),
        ("hvs.", 60),
        ("ops_eyJ", 60),
        ("123456789:AA", 33),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", 16),
    ] {
        let key = format!("{prefix}{}", "2".repeat(length));
        assert_blocked(ApiKey, &[&key, &format!("用{key}吧"), &format!("MY_{key}.")]);
        assert!(Screen::default().text(&key[..key.len() - 1]).is_ok(), "{key}");
    }
}

#[test]
fn a_prefix_inside_a_word_is_no_key() {
    assert_clean(&["risk-assessment-for-the-quarter", &format!("AKIA{}", "A".repeat(17))]);
}

#[test]
fn a_labelled_password_is_blocked() {
    assert_blocked(
        Password,
        &[
            "password:x",
            "myPassword = hunter2",
            "PASSWD\n=\nx",
            "密码：1",
            r#"{"password":"hunter2"}"#,
            r#"{"text":"{\"password\":\"hunter2\"}"}"#,
            "postgres://ann:hunter2@db/main",
        ],
    );
    assert_clean(&["I forgot my password again", "password: ", "the password is too short"]);
}

#[test]
fn a_likely_secret_is_held() {
    assert_held(Password, &["the wifi password is hunter2", "PIN: 4821", "密码是abc123"]);
    assert_held(ApiKey, &["API_KEY=0a1b2c3d4e5f6a7b8c9d", "Bearer 0a1b2c3d4e5f6a7b8c9d"]);
}
