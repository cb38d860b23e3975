//! No text that a model wrote reaches another owner unless it was approved or screened.

mod actions;
mod calendars;
mod doors;
mod files;
mod held;
mod letters;
mod memories;
mod room_captions;
mod room_drafts;
mod room_history;
mod room_markers;
mod screened;
mod seen;
mod service_markers;
mod sweep;
mod webhooks;

use self::sweep::{Findings, Onlooker};
use super::{connector, export};
use crate::kit::*;

/// Alice, whose assistant is a plain connector, and the owners who must not read its drafts.
struct Scene {
    alice: Person,
    /// Bob, her friend; Carol, who gets requests; Dave, whose invites get joined.
    others: [Onlooker; 3],
    /// Her first Bot's friendship with Bob.
    relationship: String,
}

impl Scene {
    async fn set(world: &World) -> Self {
        let mut alice = world.flybot("alice").await;
        alice.assistant = connector(&alice, json!({})).await;
        let others = [
            Onlooker::new(world, "bob").await,
            Onlooker::new(world, "carol").await,
            Onlooker::new(world, "dave").await,
        ];
        let relationship = alice.joins(&others[0].person.invite().await).await;
        Self { alice, others, relationship }
    }

    fn people(&self) -> [&Person; 3] {
        self.others.each_ref().map(|other| &other.person)
    }

    async fn sweep(&self, world: &World) -> Findings {
        sweep::sweep(world, &self.alice, &self.others).await
    }

    /// The same, and also by Alice's own tokens of every kind.
    async fn sweep_with_alice(&self, world: &World) -> Findings {
        let mut findings =
            sweep::sweep(world, &self.alice, &[Onlooker::of(self.alice.clone()).await]).await;
        findings.extend(self.sweep(world).await);
        findings
    }

    /// All that Bob has, in which a draft for him must leave no trace.
    async fn bobs_records(&self) -> Vec<Value> {
        export(self.people()[0]).await
    }
}

/// Asserts that no file of the server holds any of `secrets` in clear.
#[track_caller]
fn assert_sealed(world: &World, secrets: &[&str]) {
    let stored = world.home.stored();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("alice"), "the search is blind");
    for secret in secrets {
        assert!(!stored.contains(secret), "{secret} is stored in clear");
    }
}
