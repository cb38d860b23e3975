//! An account's keys, from one epoch to the next.

use super::{
    device::{Device, hand_in, links},
    task,
};
use crate::kit::*;

pub fn database(world: &World) -> Database {
    world.home.database("botsocial.db")
}

/// The private keys of `owner` that the server holds, as it stores them.
fn sealed_keys(world: &World, owner: &Person) -> Vec<Vec<u8>> {
    let query = format!(
        "SELECT sealed FROM account_keys WHERE owner_id = '{}' AND sealed IS NOT NULL",
        owner.owner_id
    );
    database(world).bytes(&query)
}

async fn keys_of(friend: &Person, asker: &Person) -> Value {
    asker.login.get(&format!("/v1/pip/keys/{}", friend.handle)).await.ok()
}

#[test]
fn after_the_move_to_a_device_no_file_holds_the_key_and_a_friend_can_walk_the_chain() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let [sealed] = &sealed_keys(world, &alice)[..] else { panic!("expected one key") };
        let is_on_disk = || world.home.stored().windows(sealed.len()).any(|bytes| bytes == sealed);
        assert!(is_on_disk());

        let (device, _) = Device::take_over(&alice).await;
        assert!(sealed_keys(world, &alice).is_empty() && !is_on_disk());
        let keys = keys_of(&alice, &bob).await;
        keys.has(json!({ "custody": "device", "current": { "epoch": 2, "public_key": device.public_key() } }));
        assert_eq!(links(&keys["history"]), [true]);
        alice.login.post("/v1/pip/keys/rotate", json!({})).await.refused(409, "device_custody");
    });
}

#[test]
fn custody_moves_only_on_a_password_that_no_assistant_has_seen() {
    World::run(async |world| {
        let (alice, device) = (world.person("alice").await, Device::of_epoch(2));
        assert_eq!(device.claim(&alice, json!({})).await.status, Some(401));
        device.claim(&alice, json!({ "password": PASSWORD })).await.refused(409, "invalid_state");
        assert_eq!(alice.login.get("/v1/pip/keys").await.ok()["custody"], "server");
    });
}

#[test]
fn the_servers_key_rotates_on_request_and_after_ninety_days() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let first = alice.writes(&bob, "task.delegate", task()).await.ok()["envelope"].take();
        alice.login.post("/v1/pip/keys/rotate", json!({})).await.ok();
        let second = alice.writes(&bob, "task.delegate", task()).await.ok()["envelope"].take();
        assert_eq!(
            (&first["body"]["key_epoch"], &second["body"]["key_epoch"]),
            (&json!(1), &json!(2))
        );

        world.clock.advance(90 * DAY + HOUR);
        let keys = async || alice.assistant.get("/v1/pip/keys").await.ok();
        assert!(eventually(async || keys().await["current"]["epoch"] == 3).await);
        let history = &keys().await["history"];
        assert_eq!(links(history), [true, true]);
        assert_eq!(history[0]["public_key"], first["signer_public_key"]);
        assert_eq!(sealed_keys(world, &alice).len(), 1);
    });
}

#[test]
fn a_device_attests_its_successor_and_then_signs_no_more() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let ((old, _), new) = (Device::take_over(&alice).await, Device::of_epoch(3));
        let rotate = async |signer: &Device| {
            let attestation = signer.attest(world, &alice, &new);
            alice.login.post("/v1/pip/keys/rotate", json!({ "attestation": attestation })).await
        };
        rotate(&new).await.refused(401, "bad_signature");
        rotate(&old).await.ok();
        hand_in(&alice, &old.seal(world, &json!({}))).await.refused(401, "signer_key_mismatch");
        hand_in(&alice, &new.seal(world, &json!({}))).await.ok();
        assert_eq!(links(&keys_of(&alice, &bob).await["history"]), [true, true]);
    });
}

#[test]
fn a_lost_device_is_replaced_with_a_recovery_code_and_friends_are_told() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let ((_, codes), new) = (Device::take_over(&alice).await, Device::of_epoch(3));
        new.claim(&alice, json!({})).await.refused(400, "invalid_request");
        new.claim(&alice, json!({ "recovery_code": codes[0] })).await.ok();
        let again = Device::of_epoch(4).claim(&alice, json!({ "recovery_code": codes[0] })).await;
        assert_eq!(again.status, Some(401));
        assert_eq!(links(&keys_of(&alice, &bob).await["history"]), [true, false]);
        bob.events("pip.chain_broken").await.has(json!([{ "epoch": 3 }]));
    });
}

#[test]
fn an_account_that_is_older_than_keys_gets_one_at_the_next_start() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        world.stop().await;
        database(world).batch_execute("DELETE FROM account_keys").unwrap();
        world.start().await;
        let sent = alice.writes(&bob, "task.delegate", task()).await.ok();
        assert_eq!(
            sent["envelope"]["signer_public_key"],
            keys_of(&alice, &bob).await["current"]["public_key"]
        );
    });
}
