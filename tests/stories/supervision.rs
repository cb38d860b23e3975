//! Actors are caches: a panic, an idle stop or a restart loses no line and refills no budget.

use futures_util::future::join_all;

use crate::kit::*;

async fn drafts(alice: &Person, bob: &Person, numbers: std::ops::Range<u32>) {
    for number in numbers {
        alice.says(bob, &format!("line {number}")).await.ok();
    }
}

#[test]
fn after_a_panic_one_request_fails_and_no_budget_is_refilled() {
    for actor in ["bot", "conversation", "persistence"] {
        for (limit, wait) in [
            ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", 60),
            ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", 3600),
        ] {
            World::run_with(&[(limit, "4")], async |world| {
                let (alice, bob, friendship) = world.friends().await;
                alice.auto_approves(&friendship).await;
                drafts(&alice, &bob, 0..2).await;
                // The audit actor writes too, and must not be the one to meet the fault.
                alice.audited("message.drafted").await;

                world.faults.panic_once_in(actor);
                alice.says(&bob, "the unlucky one").await.refused(500, "internal_error");

                // The conversation panics after its commit, so that line counts.
                let stored = bob.heard().await.len().try_into().unwrap();
                assert_eq!(stored, if actor == "conversation" { 3 } else { 2 });
                drafts(&alice, &bob, stored..4).await;
                let refusal = alice.says(&bob, "one too many").await.refused(429, "rate_limited");
                assert_eq!(refusal["retry_after"], wait, "{actor}");
                assert_eq!(bob.events("message.received").await.each("/turn/count"), [1, 2, 3, 4]);
                assert_eq!(bob.audited("message.delivered").await.list().len(), 4);
            });
        }
    }
}

#[test]
fn a_panic_in_the_writer_fails_none_of_its_neighbours() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        alice.audited("owner.login").await;
        world.faults.panic_once_in("persistence");
        let answers = join_all((0..40).map(|_| alice.login.post("/v1/invites", json!({})))).await;
        assert_eq!(answers.iter().filter(|answer| answer.outcome.is_err()).count(), 1);
        assert_eq!(alice.login.get("/v1/invites").await.ok()["invites"].list().len(), 39);
        assert_eq!(alice.audited("invite.created").await.list().len(), 39);
    });
}

#[test]
fn a_write_that_is_refused_halfway_undoes_itself_and_no_other() {
    World::run_with(&[("BOTSOCIAL_TRUSTED_NETWORKS", "loopback")], async |world| {
        // Each makes its owner before it finds that the handle is taken.
        let onboard = |number: u32| {
            let handle = format!("bot{}", number / 2);
            world.anyone.post("/v1/onboard", json!({ "username": format!("user{number}"), "password": PASSWORD, "bot_handle": handle }))
        };
        let answers = join_all((0..20).map(onboard)).await;
        assert_eq!(answers.iter().filter(|answer| answer.outcome.is_ok()).count(), 10);
        for (number, answer) in answers.iter().enumerate() {
            let account = json!({ "username": format!("user{number}"), "password": PASSWORD });
            let login = world.anyone.post("/v1/auth/login", account).await;
            assert_eq!(login.outcome.is_ok(), answer.outcome.is_ok());
        }
    });
}

#[test]
fn idle_actors_stop_and_come_back_with_their_budget_and_their_memory() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "3")], async |world| {
        let (alice, bob, _) = world.friends().await;
        drafts(&alice, &bob, 0..2).await;
        assert_eq!(world.server().platform().running_actors(), 2);

        world.clock.advance(10 * MINUTE);
        let all_stopped = async || {
            world.anyone.get("/healthz").await.ok();
            world.server().platform().running_actors() == 0
        };
        assert!(eventually(all_stopped).await);

        let chat = alice.cards().await[0]["conversation_id"].take();
        alice.says(&bob, "Line 1!").await.refused(409, "conversation_paused");
        alice
            .assistant
            .confirm("extend_conversation", json!({ "conversation_id": chat }))
            .await
            .ok();
        drafts(&alice, &bob, 2..3).await;
        world.restart().await;
        alice.says(&bob, "one too many").await.refused(429, "rate_limited");
        world.clock.advance(50 * MINUTE);
        drafts(&alice, &bob, 3..5).await;
    });
}

#[test]
fn lines_sent_at_once_share_one_chat_one_budget_and_one_order() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "25")], async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let texts: Vec<_> = (0..40).map(|number| format!("line {number}")).collect();
        let answers = join_all(texts.iter().map(|text| alice.says(&bob, text))).await;

        assert_eq!(answers.iter().filter(|answer| answer.outcome.is_ok()).count(), 25);
        assert_eq!(bob.events("conversation.started").await.list().len(), 1);
        assert_eq!(
            bob.events("message.received").await.each("/turn/count"),
            (1..=25).collect::<Vec<_>>()
        );
        alice.login.get("/v1/bots").await.ok()["bots"]
            .has(json!([{ "draft_budget": { "used": 25 } }]));
    });
}

#[test]
fn an_id_that_names_nothing_leaves_no_actor_behind() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let line = json!({ "from_bot_id": "bot_01ARZ3NDEKTSV4RRFFQ69G5FAV", "to": bob.bot, "text": "Hello" });
        alice.assistant.tool("send_as_member", line).await.refused(409, "not_custodial");
        assert_eq!(world.server().platform().running_actors(), 0);
    });
}

#[test]
fn a_full_directory_makes_room_by_stopping_idle_actors() {
    World::run_with(&[("BOTSOCIAL_ACTORS", "2")], async |world| {
        let bob = world.person("bob").await;
        for name in ["ann", "cy", "di", "ed"] {
            let friend = world.person(name).await;
            friend.joins(&bob.invite().await).await;
            friend.says(&bob, "Hello there").await.ok();
            assert!(world.server().platform().running_actors() <= 4);
        }
    });
}
