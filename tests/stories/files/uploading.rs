//! What an upload takes and answers, and the list of an owner's files.

use super::scene::*;
use crate::kit::*;

#[test]
fn an_upload_answers_with_its_reference_and_the_limits_and_is_audited() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let stored = offers(&alice, "notes.txt", NOTES).await.with_status(201);
        let (id, size, digest) = (stored["attachment"]["id"].str(), NOTES.len(), sha256(NOTES));
        assert!(id.starts_with("att_"));
        let expected = json!({
            "attachment": { "id": id, "name": "notes.txt", "size": size, "mime": "text/plain", "sha256": digest },
            "expires_at": "2027-01-12T09:30:00.000Z",
            "limits": {
                "maxBytes": 20 * MIB, "ttlMs": 604_800_000, "maxPerMessage": 5,
                "ownerBudgetBytes": 512 * MIB, "used_bytes": size,
            },
        });
        assert_eq!(stored, expected);
        alice.audited("attachment.uploaded").await.has(json!([{
            "actor": format!("bot:{}", alice.bot), "subject": id, "owners": [alice.owner_id],
            "data": { "name": "notes.txt", "mime": "text/plain", "size": size, "sha256": digest },
        }]));
    });
}

#[test]
fn an_owner_uploads_for_the_bot_named_or_the_oldest_active_one() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (ada, _) = (world.signer(&alice, "ada").await, world.signer(&alice, "eve").await);
        let upload =
            |bot| alice.login.post(UPLOADS, with(upload_of("a.txt", NOTES), "bot_id", bot));
        upload(json!(7)).await.refused(400, "invalid_request");
        upload(json!("bot_00000000000000000000000000")).await.refused(404, "bot_not_found");
        upload(json!("nonsense")).await.refused(404, "bot_not_found");
        upload(json!(bob.bot)).await.refused(403, "forbidden");

        upload(json!(ada.id)).await.with_status(201);
        notes_of(&alice).await;
        stops(&alice).await;
        notes_of(&alice).await;
        let newest_first = stock(&alice).await["attachments"].each("/bot/id");
        assert_eq!(newest_first, [&*ada.id, &alice.bot, &ada.id]);
    });
}

#[test]
fn a_bot_uploads_for_itself_whatever_it_names() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let ada = world.signer(&alice, "ada").await;
        for named in [&*alice.bot, &bob.bot, "nonsense"] {
            let upload = with(upload_of("a.txt", NOTES), "bot_id", named);
            ada.caller.post(UPLOADS, upload).await.with_status(201);
        }
        assert_eq!(stock(&alice).await["attachments"].each("/bot/id"), [&*ada.id; 3]);
    });
}

#[test]
fn content_is_canonical_standard_base64() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let upload = |content: &Value| {
            alice.login.post(UPLOADS, json!({ "name": "a.txt", "content_base64": content }))
        };
        let wrong = json!([
            null,
            7,
            ["aGk="],
            "aGk",
            "aGk==",
            "aGl=",
            " aGk=",
            "aGk=\n",
            "aGVs\nbG8=",
            "Pz8_",
            "Pj4-",
            "aGk=aGk=",
            "data:text/plain;base64,aGk=",
            "é",
        ]);
        for content in wrong.list() {
            let error = upload(content).await.refused(400, "invalid_request");
            assert!(error["message"].str().starts_with("content_base64"), "{error}");
        }
        alice.login.post(UPLOADS, json!({ "name": "a.txt" })).await.refused(400, "invalid_request");
        upload(&json!("")).await.refused(415, "invalid_request");
        assert_eq!(
            upload(&json!("Pz8/Pj4+")).await.ok()["attachment"]["sha256"],
            sha256(b"???>>>")
        );
    });
}

#[test]
fn faults_are_named_in_the_order_of_the_contract() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for (upload, status, code) in [
            (json!({ "bot_id": bob.bot, "name": "", "content_base64": "?" }), 403, "forbidden"),
            (json!({}), 400, "invalid_request"),
            (json!({ "name": "a.exe", "content_base64": "?" }), 400, "invalid_request"),
            (json!({ "name": "a.exe", "content_base64": "" }), 415, "invalid_request"),
        ] {
            alice.login.post(UPLOADS, upload).await.refused(status, code);
        }
    });
}

#[test]
fn the_list_has_an_owners_own_uploads_newest_first() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let first = notes_of(&alice).await;
        let held = delivers(&alice, &bob, &first).await;
        world.clock.advance(MINUTE);
        let second = uploads(&alice, "more.md", b"# More").await;

        let listed = stock(&alice).await;
        listed.has(json!({
            "attachments": [second, first], "used_bytes": NOTES.len() + 6, "limit_bytes": 512 * MIB,
        }));
        let bot = json!({ "id": alice.bot, "handle": alice.handle });
        listed["attachments"].has(json!([
            { "bot": bot, "message_id": null, "created_at": "2027-01-05T09:31:00.000Z", "expires_at": "2027-01-12T09:31:00.000Z" },
            { "bot": bot, "message_id": held["message"]["message_id"] },
        ]));
        assert_eq!(alice.assistant.get(UPLOADS).await.ok(), listed);
        assert_eq!(alice.assistant.tool("list_attachments", json!({})).await.ok(), listed);
        stock(&bob).await.has(json!({ "attachments": [], "used_bytes": 0 }));
    });
}

#[test]
fn each_route_takes_only_its_kinds_of_token() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let (ada, upload) = (world.signer(&alice, "ada").await, upload_of("a.txt", NOTES));
        ada.caller.get(UPLOADS).await.refused(403, "owner_only");
        let by_tools = "connector_token_rest_forbidden";
        alice.assistant.post(UPLOADS, upload.clone()).await.refused(403, by_tools);
        bob.assistant.get(&path_of(&file)).await.refused(403, by_tools);
        assert_eq!(world.anyone.post(UPLOADS, upload).await.status, Some(401));
        assert_eq!(world.anyone.get(&path_of(&file)).await.status, Some(401));
    });
}
