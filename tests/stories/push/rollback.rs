//! A change that is rolled back leaves no push and no record.

use super::scene::*;

#[test]
fn a_booking_whose_last_write_fails_is_neither_pushed_nor_audited() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        let opening = json!({ "peer_bot_id": bob.bot, "intent": { "type": "schedule_meeting" } });
        let chat = ada.post("/v1/conversations", "conversation.create", opening).await.ok();
        let booking = json!({ "action_type": "calendar.book", "params": {
            "start": "2027-01-06T10:00:00Z", "end": "2027-01-06T11:00:00Z",
        }});
        let path = format!("/v1/conversations/{}/actions", chat["conversation_id"].str());
        let drafted = ada.post(&path, "action.draft", booking).await.ok();
        let hook = Hook::of(&bob).await;

        let mut db = world.home.database("botsocial.db");
        db.trap("UPDATE", "actions");
        alice.decides(&drafted, "approved").await.refused(500, "internal_error");
        assert_eq!(alice.audited("action.executed").await, json!([]));
        assert_eq!(bob.login.get("/v1/calendar/entries").await.ok()["entries"], json!([]));

        db.release("UPDATE");
        alice.decides(&drafted, "approved").await.ok();
        world.clock.advance(WINDOW);
        assert_eq!(hook.takes().await.body["counts"], json!({ "event.meeting_booked": 1 }));
        assert_eq!(alice.audited("action.executed").await.list().len(), 1);
    });
}
