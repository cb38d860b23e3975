//! Showing a friend that a Bot is thinking.

use super::props::*;
use crate::kit::*;

const PRESENCE: &str = "/v1/presence";

fn thinking(of: &Person) -> Value {
    json!({ "state": "thinking", "to": of.handle })
}

/// The handles that `reader` sees thinking.
async fn thinkers(reader: &Caller, query: &str) -> Vec<Value> {
    reader.get(&format!("{PRESENCE}?{query}")).await.ok()["presence"].each("/bot/handle")
}

#[test]
fn only_the_friend_sees_a_bot_thinking_and_nothing_is_recorded() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let carol = world.person("carol").await;
        alice.joins(&carol.invite().await).await;
        let before = (all_seen_by(&alice).await, all_seen_by(&bob).await);
        let until = "2027-01-05T09:30:20.000Z";
        for _ in 0..2 {
            assert_eq!(
                alice.assistant.tool("set_presence", thinking(&bob)).await.ok(),
                json!({ "ok": true, "state": "thinking", "expires_at": until })
            );
        }
        let expected = json!({
            "presence": [{
                "scope": "direct", "bot": { "handle": "@alice.bot", "display_name": "alice" },
                "to": "@bob.bot", "state": "thinking", "expires_at": until,
            }],
            "server_time": "2027-01-05T09:30:00.000Z",
        });
        assert_eq!(bob.assistant.tool("list_presence", json!({})).await.ok(), expected);
        for reader in [&bob.login, &bob.assistant] {
            assert_eq!(reader.get(PRESENCE).await.ok(), expected);
        }
        assert!(thinkers(&alice.login, "").await.is_empty());
        assert!(thinkers(&carol.login, "").await.is_empty());
        assert_eq!((all_seen_by(&alice).await, all_seen_by(&bob).await), before);
        world.restart().await;
        assert!(thinkers(&bob.login, "").await.is_empty());
    });
}

#[test]
fn going_idle_ends_the_thought_for_one_friend() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let carol = world.person("carol").await;
        carol.joins(&alice.invite().await).await;
        for friend in [&bob, &carol] {
            alice.assistant.rest("PUT", PRESENCE, thinking(friend)).await.with_status(200);
        }
        let idle =
            alice.login.rest("PUT", PRESENCE, json!({ "state": "idle", "to": bob.bot })).await;
        assert_eq!(idle.ok(), json!({ "ok": true, "state": "idle" }));
        assert!(thinkers(&bob.login, "").await.is_empty());
        assert_eq!(thinkers(&carol.login, "").await, ["@alice.bot"]);
    });
}

#[test]
fn a_thought_lasts_between_five_and_sixty_seconds() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for (asked, seconds) in [(-3.0, 5), (0.0, 5), (7.4, 7), (7.6, 8), (60.0, 60), (1e30, 60)] {
            let body = with(&thinking(&bob), json!({ "ttl_seconds": asked }));
            let set = alice.login.rest("PUT", PRESENCE, body).await.ok();
            assert_eq!(set["expires_at"], json!(world.now() + seconds * SECOND), "{asked}");
            world.clock.advance((seconds - 1) * SECOND);
            assert_eq!(thinkers(&bob.login, "").await, ["@alice.bot"]);
            world.clock.advance(2 * SECOND);
            assert!(thinkers(&bob.login, "").await.is_empty());
        }
    });
}

#[test]
fn a_flawed_thought_is_refused() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let eve = world.person("eve").await;
        for (flaw, status, code) in [
            (json!({ "state": "asleep" }), 400, "invalid_request"),
            (json!({ "state": null }), 400, "invalid_request"),
            (json!({ "to": [bob.handle] }), 400, "invalid_request"),
            (json!({ "to": "" }), 400, "invalid_request"),
            (json!({ "room_id": unknown("frm") }), 400, "invalid_request"),
            (json!({ "ttl_seconds": "20" }), 400, "invalid_request"),
            (json!({ "bot_id": 7 }), 400, "invalid_request"),
            (json!({ "bot_id": "@nobody" }), 404, "bot_not_found"),
            (json!({ "bot_id": eve.bot }), 403, "forbidden"),
            (json!({ "to": "@nobody" }), 404, "bot_not_found"),
            (json!({ "to": eve.handle }), 403, "no_relationship"),
        ] {
            println!("{flaw}");
            let body = with(&thinking(&bob), flaw);
            alice.login.rest("PUT", PRESENCE, body.clone()).await.refused(status, code);
            alice.assistant.tool("set_presence", body).await.refused(status, code);
        }
        world.anyone.get(PRESENCE).await.refused(401, "unauthorized");
        assert!(thinkers(&bob.login, "").await.is_empty());
    });
}

