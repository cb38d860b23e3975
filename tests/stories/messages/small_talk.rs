//! Which words count toward a loop of pleasantries.

use super::props::*;
use crate::kit::*;

#[test]
fn each_pleasantry_can_be_the_fourth() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "200")], async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let english = "thank|THANKS|thank you|thanks you|you're welcome|ok|okay|cheers|bye\
                       |great|youre welcome|sounds good|have a nice day|have a great day";
        let all: Vec<_> = english
            .split('|')
            .chain("谢谢|多谢|不客气|好的|收到|祝好|再见|没问题".split('|'))
            .collect();
        for run in all.windows(4) {
            println!("{run:?}");
            let chat = chat_of(&alice.says(&bob, run[0]).await.ok());
            for text in &run[1..3] {
                alice.says(&bob, text).await.ok();
            }
            alice.says(&bob, &format!(" {}！ ~", run[3])).await.refused(409, "conversation_paused");
            alice.login.post(&chat_path(&chat, "/close"), json!({})).await.ok();
        }
    });
}
