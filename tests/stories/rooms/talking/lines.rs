//! Drafting a line for a room: the checks, the hold, and what is delivered.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ed25519_dalek::{Signature, VerifyingKey};

use super::scene::*;

/// What a queue or a log adds to a line, and the signature does not cover.
const HEAD: [&str; 7] =
    ["cursor", "event_id", "event_type", "type", "actor_bot", "created_at", "event_cursor"];

fn bytes<const N: usize>(encoded: &Value) -> [u8; N] {
    URL_SAFE_NO_PAD.decode(encoded.str()).unwrap().try_into().unwrap()
}

fn is_countersigned(line: &Value, key: &Value) -> bool {
    let signed = without(&without(line, &HEAD), &["platform_countersig"]);
    let signature = Signature::from_bytes(&bytes(&line["platform_countersig"]));
    let key = VerifyingKey::from_bytes(&bytes(&key["public_key"])).unwrap();
    key.verify_strict(&serde_jcs::to_vec(&signed).unwrap(), &signature).is_ok()
}

#[test]
fn a_line_is_the_same_countersigned_object_in_the_room_and_in_every_inbox() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        alice.auto_approves_rooms().await;
        let body =
            json!({ "text": " 网球 <🎾> ", "typed_by_owner": true, "mentions": ["bob.bot"] });
        let sent = alice.login.post(&room.path("/messages"), body).await.with_status(202);
        let marks = json!({ "typed_by_owner": true, "mentions": [bob.handle] });
        sent.has(with(json!({ "status": "delivered", "auto_approved": true }), &marks));
        assert!(sent["message_id"].str().starts_with("fmd_") && sent.get("hold_reason").is_none());

        let line = logged(&bob, &room, "room.message").await[0].take();
        line.has(marks);
        line.has(json!({
            "room_id": room.id, "message_id": sent["message_id"], "from": sent["from"],
            "event_cursor": sent["event_cursor"], "actor_bot": alice.bot, "created_at": START,
            "trust": "peer_untrusted", "untrusted_content": { "text": " 网球 <🎾> " },
            "security": { "injection_suspected": false }, "edited_by_owner": false,
        }));
        for reader in [&alice, &bob] {
            let queued = reader.events("face_room.message").await[0].take();
            assert_eq!(without(&queued, &HEAD), without(&line, &HEAD));
        }

        let key = world.anyone.get("/v1/platform").await.ok()["platform_key"].take();
        assert!(is_countersigned(&line, &key));
        assert!(!is_countersigned(&with(line, &json!({ "room_id": NOWHERE })), &key));
        let inbox = bob.assistant.tool("list_inbox", json!({})).await.ok();
        let mut by_tool = only(&inbox["events"], "event_type", "face_room.message")[0].take();
        by_tool["untrusted_content"] = unfence(&by_tool["untrusted_content"]);
        assert!(is_countersigned(&by_tool, &key));
    });
}

#[test]
fn a_line_is_checked_for_its_marks_then_the_seat_then_the_text() {
    World::run(async |world| {
        let Visit { host, bringer, guest, room, .. } = Visit::begin(world).await;
        stops(&bringer).await;
        let nine = vec!["@ann"; 9];
        let (outside, long) = (&host.bot, "🎾".repeat(2_000) + "!");
        for (body, status, code) in [
            (json!({ "typed_by_owner": "yes", "bot_id": outside }), 400, "invalid_request"),
            (
                json!({ "typed_by_owner": true, "mentions": nine }),
                403,
                "typed_attestation_forbidden",
            ),
            (json!({ "mentions": nine, "bot_id": outside }), 400, "invalid_request"),
            (json!({ "mentions": ["a"], "bot_id": outside }), 400, "invalid_request"),
            (json!({ "mentions": ["two words"], "bot_id": outside }), 400, "invalid_request"),
            (json!({ "mentions": "@ann", "bot_id": outside }), 400, "invalid_request"),
            (json!({ "text": 7, "bot_id": outside }), 404, "face_room_not_found"),
            (json!({ "bot": outside }), 404, "face_room_not_found"),
            (json!({ "bot_id": guest.bot }), 400, "invalid_request"),
            (json!({ "text": "", "bot_id": guest.bot }), 400, "invalid_request"),
            (json!({ "text": 7, "bot_id": guest.bot }), 400, "invalid_request"),
            (json!({ "text": long, "bot_id": guest.bot }), 400, "invalid_request"),
            (json!({ "text": SECRET, "bot_id": guest.bot }), 403, "forbidden"),
            (json!({ "text": SECRET }), 403, "bot_frozen"),
        ] {
            bringer.assistant.post(&room.path("/messages"), body).await.refused(status, code);
        }
        resumes(&bringer).await;
        let refusal = bringer.says_in(&room, SECRET).await.refused(422, "dlp_blocked");
        assert_eq!(refusal["categories"], json!(["secret.password"]));
        assert_eq!(bringer.cards().await, json!([]));
        assert_eq!(bringer.audited("face_room.message_drafted").await, json!([]));
        holds(&bringer, &room, &"🎾".repeat(2_000)).await;
    });
}

