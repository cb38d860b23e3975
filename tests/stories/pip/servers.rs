//! The queue between two servers, over time. `tests/e2e` runs them as processes.
//!
//! A server refuses one whose clock is over five minutes from its own, which stands in for an outage.

use super::{keys::database, no, task};
use crate::kit::*;

/// Alice of `east` and Bob of `west`, who are friends. Each has the handle by which the other knows it.
async fn pen_pals(east: &World, west: &World) -> (Person, Person) {
    let (mut alice, mut bob) = (east.person("alice").await, west.person("bob").await);
    let link = format!("{}/i/{}", west.server().url(), bob.invite().await);
    alice
        .assistant
        .tool("join_invite", json!({ "from_bot_id": alice.bot, "code": link }))
        .await
        .ok();
    for (person, world) in [(&mut alice, east), (&mut bob, west)] {
        person.handle += &world.server().url().replace("http://", "@");
    }
    (alice, bob)
}

async fn status(owner: &Person, sent: &Value) -> Value {
    owner.exchange(sent).await["letters"].list().last().unwrap()["status"].clone()
}

/// Moves the clock of `world` on by seconds until the last letter of `sent` has this status.
async fn becomes(world: &World, (owner, sent): (&Person, &Value), expected: &str) {
    for _ in 0..200 {
        world.clock.advance(SECOND);
        for _ in 0..20 {
            if status(owner, sent).await == expected {
                return;
            }
        }
    }
    panic!("not {expected}: {:#}", owner.exchange(sent).await);
}

#[test]
fn letters_that_wait_out_an_outage_arrive_in_order_and_freshly_stamped() {
    World::run_two(async |east, west| {
        let (alice, bob) = pen_pals(east, west).await;
        let (titles, mut last) = (["One", "Two", "Three"], Value::Null);
        for title in titles {
            east.clock.advance(HOUR);
            last = alice.writes(&bob, "task.delegate", json!({ "title": title })).await.ok();
            assert_eq!(status(&alice, &last).await, "queued");
        }
        west.clock.advance(3 * HOUR);
        becomes(east, (&alice, &last), "delivered").await;
        assert_eq!(bob.events("pip.received").await.each("/untrusted_content/title"), titles);
    });
}

#[test]
fn after_a_day_a_letter_fails_back_to_its_sender() {
    World::run_two(async |east, west| {
        let (alice, bob) = pen_pals(east, west).await;
        east.clock.advance(HOUR);
        let sent = alice.writes(&bob, "task.delegate", task()).await.ok();
        east.clock.advance(23 * HOUR);
        assert_eq!(status(&alice, &sent).await, "queued");
        east.clock.advance(HOUR);
        becomes(east, (&alice, &sent), "failed").await;
        assert_eq!(
            alice.events("pip.failed").await.each("/exchange_id"),
            [sent["exchange_id"].clone()]
        );
        assert_eq!(bob.cards().await, json!([]));
    });
}

#[test]
fn a_letter_whose_words_are_sealed_while_it_waits_never_leaves() {
    World::run_two(async |east, west| {
        let (alice, bob) = pen_pals(east, west).await;
        east.clock.advance(HOUR);
        let sent = alice.writes(&bob, "task.delegate", task()).await.ok();
        alice.remembers(task()["title"].str(), "L3").await;
        west.clock.advance(HOUR);
        becomes(east, (&alice, &sent), "failed").await;
        assert_eq!(alice.exchange(&sent).await["letters"][0]["failure"], "dlp_blocked");
    });
}

#[test]
fn a_card_that_is_rejected_stays_gone_though_the_other_server_refuses_the_decline() {
    World::run_two(async |east, west| {
        let (alice, bob) = pen_pals(east, west).await;
        let sent = alice.writes(&bob, "task.delegate", task()).await.ok();
        becomes(east, (&alice, &sent), "delivered").await;
        alice.login.post("/v1/emergency-stop", json!({ "bot_id": alice.bot })).await.ok();
        let request = bob.only_card().await["pip"].take();
        bob.reviews(no()).await.ok();
        becomes(west, (&bob, &request), "failed").await;
        assert_eq!(bob.cards().await, json!([]));
    });
}

#[test]
fn changes_during_an_outage_leave_one_report_which_tells_the_last() {
    World::run_two(async |east, west| {
        let (alice, bob) = pen_pals(east, west).await;
        let friendship = async |owner: &Person| {
            owner.login.get("/v1/relationships").await.ok()["relationships"][0].take()
        };
        let path =
            format!("/v1/relationships/{}", friendship(&alice).await["relationship_id"].str());
        east.clock.advance(HOUR);
        for verb in ["pause", "resume", "pause", "resume", "pause"] {
            alice.login.post(&format!("{path}/{verb}"), json!({})).await.ok();
        }
        assert_eq!(database(east).number("SELECT count(*) FROM dispatches"), 1);

        west.clock.advance(HOUR);
        let has_crossed = async || {
            east.clock.advance(SECOND / 50);
            friendship(&bob).await["paused"] == true
        };
        assert!(eventually(has_crossed).await);
    });
}
