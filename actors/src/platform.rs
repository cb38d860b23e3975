//! Starting, wiring and stopping one platform.

use std::{
    io,
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use actix::ArbiterHandle;
use diesel_migrations::EmbeddedMigrations;

use crate::{
    access::{Attempts, Claims, Principal, RoomBudgets, Sessions, SignUpRules},
    audit::{Audit, Bell},
    bot::{BotActor, Surroundings},
    conversation::ConversationActor,
    custody::{MasterKey, MasterKeyError, MasterKeySource, Passwords, PlatformKey},
    egress::Egress,
    errands,
    federation::{Federation, Peer},
    files::{FileTurns, Vault},
    inbox::Feed,
    outbound::Gates,
    pip,
    policy::{self, limits::Limits, webhook::PushRules},
    push,
    room::RoomActor,
    runtime::{
        admission::{Admission, Ticket},
        clock::Clock,
        directory::{Directory, Entity},
        faults::Faults,
        threads::{self, Threads},
    },
    services::Services,
    store::{Db, NoSubject, Observer, OpenError, Store, audit_log::AuditLog},
    timer::{Chores, Timer},
    wire::{
        error::{Error, Result},
        fact::{Actor, Fact},
        id::{AccessTokenId, OwnerId},
    },
};

/// What a platform is started with.
pub struct Config {
    /// The main database's file. Attachments go in a folder beside it.
    pub database: PathBuf,
    /// The audit log's file.
    pub audit_log: PathBuf,
    /// The schemas of both.
    pub migrations: Migrations,
    /// The key that seals the keys in custody.
    pub master_key: MasterKeySource,
    /// The IANA zone of an owner who names none.
    pub default_timezone: String,
    /// Who may open an account.
    pub sign_up: SignUpRules,
    /// Rates, quotas and bounds.
    pub limits: Limits,
    /// How pushes are gathered and capped.
    pub push: PushRules,
    /// Lets users point webhooks and calendars at private addresses.
    pub allow_private_targets: bool,
    /// This server's origin, and the other servers that it talks with.
    pub federation: (String, Vec<Peer>),
    /// The source of time.
    pub clock: Clock,
    /// Panics on demand, for tests.
    pub faults: Faults,
}

/// The steps that bring each database up to date.
pub struct Migrations {
    /// Those of the main database.
    pub main: EmbeddedMigrations,
    /// Those of the audit log.
    pub audit: EmbeddedMigrations,
}

/// Why a platform did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// A database could not be opened.
    #[error("cannot open {0}: {1}")]
    Open(PathBuf, OpenError),
    /// The master key is missing, malformed or wrong.
    #[error(transparent)]
    MasterKey(#[from] MasterKeyError),
    /// The cost of hashing passwords is out of range.
    #[error("password_memory_kib and password_passes: {0}")]
    PasswordCost(argon2::Error),
    /// The folder of attachments could not be used.
    #[error("cannot open {0}: {1}")]
    Files(PathBuf, io::Error),
    /// A thread could not be started.
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
    /// The first reads or writes failed.
    #[error("cannot use the database: {0}")]
    Store(#[from] Error),
}

/// Whose share of the server a request takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Owner(OwnerId),
    Address(IpAddr),
    Visitor(AccessTokenId),
}

/// A running platform. It must be started inside an actix system.
pub struct Platform {
    pub(crate) services: Arc<Services>,
    pub(crate) bots: Arc<Directory<BotActor>>,
    around: Arc<Surroundings>,
    pub(crate) audit: Arc<Audit>,
    pub(crate) timer: Arc<Timer>,
    pub(crate) feed: Arc<Feed>,
    sessions: Arc<Sessions>,
    pub(crate) attempts: Attempts,
    pub(crate) room_budgets: RoomBudgets,
    pub(crate) claims: Claims,
    pub(crate) file_turns: FileTurns,
    pub(crate) sign_up: SignUpRules,
    pub(crate) passwords: Passwords,
    pub(crate) requests: Admission<Holder>,
    pub(crate) listeners: Admission<OwnerId>,
    pub(crate) default_timezone: String,
    threads: Threads,
}

impl Platform {
    /// Opens the databases, creating or migrating them, and starts the actors and workers.
    pub async fn start(config: Config) -> Result<Arc<Self>, StartError> {
        let Config { database, audit_log, migrations, limits, clock, faults, .. } = config;
        let passwords = Passwords::new(&limits).map_err(StartError::PasswordCost)?;
        let unopened = |path: &Path, cause| StartError::Open(path.to_owned(), cause);
        AuditLog::create(&audit_log, migrations.audit)
            .map_err(|cause| unopened(&audit_log, cause))?;
        let appended = AuditLog::open(&audit_log)?.outbox_seq()?;

        let threads = Threads::default();
        let (sessions, bell, timer): (Arc<Sessions>, Arc<Bell>, Arc<Timer>) = Default::default();
        let feed = Arc::new(Feed::new(threads.start("feed")?));
        let (courier, errands) = errands::channel();
        let observers: Vec<Arc<dyn Observer>> =
            vec![Arc::new(courier), sessions.clone(), feed.clone(), bell.clone(), timer.clone()];
        let store = Store::open(
            &database,
            migrations.main,
            observers,
            &threads,
            clock.clone(),
            faults.clone(),
        )
        .map_err(|cause| unopened(&database, cause))?;
        // A database restored from a backup is behind its log, which would take new records for old.
        store
            .commit(move |tx| {
                tx.skip_to(appended);
                Ok(())
            })
            .await?;
        let (master_key, platform_key) = unlock(&store, &config.master_key, &clock).await?;
        let folder = database.with_added_extension("files");
        let vault = Vault::open(folder.clone(), &store.read(Db::attachment_ids).await?);
        let services = Arc::new(Services {
            vault: vault.map_err(|cause| StartError::Files(folder, cause))?,
            egress: Egress::new(config.allow_private_targets, clock.clone()),
            calendar_reads: Admission::new(limits.requests, limits.calendar_reads_per_owner),
            push: config.push,
            federation: Federation::new(config.federation.0, config.federation.1, clock.clone()),
            gates: Gates::default(),
            store,
            clock,
            limits,
            master_key,
            platform_key,
        });
        threads.start("errands")?.spawn(errands::run(errands, services.clone(), feed.clone()));
        services.store.commit(push::resume_all).await?;
        pip::keys::mint_missing(&services).await?;
        let limits = &services.limits;

        let audit = Audit::start(
            services.clone(),
            audit_log,
            bell,
            &threads.start("audit")?,
            faults.clone(),
        );
        let arbiters = (0..threads::cores())
            .map(|_| threads.start("actors"))
            .collect::<io::Result<Vec<_>>>()?;
        let around = Arc::new(Surroundings {
            services: services.clone(),
            conversations: directory(services.clone(), &services, &arbiters, &faults),
            rooms: directory(services.clone(), &services, &arbiters, &faults),
        });
        let bots = Arc::new(directory(around.clone(), &services, &arbiters, &faults));
        arbiters[0].spawn(timer.clone().run(services.clone()));
        arbiters[0]
            .spawn(Chores { bots: bots.clone(), around: around.clone(), feed: feed.clone() }.run());

        Ok(Arc::new(Self {
            attempts: Attempts::new(limits),
            room_budgets: RoomBudgets::new(limits),
            claims: Claims::default(),
            file_turns: FileTurns::new(limits.files_in_memory, services.clock.clone()),
            sign_up: config.sign_up,
            requests: Admission::new(limits.requests, limits.requests_per_owner),
            listeners: Admission::new(limits.listeners, limits.listeners_per_owner),
            default_timezone: config.default_timezone,
            services,
            bots,
            around,
            audit,
            timer,
            feed,
            sessions,
            passwords,
            threads,
        }))
    }

    /// The holder of a bearer token.
    pub async fn authenticate(&self, token: Option<&str>) -> Result<Principal> {
        self.sessions
            .authenticate(&self.services, token.ok_or_else(crate::access::unauthorized)?)
            .await
    }

    /// The platform's clock.
    pub fn clock(&self) -> &Clock {
        &self.services.clock
    }

    /// How many Bot, conversation and room actors are in memory.
    pub fn running_actors(&self) -> usize {
        self.bots.running() + self.conversations().running() + self.rooms().running()
    }

    /// Runs a `task` on each of the platform's threads, until it stops.
    pub fn spawn_on_each_thread<F: Future<Output = ()> + Send + 'static>(
        &self,
        task: impl Fn() -> F,
    ) {
        self.threads.spawn_on_each(task);
    }

    /// Ends every stream and long poll, so that a door can finish its other requests and stop.
    pub fn end_listeners(&self) {
        self.feed.close();
    }

    /// Brings the audit log up to date and stops every thread. Call it once the doors are shut.
    pub async fn stop(&self) {
        // What cannot be appended now stays in the outbox until the next start.
        let _ = self.audit.close().await;
        self.threads.stop();
    }

    /// Counts one more request of `caller`, if there is room for it.
    pub(crate) fn admit(&self, caller: &Principal) -> Result<Ticket<Holder>> {
        self.requests.admit(Holder::Owner(caller.owner))
    }

    pub(crate) fn conversations(&self) -> &Directory<ConversationActor> {
        &self.around.conversations
    }

    pub(crate) fn rooms(&self) -> &Directory<RoomActor> {
        &self.around.rooms
    }
}

