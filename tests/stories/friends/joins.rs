//! An owner follows an invite.

use futures_util::future::join_all;

use super::scene::*;

#[test]
fn a_join_is_complete_when_it_answers_and_is_announced_before_the_first_line() {
    World::run(async |world| {
        let (alice, bob) = (world.flybot("alice").await, world.flybot("bob").await);
        let (ada, ben) = (member(&alice, "ada").await, member(&bob, "ben").await);
        let invite = invites(&ada, json!({ "offered_capabilities": [FREEBUSY] })).await;
        let joined = bob.login.post(&join(&invite), json!({})).await.with_status(201);
        joined.has(json!({
            "status": "active", "awaiting": null, "grants_ready": true,
            "inviter": { "handle": "@ada.alice.home", "owner_display_name": "alice" },
            "joined_as": { "bot_id": ben.bot, "handle": "@ben.bob.home" },
            "grants": [
                { "granted_bot": { "bot_id": ada.bot }, "reply_only": false },
                {
                    "granted_bot": { "bot_id": ben.bot }, "capabilities": DEFAULTS, "reply_only": true,
                },
            ],
        }));
        assert_eq!(names(&joined["grants"][0]["capabilities"]), [FREEBUSY, CHAT, PROFILE]);

        let own = json!({ "bot_id": ada.bot, "peek": true });
        let listed = ada.assistant.tool("list_bot_grants", own.clone()).await.ok();
        listed["grants"].has(json!([{ "grantee": { "handle": ben.handle }, "reply_only": false }]));
        let announced = json!({ "event_type": "relationship.changed", "grants": joined["grants"] });
        ada.assistant.tool("list_inbox", own.clone()).await.ok()["events"].has(json!([announced]));
        ben.tells(&ada, "Hello").await;
        let inbox = ada.assistant.tool("list_inbox", own).await.ok()["events"].each("/event_type");
        assert_eq!(inbox, ["relationship.changed", "conversation.started", "message.received"]);

        let id = &joined["relationship_id"];
        assert_eq!(row(&ben, id.str()).await["requested_capabilities"], json!([FREEBUSY]));
        let record = json!({ "data": { "relationship_id": id, "offered": DEFAULTS } });
        bob.audited("invite.joined").await.has(json!([record]));
        let actor = format!("owner:{}(invite:{})", alice.owner_id, invite["invite_id"].str());
        alice.audited("relationship.accepted").await.has(json!([{ "actor": actor }]));
    });
}

#[test]
fn a_joiner_gives_the_defaults_whatever_the_invite_asks_unless_they_name_more() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let terms = json!({ "max_uses": 2, "requested_capabilities": [FREEBUSY, BOOK] });
        let invite = invites(&bob, terms).await;
        let plain = alice.joins(invite["code"].str()).await;
        assert_eq!(names(&held(&bob, &plain).await), DEFAULTS);

        let body =
            json!({ "code": invite["code"], "offered_capabilities": [BOOK], "message": "Hi" });
        let generous = carol.login.post("/v1/invites/ignored/join", body).await.ok();
        let id = generous["relationship_id"].str();
        assert_eq!(names(&held(&bob, id).await), [BOOK, CHAT, PROFILE]);
        assert_eq!(row(&bob, id).await["message"], "Hi");
    });
}

#[test]
fn without_auto_accept_the_inviter_consents_and_chooses_what_to_give() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let terms = json!({ "auto_accept": false, "offered_capabilities": [FREEBUSY] });
        let path = join(&invites(&bob, terms).await);
        let joined = alice.login.post(&path, json!({ "message": "Hi" })).await.with_status(201);
        joined.has(json!({ "status": "pending_target", "awaiting": "inviter_owner_consent" }));
        assert_eq!((joined.get("grants"), joined.get("grants_ready")), (None, None));
        let id = joined["relationship_id"].str();
        let told = json!({ "relationship_id": id, "untrusted_content": { "message": "Hi" } });
        bob.events("relationship.requested").await.has(json!([told]));

        let consent = json!({ "decision": "accept", "grant_capabilities": [BOOK] });
        let accepted =
            bob.login.post(&format!("/v1/relationships/{id}/consent"), consent).await.ok();
        assert_eq!(find(&accepted["grants"], "grantee_bot", &bob.bot)["reply_only"], 1);
        assert_eq!(names(&held(&alice, id).await), [BOOK, CHAT, PROFILE]);
        bob.says(&alice, "Hello").await.refused(403, "bot_not_shared");
    });
}

#[test]
fn a_refused_join_spends_no_use_and_leaves_nothing() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ben = another_bot(&bob, "ben").await;
        let path = join(&invites(&bob, json!({})).await);
        for down in [&alice, &bob] {
            stops(down).await;
            let answer = alice.login.post(&path, json!({ "from_bot_id": alice.bot })).await;
            answer.refused(403, "bot_frozen");
            resumes(down).await;
        }

        let before = (seen_by(&alice).await, seen_by(&bob).await);
        let cases = [
            (json!({ "from_bot_id": bob.bot }), 404, "bot_not_found"),
            (json!({ "bot_handle": "alice.bto" }), 404, "bot_not_found"),
            (json!({ "code": 7 }), 400, "invalid_request"),
            (json!({ "code": "000000000000" }), 404, "invite_not_found"),
            (json!({ "message": "a".repeat(501) }), 400, "invalid_request"),
            (json!({ "message": SECRET }), 422, "dlp_blocked"),
            (json!({ "offered_capabilities": ["mind.read"] }), 400, "unknown_capability"),
        ];
        refuses(&alice.login, &path, &json!({}), &cases).await;
        let own = bob.login.post(&path, json!({ "from_bot_id": ben.bot })).await;
        let error = own.refused(400, "invalid_request");
        assert!(error["message"].str().contains("cannot join your own invite"), "{error}");
        assert_eq!((seen_by(&alice).await, seen_by(&bob).await), before);
    });
}

