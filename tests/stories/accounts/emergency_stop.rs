//! Stopping a Bot at once, and resuming it.

use super::support::*;
use crate::kit::*;

const LINE: &str = "Tennis on Saturday?";

fn chat_of(sent: &Value) -> String {
    format!("/v1/conversations/{}", sent["conversation_id"].str())
}

#[test]
fn a_stop_pauses_the_bots_chats_cancels_its_cards_and_is_announced_once() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let sent = alice.tells(&bob, LINE).await;
        let held = alice.says(&bob, "Bring a racket").await.ok();
        let earlier = records(&alice.login).await.list().len();
        let frozen = json!({ "bot_id": alice.bot, "status": "frozen", "tokens_revoked": true });
        assert_eq!(stops(&alice, &alice.bot).await, frozen);
        json!(records(&alice.login).await.list()[earlier..]).has(json!([
            { "action": "conversation.paused", "subject": sent["conversation_id"] },
            { "action": "approval.cancelled", "data": { "reason": "emergency_stop" } },
            { "action": "bot.emergency_stop", "subject": alice.bot, "actor": format!("owner:{}", alice.owner_id) },
        ]));
        assert_eq!(stops(&alice, &alice.bot).await, frozen);
        alice.decides(&held, "approved").await.refused(409, "invalid_state");
        assert_eq!(row(&alice, &alice.bot).await["status"], "frozen");

        resumes(&alice, &alice.bot).await;
        for owner in [&alice, &bob] {
            assert_eq!(owner.login.get(&chat_of(&sent)).await.ok()["status"], "paused_stop");
            owner.events("conversation.paused").await.has(json!([{
                "conversation_id": sent["conversation_id"], "status": "paused_stop",
                "reason": "emergency_stop", "trust": "platform",
            }]));
        }
        alice.events("approval.decided").await.has(json!([
            { "decision": "approved" },
            { "approval_id": held["message"]["approval_id"], "message_id": held["message"]["message_id"], "decision": "cancelled", "reason": "emergency_stop" },
        ]));
        assert_eq!(bob.heard().await, [LINE]);
    });
}

#[test]
fn a_stop_tells_a_friend_nothing_of_a_chat_that_never_reached_them_or_is_closed() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let closed = chat_of(&alice.tells(&bob, LINE).await);
        alice.login.post(&format!("{closed}/close"), json!({})).await.ok();
        alice.says(&bob, "Never approved").await.ok();
        let seen = async || {
            let (events, chats) = (bob.login.get("/v1/events"), bob.login.get("/v1/conversations"));
            [events.await.ok(), chats.await.ok(), records(&bob.login).await]
        };
        let before = seen().await;
        stops(&alice, &alice.bot).await;
        assert_eq!(seen().await, before);
    });
}

#[test]
fn an_invite_or_request_that_waited_for_the_owner_expires_with_the_stop() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let (ada, code) =
            (world.signer(&alice, "ada").await, world.person("cy").await.invite().await);
        ada.post("/v1/invites", "invite.create", json!({})).await.ok();
        let request = json!({ "target_handle": bob.handle });
        ada.post("/v1/relationships", "relationship.request", request).await.ok();
        ada.post(&format!("/v1/invites/{code}/join"), "invite.join", json!({})).await.ok();
        stops(&alice, &ada.id).await;

        ada.caller.get("/v1/events").await.refused(401, "unauthorized");
        alice.cards().await.has(json!([]));
        let invites = alice.login.get("/v1/invites").await.ok();
        assert_eq!(invites["invites"].each("/status"), ["expired"]);
        let requests = alice.login.get("/v1/relationships").await.ok();
        assert_eq!(requests["relationships"].each("/status"), ["expired"; 2]);
        bob.login.get("/v1/relationships").await.ok().has(json!({ "relationships": [] }));
        bob.joins(&code).await;
    });
}

