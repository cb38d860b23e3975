//! The Bots that others have shared with an owner, and giving one back.

use super::scene::*;

async fn remote(reader: &Person) -> Value {
    reader.assistant.get("/v1/remote-bots").await.ok()
}

#[test]
fn remote_bots_come_once_for_each_holder_and_once_in_their_home() {
    World::run(async |world| {
        let (alice, bob) = (world.flybot("alice").await, world.flybot("bob").await);
        let (ada, amy) = (member(&alice, "ada").await, member(&alice, "amy").await);
        let (ben, bea) = (member(&bob, "ben").await, member(&bob, "bea").await);
        member(&bob, "hidden").await;
        let first = ada.joins(&ben.invite().await).await;
        world.clock.advance(MINUTE);
        let second = amy.joins(&ben.invite().await).await;
        world.clock.advance(MINUTE);
        let third = bea.joins(&ada.invite().await).await;

        let listed = remote(&alice).await;
        let entry = json!({
            "bot_id": ben.bot, "handle": "@ben.bob.home", "display_name": "ben", "avatar": null,
            "grant_id": holds(&ada, &first, CHAT).await["grant_id"],
            "scope": "person", "room": null, "rooms": [], "created_at": START,
            "expires_at": IN_90_DAYS, "relationship_id": first, "side": "joiner",
            "reply_only": false,
        });
        listed["bots"].has(json!([
            with(entry.clone(), &json!({ "via": ada.handle, "owner_display_name": "bob" })),
            { "bot_id": ben.bot, "via": amy.handle, "relationship_id": second },
            { "bot_id": bea.bot, "via": ada.handle, "side": "inviter", "reply_only": true },
        ]));
        listed["homes"].has(json!([{
            "home": { "bot_id": bob.bot, "handle": "@bob.home", "owner_display_name": "bob" },
            "bots": [entry, { "bot_id": bea.bot }],
            "relationship_id": first,
            "side": "joiner",
            "relationship_ids": [first, second, third],
            "relationship_sides": { &first: "joiner", &second: "joiner", &third: "inviter" },
            "scope": "member",
            "via": [ada.handle, amy.handle],
        }]));
        assert!(!listed.to_string().contains("hidden"));
    });
}

#[test]
fn a_home_narrows_the_list_to_what_it_and_its_members_hold() {
    World::run(async |world| {
        let alice = world.flybot("alice").await;
        let (ada, outside) = (member(&alice, "ada").await, another_bot(&alice, "solo").await);
        let (bob, carol) = (world.flybot("bob").await, world.person("carol").await);
        ada.joins(&bob.invite().await).await;
        outside.joins(&carol.invite().await).await;

        let homes = remote(&alice).await["homes"].each("/home/handle");
        assert_eq!(homes, ["@bob.home", "@carol.bot"]);
        for path in [
            "remote-bots?home=@alice.home",
            &format!("remote-bots?home_id={}", alice.bot),
            "homes/alice.home/remote-bots",
        ] {
            let narrowed = alice.assistant.get(&format!("/v1/{path}")).await.ok();
            assert_eq!(narrowed["bots"].each("/handle"), ["@bob.home"], "{path}");
        }
        for path in ["remote-bots?home=solo", "remote-bots?home=bob.home", "homes/none/remote-bots"]
        {
            alice.login.get(&format!("/v1/{path}")).await.refused(404, "home_not_found");
        }
    });
}

#[test]
fn a_friendship_with_a_home_covers_none_of_its_members() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.flybot("bob").await);
        let ben = member(&bob, "ben").await;
        befriend(&alice, &bob).await;
        alice.says(&ben, "Hello").await.refused(403, "no_relationship");
        ben.says(&alice, "Hello").await.refused(403, "no_relationship");
        assert_eq!(remote(&alice).await["bots"].each("/handle"), ["@bob.home"]);
    });
}

#[test]
fn a_share_is_not_listed_while_either_end_is_stopped() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for down in [&alice, &bob] {
            stops(down).await;
            remote(&alice).await.has(json!({ "bots": [], "homes": [] }));
            resumes(down).await;
            assert_eq!(remote(&alice).await["bots"].each("/handle"), ["@bob.bot"]);
        }
    });
}

#[test]
fn a_share_that_is_given_back_ends_in_that_direction_only() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let all = Value::from(held(&alice, &id).await.each("/grant_id"));
        let named = holds(&alice, &id, PROFILE).await["grant_id"].take();
        let path = format!("/v1/remote-bots/{}", named.str());
        alice.says(&bob, "Lunch?").await.ok();
        bob.login.delete(&path).await.refused(403, "forbidden");
        for wrong in ["/v1/remote-bots/grt_0", &format!("{path}?bot_id={}", alice.bot)] {
            alice.login.delete(wrong).await.refused(404, "grant_not_found");
        }

        let declined = alice.assistant.delete(&format!("{path}?bot_id=@bob.bot")).await.ok();
        let ends = json!({ "granted_bot": bob.bot, "grantee_bot": alice.bot });
        let answer = json!({ "grant_id": named, "status": "declined", "rooms_removed": [] });
        declined.has(with(answer, &ends));
        assert_eq!(names(&declined["declined"]), names(&all));
        alice.login.delete(&path).await.refused(404, "grant_not_found");
        for told in [&alice, &bob] {
            let event =
                json!({ "relationship_id": id, "capability": PROFILE, "status": "declined" });
            told.events("grant.changed").await.has(json!([with(event, &ends)]));
        }
        let data = json!({ "capability": PROFILE, "grantor_owner": bob.owner_id });
        alice.audited("grant.declined").await.has(json!([{ "data": with(data, &ends) }]));
        alice.events("approval.decided").await.has(json!([{ "reason": "grant_revoked" }]));
        remote(&alice).await.has(json!({ "bots": [] }));
        bob.tells(&alice, "I can still write").await;
    });
}

#[test]
fn the_right_to_reply_cannot_be_given_back() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        let reply = holds(&bob, &id, CHAT).await["grant_id"].take();
        let path = format!("/v1/remote-bots/{}", reply.str());
        bob.login.delete(&path).await.refused(404, "grant_not_found");

        let full = gives(&alice, &id, json!({ "capability": BOOK })).await;
        assert_eq!(bob.login.delete(&path).await.ok()["declined"], json!([full]));
        alice.tells(&bob, "Lunch?").await;
        bob.tells(&alice, "Gladly").await;
    });
}
