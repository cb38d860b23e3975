//! How many lines a Bot may draft, and that nothing refills its budget.

use futures_util::future::join_all;

use super::scene::*;

async fn drafts(owner: &Person, room: &Room, numbers: std::ops::Range<usize>) {
    for number in numbers {
        owner.says_in(room, &format!("line {number}")).await.with_status(202);
    }
}

async fn must_wait(owner: &Person, room: &Room, seconds: u32) {
    let answer = owner.says_in(room, "one too many").await;
    assert_eq!(answer.retry_after, Some(seconds.to_string()));
    let refusal = answer.refused(429, "rate_limited");
    assert_eq!((&refusal["retry_after"], refusal.get("scope")), (&json!(seconds), None));
}

#[test]
fn a_bot_drafts_six_lines_a_minute_in_each_room_whatever_their_fate() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        alice.decides(&holds(&alice, &room, LINE).await, "rejected").await.ok();
        world.clock.advance(30 * SECOND);
        alice.says_in(&room, SECRET).await.refused(422, "dlp_blocked");
        drafts(&alice, &room, 0..5).await;
        must_wait(&alice, &room, 60).await;
        alice.says_in(&room, SECRET).await.refused(422, "dlp_blocked");

        drafts(&bob, &room, 0..1).await;
        drafts(&alice, &Room::named(&alice, &[]).await, 0..1).await;
        world.clock.advance(30 * SECOND);
        drafts(&alice, &room, 5..6).await;
        must_wait(&alice, &room, 60).await;
    });
}

#[test]
fn leaving_and_coming_back_refills_nothing() {
    World::run(async |world| {
        let (_, bob, room) = pair(world).await;
        drafts(&bob, &room, 0..6).await;
        bob.leaves(&room).await.ok();
        room.admits(&bob).await.ok();
        must_wait(&bob, &room, 60).await;
    });
}

#[test]
fn rooms_and_chats_share_the_hourly_budget_across_a_restart() {
    let limits =
        [("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "4"), ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "2")];
    World::run_with(&limits, async |world| {
        let (alice, bob, _) = world.friends().await;
        let (room, other) = (Room::named(&alice, &[]).await, Room::named(&alice, &[]).await);
        alice.says(&bob, LINE).await.ok();
        drafts(&alice, &other, 0..1).await;
        drafts(&alice, &room, 0..2).await;
        for _ in 0..2 {
            must_wait(&alice, &room, 60).await;
            must_wait(&alice, &other, 3_600).await;
            let refusal = alice.says(&bob, "Golf?").await.refused(429, "rate_limited");
            assert_eq!(refusal["retry_after"], 3_600);
            let bots = alice.login.get("/v1/bots").await.ok();
            bots["bots"].has(json!([{ "draft_budget": { "used": 4 } }]));
            world.restart().await;
        }
        world.clock.advance(HOUR);
        drafts(&alice, &room, 2..4).await;
    });
}

#[test]
fn a_line_that_the_room_refuses_spends_none_of_the_hour() {
    let limits =
        [("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "3"), ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "2")];
    World::run_with(&limits, async |world| {
        let (alice, _, room) = pair(world).await;
        drafts(&alice, &room, 0..1).await;
        alice.says_in(&room, "line 0").await.refused(409, "loop_detected");
        drafts(&alice, &room, 1..2).await;
        must_wait(&alice, &room, 60).await;
        world.clock.advance(MINUTE);
        drafts(&alice, &room, 2..3).await;
        must_wait(&alice, &room, 3_600).await;
    });
}

#[test]
fn after_a_panic_one_line_fails_and_no_budget_is_refilled() {
    for actor in ["room", "bot", "persistence"] {
        for (limit, wait) in [
            ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", 60),
            ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", 3_600),
        ] {
            World::run_with(&[(limit, "4")], async |world| {
                let (alice, bob, room) = pair(world).await;
                alice.auto_approves_rooms().await;
                drafts(&alice, &room, 0..2).await;
                // The audit actor writes too, and must not be the one to meet the fault.
                alice.audited("face_room.message_drafted").await;

                world.faults.panic_once_in(actor);
                alice.says_in(&room, "the unlucky one").await.refused(500, "internal_error");
                drafts(&alice, &room, bob.heard_in_rooms().await.len()..4).await;
                must_wait(&alice, &room, wait).await;

                // A card and its line were written together or not at all.
                let cards = alice.login.get("/v1/approvals?status=all").await.ok();
                assert_eq!(cards["approvals"].each("/face_room/status"), ["delivered"; 4]);
                assert_eq!(read_in(&bob, &room).await.len(), 4, "{actor}");
            });
        }
    }
}

#[test]
fn lines_sent_at_once_share_one_budget_and_everyone_reads_one_order() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        alice.auto_approves_rooms().await;
        bob.auto_approves_rooms().await;
        let texts: Vec<_> = (0..24).map(|number| format!("line {number}")).collect();
        let speakers = texts.iter().zip([&alice, &bob].into_iter().cycle());
        let answers = join_all(speakers.map(|(text, speaker)| speaker.says_in(&room, text))).await;
        assert_eq!(answers.iter().filter(|answer| answer.status == Some(429)).count(), 12);

        let order = read_in(&alice, &room).await;
        assert_eq!(order.len(), 12);
        assert_eq!((&alice.heard_in_rooms().await, &bob.heard_in_rooms().await), (&order, &order));
    });
}
