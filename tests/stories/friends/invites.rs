//! Making, listing, previewing and revoking invites.

use super::scene::*;

#[test]
fn an_invite_is_for_one_friend_and_three_days_unless_it_says_otherwise() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let invite = bob.login.post("/v1/invites", json!({})).await.with_status(201);
        invite.has(json!({
            "bot": { "bot_id": bob.bot, "handle": "@bob.bot", "description": null },
            "scope": "bot", "status": "active", "message": null,
            "offered_capabilities": DEFAULTS, "requested_capabilities": DEFAULTS,
            "auto_accept": true, "uses": 0, "max_uses": 1,
            "created_at": START, "expires_at": "2027-01-08T09:30:00.000Z",
        }));
        let code = invite["code"].str();
        assert!(code.len() == 12 && code.chars().all(|letter| letter.is_ascii_alphanumeric()));
        assert!(invite["url"].str().ends_with(&format!("/i/{code}")));
        bob.audited("invite.created").await.has(json!([{
            "subject": invite["invite_id"],
            "data": {
                "offered": DEFAULTS, "requested": DEFAULTS, "max_uses": 1, "status": "active",
            },
        }]));

        assert_eq!(invites(&bob, json!({ "max_uses": 51 })).await["max_uses"], 50);
        for (hours, until) in [
            (json!(0), "2027-01-08T09:30"),
            (json!("soon"), "2027-01-08T09:30"),
            (json!("2"), "2027-01-05T11:30"),
            (json!(1.5), "2027-01-05T11:00"),
            (json!(-4), "2027-01-05T10:30"),
            (json!(9999), "2027-02-04T09:30"),
        ] {
            let invite = invites(&bob, json!({ "expires_in_hours": hours })).await;
            assert_eq!(invite["expires_at"], format!("{until}:00.000Z"), "{hours}");
        }
    });
}

#[test]
fn a_flawed_invite_is_refused_and_never_made_for_another_bot() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ben = another_bot(&bob, "ben").await;
        stops(&ben).await;
        let cases = [
            (json!({ "bot_id": 7 }), 400, "invalid_request"),
            (json!({ "bot_id": "bob.bto" }), 404, "bot_not_found"),
            (json!({ "bot_handle": alice.handle }), 404, "bot_not_found"),
            (json!({ "bot_id": bob.bot, "bot_handle": "ben" }), 400, "invalid_request"),
            (json!({ "bot_id": "@ben" }), 403, "bot_frozen"),
            (json!({ "message": "a".repeat(501) }), 400, "invalid_request"),
            (json!({ "message": SECRET }), 422, "dlp_blocked"),
            (json!({ "offered_capabilities": ["mind.read"] }), 400, "unknown_capability"),
            (
                json!({ "requested_capabilities": ["message.external"] }),
                400,
                "capability_not_pregrantable",
            ),
            (json!({ "max_uses": 0 }), 400, "invalid_request"),
        ];
        refuses(&bob.login, "/v1/invites", &json!({}), &cases).await;
        bob.login.get("/v1/invites").await.ok().has(json!({ "invites": [] }));
    });
}

#[test]
fn with_no_bot_named_a_member_comes_before_a_loose_bot_and_that_before_the_home() {
    World::run(async |world| {
        let bob = world.flybot("bob").await;
        let chosen =
            async |body| bob.login.post("/v1/invites", body).await.ok()["bot"]["handle"].take();
        assert_eq!(chosen(json!({})).await, "@bob.home");
        another_bot(&bob, "solo").await;
        assert_eq!(chosen(json!({})).await, "@solo");
        let (older, newer) = (member(&bob, "ben").await, member(&bob, "bea").await);
        assert_eq!(chosen(json!({ "bot_id": null })).await, older.handle);
        stops(&older).await;
        assert_eq!(chosen(json!({})).await, newer.handle);
        assert_eq!(
            chosen(json!({ "bot_id": "BOB.home", "bot_handle": bob.bot })).await,
            "@bob.home"
        );
    });
}

#[test]
fn an_owner_pages_through_all_their_invites_and_a_bot_sees_those_it_made() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ben = world.signer(&bob, "ben").await;
        alice.invite().await;
        let by_bot = ben.post("/v1/invites", "invite.create", json!({})).await.ok();
        let for_bot = invites(&through(&bob, &ben.id, "@ben"), json!({})).await;
        let revoked = invites(&bob, json!({})).await;
        bob.login.delete(&link(&revoked)).await.ok();

        let page = bob.login.get("/v1/invites?limit=2").await.ok();
        page["invites"].has(json!([{ "code": revoked["code"], "status": "revoked" }, for_bot]));
        let before = page["next_before"].to_string().replace('"', "");
        bob.login.get(&format!("/v1/invites?limit=2&before={before}")).await.ok().has(json!({
            "invites": [{ "code": by_bot["code"], "status": "pending_owner" }], "next_before": null,
        }));
        let its_own = ben.caller.get("/v1/invites").await.ok();
        its_own["invites"].has(json!([{ "invite_id": by_bot["invite_id"] }]));
    });
}

