//! A machine with `botctl`, and a server for it to call.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::kit::*;

pub struct Shell {
    pub server: Process,
    pub anyone: Caller,
    pub folder: Home,
}

/// The first word of `text` that begins with `prefix`, without the punctuation around it.
#[track_caller]
pub fn word(text: &str, prefix: &str) -> String {
    let mut words = text.split(|c: char| c.is_whitespace() || "()\",".contains(c));
    let found = words.find(|word| word.starts_with(prefix));
    found.unwrap_or_else(|| panic!("no {prefix} in {text}")).to_owned()
}

impl Shell {
    pub fn start() -> Self {
        let folder = Home::new();
        let mut serve = botsocial(folder.path());
        serve.env("BOTSOCIAL_PASSWORD_MEMORY_KIB", "8").env("WEBHOOK_ALLOW_PRIVATE", "true");
        let server = Process::start(serve.arg("serve"));
        Self { anyone: Caller::anonymous(&server.url), server, folder }
    }

    /// The same with the Bots `alice` and `bob`, who are friends and may both write and see
    /// free/busy. Returns the friendship's id too.
    pub fn with_friends() -> (Self, String) {
        let shell = Self::start();
        shell.ok("register alice --timezone Europe/Paris");
        shell.ok("register bob");
        let free_busy = "calendar.freebusy.read";
        let request =
            format!("friend-request alice bob.bot --as-owner --caps chat.public,{free_busy}");
        let friendship = word(&shell.ok(&request), "rel_");
        shell.ok(&format!("accept bob {friendship} --grant {free_busy}"));
        (shell, friendship)
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join(".bot-social")
    }

    pub fn credentials(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.home().join(format!("{name}.json"))).unwrap())
            .unwrap()
    }

    /// `botctl`, with `line` split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_botctl"));
        command.args(shlex::split(line).unwrap()).current_dir(self.folder.path()).env_clear();
        command
            .env("HOME", self.folder.path())
            .env("BOTSOCIAL_URL", &self.server.url)
            .env("TZ", "UTC");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ended {
        Ended::of(self.command(line).spawn().unwrap())
    }

    pub fn feed(&self, line: &str, input: &str) -> Ended {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        Ended::of(child)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).ok()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Runs `line`, which raises a card, and has the owner of `name` approve it.
    #[track_caller]
    pub fn approved(&self, name: &str, line: &str) -> String {
        let held = self.ok(line);
        self.ok(&format!("approve {name} {}", word(&held, "apr_")));
        held
    }
}
