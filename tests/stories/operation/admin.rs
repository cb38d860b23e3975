//! `botsocial admin`, beside a running server and without one.

use crate::kit::*;

async fn signs_up(world: &World, name: &str, address: &str, code: &Value) -> Answer {
    let account = json!({ "username": name, "password": PASSWORD, "signup_code": code });
    let request = world.anyone.request("POST", "/v1/onboard").header("x-forwarded-for", address);
    Caller::send(request.json(&account)).await
}

async fn signs_in(world: &World, name: &str, password: &str) -> Answer {
    world.anyone.post("/v1/auth/login", json!({ "username": name, "password": password })).await
}

async fn names(world: &World, line: &str) -> Vec<Value> {
    world.admin(line).await["accounts"].each("/username")
}

#[test]
fn a_suspension_holds_at_once_and_its_end_brings_everything_back() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        alice.says(&bob, "Tennis on Saturday?").await.ok();
        let (held, reply) =
            (alice.says(&bob, "It costs $5.").await.ok(), bob.says(&alice, "Yes").await.ok());
        let (invite, stopped) = (alice.invite().await, world.signer(&alice, "stopped").await);
        alice.login.post("/v1/emergency-stop", json!({ "bot_id": stopped.id })).await.ok();
        let room = Room::named(&alice, &[]).await;
        let mut stream = alice.login.stream("").await;

        assert_eq!(names(world, "suspend @Alice.bot").await, ["alice"]);
        assert_eq!(stream.frame().await, None);
        for _ in 0..2 {
            for token in [&alice.login, &alice.assistant] {
                token.get("/v1/face-rooms").await.refused(403, "account_suspended");
            }
            signs_in(world, "alice", PASSWORD).await.refused(403, "account_suspended");
            signs_in(world, "alice", "a wrong password").await.refused(401, "invalid_credentials");
            bob.says(&alice, "Are you there?").await.refused(404, "bot_not_found");
            bob.decides(&reply, "approved").await.refused(403, "bot_frozen");
            world.anyone.get(&format!("/v1/invites/{invite}")).await.refused(403, "bot_frozen");
            room.admits(&bob).await.refused(404, "invite_not_found");
            world.restart().await;
        }
        assert_eq!(names(world, "list --suspended").await, ["alice"]);

        world.admin("reinstate --suspended").await;
        room.admits(&bob).await.ok();
        alice.decides(&held, "approved").await.ok();
        alice.says(&bob, "I am back.").await.ok();
        assert_eq!(bob.heard().await, ["Tennis on Saturday?", "It costs $5.", "I am back."]);
        assert_eq!(
            alice.login.get("/v1/bots").await.ok()["bots"].each("/status"),
            ["active", "frozen"]
        );
        for action in ["owner.suspended", "owner.reinstated"] {
            alice.audited(action).await.has(json!([{ "actor": "operator" }]));
        }
    });
}

