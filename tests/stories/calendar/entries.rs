//! Adding, listing, changing and deleting an owner's own entries.

use super::scene::*;

#[test]
fn an_entry_is_kept_in_utc_and_listed_by_its_start() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let late = alice.adds_entry(slot(7, "08:00", "09:00")).await;
        let early = json!({
            "start": "2027-01-06T18:00:00+08:00", "end": "2027-01-06T06:00:00-05:00",
            "title": "Dentist", "location": "Elm Street",
        });
        let early = alice.adds_entry(early).await;
        assert!(early["id"].str().starts_with("cal_"));
        assert_eq!(early, with(wednesday(), &json!({ "id": early["id"] })));

        world.restart().await;
        let manual = json!({
            "owner_id": alice.owner_id, "attendees": [], "source": "manual", "status": "confirmed",
            "organizer_owner": null, "booking_id": null, "created_at": at(5, "09:30"),
        });
        alice.diary().await.has(json!([
            with(with(early, &manual), &json!({ "title": "Dentist", "location": "Elm Street" })),
            with(with(late, &manual), &json!({ "title": null, "location": null })),
        ]));
    });
}

#[test]
fn an_entry_leaves_no_event_and_no_record() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let traces = async || {
            [
                alice.login.get("/v1/events").await.ok(),
                alice.login.get("/v1/audit-events").await.ok(),
            ]
        };
        let before = traces().await;
        let path = entry_path(&alice.adds_entry(wednesday()).await);
        alice.login.rest("PATCH", &path, json!({ "title": "Dentist" })).await.ok();
        alice.login.delete(&path).await.ok();
        assert_eq!(traces().await, before);
    });
}

#[test]
fn a_flawed_entry_or_change_is_refused_and_changes_nothing() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let path = entry_path(&alice.adds_entry(titled(wednesday(), "Dentist")).await);
        let before = alice.diary().await;
        for (flaw, code) in [
            (json!({ "start": "tomorrow" }), "invalid_time"),
            (json!({ "start": "2027-01-06T10:00:00" }), "invalid_time"),
            (json!({ "end": "2027-02-30T10:00:00Z" }), "invalid_time"),
            (json!({ "end": 1_799_233_200 }), "invalid_time"),
            (json!({ "end": at(6, "10:00") }), "invalid_request"),
            (json!({ "start": at(6, "12:00") }), "invalid_request"),
            (json!({ "title": 7 }), "invalid_request"),
            (json!({ "location": ["Elm Street"] }), "invalid_request"),
            (json!({ "title": "a".repeat(5000) }), "invalid_request"),
        ] {
            println!("{flaw}");
            alice.login.post(ENTRIES, with(wednesday(), &flaw)).await.refused(400, code);
            alice.login.rest("PATCH", &path, flaw).await.refused(400, code);
        }
        alice.login.post(ENTRIES, json!({})).await.refused(400, "invalid_time");
        assert_eq!(alice.diary().await, before);
    });
}

#[test]
fn a_calendar_is_closed_to_bots_and_to_other_owners() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let (path, bot) = (entry_path(&alice.adds_entry(wednesday()).await), &alice.signer.caller);
        bot.get(ENTRIES).await.refused(403, "owner_only");
        bot.post(ENTRIES, json!({ "start": "never" })).await.refused(403, "owner_only");
        for (caller, status, code) in
            [(bot, 403, "owner_only"), (&bob.login, 404, "entry_not_found")]
        {
            caller.rest("PATCH", &path, json!({ "title": "Mine" })).await.refused(status, code);
            caller.delete(&path).await.refused(status, code);
        }
        assert_eq!(bob.diary().await, json!([]));
        alice.diary().await.has(json!([{ "title": null }]));
    });
}

#[test]
fn a_change_keeps_what_it_leaves_out_and_null_clears_a_text() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let mut expected =
            with(wednesday(), &json!({ "title": "Dentist", "location": "Elm Street" }));
        let path = entry_path(&alice.adds_entry(expected.clone()).await);
        for change in [
            json!({}),
            json!({ "end": at(6, "12:00") }),
            json!({ "title": "Doctor" }),
            json!({ "location": null }),
            slot(7, "08:00", "09:00"),
        ] {
            expected = with(expected, &change);
            let changed = alice.login.rest("PATCH", &path, change).await.with_status(200);
            changed.has(expected.clone());
            assert_eq!(alice.diary().await, json!([changed]));
        }
        assert_eq!(alice.busy().await, json!([slot(7, "08:00", "09:00")]));
    });
}

#[test]
fn a_deleted_entry_is_gone_and_frees_its_time() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let path = entry_path(&alice.adds_entry(wednesday()).await);
        let kept = alice.adds_entry(soon()).await;
        alice.login.delete(&path).await.with_status(200);
        alice.login.delete(&path).await.refused(404, "entry_not_found");
        alice.login.delete(&format!("{ENTRIES}/nonsense")).await.refused(404, "entry_not_found");
        alice.diary().await.has(json!([kept]));
        assert_eq!(alice.busy().await, json!([soon()]));
    });
}

#[test]
fn a_listing_can_be_narrowed_to_what_overlaps_a_stretch() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for day in [6, 7, 8] {
            alice.adds_entry(slot(day, "10:00", "11:00")).await;
        }
        let query = format!("{ENTRIES}?from={}&to={}", at(6, "11:00"), at(8, "10:00"));
        alice.login.get(&query).await.ok()["entries"].has(json!([slot(7, "10:00", "11:00")]));
    });
}

#[test]
fn an_owner_has_a_quota_that_no_friend_can_use_up() {
    World::run_with(&[("BOTSOCIAL_CALENDAR_ENTRIES_PER_OWNER", "2")], async |world| {
        let (alice, bob) = planners(world).await;
        for day in [6, 7] {
            alice.books(slot(day, "10:00", "11:00")).await;
        }
        let first = bob.adds_entry(soon()).await;
        bob.adds_entry(soon()).await;
        let refusal = bob.login.post(ENTRIES, soon()).await.outcome.unwrap_err();
        assert_eq!(refusal["code"], "quota_exceeded");
        bob.login.delete(&entry_path(&first)).await.ok();
        bob.adds_entry(soon()).await;
    });
}
