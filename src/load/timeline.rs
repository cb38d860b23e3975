//! Sampling a run once a second.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::Result;
use serde::Serialize;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use super::{plan::Scenario, stage::Stage, target::TemporaryServer};

const SECOND: Duration = Duration::from_secs(1);

/// One second of a run.
#[derive(Debug, Clone, Serialize)]
pub struct Sample {
    /// When it ended, from the start.
    pub second: u64,
    pub acknowledged: u64,
    pub deliveries: u64,
    /// For each scenario that had a delivery.
    pub delivery_p99_ms: BTreeMap<Scenario, f64>,
    /// How busy the tester itself was.
    pub tester_cores: Option<f64>,
    /// Known only for a temporary server.
    pub server: Option<Footprint>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Footprint {
    pub cores: f64,
    /// Resident memory.
    pub memory_bytes: u64,
    /// The size of its write-ahead logs.
    pub wal_bytes: u64,
}

pub struct Timeline<'a> {
    stages: &'a [Arc<Stage>],
    server: Option<&'a TemporaryServer>,
    start: Instant,
    seconds: Interval,
    system: System,
    pub samples: Vec<Sample>,
}

impl<'a> Timeline<'a> {
    pub fn new(
        stages: &'a [Arc<Stage>],
        server: Option<&'a TemporaryServer>,
        start: Instant,
    ) -> Result<Self> {
        let mut seconds = interval_at(start + SECOND, SECOND);
        seconds.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut timeline =
            Self { stages, server, start, seconds, system: System::new()?, samples: Vec::new() };
        // CPU use is the difference between two looks.
        timeline.look();
        Ok(timeline)
    }

    /// Waits for the end of this second, and samples it. Dropping this future loses nothing.
    pub async fn next(&mut self) -> &Sample {
        let second = (self.seconds.tick().await - self.start).as_secs();
        let (mut acknowledged, mut deliveries, mut delivery_p99_ms) = (0, 0, BTreeMap::new());
        for stage in self.stages {
            let recent = stage.tally().take_recent();
            acknowledged += recent.acknowledged;
            deliveries += recent.deliveries.count();
            delivery_p99_ms
                .extend(recent.deliveries.at(0.99).map(|p99| (stage.part.scenario, p99)));
        }
        let (tester_cores, server) = self.look();
        self.samples.push_mut(Sample {
            second,
            acknowledged,
            deliveries,
            delivery_p99_ms,
            tester_cores,
            server,
        })
    }

    fn look(&mut self) -> (Option<f64>, Option<Footprint>) {
        let pids =
            [Some(Pid::from_u32(std::process::id())), self.server.and_then(TemporaryServer::pid)];
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&pids.into_iter().flatten().collect::<Vec<_>>()),
            true,
            ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory(),
        );
        let [tester, process] = pids.map(|pid| self.system.process(pid?));
        let cores = |process: &sysinfo::Process| f64::from(process.cpu_usage()).round() / 100.0;
        let footprint = self.server.zip(process).map(|(server, process)| Footprint {
            cores: cores(process),
            memory_bytes: process.memory(),
            wal_bytes: server.journal_bytes(),
        });
        (tester.map(cores), footprint)
    }
}
