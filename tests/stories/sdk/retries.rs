//! A call takes effect at most once, and the caller learns when that is in doubt.

use std::{pin::pin, time::Duration};

use botsocial::client::{Code, Error, api};
use futures_util::FutureExt;

use super::{
    Member,
    relay::{Fault, Relay},
};
use crate::kit::*;

fn answer(status: u16, body: &str) -> Fault {
    Fault::Answer(format!(
        "HTTP/1.1 {status} No\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    ))
}

fn put_off(status: u16, code: &str, seconds: u64) -> Fault {
    answer(
        status,
        &json!({ "error": { "code": code, "message": "later", "retry_after": seconds } })
            .to_string(),
    )
}

/// Moves the clock on, slowly beside the network, until `call` has succeeded.
async fn time_taken<T>(world: &World, call: impl Future<Output = Result<T, Error>>) -> Duration {
    let (began, mut call) = (world.now(), pin!(call));
    while call.as_mut().now_or_never().map(Result::unwrap).is_none() {
        world.anyone.get("/healthz").await.ok();
        world.clock.advance(SECOND / 10);
    }
    world.now().since(began)
}

#[test]
fn a_signed_line_is_drafted_once_whatever_is_lost() {
    World::run(async |world| {
        let (relay, bob) = (Relay::to(world).await, world.person("bob").await);
        let alice = Member::join(world, &relay.url, "alice").await;
        let chat = alice.chat_with(&bob).await;

        relay.will([Fault::LoseRequest, answer(502, "Bad Gateway"), put_off(503, "overloaded", 0)]);
        alice.bot.call(&api::DraftMessage::new(chat, "Tennis on Saturday?")).await.unwrap();
        assert_eq!(alice.cards().await, 1);

        relay.will([Fault::LoseAnswer, put_off(503, "overloaded", 0)]);
        let outcome = alice.bot.call(&api::DraftMessage::new(chat, "Or chess on Sunday?")).await;
        assert!(matches!(outcome, Err(Error::Lost(_))), "{outcome:?}");
        assert_eq!(alice.cards().await, 2);
    });
}

#[test]
fn a_decision_whose_answer_was_lost_gets_that_answer() {
    World::run(async |world| {
        let (relay, bob) = (Relay::to(world).await, world.person("bob").await);
        let alice = Member::join(world, &relay.url, "alice").await;
        let draft = api::DraftMessage::new(alice.chat_with(&bob).await, "Tennis on Saturday?");
        let card = alice.bot.call(&draft).await.unwrap().approval_id;

        relay.will([Fault::LoseAnswer]);
        assert_eq!(
            alice.login.call(&api::Decide::approve(card)).await.unwrap().status,
            "delivered"
        );
        assert_eq!(bob.heard().await, ["Tennis on Saturday?"]);
    });
}

#[test]
fn a_read_is_repeated_and_a_plain_write_is_not() {
    World::run(async |world| {
        let relay = Relay::to(world).await;
        let alice = Member::join(world, &relay.url, "alice").await;
        let slot = api::Interval { start: world.now(), end: world.now() + HOUR };

        relay.will([Fault::LoseAnswer]);
        let outcome = alice.login.call(&api::AddEntry { slot, title: None, location: None }).await;
        assert!(matches!(outcome, Err(Error::Lost(_))), "{outcome:?}");
        relay.will([Fault::LoseAnswer, Fault::LoseRequest]);
        assert_eq!(alice.login.call(&api::ListEntries::default()).await.unwrap().entries.len(), 1);

        relay.will(vec![Fault::LoseRequest; 5]);
        assert!(alice.login.call(&api::ListEntries::default()).await.unwrap_err().is_passing());
        assert_eq!(relay.faults_left(), 1);
    });
}

#[test]
fn a_short_wait_is_sat_out_and_a_long_one_is_reported() {
    World::run(async |world| {
        let relay = Relay::to(world).await;
        let alice = Member::join(world, &relay.url, "alice").await;

        relay.will([put_off(429, "rate_limited", 3600), answer(404, "<html>")]);
        let refusal = alice.bot.call(&api::ListFriends {}).await.unwrap_err();
        assert!(refusal.is(Code::RateLimited) && refusal.to_string() == "later (wait 3600 s)");
        assert!(matches!(alice.bot.call(&api::ListFriends {}).await, Err(Error::Foreign(_))));

        relay.will([put_off(429, "rate_limited", 30)]);
        assert!(time_taken(world, alice.bot.call(&api::ListFriends {})).await >= 30 * SECOND);
    });
}

#[test]
fn a_line_that_was_put_off_goes_again_in_a_fresh_envelope() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "1")], async |world| {
        let bob = world.person("bob").await;
        let alice = Member::join(world, world.server().url(), "alice").await;
        let chat = alice.chat_with(&bob).await;
        alice.bot.call(&api::DraftMessage::new(chat, "Tennis on Saturday?")).await.unwrap();

        let second = api::DraftMessage::new(chat, "Or chess on Sunday?");
        let call = alice.bot.call(&second);
        assert!(time_taken(world, call).await >= MINUTE);
        assert_eq!(alice.cards().await, 2);
    });
}
