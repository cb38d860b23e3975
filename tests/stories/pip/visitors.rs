//! A Bot's own MCP endpoint. `tests/e2e` calls it with the official client.

use super::{relays_yes, yes};
use crate::kit::*;

async fn admit(owner: &Person) -> Visitor {
    owner.admits_visitor(&["get_profile", "leave_message"]).await
}

#[test]
fn a_sensitive_call_runs_once_after_the_person_has_approved_that_very_call() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let visitor = admit(&alice).await;
        let leave =
            async |text| visitor.call("leave_message", json!({ "text": text })).await.to_string();
        assert!(leave("Hello").await.contains("approval_required"));
        relays_yes(&alice, &alice.only_card().await).await.refused(403, "owner_must_decide");
        alice.reviews(yes()).await.ok();
        assert!(leave("Goodbye").await.contains("approval_required"));
        assert!(leave("Hello").await.contains("delivered"));
        assert!(leave("Hello").await.contains("approval_required"));
        assert_eq!(alice.events("visitor.called").await.each("/untrusted_content/text"), ["Hello"]);
    });
}

#[test]
fn a_token_and_its_cards_end_with_the_removal_of_its_bot() {
    World::run(async |world| {
        let home = world.flybot("alice").await;
        let (members, name) =
            (format!("/v1/homes/{}/members", home.bot), json!({ "name": "chef" }));
        let bot = home.login.post(&members, name.clone()).await.ok()["bot_id"].str().to_owned();
        let visitor = admit(&Person { bot: bot.clone(), ..home.clone() }).await;
        visitor.call("leave_message", json!({ "text": "Hello" })).await;
        assert_eq!(home.only_card().await["kind"], "tool_call");

        home.login.delete(&format!("{members}/{bot}")).await.ok();
        home.login.post(&members, name).await.ok();
        assert_eq!(visitor.send("get_profile", json!({})).await.status, Some(401));
        assert_eq!(home.cards().await, json!([]));
    });
}
