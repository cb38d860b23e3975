//! The event queue by poll, long poll and stream.

use futures_util::future::join;

use crate::kit::*;

const UNLIMITED: &[(&str, &str)] = &[
    ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "10000"),
    ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "10000"),
];

#[test]
fn a_stream_starts_now_and_resumes_without_a_gap_or_a_repeat() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "before").await;
        let mut stream = bob.assistant.stream("types=message.received").await;
        alice.tells(&bob, "first").await;
        let first = stream.event().await;
        first.has(json!({ "to_bot_id": bob.bot, "untrusted_content": { "text": "first" } }));

        alice.tells(&bob, "second").await;
        world.restart().await;
        let resume = bob
            .assistant
            .request("GET", "/v1/stream?since=0")
            .header("Last-Event-ID", first["cursor"].to_string());
        let mut stream = Stream::open(resume).await;
        alice.tells(&bob, "third").await;
        for text in ["second", "third"] {
            assert_eq!(stream.event().await["untrusted_content"]["text"], text);
        }
    });
}

#[test]
fn a_reader_that_stalls_holds_nobody_up_and_then_gets_everything_in_order() {
    World::run_with(UNLIMITED, async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        // A listener that nobody polls stands for a client whose socket is full.
        let platform = world.server().platform();
        let reader = platform.authenticate(bob.login.token.as_deref()).await.unwrap();
        let only_lines = json!({ "types": "message.received" });
        let mut stalled = platform.listen(reader, only_lines.as_object().unwrap()).await.unwrap();
        for number in 0..450 {
            alice.says(&bob, &format!("line {number}")).await.ok();
        }

        let mut cursors = Vec::new();
        while cursors.len() < 450 {
            cursors.extend(stalled.next().await.unwrap().unwrap().iter().map(|event| event.cursor));
        }
        assert_eq!(bob.events("message.received").await.each("/cursor"), cursors);
    });
}

#[test]
fn a_stream_covers_the_callers_bots_and_no_others() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let mut everything =
            alice.login.stream("types=relationship.changed,approval.decided").await;
        let ada = world.signer(&alice, "ada").await;
        let mut own = ada.caller.stream("").await;
        ada.caller.get(&format!("/v1/stream?bot_id={}", alice.bot)).await.refused(403, "forbidden");
        bob.login.get(&format!("/v1/stream?bot_id={}", ada.id)).await.refused(403, "forbidden");

        alice.tells(&bob, "Hello there").await;
        ada.befriends(&alice, &bob).await;
        assert_eq!(
            [
                everything.event().await["to_bot_id"].take(),
                everything.event().await["to_bot_id"].take()
            ],
            [&*alice.bot, &*ada.id]
        );
        own.event().await.has(json!({ "to_bot_id": ada.id, "event_type": "relationship.changed" }));
    });
}

#[test]
fn a_quiet_stream_gets_a_comment_and_ends_with_its_token() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let mut stream = alice.login.stream("").await;
        world.clock.advance(25 * SECOND);
        assert_eq!(stream.frame().await.unwrap(), ":");

        alice.login.post("/v1/auth/logout", json!({})).await.ok();
        assert_eq!(stream.frame().await, None);
        alice.login.get("/v1/stream").await.refused(401, "unauthorized");
    });
}

#[test]
fn a_long_poll_answers_when_an_event_comes() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let since = bob.assistant.tool("list_inbox", json!({})).await.ok()["next_cursor"].take();
        let path = format!("/v1/events?since={since}&wait=55");
        let polls = join(
            bob.login.get(&path),
            bob.assistant.tool("list_inbox", json!({ "wait_seconds": 55 })),
        );
        let ((by_rest, by_tool), _) = join(polls, alice.tells(&bob, "Hello there")).await;
        for page in [by_rest.ok(), by_tool.ok()] {
            assert_eq!(
                page["events"].each("/event_type"),
                ["conversation.started", "message.received"]
            );
        }
    });
}

#[test]
fn listeners_are_limited_and_a_long_poll_gives_up_its_place_in_time() {
    World::run_with(&[("BOTSOCIAL_LISTENERS_PER_OWNER", "1")], async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let mut polls = [(); 2].map(|()| Box::pin(alice.login.get("/v1/events?wait=999")));
        let (refused, which, _) = futures_util::future::select_all(&mut polls).await;
        assert_eq!(refused.retry_after.as_deref(), Some("1"));
        refused.refused(503, "overloaded");
        bob.login.stream("").await;

        world.clock.advance(55 * SECOND);
        (&mut polls[1 - which]).await.ok().has(json!({ "events": [], "next_cursor": 0 }));
        alice.login.stream("").await;
    });
}

#[test]
fn a_stream_whose_client_hangs_up_gives_up_its_place() {
    World::run_with(&[("BOTSOCIAL_LISTENERS_PER_OWNER", "1")], async |world| {
        let alice = world.person("alice").await;
        let stream = alice.login.stream("").await;
        alice.login.get("/v1/stream").await.refused(503, "overloaded");
        drop(stream);

        let reopened =
            async || alice.login.request("GET", "/v1/stream").send().await.unwrap().status() == 200;
        assert!(eventually(reopened).await);
    });
}

#[test]
fn each_connector_keeps_its_own_place_and_peeking_moves_none() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for text in ["one", "two", "three"] {
            alice.tells(&bob, text).await;
        }
        let second = bob
            .login
            .holding(&bob.login.post("/v1/connector-tokens", json!({})).await.ok()["token"]);
        let reads = [
            (&bob.assistant, json!({ "peek": true }), 3),
            (&bob.assistant, json!({ "peek": true }), 3),
            (&bob.assistant, json!({}), 3),
            (&bob.assistant, json!({}), 0),
            (&bob.assistant, json!({ "peek": true, "since_cursor": 0 }), 3),
            (&second, json!({}), 3),
        ];
        for (connector, arguments, lines) in reads {
            let kinds =
                connector.tool("list_inbox", arguments).await.ok()["events"].each("/event_type");
            assert_eq!(kinds.iter().filter(|kind| *kind == "message.received").count(), lines);
        }
    });
}

#[test]
fn a_cursor_from_beyond_the_end_does_not_silence_the_inbox() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        bob.assistant
            .tool("list_inbox", json!({ "since_cursor": 1_767_000_000_000_u64 }))
            .await
            .ok();
        alice.tells(&bob, "Hello there").await;
        assert_eq!(
            bob.assistant.tool("list_inbox", json!({})).await.ok()["events"].list().len(),
            2
        );
    });
}

#[test]
fn old_events_are_deleted_and_a_cursor_from_before_is_told_so() {
    World::run(async |world| {
        let (_, bob, _) = world.friends().await;
        let last =
            bob.assistant.tool("list_inbox", json!({ "peek": true })).await.ok()["next_cursor"]
                .take();
        world.clock.advance(31 * DAY);
        let peek = async || bob.assistant.tool("list_inbox", json!({ "peek": true })).await.ok();
        assert!(eventually(async || peek().await["gap"] == true).await);
        peek().await.has(json!({ "events": [] }));
        assert_eq!(
            bob.assistant.stream("since=0").await.frame().await.unwrap(),
            "event: gap\ndata: {\"gap\":true}"
        );
        assert_eq!(
            bob.assistant.tool("list_inbox", json!({ "since_cursor": last })).await.ok().get("gap"),
            None
        );
    });
}
