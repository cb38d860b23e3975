//! Either owner ends a friendship, or takes a request back.

use super::scene::*;

#[test]
fn unfriending_ends_the_grants_the_chats_and_the_cards_of_both_sides() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let chat = alice.tells(&bob, "Lunch?").await["conversation_id"].take();
        let drafts = [alice.says(&bob, "Well?").await.ok(), bob.says(&alice, "No.").await.ok()];
        let ended = json!({ "relationship_id": id, "status": "revoked" });
        assert_eq!(unfriends(&bob, &id).await, ended);

        for (me, draft) in [&alice, &bob].into_iter().zip(&drafts) {
            let (changed, closed) =
                (me.events("relationship.changed").await, me.events("conversation.closed").await);
            last(&changed).has(ended.clone());
            closed.has(json!([{
                "conversation_id": chat, "outcome": "revoked", "trust": "platform", "summary": null,
            }]));
            assert!(last(&changed)["cursor"].as_u64() < closed[0]["cursor"].as_u64());
            last(&me.events("approval.decided").await).has(json!({
                "approval_id": draft["message"]["approval_id"],
                "message_id": draft["message"]["message_id"],
                "decision": "cancelled",
                "reason": "revoked",
            }));
            me.decides(draft, "approved").await.refused(409, "invalid_state");
            assert_eq!([me.cards().await, shares(me).await], [json!([]), json!([])]);
            overview(me).await.has(json!({
                "friends": [], "others": [{ "status": "revoked", "connected_at": START }],
            }));
        }
        assert_eq!(bob.heard().await, ["Lunch?"]);
        alice.says(&bob, "Still there?").await.refused(403, "no_relationship");

        let grant =
            json!({ "data": { "relationship_id": id, "room_id": null, "reason": "revoked" } });
        bob.audited("grant.revoked").await.has(json!([grant, grant, grant, grant]));
        let closed = bob.audited("conversation.closed").await;
        closed.has(json!([{ "subject": chat, "data": { "outcome": "revoked" } }]));
        bob.audited("relationship.revoked").await.has(json!([{ "subject": id }]));
    });
}

#[test]
fn a_first_line_that_was_still_held_is_never_heard_of() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        let draft = alice.says(&bob, "Lunch?").await.ok();
        unfriends(&bob, &id).await;
        alice.decides(&draft, "approved").await.refused(409, "invalid_state");
        assert!(!seen_by(&bob).await.to_string().contains(draft["conversation_id"].str()));
    });
}

#[test]
fn only_a_party_unfriends_and_only_the_named_relationship_ends() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let other = befriend(&another_bot(&alice, "ada").await, &bob).await;
        let carol = world.person("carol").await;
        carol.login.delete(&format!("/v1/relationships/{id}")).await.refused(403, "forbidden");
        alice.login.delete("/v1/relationships/rel_0").await.refused(404, "relationship_not_found");

        unfriends(&alice, &id).await;
        assert_eq!(names(&held(&bob, &other).await), DEFAULTS);
        assert_ne!(befriend(&bob, &alice).await, id);
        assert_eq!(row(&alice, &id).await["status"], "revoked");
    });
}

#[test]
fn a_withdrawn_request_cannot_be_accepted_and_may_be_made_again() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let id = asks(&alice, &bob).await;
        assert_eq!(unfriends(&alice, &id).await["status"], "revoked");
        let path = format!("/v1/relationships/{id}/consent");
        bob.login.post(&path, json!({ "decision": "accept" })).await.refused(409, "invalid_state");
        assert_ne!(asks(&alice, &bob).await, id);
    });
}
