//! `botsocial doctor`.

use std::{net::IpAddr, path::PathBuf};

use anyhow::{Result, anyhow, ensure};
use botsocial_actors::{
    Clock, Faults, Layout, Limits, MasterKeyError, PublicKey, Schema, check_bus,
};

use super::audit;
use crate::{Settings, admin, data_dir::is_shared, monitor::Monitor, net::Tls};

/// Prints each finding as it is made, and counts the failures.
#[derive(Default)]
struct Report {
    failures: u32,
}

impl Report {
    /// Notes a check that either has something to say, or fails.
    fn check<T>(&mut self, subject: &str, found: Result<(T, String)>) -> Option<T> {
        match &found {
            Ok((_, fine)) => println!("ok    {subject}: {fine}"),
            Err(fault) => {
                self.failures += 1;
                println!("FAIL  {subject}: {fault:#}");
            }
        }
        found.ok().map(|(value, _)| value)
    }

    fn note(&mut self, subject: &str, found: Result<String>) {
        self.check(subject, found.map(|fine| ((), fine)));
    }
}

pub async fn run(settings: &Settings) -> Result<()> {
    let (layout, mut report) = (settings.layout()?, Report::default());
    report.note("settings", check_settings(settings, &layout));
    if let Some(schema) = report.check("data", check_data(&layout)) {
        let is_running = admin::Line::open(&layout).await.is_ok();
        report.note("server", Ok(if is_running { "running" } else { "not running" }.to_owned()));
        if let Some(nats_url) = &settings.nats_url {
            report.note("cluster", check_cluster(&layout));
            report.note(
                "NATS",
                check_bus(nats_url)
                    .await
                    .map(|()| "reached".into())
                    .map_err(|cause| anyhow!(cause)),
            );
        } else {
            report.note(
                "databases",
                layout.check_pages().map(|()| "sound".into()).map_err(Into::into),
            );
        }
        report.note("attachments", check_attachments(&layout));
        report.note("file modes", check_modes(settings, &layout));
        report.note("disk", check_disk(&settings.limits, &layout));
        let key = report.check("master key", check_key(&layout).await);
        if let Some(key) = key.filter(|_| !schema.is_behind) {
            report.note("audit log", audit::verify(&layout, &key));
        }
    }
    for warning in warnings(settings) {
        println!("warn  {warning}");
    }
    ensure!(report.failures == 0, "{} of the checks failed", report.failures);
    Ok(())
}

fn check_settings(settings: &Settings, layout: &Layout) -> Result<String> {
    settings.platform(layout.clone(), Clock::system(), Faults::default())?;
    Monitor::new(settings)?;
    let has_tls = Tls::load(settings)?.is_some();
    Ok(if has_tls { "valid, and the certificate fits its key" } else { "valid" }.to_owned())
}

fn check_data(layout: &Layout) -> Result<(Schema, String)> {
    let schema = layout.schema()?;
    layout.check_in_use()?;
    let state = if schema.is_behind { "will be migrated at the next start" } else { "up to date" };
    Ok((schema, format!("{}, {state}", layout.main().name().display())))
}

async fn check_key(layout: &Layout) -> Result<(PublicKey, String)> {
    let key = layout.platform_key().await?;
    ensure!(!layout.master_key.needs_wrapping(), MasterKeyError::Plain);
    Ok((key, format!("it opens the data, whose platform key is {key}")))
}

fn check_cluster(layout: &Layout) -> Result<String> {
    ensure!(layout.is_durable()?, "PostgreSQL runs with fsync off, and can lose what was answered");
    Ok(format!("nodes running: {}", layout.running_nodes()?.unwrap_or_default()))
}

fn check_attachments(layout: &Layout) -> Result<String> {
    let missing = layout.missing_attachments()?;
    ensure!(missing.is_empty(), "these have no file: {}", missing.join(", "));
    Ok("each has its file".to_owned())
}

fn check_modes(settings: &Settings, layout: &Layout) -> Result<String> {
    let Layout { database, audit_log, master_key, .. } = layout.clone();
    let private =
        [database, audit_log, layout.attachments.clone(), master_key.file, settings.backups()];
    let shared = |path: &&PathBuf| path.metadata().is_ok_and(|file| is_shared(&file));
    let shared: Vec<_> =
        private.iter().filter(shared).map(|path| path.display().to_string()).collect();
    ensure!(shared.is_empty(), "others have access; run chmod go= {}", shared.join(" "));
    Ok("only their owner has access".to_owned())
}

fn check_disk(limits: &Limits, layout: &Layout) -> Result<String> {
    let Some(free) = layout.free_bytes()? else { return Ok("PostgreSQL's is not checked".into()) };
    let (free, floor) = (free >> 20, limits.free_disk_floor() >> 20);
    ensure!(free >= floor, "{free} MiB are free, and sign-ups and uploads need {floor}");
    Ok(format!("{free} MiB free"))
}

/// What is allowed, and is likely to be a mistake on a server that others use.
fn warnings(settings: &Settings) -> Vec<String> {
    let (limits, origin) = (&settings.limits, settings.public_base_url.as_ref());
    let is_local = settings.host == "localhost"
        || settings.host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    let is_secure = settings.tls_cert_file.is_some()
        || origin.is_some_and(|origin| origin.as_str().starts_with("https:"));
    let files = rlimit::Resource::NOFILE.get_soft().unwrap_or(u64::MAX);
    let few_files = format!("this user may open {files} files, fewer than the listeners allowed");
    let kept = format!(
        "{} holds data from before a migration; delete it when you are sure",
        settings.backups().display()
    );
    let all = [
        (!is_local && !is_secure, "others can connect, and tokens travel unencrypted; use HTTPS"),
        (!is_local && origin.is_none(), "public_base_url is not set, so links follow each request"),
        (settings.webhook_allow_private, "users can make this server call its own network"),
        (settings.temporary().contains(&true), "a database is temporary, and is lost at each stop"),
        (
            limits.password_memory_kib < Limits::default().password_memory_kib,
            "password hashing is cheaper than is safe",
        ),
        (files < limits.listeners.get().into(), &few_files),
        (settings.backups().exists(), &kept),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
}
