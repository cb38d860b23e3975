//! A view stays small however large the room.

use futures_util::future::join_all;

use super::scene::*;

const IMAGE: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

/// The body of a join that seats `size` new Bots of `owner` in `room`.
async fn troupe(owner: &Person, size: usize, room: &Room) -> Value {
    let bots = (0..size)
        .map(async |number| another_bot(owner, &format!("{}{number}", owner.handle)).await.bot);
    json!({ "ticket": room.ticket, "bots": join_all(bots).await, "members": "none" })
}

#[test]
fn above_sixty_four_seats_a_view_has_no_images() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        restyles(&alice, json!({ "avatar": IMAGE })).await;
        restyles(&carol, json!({ "avatar": "🦉" })).await;
        let room = Room::named(&alice, &[&carol]).await;
        bob.login.post(JOIN_INVITE, troupe(&bob, 62, &room).await).await.ok();
        let avatars = async |route| {
            let view = carol.login.get(&room.path(route)).await.ok();
            view["members"].each("/avatar")[..2].to_vec()
        };
        assert_eq!(avatars("").await, [IMAGE, "🦉"]);

        assert_eq!(room.admits(&bob).await.ok()["members"][0]["avatar"], Value::Null);
        for route in ["", "/members"] {
            assert_eq!(avatars(route).await, [Value::Null, json!("🦉")]);
        }
    });
}

#[test]
fn a_view_lists_two_hundred_members_with_the_caller_and_the_lead_among_them() {
    World::run(async |world| {
        let [alice, bob, carol, dave, erin] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        for owner in [&alice, &bob, &carol] {
            owner.login.post(JOIN_INVITE, troupe(owner, 67, &room).await).await.ok();
        }
        for person in [&dave, &erin] {
            room.admits(person).await.ok();
        }
        picks(&alice, &room, &dave).await;

        let first = erin.login.get(&room.path("/members")).await.ok();
        let rest = room.path(&format!("/members?after={}", first["next_after"]));
        let rest = erin.login.get(&rest).await.ok();
        assert_eq!((handles(&first).len(), handles(&rest).len()), (200, 4));
        let view = erin.sees(&room).await.ok();
        view.has(json!({ "member_count": 204, "effective_lead_bot_handle": "@dave.bot" }));
        assert_eq!(handles(&view), [&handles(&first)[..198], &handles(&rest)[2..]].concat());
    });
}

#[test]
fn a_view_carries_five_hundred_events_and_its_cursor_skips_none() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        let join = troupe(&bob, 70, &room).await;
        for _ in 0..4 {
            bob.login.post(JOIN_INVITE, join.clone()).await.ok();
            bob.leaves(&room).await.ok();
        }
        let after = async |cursor: &Value| {
            alice.login.get(&room.path(&format!("?after={cursor}"))).await.ok()
        };
        let first = alice.sees(&room).await.ok();
        first
            .has(json!({ "has_more": true, "event_cursor": first["events"][499]["event_cursor"] }));
        let rest = after(&first["event_cursor"]).await;
        assert_eq!((first["events"].list().len(), rest["events"].list().len()), (500, 61));
        assert_eq!(rest["has_more"], false);

        let cursors = [&first, &rest].map(|view| view["events"].each("/event_cursor")).concat();
        assert!(cursors.is_sorted_by(|earlier, later| earlier.as_u64() < later.as_u64()));
        let exact = after(&cursors[60]).await;
        assert_eq!(exact["events"].each("/event_cursor"), cursors[61..]);
        assert_eq!(exact["has_more"], false);
    });
}
