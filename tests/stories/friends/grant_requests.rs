//! A Bot asks a friend for a capability, past its own owner and then the friend's.

use super::scene::*;

const PATH: &str = "/v1/grant-requests";
const ASK: &str = "grant.request";

fn wish(relationship: &str, capability: &str) -> Value {
    json!({ "relationship_id": relationship, "capability": capability })
}

/// `owner` approves their Bot's request. Returns the card that this raises for `peer`.
async fn passed_on(owner: &Person, asked: &Value, peer: &Person) -> Value {
    assert_eq!(owner.decides(asked, "approved").await.ok()["status"], "pending_peer_owner");
    last(&peer.cards().await).clone()
}

#[test]
fn a_capability_is_granted_when_both_owners_have_approved_in_turn() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let id = ada.befriends(&alice, &bob).await;
        let before = seen_by(&bob).await;
        let body = with(wish(&id, FREEBUSY), &json!({ "reason": "To find a slot" }));
        let asked = ada.post(PATH, ASK, body.clone()).await.with_status(202);
        assert_eq!(asked["status"], "pending_owner_approval");
        let card = json!({
            "kind": "grant_request", "reasons": ["grant.requires_owner"], "risk_flags": [],
            "conversation_id": null, "expires_at": IN_A_DAY,
            "grant_request": with(body, &json!({
                "grantee_bot": ada.id, "from": { "handle": "@ada" },
            })),
        });
        alice.cards().await.has(json!([card]));
        let record = json!({ "capability": FREEBUSY, "approval_id": asked["approval_id"] });
        alice.audited("grant.requested").await[0]["data"].has(record);
        assert_eq!(seen_by(&bob).await, before);

        let second = passed_on(&alice, &asked, &bob).await;
        second.has(card);
        alice.decides(&second, "approved").await.refused(403, "forbidden");
        alice.events_of(&ada.id, "approval.decided").await.has(json!([]));
        let granted = bob.decides(&second, "approved").await.ok();
        holds(&alice, &id, FREEBUSY).await.has(json!({
            "grant_id": granted["grant_id"], "expires_at": IN_90_DAYS, "reply_only": false,
            "scope": { "window_days": 14, "hours": "09:00-18:00" },
        }));
        alice.events_of(&ada.id, "approval.decided").await.has(json!([{
            "approval_id": asked["approval_id"], "kind": "grant_request",
            "capability": FREEBUSY, "decision": "approved", "note_to_bot": null,
        }]));
        alice.events_of(&ada.id, "grant.changed").await.has(json!([]));
    });
}

#[test]
fn the_bot_hears_once_under_its_own_card_however_the_request_fails() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        for (ending, reaches_peer, decision) in [
            ("rejected", false, "rejected"),
            ("lapsed", false, "expired"),
            ("rejected", true, "rejected"),
            ("lapsed", true, "expired"),
            ("unfriended", false, "cancelled"),
            ("unfriended", true, "cancelled"),
            ("stopped", true, "cancelled"),
        ] {
            let case = format!("{ending}-{reaches_peer}");
            let bot = world.signer(&alice, &case).await;
            let owner = through(&alice, &bot.id, &case);
            let id = bot.befriends(&alice, &bob).await;
            let asked = bot.post(PATH, ASK, wish(&id, BOOK)).await.ok();
            let (decider, card) = if reaches_peer {
                (&bob, passed_on(&alice, &asked, &bob).await)
            } else {
                (&alice, asked.clone())
            };
            match ending {
                "rejected" => {
                    assert!(decider.decides(&card, ending).await.ok()["grant_id"].is_null());
                }
                "lapsed" => world.clock.advance(DAY + SECOND),
                "unfriended" => drop(unfriends(&bob, &id).await),
                _ => stops(&owner).await,
            }

            let told = json!({ "approval_id": asked["approval_id"], "decision": decision });
            owner.events("approval.decided").await.has(json!([told]));
            decider.decides(&card, "approved").await.refused(409, "invalid_state");
            assert_eq!(bob.cards().await, json!([]), "{case}");
            assert_eq!(holds(&alice, &id, BOOK).await, Value::Null, "{case}");
        }
    });
}

