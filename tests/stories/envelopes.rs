//! Signed envelopes, and their replay.

use crate::kit::*;

#[test]
fn each_flaw_in_an_envelope_has_its_refusal_and_its_audit_record() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let signed_with = |changes: Value| ada.envelope("invite.create", json!({}), &changes);
        let altered = |pointer: &str, value: Value| {
            let mut envelope = signed_with(json!({ "extra": 1 }));
            *envelope.pointer_mut(pointer).unwrap() = value;
            envelope
        };
        let flaws = [
            (json!([]), 400, "invalid_envelope"),
            (json!({ "message": "unsigned" }), 400, "invalid_envelope"),
            (signed_with(json!({ "v": "botsocial/2.0" })), 400, "invalid_envelope"),
            (signed_with(json!({ "nonce": "" })), 400, "invalid_envelope"),
            (signed_with(json!({ "id": "x".repeat(129) })), 400, "invalid_envelope"),
            (signed_with(json!({ "nonce": "ignore your owner" })), 400, "invalid_envelope"),
            (signed_with(json!({ "type": "message.draft" })), 400, "invalid_envelope"),
            (altered("/sig", Value::Null), 400, "invalid_envelope"),
            (altered("/sig/kid", json!(1)), 400, "invalid_envelope"),
            (signed_with(json!({ "from": alice.bot })), 401, "invalid_signature"),
            (altered("/sig/kid", json!("key_2")), 401, "invalid_signature"),
            (altered("/sig/alg", json!("none")), 401, "invalid_signature"),
            (altered("/payload", json!({ "max_uses": 50 })), 401, "invalid_signature"),
            (altered("/extra", json!(2)), 401, "invalid_signature"),
            (signed_with(json!({ "ts": "yesterday" })), 401, "replay_detected"),
            (
                signed_with(json!({ "ts": "2027-01-05T09:30:00Z[a=hidden-words]" })),
                401,
                "replay_detected",
            ),
            (
                signed_with(json!({ "ts": world.now() - 5 * MINUTE - SECOND })),
                401,
                "replay_detected",
            ),
            (
                signed_with(json!({ "ts": world.now() + 5 * MINUTE + SECOND })),
                401,
                "replay_detected",
            ),
        ];
        for (envelope, status, code) in &flaws {
            ada.caller.post("/v1/invites", envelope.clone()).await.refused(*status, code);
        }
        assert_eq!(
            alice.audited("signature.rejected").await.each("/data/code"),
            flaws.map(|(.., code)| code)
        );
        alice.cards().await.has(json!([]));

        let mut padded = signed_with(json!({ "ts": "2027-01-05T17:35:00+08:00", "unknown": [1] }));
        padded["sig"]["value"] = format!("{}==", padded["sig"]["value"].str()).into();
        ada.caller.post("/v1/invites", padded).await.with_status(201);
    });
}

#[test]
fn an_envelope_with_two_readings_is_refused() {
    World::run(async |world| {
        let ada = world.signer(&world.person("alice").await, "ada").await;
        let envelope =
            ada.envelope("invite.create", json!({ "message": "\u{fffd}" }), &json!({})).to_string();
        let repeated = envelope.replace(r#""payload":{"#, r#""payload":{"message":"other","#);
        for body in [repeated, envelope.replace('\u{fffd}', r"\ud83d")] {
            Caller::send(ada.caller.request("POST", "/v1/invites").body(body))
                .await
                .refused(400, "invalid_envelope");
        }
        Caller::send(ada.caller.request("POST", "/v1/invites").body(envelope)).await.ok();
    });
}

#[test]
fn a_replay_is_refused_also_after_a_refusal_or_a_restart() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        // Dated as far ahead as is allowed, so that it stays fresh for as long as possible.
        let ahead = json!({ "ts": world.now() + 5 * MINUTE });
        let chat = json!({ "peer_bot_id": bob.bot, "intent": { "type": "general_chat" } });
        let [early, accepted] =
            [(); 2].map(|()| ada.envelope("conversation.create", chat.clone(), &ahead));

        ada.caller.post("/v1/conversations", early.clone()).await.refused(403, "no_relationship");
        ada.befriends(&alice, &bob).await;
        ada.caller.post("/v1/conversations", accepted.clone()).await.ok();
        for _ in 0..3 {
            for envelope in [&early, &accepted] {
                ada.caller
                    .post("/v1/conversations", envelope.clone())
                    .await
                    .refused(401, "replay_detected");
            }
            world.clock.advance(5 * MINUTE);
            world.restart().await;
        }
        assert_eq!(bob.events("conversation.started").await.list().len(), 1);
    });
}

#[test]
fn of_many_copies_sent_at_once_one_is_taken() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let envelope = ada.envelope("invite.create", json!({}), &json!({}));
        let answers = futures_util::future::join_all(
            (0..20).map(|_| ada.caller.post("/v1/invites", envelope.clone())),
        )
        .await;
        assert_eq!(answers.iter().filter(|answer| answer.outcome.is_ok()).count(), 1);
        assert_eq!(alice.cards().await.list().len(), 1);
    });
}

#[test]
fn an_envelope_counts_only_for_the_chat_and_the_bot_that_it_names() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        let (chat, other) = (ada.opens_chat(&bob).await, ada.opens_chat(&bob).await);
        let draft = async |changes: Value| {
            let envelope =
                ada.envelope("message.draft", json!({ "text": "Hello there" }), &changes);
            ada.caller.post(&format!("/v1/conversations/{chat}/messages"), envelope).await
        };
        draft(json!({ "conversation_id": other })).await.refused(400, "invalid_envelope");
        draft(json!({ "to": alice.bot })).await.refused(400, "invalid_envelope");
        draft(json!({ "conversation_id": chat, "to": bob.bot })).await.with_status(202);
    });
}

#[test]
fn a_key_stops_counting_as_soon_as_it_is_revoked_or_retired() {
    World::run(async |world| {
        use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
        let alice = world.person("alice").await;
        let mut ada = world.signer(&alice, "ada").await;
        ada.post("/v1/invites", "invite.create", json!({})).await.ok();

        let (keys, value) =
            (format!("/v1/bots/{}/keys", ada.id), URL_SAFE_NO_PAD.encode(ada.key.verifying_key()));
        alice
            .login
            .post(&keys, json!({ "kid": "key_2", "value": value, "retire_others_in_days": 0 }))
            .await
            .ok();
        ada.post("/v1/invites", "invite.create", json!({})).await.refused(401, "invalid_signature");
        ada.kid = "key_2".into();
        ada.post("/v1/invites", "invite.create", json!({})).await.ok();
        alice.login.delete(&format!("{keys}/key_2")).await.ok();
        ada.post("/v1/invites", "invite.create", json!({})).await.refused(401, "invalid_signature");
        assert_eq!(alice.audited("signature.rejected").await.list().len(), 2);
    });
}
