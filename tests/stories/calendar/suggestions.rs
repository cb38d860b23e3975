//! The times that free/busy suggests.

use super::scene::*;

/// The start of each suggestion, without its year.
fn starts(answer: Answer) -> Vec<String> {
    let starts = answer.ok()["common_free_suggestions"].each("/start");
    starts.iter().map(|start| start.str()["2027-".len()..].to_owned()).collect()
}

/// These times of one day at one offset, as [`starts`] gives them.
fn on(day: &str, times: &[&str], offset: &str) -> Vec<String> {
    times.iter().map(|time| format!("{day}T{time}:00{offset}")).collect()
}

#[test]
fn they_are_the_first_five_half_hours_that_have_not_begun() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let ask = async || alice.asks(json!({ "window": days(4, 8) })).await;
        let first = span("2027-01-05T09:30:00+00:00", "2027-01-05T10:00:00+00:00");
        assert_eq!(ask().await.ok()["common_free_suggestions"][0], first);
        world.clock.advance(SECOND);
        let times = ["10:00", "10:30", "11:00", "11:30", "12:00"];
        assert_eq!(starts(ask().await), on("01-05", &times, "+00:00"));
    });
}

#[test]
fn they_last_as_long_as_the_intent_says_and_may_overlap_each_other() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        alice.opens(&mut bob, json!({ "params": { "duration_minutes": 45 } })).await;
        let answer = alice.asks(json!({ "window": slot(6, "10:10", "12:00") })).await.ok();
        let slots = [
            span("2027-01-06T10:30:00+00:00", "2027-01-06T11:15:00+00:00"),
            span("2027-01-06T11:00:00+00:00", "2027-01-06T11:45:00+00:00"),
        ];
        assert_eq!(answer["common_free_suggestions"], json!(slots));
    });
}

#[test]
fn a_length_that_makes_no_sense_is_half_an_hour_and_one_that_fits_no_day_gives_none() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let half_hour = json!("2027-01-06T09:30:00+00:00");
        for (params, end) in [
            (json!({ "duration_minutes": 0 }), &half_hour),
            (json!({ "duration_minutes": -5 }), &half_hour),
            (json!({ "duration_minutes": "long" }), &half_hour),
            (json!(["any", "JSON"]), &half_hour),
            (json!({ "duration_minutes": 540 }), &json!("2027-01-06T18:00:00+00:00")),
            (json!({ "duration_minutes": 541 }), &Value::Null),
        ] {
            alice.opens(&mut bob, json!({ "params": params })).await;
            let answer = alice.asks(json!({ "window": days(6, 8) })).await.ok();
            assert_eq!(&answer["common_free_suggestions"][0]["end"], end, "{params}");
        }
    });
}

#[test]
fn they_skip_evenings_and_weekends_in_the_askers_zone() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        alice.keeps_time_in("Pacific/Auckland").await;
        let from_friday_evening = span("2027-01-08T17:00:00+13:00", &at(12, "00:00"));
        let expected = [
            on("01-08", &["17:00", "17:30"], "+13:00"),
            on("01-11", &["09:00", "09:30", "10:00"], "+13:00"),
        ];
        assert_eq!(
            starts(alice.asks(json!({ "window": from_friday_evening })).await),
            expected.concat()
        );
    });
}

#[test]
fn they_start_on_the_half_hours_of_utc() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        alice.keeps_time_in("Asia/Kathmandu").await;
        let times = ["09:15", "09:45", "10:15", "10:45", "11:15"];
        let answer = alice.asks(json!({ "window": days(6, 6) })).await;
        assert_eq!(starts(answer), on("01-06", &times, "+05:45"));
    });
}

#[test]
fn they_avoid_the_blocks_that_were_asked_for_and_may_touch_them() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.adds_entry(slot(6, "09:00", "10:00")).await;
        bob.adds_entry(slot(6, "10:30", "11:01")).await;
        bob.shows(json!(null)).await;
        for (subjects, times) in [
            (json!(["self", bob.bot]), &["10:00", "11:30"][..]),
            (json!(["self"]), &["10:00", "10:30", "11:00", "11:30"]),
            (json!([bob.bot]), &["09:00", "09:30", "10:00", "11:30"]),
        ] {
            let question = json!({ "subjects": subjects, "window": slot(6, "09:00", "12:00") });
            assert_eq!(starts(alice.asks(question).await), on("01-06", times, "+00:00"));
        }
    });
}

#[test]
fn time_past_the_granted_days_counts_as_busy() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.shows(json!({ "window_days": 1 })).await;
        assert_eq!(
            starts(alice.compares(&bob, days(6, 8)).await),
            on("01-06", &["09:00"], "+00:00")
        );
    });
}

#[test]
fn the_friends_clock_counts_only_if_their_grant_has_hours() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.keeps_time_in("Asia/Tokyo").await;
        bob.keeps_time_in("America/Los_Angeles").await;
        let first = async || starts(alice.compares(&bob, days(11, 12)).await).remove(0);
        bob.shows(json!({ "window_days": 14 })).await;
        assert_eq!(first().await, "01-11T09:00:00+09:00");
        // Her Monday morning is his Sunday afternoon.
        bob.shows(json!(null)).await;
        assert_eq!(first().await, "01-12T09:00:00+09:00");
    });
}

#[test]
fn the_shared_hours_move_as_each_side_changes_its_clocks() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.keeps_time_in("Europe/Paris").await;
        bob.keeps_time_in("America/New_York").await;
        bob.shows(json!({ "hours": "09:00-10:00" })).await;
        // New York goes forward on 14 March, and Paris on the 28th.
        for (friday, monday, before, after) in [
            ("03-12", "03-15", (["15:00", "15:30"], "+01:00"), (["14:00", "14:30"], "+01:00")),
            ("03-26", "03-29", (["14:00", "14:30"], "+01:00"), (["15:00", "15:30"], "+02:00")),
        ] {
            let window =
                span(&format!("2027-{friday}T00:00:00Z"), &format!("2027-{monday}T23:00:00Z"));
            let expected = [on(friday, &before.0, before.1), on(monday, &after.0, after.1)];
            assert_eq!(starts(alice.compares(&bob, window).await), expected.concat());
        }
    });
}
