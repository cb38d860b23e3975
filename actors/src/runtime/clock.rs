//! The one source of time.

use std::time::Duration;

use tokio::sync::watch;

use crate::wire::time::Timestamp;

/// The system's clock, or one that moves only when told to.
#[derive(Debug, Clone)]
pub struct Clock {
    manual: Option<watch::Sender<Timestamp>>,
}

impl Clock {
    /// The system's clock.
    pub fn system() -> Self {
        Self { manual: None }
    }

    /// The current time.
    #[expect(clippy::disallowed_methods, reason = "this is the clock")]
    pub fn now(&self) -> Timestamp {
        match &self.manual {
            Some(time) => *time.borrow(),
            None => Timestamp::from_millis(jiff::Timestamp::now().as_millisecond()),
        }
    }

    /// Waits until this clock reads `deadline` or later.
    pub async fn sleep_until(&self, deadline: Timestamp) {
        if let Some(time) = &self.manual {
            // The sender lives in `self`, so the channel cannot close.
            let _ = time.subscribe().wait_for(|now| *now >= deadline).await;
            return;
        }
        // The wall clock can jump, as after a suspend, so a long sleep looks at it now and then.
        while self.now() < deadline {
            tokio::time::sleep(deadline.since(self.now()).min(Duration::from_mins(1))).await;
        }
    }
}

/// Moves a clock by hand, in tests.
#[derive(Debug, Clone)]
pub struct ManualClock(watch::Sender<Timestamp>);

impl ManualClock {
    /// A clock that stands still at `start`.
    pub fn starting_at(start: Timestamp) -> Self {
        Self(watch::Sender::new(start))
    }

    /// The clock to hand to a platform.
    pub fn clock(&self) -> Clock {
        Clock { manual: Some(self.0.clone()) }
    }

    /// Moves the clock on, and wakes whatever was waiting for that time.
    pub fn advance(&self, span: Duration) {
        self.0.send_modify(|now| *now = *now + span);
    }
}
