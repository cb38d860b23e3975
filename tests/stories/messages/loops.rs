//! Two Bots that go round in circles are paused.

use super::props::*;
use crate::kit::*;

#[test]
fn a_repeat_pauses_the_chat_and_is_not_kept() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = looped(&alice, &bob).await;
        for (owner, friend) in [(&alice, &bob), (&bob, &alice)] {
            let fresh = json!({ "conversation_id": chat, "text": "Something new" });
            owner.assistant.tool("send_message", fresh).await.refused(409, "conversation_paused");
            owner.says(friend, "Something new").await.refused(409, "conversation_paused");
        }
        for owner in [&alice, &bob] {
            owner.events("conversation.paused").await.has(json!([{
                "conversation_id": chat, "status": "paused_loop", "reason": "loop_detected", "trust": "platform",
            }]));
            owner.audited("conversation.paused").await.has(json!([{
                "actor": "platform", "subject": chat,
                "data": { "status": "paused_loop", "reason": "loop_detected", "turn_count": 1 },
            }]));
            read(&owner.login, &chat)
                .await
                .has(json!({ "status": "paused_loop", "messages": [{}] }));
        }
        assert_eq!(alice.cards().await, json!([]));
    });
}

#[test]
fn a_loop_is_a_repeat_of_one_of_the_last_three_lines_or_a_fourth_pleasantry() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        bob.auto_approves(&friendship).await;
        // Alice and Bob take turns, and the last line is the one that is judged.
        let exchanges = [
            (&["See you at ten", "Where?", " SEE you, at ten!"][..], true),
            (&["See you at ten", "See you at ten"], true),
            (&["十点见", "十点见。"], true),
            (&["See you at ten", "Where?", "Court 3", "See you at ten"], true),
            (&["See you at ten", "Where?", "Court 3", "Why?", "See you at ten"], false),
            (&["See you at ten", "See you at two"], false),
            (&["???", "What?", "???"], false),
            (&["Hi", "Hi"], false),
            (&["Hi", "Who is this?", "Hi"], true),
            (&["Thanks", "Thanks", "Bye"], false),
            (&["Thanks", "Thanks", "Bye", "Bye"], true),
            (&["Thank you!", " you're welcome ~", "OK.", "Have a nice day"], true),
            (&["谢谢！", "不客气", "好的。", "再见"], true),
            (&["Thanks", "Cheers", "OK", "Great, which court?"], false),
            (&["Thanks", "Which court?", "OK", "Great", "Bye"], false),
        ];
        for (texts, is_loop) in exchanges {
            let mut chat = String::new();
            for (turn, text) in texts.iter().enumerate() {
                println!("{texts:?}, line {turn}");
                let (from, to) = [(&alice, &bob), (&bob, &alice)][turn % 2];
                let answer = from.says(to, text).await;
                if is_loop && turn + 1 == texts.len() {
                    answer.refused(409, "conversation_paused");
                } else {
                    chat = chat_of(&answer.ok());
                }
            }
            alice.login.post(&chat_path(&chat, "/close"), json!({})).await.ok();
        }
    });
}

#[test]
fn ones_own_pending_line_counts_and_a_rejected_one_or_the_peers_does_not() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "Guess what").await;
        alice.decides(&alice.says(&bob, LINE).await.ok(), "rejected").await.ok();
        alice.says(&bob, LINE).await.ok();
        bob.says(&alice, LINE).await.ok();
        alice.says(&bob, LINE).await.refused(409, "conversation_paused");
    });
}

#[test]
fn the_peers_pending_lines_do_not_push_a_line_out_of_the_history() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, LINE).await;
        for text in ["Maybe", "Perhaps", "Possibly"] {
            bob.says(&alice, text).await.ok();
        }
        alice.says(&bob, LINE).await.refused(409, "conversation_paused");
    });
}

#[test]
fn a_line_with_structured_data_is_never_a_loop() {
    World::run(async |world| {
        let (_, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        for _ in 0..4 {
            ada.drafts(&chat, json!({ "text": "OK", "structured": { "court": 3 } })).await.ok();
        }
        ada.drafts(&chat, json!({ "text": "OK" })).await.ok();
        ada.drafts(&chat, json!({ "text": "OK" })).await.refused(409, "conversation_paused");
    });
}

#[test]
fn an_owner_may_repeat_themselves() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let typed = with(&line(&alice, &bob, "OK"), json!({ "typed_by_owner": true }));
        for _ in 0..5 {
            alice.login.post(&send_path(&alice), typed.clone()).await.ok();
        }
        assert_eq!(chats(&alice.login).await.each("/status"), ["awaiting_approval"]);
    });
}

#[test]
fn the_history_holds_the_draft_and_not_the_edit_and_outlasts_a_resume_and_a_restart() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let edit =
            json!({ "decision": "approved_with_edits", "edited_payload": { "text": "Golf?" } });
        alice.login.post(&decision_path(&held), edit).await.ok();
        alice.says(&bob, "Golf?").await.ok();
        for _ in 0..2 {
            alice.says(&bob, LINE).await.refused(409, "conversation_paused");
            alice.login.post(&chat_path(&chat_of(&held), "/extend"), json!({})).await.ok();
            world.restart().await;
        }
        assert_eq!(bob.events("conversation.paused").await.list().len(), 2);
    });
}

#[test]
fn a_card_in_a_paused_chat_waits_for_the_resume() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let kept = alice.says(&bob, LINE).await.ok();
        let dropped = alice.says(&bob, "Or never").await.ok();
        let chat = looped(&alice, &bob).await;
        alice.decides(&kept, "approved").await.refused(409, "conversation_paused");
        alice.decides(&dropped, "rejected").await.ok();
        assert_eq!(read(&alice.login, &chat).await["status"], "paused_loop");

        let resumed = alice.login.post(&chat_path(&chat, "/extend"), json!({})).await.ok();
        assert_eq!(resumed["status"], "awaiting_approval");
        alice.decides(&kept, "approved").await.ok();
        assert_eq!(bob.heard().await, ["Round and round", LINE]);
    });
}
