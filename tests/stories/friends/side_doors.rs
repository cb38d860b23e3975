//! What an owner has taken away does not come back, or get through, by another way.

use crate::kit::*;

/// Alice has joined Bob's link, which has uses left. Returns the link's path and the friendship.
async fn joined_open_link(world: &World) -> (Person, Person, String, String) {
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let invite = bob.login.post("/v1/invites", json!({ "max_uses": 9 })).await.ok();
    let friendship = alice.joins(invite["code"].str()).await;
    (alice, bob, format!("/v1/invites/{}/join", invite["code"].str()), friendship)
}

async fn revokes_chat(owner: &Person) {
    let grant =
        owner.login.get("/v1/friends").await.ok()["friends"][0]["capabilities"]["peer_on_me"][0]
            .take();
    assert_eq!(grant["capability"], "chat.public");
    owner.login.delete(&format!("/v1/grants/{}", grant["grant_id"].str())).await.ok();
}

#[test]
fn unfriending_does_not_wash_out_the_other_sides_revoke() {
    World::run(async |world| {
        let (alice, bob, link, friendship) = joined_open_link(world).await;
        revokes_chat(&bob).await;
        alice.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        alice.login.post(&link, json!({})).await.refused(410, "invite_unavailable");
        alice.joins(&bob.invite().await).await;
    });
}

#[test]
fn an_old_link_admits_no_other_bot_of_someone_who_was_unfriended() {
    World::run(async |world| {
        let (alice, bob, link, friendship) = joined_open_link(world).await;
        let ada = world.signer(&alice, "ada").await;
        let held = ada.post(&link, "invite.join", json!({})).await.ok();
        bob.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();

        alice.decides(&held, "approved").await.refused(410, "invite_unavailable");
        alice.decides(&held, "rejected").await.ok();
        alice
            .login
            .post(&link, json!({ "from_bot_id": ada.id }))
            .await
            .refused(410, "invite_unavailable");
        bob.login.get("/v1/friends").await.ok().has(json!({ "friends": [] }));
    });
}

#[test]
fn a_closing_summary_does_not_pass_a_revoke() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = alice.tells(&bob, "Hello there").await["conversation_id"].take();
        revokes_chat(&bob).await;
        let close = format!("/v1/conversations/{}/close", chat.str());
        alice.login.post(&close, json!({ "summary": "one more thing" })).await.ok();
        bob.events("conversation.closed")
            .await
            .has(json!([{ "untrusted_content": { "summary": null } }]));
    });
}

#[test]
fn a_report_on_an_old_line_does_not_reach_someone_who_has_blocked_the_reporter() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let line = alice.tells(&bob, "Hello there").await["message"]["message_id"].take();
        alice.login.post("/v1/blocks", json!({ "relationship_id": friendship })).await.ok();
        bob.assistant.tool("report_not_delivered", json!({ "message_id": line })).await.ok();
        alice.events("message.not_delivered").await.has(json!([]));
    });
}

#[test]
fn a_secret_in_a_nonce_keeps_the_header_from_the_peer() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        let path = format!("/v1/conversations/{}/messages", ada.opens_chat(&bob).await);
        let envelope = ada.envelope(
            "message.draft",
            json!({ "text": "Hello there" }),
            &json!({ "nonce": "4111111111111111" }),
        );
        alice.decides(&ada.caller.post(&path, envelope).await.ok(), "approved").await.ok();
        bob.events("message.received").await.has(json!([{ "sender_envelope": null }]));
    });
}

#[test]
fn an_assistant_can_stop_its_bot_by_handle_or_without_naming_it() {
    for arguments in [json!({}), json!({ "bot_id": "@Alice.bot" })] {
        World::run(async |world| {
            let alice = world.person("alice").await;
            let stopped = alice.assistant.tool("emergency_stop", arguments).await.ok();
            stopped.has(json!({ "bot_id": alice.bot, "status": "frozen" }));
        });
    }
}
