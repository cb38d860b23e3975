//! One scenario while it runs.

use std::{sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::{
    task::JoinSet,
    time::{Instant, interval, sleep},
};

use super::{
    cast::Cast,
    mark::Mark,
    plan::{Part, Plan, Scenario},
    tally::Tally,
};

/// How long after the schedule's end a sender that is behind goes on.
const OVERTIME: Duration = Duration::from_secs(2);

/// How long an answer is waited for after that, and how long deliveries may then stand still.
const PATIENCE: Duration = Duration::from_secs(15);

/// How long receivers go on after the last line, since a repeat of it would come later.
const AFTERMATH: Duration = Duration::from_secs(1);

/// What the senders and receivers of a scenario share.
pub struct Stage {
    pub plan: Plan,
    pub part: Part,
    pub start: Instant,
    tally: Mutex<Tally>,
}

impl Stage {
    pub fn new(plan: Plan, part: Part, start: Instant) -> Self {
        Self { plan, part, start, tally: Tally::new(part).into() }
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock()
    }

    pub fn due(&self, Mark { sender, nth }: Mark) -> Option<Instant> {
        self.part.due(sender, nth).map(|due| self.start + due)
    }

    /// After this, no line is sent.
    pub fn last_call(&self) -> Instant {
        self.start + self.part.end() + OVERTIME
    }

    pub fn give_up_at(&self) -> Instant {
        self.last_call() + PATIENCE
    }

    /// Notes a line that has come. One with no mark is none of this run's.
    pub fn received(&self, receiver: u32, mark: Option<Mark>) {
        let line = mark.and_then(|mark| Some((mark, self.due(mark)?.elapsed())));
        self.tally().received(receiver, line);
    }

    /// Plays the schedule, and waits for the deliveries.
    pub async fn play(self: Arc<Self>, cast: Cast) {
        let (mut senders, mut receivers) = (JoinSet::new(), JoinSet::new());
        for (place, receiver) in (0..).zip(cast.receivers) {
            let stage = self.clone();
            receivers.spawn(async move { receiver.run(place, &stage).await });
        }
        for (place, sender) in (0..).zip(cast.senders) {
            let stage = self.clone();
            senders.spawn(async move { sender.run(place, &stage).await });
        }
        senders.join_all().await;
        self.drain().await;
        let next_poll = (self.part.scenario == Scenario::Homes).then(|| self.plan.poll_every());
        sleep(AFTERMATH + next_poll.unwrap_or_default()).await;
        receivers.shutdown().await;
    }

    async fn drain(&self) {
        let mut looks = interval(Duration::from_millis(100));
        let mut furthest = (usize::MAX, Instant::now());
        loop {
            let now = looks.tick().await;
            let behind = self.tally().outstanding();
            if behind < furthest.0 {
                furthest = (behind, now);
            }
            if behind == 0 || now - furthest.1 > PATIENCE + self.plan.poll_every() {
                return;
            }
        }
    }
}
