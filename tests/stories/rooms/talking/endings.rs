//! What goes with a seat when it ends, and what an emergency stop leaves.

use super::scene::*;

/// Asserts that the card of `held` was cancelled for `reason`, and can no longer be approved.
async fn was_cancelled(owner: &Person, held: &Value, reason: &str) {
    card(owner, held).await.has(json!({
        "status": "cancelled", "decision": reason, "face_room": { "status": "cancelled" },
    }));
    owner.decides(held, "approved").await.refused(409, "invalid_state");
}

#[test]
fn a_leave_cancels_that_bots_cards_in_that_room_and_no_others() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let (sibling, other) = (another_bot(&bob, "bea").await, Room::named(&alice, &[&bob]).await);
        room.admits(&sibling).await.ok();
        let held = holds(&bob, &room, LINE).await;
        let kept = [holds(&sibling, &room, LINE).await, holds(&bob, &other, LINE).await];
        bob.login.post(&room.path("/leave"), json!({ "bot": bob.bot })).await.ok();

        bob.events("approval.decided").await.has(json!([{
            "approval_id": held["approval_id"], "message_id": held["message_id"], "room_id": room.id,
            "kind": "face_room_message", "decision": "cancelled", "reason": "room_left",
        }]));
        bob.audited("approval.cancelled").await.has(json!([{ "subject": held["approval_id"] }]));
        bob.says_in(&room, "Still here?").await.refused(404, "face_room_not_found");
        room.admits(&bob).await.ok();
        was_cancelled(&bob, &held, "room_left").await;
        for held in kept {
            bob.decides(&held, "approved").await.ok();
        }
    });
}

#[test]
fn the_last_leavers_lines_are_cancelled_once_as_the_room_closes() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let held = holds(&alice, &room, LINE).await;
        bob.leaves(&room).await.ok();
        alice.leaves(&room).await.ok();

        was_cancelled(&alice, &held, "room_closed").await;
        alice.events("approval.decided").await.has(json!([{ "reason": "room_closed" }]));
        alice.events("face_room.recap").await.has(json!([{ "decisions": { "cancelled": 1 } }]));
        alice.says_in(&room, "Anyone?").await.refused(404, "face_room_not_found");
    });
}

#[test]
fn a_leads_exit_is_told_as_the_leave_then_the_lead_and_the_cards_in_order() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        picks_lead(&alice, &room, &bob).await;
        holds(&bob, &room, LINE).await;
        let (seen, queued) = (carol.sees(&room).await.ok(), inbox(&bob).await.list().len());
        bob.leaves(&room).await.ok();
        alice.leaves(&room).await.ok();

        let since = room.path(&format!("?after={}", seen["event_cursor"]));
        let lead = |reason, actor: Option<&str>, effective: &Person| {
            json!({
                "type": "room.lead_changed", "reason": reason, "actor_bot": actor, "lead": null,
                "lead_bot_handle": null, "effective_lead_bot_handle": effective.handle,
            })
        };
        carol.login.get(&since).await.ok()["events"].has(json!([
            { "type": "member.left", "actor_bot": bob.bot },
            lead("lead_left", Some(&bob.bot), &alice),
            { "type": "member.left", "actor_bot": alice.bot },
            lead("handover", None, &carol),
        ]));
        assert_eq!(
            inbox(&bob).await.each("/event_type")[queued..],
            ["face_room.left", "approval.decided"]
        );
    });
}

#[test]
fn an_emergency_stop_keeps_the_seat_and_cancels_that_bots_cards() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let (held, others) = (holds(&bob, &room, LINE).await, holds(&alice, &room, "Golf?").await);
        stops(&bob).await;
        was_cancelled(&bob, &held, "emergency_stop").await;
        bob.says_in(&room, "Chess?").await.refused(403, "bot_frozen");
        assert_eq!(seated(&alice, &room).await, [&*alice.handle, &*bob.handle]);
        alice.decides(&others, "approved").await.ok();

        resumes(&bob).await;
        bob.events("approval.decided")
            .await
            .has(json!([{ "reason": "emergency_stop", "room_id": room.id }]));
        bob.tells_room(&room, "Chess?").await;
        assert_eq!(read_in(&bob, &room).await, ["Golf?", "Chess?"]);
    });
}

#[test]
fn a_removed_home_member_leaves_every_room_and_its_cards_go_without_an_event() {
    World::run(async |world| {
        let (alice, home) = (world.person("alice").await, world.flybot("bob").await);
        let scout = member(&home, "scout").await;
        let (shared, own) = (Room::named(&alice, &[&scout]).await, Room::named(&scout, &[]).await);
        let held = [holds(&scout, &shared, LINE).await, holds(&scout, &own, LINE).await];
        removes_member(&home, &scout).await;

        assert_eq!(seated(&alice, &shared).await, [&*alice.handle]);
        assert_eq!(given(&alice).await, json!([]));
        member(&home, "scout").await;
        assert_eq!(home.login.get("/v1/face-rooms").await.ok()["rooms"], json!([]));
        for held in &held {
            was_cancelled(&home, held, "member_revoked").await;
        }
        assert_eq!(scout.events("approval.decided").await, json!([]));
        scout
            .events("face_room.recap")
            .await
            .has(json!([{ "room_id": own.id, "reason": "room_closed" }]));
    });
}

#[test]
fn a_deleted_account_takes_its_seats_and_its_lines_with_it() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        alice.tells_room(&room, LINE).await;
        bob.tells_room(&room, "Gladly").await;
        holds(&alice, &room, "Never sent").await;
        deletes_account(&alice).await;

        let view = bob.sees(&room).await.ok();
        view.has(
            json!({ "members": [{ "bot_id": bob.bot }], "effective_lead_bot_handle": bob.handle }),
        );
        assert_eq!(read_in(&bob, &room).await, ["Gladly"]);
        assert_eq!(bob.heard_in_rooms().await, ["Gladly"]);
        assert_eq!(bob.events("face_room.left").await.each("/member/bot_id"), [&*alice.bot]);
        assert_eq!(given(&bob).await, json!([]));
        bob.leaves(&room).await.ok();
        let recap = bob.events("face_room.recap").await;
        assert_eq!(recap[0]["members"].each("/owner_name"), ["Deleted account", "bob"]);
    });
}

#[test]
fn a_deleted_account_leaves_no_name_in_the_log_of_a_room_that_it_led() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        picks_lead(&alice, &room, &bob).await;
        deletes_account(&bob).await;
        let log = alice.sees(&room).await.ok()["events"].to_string();
        assert!(!log.contains(r#""owner_name":"bob""#), "{log}");
    });
}
