//! A face room from the first digits to the last leave.

use super::{
    client::FlyBot,
    seat::{CODE, Seat, rooms, strangers},
    wire::Body,
};
use crate::kit::*;

async fn remove_member(Seat { flybot, member, .. }: &Seat<'_>) {
    flybot.ok("remove_home_member", json!({ "home": flybot.home.id, "member": member.id })).await;
}

#[test]
fn two_homes_type_the_same_digits_talk_and_part() {
    World::run(async |world| {
        let (ada, ben) = strangers(world).await;
        let (scout, began) = (Seat::take(&ada, "Scout").await, world.now());
        let (room_id, handle) = (scout.room_id(), &scout.member.handle);
        scout.view().has(json!({
            "status": "candidate", "created_at": began, "expires_at": began + MINUTE * 10,
            "started_at": null, "closed_at": null, "created_by_me": true,
            "lead_bot_handle": null, "effective_lead_bot_handle": handle,
        }));
        let look = json!({ "bot_id": scout.member.id, "avatar": "🦊", "color": "#112233" });
        ada.ok("update_bot_profile", look).await;

        let chef = Seat::take(&ben, "Chef").await;
        let joined =
            json!({ "handle": chef.member.handle, "display_name": "Chef", "owner_name": "Ben" });
        scout.poll().await["events"].has(json!([{ "type": "member.joined", "member": joined }]));
        rooms(&ben)
            .await
            .has(json!([{ "room_id": room_id, "my_bots": [{ "handle": chef.member.handle }] }]));

        scout.act("PUT", "/roles", Some(json!({ "roles": { handle: "Finds places" } }))).await;
        world.clock.advance(MINUTE);
        scout.act("POST", "/start", Some(json!({}))).await;
        let view = chef.poll().await;
        view.has(json!({
            "room_id": room_id, "status": "open", "created_by_me": false,
            "created_at": began, "started_at": world.now(), "expires_at": null,
            "members": [
                {
                    "bot_id": scout.member.id, "handle": handle, "display_name": "Scout", "owner_name": "Ada",
                    "label": "Scout · Ada", "role": "Finds places",
                    "avatar": "🦊", "avatar_kind": "emoji", "color": "#112233", "avatar_updated_at": began,
                },
                { "bot_id": chef.member.id, "role": null, "avatar": null },
            ],
            "events": [{ "type": "room.role_changed" }, { "type": "room.started", "reason": "start" }],
        }));
        assert!(!view["events"][0]["text"].str().is_empty(), "FlyBot shows this as a notice");

        scout.tell("Lunch at noon? 🍜").await;
        chef.tell("我来做饭").await;
        for seat in [&scout, &chef] {
            seat.poll().await;
            assert_eq!(seat.lines(), ["Lunch at noon? 🍜", "我来做饭"]);
            assert_eq!(seat.poll().await["events"], json!([]));
        }

        chef.leave().await.unwrap();
        remove_member(&chef).await;
        scout.poll().await.has(json!({
            "members": [{ "handle": handle }], "events": [{ "type": "member.left", "member": joined }],
        }));
        scout.leave().await.unwrap().has(json!({ "room_id": room_id, "status": "closed" }));
        remove_member(&scout).await;
        for flybot in [&ada, &ben] {
            assert_eq!((rooms(flybot).await, flybot.roster().await), (json!([]), json!([])));
        }
    });
}

#[test]
fn a_candidate_that_nobody_joined_is_left_and_its_member_comes_back_for_the_next() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        let first = Seat::take(&ada, "Scout").await;
        world.clock.advance(MINUTE * 2);
        first.call("POST", "/leave", None).await.unwrap();
        assert_eq!(first.leave().await.unwrap_err().code, "face_room_not_found");
        remove_member(&first).await;

        let second = Seat::take(&ada, "Scout").await;
        assert_ne!(second.room_id(), first.room_id());
        second
            .poll()
            .await
            .has(json!({ "status": "candidate", "members": [{ "bot_id": second.member.id }] }));
    });
}

#[test]
fn a_room_that_nobody_starts_opens_by_itself() {
    World::run(async |world| {
        let (ada, ben) = strangers(world).await;
        let (_scout, chef) = (Seat::take(&ada, "Scout").await, Seat::take(&ben, "Chef").await);
        world.clock.advance(MINUTE * 10);
        let opened = json!([{ "type": "room.started", "reason": "expired" }]);
        chef.poll().await.has(json!({ "status": "open", "events": opened }));
    });
}

