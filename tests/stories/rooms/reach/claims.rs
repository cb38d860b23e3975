//! Claiming a ticket to a local room.

use futures_util::future::join_all;

use super::scene::*;

#[test]
fn a_claim_puts_its_bots_in_reach_of_the_inviter_and_of_nobody_else() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let (carol, bystander) = (world.flybot("carol").await, member(&alice, "idle").await);
        let mut bots = [member(&carol, "scout").await, member(&carol, "cook").await];
        bots.sort_by(|a, b| a.bot.cmp(&b.bot));
        let [first, second] = &bots;
        let claim = json!({ "handles": [second.handle, first.bot, first.handle] });
        let handles = [&first.handle, &second.handle];
        carol.assistant.post(&ticket.path("/claim"), claim).await.with_status(200).has(json!({
            "kind": "local_room", "room_id": KITCHEN, "lead": { "handle": alice.handle }, "claimed": true,
            "bots": handles, "claimer": { "home": carol.handle, "bots": handles },
        }));
        assert_eq!((inbox(&alice).await, inbox(first).await), (json!([]), json!([])));

        let access =
            json!({ "scope": "room", "room": { "room_id": KITCHEN, "status": "unknown" } });
        given(&alice).await.has(json!([access, access, access]));
        remote(&bob).await.has(json!([with(access, &json!({ "bot_id": alice.bot }))]));
        for (a, b, is_in_reach) in [
            (&alice, first, true),
            (&alice, &carol, false),
            (&bob, first, false),
            (&bystander, first, false),
        ] {
            assert_eq!(both_ways(a, b, KITCHEN).await, [is_in_reach; 2]);
        }
        assert!(!reaches(first, &alice, "pantry").await);

        let record =
            json!({ "data": { "inviter_bot": alice.bot, "bots": [first.bot, second.bot] } });
        carol.audited("local_room.invite_claimed").await.has(json!([record]));
        alice.audited("local_room.invite_claimed").await.has(json!([{}, record]));
        assert_eq!(carol.audited("local_room.invite_minted").await, json!([]));
    });
}

#[test]
fn a_claim_names_one_to_eight_live_bots_of_its_own_before_the_ticket_is_read() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let stopped = another_bot(&alice, "eve").await;
        stops(&stopped).await;
        let nine: Vec<_> = (0..9).map(|number| format!("bot{number}")).collect();
        for (body, status, code) in [
            (json!({}), 400, "invalid_request"),
            (json!({ "bots": [] }), 400, "invalid_request"),
            (json!({ "bots": [7] }), 400, "invalid_request"),
            (json!({ "bots": nine }), 400, "invalid_request"),
            (json!({ "bots": [stopped.bot, bob.bot] }), 404, "bot_not_found"),
            (json!({ "bots": [alice.bot, stopped.bot] }), 403, "bot_frozen"),
            (json!({ "bot": alice.handle }), 404, "invite_not_found"),
        ] {
            alice
                .login
                .post(&Ticket("A".repeat(22)).path("/claim"), body)
                .await
                .refused(status, code);
        }
    });
}

#[test]
fn a_claim_is_checked_for_a_repeat_then_the_ticket_then_the_inviter_then_the_claimer() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let (scout, own) = (member(&bob, "scout").await, member(&alice, "cook").await);
        ticket.refuses(&scout, 409, "already_claimed").await;
        ticket.refuses(&own, 409, "own_invite").await;

        stops(&alice).await;
        assert_eq!(ticket.admits(&bob).await["bots"], json!([bob.handle]));
        ticket.refuses(&scout, 403, "bot_frozen").await;
        ticket.refuses(&own, 403, "bot_frozen").await;
        ticket.delete(&alice.login, "").await;
        ticket.refuses(&bob, 410, "revoked").await;
        assert_eq!(bob.audited("local_room.invite_claimed").await.list().len(), 1);
    });
}

#[test]
fn a_bot_token_claims_for_itself_whatever_its_body_says() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let (ticket, ada) = (Ticket::of(&alice).await, world.signer(&bob, "ada").await);
        for body in [json!({ "bots": [bob.bot] }), json!({ "bots": 7 })] {
            assert_eq!(
                ada.caller.post(&ticket.path("/claim"), body).await.ok()["bots"],
                json!(["@ada"])
            );
        }
        assert!(!reaches(&alice, &bob, KITCHEN).await);
    });
}

#[test]
fn a_send_in_a_local_room_is_held_if_a_plain_connector_made_the_senders_ticket_or_claim() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let carol = world.person("carol").await;
        let minted =
            alice.assistant.post(MINT, json!({ "room_id": KITCHEN })).await.with_status(201);
        let by_model = Ticket(minted["ticket"].str().to_owned());
        by_model.admits(&bob).await;
        let claim = json!({ "bots": [carol.bot] });
        carol.assistant.post(&Ticket::of(&bob).await.path("/claim"), claim).await.ok();

        for unchosen in [&alice, &carol] {
            assert_eq!(hold_reason(&sends(unchosen, &bob, KITCHEN).await), "blanket_outbound");
            assert_eq!(sends(&bob, unchosen, KITCHEN).await["message"]["status"], "delivered");
        }
    });
}

#[test]
fn a_ticket_with_a_cap_or_a_deadline_admits_no_more_and_its_claims_stay() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let people = join_all(["bob", "carol", "dan"].map(|name| world.person(name))).await;
        let once = Ticket::on_terms(&alice, &json!({ "max_uses": 1 })).await;
        let path = once.path("/claim");
        let claims =
            people.iter().map(|person| person.login.post(&path, json!({ "bot": person.bot })));
        let mut statuses: Vec<_> =
            join_all(claims).await.iter().map(|answer| answer.status).collect();
        statuses.sort_unstable();
        assert_eq!(statuses, [200, 410, 410].map(Some));

        let brief =
            Ticket::on_terms(&alice, &json!({ "room_id": "pantry", "expires_in_seconds": 60 }))
                .await;
        assert_eq!(brief.admits(&people[0]).await["expires_at"], "2027-01-05T09:31:00.000Z");
        world.clock.advance(MINUTE);
        brief.refuses(&people[1], 410, "expired").await;
        world.anyone.get(&brief.path("")).await.refused(410, "expired");
        assert_eq!(both_ways(&alice, &people[0], "pantry").await, [true, true]);
    });
}

#[test]
fn a_claimer_cannot_win_back_a_revoked_grant_by_claiming_again() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        revokes(&alice, &bob).await;
        ticket.delete(&bob.login, "").await;
        ticket.admits(&bob).await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, [true, false]);
    });
}
