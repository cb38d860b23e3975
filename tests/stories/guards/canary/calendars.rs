//! A friend may learn when an owner is busy, and never what, where, or how to sign in.

use std::rc::Rc;

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{
    Findings, Onlooker, Scene, assert_sealed,
    sweep::{note, sweep},
};
use crate::{
    guards::{
        errands::{book, hour_on, meeting_chat, share_busy_times},
        outside::{ALLOW_PRIVATE, Mood, Outside},
    },
    kit::*,
};

const CALDAV: &str = "/v1/calendar/caldav";

fn account(outside: &Outside) -> Value {
    json!({ "url": outside.url("/calendar/"), "username": "canary-username", "password": "canary-password" })
}

/// Makes Alice busy twice on the 11th, once in each calendar, and lets Bob ask when.
/// Returns her CalDAV server and their chat.
async fn mark_calendars(scene: &Scene) -> (Rc<Outside>, Value) {
    let (alice, outside) = (&scene.alice, Outside::start().await);
    let mut entry = hour_on(11, "canary-title");
    entry["location"] = "canary-location".into();
    alice.assistant.tool("add_calendar_entry", entry).await.ok();
    alice.login.rest("PUT", CALDAV, account(&outside)).await.ok();
    share_busy_times(alice, &scene.relationship).await;
    (outside, meeting_chat(alice, scene.people()[0]).await)
}

async fn ask(caller: &Caller, chat: &Value, subject: &str) -> Answer {
    let window = json!({ "start": "2027-01-11T00:00:00Z", "end": "2027-01-12T00:00:00Z" });
    let question = json!({ "conversation_id": chat, "subjects": [subject], "window": window });
    caller.tool("query_freebusy", question).await
}

#[test]
fn a_friend_learns_busy_times_and_nothing_else_of_either_calendar() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let (outside, chat) = mark_calendars(&scene).await;
        let mut findings = Findings::new();

        let answer = ask(&bob.assistant, &chat, &alice.bot).await.ok();
        let starts = answer["results"][&alice.bot]["busy"].each("/start");
        assert_eq!(starts, ["2027-01-11T10:00:00.000Z", "2027-01-11T14:00:00.000Z"]);
        note(&mut findings, "free/busy", &answer);

        let path = format!("/v1/relationships/{}/grants", scene.relationship);
        alice.login.post(&path, json!({ "capability": "calendar.book" })).await.ok();
        let held = book(bob, &chat, hour_on(11, "Chess")).await;
        let clash = bob.decides(&held, "approved").await.ok();
        assert_eq!(clash["reason"], "calendar_conflict");
        note(&mut findings, "conflict", &clash);

        for mood in [Mood::Quoting, Mood::Mute] {
            outside.mood.set(mood);
            let refusal = ask(&bob.assistant, &chat, &alice.bot).await.outcome.unwrap_err();
            assert_eq!(refusal["code"], "calendar_unavailable");
            assert!(!refusal.to_string().contains("127.0.0.1"), "{refusal}");
            note(&mut findings, "trouble", &refusal);
        }
        findings.extend(scene.sweep(world).await);
        assert_eq!(findings, Findings::new());
    });
}

#[test]
fn a_token_for_one_bot_finds_nothing_of_its_owners_calendars() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let scene = Scene::set(world).await;
        let own_bot = [Onlooker::narrow(scene.alice.clone()).await];
        let (_outside, chat) = mark_calendars(&scene).await;
        let mut findings = sweep(world, &scene.alice, &own_bot).await;
        note(&mut findings, "free/busy", &ask(&scene.alice.assistant, &chat, "self").await.ok());
        assert_eq!(findings, Findings::new());
    });
}

#[test]
fn a_line_that_quotes_the_calendar_waits_even_under_auto_approve() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        mark_calendars(&scene).await;
        alice.auto_approves(&scene.relationship).await;
        for text in ["She has canary-title then", "She is at canary-location", "canary-clean"] {
            alice.says(bob, text).await.ok();
        }
        assert_eq!(alice.cards().await.each("/risk_flags/0/category"), ["calendar.details"; 2]);
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["clean"]), "{findings:#?}");
    });
}

#[test]
fn what_one_side_adds_to_its_copy_of_a_meeting_stays_there() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let chat = meeting_chat(alice, bob).await;
        for (organizer, day) in [(alice, 6), (bob, 7)] {
            let held = book(organizer, &chat, hour_on(day, "Chess")).await;
            organizer.decides(&held, "approved").await.ok();
        }
        let entries = alice.login.get("/v1/calendar/entries").await.ok()["entries"].take();
        assert_eq!(entries.each("/status"), ["confirmed", "invited"]);
        for id in entries.each("/id") {
            let change =
                json!({ "entry_id": id, "title": "canary-title", "location": "canary-location" });
            alice.assistant.tool("update_calendar_entry", change).await.ok();
        }
        let params =
            json!({ "booking_id": entries[1]["booking_id"], "title": "canary-acceptance" });
        let accept = json!({ "conversation_id": chat, "action_type": "calendar.accept_invite", "params": params });
        let held = alice.assistant.tool("draft_action", accept).await.ok();
        assert_eq!(alice.decides(&held, "approved").await.ok()["status"], "executed");
        assert_eq!(scene.sweep(world).await, Findings::new());

        for id in entries.each("/id") {
            alice.login.delete(&format!("/v1/calendar/entries/{}", id.str())).await.ok();
        }
        assert_eq!(scene.sweep(world).await, Findings::new());
    });
}

#[test]
fn a_caldav_password_goes_to_its_server_and_is_never_shown_or_stored_in_clear() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let scene = Scene::set(world).await;
        let (alice, mut findings) = (&scene.alice, Findings::new());
        let (outside, chat) = mark_calendars(&scene).await;
        let basic = STANDARD.encode("canary-username:canary-password");
        assert!(outside.heard.borrow()[0].contains(&basic));

        // Connecting queues a write of this meeting, which fails and leaves its cause behind.
        let held = book(alice, &chat, hour_on(6, "Chess")).await;
        alice.login.delete(CALDAV).await.ok();
        alice.decides(&held, "approved").await.ok();
        outside.refuses_writes.set(true);
        note(
            &mut findings,
            "connecting",
            &alice.login.rest("PUT", CALDAV, account(&outside)).await.ok(),
        );
        assert!(
            eventually(async || alice.login.get(CALDAV).await.ok()["last_error"].is_string()).await
        );
        let mut troubles = vec![alice.login.get(CALDAV).await.ok()];

        for mood in [Mood::Quoting, Mood::Mute] {
            outside.mood.set(mood);
            troubles.push(ask(&alice.assistant, &chat, "self").await.outcome.unwrap_err());
            troubles.push(
                alice.login.rest("PUT", CALDAV, account(&outside)).await.outcome.unwrap_err(),
            );
        }
        let mut misplaced = account(&outside);
        misplaced["url"] = outside.url("/").replace("//", "//me:canary-password@").into();
        troubles
            .push(alice.login.rest("PUT", CALDAV, misplaced).await.refused(400, "invalid_request"));
        assert!(!json!(troubles).to_string().contains(&basic));
        note(&mut findings, "trouble", &troubles);

        findings.extend(scene.sweep_with_alice(world).await);
        let her_own = ["calendar-name", "location", "title", "username"];
        assert!(findings.keys().eq(her_own), "{findings:#?}");
        assert_sealed(world, &["canary-password", &basic, "canary-remote"]);
    });
}
