//! Removing a member from its home, and adding it again.

use super::support::*;
use crate::kit::*;

/// A home, its member Owl, and Bob, who joined Owl's invite and has written to it.
async fn household(world: &World) -> (Person, Person, Person) {
    let (fay, bob) = (world.flybot("fay").await, world.person("bob").await);
    let owl = member(&fay, "owl").await;
    bob.joins(&owl.invite().await).await;
    bob.tells(&owl, "Tennis on Saturday?").await;
    (fay, owl, bob)
}

async fn removes(home: &Person, gone: &Person) {
    let arguments = json!({ "home": home.handle, "member": gone.handle });
    let removed = home.assistant.tool("remove_home_member", arguments).await.ok();
    assert_eq!(removed, json!({ "bot_id": gone.bot, "handle": gone.handle, "status": "revoked" }));
}

#[test]
fn a_removed_member_loses_its_token_its_invites_and_its_notices() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let (owl, fox) = (member(&fay, "owl").await, member(&fay, "fox").await);
        let token = fay.login.post(&format!("/v1/bots/{}/token", owl.bot), json!({})).await.ok();
        let holder = world.anyone.holding(&token["bot_token"]);
        assert!(is_live(&holder).await);
        let invites = [(owl.invite().await, "revoked"), (fox.invite().await, "active")];
        sets(&fay, json!({ "notify_bot_id": owl.bot })).await;

        let members = format!("/v1/homes/{}/members", fay.bot);
        let removed = fay.login.delete(&format!("{members}/{}", owl.bot)).await.with_status(200);
        assert_eq!(
            removed,
            json!({ "bot_id": owl.bot, "handle": owl.handle, "status": "revoked" })
        );
        assert!(!is_live(&holder).await);
        for (code, status) in invites {
            assert_eq!(
                world.anyone.get(&format!("/v1/invites/{code}")).await.ok()["status"],
                status
            );
        }
        assert_eq!(fay.login.get(&members).await.ok()["members"].each("/bot_id"), [fox.bot]);
        let me = fay.assistant.tool("whoami", json!({})).await.ok();
        assert_eq!(me["bots"].each("/status"), ["active", "revoked", "active"]);
        me.has(json!({ "notify_bot_id": null }));
        fay.audited("home.member_revoked").await.has(json!([{
            "subject": owl.bot, "data": { "revoked_invites": 1, "notify_outlet_cleared": true },
        }]));
    });
}

#[test]
fn lines_that_wait_to_or_from_it_are_cancelled_and_only_the_friend_is_told() {
    World::run(async |world| {
        let (fay, owl, bob) = household(world).await;
        let (from_it, to_it) =
            (owl.says(&bob, "Gladly").await.ok(), bob.says(&owl, "Bring a racket").await.ok());
        removes(&fay, &owl).await;

        for (owner, held, reason) in
            [(&fay, &from_it, "member_revoked"), (&bob, &to_it, "recipient_revoked")]
        {
            let cancelled = owner.login.get("/v1/approvals?status=cancelled").await.ok();
            let card = json!({ "approval_id": held["message"]["approval_id"], "decision": reason });
            cancelled["approvals"].has(json!([card]));
            owner.decides(held, "approved").await.refused(409, "invalid_state");
        }
        bob.events("approval.decided").await.has(json!([
            { "decision": "approved" },
            { "approval_id": to_it["message"]["approval_id"], "decision": "cancelled", "reason": "recipient_revoked" },
        ]));
        member(&fay, "owl").await;
        owl.events("approval.decided").await.has(json!([]));
        assert!(bob.heard().await.is_empty());
    });
}

