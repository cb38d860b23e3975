//! What changes when a room has more than 64 seats.

use futures_util::future::join_all;

use super::scene::*;

/// Seats `count` new Bots of `owner`.
async fn fills(owner: &Person, room: &Room, count: u32) -> Vec<Person> {
    let handles: Vec<_> = (0..count).map(|number| format!("extra{number}")).collect();
    let extras = join_all(handles.iter().map(|handle| another_bot(owner, handle))).await;
    enters(&owner.login, room, &extras.iter().map(|extra| &*extra.bot).collect::<Vec<_>>()).await;
    extras
}

#[test]
fn above_64_seats_joins_and_leaves_stay_in_the_log_and_out_of_inboxes() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let carol = world.person("carol").await;
        let extras = fills(&alice, &room, 62).await;
        room.admits(&carol).await.ok();
        alice.tells_room(&room, LINE).await;
        assert_eq!(carol.heard_in_rooms().await, [LINE]);
        carol.leaves(&room).await.ok();
        alice.login.post(&room.path("/leave"), json!({ "bot": extras[0].bot })).await.ok();

        assert_eq!(logged(&bob, &room, "member.joined").await.list().len(), 64);
        assert_eq!(bob.events("face_room.joined").await.list().len(), 63);
        assert_eq!(
            logged(&bob, &room, "member.left").await.each("/actor_bot"),
            [&*carol.bot, &*extras[0].bot]
        );
        assert_eq!(bob.events("face_room.left").await.each("/member/bot_id"), [&*extras[0].bot]);
        assert_eq!(carol.events("face_room.left").await.each("/self"), [true]);
    });
}

#[test]
fn above_64_seats_the_lists_name_only_room_mates_with_a_thread_and_everyone_is_in_reach() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let carol = world.person("carol").await;
        fills(&alice, &room, 62).await;
        assert_eq!((given(&bob).await.list().len(), remote(&bob).await.list().len()), (63, 63));
        let id = room_grant(&bob, &alice).await;
        room.admits(&carol).await.ok();

        // A thread that holds only a draft does not exist for its recipient.
        sends_flagged(&carol, &bob, &room.id).await;
        assert_eq!((given(&bob).await, remote(&bob).await), (json!([]), json!([])));
        sends(&alice, &bob, &room.id).await;
        assert_eq!(given(&bob).await.each("/grant_id"), [&*id]);
        assert_eq!(remote(&bob).await.each("/bot_id"), [&*alice.bot]);
        revokes(&bob, &alice).await;
        assert_eq!(both_ways(&alice, &bob, &room.id).await, [false, true]);
    });
}

#[test]
fn presence_in_a_crowd_is_capped() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let extras = fills(&alice, &room, 70).await;
        join_all(extras.iter().map(|extra| thinks(extra, &room))).await;
        assert_eq!(thinkers(&bob).await.len(), 64);
    });
}
