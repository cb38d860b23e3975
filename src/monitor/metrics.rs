//! Metrics for Prometheus. No label names an owner, a Bot or an address.

use std::{fmt, time::Duration};

use botsocial_actors::{Integrity, Vitals};
use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::ConstGauge,
        histogram::Histogram,
    },
    registry::Registry,
};

const BUCKETS: [f64; 10] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 60.0];

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Route {
    method: &'static str,
    route: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Answered {
    status: u16,
    #[prometheus(flatten)]
    route: Route,
}

pub struct Metrics {
    answers: Family<Answered, Counter>,
    durations: Family<Route, Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let durations =
            Family::<Route, Histogram>::new_with_constructor(|| Histogram::new(BUCKETS));
        Self { answers: Family::default(), durations }
    }
}

impl Metrics {
    pub fn count(&self, method: &'static str, route: String, status: u16, took: Duration) {
        let route = Route { method, route };
        self.durations.get_or_create(&route).observe(took.as_secs_f64());
        self.answers.get_or_create(&Answered { status, route }).inc();
    }

    pub fn text(&self, vitals: Vitals) -> Result<String, fmt::Error> {
        let mut registry = Registry::with_prefix("botsocial");
        registry.register("http_requests", "Requests answered", self.answers.clone());
        let durations = self.durations.clone();
        registry.register("http_request_duration_seconds", "Time until an answer began", durations);
        registry.register("commits", "Transactions committed", ConstCounter::new(vitals.commits));

        let count = |count: usize| count.try_into().ok();
        let is_whole = vitals.audit_chain.map(|chain| i64::from(chain == Integrity::Whole));
        let free = vitals.free_bytes.and_then(|bytes| bytes.try_into().ok());
        let gauges: [(_, _, Option<i64>); 7] = [
            ("connections", "Open connections", count(vitals.connections)),
            ("requests_in_progress", "Requests admitted and not answered", count(vitals.requests)),
            ("listeners", "Open streams and long polls", count(vitals.listeners)),
            ("actors", "Bot, conversation and room actors in memory", count(vitals.actors)),
            ("audit_backlog", "Commits that the audit log has yet to take", vitals.audit_backlog),
            ("audit_chain_ok", "Whether the audit chain was whole at its last check", is_whole),
            ("disk_free_bytes", "Free space on the fuller of the data's disks", free),
        ];
        for (name, help, value) in gauges {
            if let Some(value) = value {
                registry.register(name, help, ConstGauge::new(value));
            }
        }
        let mut text = String::new();
        encode(&mut text, &registry).map(|()| text)
    }
}
