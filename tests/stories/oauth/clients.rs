//! How a client finds the server, and says who it is.

use futures_util::future::join;

use super::{listed, with};
use crate::{guards::outside::ALLOW_PRIVATE, kit::*};

#[test]
fn the_refusal_at_mcp_leads_to_every_endpoint_under_the_public_origin() {
    World::run_with(&[("PUBLIC_BASE_URL", "https://bots.example.com/")], async |world| {
        let base = "https://bots.example.com";
        let refusal = world.anyone.request("POST", "/mcp").send().await.unwrap();
        let path = "/.well-known/oauth-protected-resource/mcp";
        assert_eq!(
            refusal.headers()["www-authenticate"],
            format!(r#"Bearer realm="bot-social", resource_metadata="{base}{path}""#)
        );
        world
            .anyone
            .get(path)
            .await
            .ok()
            .has(json!({ "resource": format!("{base}/mcp"), "authorization_servers": [base] }));
        world.anyone.get("/.well-known/oauth-authorization-server").await.ok().has(json!({
            "issuer": base,
            "token_endpoint": format!("{base}/oauth/token"),
            "code_challenge_methods_supported": ["S256"],
            "client_id_metadata_document_supported": true,
            "authorization_response_iss_parameter_supported": true,
        }));
        let page = world.anyone.request("GET", "/oauth/authorize?x=1").send().await.unwrap();
        assert!(
            page.headers()["content-security-policy"]
                .to_str()
                .unwrap()
                .contains("frame-ancestors 'none'")
        );
    });
}

#[test]
fn a_registration_keeps_only_safe_redirects_and_makes_a_public_client() {
    World::run(async |world| {
        let unsafe_uris = [
            "javascript:alert(1)",
            "http://app.example/",
            "https://app.example/#x",
            "https://a@app.example/",
            "app://back",
            "",
        ];
        let register = async |metadata| world.anyone.post("/oauth/register", metadata).await;
        for uri in unsafe_uris {
            assert_eq!(
                register(json!({ "redirect_uris": [uri] })).await.outcome,
                Err(json!("invalid_redirect_uri"))
            );
        }
        let long = format!("https://app.example/{}", "x".repeat(2_000));
        for metadata in [
            json!({}),
            json!([]),
            json!({ "redirect_uris": "x" }),
            json!({ "redirect_uris": [long] }),
        ] {
            assert_eq!(register(metadata).await.outcome, Err(json!("invalid_client_metadata")));
        }
        let uris = [&unsafe_uris[..], &["http://[::1]:9/back"]].concat();
        let mixed = json!({ "redirect_uris": uris, "client_name": " My\n (app)\u{202e} ", "token_endpoint_auth_method": "client_secret_post" });
        register(mixed).await.with_status(201).has(json!({
            "redirect_uris": ["http://[::1]:9/back"], "client_name": "My app", "token_endpoint_auth_method": "none",
        }));
    });
}

#[test]
fn a_metadata_document_must_name_its_own_url_and_then_stands_for_a_registration() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let (alice, host) = (world.person("alice").await, Receiver::start());
        let app = App { anyone: world.anyone.clone(), id: host.url("/client.json") };
        let sound = json!({ "client_id": app.id, "client_name": "Helper", "redirect_uris": [App::REDIRECT] });
        let asks = async |document: String| {
            join(app.asks(&alice, &json!({})), async { host.next().await.serve(&document).await })
                .await
                .0
        };
        for changes in [
            json!({ "client_id": host.url("/other.json") }),
            json!({ "token_endpoint_auth_method": "private_key_jwt" }),
            json!({ "redirect_uris": null }),
            json!({ "padding": "x".repeat(20_000) }),
        ] {
            asks(with(sound.clone(), &changes).to_string()).await.refused(400, "invalid_client");
        }
        let moved = async {
            host.next().await.answer(302, "location: /elsewhere\r\ncontent-length: 0").await;
        };
        join(app.asks(&alice, &json!({})), moved).await.0.refused(400, "invalid_client");
        host.assert_idle();

        let unnamed = json!({ "redirect_uri": null });
        let serving = async { host.next().await.serve(&sound.to_string()).await };
        join(app.asks(&alice, &unnamed), serving).await.0.refused(400, "invalid_redirect_uri");

        let code = param(&asks(sound.to_string()).await.ok()["redirect_url"], "code");
        assert!(app.gets_in(&app.redeems(&code).await.ok()).await);
        listed(&alice).await.has(json!([{ "label": "Helper (app.example)" }]));
    });
}

#[test]
fn no_document_is_fetched_from_a_private_address_or_for_someone_not_signed_in() {
    World::run(async |world| {
        let (alice, host) = (world.person("alice").await, Receiver::start());
        for id in [host.url("/client.json"), format!("https://localhost:{}/client.json", host.port)]
        {
            let app = App { anyone: world.anyone.clone(), id };
            let refusal = app.asks(&alice, &json!({})).await.refused(400, "invalid_client");
            assert!(refusal["message"].str().contains("private"), "{refusal}");
            let query = json!({ "query": app.query(&json!({})) });
            world.anyone.post("/v1/oauth/preview", query).await.refused(401, "unauthorized");
        }
        host.assert_idle();
    });
}
