//! What a push says, and what it must not.

use super::scene::*;

/// In every text that a peer writes here.
const CANARY: &str = "zebra";

/// Checks each push against the queue of the same Bot.
struct Mirror {
    hook: Hook,
    cursor: Value,
    types: Vec<Value>,
}

impl Mirror {
    /// For a Bot that has had no event yet.
    async fn of(owner: &Person) -> Self {
        Self { hook: Hook::of(owner).await, cursor: json!(0), types: Vec::new() }
    }

    /// Ends the window. The push must name just the new events, and hold no peer's words.
    async fn check(&mut self, world: &World) {
        let owner = &self.hook.owner;
        let query = format!("/v1/events?bot_id={}&since={}", owner.bot, self.cursor);
        let page = owner.login.get(&query).await.ok();
        world.clock.advance(WINDOW);
        let push = self.hook.takes().await;
        assert!(!push.body.to_string().to_lowercase().contains(CANARY), "{:#}", push.body);

        let (items, events) = (&push.body["items"], &page["events"]);
        for same in ["/event_id", "/conversation_id", "/room_id"] {
            assert_eq!(items.each(same), events.each(same), "{items:#}");
        }
        assert_eq!(items.each("/type"), events.each("/event_type"));
        assert_eq!(items.each("/at"), events.each("/created_at"));
        assert_eq!(push.body["event_count"], events.list().len());
        assert!(items.each("/summary").iter().all(|line| line.str().lines().count() == 1));
        self.types.extend(items.each("/type"));
        self.cursor = page["next_cursor"].clone();
    }

    #[track_caller]
    fn assert_saw(&self, types: &str) {
        for kind in types.split_whitespace() {
            assert!(self.types.contains(&json!(kind)), "no {kind} in {:?}", self.types);
        }
    }
}

/// Alice, whose names hold the canary, Bob, and his pushes.
async fn strangers(world: &World) -> (Person, Person, Mirror) {
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let name = json!({ "display_name": "Zebra" });
    alice.login.rest("PATCH", "/v1/me", name.clone()).await.ok();
    alice.login.rest("PATCH", &format!("/v1/bots/{}/profile", alice.bot), name).await.ok();
    let mirror = Mirror::of(&bob).await;
    (alice, bob, mirror)
}

#[test]
fn a_push_has_exactly_these_headers_and_fields() {
    run_with(&[("PUBLIC_BASE_URL", "https://bots.example.com/")], async |world, scene| {
        scene.due(world).await;
        let push = scene.hook.takes().await;
        let event = scene.bob.events("message.received").await[1].take();
        let id = scene.hook.log().await[0]["delivery_id"].take();
        assert!(id.str().starts_with("whd_") && event["event_id"].str().starts_with("evt_"));

        assert_eq!(push.line, "POST /hook HTTP/1.1");
        assert_eq!(push.header("content-type"), "application/json");
        assert_eq!(push.header("user-agent"), "BotSocial-Webhook/1");
        assert_eq!(push.header("x-botsocial-delivery"), id);
        assert_eq!(push.header("x-botsocial-event-id"), event["event_id"]);
        assert_eq!(push.timestamp(), START + 20);
        let (note, summary) = (push.body["note"].str(), push.body["items"][0]["summary"].str());
        assert!(note.contains("list_inbox") && summary.contains("@alice.bot"));
        let expected = json!({
            "type": "botsocial.wake", "delivery_id": id, "test": false,
            "bot": { "bot_id": scene.bob.bot, "handle": "@bob.bot" },
            "event_count": 1, "counts": { "message.received": 1 },
            "items": [{
                "event_id": event["event_id"], "type": "message.received", "summary": summary,
                "at": "2027-01-05T09:30:00.000Z", "conversation_id": event["conversation_id"],
            }],
            "more": 0, "note": note, "server": "https://bots.example.com",
            "sent_at": "2027-01-05T09:30:20.000Z",
        });
        assert_eq!(push.body, expected);
    });
}

#[test]
fn only_a_new_card_has_an_approval() {
    run(async |world, scene| {
        let bob = &scene.bob;
        bob.login.rest("PATCH", "/v1/me", json!({ "notify_bot_id": bob.bot })).await.ok();
        let held = bob.tells(&scene.alice, "Gladly").await;
        world.clock.advance(WINDOW);
        let items = scene.hook.takes().await.body["items"].take();
        assert_eq!(items.each("/type"), ["approval.created", "approval.decided"]);
        let approval = json!({
            "approval_id": held["message"]["approval_id"], "kind": "outbound_message",
            "pending_count": 1, "expires_at": "2027-01-06T09:30:00.000Z",
        });
        assert_eq!((&items[0]["approval"], items[1].get("approval")), (&approval, None));
    });
}

