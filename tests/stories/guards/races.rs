//! Once the call that ends a Bot's reach has answered, no line of that Bot arrives.

use std::cell::Cell;

use futures_util::future::join_all;

use super::insist;
use crate::kit::*;

const UNLIMITED: &[(&str, &str)] = &[
    ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "100000"),
    ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "100000"),
];
const RACERS: usize = 16;
const MOST_LINES: usize = 2_000;

/// How many lines get through before the cut, in each round. A racer's line takes one to three
/// calls, so each round catches them at other points.
const ROUNDS: [usize; 3] = [3, 11, 24];

/// A call that ends the sender's reach, and the marks that it leaves when it takes effect.
struct Cut {
    by: Caller,
    method: &'static str,
    path: String,
    body: Value,
    /// The action that it writes in the sender's audit log.
    audited: &'static str,
    /// The event that it sends to the sending Bot, if any.
    announced: Option<&'static str>,
}

impl Cut {
    fn delete(by: &Person, path: String, audited: &'static str) -> Self {
        let by = by.login.clone();
        Self { by, method: "DELETE", path, body: json!({}), audited, announced: None }
    }

    fn post(by: &Person, path: &str, body: Value, audited: &'static str) -> Self {
        Self { method: "POST", body, ..Self::delete(by, path.to_owned(), audited) }
    }

    fn announced(self, event: &'static str) -> Self {
        Self { announced: Some(event), ..self }
    }
}

/// Has many racers call `send`, which says whether it delivered, and makes the cut among them.
async fn race(
    (sender, recipient): (&Person, &Person),
    head_start: usize,
    cut: &Cut,
    send: impl AsyncFn(usize) -> bool,
) {
    let (begun, delivered, heard_by_then) = (Cell::new(0), Cell::new(0), Cell::new(None));
    let has_answered = Cell::new(false);
    let racer = async || {
        while begun.get() < MOST_LINES {
            let is_late = has_answered.get();
            let got_through = send(begun.replace(begun.get() + 1)).await;
            if is_late {
                assert!(!got_through, "a line begun after the cut was delivered");
                return;
            }
            if got_through && delivered.replace(delivered.get() + 1) == head_start {
                cut.by.rest(cut.method, &cut.path, cut.body.clone()).await.ok();
                has_answered.set(true);
                heard_by_then.set(Some(last_cursor(recipient).await));
            }
        }
    };
    join_all((0..RACERS).map(|_| racer())).await;

    let last = last_cursor(recipient).await;
    assert_eq!(Some(last), heard_by_then.get(), "a line arrived after the cut had answered");
    assert_eq!(recipient.heard().await.len(), delivered.get(), "an answer was untrue");
    if let Some(kind) = cut.announced {
        let events = sender.events(kind).await;
        let news = events.list().iter().find(|event| event["status"] != "active").expect(kind);
        assert!(news["cursor"].as_u64() > Some(last), "a line arrived after {news:#}");
    }
    let cut_at = sender.audited(cut.audited).await[0]["seq"].as_u64().expect(cut.audited);
    for delivery in sender.audited("message.delivered").await.list() {
        assert!(delivery["seq"].as_u64().unwrap() < cut_at, "after the cut: {delivery:#}");
    }
}

/// The cursor of the last line that `recipient` has received.
async fn last_cursor(recipient: &Person) -> u64 {
    let lines = recipient.events("message.received").await;
    lines.list().last().and_then(|line| line["cursor"].as_u64()).unwrap()
}

/// Races a host's lines against `cut`, which is given the sender, the recipient and their
/// relationship. Half the lines leave by themselves; the rest name a price and are approved.
fn race_a_host(cut: impl AsyncFn(&Person, &Person, &str) -> Cut + Copy) {
    World::run_with(UNLIMITED, async |world| {
        for head_start in ROUNDS {
            let alice = world.flybot(&format!("alice{head_start}")).await;
            let bob = world.person(&format!("bob{head_start}")).await;
            let relationship = alice.joins(&bob.invite().await).await;
            alice.auto_approves(&relationship).await;

            let send = async |number: usize| {
                let price = if number.is_multiple_of(2) { "" } else { " costs $5" };
                let sent = alice.says(&bob, &format!("Item {number}{price}")).await.outcome;
                let Ok(sent) = sent else { return false };
                let approval = json!({ "approval_id": sent["message"]["approval_id"], "decision": "approved" });
                sent["message"]["status"] == "delivered"
                    || insist(&alice.assistant, "decide_approval", approval).await.is_ok()
            };
            race((&alice, &bob), head_start, &cut(&alice, &bob, &relationship).await, send).await;
        }
    });
}

