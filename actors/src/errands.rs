//! Starting the work outside the store that a commit calls for.
//!
//! An errand is only a hint. What it is about is in the store, and is looked for at each start.

use std::sync::Arc;

use tokio::sync::{Notify, mpsc, watch};

use crate::{
    calendar,
    federation::courier,
    inbox::Feed,
    push::Pushers,
    services::Services,
    store::{Commit, Errand, Observer},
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
}

pub async fn run(Errands(mut errands): Errands, services: Arc<Services>, feed: Arc<Feed>) {
    let mut pushers = Pushers::default();
    let calendars_changed = Arc::new(Notify::new());
    tokio::spawn(calendar::keep_writing(services.clone(), calendars_changed.clone()));
    let (dispatched, couriers) = watch::channel(());
    tokio::spawn(courier::start_all(services.clone(), couriers));
    while let Some(errand) = errands.recv().await {
        match errand {
            Errand::Push(bot) => pushers.restart(bot, &services, &feed),
            Errand::Discard(file) => services.vault.discard(file).await,
            Errand::WriteCalendars => calendars_changed.notify_one(),
            Errand::Dispatch => dispatched.send_replace(()),
        }
    }
}