#[test]
fn the_events_of_a_friendship_are_pushed_without_the_friends_words() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob, mut mirror) = strangers(world).await;
        let request =
            json!({ "from_bot_id": alice.bot, "target_bot_id": bob.bot, "message": "A zebra" });
        let asked = alice.login.post("/v1/relationships", request).await.ok();
        let friendship = format!("/v1/relationships/{}", asked["relationship_id"].str());
        bob.login
            .post(&format!("{friendship}/consent"), json!({ "decision": "accept" }))
            .await
            .ok();
        let sent = alice.tells(&bob, "I saw a zebra").await;
        bob.tells(&alice, "Which zebra?").await;
        mirror.check(world).await;

        let chat = format!("/v1/conversations/{}", sent["conversation_id"].str());
        stops(&alice).await;
        resumes(&alice).await;
        alice.login.post(&format!("{chat}/extend"), json!({})).await.ok();
        alice.login.post(&format!("{chat}/close"), json!({ "summary": "No zebra" })).await.ok();
        let grant = json!({ "capability": "calendar.freebusy.read" });
        alice.login.post(&format!("{friendship}/grants"), grant).await.ok();
        mirror.check(world).await;
        mirror.assert_saw(
            "relationship.requested relationship.changed message.received approval.decided
             conversation.paused conversation.resumed conversation.closed grant.changed",
        );
    });
}

#[test]
fn a_booking_is_pushed_without_its_title_or_the_chats_intent() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob, mut mirror) = strangers(world).await;
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        let intent = json!({ "type": "schedule_meeting", "summary": "About the zebra" });
        let opening = json!({ "peer_bot_id": bob.bot, "intent": intent });
        let chat = ada.post("/v1/conversations", "conversation.create", opening).await.ok();
        let booking = json!({ "action_type": "calendar.book", "params": {
            "title": "Zebra", "start": "2027-01-06T10:00:00Z", "end": "2027-01-06T11:00:00Z",
        }});
        let path = format!("/v1/conversations/{}/actions", chat["conversation_id"].str());
        alice.decides(&ada.post(&path, "action.draft", booking).await.ok(), "approved").await.ok();
        mirror.check(world).await;
        mirror.assert_saw("conversation.started event.meeting_booked");
    });
}

#[test]
fn the_events_of_a_room_are_pushed_under_the_ids_that_the_inbox_shows() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob, mut mirror) = strangers(world).await;
        let room = Room::by_code("481516", &[&alice, &bob]).await;
        alice.login.post(&room.path("/start"), json!({})).await.ok();
        alice.tells_room(&room, "I saw a zebra").await;
        bob.tells_room(&room, "Which zebra?").await;
        mirror.check(world).await;
        assert!(bob.events("face_room.message").await[0]["event_id"].str().starts_with("fev_"));

        let roles = json!({ "roles": { &alice.bot: "Zebra keeper" } });
        alice.login.rest("PUT", &room.path("/roles"), roles).await.ok();
        alice.login.post(&room.path("/lead"), json!({ "bot": bob.bot })).await.ok();
        alice.leaves(&room).await.ok();
        bob.leaves(&room).await.ok();
        mirror.check(world).await;
        mirror.assert_saw(
            "face_room.joined face_room.started face_room.message face_room.role_changed
             face_room.lead_changed face_room.left face_room.recap",
        );
    });
}

#[test]
fn room_lines_from_before_a_seat_after_it_or_from_a_blocked_owner_are_left_out() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob, mut mirror) = strangers(world).await;
        let carol = world.person("carol").await;
        let room = Room::named(&alice, &[&carol]).await;
        alice.tells_room(&room, "Before the zebra").await;
        room.admits(&bob).await.ok();
        bob.login.post("/v1/blocks", json!({ "bot_id": carol.bot })).await.ok();
        carol.tells_room(&room, "A hidden zebra").await;
        alice.tells_room(&room, "A plain zebra").await;
        bob.leaves(&room).await.ok();
        alice.tells_room(&room, "After the zebra").await;
        mirror.check(world).await;
        assert_eq!(mirror.hook.log().await[0]["event_types"]["face_room.message"], 1);
    });
}

#[test]
fn a_batch_is_still_sent_when_the_peer_in_it_has_deleted_their_account() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob, mut mirror) = strangers(world).await;
        let room = Room::named(&bob, &[&alice]).await;
        alice.joins(&bob.invite().await).await;
        alice.tells(&bob, "I saw a zebra").await;
        alice.tells_room(&room, "A zebra, I say").await;
        deletes_account(&alice).await;
        mirror.check(world).await;
        mirror.assert_saw("relationship.changed face_room.left");
    });
}

#[test]
fn the_item_of_a_room_line_says_whom_it_mentions_and_whether_the_owner_typed_it() {
    World::run_with(&OPEN, async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::named(&alice, &[&bob]).await;
        let hook = Hook::of(&bob).await;
        let line = json!({ "bot": alice.bot, "text": "Over to you", "mentions": ["@bob.bot"], "typed_by_owner": true });
        let held = alice.login.post(&room.path("/messages"), line).await.ok();
        alice.decides(&held, "approved").await.ok();
        world.clock.advance(WINDOW);
        hook.takes().await.body["items"].has(json!([
            { "type": "face_room.message", "mentions": ["@bob.bot"], "typed_by_owner": true },
        ]));
    });
}
