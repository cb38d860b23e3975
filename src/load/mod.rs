//! `botsocial load`: paced traffic through the public API, and a check of what arrives.

mod cast;
mod latency;
mod ledger;
mod mark;
mod page;
mod people;
mod plan;
mod plot;
mod receiver;
mod report;
mod sender;
mod stage;
mod tally;
mod target;
mod timeline;

use std::{pin::pin, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use futures_util::future::join_all;

use tokio::time::{Instant, timeout};

pub(crate) use self::target::TemporaryServer;
use self::{cast::Cast, people::Registry, stage::Stage, timeline::Timeline};
pub use self::{
    ledger::{Arrivals, Fate, Faults},
    plan::{Plan, Scenario},
    report::Report,
};
use crate::{
    client::{Client, Secret, api},
    progress::bar,
};

/// How long the server has to show, at the end, that it is still there.
const LAST_PATIENCE: Duration = Duration::from_secs(10);

/// Plays `plan` against the server at `url`, which may be a `temporary` one.
pub(crate) async fn run(
    plan: Plan,
    url: &str,
    signup_code: Option<Secret>,
    temporary: Option<&TemporaryServer>,
) -> Result<Report> {
    let server = Client::new(url)?;
    let platform = server.call(&api::DescribePlatform {}).await?.into_inner();
    let registry = Registry { server, platform_key: platform.platform_key.public_key, signup_code };

    let (parts, mut casts) = (plan.parts(), Vec::new());
    let setting_up = bar("Setting up", parts.iter().map(|part| u64::from(part.clients)).sum());
    for &part in &parts {
        let cast = Cast::gather(part, &registry, &setting_up).await;
        casts.push(cast.with_context(|| format!("cannot set up `{}`", part.scenario))?);
    }
    drop(setting_up);

    // The connections close with the last client, before the server is watched at rest.
    drop(registry);

    let start = Instant::now();
    let stages: Vec<_> =
        parts.iter().map(|&part| Arc::new(Stage::new(plan, part, start))).collect();
    let mut timeline = Timeline::new(&stages, temporary, start)?;
    let running = bar("Running", (plan.seconds + plan.linger).into());
    let mut next_second = async || {
        let sample = timeline.next().await;
        running.set_position(sample.second);
        running.set_message(format!("s, {} lines/s", sample.acknowledged));
    };
    let mut played =
        pin!(join_all(stages.iter().cloned().zip(casts).map(|(stage, cast)| stage.play(cast))));
    loop {
        tokio::select! {
            _ = &mut played => break,
            () = next_second() => {}
        }
    }
    for _ in 0..=plan.linger {
        next_second().await;
    }

    let server = Client::new(url)?;
    let last_word = timeout(LAST_PATIENCE, server.call(&api::DescribePlatform {})).await;
    let report = Report {
        url: server.url().to_owned(),
        server_version: platform.version,
        plan,
        server_survived: last_word.is_ok_and(|answer| answer.is_ok()),
        ok: false,
        scenarios: stages.iter().map(|stage| stage.tally().outcome(stage.part)).collect(),
        timeline: timeline.samples,
    };
    Ok(Report { ok: report.check().is_ok(), ..report })
}
