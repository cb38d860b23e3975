//! Minting a ticket to a local room, and looking at one.

use super::scene::*;

#[test]
fn a_ticket_names_its_inviter_and_anyone_can_see_where_it_leads() {
    World::run_with(&[("PUBLIC_BASE_URL", "https://bots.example.com/")], async |world| {
        let home = world.flybot("alice").await;
        let scout = member(&home, "scout").await;
        member(&home, "younger").await;
        let wanted = json!({ "room_id": "Home.1:a_b-c", "name": " The  [big]\n<@\"`Kitchen`\"> " });
        let minted = home.assistant.post(MINT, wanted).await.with_status(201);
        let ticket = Ticket(minted["ticket"].str().to_owned());
        let room = json!({
            "kind": "local_room", "room_id": "Home.1:a_b-c", "name": "The big Kitchen", "expires_at": null,
            "inviter": { "handle": scout.handle, "home": home.handle },
        });
        minted.has(room.clone());
        assert_eq!(ticket.0.len(), 22);
        assert_eq!(
            minted["url"],
            format!("https://bots.example.com/r/{}/{}", scout.handle, ticket.0)
        );

        let records = home.audited("local_room.invite_minted").await;
        records.has(json!([{ "subject": "Home.1:a_b-c", "data": { "inviter_bot": scout.bot } }]));
        assert!(!records.to_string().contains(&ticket.0));
        world.clock.advance(400 * DAY);
        let lead =
            json!({ "handle": scout.handle, "display_name": "scout", "owner_name": "alice" });
        assert_eq!(
            world.anyone.get(&ticket.path("")).await.ok(),
            with(room, &json!({ "lead": lead, "claimed": false }))
        );
    });
}

#[test]
fn the_inviter_is_the_named_bot_or_else_the_oldest_active_one_and_a_name_is_cut_to_sixty() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = another_bot(&alice, "ada").await;
        let mint = async |terms| {
            alice
                .login
                .post(MINT, with(terms, &json!({ "room_id": KITCHEN })))
                .await
                .with_status(201)
        };
        mint(json!({}))
            .await
            .has(json!({ "name": null, "inviter": { "handle": alice.handle, "home": null } }));
        for field in ["bot_id", "bot_handle", "handle"] {
            assert_eq!(mint(json!({ field: "ADA" })).await["inviter"]["handle"], ada.handle);
        }
        stops(&alice).await;
        mint(json!({ "name": "[<>]" }))
            .await
            .has(json!({ "name": null, "inviter": { "handle": ada.handle } }));
        assert_eq!(mint(json!({ "name": "n".repeat(70) })).await["name"], "n".repeat(60));
    });
}

#[test]
fn a_mint_is_checked_for_its_room_then_its_bot_then_its_budget() {
    World::run_with(&[("BOTSOCIAL_FACE_ROOM_INVITES_PER_ACCOUNT", "2")], async |world| {
        let (alice, bob, room) = pair(world).await;
        let (ada, stopped) = (world.signer(&alice, "ada").await, another_bot(&alice, "eve").await);
        stops(&stopped).await;
        ada.caller.post(MINT, json!({ "room_id": KITCHEN })).await.refused(403, "owner_only");
        for name in [SECRET, "Call +4912345678"] {
            let wanted = json!({ "room_id": KITCHEN, "name": name });
            alice.assistant.post(MINT, wanted).await.refused(422, "dlp_blocked");
        }
        // The room's own ticket spent the other half of the budget.
        Ticket::of(&alice).await;
        for (body, status, code) in [
            (json!({ "bot_id": bob.bot }), 400, "invalid_request"),
            (json!({ "room_id": 7 }), 400, "invalid_request"),
            (json!({ "room_id": "two words" }), 400, "invalid_request"),
            (json!({ "room_id": "r".repeat(65) }), 400, "invalid_request"),
            (json!({ "room_id": room.id, "bot_id": bob.bot }), 409, "face_room"),
            (json!({ "room_id": KITCHEN, "bot_id": 7 }), 400, "invalid_request"),
            (json!({ "room_id": KITCHEN, "bot_id": bob.bot }), 404, "bot_not_found"),
            (json!({ "room_id": KITCHEN, "bot_id": stopped.bot }), 403, "bot_frozen"),
            (json!({ "room_id": KITCHEN }), 429, "rate_limited"),
        ] {
            alice.login.post(MINT, body).await.refused(status, code);
        }
    });
}

#[test]
fn the_types_of_the_bot_and_the_name_of_a_mint_are_checked_in_their_turn() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        for (body, status, code) in [
            (json!({ "room_id": KITCHEN, "name": 7 }), 400, "invalid_request"),
            (json!({ "room_id": room.id, "bot_id": 7 }), 409, "face_room"),
            (json!({ "room_id": KITCHEN, "bot_id": bob.bot, "name": 7 }), 404, "bot_not_found"),
        ] {
            alice.login.post(MINT, body).await.refused(status, code);
        }
    });
}

#[test]
fn the_minter_sees_every_claim_and_anyone_else_only_their_own() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let (carol, dan) = (world.person("carol").await, world.person("dan").await);
        ticket.admits(&carol).await;
        let sees = async |caller: &Caller| caller.get(&ticket.path("")).await.ok();
        let bobs = json!({
            "home": bob.handle, "bots": [bob.handle], "members": [{ "handle": bob.handle, "owner_name": "bob" }],
        });
        let carols = json!({ "home": null, "bots": [carol.handle] });
        sees(&alice.assistant)
            .await
            .has(json!({ "claimed": false, "claimers": [bobs, carols], "claimer": carols }));
        for (reader, claim) in [(&bob, bobs), (&dan, Value::Null)] {
            let seen = sees(&reader.login).await;
            seen.has(json!({ "claimed": !claim.is_null(), "claimer": claim }));
            assert_eq!(seen.get("claimers"), None);
        }
        let seen = sees(&world.anyone).await;
        assert_eq!((seen.get("claimer"), seen.get("claimers")), (None, None));
        world
            .anyone
            .holding(&json!("otk_unknown"))
            .get(&ticket.path(""))
            .await
            .refused(401, "unauthorized");
    });
}

#[test]
fn only_misses_spend_the_preview_budget_so_the_minter_can_poll_for_claims() {
    World::run_with(&[("BOTSOCIAL_FACE_ROOM_ATTEMPTS_PER_IP", "3")], async |world| {
        let (alice, _, room) = pair(world).await;
        let ticket = Ticket::of(&alice).await;
        for _ in 0..150 {
            alice.assistant.get(&ticket.path("")).await.ok();
        }
        for miss in ["short".to_owned(), "A".repeat(22), room.ticket] {
            world.anyone.get(&Ticket(miss).path("")).await.refused(404, "invite_not_found");
        }
        let refusal =
            world.anyone.get(&Ticket("B".repeat(22)).path("")).await.refused(429, "rate_limited");
        assert_eq!(refusal["scope"], "invite_preview");
        world.anyone.get(&ticket.path("")).await.ok();
    });
}
