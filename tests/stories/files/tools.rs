//! Files over MCP, for a host and for a plain connector.

use super::{samples::*, scene::*};
use crate::kit::*;

#[test]
fn two_hosts_pass_a_file_as_flybot_does() {
    World::run(async |world| {
        let (fay, gus) = (world.flybot("fay").await, world.flybot("gus").await);
        fay.joins(&gus.invite().await).await;
        let bytes = [PDF, &prose(MIB)].concat();
        let upload =
            with(with(upload_of("a.pdf", &bytes), "mime", "application/pdf"), "bot_id", &*fay.bot);
        let file = fay.assistant.tool("upload_attachment", upload).await.ok()["attachment"].take();
        let held = attaches(&fay, &gus, &file).await.ok();
        let verdict =
            json!({ "approval_id": held["message"]["approval_id"], "decision": "approved" });
        fay.assistant.confirm("decide_approval", verdict).await.ok();

        let wanted = with(naming(&file), "bot_id", &*gus.bot);
        let read = gus.assistant.tool("get_attachment", wanted).await.ok();
        assert!(content(&read) == bytes);
        assert_eq!(read["from"]["handle"], fay.handle);
        read["attachment"].has(json!({
            "name": "a.pdf", "mime": "application/pdf", "size": bytes.len(), "sha256": sha256(&bytes),
        }));
    });
}

#[test]
fn a_plain_connector_gets_content_inline_only_up_to_64_kib() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for (size, is_inline) in [(64 * KIB, true), (64 * KIB + 1, false)] {
            let file = uploads(&alice, "a.txt", &prose(size)).await;
            delivers(&alice, &bob, &file).await;
            let read = bob.assistant.tool("get_attachment", naming(&file)).await.ok();
            assert_eq!(read.get("content_base64").is_some(), is_inline);
            assert!(fetch(world, &link(&read["download_url"])).await == prose(size));
        }
    });
}

#[test]
fn a_plain_connector_cannot_approve_a_file() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = attaches(&alice, &bob, &notes_of(&alice).await).await.ok();
        let verdict =
            json!({ "approval_id": held["message"]["approval_id"], "decision": "approved" });
        let answer = alice.assistant.tool("decide_approval", verdict).await;
        let refusal = answer.refused(403, "owner_must_decide");
        assert!(refusal["approve_url"].str().contains(held["message"]["approval_id"].str()));
        assert!(bob.heard().await.is_empty());
    });
}

#[test]
fn send_message_takes_files_too() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = alice.tells(&bob, "Hello").await["conversation_id"].take();
        let file = notes_of(&bob).await;
        let line = json!({ "conversation_id": chat, "text": "My notes", "attachments": [file] });
        let held = bob.assistant.tool("send_message", line).await.ok();
        assert_eq!(held["policy"]["hold_reason"], "attachment");
        bob.decides(&held, "approved").await.ok();
        assert_eq!(reads(&alice.login, &file).await, NOTES);
    });
}
