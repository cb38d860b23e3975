//! A rolling count of recent things.

use std::{collections::VecDeque, num::NonZeroU32, time::Duration};

use super::limits;
use crate::wire::time::Timestamp;

/// When each of the things in the last `span` happened.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Window {
    span: Duration,
    times: VecDeque<Timestamp>,
}

impl Window {
    /// A window that remembers `times`, which are in rising order.
    pub fn new(span: Duration, times: impl Into<VecDeque<Timestamp>>) -> Self {
        Self { span, times: times.into() }
    }

    /// How long until there is room under `limit`, or `None` if there is room now.
    pub fn wait(&mut self, limit: NonZeroU32, now: Timestamp) -> Option<Duration> {
        while self.times.pop_front_if(|oldest| *oldest + self.span <= now).is_some() {}
        let oldest = self.times.front().filter(|_| limits::is_full(self.times.len(), limit))?;
        Some((*oldest + self.span).since(now))
    }

    /// Counts one more.
    pub fn spend(&mut self, now: Timestamp) {
        self.times.push_back(now);
    }

    /// Takes back what was spent at `time`.
    pub fn refund(&mut self, time: Timestamp) {
        if let Some(index) = self.times.iter().rposition(|spent| *spent == time) {
            self.times.remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_returns_when_the_oldest_leaves_or_is_refunded() {
        let (at, two) = (Timestamp::from_millis, NonZeroU32::new(2).unwrap());
        let mut window = Window::new(Duration::from_secs(1), [at(0), at(400)]);
        assert_eq!(window.wait(two, at(999)), Some(Duration::from_millis(1)));
        assert_eq!(window.wait(two, at(1000)), None);
        window.spend(at(1000));
        assert_eq!(window.wait(two, at(1000)), Some(Duration::from_millis(400)));
        window.refund(at(1000));
        assert_eq!(window.wait(two, at(1000)), None);
    }
}
