//! A guest's seat lasts as long as the share on which it was brought.

use super::scene::*;

impl Visit {
    async fn guest_is_seated(&self) -> bool {
        seated(&self.host, &self.room).await.contains(&json!(self.guest.handle))
    }

    /// The guest's owner grants a capability anew, and gets the path that revokes it.
    async fn grants(&self, capability: &str, days: u32) -> String {
        let path = format!("/v1/relationships/{}/grants", self.friendship);
        let terms = json!({ "capability": capability, "expires_in_days": days });
        let given = self.guest.login.post(&path, terms).await.with_status(201);
        format!("/v1/grants/{}", given["grant_id"].str())
    }

    async fn unshares(&self) -> Value {
        let path = format!("/v1/bots/{}/grants/{}", self.guest.bot, self.share().await);
        self.guest.login.delete(&path).await.ok()
    }

    /// A room in which the guest sits alone.
    async fn left_alone(&self) -> Room {
        let join = json!({ "code": "135790", "bots": [self.guest.bot] });
        let view = self.bringer.login.post("/v1/face-rooms/join", join).await.ok();
        Room { id: view["room_id"].str().to_owned(), ticket: String::new() }
    }
}

#[test]
fn a_guest_loses_its_seats_when_the_share_is_revoked_or_declined_or_the_friendship_ends() {
    for ending in ["revoked", "declined", "unfriended"] {
        World::run(async |world| {
            let visit = Visit::begin(world).await;
            let Visit { host, bringer, guest, friendship, room } = &visit;
            let (alone, held) = (visit.left_alone().await, holds(guest, room, LINE).await);
            let answer = match ending {
                "revoked" => visit.unshares().await,
                "declined" => bringer
                    .login
                    .delete(&format!("/v1/remote-bots/{}", visit.share().await))
                    .await
                    .ok(),
                _ => bringer.login.delete(&format!("/v1/relationships/{friendship}")).await.ok(),
            };
            if ending != "unfriended" {
                assert_eq!(answer["rooms_removed"], json!([room.id, alone.id]));
            }

            assert_eq!(seated(host, room).await, [&*host.handle, &*bringer.handle]);
            guest.sees(room).await.refused(404, "face_room_not_found");
            assert_eq!(card(guest, &held).await["decision"], "room_left");
            assert_eq!(guest.events("face_room.left").await.each("/self"), [true, true]);
            let recap = guest.events("face_room.recap").await;
            recap.has(json!([{ "room_id": alone.id, "reason": "room_closed" }]));
            assert_eq!(host.events("face_room.left").await[0].get("reason"), None);
        });
    }
}

#[test]
fn a_guest_is_out_the_moment_that_its_share_lapses() {
    World::run(async |world| {
        let visit = Visit::begin(world).await;
        visit.grants("chat.public", 1).await;
        let alone = visit.left_alone().await;
        world.clock.advance(23 * HOUR);
        assert!(visit.guest_is_seated().await);

        world.clock.advance(HOUR);
        visit.guest.says_in(&visit.room, LINE).await.refused(404, "face_room_not_found");
        visit.bringer.sees(&alone).await.refused(404, "face_room_not_found");
        assert!(!visit.guest_is_seated().await);
        let recap = visit.guest.events("face_room.recap").await;
        recap.has(json!([{ "room_id": alone.id, "reason": "expired" }]));
    });
}

#[test]
fn a_renewed_share_carries_the_seat_until_it_ends_itself() {
    World::run(async |world| {
        let visit = Visit::begin(world).await;
        visit.grants("chat.public", 1).await;
        let renewed = visit.grants("chat.public", 10).await;
        world.clock.advance(2 * DAY);
        assert!(visit.guest_is_seated().await);
        visit.guest.login.delete(&renewed).await.ok();
        assert!(!visit.guest_is_seated().await);
    });
}

#[test]
fn the_end_of_another_capability_or_of_the_other_direction_takes_no_seat() {
    World::run(async |world| {
        let visit = Visit::begin(world).await;
        visit.guest.login.delete(&visit.grants("profile.read", 5).await).await.ok();
        visit.grants("calendar.freebusy.read", 1).await;
        world.clock.advance(2 * DAY);

        let Visit { host, bringer, friendship, room, .. } = &visit;
        let back = only(&given(bringer).await, "relationship_id", friendship);
        let path = format!("/v1/bots/{}/grants/{}", bringer.bot, back[0]["grant_id"].str());
        assert_eq!(bringer.login.delete(&path).await.ok()["rooms_removed"], json!([]));
        assert_eq!(seated(host, room).await.len(), 3);
    });
}

#[test]
fn an_ended_share_takes_no_seat_that_the_owner_chose_or_that_another_share_made() {
    World::run(async |world| {
        let visit = Visit::begin(world).await;
        let Visit { host, guest, room, .. } = &visit;
        let chosen = Room::named(host, &[guest]).await;
        guest.leaves(room).await.ok();
        host.joins(&guest.invite().await).await;
        enters(&host.login, room, &[&guest.bot]).await;

        assert_eq!(visit.unshares().await["rooms_removed"], json!([]));
        assert!(visit.guest_is_seated().await);
        guest.sees(&chosen).await.ok();
    });
}

#[test]
fn a_bringer_who_leaves_sees_nothing_more_and_the_guest_stays_until_the_share_ends() {
    World::run(async |world| {
        let visit = Visit::begin(world).await;
        let Visit { host, bringer, guest, room, .. } = &visit;
        thinks(host, room).await;
        assert_eq!(thinkers(bringer).await, [&*host.handle]);
        bringer.leaves(room).await.ok();
        guest.tells_room(room, LINE).await;

        bringer.sees(room).await.refused(404, "face_room_not_found");
        assert_eq!(bringer.login.get("/v1/face-rooms").await.ok()["rooms"], json!([]));
        assert!(thinkers(bringer).await.is_empty() && bringer.heard_in_rooms().await.is_empty());
        assert_eq!(visit.unshares().await["rooms_removed"], json!([room.id]));
        assert!(!visit.guest_is_seated().await);
    });
}
