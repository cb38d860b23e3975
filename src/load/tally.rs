//! Counting what happens in one scenario.

use std::{collections::BTreeMap, time::Duration};

use super::{
    latency::Latencies,
    ledger::{Arrivals, Fate, Faults},
    mark::Mark,
    plan::{Part, Scenario},
    report::Outcome,
};

/// How many causes of failure are told apart. The server chooses their names.
const MOST_CAUSES: usize = 64;

#[derive(Default)]
pub struct Tally {
    /// Those of each sender's lines.
    fates: Vec<Vec<Fate>>,
    /// By receiver and sender, for each two between whom lines should pass.
    arrivals: BTreeMap<(u32, u32), Arrivals>,
    /// Lines that reached a client for whom they were not meant.
    strays: u64,
    failures: BTreeMap<String, u64>,
    acknowledged: u64,
    /// When the last line was acknowledged, from the start.
    busy_for: Duration,
    delivered: u64,
    unsent: u64,
    answers: Latencies,
    deliveries: Latencies,
    recent: Recent,
    pub polls: Latencies,
}

/// What has happened since the last sample.
#[derive(Default)]
pub struct Recent {
    pub acknowledged: u64,
    pub deliveries: Latencies,
}

impl Tally {
    pub fn new(part: Part) -> Self {
        let heard_by = |receiver| match part.scenario {
            Scenario::Room => 0..part.senders(),
            _ => receiver..receiver + 1,
        };
        let arrivals = (0..part.clients).flat_map(|receiver| {
            heard_by(receiver).map(move |sender| ((receiver, sender), Arrivals::default()))
        });
        let fates = vec![Vec::new(); part.senders() as usize];
        Self { fates, arrivals: arrivals.collect(), ..Self::default() }
    }

    /// Notes the end of a sender's next line, and why it failed if it did. It came `latency` after the line
    /// was due, and `at` this time from the start.
    pub fn sent(
        &mut self,
        sender: u32,
        (fate, failure): (Fate, Option<String>),
        latency: Duration,
        at: Duration,
    ) {
        self.fates[sender as usize].push(fate);
        if let Some(cause) = failure {
            self.failed(cause);
        }
        match fate {
            Fate::Acknowledged => {
                self.answers.record(latency);
                self.acknowledged += 1;
                self.recent.acknowledged += 1;
                self.busy_for = self.busy_for.max(at);
            }
            Fate::Unknown => self.given_up(latency),
            Fate::Refused => {}
        }
    }

    pub fn left_unsent(&mut self, overdue: Duration) {
        self.unsent += 1;
        self.given_up(overdue);
    }

    /// A line that was waited for in vain took at least this long. Leaving it out would flatter a
    /// server that hangs.
    fn given_up(&mut self, waited: Duration) {
        self.answers.record(waited);
        self.deliveries.record(waited);
    }

    pub fn failed(&mut self, cause: String) {
        let has_room = self.failures.len() < MOST_CAUSES || self.failures.contains_key(&cause);
        *self.failures.entry(if has_room { cause } else { "other".to_owned() }).or_default() += 1;
    }

    pub fn received(&mut self, receiver: u32, line: Option<(Mark, Duration)>) {
        if let Some((Mark { sender, nth }, latency)) = line
            && let Some(arrivals) = self.arrivals.get_mut(&(receiver, sender))
        {
            arrivals.push(nth);
            self.delivered += 1;
            self.deliveries.record(latency);
            self.recent.deliveries.record(latency);
        } else {
            self.strays += 1;
        }
    }

    pub fn take_recent(&mut self) -> Recent {
        std::mem::take(&mut self.recent)
    }

    /// By how many lines the receivers are behind their senders' last acknowledged ones.
    pub fn outstanding(&self) -> usize {
        let behind = |(fates, arrivals): (&[Fate], &Arrivals)| {
            let last = fates.iter().rposition(|fate| *fate == Fate::Acknowledged);
            last.map_or(0, |last| (last + 1).saturating_sub(arrivals.reach()))
        };
        self.channels().map(behind).sum()
    }

    pub fn outcome(&self, part: Part) -> Outcome {
        let mut faults = Faults { unexpected: self.strays, ..Faults::default() };
        self.channels().for_each(|(fates, arrivals)| faults.add(fates, arrivals));
        Outcome {
            scenario: part.scenario,
            clients: part.clients,
            sent: self.fates.iter().map(|fates| fates.len() as u64).sum(),
            unsent: self.unsent,
            acknowledged: self.acknowledged,
            #[expect(clippy::cast_precision_loss, reason = "a run has far fewer than 2^52 lines")]
            acknowledged_per_second: self.acknowledged as f64
                / self.busy_for.max(part.end()).as_secs_f64(),
            deliveries: self.delivered,
            failures: self.failures.clone(),
            faults,
            answer_ms: self.answers.percentiles(),
            delivery_ms: self.deliveries.percentiles(),
            poll_ms: self.polls.percentiles(),
            delivery_latencies: self.deliveries.clone(),
        }
    }

    fn channels(&self) -> impl Iterator<Item = (&[Fate], &Arrivals)> {
        self.arrivals.iter().map(|((_, sender), came)| (&*self.fates[*sender as usize], came))
    }
}