fn directory<E: Entity>(
    env: Arc<E::Env>,
    services: &Services,
    arbiters: &[ArbiterHandle],
    faults: &Faults,
) -> Directory<E> {
    Directory::new(
        env,
        arbiters.to_vec(),
        services.limits.actors,
        services.clock.clone(),
        faults.clone(),
    )
}

/// Loads the master key and opens the platform's key with it. The first start makes both.
async fn unlock(
    store: &Store,
    source: &MasterKeySource,
    clock: &Clock,
) -> Result<(MasterKey, PlatformKey), StartError> {
    let stored = store.read(Db::platform_key).await?;
    let master = MasterKey::load(source, stored.is_some())?;
    let (key, newly_sealed) = if let Some((kid, sealed)) = stored {
        (PlatformKey::open(&master, kid, &sealed).map_err(|_| MasterKeyError::Wrong)?, None)
    } else {
        let key = PlatformKey::generate(clock.now())?;
        let sealed = key.seal(&master)?;
        (key, Some(sealed))
    };
    let (kid, platform_public_key) = (key.kid().to_owned(), key.public());
    let record_start = store.commit(move |tx| {
        newly_sealed.iter().try_for_each(|sealed| tx.insert_platform_key(&kid, sealed))?;
        let fact = Fact::PlatformStarted {
            policy_version: policy::VERSION,
            platform_kid: &kid,
            platform_public_key,
        };
        tx.audit(Actor::Platform, NoSubject, &[], &fact)
    });
    record_start.await?;
    Ok((master, key))
}
