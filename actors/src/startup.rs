//! Opening a server's data: what must hold before anything is served, or changed by an operator.

use std::{fs, path::Path, sync::Arc};

use crate::{
    audit::checkpoints,
    config::Config,
    custody::{MasterKey, Passwords, PlatformKey, SealedPlatformKey},
    egress::Egress,
    federation::Federation,
    files::{Shelf, Vault},
    outbound::Gates,
    rotation,
    runtime::{admission::Admission, disk, threads::Threads},
    services::Services,
    store::{Db, Observer, Side, Store, audit_log::AuditLog},
    upkeep::{At, DataError, Layout, Result, Schema},
};

/// What a migration leaves in place of the checkpoint of a log that has never had one.
const UNSIGNED: &str = "unsigned";

/// Whether the master key must be kept as the settings say.
#[derive(Debug, Clone, Copy)]
pub enum KeyForm {
    AsSet,
    /// For a rotation, which may be what wraps it.
    Any,
}

impl Services {
    /// Opens the data, creating or migrating it, and starts the store on `threads`. The caller
    /// [holds off](Layout::hold_off_others) other nodes.
    pub async fn open(
        config: &Config,
        form: KeyForm,
        observers: Vec<Arc<dyn Observer>>,
        threads: &Threads,
    ) -> Result<Arc<Self>> {
        let Config { data, limits, clock, faults, .. } = config.clone();
        let passwords = Passwords::new(&limits).map_err(DataError::PasswordCost)?;
        let main = data.main();

        let schema = data.schema()?;
        let (master_key, stored_key) = unlock(config, form).await?;
        back_up_before_migrating(config, &schema)
            .map_err(|cause| DataError::BeforeMigrating(cause.into()))?;

        data.migrate()?;
        let store =
            Store::open(main.clone(), observers, threads, clock.clone(), faults).at(main.name())?;
        let shelf = if main.is_shared() {
            Shelf::Table(Side::new(&main))
        } else {
            disk::create_private_folder(&data.attachments).at(&data.attachments)?;
            Shelf::Folder(data.attachments.clone())
        };
        let is_new = stored_key.is_none();
        let (origin, peers) = config.federation.clone();
        let services = Arc::new(Self {
            platform_key: stored_key.map_or_else(|| PlatformKey::generate(clock.now()), Ok)?,
            vault: Vault(shelf),
            egress: Egress::new(config.allow_private_targets, clock.clone()),
            calendar_reads: Admission::new(limits.requests, limits.calendar_reads_per_owner),
            client_reads: Admission::new(limits.requests, limits.oauth_fetches_per_owner),
            push: config.push.clone(),
            federation: Federation::new(origin, peers, clock.clone()),
            gates: Gates::default(),
            data,
            store,
            clock,
            limits,
            master_key,
            passwords,
        });

        let is_unsigned =
            services.store.read(Db::audit_checkpoint).await?.is_some_and(|copy| copy == UNSIGNED);
        if is_new || is_unsigned || config.accepts_audit_log {
            services.sign_audit_log(is_new).await?;
        }
        services.catch_up_with_audit_log().await?;
        services.sweep_attachments().await?;
        rotation::finish(&services, &services.master_key).await?;
        Ok(services)
    }

    /// Signs the log as it stands. A new database gets its key in the same commit, so there is none
    /// that has a key and no checkpoint.
    async fn sign_audit_log(self: &Arc<Self>, is_new: bool) -> Result<()> {
        let (services, key) = (self.clone(), self.platform_key.seal(&self.master_key)?);
        let signed = self.store.commit(move |tx| {
            if is_new {
                tx.insert_platform_key(&key.kid, &key.sealed)?;
            }
            // The records that this leaves in the outbox must come after those that the log has.
            tx.skip_to(AuditLog::open(&services.data.log())?.outbox_seq()?);
            checkpoints::accept(tx, &services.data.log(), &services.platform_key)
        });
        Ok(signed.await?)
    }

    /// Refuses a log that is unsigned or gone. One that is merely broken is served, and says so.
    async fn catch_up_with_audit_log(&self) -> Result<()> {
        let (place, copy) = (self.data.log(), self.store.read(Db::audit_checkpoint).await?);
        let mut log = AuditLog::open(&place)?;
        let checkpoint = checkpoints::latest(&mut log, copy, &self.platform_key.public())?
            .ok_or_else(|| DataError::Unsigned(place.name().into()))?;
        if checkpoint.seq > 0 && log.tip()?.is_none() {
            return Err(DataError::LostLog(place.name().into(), checkpoint.seq));
        }
        // An old copy of the database is behind its log, which would take new records for old.
        let skipped = self.store.commit(move |tx| {
            tx.skip_to(checkpoint.cursor);
            Ok(())
        });
        Ok(skipped.await?)
    }

    /// Deletes the files that have no row. No upload may be under way. A cluster sweeps as it runs.
    pub async fn sweep_attachments(&self) -> Result<()> {
        let Shelf::Folder(folder) = &self.vault.0 else { return Ok(()) };
        Shelf::sweep(folder, &self.store.read(Db::attachment_ids).await?).at(folder)
    }
}

/// The master key, and the platform's key if there is one yet. Only a first start makes a master key.
async fn unlock(config: &Config, form: KeyForm) -> Result<(MasterKey, Option<PlatformKey>)> {
    let (data @ Layout { master_key: source, .. }, accepted) =
        (&config.data, config.accepts_audit_log);
    let sealed: SealedPlatformKey = match data.sealed_key() {
        Err(DataError::Empty(_)) => {
            data.check_nothing_is_orphaned(accepted)?;
            return Ok((source.read_or_create().await?, None));
        }
        sealed => sealed?,
    };
    source.settle(|next| sealed.open(next).is_some()).await?;
    let master = match form {
        KeyForm::AsSet => source.read().await?,
        KeyForm::Any => source.read_any().await?,
    };
    let key = sealed.open(&master).ok_or_else(|| source.wrong())?;
    Ok((master, Some(key)))
}

/// A backup is named after its schemas. So a migration that keeps failing leaves one, and not one for
/// each try. It holds no key, since it lies beside the key. A cluster makes none: its nodes have no disk to speak of.
fn back_up_before_migrating(config: &Config, schema: &Schema) -> Result<()> {
    let (Some(folder), Schema { main: Some(main), audit: Some(audit), is_behind: true }) =
        (config.backups.as_ref().filter(|_| config.data.postgres.is_none()), schema)
    else {
        return Ok(());
    };
    let kept = folder.join(format!("schema-{main}-{audit}"));
    let fresh = kept.with_added_extension("new");
    let remove =
        |path: &Path| if path.exists() { fs::remove_dir_all(path).at(path) } else { Ok(()) };
    tracing::info!(folder = %kept.display(), "backing up before migrating");
    remove(&fresh)?;
    config.data.back_up(&fresh, false, &config.clock, |_: &str, _, _| ())?;
    remove(&kept)?;
    disk::rename(&fresh, &kept).at(&kept)
}
