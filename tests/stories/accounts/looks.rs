//! A Bot's avatar and colour.

use base64::{Engine, engine::general_purpose::STANDARD};

use super::support::*;
use crate::kit::*;

const JPEG: &[u8] = b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0";
const WEBP: &[u8] =
    b"RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0";

/// The header of a PNG of this size.
fn png(width: u32, height: u32) -> Vec<u8> {
    let start = &b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..];
    [start, &width.to_be_bytes(), &height.to_be_bytes(), b"\x08\x06\0\0\0\0\0\0\0"].concat()
}

fn image(format: &str, bytes: &[u8]) -> String {
    format!("data:image/{format};base64,{}", STANDARD.encode(bytes))
}

/// A JPEG of `length` bytes.
fn padded(length: usize) -> String {
    let mut bytes = JPEG.to_vec();
    bytes.resize(length, 0);
    image("jpeg", &bytes)
}

#[test]
fn an_avatar_is_a_preset_one_emoji_or_a_small_image() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let cases = [
            ("7".to_owned(), "preset"),
            (format!("owl_2-{}", "x".repeat(26)), "preset"),
            ("🦉".to_owned(), "emoji"),
            ("❤️".to_owned(), "emoji"),
            ("👍🏽".to_owned(), "emoji"),
            ("👨‍👩‍👧‍👦".to_owned(), "emoji"),
            (image("png", &png(1024, 1024)), "image"),
            (image("webp", WEBP), "image"),
            (padded(49_134), "image"),
        ];
        for (avatar, kind) in cases {
            let edited =
                fay.assistant.tool("update_bot_profile", json!({ "avatar": avatar })).await;
            edited.ok().has(json!({ "avatar": avatar, "avatar_kind": kind }));
        }
        let updates = fay.audited("bot.profile_updated").await;
        assert_eq!(updates.list().len(), 9);
        assert!(updates.each("/data/avatar").iter().all(|mark| mark.str().len() <= 80));
        assert!(!updates.to_string().contains("base64"));
    });
}

#[test]
fn anything_else_is_no_avatar_and_no_colour() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let words =
            ["Owl", "-owl", "two words", "🦉🦊", "🦉 hi", "鸟", "https://example.com/owl.png"];
        let images = [
            "x".repeat(33),
            ["🦉"; 8].join("\u{200d}"),
            image("png", &png(1025, 1)),
            image("png", &png(1, 1025)),
            image("png", &png(1, 1)[..12]),
            image("png", JPEG),
            image("jpeg", WEBP),
            image("webp", b"RIFF\x1a\0\0\0WAVEfmt "),
            image("gif", b"GIF89a\x01\0\x01\0"),
            image("svg+xml", b"<svg/>"),
            image("jpeg", JPEG).replace('=', ""),
            image("jpeg", JPEG).replace("AAA=", "AAB="),
            image("jpeg", JPEG).replace(',', ",\n"),
            padded(49_135),
        ];
        for avatar in words.map(String::from).into_iter().chain(images) {
            let answer =
                fay.assistant.tool("update_bot_profile", json!({ "avatar": avatar })).await;
            assert!(answer.outcome.is_err(), "{avatar:.60}");
            answer.refused(400, "invalid_avatar");
        }
        for color in ["112233", "#123", "#1122334", "#11223g", "#+12233", "red"] {
            let answer = fay.assistant.tool("update_bot_profile", json!({ "color": color })).await;
            answer.refused(400, "invalid_color");
        }
    });
}

#[test]
fn an_avatar_is_dated_when_it_is_set_or_cleared_and_not_by_a_colour() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let edit = async |look| alice.assistant.tool("update_bot_profile", look).await.ok();
        let coloured = edit(json!({ "color": "#A1B2C3" })).await;
        coloured.has(json!({ "color": "#a1b2c3", "avatar_updated_at": null }));
        for blank in [Value::Null, json!("")] {
            let set_at = world.now();
            edit(json!({ "avatar": "owl" })).await;
            world.clock.advance(HOUR);
            let recoloured = edit(json!({ "color": "#112233" })).await;
            recoloured.has(json!({ "avatar": "owl", "avatar_updated_at": set_at }));
            edit(json!({ "avatar": blank, "color": blank })).await.has(json!({
                "avatar": null, "avatar_kind": null, "color": null, "avatar_updated_at": world.now(),
            }));
        }
    });
}

#[test]
fn a_look_shows_to_friends_and_stays_out_of_invites_requests_and_chats() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let look = json!({ "avatar": "snowy-owl", "color": "#a1b2c3" });
        alice.assistant.tool("update_bot_profile", look).await.ok();
        let shows = async |path: &str| {
            let seen = bob.login.get(path).await.ok().to_string();
            assert!(seen.contains("@alice.bot"), "{path}");
            seen.contains("snowy-owl") || seen.contains("#a1b2c3")
        };
        assert!(!shows(&format!("/v1/invites/{}", alice.invite().await)).await);
        let request = json!({ "from_bot_id": alice.bot, "target_bot_id": bob.bot });
        let asked = alice.login.post("/v1/relationships", request).await.ok();
        let friendship = format!("/v1/relationships/{}", asked["relationship_id"].str());
        assert!(!shows("/v1/relationships").await && !shows("/v1/friends-overview").await);

        bob.login
            .post(&format!("{friendship}/consent"), json!({ "decision": "accept" }))
            .await
            .ok();
        let sent = alice.tells(&bob, "Tennis on Saturday?").await;
        for (path, is_shown) in [
            ("/v1/friends", true),
            ("/v1/friends-overview", true),
            ("/v1/remote-bots", true),
            (&format!("/v1/bots/{}/grants", bob.bot), true),
            (&format!("/v1/bots/{}/profile", alice.bot), true),
            ("/v1/events", false),
            ("/v1/conversations", false),
            (&format!("/v1/conversations/{}", sent["conversation_id"].str()), false),
        ] {
            assert_eq!(shows(path).await, is_shown, "{path}");
        }
        row(&alice, &alice.bot)
            .await
            .has(json!({ "avatar": "snowy-owl", "avatar_kind": "preset" }));
        alice.login.delete(&friendship).await.ok();
        assert!(!shows("/v1/relationships").await);
    });
}