#[test]
fn an_invite_that_waited_for_the_owner_is_revoked_with_its_member() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let (owl, mut signer) = (member(&fay, "owl").await, world.signer(&fay, "ada").await);
        let key = json!({ "kid": signer.kid, "value": public_half(&signer.key) });
        fay.login.post(&format!("/v1/bots/{}/keys", owl.bot), key).await.ok();
        (signer.id, signer.caller) = (owl.bot.clone(), resumes(&fay, &owl.bot).await);
        let invite = signer.post("/v1/invites", "invite.create", json!({})).await.ok();
        assert_eq!(invite["status"], "pending_owner");

        removes(&fay, &owl).await;
        fay.decides(&invite, "approved").await.refused(409, "invalid_state");
        assert_eq!(fay.login.get("/v1/invites").await.ok()["invites"].each("/status"), ["revoked"]);
        assert_eq!(fay.audited("home.member_revoked").await[0]["data"]["revoked_invites"], 1);
    });
}

#[test]
fn nothing_acts_as_a_removed_member_or_reaches_it() {
    World::run(async |world| {
        let (fay, owl, bob) = household(world).await;
        let chats = bob.login.get("/v1/conversations").await.ok();
        removes(&fay, &owl).await;

        let body = json!({ "bot_id": owl.bot, "color": "#112233" });
        for (method, path) in [
            ("POST", "/v1/emergency-stop".to_owned()),
            ("POST", "/v1/invites".to_owned()),
            ("POST", format!("/v1/bots/{}/resume", owl.bot)),
            ("POST", format!("/v1/bots/{}/token", owl.bot)),
            ("PATCH", format!("/v1/bots/{}/profile", owl.bot)),
        ] {
            fay.login.rest(method, &path, body.clone()).await.refused(403, "bot_revoked");
        }
        let notify = fay.login.rest("PATCH", "/v1/me", json!({ "notify_bot_id": owl.bot })).await;
        notify.refused(400, "invalid_request");
        owl.says(&bob, "Gladly").await.refused(403, "bot_revoked");
        bob.says(&owl, "Still there?").await.refused(404, "bot_not_found");
        let line = json!({ "conversation_id": chats["conversations"][0]["conversation_id"], "text": "Hm?" });
        bob.assistant.tool("send_message", line).await.refused(403, "bot_revoked");
    });
}

#[test]
fn adding_the_name_again_brings_back_the_same_bot_with_its_friends() {
    World::run(async |world| {
        let (fay, owl, bob) = household(world).await;
        let code = owl.invite().await;
        removes(&fay, &owl).await;
        let again = json!({ "home": fay.bot, "name": "owl" });
        let back = fay.assistant.tool("add_home_member", again).await.ok();
        back.has(json!({ "bot_id": owl.bot, "status": "active", "reactivated": true }));
        fay.audited("home.member_reactivated").await.has(json!([{
            "actor": format!("owner:{}:mcp", fay.owner_id), "data": { "from": "revoked" },
        }]));

        owl.tells(&bob, "I am back").await;
        assert_eq!(bob.heard().await, ["I am back"]);
        assert_eq!(
            world.anyone.get(&format!("/v1/invites/{code}")).await.ok()["status"],
            "revoked"
        );
    });
}

#[test]
fn only_a_member_of_that_home_can_be_removed_from_it() {
    World::run(async |world| {
        let (fay, gus) = (world.flybot("fay").await, world.flybot("gus").await);
        let (ada, fox) = (world.signer(&fay, "ada").await, member(&gus, "fox").await);
        for bot in [&fay.bot, &ada.id, &fox.bot, UNKNOWN_BOT, "fox.fay.home"] {
            let by_rest = fay.login.delete(&format!("/v1/homes/fay.home/members/{bot}")).await;
            by_rest.refused(404, "member_not_found");
            let arguments = json!({ "home": fay.bot, "member": bot });
            fay.assistant
                .tool("remove_home_member", arguments)
                .await
                .refused(404, "member_not_found");
        }
    });
}

#[test]
fn a_host_cannot_lift_a_stop_by_removing_the_member_and_adding_it_again() {
    World::run(async |world| {
        let (fay, owl, bob) = household(world).await;
        stops(&fay, &owl.bot).await;
        removes(&fay, &owl).await;
        member(&fay, "owl").await;
        assert_eq!(row(&fay, &owl.bot).await["status"], "frozen");
        owl.says(&bob, "Gladly").await.refused(403, "bot_frozen");
    });
}
