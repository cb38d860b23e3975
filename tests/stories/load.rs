//! `botsocial load`. These stories count lines, and never judge a time.

use std::fs;

use botsocial::load::{Arrivals, Fate, Faults};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::mpsc::{UnboundedSender, unbounded_channel},
};

use crate::kit::*;

/// Whether the run succeeded, what it printed, and what it complained of.
async fn load(folder: &TempDir, arguments: &str) -> (bool, String, String) {
    let mut command = botsocial(folder.path());
    command.env("TMPDIR", folder.path()).arg("load").args(arguments.split(' '));
    let ended = tokio::process::Command::from(command).output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (ended.status.success(), text(ended.stdout), text(ended.stderr))
}

#[tokio::test]
async fn a_mixed_run_accounts_for_every_line_and_leaves_only_its_report() {
    let folder = TempDir::new().unwrap();
    let plan = "mix --clients 18 --rate 100 --seconds 1 --poll-ms 100 --json --html report.html";
    let (succeeded, printed, complaint) = load(&folder, plan).await;
    assert!(succeeded, "{complaint}");

    let report: Value = serde_json::from_str(&printed).unwrap();
    let names = ["signed", "mcp", "approve", "room", "homes", "idle"];
    assert_eq!(report["scenarios"].each("/scenario"), names);
    for (name, outcome) in names.into_iter().zip(report["scenarios"].list()) {
        let count = |field: &str| outcome[field].as_u64().unwrap();
        assert_eq!(count("sent") + count("unsent"), if name == "idle" { 3 } else { 20 }, "{name}");
        assert_eq!(count("acknowledged"), count("sent"), "{outcome}");
        assert_eq!(count("deliveries"), count("sent") * if name == "room" { 3 } else { 1 });
        assert_eq!(outcome["failures"], json!({}));
    }
    assert!(report["timeline"][0]["server"]["memory_bytes"].as_u64().unwrap() > 0);

    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(page.contains("arrived once and in order"));
    assert_eq!(page.matches("<svg").count(), 5);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn refusals_are_counted_by_their_code_and_are_no_fault() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("slow.toml"), "limits.drafts_per_chat_per_minute = 1").unwrap();
    let server = Process::start(botsocial(folder.path()).args(["serve", "--config", "slow.toml"]));
    let plan = format!("MCP --url {} --clients 1 --rate 5 --seconds 1 --json", server.url);
    let (succeeded, printed, complaint) = load(&folder, &plan).await;
    assert!(succeeded, "{complaint}");

    let outcome = serde_json::from_str::<Value>(&printed).unwrap()["scenarios"][0].take();
    let refused = outcome["sent"].as_u64().unwrap() - 1;
    outcome.has(
        json!({ "acknowledged": 1, "deliveries": 1, "failures": { "rate_limited": refused } }),
    );
}

/// Passes connections on to `server`, and turns each sender's second line into its first. It tells
/// `passed` of each first line.
async fn garble(listener: TcpListener, server: String, passed: UnboundedSender<()>) {
    loop {
        let passed = passed.clone();
        let (mut from_client, mut to_client) = listener.accept().await.unwrap().0.into_split();
        let (mut answers, mut requests) = TcpStream::connect(&server).await.unwrap().into_split();
        tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut requests).await });
        tokio::spawn(async move {
            let mut chunk = vec![0; 1 << 20];
            while let Ok(length @ 1..) = answers.read(&mut chunk).await {
                let text = String::from_utf8_lossy(&chunk[..length]).replace("line 1:", "line 0:");
                to_client.write_all(text.as_bytes()).await?;
                if text.contains("line 0:") {
                    let _ = passed.send(());
                }
            }
            std::io::Result::Ok(())
        });
    }
}

#[tokio::test]
async fn a_server_that_loses_and_repeats_lines_fails_the_run() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(botsocial(folder.path()).args(["serve", "--profile", "loadtest"]));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(garble(listener, server.url.replace("http://", ""), unbounded_channel().0));

    let plan = format!("signed --url http://{address} --clients 2 --rate 6 --seconds 1");
    let (succeeded, printed, complaint) = load(&folder, &plan).await;
    assert!(!succeeded);
    assert!(printed.contains("The check failed"), "{printed}");
    assert!(complaint.contains("2 are missing, 2 repeated, 0 out of order"), "{complaint}");
}

#[tokio::test]
async fn a_server_that_dies_fails_the_run() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(botsocial(folder.path()).args(["serve", "--profile", "loadtest"]));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let plan = format!(
        "mcp --url http://{} --clients 1 --rate 2 --seconds 1",
        listener.local_addr().unwrap()
    );

    let (passed, mut lines) = unbounded_channel();
    let proxy = garble(listener, server.url.replace("http://", ""), passed);
    tokio::spawn(async move {
        tokio::select! { () = proxy => {}, _ = lines.recv() => drop(server) }
    });
    let (succeeded, _, complaint) = load(&folder, &plan).await;
    assert!(!succeeded && complaint.contains("no longer answers"), "{complaint}");
}

#[tokio::test]
async fn what_cannot_work_is_refused_with_its_cause() {
    let folder = TempDir::new().unwrap();
    let closed = Process::start(botsocial(folder.path()).env("SIGNUP", "closed").arg("serve"));
    for (arguments, cause) in [
        ("signed --rate 0", "--rate"),
        ("signed --length 4001", "--length"),
        ("signed --url localhost", "is not a server's URL"),
        ("signed --html missing/report.html", "cannot write missing/report.html"),
        (&format!("room --url {}", closed.url), "cannot open an account"),
    ] {
        let (succeeded, _, complaint) = load(&folder, arguments).await;
        assert!(!succeeded && complaint.contains(cause), "{arguments}: {complaint}");
    }
}

#[test]
fn the_ledger_tells_each_kind_of_fault() {
    use Fate::{Acknowledged, Refused, Unknown};
    let faults = |came: &[u32]| {
        let (mut arrivals, mut faults) = (Arrivals::default(), Faults::default());
        for nth in came {
            arrivals.push(*nth);
        }
        faults.add(&[Acknowledged, Unknown, Refused, Acknowledged, Acknowledged], &arrivals);
        [faults.missing, faults.repeated, faults.out_of_order, faults.unexpected]
    };
    for sound in [&[0, 3, 4][..], &[0, 1, 3, 4], &[0, 3, 1, 4]] {
        assert_eq!(faults(sound), [0; 4], "{sound:?}");
    }
    assert_eq!(faults(&[0, 3]), [1, 0, 0, 0]);
    assert_eq!(faults(&[0, 1, 1, 3, 4, 0]), [0, 2, 0, 0]);
    assert_eq!(faults(&[0, 4, 3]), [0, 0, 1, 0]);
    assert_eq!(faults(&[0, 2, 3, 4, 5]), [0, 0, 0, 2]);
}