#[test]
fn a_flood_is_found_by_time_and_address_and_deleted_only_when_meant() {
    World::run(async |world| {
        let arrivals = [
            ("ann", "198.51.100.7"),
            ("spam1", "203.0.113.1"),
            ("spam2", "203.0.113.2"),
            ("ben", "2001:db8::1"),
        ];
        for (name, address) in arrivals {
            signs_up(world, name, address, &Value::Null).await.ok();
            world.clock.advance(HOUR);
        }
        for is_running in [true, false] {
            if !is_running {
                world.stop().await;
            }
            for selection in [
                "--from 203.0.113.0/24",
                "--from 203.0.113.9/24",
                "--since '2027-01-05 10:30' --until 2027-01-05T13:00+01:00",
                "SPAM1 ' spam2 ' --since 2027-01-05",
            ] {
                assert_eq!(
                    names(world, &format!("delete --dry-run {selection}")).await,
                    ["spam1", "spam2"]
                );
            }
            assert_eq!(names(world, "suspend --dry-run --from 2001:DB8::/32").await, ["ben"]);
            let listed = world.operator("admin delete --from 203.0.113.1").await.fails("add --yes");
            assert!(listed.contains("spam1") && listed.contains("Would delete: 1"), "{listed}");
            world.operator("admin delete --yes").await.fails("name some, or select them");
            world.operator("admin delete --yes ann nobody").await.fails(r#"no account "nobody""#);
            world.operator("admin list --since 5/1/2027").await.fails("--since: cannot read");
            assert_eq!(
                world.admin("list").await["accounts"].each("/suspended_at"),
                [(); 4].map(|()| Value::Null)
            );
        }

        world.admin("delete --yes --from 203.0.113.0/24").await;
        assert!(!String::from_utf8_lossy(&world.home.stored()).contains("203.0.113."));
        world.start().await;
        signs_in(world, "spam1", PASSWORD).await.refused(401, "invalid_credentials");
        world.admin("delete --yes ben").await;
        assert_eq!(names(world, "list").await, ["ann"]);
        let ann = world.anyone.holding(&signs_in(world, "ann", PASSWORD).await.ok()["owner_token"]);
        ann.get("/v1/me/export").await.ok()["records"][0]["data"]
            .has(json!({ "signed_up_from": "198.51.100.7" }));
    });
}

#[test]
fn a_reset_password_ends_logins_and_recovery_codes_and_keeps_connectors() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let code = alice.chooses_password().await;
        let reset = world.admin(&format!("reset-password {}", alice.owner_id)).await;

        alice.login.get("/v1/me").await.refused(401, "unauthorized");
        signs_in(world, "alice", OWN_PASSWORD).await.refused(401, "invalid_credentials");
        let recovery =
            json!({ "username": "alice", "recovery_code": code, "new_password": PASSWORD });
        world.anyone.post("/v1/auth/recover", recovery).await.refused(401, "invalid_credentials");
        alice.assistant.tool("whoami", json!({})).await.ok();
        let login = world
            .anyone
            .holding(&signs_in(world, "alice", reset["password"].str()).await.ok()["owner_token"]);
        Person { login, ..alice }
            .audited("owner.password_reset")
            .await
            .has(json!([{ "actor": "operator" }]));
    });
}

#[test]
fn a_reissued_token_has_the_reach_of_the_one_that_it_ends() {
    World::run(async |world| {
        let bob = world.flybot("bob").await;
        let host = world.anyone.holding(&world.admin("reissue-token bob").await["token"]);
        bob.assistant.get("/v1/face-rooms").await.refused(401, "unauthorized");
        host.get("/v1/face-rooms").await.ok();

        let narrow = json!({ "label": "Narrow", "bot_id": bob.bot });
        let narrow = bob.login.post("/v1/connector-tokens", narrow).await.ok()["token_id"].take();
        world
            .operator("admin reissue-token bob")
            .await
            .fails(&format!(r#"name one of {} "Narrow""#, narrow.str()));
        world.person("eve").await;
        world
            .operator(&format!("admin reissue-token eve --token {narrow}"))
            .await
            .fails("no such connector");
        world
            .admin(&format!("reissue-token bob --token {narrow}"))
            .await
            .has(json!({ "replaces": narrow }));
        bob.login.get("/v1/connector-tokens").await.ok()["tokens"].has(json!([
            { "status": "active", "label": "Narrow", "attest_typed_by_owner": false, "bot_id": bob.bot },
            { "status": "revoked", "token_id": narrow },
            { "status": "active", "attest_typed_by_owner": true, "bot_id": null },
            { "status": "revoked" },
        ]));
    });
}

#[test]
fn a_made_code_runs_out_by_use_by_age_or_when_it_is_revoked() {
    World::run_with(&[("BOTSOCIAL_SIGNUP", "code")], async |world| {
        let from = "192.0.2.1";
        let made = world.admin("make-code --uses 2 --label 'Chess club'").await;
        let typed = json!(format!(" {} ", made["code"].str().to_lowercase().replace('-', " ")));
        signs_up(world, "ann", from, &typed).await.ok();
        signs_up(world, "ann", from, &typed).await.refused(409, "username_taken");
        let racing = ["ben", "cy", "di"].map(|name| signs_up(world, name, from, &made["code"]));
        let answers = futures_util::future::join_all(racing).await;
        assert_eq!(answers.iter().filter(|answer| answer.outcome.is_ok()).count(), 1);
        world.admin("list-codes").await["codes"]
            .has(json!([{ "label": "Chess club", "uses": 2, "max_uses": 2 }]));

        let (lapsing, revoked) =
            (world.admin("make-code --days 1").await, world.admin("make-code").await);
        world.admin(&format!("revoke-code {}", revoked["terms"]["code_id"])).await;
        world.clock.advance(DAY);
        for spent in [lapsing, revoked] {
            signs_up(world, "ed", from, &spent["code"]).await.refused(403, "signup_code_required");
        }
        world.operator("admin revoke-code nothing").await.fails("no sign-up code with that id");
    });
}
