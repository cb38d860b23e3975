//! What a run found, as data and as tables.

use std::{collections::BTreeMap, fmt};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{
    latency::{Latencies, Percentiles},
    ledger::Faults,
    plan::{Plan, Scenario},
    timeline::Sample,
};

/// The result of a run. Its JSON is what `--json` prints.
#[derive(Debug, Serialize)]
pub struct Report {
    pub(super) url: String,
    pub(super) server_version: String,
    pub(super) plan: Plan,
    /// Whether the server still answered at the end.
    pub(super) server_survived: bool,
    /// Whether it did, and each scenario had lines acknowledged and no faults.
    pub(super) ok: bool,
    pub(super) scenarios: Vec<Outcome>,
    pub(super) timeline: Vec<Sample>,
}

/// The result of one scenario.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub scenario: Scenario,
    pub clients: u32,
    pub sent: u64,
    /// Lines that were due, and whose senders were still waiting for earlier answers at the end.
    pub unsent: u64,
    pub acknowledged: u64,
    pub acknowledged_per_second: f64,
    pub deliveries: u64,
    /// The calls that failed, by cause.
    pub failures: BTreeMap<String, u64>,
    pub faults: Faults,
    pub answer_ms: Option<Percentiles>,
    pub delivery_ms: Option<Percentiles>,
    pub poll_ms: Option<Percentiles>,
    #[serde(skip)]
    pub delivery_latencies: Latencies,
}

impl Outcome {
    /// Fails unless every acknowledged line arrived once and in order, and there were some.
    pub fn check(&self) -> Result<()> {
        let Self { scenario, faults, .. } = self;
        let Faults { missing, repeated, out_of_order, unexpected } = faults;
        ensure!(
            faults.is_empty(),
            "{scenario}: of the deliveries, {missing} are missing, {repeated} repeated, \
             {out_of_order} out of order and {unexpected} unexpected"
        );
        ensure!(self.acknowledged > 0, "{scenario}: the server acknowledged no line");
        Ok(())
    }
}

/// Rows of cells. The first row is the head.
pub(super) type Table = Vec<Vec<String>>;

macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}

impl Report {
    /// Fails unless the run was sound in each scenario.
    pub fn check(&self) -> Result<()> {
        ensure!(self.server_survived, "the server no longer answers");
        self.scenarios.iter().try_for_each(Outcome::check)
    }

    pub(super) fn title(&self) -> String {
        let Plan { scenario, clients, rate, seconds, length, .. } = self.plan;
        format!(
            "{scenario}: {clients} clients, {rate} lines a second of {length} characters, for {seconds} s"
        )
    }

    pub(super) fn verdict(&self) -> String {
        let sum = |count: fn(&Outcome) -> u64| self.scenarios.iter().map(count).sum::<u64>();
        let (acknowledged, due) =
            (sum(|lines| lines.acknowledged), sum(|lines| lines.sent + lines.unsent));
        match self.check() {
            Ok(()) => format!(
                "{acknowledged} of {due} lines were acknowledged, and each of those arrived once and in order."
            ),
            Err(fault) => format!("The check failed. {fault}."),
        }
    }

    pub(super) fn tables(&self) -> Vec<Table> {
        let mut counts =
            vec![row!["Lines", "sent", "unsent", "acknowledged", "a second", "deliveries"]];
        let mut latencies = vec![row!["Milliseconds", "p50", "p90", "p99", "p99.9", "max"]];
        let mut failures = vec![row!["Failed calls", "count"]];
        for outcome in &self.scenarios {
            let Outcome { scenario, sent, unsent, acknowledged, deliveries, .. } = outcome;
            let rate = format!("{:.1}", outcome.acknowledged_per_second);
            counts.push(row![scenario, sent, unsent, acknowledged, rate, deliveries]);
            let timed = [outcome.answer_ms, outcome.delivery_ms, outcome.poll_ms];
            for (name, times) in ["answer", "delivery", "poll"].into_iter().zip(timed) {
                let Some(Percentiles { p50, p90, p99, p999, max }) = times else { continue };
                let cells = [p50, p90, p99, p999, max].map(|ms| format!("{ms:.1}"));
                latencies.push([row![format!("{scenario} {name}")], cells.into()].concat());
            }
            let failed = outcome.failures.iter();
            failures
                .extend(failed.map(|(cause, count)| row![format!("{scenario} {cause}"), count]));
        }
        [counts, latencies, failures].into_iter().filter(|table| table.len() > 1).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        for table in self.tables() {
            writeln!(f)?;
            for row in table {
                write!(f, "{:<22}", row[0])?;
                row[1..].iter().try_for_each(|cell| write!(f, " {cell:>12}"))?;
                writeln!(f)?;
            }
        }
        writeln!(f, "\n{}", self.verdict())
    }
}
