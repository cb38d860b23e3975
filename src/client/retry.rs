//! How long a client goes on trying.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use botsocial_actors::Clock;

use super::{Error, Refusal};

/// How often, and after how long, a call is tried again.
#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// How many more times it is tried.
    pub retries: usize,
    /// The pause before the first of them. Each doubles it, and adds a random part.
    pub first_pause: Duration,
    /// Where the doubling stops. A refusal that asks for a longer wait is returned at once.
    pub longest_pause: Duration,
}

impl Patience {
    /// Tries once.
    pub const NONE: Self =
        Self { retries: 0, first_pause: Duration::ZERO, longest_pause: Duration::ZERO };
}

impl Default for Patience {
    fn default() -> Self {
        let (first_pause, longest_pause) = (Duration::from_millis(200), Duration::from_secs(5));
        Self { retries: 3, first_pause, longest_pause }
    }
}

/// The pauses that are left to one call.
#[derive(Debug)]
pub(super) struct Pauses {
    backoff: ExponentialBackoff,
    longest: Duration,
}

impl Pauses {
    pub fn new(Patience { retries, first_pause, longest_pause }: Patience) -> Self {
        let backoff = ExponentialBuilder::new()
            .with_jitter()
            .with_min_delay(first_pause)
            .with_max_delay(longest_pause)
            .with_max_times(retries);
        Self { backoff: backoff.build(), longest: longest_pause }
    }

    /// Waits for `failure` to pass. False means that it is not worth another try.
    pub async fn outwait(&mut self, failure: &Error, clock: &Clock) -> bool {
        let asked = failure.refusal().and_then(Refusal::retry_after).unwrap_or_default();
        let pause = self.backoff.next().filter(|_| failure.is_passing() && asked <= self.longest);
        if let Some(pause) = pause {
            clock.sleep_until(clock.now() + asked + pause).await;
        }
        pause.is_some()
    }
}
