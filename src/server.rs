//! One platform behind its HTTP doors.

use std::{io, sync::Arc, time::Duration};

use actix_web::{
    App, HttpServer,
    dev::ServerHandle,
    middleware::{Condition, from_fn},
    rt::task::JoinHandle,
    web::Data,
};
use anyhow::{Context, Result, ensure};
use botsocial_actors::{
    Clock, Config, Faults, Migrations, Platform, PushRules, Secret, SignUpMode, SignUpRules,
};
use diesel_migrations::embed_migrations;

use crate::{
    Settings,
    data_dir::DataDir,
    mcp::{self, Mcp},
    memory, pages, rest,
    web::{self, Site},
};

/// Longer than the 60 seconds of common proxies, so that it is they who close an idle connection.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

/// A connection keeps its write buffer at the largest size that it has had. So a chunk of this many
/// bytes or more is written from where it is, and then freed.
const LARGEST_COPIED: usize = 4 * 1024;

const MIGRATIONS: Migrations = Migrations {
    main: embed_migrations!("migrations/sqlite/main"),
    audit: embed_migrations!("migrations/sqlite/audit"),
};

/// A running server.
pub struct Server {
    url: String,
    platform: Arc<Platform>,
    handle: ServerHandle,
    serving: JoinHandle<io::Result<()>>,
    _data: DataDir,
}

impl Server {
    /// Opens the data and starts listening. It must be called inside an actix system.
    pub async fn start(settings: Settings, clock: Clock, faults: Faults) -> Result<Self> {
        let data = DataDir::claim(&settings)?;
        let Settings {
            host,
            port,
            public_base_url,
            trust_proxy,
            trusted_networks,
            signup,
            signup_codes,
            default_timezone,
            limits,
            log,
            federation_peers,
            ..
        } = settings;
        let codes = signup_codes.iter().flat_map(|codes| codes.expose().split(',')).map(str::trim);
        let codes: Vec<Secret> =
            codes.filter(|code| !code.is_empty()).map(|code| code.to_owned().into()).collect();
        ensure!(
            signup != SignUpMode::WithCode || !codes.is_empty(),
            "bad setting: signup is `code`, so set signup_codes"
        );
        let origin = public_base_url.as_ref().map(|origin| origin.as_str().to_owned());
        let is_other = |own: &String| federation_peers.0.iter().all(|peer| peer.origin != *own);
        ensure!(
            federation_peers.0.is_empty() || origin.as_ref().is_some_and(is_other),
            "bad setting: with federation_peers, set public_base_url to the origin by which they list this server"
        );
        let platform = Platform::start(Config {
            federation: (origin.clone().unwrap_or_default(), federation_peers.0),
            sign_up: SignUpRules { mode: signup, codes },
            push: PushRules {
                window: Duration::from_secs(settings.webhook_debounce_seconds.into()),
                per_hour: settings.webhook_max_per_hour,
                server: origin,
            },
            allow_private_targets: settings.webhook_allow_private,
            database: data.database.clone(),
            audit_log: data.audit_log.clone(),
            migrations: MIGRATIONS,
            master_key: data.master_key.clone(),
            default_timezone: default_timezone
                .map_or_else(botsocial_actors::system_zone_name, |zone| zone.0),
            limits,
            clock,
            faults,
        })
        .await?;

        let site = Data::new(Site {
            platform: platform.clone(),
            public_base_url,
            trust_proxy,
            trusted_networks,
        });
        let tools = Data::new(Mcp::new(platform.clone()));
        let botctl = Data::new(pages::Binary::default());
        platform.spawn_on_each_thread(memory::keep_releasing);
        let app = move || {
            actix_web::rt::spawn(memory::keep_releasing());
            App::new()
                .app_data(site.clone())
                .app_data(tools.clone())
                .app_data(botctl.clone())
                .wrap(Condition::new(log, from_fn(web::log_request)))
                .configure(mcp::routes)
                .configure(rest::routes)
                .configure(pages::routes)
                .default_service(actix_web::web::to(web::no_such_route))
        };
        let http = HttpServer::new(app)
            .keep_alive(KEEP_ALIVE)
            .tcp_nodelay(true)
            .h1_write_buffer_size(LARGEST_COPIED)
            // A stream must end when its client hangs up, not at its next write.
            .h1_allow_half_closed(false)
            .shutdown_timeout(10)
            .disable_signals()
            .bind((&*host, port))
            .with_context(|| format!("cannot listen on {host} port {port}; set HOST or PORT"))?;
        let url = format!("http://{}", http.addrs().first().context("HOST names no address")?);
        let http = http.run();
        Ok(Self {
            url,
            platform,
            handle: http.handle(),
            serving: actix_web::rt::spawn(http),
            _data: data,
        })
    }

    /// The origin at which it listens.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The platform behind the doors.
    pub fn platform(&self) -> &Platform {
        &self.platform
    }

    /// Takes no new requests, ends the streams, answers what is in progress, and stops.
    pub async fn stop(self) -> Result<()> {
        let stopped = self.handle.stop(true);
        self.platform.end_listeners();
        stopped.await;
        self.platform.stop().await;
        Ok(self.serving.await??)
    }
}