#[test]
fn anyone_may_preview_a_live_invite_and_leaves_no_trace() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let terms = json!({
            "message": "Join me", "offered_capabilities": [BOOK],
            "requested_capabilities": [FREEBUSY],
        });
        let invite = invites(&bob, terms.clone()).await;
        let before = seen_by(&bob).await;
        let expected = json!({
            "code": invite["code"], "url": invite["url"], "status": "active",
            "inviter": invite["bot"], "expires_at": invite["expires_at"],
            "server": invite["url"].str().split_once("/i/").unwrap().0,
        });
        assert_eq!(world.anyone.get(&link(&invite)).await.ok(), with(expected, &terms));
        assert_eq!(seen_by(&bob).await, before);

        let code = invite["code"].str();
        for wrong in [&code.to_lowercase(), &code.to_uppercase(), invite["invite_id"].str()] {
            if wrong != code {
                let answer = world.anyone.get(&format!("/v1/invites/{wrong}")).await;
                answer.refused(404, "invite_not_found");
            }
        }
        stops(&bob).await;
        world.anyone.get(&link(&invite)).await.refused(403, "bot_frozen");
        resumes(&bob).await;
        assert_eq!(world.anyone.get(&link(&invite)).await.ok()["status"], "active");
    });
}

#[test]
fn a_dead_invite_says_why_and_shows_its_inviter_only_if_it_was_used() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let ben = world.signer(&bob, "ben").await;
        let terms = json!({ "message": "Join me" });
        let brief = with(terms.clone(), &json!({ "expires_in_hours": 1 }));
        let (used, revoked) =
            (invites(&bob, terms.clone()).await, invites(&bob, brief.clone()).await);
        let (expired, spent) = (invites(&bob, brief.clone()).await, invites(&bob, brief).await);
        let waiting = ben.post("/v1/invites", "invite.create", terms.clone()).await.ok();
        let rejected = ben.post("/v1/invites", "invite.create", terms).await.ok();
        alice.joins(used["code"].str()).await;
        another_bot(&alice, "ada").await.joins(spent["code"].str()).await;
        bob.login.delete(&link(&revoked)).await.ok();
        bob.decides(&rejected, "rejected").await.ok();
        world.clock.advance(HOUR + SECOND);

        for (invite, status, words) in [
            (&used, "used", ""),
            (&revoked, "revoked", "invite is revoked"),
            (&expired, "expired", "invite is expired"),
            (&spent, "expired", "invite is expired"),
            (&waiting, "pending_owner", "invite is pending"),
            (&rejected, "rejected", ""),
        ] {
            let shown = match status {
                "used" => json!({ "inviter": { "handle": "@bob.bot" }, "message": "Join me" }),
                _ => json!({ "inviter": null, "message": null }),
            };
            world
                .anyone
                .get(&link(invite))
                .await
                .ok()
                .has(with(shown, &json!({ "status": status })));
            let error =
                carol.login.post(&join(invite), json!({})).await.refused(410, "invite_unavailable");
            assert_eq!(error["invite_status"], status);
            assert!(error["message"].str().contains(words), "{error}");
        }
    });
}

#[test]
fn guessing_at_invite_codes_is_slowed_down() {
    World::run(async |world| {
        for guess in 0..2000 {
            let answer = world.anyone.get(&format!("/v1/invites/{guess:012}")).await;
            if answer.status == Some(429) {
                answer.refused(429, "rate_limited");
                world.clock.advance(DAY);
                world.anyone.get("/v1/invites/000000000000").await.refused(404, "invite_not_found");
                return;
            }
        }
        panic!("every guess was answered");
    });
}

#[test]
fn the_code_of_an_invite_is_not_readable_on_disk() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let invite = invites(&bob, json!({})).await;
        world.person("alice").await.joins(invite["code"].str()).await;
        world.stop().await;
        let stored = world.home.stored();
        assert!(!String::from_utf8_lossy(&stored).contains(invite["code"].str()));
        world.start().await;
        assert_eq!(listed(&bob, &invite).await["code"], invite["code"]);
    });
}

#[test]
fn revoking_an_invite_closes_the_link_and_keeps_those_who_came_by_it() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let invite = invites(&bob, json!({ "max_uses": 5, "auto_accept": false })).await;
        let code = invite["code"].str();
        let (friend, waiting) = (alice.joins(code).await, carol.joins(code).await);
        answers(&bob, &friend, "accept").await;
        for (caller, path) in [(&alice, &*link(&invite)), (&bob, "/v1/invites/inv_0")] {
            caller.login.delete(path).await.refused(404, "invite_not_found");
        }

        let id = invite["invite_id"].str();
        for name in [id, code] {
            let revoked = bob.login.delete(&format!("/v1/invites/{name}")).await.ok();
            assert_eq!(revoked, json!({ "invite_id": id, "status": "revoked" }));
        }
        assert_eq!(bob.audited("invite.revoked").await[0]["subject"], id);
        assert_eq!(row(&bob, &friend).await["status"], "active");
        assert_eq!(answers(&bob, &waiting, "accept").await["status"], "active");
    });
}

#[test]
fn an_owner_makes_only_so_many_invites_in_a_day() {
    World::run_with(&[("BOTSOCIAL_INVITES_PER_OWNER_PER_DAY", "2")], async |world| {
        let bob = world.person("bob").await;
        bob.invite().await;
        another_bot(&bob, "ben").await.invite().await;
        bob.login.post("/v1/invites", json!({})).await.refused(429, "rate_limited");
        world.clock.advance(DAY + SECOND);
        bob.invite().await;
    });
}
