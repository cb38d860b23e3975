//! Entering by six digits.

use super::scene::*;

#[test]
fn the_first_to_type_a_code_makes_a_candidate_and_the_next_joins_it() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let made = types(&alice.login, CODE).via(CAFE).ok().await;
        assert!(made["room_id"].str().starts_with("frm_"));
        made.has(json!({
            "status": "candidate", "created_at": START, "expires_at": IN_TEN_MINUTES,
            "started_at": null, "closed_at": null, "name": null, "note": null,
            "created_by": { "owner_name": "alice" }, "created_by_me": true,
            "lead_bot_handle": null, "effective_lead_bot_handle": "@alice.bot",
            "member_count": 1, "max_members": 8, "has_more": false,
        }));

        world.clock.advance(MINUTE);
        let joined = types(&bob.login, CODE).via(HOME).ok().await;
        joined.has(json!({
            "room_id": made["room_id"], "expires_at": IN_TEN_MINUTES, "created_by_me": false,
            "members": [{ "bot_id": alice.bot }, { "bot_id": bob.bot }],
            "events": [{
                "type": "member.joined", "actor_bot": bob.bot, "created_at": IN_A_MINUTE,
                "event_cursor": joined["event_cursor"],
            }],
        }));
        let created = alice.audited("face_room.created").await;
        created.has(json!([{ "data": { "bots": [alice.bot], "ip": CAFE } }]));
        for (reader, unseen) in [(&alice, HOME), (&bob, CAFE), (&alice, "\"246810\"")] {
            let audit = reader.login.get("/v1/audit-events").await.ok();
            assert!(!audit.to_string().contains(unseen), "{unseen}");
        }
    });
}

#[test]
fn a_code_is_six_ascii_digits_as_a_text_or_a_number() {
    run_freely(async |world| {
        let [alice] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        for code in [json!(" 246810\n"), json!(246_810)] {
            let view = alice.login.post(JOIN, json!({ "code": code })).await.with_status(200);
            assert_eq!(view["room_id"], room.id);
        }
        let bad = json!([
            null,
            "",
            "24681",
            "2468100",
            "246 810",
            "24681a",
            "２４６８１０",
            "-24681",
            24_681,
            246.81,
            true,
            {},
        ]);
        for code in bad.list() {
            alice.login.post(JOIN, json!({ "code": code })).await.refused(400, "invalid_code");
        }
        alice.login.request("POST", JOIN).refused(400, "invalid_code").await;
        assert_ne!(types(&alice.login, "000000").ok().await["room_id"], room.id);
    });
}

#[test]
fn typing_the_code_again_changes_nothing_even_in_a_full_room() {
    run_limited(&[("MAX_MEMBERS", 2)], async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        let before = (bob.sees(&room).await.ok(), bob.audited("face_room.joined").await);
        let after = (types(&bob.login, CODE).ok().await, bob.audited("face_room.joined").await);
        assert_eq!(after, before);
    });
}

#[test]
fn a_party_that_does_not_fit_is_refused_whole_and_learns_nothing() {
    run_limited(&[("MAX_MEMBERS", 2)], async |world| {
        let [alice, bob] = people(world).await;
        let (ben, bea) = (another_bot(&bob, "ben").await, another_bot(&bob, "bea").await);
        brings(&bob, &[&bob, &ben, &bea]).refused(409, "room_full").await;
        let made = types(&alice.login, CODE).ok().await;
        assert_eq!(made["created_by_me"], true);

        let refusal = brings(&bob, &[&bob, &ben]).refused(409, "room_full").await.to_string();
        assert!(!refusal.contains("frm_") && !refusal.contains("alice"), "{refusal}");
        assert_eq!(alice.sees(&room_in(&made)).await.ok(), made);
        rooms_of(&bob.login).await.has(json!([]));
        bob.audited("face_room.joined").await.has(json!([]));
        assert_eq!(handles(&brings(&bob, &[&ben]).ok().await), ["@alice.bot", "@ben"]);
    });
}

#[test]
fn only_the_new_bots_of_a_party_are_counted_and_audited() {
    run_limited(&[("MAX_MEMBERS", 2)], async |world| {
        let [alice] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        Room::by_code(CODE, &[&alice]).await;
        assert_eq!(handles(&brings(&alice, &[&ada, &alice]).ok().await), ["@alice.bot", "@ada"]);
        let joins = alice.audited("face_room.joined").await.each("/data");
        assert_eq!(joins.len(), 2);
        assert!(joins.contains(&json!({ "bots": [ada.bot] })), "{joins:?}");
    });
}

#[test]
fn a_block_bars_a_join_only_when_the_creator_made_it() {
    World::run(async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        blocks(&alice, &bob).await;
        blocks(&carol, &dave).await;
        blocks(&dave, &alice).await;
        let room = Room::by_code(CODE, &[&alice, &carol, &dave]).await;
        let ticket = mints(&alice, &room, json!({})).await;

        brings(&bob, &[&another_bot(&bob, "ben").await]).refused(409, "code_void").await;
        let forged = shows(&bob.login, FORGED).refused(404, "invite_not_found").await;
        assert_eq!(shows(&bob.login, &ticket).refused(404, "invite_not_found").await, forged);
        carol.joins(&bob.invite().await).await;
        brings(&carol, &[&bob]).refused(409, "code_void").await;
    });
}

#[test]
fn a_blocked_owner_cannot_look_in_by_naming_a_friend_who_is_seated() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        blocks(&alice, &bob).await;
        bob.joins(&carol.invite().await).await;
        Room::by_code(CODE, &[&alice, &carol]).await;
        brings(&bob, &[&carol]).refused(409, "code_void").await;
    });
}

#[test]
fn the_digits_of_a_closed_room_make_an_unrelated_one() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let first = Room::by_code(CODE, &[&alice]).await;
        notes(&alice.login, &first, "Ours").ok().await;
        alice.leaves(&first).await.ok();
        let second = types(&bob.login, CODE).ok().await;
        assert_ne!(second["room_id"], first.id);
        second.has(json!({ "created_by_me": true, "note": null, "events": [{}] }));
    });
}

#[test]
fn a_bot_sits_in_only_so_many_rooms() {
    World::run_with(&[("BOTSOCIAL_ROOMS_PER_BOT", "1")], async |world| {
        let [alice, bob] = people(world).await;
        let (first, second) = (Room::by_code(CODE, &[&bob]).await, Room::named(&alice, &[]).await);
        types(&bob.login, "111111").refused(409, "quota_exceeded").await;
        second.admits(&bob).await.refused(409, "quota_exceeded");
        bob.leaves(&first).await.ok();
        second.admits(&bob).await.ok();
    });
}
