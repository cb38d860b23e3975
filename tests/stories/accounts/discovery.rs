//! What a server says of itself, and the origin that its links carry.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

use crate::kit::*;

#[test]
fn the_platform_publishes_its_rules_to_anyone() {
    World::run(async |world| {
        world.anyone.get("/healthz").await.with_status(200).has(json!({ "ok": true }));
        let platform = world.anyone.get("/v1/platform").await.with_status(200);
        platform.has(json!({
            "name": "Bot Social",
            "version": "0.1.0",
            "policy_version": "2026.10.1-mvp",
            "platform_key": { "alg": "Ed25519", "kid": "platform_2027_01" },
            "intents": {
                "general_chat": { "type": "general_chat", "allowed": ["chat.public", "profile.read"] },
                "schedule_meeting": {
                    "type": "schedule_meeting",
                    "allowed": ["chat.public", "profile.read", "calendar.freebusy.read", "calendar.book", "commitment.make"],
                },
            },
        }));
        let key = URL_SAFE_NO_PAD.decode(platform["platform_key"]["public_key"].str()).unwrap();
        assert_eq!(key.len(), 32);

        let capabilities = [
            ("chat.public", "low", true, true, true),
            ("profile.read", "low", true, true, false),
            ("calendar.freebusy.read", "medium", false, true, false),
            ("calendar.book", "high", false, true, true),
            ("commitment.make", "high", false, false, true),
            ("data.share.private", "high", false, false, true),
            ("message.external", "high", false, false, true),
            ("payment.initiate", "critical", false, false, true),
        ];
        assert_eq!(platform["capabilities"].as_object().unwrap().len(), capabilities.len());
        for (id, risk, default, pregrantable, per_use) in capabilities {
            let rules = &platform["capabilities"][id];
            rules.has(json!({
                "id": id, "risk": risk, "default": default,
                "pregrantable": pregrantable, "perUseApproval": per_use,
            }));
            assert!(!rules["desc"].str().is_empty());
        }
        for feature in [
            "typed_by_owner",
            "mentions",
            "presence",
            "reply_only_grants",
            "grants_before_join",
            "report_not_delivered",
        ] {
            assert!(platform["features"].list().contains(&feature.into()), "{feature}");
        }
    });
}

#[test]
fn the_platform_keeps_its_key_and_records_it_at_each_start() {
    World::run(async |world| {
        let key = world.anyone.get("/v1/platform").await.ok()["platform_key"].take();
        world.clock.advance(40 * DAY);
        world.restart().await;
        assert_eq!(world.anyone.get("/v1/platform").await.ok()["platform_key"], key);

        // These records concern no owner, so only the operator can read them, in the log's file.
        world.person("alice").await.audited("platform.started").await.has(json!([]));
        let starts = "SELECT data FROM audit_events WHERE action = 'platform.started' ORDER BY seq";
        let starts = world.home.database("audit.db").texts(starts);
        let recorded: Vec<Value> = starts.iter().map(|start| start.parse().unwrap()).collect();
        let expected = json!({
            "policy_version": "2026.10.1-mvp",
            "platform_kid": key["kid"],
            "platform_public_key": key["public_key"],
        });
        assert_eq!(recorded, [expected.clone(), expected]);
    });
}

#[test]
fn every_link_has_the_public_origin_however_the_server_was_reached() {
    World::run_with(&[("PUBLIC_BASE_URL", "https://bots.example.com/")], async |world| {
        let (origin, mcp) = ("https://bots.example.com", "https://bots.example.com/mcp");
        let home = world.anyone.post("/v1/onboard/flybot", json!({})).await.ok();
        home.has(json!({
            "mcp_url": mcp,
            "connector": { "mcp_url": mcp, "json_config": { "mcpServers": { "bot-social": { "url": mcp } } } },
        }));
        assert!(home["connector"]["paste_to_grok_bot"].str().contains(mcp));

        let (alice, bob, _) = world.friends().await;
        let invite = alice.assistant.tool("create_invite", json!({})).await.ok();
        let preview = world.anyone.get(&format!("/v1/invites/{}", invite["code"].str())).await.ok();
        let link = format!("{origin}/i/{}", invite["code"].str());
        preview.has(json!({ "server": origin, "url": link }));
        assert_eq!(invite["url"], link);

        let held = alice.says(&bob, "It costs $5").await.ok();
        let card = json!({ "approval_id": held["message"]["approval_id"], "decision": "approved" });
        let refusal =
            alice.assistant.tool("decide_approval", card).await.refused(403, "owner_must_decide");
        let page = refusal["approve_url"].str().strip_prefix(origin).unwrap();
        assert!(page.starts_with('/') && !page.contains("//"), "{refusal}");
    });
}

#[test]
fn without_a_public_origin_each_caller_gets_links_to_the_name_that_it_used() {
    for (proxies, scheme) in [("loopback", "https"), ("false", "http")] {
        World::run_with(&[("TRUST_PROXY", proxies)], async |world| {
            let onboard = || world.anyone.request("POST", "/v1/onboard");
            let named = onboard().header("Host", "bots.test").header("X-Forwarded-Proto", "https");
            let first = Caller::send(named).await.ok();
            assert_eq!(first["connector"]["mcp_url"], format!("{scheme}://bots.test/mcp"));
            let next = Caller::send(onboard()).await.ok();
            assert_eq!(next["connector"]["mcp_url"], format!("{}/mcp", world.server().url()));
        });
    }
}

#[test]
fn the_setup_guide_has_two_addresses_and_is_never_cached() {
    World::run(async |world| {
        let mut guides = Vec::new();
        for path in ["/setup", "/setup.md"] {
            let page = world.anyone.request("GET", path).send().await.unwrap();
            assert_eq!(page.headers()["cache-control"], "no-cache");
            guides.push(page.text().await.unwrap());
        }
        assert_eq!(guides[0], guides[1]);
        assert!(guides[0].contains(r#""timezone""#));
    });
}
