//! Clearing away idle actors, old rows and old keys. No rule depends on when this runs.

use std::{sync::Arc, time::Duration};

use crate::{
    bot::{BotActor, Surroundings},
    cluster::Placed,
    inbox::Feed,
    pip,
    policy::limits::{self, DAY},
    store::Tx,
    wire::error::Result,
};

const EVERY: Duration = Duration::from_secs(15);

/// How many events one transaction deletes, so that other writes get their turn.
const PRUNED_AT_ONCE: u32 = 1_000;

/// The housekeeping of one platform.
pub struct Chores {
    pub bots: Arc<Placed<BotActor>>,
    pub around: Arc<Surroundings>,
    pub feed: Arc<Feed>,
}

impl Chores {
    pub async fn run(self) {
        let clock = &self.around.services.clock;
        loop {
            let next = clock.now() + EVERY;
            // A failure is logged where it happens, and the work waits for the next round.
            let _ = self.round().await;
            clock.sleep_until(next).await;
        }
    }

    async fn round(&self) -> Result<()> {
        let services = &self.around.services;
        let idle = limits::seconds(services.limits.actor_idle_seconds);
        self.bots.here.stop_idle(idle);
        self.around.conversations.here.stop_idle(idle);
        self.around.rooms.here.stop_idle(idle);
        self.feed.age_rings();

        services.store.commit(forget_lapsed).await?;
        pip::keys::rotate_due(services).await?;
        let cutoff = services.clock.now() - DAY * services.limits.event_retention_days.get();
        while services.store.commit(move |tx| tx.prune_events(cutoff, PRUNED_AT_ONCE)).await? > 0 {}
        while services.store.commit(move |tx| tx.prune_room_log(cutoff, PRUNED_AT_ONCE)).await? {}
        Ok(())
    }
}

fn forget_lapsed(tx: &mut Tx<'_>) -> Result<()> {
    tx.forget_lapsed()
}
