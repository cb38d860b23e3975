//! The real binary, for what a server in this process cannot show.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

/// The `botsocial` command in `folder`, with an empty environment but for a free port.
pub fn botsocial(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_botsocial"));
    command.current_dir(folder).env_clear().env("PORT", "0");
    command
}

/// A running server. Dropping it is a `kill -9`.
pub struct Process {
    pub child: Child,
    pub url: String,
}

impl Process {
    /// Runs `command`, and waits until it listens.
    pub fn start(command: &mut Command) -> Self {
        let mut process =
            Self { child: command.stdout(Stdio::piped()).spawn().unwrap(), url: String::new() };
        let mut ready = String::new();
        BufReader::new(process.child.stdout.as_mut().unwrap()).read_line(&mut ready).unwrap();
        ready
            .trim()
            .split_once("listening on ")
            .expect("the server did not start")
            .1
            .clone_into(&mut process.url);
        process
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = (self.child.kill(), self.child.wait());
    }
}
