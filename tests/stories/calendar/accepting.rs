//! Accepting an invitation.

use super::scene::*;

#[test]
fn an_acceptance_confirms_the_entry_and_both_hear_of_it() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let meeting = alice.books(wednesday()).await;
        let held = bob.answers(&meeting).await.with_status(202);
        held.has(json!({ "sensitivity": "high", "policy": { "reasons": ["action.commitment"] } }));
        assert_eq!(bob.diary().await.each("/status"), ["invited"]);

        let result = bob.carries_out(&held).await;
        let accepted = json!({ "booking_id": meeting["booking_id"], "invitee_status": "accepted" });
        assert_eq!(result, with(wednesday(), &accepted));
        assert_eq!(bob.busy().await, json!([wednesday()]));
        for side in [&alice, &bob] {
            assert_eq!(side.diary().await.each("/status"), ["confirmed"]);
            side.events("event.invite_accepted").await.has(json!([with(result.clone(), &json!({
                "conversation_id": bob.chat, "action_id": held["action_id"], "by": bob.bot, "trust": "platform",
            }))]));
            side.audited("action.executed").await[1].has(json!({
                "subject": held["action_id"], "data": with(result.clone(), &json!({ "action_type": ACCEPT })),
            }));
            side.transcript().await["actions"][1]
                .has(json!({ "actor_bot": bob.bot, "result": result }));
        }
    });
}

#[test]
fn only_an_invitation_that_waits_for_this_owner_can_be_accepted() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let meeting = alice.books(wednesday()).await;
        alice.answers(&meeting).await.refused(404, "invite_not_found");
        for id in ["nonsense", "bkg_01ARZ3NDEKTSV4RRFFQ69G5FAV"] {
            bob.answers(&json!({ "booking_id": id })).await.refused(404, "invite_not_found");
        }
        bob.drafts(json!({ "action_type": ACCEPT })).await.refused(404, "invite_not_found");
        bob.answers(&json!({ "booking_id": 7 })).await.refused(400, "invalid_request");

        let twin = bob.answers(&meeting).await.ok();
        bob.accepts(&meeting).await;
        bob.answers(&meeting).await.refused(404, "invite_not_found");
        bob.fails(&twin, "invite_not_found").await;
        assert_eq!(bob.card_for(&twin).await["status"], "approved");
        assert_eq!(alice.events("event.invite_accepted").await.list().len(), 1);
    });
}

#[test]
fn any_bot_of_the_invited_owner_may_answer_but_only_in_a_chat_with_the_sender() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let meeting = alice.books(wednesday()).await;
        let mut carol = Side::new(world, &world.person("carol").await, "cal").await;
        carol.meets(&mut bob).await;
        bob.answers(&meeting).await.refused(404, "invite_not_found");
        carol.meets(&mut alice).await;
        carol.answers(&meeting).await.refused(404, "invite_not_found");

        let mut sibling = Side::new(world, &bob, "bea").await;
        sibling.meets(&mut alice).await;
        sibling.accepts(&meeting).await;
        alice.events("event.invite_accepted").await.has(json!([{ "by": sibling.bot }]));
    });
}

#[test]
fn an_invitation_outlives_its_chat_the_intent_and_the_leave_to_write() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let mut meetings = Vec::new();
        for day in [20, 21, 22, 23] {
            meetings.push(alice.books(slot(day, "10:00", "11:00")).await);
        }
        world.clock.advance(4 * DAY);
        bob.accepts(&meetings[0]).await;
        alice.opens(&mut bob, json!({ "type": "general_chat" })).await;
        bob.accepts(&meetings[1]).await;
        alice.revokes_chat().await;
        bob.accepts(&meetings[2]).await;
        alice.closes().await;
        bob.accepts(&meetings[3]).await;
        assert_eq!(bob.diary().await.each("/status"), ["confirmed"; 4]);
    });
}

#[test]
fn an_invitation_ends_when_its_meeting_starts() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let meeting = alice.books(soon()).await;
        let held = bob.answers(&meeting).await.ok();
        world.clock.advance(30 * MINUTE);
        bob.answers(&meeting).await.refused(410, "invite_expired");
        bob.fails(&held, "invite_expired").await;

        let booking = json!({ "booking_id": meeting["booking_id"] });
        let result = with(json!({ "error": "invite_expired" }), &booking);
        assert_eq!(bob.transcript().await["actions"][1]["result"], result);
        bob.audited("action.failed").await[0]["data"].has(booking);
        assert_eq!(bob.card_for(&held).await["status"], "approved");
        assert_eq!(bob.busy().await, json!([]));
    });
}

#[test]
fn a_paused_chat_holds_up_the_answer() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let meeting = alice.books(wednesday()).await;
        let held = bob.answers(&meeting).await.ok();
        alice.stops().await;
        alice.resumes().await;
        bob.answers(&meeting).await.refused(409, "conversation_paused");
        bob.decides(&held, "approved").await.refused(409, "conversation_paused");
        alice.login.post(&alice.chat_path("/extend"), json!({})).await.ok();
        bob.carries_out(&held).await;
    });
}

#[test]
fn a_conflict_keeps_the_card_until_the_time_is_free() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.adds_entry(slot(6, "09:00", "10:01")).await;
        let held = bob.answers(&alice.books(wednesday()).await).await.ok();
        bob.fails(&held, "calendar_conflict").await;
        assert_eq!(bob.diary().await.each("/status"), ["confirmed", "invited"]);
        bob.deletes_first_entry().await;
        bob.carries_out(&held).await;
    });
}
