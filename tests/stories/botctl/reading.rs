//! `pending` and `watch`.

use std::io::{BufRead, BufReader};

use super::shell::{Shell, word};
use crate::kit::*;

#[test]
fn pending_lists_a_line_until_an_answer_is_drafted() {
    let (shell, _) = Shell::with_friends();
    shell.ok("inbox bob");
    let chat = word(&shell.approved("alice", "chat alice bob.bot 'Tennis on Saturday?'"), "cnv_");
    let pending = shell.json("status bob");
    let waiting =
        json!({ "conversation_id": chat, "peer": "@alice.bot", "intent": "general_chat" });
    pending.has(json!({
        "new_events": 2, "owner_approvals": [], "need_reply": [waiting], "paused": [], "open_conversations": 1,
    }));
    assert_eq!(
        unfence(&pending["need_reply"][0]["last"]["untrusted_content"])["text"],
        "Tennis on Saturday?"
    );

    let card = word(&shell.ok(&format!("send bob {chat} 'Gladly.' --no-reply")), "apr_");
    shell
        .json("pending bob")
        .has(json!({ "need_reply": [], "owner_approvals": [{ "approval_id": card }] }));
    shell.ok(&format!("approve bob {card}"));
    shell.json("pending alice").has(json!({ "need_reply": [] }));
}

#[test]
fn watch_prints_each_event_once_on_a_line_of_its_own() {
    let (shell, _) = Shell::with_friends();
    shell.ok("inbox bob");
    shell.approved("alice", "chat alice bob.bot 'Tennis on Saturday?'");
    let look = || -> Value {
        let lines = shell.ok("watch bob --once --json");
        lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
    };
    let (started, line) = (
        json!({ "event_type": "conversation.started" }),
        json!({ "event_type": "message.received" }),
    );
    look().has(json!([started, line, { "pending": { "need_reply": [{}] } }]));
    look().has(json!([{ "pending": {} }]));
}

#[test]
fn no_interval_makes_a_tight_loop() {
    let shell = Shell::start();
    shell.ok("register alice");
    for (typed, seconds) in
        [("soon", 60), ("NaN", 60), ("''", 60), ("0", 10), ("-3", 10), ("45", 45)]
    {
        let mut watch = shell.command(&format!("watch --interval {typed}")).spawn().unwrap();
        let first = BufReader::new(watch.stdout.take().unwrap()).lines().next();
        watch.kill().unwrap();
        watch.wait().unwrap();
        assert_eq!(first.unwrap().unwrap(), format!("Looking every {seconds} s."), "{typed}");
    }
}

#[test]
fn a_long_inbox_is_shown_a_page_at_a_time_and_nothing_is_passed_over() {
    let (shell, _) = Shell::with_friends();
    shell.ok("inbox bob");
    for _ in 0..26 {
        let chat = word(&shell.ok("start alice bob.bot"), "cnv_");
        shell.ok(&format!("close alice {chat}"));
    }
    shell.json("inbox bob").has(json!({ "count": 50, "has_more": true }));
    let rest = shell.json("inbox bob");
    assert_eq!((&rest["count"], rest.get("has_more")), (&json!(2), None));
}

#[test]
fn the_summary_of_a_refused_first_line_leaves_with_no_other() {
    let (shell, _) = Shell::with_friends();
    shell.run("chat alice bob.bot 'card 4111 1111 1111 1111' --summary Money").fails("bank card");
    let chat =
        word(&shell.approved("alice", "chat alice bob.bot Saturday? --summary Tennis"), "cnv_");
    assert!(shell.ok(&format!("show bob {chat}")).contains("summary: Tennis"));
    assert!(shell.ok("chat alice bob.bot Sunday? --summary Chess").contains("keeps its summary"));
}
