//! What the audit log records of a face room, and who can read it.

use super::scene::*;

async fn page(reader: &Person, query: &str) -> Value {
    reader.login.get(&format!("/v1/audit-events?{query}")).await.ok()
}

/// The actions of the records about `subject` that `reader` can read.
async fn actions(reader: &Person, subject: &str) -> Vec<Value> {
    page(reader, &format!("subject={subject}")).await["events"].each("/action")
}

#[test]
fn the_life_of_a_room_is_recorded_with_its_actors_and_without_its_secrets() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let mut room = Room::by_code("246810", &[&alice]).await;
        let minted = alice.login.post(&room.path("/invites"), json!({})).await.ok();
        minted["ticket"].str().clone_into(&mut room.ticket);
        room.admits(&bob).await.ok();
        for _ in 0..2 {
            alice.login.delete(&room.path(&format!("/invites/{}", room.ticket))).await.ok();
        }
        notes(&alice, &room, "Planning").await;
        picks_lead(&alice, &room, &bob).await;
        let roles = json!({ "roles": { &bob.bot: "Umpire" } });
        bob.login.rest("PUT", &room.path("/roles"), roles).await.ok();
        world.clock.advance(10 * MINUTE);
        bob.leaves(&room).await.ok();

        let (by_alice, by_bob) =
            (format!("owner:{}", alice.owner_id), format!("owner:{}", bob.owner_id));
        let expected = [
            ("created", &*by_alice, json!({ "bots": [alice.bot], "ip": "127.0.0.1" })),
            ("joined", &by_alice, json!({ "bots": [alice.bot] })),
            ("invite_minted", &by_alice, json!({ "expires_at": minted["expires_at"], "ttl_seconds": 600 })),
            ("joined", &by_bob, json!({ "bots": [bob.bot], "invite": true })),
            ("invite_revoked", &by_alice, json!({})),
            ("note_changed", &by_alice, json!({ "chars": 8 })),
            ("lead_changed", &by_alice, json!({ "lead_bot": bob.bot })),
            ("role_changed", &by_bob, json!({ "bots": [{ "bot": bob.bot, "role": "Umpire" }] })),
            ("started", "platform", json!({ "reason": "expired" })),
            ("left", &by_bob, json!({ "bots": [bob.bot] })),
        ]
        .map(|(action, actor, data)| {
            json!({ "action": format!("face_room.{action}"), "actor": actor, "subject": room.id, "data": data })
        });
        for (reader, first) in [(&alice, 0), (&bob, 3)] {
            let records = page(reader, &format!("subject={}", room.id)).await["events"].take();
            records.has(json!(expected[first..]));
            assert_eq!(records.each("/data"), json!(expected[first..]).each("/data"));
            let all = page(reader, "").await["events"].each("/data");
            assert!(!json!(all).to_string().contains(&room.ticket));
        }
    });
}

#[test]
fn only_the_sender_reads_of_a_draft_and_everyone_seated_of_its_delivery() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let stranger = world.person("eve").await;
        let sent = alice.tells_room(&room, LINE).await;
        let (line, cursor) =
            (sent["message_id"].str(), bob.sees(&room).await.ok()["event_cursor"].take());

        alice.audited("face_room.message_drafted").await.has(json!([{
            "actor": format!("bot:{}", alice.bot), "subject": line,
            "data": { "room_id": room.id, "approval_id": sent["approval_id"] },
        }]));
        let delivered = bob.audited("face_room.message_delivered").await;
        delivered.has(json!([{
            "actor": "platform", "subject": line,
            "data": { "room_id": room.id, "event_seq": cursor, "edited": false },
        }]));
        assert_eq!(alice.audited("face_room.message_delivered").await, delivered);
        assert_eq!(
            actions(&alice, line).await,
            ["face_room.message_drafted", "face_room.message_delivered", "approval.decided"]
        );
        assert_eq!(actions(&bob, &line.to_lowercase()).await, ["face_room.message_delivered"]);
        assert_eq!(
            actions(&bob, &room.id).await,
            ["face_room.joined", "face_room.message_delivered"]
        );
        assert!(
            actions(&stranger, line).await.is_empty()
                && actions(&stranger, &room.id).await.is_empty()
        );
        assert!(!page(&alice, "").await.to_string().contains(LINE));
    });
}

