//! Starting, wiring and stopping one platform.

use std::sync::Arc;

use actix::ArbiterHandle;

use crate::{
    access::{
        Attempts, ChangeBudgets, Claims, Principal, RoomBudgets, Sessions, Shares, SignUpRules,
    },
    audit::{Audit, Bell},
    bot::{BotActor, Surroundings},
    cluster::{Cluster, Placed, Placement},
    config::Config,
    conversation::ConversationActor,
    errands,
    files::FileTurns,
    inbox::Feed,
    pip,
    policy::{self, limits::HOUR},
    push, remote,
    room::RoomActor,
    runtime::{
        clock::Clock,
        directory::{Directory, Entity},
        faults::Faults,
        threads::{self, Threads},
    },
    services::Services,
    startup::KeyForm,
    store::{NoSubject, Observer, Tx},
    timer::{Chores, Timer},
    upkeep::DataError,
    vitals::Commits,
    wire::{
        error::Result,
        fact::{Actor, Fact},
        time::Timestamp,
    },
};

/// A running platform. It must be started inside an actix system.
pub struct Platform {
    pub(crate) services: Arc<Services>,
    pub(crate) bots: Arc<Placed<BotActor>>,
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
    pub(crate) shares: Shares,
    pub(crate) changes: ChangeBudgets,
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) commits: Arc<Commits>,
    pub(crate) default_timezone: String,
    threads: Threads,
}

impl Platform {
    /// Opens the databases, creating or migrating them, and starts the actors and workers.
    pub async fn start(config: Config) -> Result<Arc<Self>, DataError> {
        let threads = Threads::default();
        let thread = |name| threads.start(name).map_err(DataError::Thread);
        let (sessions, bell, timer, commits): (Arc<Sessions>, Arc<Bell>, Arc<Timer>, Arc<Commits>) =
            Default::default();
        let feed = Arc::new(Feed::new(thread("feed")?));
        let (courier, errands) = errands::channel();
        let placement = Arc::new(Placement::default());
        let observers: Vec<Arc<dyn Observer>> = vec![
            placement.clone(),
            sessions.clone(),
            feed.clone(),
            // Last of these, so that the tasks which it starts find the others up to date.
            Arc::new(courier),
            bell.clone(),
            timer.clone(),
            commits.clone(),
        ];
        let alone = config.data.hold_off_others()?;
        let services = Services::open(&config, KeyForm::AsSet, observers, &threads).await?;
        let (faults, starter) = (config.faults, services.clone());
        services.store.commit(move |tx| record_start(tx, &starter)).await?;
        drop(alone);
        let (cluster, calls) = match config.nats_url {
            Some(url) => {
                Some(Cluster::join(&services, url, placement.clone(), thread("cluster")?).await?)
            }
            None if services.store.follower().is_some() => return Err(DataError::NatsAlone),
            None => None,
        }
        .unzip();
        let abandoned =
            if placement.has_company() { services.clock.now() - HOUR } else { Timestamp::NEVER };
        services.store.commit(move |tx| push::abandon_tests(tx, abandoned)).await?;
        thread("errands")?.spawn(errands::run(errands, services.clone(), feed.clone(), placement));
        pip::keys::mint_missing(&services).await?;
        let limits = &services.limits;

        let audit = Audit::start(services.clone(), bell, &thread("audit")?, faults.clone());
        let arbiters =
            (0..threads::cores()).map(|_| thread("actors")).collect::<Result<Vec<_>, _>>()?;
        let site = Site {
            services: &services,
            arbiters: &arbiters,
            faults: &faults,
            cluster: cluster.as_ref(),
        };
        let around = Arc::new(Surroundings {
            services: services.clone(),
            conversations: site.place(services.clone()),
            rooms: site.place(services.clone()),
        });
        let bots = Arc::new(site.place(around.clone()));
        if let Some((cluster, calls)) = cluster.as_ref().zip(calls) {
            let (bots, around) = (bots.clone(), around.clone());
            cluster.serve(calls, move |call| remote::answer(bots.clone(), around.clone(), call));
        }
        arbiters[0].spawn(timer.clone().run(services.clone()));
        arbiters[0]
            .spawn(Chores { bots: bots.clone(), around: around.clone(), feed: feed.clone() }.run());

        Ok(Arc::new(Self {
            attempts: Attempts::new(limits, cluster.clone()),
            room_budgets: RoomBudgets::new(limits, cluster.clone()),
            changes: ChangeBudgets::new(limits, cluster.clone()),
            claims: Claims::default(),
            file_turns: FileTurns::new(limits.files_in_memory, services.clock.clone()),
            sign_up: config.sign_up,
            shares: Shares::new(limits),
            default_timezone: config.default_timezone,
            services,
            bots,
            around,
            audit,
            timer,
            feed,
            sessions,
            commits,
            cluster,
            threads,
        }))
    }

    /// The holder of a bearer token. One that came by OAuth is refused.
    pub async fn authenticate(&self, token: Option<&str>) -> Result<Principal> {
        self.authenticate_at(token, None).await
    }

    /// The same for a request that may have come to the `/mcp` of `origin`, where OAuth tokens work.
    pub async fn authenticate_at(
        &self,
        token: Option<&str>,
        origin: Option<&str>,
    ) -> Result<Principal> {
        let token = token.ok_or_else(crate::access::unauthorized)?;
        self.sessions.authenticate(&self.services, token, origin).await
    }

    /// The bounds on connections and on large requests, which a door must keep.
    pub fn shares(&self) -> &Shares {
        &self.shares
    }

    /// The platform's clock.
    pub fn clock(&self) -> &Clock {
        &self.services.clock
    }

    /// How many Bot, conversation and room actors are in memory.
    pub fn running_actors(&self) -> usize {
        self.bots.here.running() + self.conversations().here.running() + self.rooms().here.running()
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
        if let Some(cluster) = &self.cluster {
            // If this fails, its leases run out.
            let _ = cluster.leave().await;
        }
        // What cannot be appended now stays in the outbox until the next start.
        let _ = self.audit.close().await;
        self.threads.stop();
    }

    pub(crate) fn conversations(&self) -> &Placed<ConversationActor> {
        &self.around.conversations
    }

    pub(crate) fn rooms(&self) -> &Placed<RoomActor> {
        &self.around.rooms
    }
}

/// What every kind of actor is housed with.
struct Site<'a> {
    services: &'a Services,
    arbiters: &'a [ArbiterHandle],
    faults: &'a Faults,
    cluster: Option<&'a Arc<Cluster>>,
}

impl Site<'_> {
    fn place<E: Entity>(&self, env: Arc<E::Env>) -> Placed<E> {
        let Services { limits, clock, .. } = self.services;
        let here = Directory::new(
            env,
            self.arbiters.to_vec(),
            limits.actors,
            clock.clone(),
            self.faults.clone(),
        );
        Placed { here, cluster: self.cluster.cloned() }
    }
}

fn record_start(tx: &mut Tx<'_>, Services { platform_key: key, .. }: &Services) -> Result<()> {
    let fact = Fact::PlatformStarted {
        policy_version: policy::VERSION,
        platform_kid: key.kid(),
        platform_public_key: key.public(),
    };
    tx.audit(Actor::Platform, NoSubject, &[], &fact)
}
