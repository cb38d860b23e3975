//! The script at `/botctl`.

use std::{
    env, fs,
    process::{Command, Stdio},
};

use super::shell::Shell;
use crate::kit::Ended;

async fn download(shell: &Shell, host: Option<&str>) -> String {
    let request = shell.anyone.request("GET", "/botctl");
    let request = host.into_iter().fold(request, |request, host| request.header("host", host));
    request.send().await.unwrap().error_for_status().unwrap().text().await.unwrap()
}

fn launch(shell: &Shell, script: &str, line: &str) -> Ended {
    let file = shell.folder.path().join("botctl");
    fs::write(&file, script).unwrap();
    let mut command = Command::new("sh");
    command.arg(file).args(line.split(' ')).current_dir(shell.folder.path()).env_clear();
    command.env("PATH", env::var("PATH").unwrap()).env("HOME", shell.folder.path());
    Ended::of(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

#[tokio::test]
async fn it_fetches_the_program_once_and_points_it_at_its_server() {
    let mut shell = Shell::start();
    let script = download(&shell, None).await;
    assert!(launch(&shell, &script, "register alice").ok().contains(&shell.server.url));
    shell.server.child.kill().unwrap();
    assert!(launch(&shell, &script, "whoami").ok().contains("@alice.bot"));
}

#[tokio::test]
async fn it_runs_nothing_that_is_for_another_platform_or_is_damaged() {
    let shell = Shell::start();
    let script = download(&shell, None).await;
    let elsewhere = script.replace("built_for='", "built_for='other-");
    launch(&shell, &elsewhere, "version").fails("cargo install");
    let other_bytes = script.replace("/botctl/$digest", "/healthz");
    launch(&shell, &other_bytes, "version").fails("damaged");
    assert_eq!(crate::kit::stored_in(&shell.home()), b"");
}

#[tokio::test]
async fn a_host_header_puts_no_command_in_it() {
    let shell = Shell::start();
    for host in ["a$(touch$IFS'owned')", "a';touch$IFS'owned';'"] {
        let script = download(&shell, Some(host)).await.replace("built_for='", "built_for='other-");
        launch(&shell, &script, "version").fails(host);
    }
    assert!(!shell.folder.path().join("owned").exists());
}
