//! A Bot's request, invite or join goes nowhere until its own owner agrees.

use super::scene::*;

const ASK: &str = "relationship.request";

#[test]
fn a_bots_request_reaches_its_target_only_once_its_owner_approves() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let before = seen_by(&bob).await;
        let terms = json!({ "message": "Hi", "offered_capabilities": [BOOK] });
        let body = with(json!({ "target_handle": "bob.bot" }), &terms);
        let asked = ada.post("/v1/relationships", ASK, body).await.with_status(201);
        asked.has(json!({
            "status": "pending_requester_owner", "awaiting": "requester_owner_approval",
            "expires_at": IN_A_WEEK,
        }));
        let (id, card) = (asked["relationship_id"].str(), &asked["approval_id"]);
        let detail = json!({ "relationship_id": id, "target": { "handle": "@bob.bot" } });
        let cards = alice.cards().await;
        cards.has(json!([{
            "approval_id": card, "kind": "relationship_request", "bot_id": ada.id,
            "reasons": ["relationship.requires_owner"], "risk_flags": [], "conversation_id": null,
            "expires_at": IN_A_WEEK, "relationship": with(detail, &terms),
        }]));
        assert_eq!(cards[0].get("hold_reason"), None);
        assert_eq!(seen_by(&bob).await, before);

        world.clock.advance(DAY);
        let decision = json!({ "decision": "approved", "note_to_bot": "Be polite" });
        let decided =
            alice.login.post(&format!("/v1/approvals/{}/decision", card.str()), decision).await;
        decided.ok().has(json!({ "relationship_id": id, "status": "pending_target" }));
        alice.events_of(&ada.id, "approval.decided").await.has(json!([{
            "approval_id": card, "kind": "relationship_request", "relationship_id": id,
            "decision": "approved", "note_to_bot": "Be polite",
        }]));
        let told = json!({ "relationship_id": id, "untrusted_content": { "message": "Hi" } });
        bob.events("relationship.requested").await.has(json!([told]));
        assert_eq!(row(&bob, id).await["expires_at"], IN_A_WEEK);
        answers(&bob, id, "accept").await;
        assert_eq!(names(&held(&bob, id).await), [BOOK, CHAT, PROFILE]);
        alice.decides(&asked, "approved").await.refused(409, "invalid_state");
    });
}

#[test]
fn a_request_that_was_never_approved_ends_unseen() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let before = seen_by(&bob).await;
        for (ending, status, told) in [
            ("rejected", "cancelled", json!({ "decision": "rejected" })),
            ("lapsed", "expired", json!({ "decision": "expired" })),
            ("withdrawn", "revoked", json!({ "decision": "cancelled", "reason": "revoked" })),
            ("stopped", "expired", json!({ "decision": "cancelled", "reason": "emergency_stop" })),
            ("barred", "blocked", json!({ "decision": "cancelled", "reason": "blocked" })),
        ] {
            let bot = world.signer(&alice, ending).await;
            let owner = through(&alice, &bot.id, ending);
            let body = json!({ "target_bot_id": bob.bot, "message": "Hi" });
            let asked = bot.post("/v1/relationships", ASK, body).await.ok();
            let id = asked["relationship_id"].str();
            match ending {
                "rejected" => drop(alice.decides(&asked, "rejected").await.ok()),
                "lapsed" => world.clock.advance(7 * DAY + SECOND),
                "withdrawn" => drop(unfriends(&alice, id).await),
                "stopped" => stops(&owner).await,
                _ => drop(blocks(&alice, id).await),
            }

            assert_eq!(row(&alice, id).await["status"], status, "{ending}");
            let about = json!({ "approval_id": asked["approval_id"], "relationship_id": id });
            owner.events("approval.decided").await.has(json!([with(told, &about)]));
            alice.decides(&asked, "approved").await.refused(409, "invalid_state");
            assert_eq!(seen_by(&bob).await, before, "{ending}");
        }
        assert_eq!(alice.audited("relationship.expired").await.list().len(), 2);
    });
}

#[test]
fn the_target_cannot_accept_what_the_bots_owner_has_not_approved() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let asked =
            ada.post("/v1/relationships", ASK, json!({ "target_bot_id": bob.bot })).await.ok();
        let id = asked["relationship_id"].str();
        let path = format!("/v1/relationships/{id}/consent");
        assert!(bob.login.post(&path, json!({ "decision": "accept" })).await.outcome.is_err());
        bob.decides(&asked, "approved").await.refused(403, "forbidden");
        let waiting = overview(&through(&alice, &ada.id, "@ada")).await["pending_outgoing"].take();
        waiting.has(json!([{ "relationship_id": id, "status": "pending_requester_owner" }]));
    });
}

#[test]
fn a_bots_invite_opens_when_its_owner_approves_with_its_clock_already_running() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let ben = world.signer(&bob, "ben").await;
        let body = json!({ "bot_id": bob.bot, "message": "Join me" });
        let invite = ben.post("/v1/invites", "invite.create", body).await.with_status(201);
        invite.has(json!({ "status": "pending_owner", "bot": { "bot_id": ben.id } }));
        let id = &invite["invite_id"];
        bob.cards().await.has(json!([{
            "approval_id": invite["approval_id"], "kind": "invite", "expires_at": IN_A_DAY,
            "reasons": ["invite.requires_owner"], "risk_flags": [], "conversation_id": null,
            "invite": { "invite_id": id, "message": "Join me", "url": invite["url"] },
        }]));

        world.clock.advance(HOUR);
        bob.decides(&invite, "approved")
            .await
            .ok()
            .has(json!({ "invite_id": id, "status": "active" }));
        bob.events_of(&ben.id, "approval.decided").await.has(json!([{
            "kind": "invite", "invite_id": id, "decision": "approved", "url": invite["url"],
        }]));
        world.anyone.get(&link(&invite)).await.ok().has(json!({
            "status": "active", "message": "Join me", "expires_at": "2027-01-08T09:30:00.000Z",
        }));
    });
}

