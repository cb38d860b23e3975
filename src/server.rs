//! One platform behind its doors.

use std::{io, sync::Arc, time::Duration};

use actix_web::{App, dev::ServerHandle, middleware::from_fn, rt::task::JoinHandle, web::Data};
use anyhow::Result;
use botsocial_actors::{Clock, Faults, Platform};

use crate::{
    Settings, a2a, admin,
    data_dir::DataDir,
    mcp::{self, Mcp},
    memory,
    monitor::{self, Monitor},
    net::{self, Tls},
    oauth, pages, rest,
    web::{self, Site},
};

/// A running server.
pub struct Server {
    url: String,
    platform: Arc<Platform>,
    tls: Option<Arc<Tls>>,
    handle: ServerHandle,
    serving: JoinHandle<io::Result<()>>,
    admin: Option<admin::Socket>,
    _data: DataDir,
}

impl Server {
    /// Opens the data and starts listening. It must be called inside an actix system.
    pub async fn start(settings: Settings, clock: Clock, faults: Faults) -> Result<Self> {
        let (tls, monitor) =
            (Tls::load(&settings)?.map(Arc::new), Data::new(Monitor::new(&settings)?));
        let data = DataDir::claim(&settings)?;
        let platform =
            Platform::start(settings.platform(data.layout.clone(), clock, faults)?).await?;
        let admin = admin::Socket::open(&settings.layout()?, platform.clone()).inspect_err(
            |cause| tracing::warn!(%cause, "`botsocial admin` cannot reach this server"),
        );

        let site = Data::new(Site {
            platform: platform.clone(),
            public_base_url: settings.public_base_url,
            trust_proxy: settings.trust_proxy,
            trusted_networks: settings.trusted_networks,
            stall: Duration::from_secs(settings.limits.stall_seconds.get().into()),
        });
        let gate = net::Gate { site: site.clone(), tls: tls.clone() };
        let tools = Data::new(Mcp::new(platform.clone()));
        let botctl = Data::new(pages::Binary::default());
        platform.spawn_on_each_thread(memory::keep_releasing);
        let app = move || {
            actix_web::rt::spawn(memory::keep_releasing());
            App::new()
                .app_data(site.clone())
                .app_data(tools.clone())
                .app_data(botctl.clone())
                .app_data(monitor.clone())
                .wrap(from_fn(monitor::observe))
                .configure(mcp::routes)
                .configure(a2a::routes)
                .configure(rest::routes)
                .configure(oauth::routes)
                .configure(pages::routes)
                .configure(monitor::routes)
                .default_service(actix_web::web::to(web::no_such_route))
        };
        let (http, url) =
            net::serve((&settings.host, settings.port), &settings.limits, &gate, app)?;
        Ok(Self {
            url,
            platform,
            tls,
            handle: http.handle(),
            serving: actix_web::rt::spawn(http),
            admin: admin.ok(),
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

    /// Its certificate, if it speaks HTTPS.
    pub(crate) fn tls(&self) -> Option<Arc<Tls>> {
        self.tls.clone()
    }

    /// Takes no new requests, ends the streams, answers what is in progress, and stops.
    pub async fn stop(self) -> Result<()> {
        drop(self.admin);
        let stopped = self.handle.stop(true);
        self.platform.end_listeners();
        stopped.await;
        self.platform.stop().await;
        Ok(self.serving.await??)
    }
}
