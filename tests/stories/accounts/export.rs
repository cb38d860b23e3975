//! Taking away a copy of all one's data.

use std::collections::BTreeSet;

use super::support::*;
use crate::kit::*;

/// Every record of an export, and how many pages they came in.
async fn exported(login: &Caller) -> (Vec<Value>, usize) {
    let (mut found, mut query) = (Vec::new(), String::new());
    for pages in 1..1_000 {
        let page = login.get(&format!("/v1/me/export?{query}")).await.with_status(200);
        found.extend_from_slice(page["records"].list());
        if page["next_cursor"].is_null() {
            return (found, pages);
        }
        query = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("cursor", page["next_cursor"].str())
            .finish();
    }
    panic!("the export does not end");
}

/// The `data` of the records of one type, as an array.
fn of_type(export: &[Value], kind: &str) -> Value {
    export
        .iter()
        .filter(|record| record["type"] == kind)
        .map(|record| record["data"].clone())
        .collect()
}

#[test]
fn an_export_holds_all_that_is_the_owners_and_no_secret() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        sets(&alice, json!({ "sensitive_terms": ["Kestrel"] })).await;
        let (ada, code) = (world.signer(&alice, "ada").await, alice.invite().await);
        let sent = alice.tells(&bob, "Tennis on Saturday?").await;
        bob.tells(&alice, "Gladly").await;
        alice.says(&bob, "Still a draft").await.ok();

        let (export, _) = exported(&alice.login).await;
        of_type(&export, "account").has(json!([{
            "username": "alice", "sensitive_terms": ["Kestrel"], "bots": [{ "id": alice.bot }, { "id": ada.id }],
        }]));
        of_type(&export, "connector_token").has(json!([{ "label": "Grok Bot" }]));
        of_type(&export, "relationship").has(json!([{ "relationship_id": friendship }]));
        of_type(&export, "invite").has(json!([{ "code": code }]));
        of_type(&export, "conversation")
            .has(json!([{ "conversation_id": sent["conversation_id"] }]));
        assert_eq!(of_type(&export, "approval").list().len(), 2);
        let messages = of_type(&export, "message");
        assert_eq!(messages.each("/conversation_id"), [sent["conversation_id"].str(); 3]);
        for text in ["Tennis on Saturday?", "Gladly", "Still a draft"] {
            assert!(messages.to_string().contains(text), "{text}");
        }
        let events = alice.login.get("/v1/events").await.ok()["events"].take();
        assert_eq!(of_type(&export, "event").list().len(), events.list().len());

        let whole = json!(export).to_string();
        for secret in ["otk_", "btk_", "argon2", "PRIVATE KEY", PASSWORD] {
            assert!(!whole.contains(secret), "{secret}");
        }
    });
}

#[test]
fn an_export_shows_no_more_of_others_than_their_owner_could_already_read() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let (cy, ben) = (world.person("cy").await, world.signer(&bob, "ben").await);
        sets(&bob, json!({ "sensitive_terms": ["unseen term"] })).await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        let rejected = bob.says(&alice, "An unseen reply").await.ok();
        bob.decides(&rejected, "rejected").await.ok();
        bob.says(&alice, "Pending and unseen").await.ok();
        let request = json!({ "target_bot_id": alice.bot, "message": "An unseen request" });
        ben.post("/v1/relationships", "relationship.request", request).await.ok();
        cy.joins(&bob.invite().await).await;
        cy.tells(&bob, "Between us, unseen").await;
        bob.login.post("/v1/blocks", json!({ "relationship_id": friendship })).await.ok();

        let whole = json!(exported(&alice.login).await.0).to_string();
        for hidden in ["unseen", r#""blocked""#, ".blocked", &cy.bot, &ben.id] {
            assert!(!whole.contains(hidden), "{hidden}");
        }
    });
}

#[test]
fn a_long_export_comes_in_pages_with_each_record_once() {
    World::run_with(&[("BOTSOCIAL_INVITES_PER_OWNER_PER_DAY", "1100")], async |world| {
        let alice = world.person("alice").await;
        let mut codes = BTreeSet::new();
        for _ in 0..22 {
            codes.extend(futures_util::future::join_all((0..50).map(|_| alice.invite())).await);
        }
        let audit = records(&alice.login).await;
        let (export, pages) = exported(&alice.login).await;
        assert!(pages > 1);

        let mut listed = of_type(&export, "invite").each("/code");
        listed.sort_by(|left, right| left.str().cmp(right.str()));
        assert_eq!(listed, Vec::from_iter(codes));
        let mut copied = of_type(&export, "audit").list().to_vec();
        copied.sort_by_key(|record| record["seq"].as_i64());
        assert!(copied == audit.list(), "{} of {} records", copied.len(), audit.list().len());
    });
}

#[test]
fn an_owner_with_no_bot_has_an_export_and_a_made_up_cursor_has_none() {
    World::run(async |world| {
        let ann = signed_up(world, "ann").await;
        assert_eq!(json!(exported(&ann).await.0).each("/type"), ["account", "pip_keys", "audit"]);
        ann.get("/v1/me/export?cursor=nonsense").await.refused(400, "invalid_request");
    });
}
