//! Starting the work outside the store that a commit calls for.
//!
//! An errand is only a hint. What it is about is in the store, and is looked for at each start. In a cluster
//! every node hears of each, and the holder of its partition does it.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Notify, mpsc, watch},
    task::JoinSet,
};

use crate::{
    calendar,
    cluster::Placement,
    federation::courier,
    inbox::Feed,
    push::Pushers,
    services::Services,
    store::{Commit, Db, Errand, Observer},
};

/// Passes the errands of each commit on to [`run`].
pub struct Courier(mpsc::UnboundedSender<Errand>);

/// The errands that have yet to be started. Each came with a write, so the writer's pace bounds them.
pub struct Errands(mpsc::UnboundedReceiver<Errand>);

pub fn channel() -> (Courier, Errands) {
    let (sender, receiver) = mpsc::unbounded_channel();
    (Courier(sender), Errands(receiver))
}

impl Observer for Courier {
    fn committed(&self, commit: &Commit) {
        for errand in &commit.errands {
            // The receiver goes only when the platform stops.
            let _ = self.0.send(*errand);
        }
    }

    fn missed(&self) {
        let _ = self.0.send(Errand::Everything);
    }
}

pub async fn run(
    Errands(mut errands): Errands,
    services: Arc<Services>,
    feed: Arc<Feed>,
    placement: Arc<Placement>,
) {
    let (pushers, sole_workers, calendars_changed, dispatched) = Default::default();
    let mut moves = placement.moves();
    let mut crew =
        Crew { services, feed, placement, pushers, sole_workers, calendars_changed, dispatched };
    crew.muster().await;
    loop {
        tokio::select! {
            Ok(()) = moves.changed() => crew.muster().await,
            errand = errands.recv() => match errand {
                Some(errand) => crew.take(errand).await,
                None => return,
            },
        }
    }
}

/// The background tasks of one node.
struct Crew {
    services: Arc<Services>,
    feed: Arc<Feed>,
    placement: Arc<Placement>,
    pushers: Pushers,
    /// Those that only the leading node runs.
    sole_workers: JoinSet<()>,
    calendars_changed: Arc<Notify>,
    dispatched: watch::Sender<()>,
}

impl Crew {
    async fn take(&mut self, errand: Errand) {
        match errand {
            Errand::Push(bot) if self.placement.holds(bot) => {
                self.pushers.restart(bot, &self.services, &self.feed);
            }
            Errand::Discard(file) if self.placement.holds(file) => {
                self.services.vault.discard(file).await;
            }
            Errand::Push(_) | Errand::Discard(_) => {}
            Errand::WriteCalendars => self.calendars_changed.notify_one(),
            Errand::Dispatch => self.dispatched.send_replace(()),
            Errand::Everything => {
                self.pushers.keep(|_| false);
                self.sole_workers = JoinSet::new();
                self.muster().await;
            }
        }
    }

    /// Stops the tasks that are no longer this node's, and starts those that now are.
    async fn muster(&mut self) {
        let Self { services, placement, pushers, sole_workers, .. } = self;
        if !placement.leads() {
            *sole_workers = JoinSet::new();
        } else if sole_workers.is_empty() {
            sole_workers
                .spawn(calendar::keep_writing(services.clone(), self.calendars_changed.clone()));
            sole_workers.spawn(courier::run_all(services.clone(), self.dispatched.subscribe()));
        }
        pushers.keep(|bot| placement.holds(bot));
        let hooked = loop {
            match services.store.read(Db::hooked_bots).await {
                Ok(hooked) => break hooked,
                Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
            }
        };
        for bot in hooked {
            if placement.holds(bot) && !pushers.has(bot) {
                pushers.restart(bot, services, &self.feed);
            }
        }
    }
}
