//! babot/1 and memories, with `botctl` as the device that holds the key.

use super::shell::{Shell, word};
use crate::kit::*;

#[test]
fn a_request_and_its_answer_pass_both_owners() {
    let (shell, _) = Shell::with_friends();
    let held =
        shell.approved("alice", r#"pip send alice bob.bot task.delegate '{"title":"Buy milk"}'"#);
    let cards = shell.ok("approvals bob");
    assert!(cards.contains("Buy milk"), "{cards}");
    shell.ok(&format!("approve bob {}", word(&cards, "apr_")));
    let exchange = shell.json(&format!("pip show alice {}", word(&held, "pip_")));
    assert_eq!(exchange["letters"].each("/capability"), ["task.delegate", "task.accept"]);
}

#[tokio::test]
async fn as_the_device_it_signs_requests_answers_and_its_next_key() {
    let shell = Shell::start();
    let (alice, bob) =
        (shell.json("register alice"), Person::onboard(&shell.anyone, "/v1/onboard", "bob").await);
    let account =
        json!({ "username": alice["owner_username"], "password": alice["owner_password"] });
    let login = shell
        .anyone
        .holding(&shell.anyone.post("/v1/auth/login", account).await.ok()["owner_token"]);
    let change = json!({ "current_password": alice["owner_password"], "new_password": PASSWORD });
    login.post("/v1/me/password", change).await.ok();
    shell.feed("login", PASSWORD).ok();
    shell.ok(&format!("join {} --as-owner", bob.invite().await));

    shell.feed("pip take-key", PASSWORD).ok();
    shell.approved("alice", r#"pip send bob.bot task.delegate '{"title":"Buy milk"}'"#);
    shell.ok("pip rotate");
    let task = json!({ "to": "@alice.bot", "capability": "task.delegate", "payload": { "title": "Bake" } });
    bob.login.post("/v1/pip/send", task).await.ok();
    shell.ok(&format!("reject {}", word(&shell.ok("approvals"), "apr_")));
    shell.ok(r#"pip send bob.bot playdate.propose '{"title":"Chess"}' --as-owner"#);

    let signed = bob.cards().await.each("/pip/envelope/body");
    for (capability, epoch) in [("task.delegate", 2), ("task.decline", 3), ("playdate.propose", 3)]
    {
        assert!(
            signed
                .iter()
                .any(|body| body["capability"] == capability && body["key_epoch"] == epoch),
            "{signed:#?}"
        );
    }
    shell.json("pip keys").has(json!({ "custody": "device", "chain": { "ok": true } }));
}

#[test]
fn a_sealed_memory_and_a_pause_each_stop_a_letter() {
    let (shell, _) = Shell::with_friends();
    let send = r#"pip send alice bob.bot task.delegate '{"title":"The gin is behind the flour"}'"#;
    let memory =
        word(&shell.ok("memory add alice 'The gin is behind the flour' --tier L3"), "mem_");
    shell.run(send).fails("never leaves");
    shell.ok(&format!("memory forget alice {memory}"));
    shell.ok("pause bob alice.bot");
    shell.run(send).fails("paused");
    shell.ok("unpause bob alice.bot");
    shell.ok(send);
}