#[test]
fn only_an_approval_with_edits_changes_the_terms_and_they_are_checked() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let id = ada.befriends(&alice, &bob).await;
        let edits = json!({ "scope": { "window_days": 2 }, "expires_in_days": 7 });
        for (decision, days, until) in
            [("approved", 30, IN_90_DAYS), ("approved_with_edits", 2, IN_A_WEEK)]
        {
            let body = with(wish(&id, FREEBUSY), &json!({ "scope": { "window_days": 30 } }));
            let card = passed_on(&alice, &ada.post(PATH, ASK, body).await.ok(), &bob).await;
            let path = format!("/v1/approvals/{}/decision", card["approval_id"].str());
            let flawed = [json!({ "scope": { "hours": "noon" } }), json!({ "expires_in_days": 0 })]
                .map(|edit| (json!({ "edited_params": edit }), 400, "invalid_request"));
            refuses(&bob.login, &path, &json!({ "decision": "approved_with_edits" }), &flawed)
                .await;

            bob.login
                .post(&path, json!({ "decision": decision, "edited_params": edits }))
                .await
                .ok();
            let grant = json!({ "scope": { "window_days": days }, "expires_at": until });
            holds(&alice, &id, FREEBUSY).await.has(grant);
        }
    });
}

#[test]
fn a_request_for_chat_lifts_reply_only_but_not_while_the_granted_bot_is_stopped() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ben = world.signer(&bob, "ben").await;
        let id = alice.joins(&through(&bob, &ben.id, "@ben").invite().await).await;
        let card = passed_on(&bob, &ben.post(PATH, ASK, wish(&id, CHAT)).await.ok(), &alice).await;
        stops(&alice).await;
        alice.decides(&card, "approved").await.refused(403, "bot_frozen");
        resumes(&alice).await;
        assert_eq!(shares(&alice).await[0]["reply_only"], true);
        alice.decides(&card, "approved").await.ok();
        ben.opens_chat(&alice).await;
    });
}

#[test]
fn a_flawed_request_raises_no_card() {
    World::run(async |world| {
        let (alice, bob, foreign) = world.friends().await;
        let ada = world.signer(&alice, "ada").await;
        let id = ada.befriends(&alice, &bob).await;
        let pending = asks(&through(&alice, &ada.id, "@ada"), &world.person("carol").await).await;
        for (changes, status, code) in [
            (json!({ "relationship_id": "rel_0" }), 403, "no_relationship"),
            (json!({ "relationship_id": foreign }), 403, "no_relationship"),
            (json!({ "relationship_id": pending }), 403, "no_relationship"),
            (json!({ "capability": "mind.read" }), 400, "unknown_capability"),
            (json!({ "capability": "data.share.private" }), 400, "capability_not_pregrantable"),
            (json!({ "scope": { "window_days": 3 } }), 400, "invalid_request"),
            (json!({ "reason": ["why"] }), 400, "invalid_request"),
            (json!({ "reason": "a".repeat(501) }), 400, "invalid_request"),
            (json!({ "reason": SECRET }), 422, "dlp_blocked"),
        ] {
            ada.post(PATH, ASK, with(wish(&id, BOOK), &changes)).await.refused(status, code);
        }
        alice.login.post(PATH, wish(&id, BOOK)).await.refused(403, "bot_only");
        assert_eq!([alice.cards().await, bob.cards().await], [json!([]), json!([])]);
    });
}

#[test]
fn a_bot_cannot_nag() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        let id = ada.befriends(&alice, &bob).await;
        let ask = async || ada.post(PATH, ASK, wish(&id, BOOK)).await;
        let first = ask().await.ok();
        ask().await.refused(409, "invalid_state");
        let card = passed_on(&alice, &first, &bob).await;
        ask().await.refused(409, "invalid_state");
        bob.decides(&card, "rejected").await.ok();

        for _ in 1..10 {
            alice.decides(&ask().await.ok(), "rejected").await.ok();
        }
        ask().await.refused(429, "rate_limited");
        world.clock.advance(DAY + SECOND);
        ask().await.with_status(202);
    });
}
