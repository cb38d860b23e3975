//! The sender's signature and the platform's both cover a line's files.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ed25519_dalek::{Signature, VerifyingKey};

use super::scene::*;
use crate::kit::*;

fn decoded<const N: usize>(text: &Value) -> [u8; N] {
    URL_SAFE_NO_PAD.decode(text.str()).unwrap().try_into().unwrap()
}

fn digest(payload: &Value) -> String {
    sha256(&serde_jcs::to_vec(payload).unwrap())
}

#[test]
fn a_file_cannot_be_swapped_under_a_bots_signature() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        let chat = ada.opens_chat(&bob).await;
        let upload = async |bytes| {
            ada.caller.post(UPLOADS, upload_of("a.txt", bytes)).await.ok()["attachment"].take()
        };
        let payload = json!({ "text": "Here it is", "attachments": [upload(NOTES).await] });

        let mut swapped = ada.envelope("message.draft", payload.clone(), &json!({}));
        swapped["payload"]["attachments"][0] = upload(b"Other notes").await;
        let path = format!("/v1/conversations/{chat}/messages");
        assert_eq!(ada.caller.post(&path, swapped).await.status, Some(401));

        let held = ada.drafts(&chat, payload.clone()).await.with_status(202);
        alice.decides(&held, "approved").await.ok();
        bob.events("message.received").await.has(json!([{
            "attachments": payload["attachments"], "sender_envelope": { "payload_sha256": digest(&payload) },
        }]));
    });
}

#[test]
fn what_the_server_signs_for_a_bot_depends_on_its_files() {
    World::run(async |world| {
        let (alice, bob, _) = delivered(world).await;
        delivers(&alice, &bob, &notes_of(&alice).await).await;
        let signed = bob.events("message.received").await.each("/sender_envelope/payload_sha256");
        assert_ne!(signed[0].str(), signed[1].str());
    });
}

#[test]
fn the_countersignature_and_the_audit_record_cover_the_files() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let platform = world.anyone.get("/v1/platform").await.ok();
        let key =
            VerifyingKey::from_bytes(&decoded(&platform["platform_key"]["public_key"])).unwrap();
        let mut line = bob.events("message.received").await[0].take();
        let signature = Signature::from_bytes(&decoded(&line["platform_countersig"]));
        for unsigned in ["cursor", "event_id", "event_type", "created_at", "platform_countersig"] {
            line.as_object_mut().unwrap().remove(unsigned);
        }
        let verifies =
            |line: &Value| key.verify_strict(&serde_jcs::to_vec(line).unwrap(), &signature);
        assert!(verifies(&line).is_ok());
        line["attachments"][0]["sha256"] = sha256(b"other").into();
        assert!(verifies(&line).is_err());

        let payload = alice.events("approval.decided").await[0]["delivered_payload"].take();
        assert_eq!(payload["attachments"], json!([file]));
        let record = bob.audited("message.delivered").await[0].take();
        assert_eq!(record["data"]["delivered_sha256"], digest(&payload));
    });
}
