//! A Bot that goes round in circles is refused, and the room goes on.

use super::scene::*;

#[test]
fn a_loop_is_a_repeat_of_one_of_the_last_three_own_lines_or_a_fourth_pleasantry() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for (earlier, last, loops) in [
            (&["See you at ten"][..], " SEE you, at ten!", true),
            (&["十点见"], "十点见。", true),
            (&["See you at ten", "Where?", "Court 3"], "See you at ten", true),
            (&["See you at ten", "Where?", "Court 3", "Why?"], "See you at ten", false),
            (&["See you at ten"], "See you at two", false),
            (&["Hello", "Thanks"], "Bye", false),
            (&["Hello", "Thanks", "OK"], "Bye", true),
            (&["Hello", "Thanks", "Court 3", "OK"], "Bye", false),
        ] {
            let room = Room::named(&alice, &[]).await;
            for text in earlier {
                holds(&alice, &room, text).await;
            }
            let answer = alice.says_in(&room, last).await;
            assert_eq!(answer.status, Some(if loops { 409 } else { 202 }), "{earlier:?}");
        }
    });
}

#[test]
fn a_loop_stops_one_line_of_one_seat_and_leaves_nothing_behind() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        alice.tells_room(&room, LINE).await;
        let before = inbox(&bob).await;
        alice.says_in(&room, LINE).await.refused(409, "loop_detected");
        assert_eq!((alice.cards().await, inbox(&bob).await), (json!([]), before));

        bob.tells_room(&room, LINE).await;
        alice.tells_room(&room, "Or Sunday?").await;
        alice.tells_room(&Room::named(&alice, &[]).await, LINE).await;
        assert_eq!(read_in(&bob, &room).await, [LINE, LINE, "Or Sunday?"]);
    });
}

#[test]
fn a_repeat_is_remembered_for_five_minutes_through_a_restart_and_a_rejoin() {
    World::run(async |world| {
        let (_, bob, room) = pair(world).await;
        bob.tells_room(&room, LINE).await;
        bob.leaves(&room).await.ok();
        room.admits(&bob).await.ok();
        world.clock.advance(299 * SECOND);
        world.restart().await;
        bob.says_in(&room, LINE).await.refused(409, "loop_detected");
        world.clock.advance(2 * SECOND);
        holds(&bob, &room, LINE).await;
    });
}

#[test]
fn a_line_that_the_owner_typed_is_never_a_loop() {
    World::run(async |world| {
        let (alice, _, room) = pair(world).await;
        for _ in 0..5 {
            let typed = json!({ "text": "Thanks", "typed_by_owner": true });
            alice.login.post(&room.path("/messages"), typed).await.with_status(202);
        }
        alice.says_in(&room, "Thanks").await.refused(409, "loop_detected");
    });
}
