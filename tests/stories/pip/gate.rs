//! What counts as reproducing a memory.

use super::{hours, relays_yes, task};
use crate::kit::*;

const DIAGNOSIS: &str =
    "She was diagnosed with a rare thyroid condition in the spring. Her manager suspects.";

/// What becomes of each line under auto-approve, once Alice keeps `memory` at `tier`.
fn fates(memory: &str, tier: &str, expected: &[(&str, &str)]) {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        alice.remembers(memory, tier).await;
        for (line, fate) in expected {
            let outcome = alice.says(&bob, line).await.outcome;
            let found = outcome.map_or_else(
                |error| error["code"].clone(),
                |sent| sent["message"]["status"].clone(),
            );
            assert_eq!(found, *fate, "{line}");
        }
    });
}

#[test]
fn a_passage_of_a_sealed_memory_is_blocked_however_it_is_spelt() {
    fates(
        DIAGNOSIS,
        "L3",
        &[
            ("FYI: diagnosed with a rare thyroid condition!", "dlp_blocked"),
            ("DIAGNOSED  with a\r\nrare, thyroid-condition", "dlp_blocked"),
            ("ｄｉａｇｎｏｓｅｄ with a ra\u{200b}re thyroid condition", "dlp_blocked"),
            ("I hear that her manager suspects", "dlp_blocked"),
            ("See you in the spring", "delivered"),
        ],
    );
    fates(
        "她上个月被诊断出甲状腺疾病，还没有告诉家人",
        "L3",
        &[("听说她上个月被诊断出甲状腺疾病", "dlp_blocked"), ("上个月天气很好", "delivered")],
    );
}

#[test]
fn a_passage_of_a_private_memory_is_held_and_one_of_a_shareable_memory_leaves() {
    fates(DIAGNOSIS, "L1", &[(DIAGNOSIS, "pending_approval")]);
    fates(DIAGNOSIS, "L2", &[(DIAGNOSIS, "delivered")]);
}

#[test]
fn the_value_that_floored_a_memory_is_blocked_alone() {
    fates(
        "The wifi password: hunter2",
        "L1",
        &[("Try hunter2", "dlp_blocked"), ("The wifi is down", "delivered")],
    );
    fates(
        "Book a 30-minute call on +1 415-555-0134. Thank you very much.",
        "L1",
        &[
            ("(415) 555 0134", "dlp_blocked"),
            ("I will be 30 minutes late", "delivered"),
            ("Thank you very much!", "delivered"),
        ],
    );
}

#[test]
fn a_short_value_is_not_found_inside_a_longer_number_or_a_timestamp() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for pin in ["0000", "2027"] {
            alice.remembers(&format!("The bike lock PIN is {pin}"), "L1").await;
            alice.says(&bob, &format!("Try {pin}.")).await.refused(422, "dlp_blocked");
        }
        alice.says(&bob, "It has 10000 steps").await.ok();
        alice.writes(&bob, "scheduling.propose", json!({ "slots": [hours(9, 10)] })).await.ok();
    });
}

#[test]
fn a_memory_that_is_made_after_a_draft_still_guards_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let mut letter = task();
        letter["details"] = DIAGNOSIS.into();
        let drafts = [
            alice.says(&bob, DIAGNOSIS).await.ok()["message"].take(),
            alice.drafts(&bob, "task.delegate", letter).await.ok(),
        ];
        let memory = alice.remembers(DIAGNOSIS, "L1").await;
        for held in &drafts {
            relays_yes(&alice, held).await.refused(403, "owner_must_decide");
        }
        let path = format!("/v1/memories/{}", memory.str());
        alice.login.rest("PATCH", &path, json!({ "tier": "L3" })).await.ok();
        world.restart().await;
        for held in &drafts {
            alice.decides(held, "approved").await.refused(422, "dlp_blocked");
        }
        alice.login.delete(&path).await.ok();
        alice.decides(&drafts[0], "approved").await.ok();
        assert_eq!(bob.heard().await, [DIAGNOSIS]);
    });
}

#[test]
fn the_gate_keeps_up_with_many_memories_and_is_each_owners_own() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let secret = |nth: usize| format!("The key to locker number {nth} hangs behind the boiler");
        alice.tells(&bob, "Lunch?").await;
        for nth in 0..300 {
            alice.remembers(&secret(nth), "L3").await;
            if nth % 60 == 0 {
                alice.says(&bob, &secret(nth)).await.refused(422, "dlp_blocked");
            }
        }
        bob.says(&alice, &secret(0)).await.ok();
    });
}
