//! A server with a clock that tests move, and people to use it.

mod agent;
mod answer;
mod app;
mod caller;
mod database;
mod home;
mod letters;
mod people;
mod process;
mod receiver;
mod room;
mod signer;
mod stream;
mod tail;
mod visitor;
mod world;

use std::{fs, path::Path, time::Duration};

pub use serde_json::{Value, json};
use walkdir::WalkDir;

pub use self::{
    agent::message,
    answer::{Answer, Json, unfence},
    app::{App, form, param},
    caller::Caller,
    database::Database,
    home::Home,
    people::Person,
    process::{Ended, Process, botsocial},
    receiver::{Attempt, Receiver},
    room::Room,
    signer::Signer,
    stream::Stream,
    tail::Tail,
    visitor::Visitor,
    world::World,
};

pub const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_mins(1);
pub const HOUR: Duration = Duration::from_hours(1);
pub const DAY: Duration = Duration::from_hours(24);

/// Where callers point while no server runs. Nothing can listen there.
pub const NOWHERE: &str = "http://127.0.0.1:0";

/// Everyone's password.
pub const PASSWORD: &str = "correct horse battery";

/// One that no assistant has seen.
pub const OWN_PASSWORD: &str = "chosen in the console";

/// Whether `holds` comes true while the server's background work goes on. It must make a request.
pub async fn eventually(holds: impl AsyncFn() -> bool) -> bool {
    for _ in 0..10_000 {
        if holds().await {
            return true;
        }
    }
    false
}

/// The number in the variable `name`, with which a story is made longer on demand.
pub fn wished(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|number| number.trim().parse().expect(name))
}

/// All that the files in `folder` and below it hold, end to end.
pub fn stored_in(folder: &Path) -> Vec<u8> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.flat_map(|file| fs::read(file.path()).unwrap()).collect()
}
