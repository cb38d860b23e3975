//! How much of a calendar a grant lays open.

use super::scene::*;

/// What Alice learns of Bob, who keeps time in `zone`, has these entries and grants `scope`.
async fn learnt(
    world: &World,
    zone: &str,
    scope: Value,
    entries: &[Value],
    window: Value,
) -> Value {
    let (alice, bob) = planners(world).await;
    bob.keeps_time_in(zone).await;
    bob.shows(scope).await;
    for entry in entries {
        bob.adds_entry(entry.clone()).await;
    }
    alice.compares(&bob, window).await.ok()["results"][&bob.bot].take()
}

fn for_ever() -> [Value; 1] {
    [span("1970-01-01T00:00:00Z", "9999-01-01T00:00:00Z")]
}

#[test]
fn a_block_that_crosses_the_hours_is_cut_and_one_outside_them_is_not_seen() {
    World::run(async |world| {
        let entries = [
            slot(6, "07:00", "09:00"),
            slot(6, "08:00", "10:00"),
            span(&at(6, "17:00"), &at(7, "09:30")),
            slot(7, "18:00", "22:00"),
        ];
        let seen = learnt(world, "UTC", json!(null), &entries, days(6, 7)).await;
        let pieces =
            [slot(6, "09:00", "10:00"), slot(6, "17:00", "18:00"), slot(7, "09:00", "09:30")];
        assert_eq!(seen["busy"], json!(pieces));
    });
}

#[test]
fn a_long_entry_gives_one_piece_for_each_local_day_asked_about_weekends_too() {
    World::run(async |world| {
        let window = span(&at(8, "05:00"), &at(10, "03:00"));
        let seen = learnt(world, "Asia/Shanghai", json!(null), &for_ever(), window).await;
        let pieces =
            [slot(8, "05:00", "10:00"), slot(9, "01:00", "10:00"), slot(10, "01:00", "03:00")];
        assert_eq!(seen["busy"], json!(pieces));
    });
}

#[test]
fn the_hours_follow_daylight_saving_both_ways() {
    for (window, pieces) in [
        (
            span("2027-03-13T00:00:00Z", "2027-03-15T00:00:00Z"),
            [
                span("2027-03-13T14:00:00.000Z", "2027-03-13T23:00:00.000Z"),
                span("2027-03-14T13:00:00.000Z", "2027-03-14T22:00:00.000Z"),
            ],
        ),
        (
            span("2027-11-06T00:00:00Z", "2027-11-08T00:00:00Z"),
            [
                span("2027-11-06T13:00:00.000Z", "2027-11-06T22:00:00.000Z"),
                span("2027-11-07T14:00:00.000Z", "2027-11-07T23:00:00.000Z"),
            ],
        ),
    ] {
        World::run(async |world| {
            let scope = json!({ "hours": "9:00-18:00" });
            let seen = learnt(world, "America/New_York", scope, &for_ever(), window).await;
            assert_eq!(seen["busy"], json!(pieces));
        });
    }
}

#[test]
fn the_day_on_which_clocks_go_forward_has_23_hours() {
    World::run(async |world| {
        let day = span("2027-03-27T23:00:00.000Z", "2027-03-28T22:00:00.000Z");
        let scope = json!({ "hours": "00:00-24:00" });
        let seen = learnt(world, "Europe/Paris", scope, &for_ever(), day.clone()).await;
        assert_eq!(seen["busy"], json!([day]));
    });
}

#[test]
fn hours_that_do_not_end_after_they_start_share_nothing() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.adds_entry(days(6, 6)).await;
        for hours in ["18:00-09:00", "10:00-10:00"] {
            bob.shows(json!({ "hours": hours })).await;
            let answer = alice.compares(&bob, days(6, 7)).await.ok();
            answer.has(
                json!({ "results": { &bob.bot: { "busy": [] } }, "common_free_suggestions": [] }),
            );
        }
    });
}

#[test]
fn nothing_is_seen_before_now_or_past_the_granted_days() {
    World::run(async |world| {
        let open = span(&at(5, "09:30"), &at(7, "09:30"));
        let seen =
            learnt(world, "UTC", json!({ "window_days": 2 }), &for_ever(), days(1, 20)).await;
        seen.has(json!({ "window": open, "busy": [open] }));
    });
}

#[test]
fn a_window_wholly_outside_the_granted_days_is_empty() {
    for (window, edge) in [(days(20, 21), at(20, "00:00")), (days(1, 3), at(4, "00:00"))] {
        World::run(async |world| {
            let seen = learnt(world, "UTC", json!(null), &for_ever(), window).await;
            seen.has(json!({ "window": span(&edge, &edge), "busy": [] }));
        });
    }
}

#[test]
fn without_hours_blocks_are_cut_only_to_the_window() {
    World::run(async |world| {
        let night = span(&at(6, "20:00"), &at(7, "06:00"));
        let entries = [night.clone(), span(&at(7, "22:00"), &at(9, "00:00"))];
        let seen = learnt(world, "UTC", json!({ "window_days": 14 }), &entries, days(6, 7)).await;
        assert_eq!(seen["busy"], json!([night, span(&at(7, "22:00"), &at(8, "00:00"))]));
    });
}

#[test]
fn the_granted_days_move_on_with_the_clock_and_a_new_grant_counts_at_once() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let horizon = async || {
            alice.compares(&bob, days(5, 25)).await.ok()["results"][&bob.bot]["window"]["end"]
                .take()
        };
        bob.shows(json!(null)).await;
        assert_eq!(horizon().await, at(19, "09:30"));
        world.clock.advance(DAY);
        assert_eq!(horizon().await, at(20, "09:30"));
        bob.shows(json!({ "window_days": 1 })).await;
        assert_eq!(horizon().await, at(7, "09:30"));
    });
}

#[test]
fn a_window_at_either_end_of_time_is_answered() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.keeps_time_in("Pacific/Kiritimati").await;
        bob.keeps_time_in("Pacific/Pago_Pago").await;
        bob.shows(json!({ "hours": "00:00-24:00" })).await;
        for window in [
            span("9999-12-20T00:00:00Z", "9999-12-30T21:00:00Z"),
            span("0000-01-01T00:00:00Z", "0000-01-20T00:00:00Z"),
        ] {
            assert_eq!(
                alice.compares(&bob, window).await.ok()["results"][&bob.bot]["busy"],
                json!([])
            );
        }
    });
}