#[test]
fn an_owner_reads_the_records_of_their_stays_once_each_by_any_paging() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let (other, sibling) = (Room::named(&alice, &[&bob]).await, another_bot(&bob, "bea").await);
        room.admits(&sibling).await.ok();
        let mut heard = vec![alice.tells_room(&room, "To both seats").await];
        heard.push(bob.tells_room(&other, "Elsewhere").await);
        bob.login.post(&room.path("/leave"), json!({ "bot": bob.bot })).await.ok();
        heard.push(alice.tells_room(&room, "To the sibling").await);
        bob.leaves(&room).await.ok();
        let missed = alice.tells_room(&room, "To neither").await;
        room.admits(&bob).await.ok();
        heard.push(alice.tells_room(&room, "Welcome back").await);
        alice.login.post(&room.path("/close"), json!({})).await.ok();
        world.restart().await;

        let delivered = bob.audited("face_room.message_delivered").await;
        assert_eq!(delivered.each("/subject"), json!(heard).each("/message_id"));
        assert!(actions(&bob, missed["message_id"].str()).await.is_empty());
        for reader in [&alice, &bob] {
            let total = page(reader, "").await["events"].list().len();
            for filter in [String::new(), format!("subject={}", room.id)] {
                let (mut paged, mut before) = (Vec::new(), String::new());
                loop {
                    let page = page(reader, &format!("{filter}&limit=3{before}")).await;
                    assert_eq!(page["chain"], json!({ "ok": true, "count": total }));
                    paged.splice(..0, page["events"].each("/seq"));
                    let Some(next) = page["next_before"].as_u64() else { break };
                    before = format!("&before={next}");
                }
                assert_eq!(paged, page(reader, &filter).await["events"].each("/seq"));
                assert!(paged.is_sorted_by(|a, b| a.as_u64() < b.as_u64()));
            }
        }
    });
}

#[test]
fn a_bots_id_finds_the_records_of_its_joins_and_leaves() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        picks_lead(&alice, &room, &bob).await;
        bob.leaves(&room).await.ok();
        assert_eq!(
            actions(&alice, &bob.bot).await,
            ["face_room.joined", "face_room.lead_changed", "face_room.left"]
        );
    });
}

#[test]
fn the_use_of_a_share_is_recorded_for_its_two_owners_and_no_room_grant_is() {
    World::run(async |world| {
        let visit = Visit::begin(world).await;
        let Visit { host, bringer, guest, friendship, room } = &visit;
        let used = guest.audited("grant.used_in_room").await;
        used.has(json!([{ "actor": format!("owner:{}", bringer.owner_id), "data": { "room_id": room.id } }]));
        assert_eq!(bringer.audited("grant.used_in_room").await, used);
        let created =
            only(&guest.audited("grant.created").await, "subject", used[0]["subject"].str());
        created.has(
            json!([{ "data": { "relationship_id": friendship, "capability": "chat.public" } }]),
        );
        assert_eq!(
            actions(host, &room.id).await,
            [
                "face_room.created",
                "face_room.joined",
                "face_room.invite_minted",
                "face_room.joined"
            ]
        );
        assert_eq!(host.audited("grant.created").await, json!([]));
    });
}

#[test]
fn a_leave_that_ends_no_seat_is_not_recorded_and_a_mere_bringer_reads_only_their_own_act() {
    World::run(async |world| {
        let (bringer, guest, _) = world.friends().await;
        let host = world.person("carol").await;
        let room = Room::named(&host, &[]).await;
        enters(&bringer.login, &room, &[&guest.bot]).await;
        host.tells_room(&room, LINE).await;
        bringer.leaves(&room).await.ok();

        assert_eq!(host.audited("face_room.left").await, json!([]));
        assert_eq!(actions(&bringer, &room.id).await, ["grant.used_in_room", "face_room.joined"]);
        let all = page(&bringer, "").await;
        assert_eq!(all["chain"]["count"], all["events"].list().len());
    });
}
