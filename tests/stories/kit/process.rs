//! The real binary, for what a server in this process cannot show.

use std::{
    env,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

/// The `botsocial` command in `folder`, with an empty environment but for a free port.
/// `BOTSOCIAL_BIN` names another build of it, for long runs.
pub fn botsocial(folder: &Path) -> Command {
    let built = env!("CARGO_BIN_EXE_botsocial");
    let mut command = Command::new(env::var_os("BOTSOCIAL_BIN").unwrap_or(built.into()));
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

/// How a run ended.
#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ended {
    pub fn of(child: Child) -> Self {
        let ended = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: ended.status.code(), out: text(ended.stdout), err: text(ended.stderr) }
    }

    /// Runs `command` with `line` split as a shell would. A server on this thread goes on meanwhile.
    pub async fn after(command: &mut Command, line: &str) -> Self {
        let command = command.args(shlex::split(line).unwrap());
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        tokio::task::spawn_blocking(|| Self::of(child)).await.unwrap()
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.code, &*self.err), (Some(0), ""), "{self:#?}");
        self.out
    }

    /// Asserts that it failed, and named `cause` on stderr. Returns its stdout.
    #[track_caller]
    pub fn fails(self, cause: &str) -> String {
        assert!(self.code == Some(1) && self.err.contains(cause), "expected {cause}: {self:#?}");
        self.out
    }
}