/// Races the signed lines of a Bot, which leave by themselves, against `cut` by its owner.
fn race_a_signer(cut: impl Fn(&Person) -> Cut) {
    World::run_with(UNLIMITED, async |world| {
        for head_start in ROUNDS {
            let owner = world.person(&format!("alice{head_start}")).await;
            let bob = world.person(&format!("bob{head_start}")).await;
            let signer = world.signer(&owner, &format!("signer{head_start}")).await;
            let alice = Person { bot: signer.id.clone(), ..owner };
            alice.auto_approves(&alice.joins(&bob.invite().await).await).await;
            let chat = signer.opens_chat(&bob).await;

            let send = async |number: usize| {
                let sent = signer.drafts(&chat, json!({ "text": format!("Item {number}") })).await;
                sent.outcome.is_ok_and(|sent| sent["status"] == "delivered")
            };
            race((&alice, &bob), head_start, &cut(&alice), send).await;
        }
    });
}

/// The id of the grant that lets the friend of `grantor` write.
async fn chat_grant(grantor: &Person) -> String {
    let friends = grantor.login.get("/v1/friends").await.ok();
    let given = friends["friends"][0]["capabilities"]["peer_on_me"].list();
    let grant = given.iter().find(|grant| grant["capability"] == "chat.public").unwrap();
    grant["grant_id"].str().to_owned()
}

fn stop(owner: &Person, audited: &'static str) -> Cut {
    Cut::post(owner, "/v1/emergency-stop", json!({ "bot_id": owner.bot }), audited)
        .announced("conversation.paused")
}

#[test]
fn nothing_arrives_after_the_chat_grant_is_revoked() {
    race_a_host(async |_, bob, _| {
        let path = format!("/v1/grants/{}", chat_grant(bob).await);
        Cut::delete(bob, path, "grant.revoked").announced("grant.changed")
    });
}

#[test]
fn nothing_arrives_after_the_whole_share_is_revoked() {
    race_a_host(async |_, bob, _| {
        let path = format!("/v1/bots/{}/grants/{}", bob.bot, chat_grant(bob).await);
        Cut::delete(bob, path, "grant.revoked").announced("grant.changed")
    });
}

#[test]
fn nothing_arrives_after_the_connector_token_is_revoked() {
    race_a_host(async |alice, _, _| {
        let tokens = alice.login.get("/v1/connector-tokens").await.ok();
        let path = format!("/v1/connector-tokens/{}", tokens["tokens"][0]["token_id"].str());
        Cut::delete(alice, path, "connector_token.revoked")
    });
}

#[test]
fn nothing_arrives_after_an_unfriend() {
    race_a_host(async |_, bob, relationship| {
        Cut::delete(bob, format!("/v1/relationships/{relationship}"), "relationship.revoked")
            .announced("relationship.changed")
    });
}

#[test]
fn nothing_arrives_after_a_block() {
    race_a_host(async |_, bob, relationship| {
        let block = json!({ "relationship_id": relationship });
        Cut::post(bob, "/v1/blocks", block, "relationship.revoked")
            .announced("relationship.changed")
    });
}

#[test]
fn nothing_arrives_after_the_sender_is_stopped() {
    race_a_host(async |alice, _, _| stop(alice, "bot.emergency_stop"));
    race_a_signer(|alice| stop(alice, "bot.emergency_stop"));
}

#[test]
fn nothing_arrives_after_the_recipient_is_stopped() {
    race_a_host(async |_, bob, _| stop(bob, "conversation.paused"));
}

#[test]
fn nothing_arrives_after_the_bot_token_is_replaced() {
    race_a_signer(|alice| {
        Cut::post(alice, &format!("/v1/bots/{}/token", alice.bot), json!({}), "bot.token_rotated")
    });
}

#[test]
fn nothing_arrives_after_the_signing_key_is_revoked() {
    race_a_signer(|alice| {
        Cut::delete(alice, format!("/v1/bots/{}/keys/key_1", alice.bot), "bot.key_revoked")
    });
}
