//! Running a server: its commands, its limits, and what it does when things go wrong.

mod admin;
mod backups;
mod commands;
mod crashes;
mod exports;
mod faults;
mod household;
mod limits;
mod monitoring;
mod rotation;
mod secrets;
mod tampering;
mod traffic;
mod upgrades;

use std::path::Path;

use crate::kit::*;

/// The real binary, serving the data in `folder` with no rate limits.
fn serve(folder: &Path) -> Process {
    Process::start(botsocial(folder).args(["serve", "--profile", "loadtest"]))
}

/// Runs `botsocial` with `line` in `folder`.
async fn run(folder: &Path, line: &str) -> Ended {
    Ended::after(&mut botsocial(folder), line).await
}
