//! Getting back in with a recovery code.

use super::support::*;
use crate::kit::*;

const RECOVERED: &str = "found my way back";

fn recovery(username: &str, code: &str) -> Value {
    json!({ "username": username, "recovery_code": code, "new_password": RECOVERED })
}

#[test]
fn a_code_sets_a_new_password_once_and_ends_every_login() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let codes = replaces_password(&alice.login).await;
        let request = recovery("Alice", codes[0].str());
        let done = world.anyone.post("/v1/auth/recover", request.clone()).await.with_status(200);
        assert_eq!(done["owner_id"], alice.owner_id);
        let login = world.anyone.holding(&done["owner_token"]);
        login.get("/v1/me").await.ok().has(json!({ "password_provisional": false }));

        assert!(!is_live(&alice.login).await && is_live(&alice.assistant).await);
        cannot_sign_in(world, "alice", NEW_PASSWORD).await;
        signed_in(world, "alice", RECOVERED).await;
        world.anyone.post("/v1/auth/recover", request).await.refused(401, "invalid_credentials");
        assert!(!records(&login).await.to_string().contains(codes[0].str()));
    });
}

#[test]
fn a_code_is_read_in_any_case_and_spacing_and_leaves_the_others_good() {
    World::run(async |world| {
        let codes = replaces_password(&signed_up(world, "ann").await).await;
        let spellings: [fn(&str) -> String; 4] = [
            str::to_uppercase,
            str::to_lowercase,
            |code| code.chars().filter(char::is_ascii_alphanumeric).collect(),
            |code| code.chars().flat_map(|letter| [' ', letter]).collect(),
        ];
        for (spell, code) in spellings.iter().zip(codes.list()) {
            world.anyone.post("/v1/auth/recover", recovery("ann", &spell(code.str()))).await.ok();
        }
    });
}

#[test]
fn a_code_opens_only_its_own_account_and_is_not_spent_by_a_refusal() {
    World::run(async |world| {
        let codes = replaces_password(&signed_up(world, "ann").await).await;
        replaces_password(&signed_up(world, "ben").await).await;
        signed_up(world, "cy").await;
        let (code, mut refusals) = (codes[0].str(), Vec::new());
        for (username, offered) in [("ben", code), ("nobody", code), ("ann", "-"), ("cy", "-")] {
            let answer = world.anyone.post("/v1/auth/recover", recovery(username, offered)).await;
            refusals.push(answer.refused(401, "invalid_credentials"));
        }
        assert!(refusals.iter().all(|refusal| *refusal == refusals[0]));
        let short = json!({ "username": "ann", "recovery_code": code, "new_password": "7 chars" });
        world.anyone.post("/v1/auth/recover", short).await.refused(400, "invalid_request");
        world.anyone.post("/v1/auth/recover", recovery("ann", code)).await.ok();
    });
}

#[test]
fn of_several_uses_of_one_code_at_once_one_succeeds() {
    World::run(async |world| {
        let codes = replaces_password(&signed_up(world, "ann").await).await;
        let uses =
            (0..4).map(|_| world.anyone.post("/v1/auth/recover", recovery("ann", codes[0].str())));
        let answers = futures_util::future::join_all(uses).await;
        assert_eq!(answers.iter().filter(|answer| answer.outcome.is_ok()).count(), 1);
    });
}

#[test]
fn new_codes_replace_the_old_and_need_a_password_that_no_assistant_has_seen() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let renew =
            |password| alice.login.post("/v1/me/recovery-codes", json!({ "password": password }));
        renew(PASSWORD).await.refused(409, "invalid_state");
        let old = replaces_password(&alice.login).await;
        renew(PASSWORD).await.refused(401, "invalid_credentials");

        let new = renew(NEW_PASSWORD).await.with_status(200)["recovery_codes"].take();
        assert_eq!(new.list().len(), 10);
        let recover =
            |code: &Value| world.anyone.post("/v1/auth/recover", recovery("alice", code.str()));
        recover(&old[0]).await.refused(401, "invalid_credentials");
        recover(&new[9]).await.ok();
    });
}
