//! Two people at a table.

use crate::kit::*;

#[test]
fn two_people_type_the_same_digits_talk_and_part() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::by_code("246810", &[&alice, &bob]).await;
        let mut stream = bob.login.stream("types=face_room.message,face_room.recap").await;

        let held = alice.says_in(&room, "Tennis on Saturday?").await.with_status(202);
        held.has(json!({ "status": "pending_approval", "hold_reason": "face_room_auto_send_off" }));
        assert!(bob.heard_in_rooms().await.is_empty());
        alice.decides(&held, "approved").await.ok();
        stream.event().await.has(json!({ "untrusted_content": { "text": "Tennis on Saturday?" } }));
        let seen = bob.sees(&room).await.ok();
        assert_eq!(seen["events"].each("/type"), ["member.joined", "room.message"]);

        alice.leaves(&room).await.ok().has(json!({ "status": "candidate" }));
        bob.leaves(&room).await.ok().has(json!({ "status": "closed", "left": [bob.handle] }));
        stream.event().await.has(json!({ "room_id": room.id, "reason": "room_left" }));
        assert_eq!(bob.audited("face_room.message_delivered").await.list().len(), 1);
    });
}

#[test]
fn a_named_room_is_entered_by_its_ticket() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::named(&alice, &[&bob]).await;
        bob.auto_approves_rooms().await;

        bob.tells_room(&room, "Who plays white?").await.has(json!({ "status": "delivered" }));
        assert_eq!(alice.heard_in_rooms().await, ["Who plays white?"]);
    });
}