#[test]
fn a_pair_that_is_joined_or_waiting_is_pointed_to_its_relationship() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let carol = world.person("carol").await;
        let pending = asks(&bob, &carol).await;
        for (joiner, inviter, auto_accept, id) in [
            (&alice, &bob, true, &friendship),
            (&bob, &alice, false, &friendship),
            (&carol, &bob, true, &pending),
        ] {
            let invite = invites(inviter, json!({ "auto_accept": auto_accept })).await;
            let answer = joiner.login.post(&join(&invite), json!({})).await;
            answer.refused(409, "relationship_exists").has(json!({ "relationship_id": id }));
            assert_eq!(listed(inviter, &invite).await["uses"], 0);
        }
    });
}

#[test]
fn a_use_comes_back_once_when_a_waiting_join_ends_and_never_after_it_succeeded() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let invite = invites(&bob, json!({ "max_uses": 2, "auto_accept": false })).await;
        let friendship = alice.joins(invite["code"].str()).await;
        answers(&bob, &friendship, "accept").await;
        unfriends(&alice, &friendship).await;

        for ending in ["declined", "withdrawn", "blocked"] {
            let joiner = world.person(ending).await;
            let id = joiner.joins(invite["code"].str()).await;
            listed(&bob, &invite).await.has(json!({ "uses": 2, "status": "used" }));
            match ending {
                "declined" => answers(&bob, &id, "decline").await,
                "withdrawn" => unfriends(&joiner, &id).await,
                _ => blocks(&bob, &id).await,
            };
            listed(&bob, &invite).await.has(json!({ "uses": 1, "status": "active" }));
            unfriends(&joiner, &id).await;
            blocks(&joiner, &id).await;
            assert_eq!(listed(&bob, &invite).await["uses"], 1, "{ending}");
        }
    });
}

#[test]
fn a_join_that_lapsed_leaves_its_place_to_the_next_comer() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let invite =
            invites(&alice, json!({ "auto_accept": false, "expires_in_hours": 720 })).await;
        let lapsed = bob.joins(invite["code"].str()).await;
        carol.login.post(&join(&invite), json!({})).await.refused(410, "invite_unavailable");
        world.clock.advance(7 * DAY + SECOND);

        let id = carol.joins(invite["code"].str()).await;
        assert_eq!(answers(&alice, &id, "accept").await["status"], "active");
        assert_eq!(row(&bob, &lapsed).await["status"], "expired");
        assert_eq!(listed(&alice, &invite).await["uses"], 1);
    });
}

#[test]
fn of_many_who_join_at_once_only_as_many_get_in_as_the_invite_allows() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let path = join(&invites(&bob, json!({ "max_uses": 3 })).await);
        let mut crowd = Vec::new();
        for number in 0..8 {
            crowd.push(world.person(&format!("guest{number}")).await);
        }
        let tries = join_all(crowd.iter().map(|guest| guest.login.post(&path, json!({})))).await;
        let mut statuses: Vec<_> = tries.iter().filter_map(|answer| answer.status).collect();
        statuses.sort_unstable();
        assert_eq!(statuses, [201, 201, 201, 410, 410, 410, 410, 410]);
        assert_eq!(shares(&bob).await.list().len(), 3);
    });
}

#[test]
fn an_old_link_does_not_undo_a_removal_but_a_new_one_does() {
    World::run(async |world| {
        for (removal, status, code) in [
            ("unfriend", 410, "invite_unavailable"),
            ("unshare", 410, "invite_unavailable"),
            ("revoke", 410, "invite_unavailable"),
            ("decline", 429, "decline_cooldown"),
        ] {
            let host = world.person(&format!("{removal}-host")).await;
            let guest = world.person(&format!("{removal}-guest")).await;
            let old = invites(&host, json!({ "max_uses": 9 })).await;
            let id = asks(&guest, &host).await;
            answers(&host, &id, if removal == "decline" { "decline" } else { "accept" }).await;
            world.clock.advance(MINUTE);
            match removal {
                "unfriend" => drop(unfriends(&host, &id).await),
                "unshare" => drop(unshares(&host).await),
                "revoke" => {
                    let grant = holds(&guest, &id, CHAT).await["grant_id"].take();
                    host.login.delete(&format!("/v1/grants/{}", grant.str())).await.ok();
                }
                _ => {}
            }

            guest.login.post(&join(&old), json!({})).await.refused(status, code);
            world.person(removal).await.joins(old["code"].str()).await;
            world.clock.advance(MINUTE);
            guest.joins(&host.invite().await).await;
            guest.tells(&host, "Back again").await;
        }
    });
}

#[test]
fn one_who_left_by_their_own_choice_may_return_by_the_same_link() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let invite = invites(&bob, json!({ "max_uses": 2 })).await;
        let first = alice.joins(invite["code"].str()).await;
        world.clock.advance(MINUTE);
        unfriends(&alice, &first).await;
        assert_ne!(alice.joins(invite["code"].str()).await, first);
    });
}
