//! No text that a model wrote reaches another owner unless it was approved or screened.

mod held;
mod room_captions;
mod room_drafts;
mod room_history;
mod room_markers;
mod screened;
mod sweep;

use self::sweep::{Findings, Onlooker};
use super::connector;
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
}
