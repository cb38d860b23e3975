//! The lead's note, and the screen on all that a room shows of its members' words.

use super::scene::*;

#[test]
fn a_note_makes_no_event_and_late_joiners_see_it() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let before = types(&alice.login, CODE).ok().await;
        let view = notes(&alice.assistant, &room_in(&before), "  Saturday 🎾\n").ok().await;
        view.has(json!({ "note": "Saturday 🎾", "event_cursor": before["event_cursor"] }));
        assert_eq!(types(&bob.login, CODE).ok().await["note"], "Saturday 🎾");
        assert_eq!(
            alice.audited("face_room.note_changed").await.each("/data"),
            [json!({ "chars": 11 })]
        );
    });
}

#[test]
fn a_note_is_a_text_of_one_to_five_hundred_units_and_cannot_be_cleared() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let longest = "🎾".repeat(250);
        notes(&alice.login, &room, &format!(" {longest} ")).ok().await;
        for note in json!([null, "", " \n", 7, ["a"], format!("{longest}!")]).list() {
            let body = json!({ "note": note });
            posts(&alice.login, &room, "/note", &body).refused(400, "invalid_note").await;
        }
        posts(&alice.login, &room, "/note", &json!({})).refused(400, "invalid_note").await;
        assert_eq!(alice.sees(&room).await.ok()["note"], longest);
    });
}

#[test]
fn a_stopped_lead_writes_no_note_and_changes_no_setting() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        stops(&alice).await;
        notes(&alice.login, &room, "").refused(403, "bot_frozen").await;
        updates(&alice.login, &room, &json!({ "name": "Ours" })).refused(403, "bot_frozen").await;
    });
}

#[test]
fn notes_roles_names_and_topics_are_screened_and_only_the_person_passes_a_finding() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        let cases = [
            (&alice.login, SECRET, "dlp_blocked"),
            (&alice.assistant, FLAGGED, "dlp_blocked"),
            (&alice.assistant, INJECTION, "dlp_blocked"),
            (&alice.login, FLAGGED, "ok"),
        ];
        for (caller, text, verdict) in cases {
            let requests = [
                notes(caller, &room, text),
                casts(caller, &room, &json!({ "alice.bot": text })),
                updates(caller, &room, &json!({ "name": text })),
                updates(caller, &room, &json!({ "topic": text })),
                caller.request("POST", ROOMS).json(&json!({ "name": text })),
                caller.request("POST", ROOMS).json(&json!({ "name": "Club", "topic": text })),
            ];
            for (index, request) in requests.into_iter().enumerate() {
                assert_eq!(request.verdict().await, verdict, "request {index} with {text}");
            }
            let is_shown = alice.sees(&room).await.ok().to_string().contains(text);
            assert_eq!(is_shown, verdict == "ok");
        }
    });
}