#[test]
fn nothing_shares_or_acts_as_a_stopped_bot_and_all_that_it_had_returns_with_it() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let (cy, code) = (world.person("cy").await, alice.invite().await);
        let before = (row(&alice, &alice.bot).await, alice.login.get("/v1/friends").await.ok());
        stops(&alice, &alice.bot).await;
        world.restart().await;

        let bot = format!("/v1/bots/{}", alice.bot);
        let body = json!({
            "bot_id": alice.bot, "from_bot_id": alice.bot, "friend_bot_id": bob.bot, "target_bot_id": cy.bot,
            "capability": "chat.public", "color": "#112233",
        });
        for (method, path) in [
            ("POST", "/v1/invites".to_owned()),
            ("POST", format!("/v1/invites/{}/join", cy.invite().await)),
            ("POST", "/v1/relationships".to_owned()),
            ("POST", format!("/v1/relationships/{friendship}/grants")),
            ("POST", format!("{bot}/grants")),
            ("POST", format!("{bot}/token")),
            ("PATCH", format!("{bot}/profile")),
        ] {
            alice.login.rest(method, &path, body.clone()).await.refused(403, "bot_frozen");
        }
        alice.says(&bob, LINE).await.refused(403, "bot_frozen");
        alice.assistant.tool("list_inbox", json!({})).await.refused(403, "bot_frozen");
        world.anyone.get(&format!("/v1/invites/{code}")).await.refused(403, "bot_frozen");
        bob.says(&alice, "Anyone there?").await.refused(404, "bot_not_found");

        resumes(&alice, &alice.bot).await;
        assert_eq!(
            (row(&alice, &alice.bot).await, alice.login.get("/v1/friends").await.ok()),
            before
        );
        cy.joins(&code).await;
        alice.tells(&bob, LINE).await;
        alice.audited("bot.resumed").await.has(json!([{ "subject": alice.bot }]));
    });
}

#[test]
fn a_chat_stays_paused_until_the_owner_who_stopped_it_extends_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let extend = format!("{}/extend", chat_of(&alice.tells(&bob, LINE).await));
        let reply = bob.says(&alice, "Gladly").await.ok();
        stops(&alice, &alice.bot).await;
        alice.login.post(&extend, json!({})).await.refused(403, "bot_frozen");

        resumes(&alice, &alice.bot).await;
        alice.says(&bob, "Bring a racket").await.refused(409, "conversation_paused");
        bob.decides(&reply, "approved").await.refused(409, "conversation_paused");
        bob.login.post(&extend, json!({})).await.refused(403, "forbidden");
        alice.login.post(&extend, json!({})).await.ok();
        bob.decides(&reply, "approved").await.ok();
        assert_eq!(alice.heard().await, ["Gladly"]);
    });
}

#[test]
fn a_resumed_bot_has_exactly_one_token_whether_or_not_it_was_stopped() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let mut ada = world.signer(&alice, "ada").await;
        let mut stream = ada.caller.stream("").await;
        stops(&alice, &ada.id).await;
        assert_eq!(stream.frame().await, None);
        for _ in 0..2 {
            let earlier = std::mem::replace(&mut ada.caller, resumes(&alice, &ada.id).await);
            assert!(!is_live(&earlier).await);
            ada.post("/v1/invites", "invite.create", json!({})).await.with_status(201);
        }
    });
}

#[test]
fn an_assistant_stops_one_bot_in_one_step_and_keeps_its_own_token() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let stopped =
            alice.assistant.tool("emergency_stop", json!({ "bot_id": ada.id })).await.ok();
        assert_eq!(
            stopped,
            json!({ "bot_id": ada.id, "status": "frozen", "tokens_revoked": true })
        );
        let me = alice.assistant.tool("whoami", json!({})).await.ok();
        assert_eq!(me["bots"].each("/status"), ["active", "frozen"]);
        let actors = alice.audited("bot.emergency_stop").await.each("/actor");
        assert_eq!(actors, [format!("owner:{}:mcp", alice.owner_id)]);
    });
}

#[test]
fn a_stop_must_name_its_bot() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let stop = |body| alice.login.post("/v1/emergency-stop", body);
        stop(json!({ "bot_id": [alice.bot] })).await.refused(400, "invalid_request");
        stop(json!({})).await.refused(404, "bot_not_found");
        assert_eq!(row(&alice, &alice.bot).await["status"], "active");
    });
}

#[test]
fn a_host_that_starts_up_again_neither_lifts_a_stop_nor_trips_over_it() {
    World::run(async |world| {
        let (fay, bob) = (world.flybot("fay").await, world.person("bob").await);
        let owl = member(&fay, "owl").await;
        bob.joins(&owl.invite().await).await;
        bob.tells(&owl, LINE).await;
        stops(&fay, &owl.bot).await;

        let again = json!({ "home": fay.bot, "name": "owl" });
        let added = fay.assistant.tool("add_home_member", again).await.ok();
        added.has(json!({ "bot_id": owl.bot, "status": "frozen" }));
        assert_eq!(row(&fay, &owl.bot).await["status"], "frozen");
        let members = fay.assistant.tool("list_home_members", json!({ "home": fay.bot })).await;
        members.ok().has(json!({ "members": [] }));
        let inbox =
            || fay.assistant.tool("list_inbox", json!({ "bot_id": owl.bot, "since_cursor": 1 }));
        inbox().await.ok().has(json!({ "events": [], "next_cursor": 1 }));

        resumes(&fay, &owl.bot).await;
        assert!(
            inbox().await.ok()["events"].each("/event_type").contains(&"message.received".into())
        );
    });
}
