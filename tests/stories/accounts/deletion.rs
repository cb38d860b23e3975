//! Deleting an account.

use super::support::*;
use crate::kit::*;

async fn leaves(owner: &Person) {
    let done = owner.login.post("/v1/me/delete", json!({ "password": PASSWORD })).await;
    assert_eq!(done.with_status(200), json!({ "ok": true }));
}

/// The text in the rows of the main database. The audit log, and a cluster's last minute, are left out.
fn backup(world: &World) -> String {
    let mut db = world.home.database("botsocial.db");
    let (tables, mut text) = (db.tables(), Vec::new());
    for (table, column) in db.columns() {
        if tables.contains(&table) && (table == "audit_outbox" || !table.starts_with("audit_")) {
            text.extend(
                db.bytes(&format!("SELECT {column} FROM {table} WHERE {column} IS NOT NULL"))
                    .concat(),
            );
        }
    }
    String::from_utf8_lossy(&text).into_owned()
}

#[test]
fn deleting_takes_the_password_and_ends_every_way_in() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let codes = replaces_password(&alice.login).await;
        let (ada, phone) =
            (world.signer(&alice, "ada").await, signed_in(world, "alice", NEW_PASSWORD).await);
        let delete = |body| alice.login.post("/v1/me/delete", body);
        delete(json!({})).await.refused(400, "invalid_request");
        delete(json!({ "password": PASSWORD })).await.refused(401, "invalid_credentials");
        let holders = [&alice.login, &phone, &alice.assistant, &ada.caller];
        for holder in holders {
            assert!(is_live(holder).await);
        }

        let mut stream = phone.stream("").await;
        delete(json!({ "password": NEW_PASSWORD })).await.with_status(200);
        assert_eq!(stream.frame().await, None);
        for holder in holders {
            assert!(!is_live(holder).await);
        }
        cannot_sign_in(world, "alice", NEW_PASSWORD).await;
        let recovery =
            json!({ "username": "alice", "recovery_code": codes[0], "new_password": PASSWORD });
        world.anyone.post("/v1/auth/recover", recovery).await.refused(401, "invalid_credentials");
    });
}

#[test]
fn a_friend_sees_an_unfriend_and_keeps_only_their_own_lines() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let sent = alice.tells(&bob, "Tennis on Saturday?").await;
        bob.tells(&alice, "Gladly").await;
        let held = bob.says(&alice, "Bring a racket").await.ok();
        let earlier = records(&bob.login).await;
        leaves(&alice).await;

        let changes = bob.events("relationship.changed").await;
        changes.has(
            json!([{ "status": "active" }, { "relationship_id": friendship, "status": "revoked" }]),
        );
        bob.events("conversation.closed").await.has(json!([{ "outcome": "revoked" }]));
        bob.decides(&held, "approved").await.refused(409, "invalid_state");
        bob.says(&alice, "Anyone there?").await.refused(404, "bot_not_found");
        let chat = format!("/v1/conversations/{}", sent["conversation_id"].str());
        let chat = bob.login.get(&chat).await.ok();
        chat.has(json!({ "status": "closed", "outcome": "revoked" }));
        assert!(chat.to_string().contains("Gladly") && !chat.to_string().contains("Tennis"));

        for list in [
            "relationships",
            "friends-overview",
            "conversations",
            "approvals?status=all",
            "me/export",
        ] {
            bob.login.get(&format!("/v1/{list}")).await.with_status(200);
        }
        bob.login.get("/v1/friends").await.ok().has(json!({ "friends": [] }));
        assert!(records(&bob.login).await.list().starts_with(earlier.list()));
        assert_eq!(bob.audited("relationship.revoked").await.list().len(), 1);
    });
}

#[test]
fn invites_and_requests_in_either_direction_end_with_the_account() {
    World::run(async |world| {
        let (alice, bob, cy) =
            (world.person("alice").await, world.person("bob").await, world.person("cy").await);
        let code = alice.invite().await;
        for (from, to) in [(&alice, &bob), (&cy, &alice)] {
            let request = json!({ "from_bot_id": from.bot, "target_bot_id": to.bot });
            from.login.post("/v1/relationships", request).await.ok();
        }
        leaves(&alice).await;

        for other in [&bob, &cy] {
            let overview = other.login.get("/v1/friends-overview").await.ok();
            overview.has(json!({ "pending_incoming": [], "pending_outgoing": [] }));
        }
        let join = bob.login.post(&format!("/v1/invites/{code}/join"), json!({})).await;
        assert!(matches!(join.status, Some(404 | 410)), "{join:?}");
        let request = json!({ "from_bot_id": bob.bot, "target_bot_id": alice.bot });
        bob.login.post("/v1/relationships", request).await.refused(404, "bot_not_found");
    });
}

#[test]
fn what_the_owner_wrote_is_stored_only_as_long_as_a_friends_inbox_keeps_it() {
    World::run_with(&[("BOTSOCIAL_EVENT_RETENTION_DAYS", "1")], async |world| {
        let (alice, bob, _) = world.friends().await;
        let ada = world.signer(&alice, "ada").await;
        sets(&alice, json!({ "sensitive_terms": ["Kestrel"], "display_name": "Liddell" })).await;
        let profile = json!({ "display_name": "Jeeves", "description": "Plays croquet", "avatar": "snowy-owl" });
        alice.assistant.tool("update_bot_profile", profile).await.ok();
        alice.login.post("/v1/invites", json!({ "message": "Come to tea" })).await.ok();
        alice.tells(&bob, "Tennis on Saturday?").await;
        alice.says(&bob, "Never approved").await.ok();
        let written = [
            "Kestrel",
            "Liddell",
            "Jeeves",
            "croquet",
            "snowy-owl",
            "Come to tea",
            "Tennis",
            "Never approved",
        ];
        let kept = async || {
            // Audit records pass through this database on their way to the log, which is kept.
            records(&bob.login).await;
            let stored = backup(world);
            written.into_iter().filter(|text| stored.contains(text)).collect::<Vec<_>>()
        };
        assert_eq!(kept().await, written);
        leaves(&alice).await;
        assert_eq!(kept().await, ["Liddell", "Jeeves", "Tennis"]);
        assert!(!backup(world).contains(&public_half(&ada.key)));

        world.clock.advance(2 * DAY);
        // Old events are cleared in the background.
        for _ in 0..10_000 {
            if bob.heard().await.is_empty() {
                break;
            }
        }
        assert_eq!(kept().await, [""; 0]);
    });
}

#[test]
fn the_username_is_free_again_and_no_handle_ever_is() {
    World::run(async |world| {
        let (fay, bob) = (world.flybot("fay").await, world.person("bob").await);
        world.signer(&fay, "ada").await;
        member(&fay, "owl").await.joins(&bob.invite().await).await;
        leaves(&fay).await;
        world.restart().await;

        let namesake = world.flybot("fay").await;
        assert!(namesake.owner_id != fay.owner_id && namesake.handle != fay.handle);
        let register = namesake.login.post("/v1/bots", json!({ "handle": "ada" })).await;
        register.refused(409, "handle_taken");
        namesake.login.get("/v1/homes/fay.home/members").await.refused(404, "home_not_found");
        namesake.login.get("/v1/relationships").await.ok().has(json!({ "relationships": [] }));
        assert_eq!(namesake.audited("owner.registered").await.list().len(), 1);
    });
}
