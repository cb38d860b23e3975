//! Two Bots with their own keys become friends and book a meeting, step by step.

use super::scene::*;

/// Hours of a day in January on a clock in Shanghai.
fn shanghai(day: u8, from: u8, to: u8) -> Value {
    let time = |hour| format!("2027-01-{day}T{hour:02}:00:00+08:00");
    span(&time(from), &time(to))
}

/// The owner approves the one card that waits.
async fn approves(owner: &Person) -> Value {
    let cards = owner.cards().await;
    assert_eq!(cards.list().len(), 1);
    owner.decides(&cards[0], "approved").await.ok()
}

/// Her Bot asks, she approves, and he and not his Bot accepts.
async fn make_friends(alice: &Side, bob: &Side) {
    let both = ["chat.public", FREEBUSY];
    let request = json!({
        "target_handle": bob.handle, "message": "Let's schedule meetings",
        "requested_capabilities": both, "offered_capabilities": both,
    });
    let asked = alice.signer.post("/v1/relationships", "relationship.request", request).await.ok();
    assert_eq!(asked["status"], "pending_requester_owner");
    assert_eq!(approves(alice).await["status"], "pending_target");

    let path = format!("/v1/relationships/{}/consent", asked["relationship_id"].str());
    let scope = json!({ "window_days": 14, "hours": "09:00-18:00" });
    let consent = json!({
        "decision": "accept",
        "grant_capabilities": [{ "capability": FREEBUSY, "scope": scope, "expires_in_days": 90 }],
    });
    bob.signer.caller.post(&path, consent.clone()).await.refused(403, "owner_only");
    assert_eq!(bob.login.post(&path, consent).await.ok()["status"], "active");
}

/// Sends a line with this data, and returns the data as the friend's Bot receives it.
async fn sends(from: &Side, to: &Side, text: &str, structured: Value) -> Value {
    from.signer.drafts(&from.chat, json!({ "text": text, "structured": structured })).await.ok();
    approves(from).await;
    to.events("message.received").await[0]["untrusted_content"]["structured"].take()
}

#[test]
fn two_bots_agree_on_a_time_and_both_owners_have_the_meeting() {
    World::run_with(&[("BOTSOCIAL_DEFAULT_TIMEZONE", "Asia/Shanghai")], async |world| {
        let mut alice = Side::new(world, &world.person("alice").await, "ada").await;
        let mut bob = Side::new(world, &world.person("bob").await, "ben").await;
        for (side, day, from, to) in
            [(&alice, 11, 9, 18), (&alice, 12, 14, 16), (&bob, 12, 9, 14), (&bob, 12, 16, 18)]
        {
            side.adds_entry(shanghai(day, from, to)).await;
        }
        make_friends(&alice, &bob).await;

        let params = json!({
            "duration_minutes": 30, "timezone": "Asia/Shanghai", "modality": "video",
            "window": span("2027-01-11T00:00:00+08:00", "2027-01-16T00:00:00+08:00"),
        });
        alice.opens(&mut bob, json!({ "summary": "Plan the quarter", "params": params })).await;
        let free = alice.compares(&bob, json!(null)).await.ok()["common_free_suggestions"].take();
        let slots = json!([free[0], free[2], free[4]]);
        assert_eq!(
            slots.each("/start"),
            [9, 10, 11].map(|hour| shanghai(13, hour, hour)["start"].take())
        );

        let proposal = json!({
            "schema": "meeting.proposal/1", "duration_minutes": 30, "slots": slots, "modality": "video",
        });
        let proposed = sends(&alice, &bob, "Do any of these suit?", proposal).await;
        assert_eq!(bob.asks(json!({})).await.ok()["results"]["self"]["busy"].list().len(), 2);
        let choice = json!({ "schema": "meeting.accept/1", "slot": proposed["slots"][1] });
        let chosen = sends(&bob, &alice, "The second does", choice).await["slot"].take();

        let extras = json!({ "title": TITLE, "attendees": [bob.bot], "conference": "auto" });
        alice.proposes(with(chosen, &extras)).await.ok();
        approves(&alice).await;
        bob.answers(&bob.events("event.meeting_booked").await[0]).await.ok();
        approves(&bob).await;
        let farewell = json!({ "outcome": "agreed", "summary": "Wednesday at ten" });
        let closed =
            alice.signer.post(&alice.chat_path("/close"), "conversation.close", farewell).await;
        assert_eq!(closed.ok()["status"], "closed");

        let meeting = json!({ "source": "botsocial", "status": "confirmed" });
        for (side, approved) in [(&alice, 3), (&bob, 2)] {
            assert_eq!(side.audited("approval.decided").await.list().len(), approved);
            assert_eq!(side.events("event.invite_accepted").await.list().len(), 1);
            assert_eq!(side.transcript().await["turn"]["count"], 2);
            side.diary().await[2].has(with(slot(13, "02:00", "02:30"), &meeting));

            let audit =
                side.login.get(&format!("/v1/audit-events?subject={}", side.chat)).await.ok();
            assert_eq!(audit["chain"]["ok"], true);
            let actions = audit["events"].each("/action");
            assert_eq!(actions.iter().filter(|action| *action == "action.executed").count(), 2);
        }
    });
}
