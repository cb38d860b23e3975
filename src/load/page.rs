//! A report as one HTML file, with its plots inside.
#![expect(clippy::cast_precision_loss, reason = "a plot needs only a few digits")]

use anyhow::Result;
use askama::Template;

use super::{
    Report,
    plot::{
        Plot,
        Scale::{Even, Nines, Tenfold},
        Series,
    },
    report::Outcome,
    timeline::Sample,
};

const MIB: f64 = 1024.0 * 1024.0;

#[derive(Template)]
#[template(path = "load-report.html")]
struct Page<'a> {
    report: &'a Report,
    plots: Vec<Plot>,
}

impl Report {
    /// A page that loads nothing from elsewhere.
    pub fn html(&self) -> Result<String> {
        let rates = vec![
            self.over_time("acknowledged", |sample| Some(sample.acknowledged as f64)),
            self.over_time("deliveries", |sample| Some(sample.deliveries as f64)),
        ];
        let tails = self.scenarios.iter().map(tail).collect();
        let p99s = self.scenarios.iter().map(|Outcome { scenario, .. }| {
            self.over_time(&scenario.to_string(), |sample| {
                sample.delivery_p99_ms.get(scenario).copied()
            })
        });
        let cores = vec![
            self.over_time("tester", |sample| sample.tester_cores),
            self.over_time("server", |sample| Some(sample.server?.cores)),
        ];
        let sizes = vec![
            self.over_time("memory", |sample| Some(sample.server?.memory_bytes as f64 / MIB)),
            self.over_time("write-ahead logs", |sample| {
                Some(sample.server?.wal_bytes as f64 / MIB)
            }),
        ];
        let plots = [
            Plot::of("Lines, by second", (Even, Even), rates)?,
            Plot::of("Milliseconds to delivery, by percentile", (Nines, Tenfold), tails)?,
            Plot::of(
                "Milliseconds to delivery at p99, by second",
                (Even, Tenfold),
                p99s.collect(),
            )?,
            Plot::of("CPU cores in use, by second", (Even, Even), cores)?,
            Plot::of("The server's size in MiB, by second", (Even, Even), sizes)?,
        ];
        Ok(Page { report: self, plots: plots.into_iter().flatten().collect() }.render()?)
    }

    fn over_time(&self, name: &str, value: impl Fn(&Sample) -> Option<f64>) -> Series {
        let point = |sample: &Sample| Some((sample.second as f64, value(sample)?));
        (name.to_owned(), self.timeline.iter().filter_map(point).collect())
    }
}

/// The latency of deliveries at each percentile up to the 99.99th.
fn tail(outcome: &Outcome) -> Series {
    let shares = (0..=80).map(|step| 1.0 - 0.1f64.powf(f64::from(step) / 20.0));
    let points = shares.filter_map(|share| Some((share, outcome.delivery_latencies.at(share)?)));
    (outcome.scenario.to_string(), points.collect())
}