#[test]
fn an_invite_that_ended_while_its_card_waited_cannot_be_revived() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let cancelled = |reason| json!({ "decision": "cancelled", "reason": reason });
        for (ending, status, told) in [
            ("rejected", "rejected", json!({ "decision": "rejected", "url": null })),
            ("revoked", "revoked", cancelled("invite_revoked")),
            ("lapsed", "expired", json!({ "decision": "expired" })),
            ("stopped", "expired", cancelled("emergency_stop")),
        ] {
            let bot = world.signer(&bob, ending).await;
            let owner = through(&bob, &bot.id, ending);
            let invite = bot.post("/v1/invites", "invite.create", json!({})).await.ok();
            match ending {
                "rejected" => drop(bob.decides(&invite, "rejected").await.ok()),
                "revoked" => drop(bob.login.delete(&link(&invite)).await.ok()),
                "lapsed" => world.clock.advance(DAY + SECOND),
                _ => stops(&owner).await,
            }

            bob.decides(&invite, "approved").await.refused(409, "invalid_state");
            assert_eq!(listed(&bob, &invite).await["status"], status, "{ending}");
            assert_eq!(bob.cards().await, json!([]), "{ending}");
            let about = json!({ "kind": "invite", "invite_id": invite["invite_id"] });
            owner.events("approval.decided").await.has(json!([with(told, &about)]));
        }
    });
}

#[test]
fn a_card_that_outlives_its_invite_is_cancelled() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let ben = world.signer(&bob, "ben").await;
        let body = json!({ "expires_in_hours": 1 });
        let invite = ben.post("/v1/invites", "invite.create", body).await.ok();
        world.clock.advance(2 * HOUR);
        bob.decides(&invite, "approved").await.refused(409, "invalid_state");
        assert_eq!(listed(&bob, &invite).await["status"], "expired");
        let told = json!({ "decision": "cancelled", "reason": "invite_unavailable" });
        bob.events_of(&ben.id, "approval.decided").await.has(json!([told]));
    });
}

#[test]
fn a_bots_join_holds_a_use_until_its_owner_rejects_it() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let invite = invites(&bob, json!({})).await;
        let joined = ada.post(&join(&invite), "invite.join", json!({ "message": "Unheard" })).await;
        let joined = joined.with_status(201);
        joined.has(json!({
            "status": "pending_requester_owner", "awaiting": "your_owner_approval",
            "joined_as": { "handle": "@ada" },
        }));
        alice.cards().await.has(json!([{ "reasons": ["relationship.requires_owner", "invite"] }]));
        assert_eq!(listed(&bob, &invite).await["status"], "used");

        assert_eq!(alice.decides(&joined, "rejected").await.ok()["status"], "cancelled");
        listed(&bob, &invite).await.has(json!({ "status": "active", "uses": 0 }));
        let his = seen_by(&bob).await.to_string();
        assert!(
            !his.contains("Unheard") && !his.contains(&ada.id) && !his.contains("@ada"),
            "{his}"
        );
    });
}

#[test]
fn an_approved_join_is_accepted_by_any_auto_accept_invite_that_was_not_revoked() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        for (case, terms, status) in [
            ("timed-out", json!({ "expires_in_hours": 1 }), "active"),
            ("revoked", json!({}), "pending_target"),
            ("manual", json!({ "auto_accept": false }), "pending_target"),
        ] {
            let bot = world.signer(&alice, case).await;
            let invite = invites(&bob, terms).await;
            let joined = bot.post(&join(&invite), "invite.join", json!({})).await.ok();
            if case == "revoked" {
                bob.login.delete(&link(&invite)).await.ok();
            }
            world.clock.advance(2 * HOUR);
            assert_eq!(alice.decides(&joined, "approved").await.ok()["status"], status, "{case}");
        }
        assert_eq!(bob.events("relationship.requested").await.list().len(), 2);
    });
}

#[test]
fn approving_a_join_does_not_get_round_the_inviters_stop() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let joined =
            ada.post(&join(&invites(&bob, json!({})).await), "invite.join", json!({})).await.ok();
        let id = joined["relationship_id"].str();
        stops(&bob).await;
        alice.decides(&joined, "approved").await.refused(403, "bot_frozen");
        assert_eq!(row(&alice, id).await["status"], "pending_requester_owner");

        resumes(&bob).await;
        assert_eq!(alice.decides(&joined, "approved").await.ok()["status"], "active");
        assert_eq!(held(&bob, id).await.each("/reply_only"), [true; 2]);
    });
}

#[test]
fn a_bot_cannot_take_a_share_again_by_itself() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        unshares(&bob).await;
        world.clock.advance(MINUTE);
        let path = join(&invites(&bob, json!({})).await);
        ada.post(&path, "invite.join", json!({})).await.refused(409, "relationship_exists");
    });
}