#[test]
fn the_view_that_answers_a_call_skips_no_line_that_came_since_the_last_poll() {
    World::run(async |world| {
        let (ada, ben) = strangers(world).await;
        let (scout, chef) = (Seat::take(&ada, "Scout").await, Seat::take(&ben, "Chef").await);
        let handle = &scout.member.handle;
        for (method, rest, body) in [
            ("POST", "/start", None),
            ("POST", "/lead", Some(json!({ "bot": handle }))),
            ("PUT", "/roles", Some(json!({ "roles": { handle: null } }))),
        ] {
            let line = format!("Just before {rest}");
            chef.tell(&line).await;
            scout.act(method, rest, body).await;
            scout.poll().await;
            assert_eq!(scout.lines().last(), Some(&line));
        }
    });
}

#[test]
fn the_creator_picks_a_lead_and_takes_the_pick_back() {
    World::run(async |world| {
        let (ada, ben) = strangers(world).await;
        let (scout, chef) = (Seat::take(&ada, "Scout").await, Seat::take(&ben, "Chef").await);
        let (own, other) = (&scout.member.handle, &chef.member.handle);
        for (pick, effective, reason, lead) in [
            (json!(other), other, "set", json!({ "handle": other })),
            (json!(null), own, "cleared", json!(null)),
        ] {
            scout.act("POST", "/lead", Some(json!({ "bot": pick }))).await;
            chef.poll().await.has(json!({
                "lead_bot_handle": pick, "effective_lead_bot_handle": effective,
                "events": [{ "type": "room.lead_changed", "reason": reason, "lead": lead }],
            }));
        }
        for (seat, pick, code) in
            [(&chef, other, "not_room_creator"), (&scout, &ben.home.handle, "bot_not_in_room")]
        {
            let refusal = seat.call("POST", "/lead", Some(json!({ "bot": pick }))).await;
            assert_eq!(refusal.unwrap_err().code, code);
        }
    });
}

#[test]
fn a_room_that_its_lead_closed_or_removed_it_from_leaves_the_list() {
    for action in ["/remove", "/close"] {
        World::run(async |world| {
            let (ada, ben) = strangers(world).await;
            let (scout, chef) = (Seat::take(&ada, "Scout").await, Seat::take(&ben, "Chef").await);
            ben.poll(&chef.member).await;
            let path = format!("/v1/face-rooms/{}{action}", scout.room_id().str());
            ada.owner(world).await.post(&path, json!({ "bot": chef.member.id })).await.ok();

            let kinds = ben.poll(&chef.member).await.each("/event_type");
            assert!(kinds.iter().any(|kind| kind.str().starts_with("face_room.")), "{kinds:?}");
            assert_eq!(rooms(&ben).await, json!([]));
            assert_eq!(chef.leave().await.unwrap_err().code, "face_room_not_found");
        });
    }
}

#[test]
fn a_refused_join_has_a_code_that_flybot_knows_and_says_how_long_to_wait() {
    let tight = [
        ("BOTSOCIAL_FACE_ROOM_MAX_MEMBERS", "1"),
        ("BOTSOCIAL_FACE_ROOM_CREATES_PER_ACCOUNT", "1"),
        ("BOTSOCIAL_FACE_ROOM_FAILS_BEFORE_LOCKOUT", "1"),
    ];
    World::run_with(&tight, async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        let scout = Seat::take(&ada, "Scout").await;
        let (seated, other) = (&scout.member, ada.add_member("Chef").await);
        let join = async |code: &str, handle: &str| {
            let body = json!({ "code": code, "bots": [handle] }).to_string();
            let request = "POST /v1/face-rooms/join";
            ada.wire.exchange(request, "application/json", Body::Chunked(&body)).await.1["error"]
                .take()
        };
        remove_member(&scout).await;
        join(CODE, &seated.handle).await.has(json!({ "code": "bot_revoked" }));
        let spent =
            json!({ "code": "rate_limited", "retry_after": 3600, "scope": "account_create" });
        join("135790", &other.handle).await.has(spent);

        Seat::take(&FlyBot::onboard(world, "Ben").await, "Cook").await;
        join(CODE, &other.handle).await.has(json!({ "code": "room_full" }));
        join("12345", &other.handle).await.has(json!({ "code": "invalid_code" }));
        join(CODE, &other.handle).await.has(json!({ "code": "locked_out", "retry_after": 900 }));
    });
}
