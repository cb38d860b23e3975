//! What was acknowledged survives `kill -9`, once.

use std::cell::RefCell;

use futures_util::future::join_all;
use tempfile::TempDir;

use crate::kit::*;

const PAIRS: usize = 6;
const ROUNDS: usize = 4;

fn serve(folder: &TempDir) -> Process {
    Process::start(botsocial(folder.path()).args(["serve", "--profile", "loadtest"]))
}

#[tokio::test]
async fn every_acknowledged_line_and_its_audit_record_is_there_once() {
    let folder = TempDir::new().unwrap();
    let server = RefCell::new(Some(serve(&folder)));
    let anyone = Caller::anonymous(&server.borrow().as_ref().unwrap().url);
    let mut pairs = Vec::new();
    for pair in 0..PAIRS {
        let sender = Person::onboard(&anyone, "/v1/onboard", &format!("sender{pair}")).await;
        let reader = Person::onboard(&anyone, "/v1/onboard", &format!("reader{pair}")).await;
        sender.auto_approves(&sender.joins(&reader.invite().await).await).await;
        pairs.push((sender, reader, RefCell::new(Vec::new())));
    }
    let held = pairs[0].0.says(&pairs[0].1, "it costs $5").await.ok();

    for round in 0..ROUNDS {
        // All send until the server dies, which the first to get far enough brings about.
        let sending = pairs.iter().map(async |(sender, reader, acknowledged)| {
            for number in 0..200 {
                let text = format!("round {round} line {number}");
                let line = json!({ "from_bot_id": sender.bot, "to": reader.bot, "text": text });
                if sender.assistant.client().tool("send_as_member", &line).await.is_err() {
                    assert!(server.borrow().is_none(), "a live server refused a line");
                    break;
                }
                acknowledged.borrow_mut().push(Value::from(text));
                if number == 20 + 7 * round {
                    server.take();
                }
            }
        });
        join_all(sending).await;
        let restarted = serve(&folder);
        anyone.follow(&restarted.url);
        server.replace(Some(restarted));
    }

    for (sender, reader, acknowledged) in &pairs {
        let heard = reader.heard().await;
        let acknowledged = acknowledged.take();
        // A line may have committed with its answer still on the way: at most one in each round.
        let (expected, extra): (Vec<_>, Vec<_>) =
            heard.iter().cloned().partition(|text| acknowledged.contains(text));
        assert_eq!(expected, acknowledged);
        assert!(extra.len() <= ROUNDS, "{extra:?}");
        let delivered = reader.events("message.received").await.each("/message_id");
        assert_eq!(sender.audited("message.delivered").await.each("/subject"), delivered);
    }
    pairs[0].0.decides(&held, "approved").await.ok();
    assert_eq!(pairs[0].1.heard().await.last().unwrap(), "it costs $5");
}
