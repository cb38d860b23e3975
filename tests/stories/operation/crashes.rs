//! What was acknowledged survives `kill -9`, once. `KILL_ROUNDS` makes it longer.

use std::cell::{Cell, RefCell};

use super::{run, serve, traffic::Traffic};
use crate::kit::*;

#[tokio::test]
async fn nothing_acknowledged_is_lost_or_repeated_and_the_chain_verifies() {
    let folder = Home::new();
    let mut server = serve(folder.path());
    let traffic = Traffic::set_up(&server.url).await;
    let (rounds, mut landed_unanswered) = (wished("KILL_ROUNDS").unwrap_or(4), 0);

    for round in 0..rounds {
        let (running, answers_left) =
            (RefCell::new(Some(server)), Cell::new(rand::random_range(15..90)));
        let kill_in_time = || {
            answers_left.update(|left| left - 1);
            if answers_left.get() == 0 {
                running.take();
            }
            true
        };
        traffic.flow(kill_in_time).await;
        assert!(running.borrow().is_none(), "a live server left a line unanswered");
        // This also recovers the databases, which in the other rounds is left to the server.
        if round % 2 == 1 {
            assert!(run(folder.path(), "audit verify").await.ok().contains("is whole"));
        }

        server = serve(folder.path());
        traffic.anyone.follow(&server.url);
        // The one line in flight may have committed. It is sent again in the next round.
        for (received, acknowledged) in
            traffic.received().await.into_iter().zip(traffic.acknowledged())
        {
            assert!([acknowledged, acknowledged + 1].contains(&received), "in round {round}");
            landed_unanswered += received - acknowledged;
        }
    }

    traffic.flow(|| false).await;
    assert_eq!(traffic.received().await, traffic.acknowledged());
    let lines: usize = traffic.acknowledged().iter().sum();
    println!("{rounds} rounds, {lines} lines, {landed_unanswered} committed with no answer");
}
