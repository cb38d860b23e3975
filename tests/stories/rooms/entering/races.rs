//! Calls that arrive together.

use futures_util::future::{join, join_all};

use super::scene::*;

#[test]
fn joins_that_race_on_one_code_make_one_room_and_never_overfill_it() {
    run_limited(&[("MAX_MEMBERS", 5)], async |world| {
        let crowd = people::<8>(world).await;
        // Each has an address of their own, so that no shared budget puts them in line.
        let joins = crowd.iter().zip(1..).map(|(person, host)| {
            types(&person.login, CODE).via(&format!("192.0.2.{host}")).verdict()
        });
        assert_eq!(tally(&join_all(joins).await, ["ok", "room_full"]), [5, 3]);
        let lists = join_all(crowd.iter().map(|person| rooms_of(&person.login))).await;
        let rooms: Vec<_> = lists.iter().flat_map(Json::list).collect();
        assert_eq!(rooms.len(), 5);
        for room in &rooms {
            room.has(json!({ "room_id": rooms[0]["room_id"], "member_count": 5 }));
        }
    });
}

#[test]
fn a_race_gets_no_more_uses_out_of_a_ticket_and_no_second_seat() {
    World::run(async |world| {
        let [alice, bob, crowd @ ..] = people::<8>(world).await;
        let room = Room::named(&alice, &[]).await;
        let ticket = mints(&alice, &room, json!({ "max_uses": 2 })).await;
        let joins = crowd.iter().map(|person| shows(&person.login, &ticket).verdict());
        assert_eq!(tally(&join_all(joins).await, ["ok", "expired"]), [2, 4]);
        let joins = (0..6).map(|_| shows(&bob.login, &room.ticket).verdict());
        assert_eq!(tally(&join_all(joins).await, ["ok", "already_member"]), [1, 5]);
        assert_eq!(handles(&alice.sees(&room).await.ok()).len(), 4);
    });
}

#[test]
fn nobody_enters_after_a_revoke_has_answered() {
    World::run(async |world| {
        let [alice, first, crowd @ ..] = people::<8>(world).await;
        let room = Room::named(&alice, &[]).await;
        let revoke = async {
            revokes(&alice, &room, &room.ticket).await;
            alice.sees(&room).await.ok()
        };
        room.admits(&first).await.ok();
        let joins =
            join_all(crowd.iter().map(|person| shows(&person.login, &room.ticket).verdict()));
        let (verdicts, at_the_revoke) = join(joins, revoke).await;

        let [admitted, refused] = tally(&verdicts, ["ok", "revoked"]);
        assert_eq!((admitted + refused, handles(&at_the_revoke).len()), (6, 2 + admitted));
        assert_eq!(alice.sees(&room).await.ok(), at_the_revoke);
    });
}

#[test]
fn a_room_opens_once_and_closes_once_however_many_calls_race() {
    World::run(async |world| {
        let crowd = people::<6>(world).await;
        let room = Room::by_code(CODE, &crowd.each_ref()).await;
        let all = async |route| {
            join_all(crowd.iter().map(|person| posts(&person.login, &room, route, &json!({})).ok()))
                .await
        };
        for view in all("/start").await {
            assert_eq!(logged(&view, "room.started").list().len(), 1);
        }
        let departures = all("/leave").await;
        assert_eq!(departures.iter().filter(|answer| answer["status"] == "closed").count(), 1);
        for person in &crowd {
            person.events("face_room.recap").await.has(json!([{ "room_id": room.id }]));
        }
    });
}
