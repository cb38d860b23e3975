//! From settings to what a platform is started with.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use botsocial_actors::{
    Clock, Config, DataError, Faults, Layout, MasterKeySource, Migrations, PushRules, Secret,
    SignUpRules, Transit, system_zone_name,
};
use diesel_migrations::{EmbeddedMigrations, embed_migrations};

use super::{Settings, VaultUrl};

const MAIN: EmbeddedMigrations = embed_migrations!("migrations/sqlite/main");
const AUDIT: EmbeddedMigrations = embed_migrations!("migrations/sqlite/audit");

const POSTGRES: EmbeddedMigrations = embed_migrations!("migrations/postgres");

impl Settings {
    /// Where the data is. A temporary database has its usual place here.
    pub(crate) fn layout(&self) -> Result<Layout> {
        let place = |chosen: &Option<PathBuf>, name| {
            chosen
                .clone()
                .filter(|_| !is_temporary(chosen.as_ref()))
                .unwrap_or(self.data_dir.join(name))
        };
        let database = place(&self.db, Layout::DATABASE);
        let transit = |VaultUrl(url): &VaultUrl| -> Result<Transit> {
            let token =
                self.vault_token.clone().context("bad setting: with vault_url, set vault_token")?;
            Ok(Transit { url: url.clone(), key: self.vault_key.clone(), token })
        };
        let is_postgres = |url: &Secret| {
            ["postgres://", "postgresql://"]
                .iter()
                .any(|scheme| url.expose().trim().starts_with(scheme))
        };
        ensure!(
            self.database_url.iter().all(is_postgres),
            "bad setting: database_url must start with postgres://"
        );
        ensure!(self.database_url.is_some() == self.nats_url.is_some(), DataError::NatsAlone);
        ensure!(
            self.database_url.is_none() || self.temporary() == [false; 2],
            "bad setting: with database_url, no database is temporary"
        );
        Ok(Layout {
            postgres: self.database_url.clone(),
            attachments: followed(Layout::attachments_beside(&database)),
            database: followed(database),
            audit_log: followed(place(&self.audit_db, Layout::AUDIT_LOG)),
            master_key: MasterKeySource {
                value: self.kms_key.clone(),
                file: followed(place(&self.kms_key_file, Layout::KEY_FILE)),
                transit: self.vault_url.as_ref().map(transit).transpose()?,
            },
            migrations: Migrations { main: || MAIN, audit: || AUDIT, postgres: || POSTGRES },
        })
    }

    /// Whether the main database, and the audit log, last only as long as the server runs.
    /// A log is no use without its database, so it follows that unless it has a place of its own.
    pub(crate) fn temporary(&self) -> [bool; 2] {
        [self.db.as_ref(), self.audit_db.as_ref().or(self.db.as_ref())].map(is_temporary)
    }

    /// Where the data is backed up before a migration.
    pub(crate) fn backups(&self) -> PathBuf {
        self.data_dir.join("backups")
    }

    pub(crate) fn zone(&self) -> String {
        self.default_timezone.clone().map_or_else(system_zone_name, |zone| zone.0)
    }

    pub(crate) fn platform(&self, data: Layout, clock: Clock, faults: Faults) -> Result<Config> {
        let codes = self.signup_codes.iter().flat_map(|codes| codes.expose().split(','));
        let codes = codes.map(str::trim).filter(|code| !code.is_empty());
        let (origin, peers) = (
            self.public_base_url.as_ref().map(|origin| origin.as_str().to_owned()),
            self.federation_peers.0.clone(),
        );
        let is_other = |own: &String| peers.iter().all(|peer| peer.origin != *own);
        ensure!(
            peers.is_empty() || origin.as_ref().is_some_and(is_other),
            "bad setting: with federation_peers, set public_base_url to the origin by which they list this server"
        );
        Ok(Config {
            data,
            nats_url: self.nats_url.clone(),
            backups: self.backup_before_migrating.then(|| self.backups()),
            // A log that is new at each start cannot end where the last one did.
            accepts_audit_log: self.temporary()[1],
            default_timezone: self.zone(),
            sign_up: SignUpRules {
                mode: self.signup,
                codes: codes.map(|code| Secret::from(code.to_owned())).collect(),
            },
            limits: self.limits.clone(),
            federation: (origin.clone().unwrap_or_default(), peers),
            push: PushRules {
                window: Duration::from_secs(self.webhook_debounce_seconds.into()),
                per_hour: self.webhook_max_per_hour,
                server: origin,
            },
            allow_private_targets: self.webhook_allow_private,
            clock,
            faults,
        })
    }
}

fn is_temporary(path: Option<&PathBuf>) -> bool {
    path.is_some_and(|path| path.as_os_str() == ":memory:")
}

/// Where `path` leads, if it is a link. That file is the one to lock, rotate or replace.
fn followed(path: PathBuf) -> PathBuf {
    path.is_symlink().then(|| path.canonicalize().ok()).flatten().unwrap_or(path)
}