#[test]
fn a_bot_thinks_and_reads_as_itself_and_an_owner_as_any_of_their_bots() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        alice.joins(&bob.invite().await).await;
        let as_bot = |bot: &str| with(&thinking(&bob), json!({ "bot_id": bot }));
        for other in [&*alice.bot, "@nobody"] {
            ada.caller.rest("PUT", PRESENCE, as_bot(other)).await.refused(403, "forbidden");
            ada.caller.get(&format!("{PRESENCE}?bot_id={other}")).await.refused(403, "forbidden");
        }
        ada.caller.rest("PUT", PRESENCE, thinking(&bob)).await.ok();
        alice.login.rest("PUT", PRESENCE, as_bot("@ADA")).await.ok();
        assert_eq!(thinkers(&bob.login, "").await, ["@ada"]);

        bob.login.rest("PUT", PRESENCE, json!({ "state": "thinking", "to": "ada" })).await.ok();
        for (reader, query, count) in [
            (&ada.caller, "", 1),
            (&alice.login, "", 1),
            (&alice.login, "bot_id=ada", 1),
            (&alice.login, "bot_id=alice.bot", 0),
        ] {
            assert_eq!(thinkers(reader, query).await, vec!["@bob.bot"; count], "{query}");
        }
        for (query, status, code) in [
            ("bot_id=ada&bot_id=ada", 400, "invalid_request"),
            ("bot_id=nobody", 404, "bot_not_found"),
            ("bot_id=bob.bot", 403, "forbidden"),
        ] {
            alice.login.get(&format!("{PRESENCE}?{query}")).await.refused(status, code);
        }
    });
}

#[test]
fn a_thought_vanishes_with_the_grant_the_friendship_or_the_bot() {
    for code in ["capability_not_granted", "no_relationship", "bot_frozen"] {
        World::run(async |world| {
            let (alice, bob, friendship) = world.friends().await;
            let body = with(&thinking(&bob), json!({ "bot_id": alice.bot }));
            alice.login.rest("PUT", PRESENCE, body.clone()).await.ok();
            match code {
                "capability_not_granted" => unshares(&bob).await,
                "bot_frozen" => stops(&alice).await,
                _ => drop(bob.login.delete(&format!("/v1/relationships/{friendship}")).await.ok()),
            }
            assert!(thinkers(&bob.login, "").await.is_empty(), "{code}");
            let refusal = alice.login.rest("PUT", PRESENCE, body).await.refused(403, code);
            assert_eq!(refusal["suggestion"] == "request_grant", code == "capability_not_granted");
        });
    }
}

#[test]
fn a_stopped_bot_cannot_be_thought_of() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        stops(&bob).await;
        alice.login.rest("PUT", PRESENCE, thinking(&bob)).await.refused(404, "bot_not_found");
    });
}

#[test]
fn a_bot_changes_its_presence_thirty_times_a_minute() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let set = async |state, to: &str| {
            alice.login.rest("PUT", PRESENCE, json!({ "state": state, "to": to })).await
        };
        set("thinking", "@nobody").await.refused(404, "bot_not_found");
        for state in ["thinking", "idle"].repeat(15) {
            set(state, &bob.bot).await.ok();
        }
        let refused = set("thinking", &bob.bot).await;
        assert_eq!(refused.retry_after.as_deref(), Some("10"));
        assert_eq!(refused.refused(429, "rate_limited")["retry_after"], 10);
        assert!(thinkers(&bob.login, "").await.is_empty());
        bob.login.rest("PUT", PRESENCE, thinking(&alice)).await.ok();
        world.clock.advance(MINUTE + SECOND);
        set("thinking", &bob.bot).await.ok();
    });
}
