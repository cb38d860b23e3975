//! Random lives of four owners, with clock jumps, panics and restarts, held against the promises.
//!
//! `MODEL_SEED` is the first seed, `MODEL_SEEDS` how many are played, and `MODEL_STEPS` the length of
//! each. A seed fixes the steps. It does not fix who wins a race, or who meets a panic.

mod cast;
mod promises;
mod steps;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use futures_util::future::join;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use self::{
    cast::Cast,
    promises::{Promises, Sent},
    steps::Step,
};
use crate::kit::*;

const OWNERS: usize = 4;
const CHECK_EVERY: u64 = 20;

/// The pace is not what is modelled.
const UNPACED: [(&str, &str); 6] = [
    ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "1000000"),
    ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "1000000"),
    ("BOTSOCIAL_NEW_CONVERSATIONS_PER_PAIR_PER_DAY", "1000000"),
    ("BOTSOCIAL_FACE_ROOM_ATTEMPTS_PER_ACCOUNT", "1000000"),
    ("BOTSOCIAL_FACE_ROOM_INVITES_PER_ACCOUNT", "1000000"),
    ("BOTSOCIAL_FACE_ROOM_INVITES_PER_IP", "1000000"),
];

/// How often each kind of thing came about.
type Counts = BTreeMap<&'static str, u32>;

async fn take(
    step: Step,
    world: &mut World,
    cast: &mut Cast,
    model: &mut Promises,
) -> &'static str {
    match step {
        Step::Say(line) => {
            let sent = cast.say(&line).await;
            assert_eq!(sent.is_refused(), !model.permits(&line), "{sent:?}");
            model.said(line, sent)
        }
        Step::Race(line, withdrawal) => {
            let (sent, ()) = join(cast.say(&line), cast.withdraw(world, withdrawal)).await;
            // The audit log must bear out that a line which got through came first.
            let kind = if sent.is_refused() { "race lost" } else { "race won" };
            model.said(line, sent);
            model.withdrawn(withdrawal);
            kind
        }
        Step::Decide { card, approves } => {
            let card = model.cards.swap_remove(card);
            match cast.decide(&card, approves).await {
                Sent::Delivered(id) => {
                    assert!(approves, "a rejected line was delivered");
                    model.approved(&card, &id);
                    "approved"
                }
                _ if approves => "approved too late",
                _ => "rejected",
            }
        }
        Step::Withdraw(withdrawal) => {
            cast.withdraw(world, withdrawal).await;
            model.withdrawn(withdrawal);
            "withdrawn"
        }
        Step::Allow(allowance) => {
            cast.allow(world, allowance).await;
            model.allowed(allowance);
            "allowed"
        }
        Step::ReplaceToken(owner) => {
            cast.replace_token(world, owner).await;
            model.audited(owner, "connector_token.revoked");
            "token replaced"
        }
        Step::Wait(span) => {
            world.clock.advance(span);
            model.now += span;
            "clock moved"
        }
        Step::Panic(actor) => {
            world.faults.panic_once_in(actor);
            "panic"
        }
        Step::Restart => {
            // A start must not be the one to meet a fault that still waits.
            world.faults.panic_once_in("nobody");
            world.restart().await;
            "restart"
        }
    }
}

async fn check(cast: &mut Cast, model: &mut Promises) {
    for owner in 0..OWNERS {
        if let Some(due) = model.take_due(owner) {
            assert_eq!(cast.news(owner).await, due, "for owner {owner}");
        }
    }
}

fn play(seed: u64, steps: u64, log: &mut Vec<String>, counts: &mut Counts) {
    World::run_with(&UNPACED, async |world| {
        let (mut cast, mut model) = (Cast::gather(world).await, Promises::default());
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        for number in 1..=steps {
            let step = Step::draw(&mut dice, &model, number);
            log.push(format!("{number}: {step:?}"));
            *counts.entry(take(step, world, &mut cast, &mut model).await).or_default() += 1;
            if number % CHECK_EVERY == 0 || number == steps {
                check(&mut cast, &mut model).await;
            }
        }
    });
}

#[test]
fn the_promises_hold_whatever_happens() {
    let (first, seeds) = (wished("MODEL_SEED").unwrap_or(1), wished("MODEL_SEEDS").unwrap_or(1));
    let (steps, mut counts) = (wished("MODEL_STEPS").unwrap_or(1_000), Counts::new());
    for seed in first..first + seeds {
        let mut log = Vec::new();
        let played = catch_unwind(AssertUnwindSafe(|| play(seed, steps, &mut log, &mut counts)));
        let last = log[log.len().saturating_sub(40)..].join("\n");
        assert!(played.is_ok(), "{last}\nreplay with MODEL_SEED={seed} MODEL_STEPS={steps}");
    }
    println!("{} steps: {counts:#?}", seeds * steps);
    // A server that refused everything would keep every promise.
    for kind in ["delivered", "held", "refused", "approved", "approved too late", "race won"] {
        assert!(seeds * steps < 1_000 || counts.contains_key(kind), "nothing was {kind}");
    }
}
