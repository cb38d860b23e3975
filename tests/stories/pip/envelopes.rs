//! Envelopes that a device signs.

use super::{
    device::{Device, hand_in},
    hours, no, relays_yes, task, yes,
};
use crate::kit::*;

#[test]
fn each_failure_has_its_code_is_found_in_order_and_is_audited() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (device, _) = Device::take_over(&alice).await;
        hand_in(&alice, &device.seal(world, &json!({}))).await.with_status(202);

        // Each has its own fault, and all the faults that are looked for later.
        let replayed = device.seal(world, &json!({ "id": "second" }));
        let expired =
            device.seal(world, &json!({ "issued_at": world.now() - (5 * MINUTE + SECOND) }));
        let spoil = |envelope: &Value, pointer: &str, value: Value| {
            let mut envelope = envelope.clone();
            *envelope.pointer_mut(pointer).unwrap() = value;
            envelope
        };
        let forged = spoil(&expired, "/signature", replayed["signature"].clone());
        let foreign = spoil(&forged, "/signer_public_key", Device::of_epoch(9).public_key().into());
        let altered = spoil(&foreign, "/body/payload/title", "Sell the plants".into());
        let later = spoil(&altered, "/body/version", "2.0.0".into());
        let failures = [
            (&spoil(&later, "/body/key_epoch", "two".into()), 400, "malformed_envelope"),
            (&later, 400, "unsupported_version"),
            (&altered, 401, "hash_mismatch"),
            (&foreign, 401, "signer_key_mismatch"),
            (&forged, 401, "bad_signature"),
            (&expired, 401, "envelope_expired"),
            (&replayed, 401, "nonce_replayed"),
        ];
        for (envelope, status, code) in failures {
            hand_in(&alice, envelope).await.refused(status, code);
        }
        let records = alice.audited("pip.refused").await;
        assert_eq!(records.list().len(), failures.len());
        assert!(
            failures.iter().all(|(.., code)| records.to_string().contains(code)),
            "{records:#}"
        );
        assert_eq!(bob.received().await, ["task.delegate"]);
    });
}

#[test]
fn an_envelope_cannot_be_replayed_after_a_restart_nor_be_dated_ahead() {
    World::run(async |world| {
        let (alice, ..) = world.friends().await;
        let (device, _) = Device::take_over(&alice).await;
        let ahead = |by| json!({ "issued_at": world.now() + by });
        let (early, envelope) =
            (device.seal(world, &ahead(6 * MINUTE)), device.seal(world, &ahead(5 * MINUTE)));
        hand_in(&alice, &early).await.refused(401, "envelope_expired");
        hand_in(&alice, &envelope).await.ok();
        world.clock.advance(10 * MINUTE);
        world.restart().await;
        hand_in(&alice, &envelope).await.refused(401, "nonce_replayed");
    });
}

#[test]
fn a_later_minor_version_arrives_as_it_was_signed_and_its_new_fields_are_screened() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (device, _) = Device::take_over(&alice).await;
        let leak = device.seal(world, &json!({ "mood": "password: hunter2" }));
        hand_in(&alice, &leak).await.refused(422, "dlp_blocked");
        let envelope = device.seal(world, &json!({ "version": "1.7.0", "mood": "sunny" }));
        hand_in(&alice, &envelope).await.ok();
        assert_eq!(bob.only_card().await["pip"]["envelope"], envelope);
    });
}

#[test]
fn a_device_signs_only_for_its_owners_bots_and_through_a_login() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (device, _) = Device::take_over(&alice).await;
        let envelope = device.seal(world, &json!({}));
        alice
            .assistant
            .tool("pip_send", json!({ "envelope": envelope }))
            .await
            .refused(403, "owner_only");
        hand_in(&bob, &envelope).await.refused(401, "signer_key_mismatch");
        let from = async |handle| {
            let envelope = device.seal(world, &json!({ "from": handle, "to": alice.handle }));
            hand_in(&alice, &envelope).await.outcome.unwrap_err()
        };
        assert_eq!(from("@bob.bot").await, from("@nobody.bot").await);
    });
}

#[test]
fn under_device_custody_nothing_leaves_unsigned_not_even_free_time() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.login.rest("PATCH", "/v1/me", json!({ "auto_share_availability": true })).await.ok();
        let (device, _) = Device::take_over(&alice).await;
        alice.writes(&bob, "task.delegate", task()).await.refused(409, "device_custody");
        bob.writes(&alice, "scheduling.read", json!({ "window": hours(9, 12) })).await.ok();
        let relayed =
            relays_yes(&alice, &alice.only_card().await).await.refused(409, "device_custody");
        assert_eq!(relayed.get("unsigned"), None);
        assert_eq!(bob.cards().await, json!([]));

        let unsigned = &alice.reviews(yes()).await.refused(409, "device_custody")["unsigned"];
        let signed = |body| json!({ "decision": "approved", "envelope": device.seal(world, body) });
        let another = json!({});
        alice.reviews(signed(&another)).await.refused(400, "invalid_request");
        alice.reviews(signed(unsigned)).await.ok();
        assert_eq!(
            bob.only_card().await["pip"]["untrusted_content"],
            json!({ "slots": [hours(9, 12)] })
        );

        bob.writes(&alice, "task.delegate", task()).await.ok();
        alice.reviews(no()).await.ok();
        assert_eq!(bob.received().await, ["scheduling.propose"]);
    });
}