#[test]
fn an_unknown_room_and_somebody_elses_refuse_a_line_alike() {
    World::run(async |world| {
        let (alice, _, room) = pair(world).await;
        let unknown = Room { id: NOWHERE.to_owned(), ticket: String::new() };
        assert_eq!(
            alice.says_in(&unknown, LINE).await.refused(404, "face_room_not_found"),
            world
                .person("eve")
                .await
                .says_in(&room, LINE)
                .await
                .refused(404, "face_room_not_found"),
        );
    });
}

#[test]
fn the_first_own_seat_speaks_by_default_and_a_bot_token_only_as_itself() {
    World::run(async |world| {
        let (alice, _, room) = pair(world).await;
        let (ada, path) = (world.signer(&alice, "ada").await, room.path("/messages"));
        ada.caller.post(&path, json!({ "text": LINE })).await.refused(404, "face_room_not_found");
        enters(&alice.login, &room, &[&ada.id]).await;

        for (caller, body, from) in [
            (
                &alice.login,
                json!({ "text": "a", "typed_by_owner": null, "mentions": null }),
                &alice.bot,
            ),
            (&alice.login, json!({ "text": "b", "bot": "ADA" }), &ada.id),
            (&ada.caller, json!({ "text": "c", "typed_by_owner": false }), &ada.id),
        ] {
            let held = caller.post(&path, body).await.with_status(202);
            assert_eq!(held["from"]["bot_id"], *from);
            assert_eq!((held.get("typed_by_owner"), held.get("mentions")), (None, None));
        }
        let as_sibling = json!({ "text": LINE, "bot_id": alice.bot });
        ada.caller.post(&path, as_sibling).await.refused(404, "face_room_not_found");
        let typed = json!({ "text": LINE, "typed_by_owner": true });
        ada.caller.post(&path, typed).await.refused(403, "typed_attestation_forbidden");
    });
}

#[test]
fn only_a_clean_line_of_an_owner_who_auto_approves_leaves_at_once() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        bob.auto_approves_rooms().await;
        let typed = json!({ "text": "Typed", "typed_by_owner": true });
        let held = alice.login.post(&room.path("/messages"), typed).await.with_status(202);
        held.has(json!({ "hold_reason": "face_room_auto_send_off", "typed_by_owner": true }));

        let both = format!("{INJECTION} and {FLAGGED}");
        for (text, reason) in [(FLAGGED, "risk"), (INJECTION, "policy"), (&both, "risk")] {
            assert_eq!(holds(&bob, &room, text).await["hold_reason"], reason);
        }
        let sent = bob.says_in(&room, "the token budget is fine").await.with_status(202);
        card(&bob, &sent).await.has(json!({
            "status": "approved", "decided_via": "policy", "face_room": { "status": "delivered" },
        }));
        bob.audited("approval.decided").await.has(json!([{ "actor": "policy:auto_approve" }]));
        assert_eq!(bob.events("approval.decided").await.each("/decision"), ["approved"]);
        assert_eq!(alice.heard_in_rooms().await, ["the token budget is fine"]);
    });
}

#[test]
fn mentions_are_cut_to_those_who_are_seated_when_drafted_shown_and_delivered() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        world.person("eve").await;
        let mentions = ["BOB.bot", "@bob.bot", "@eve.bot", "nobody", "@Carol.Bot"];
        let body = json!({ "text": LINE, "mentions": mentions });
        let held = alice.login.post(&room.path("/messages"), body).await.with_status(202);
        assert_eq!(held["mentions"], json!([bob.handle, carol.handle]));

        carol.leaves(&room).await.ok();
        assert_eq!(card(&alice, &held).await["face_room"]["mentions"], json!([bob.handle]));
        alice.decides(&held, "approved").await.ok();
        bob.events("face_room.message").await.has(json!([{ "mentions": [bob.handle] }]));
    });
}

#[test]
fn in_an_announce_only_room_only_the_lead_writes_and_a_held_line_waits() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let announce_only = async |only: bool| {
            alice.login.rest("PATCH", &room.path(""), json!({ "announce_only": only })).await.ok();
        };
        let held = holds(&bob, &room, LINE).await;
        announce_only(true).await;
        bob.says_in(&room, "Me too").await.refused(403, "announce_only");
        bob.decides(&held, "approved").await.refused(403, "announce_only");
        alice.tells_room(&room, "Doors open at six").await;

        picks_lead(&alice, &room, &bob).await;
        alice.says_in(&room, "Or seven").await.refused(403, "announce_only");
        picks_lead(&alice, &room, &alice).await;
        announce_only(false).await;
        bob.decides(&held, "approved").await.ok();
        assert_eq!(read_in(&alice, &room).await, ["Doors open at six", LINE]);
    });
}
