//! What an operator watches: health, metrics, and a line in the log for each request.

mod logging;
mod metrics;

use std::time::Instant;

use actix_web::{
    HttpRequest, HttpResponse,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        Method, StatusCode,
        header::{HeaderName, HeaderValue},
    },
    middleware::Next,
    web::{Data, ServiceConfig, to},
};
use anyhow::{Result, ensure};
use botsocial_actors::{Code, Error};
use sha2::{Digest, Sha256};
use tracing::Instrument;

pub use self::logging::start_logging;
use self::metrics::Metrics;
use crate::{
    Settings,
    web::{self, Refusal, Site},
};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// What is recorded of each request.
pub struct Monitor {
    logs_all: bool,
    /// With the digest of the token that may read them.
    metrics: Option<(Metrics, [u8; 32])>,
}

impl Monitor {
    pub fn new(settings: &Settings) -> Result<Self> {
        let token = settings.metrics_token.as_ref().map(|token| token.expose().trim());
        ensure!(
            token.is_none_or(|token| token.len() >= 16),
            "bad setting: metrics_token must have at least 16 characters"
        );
        let metrics = token.map(|token| (Metrics::default(), Sha256::digest(token).into()));
        Ok(Self { logs_all: settings.log, metrics })
    }

    /// It goes by the route, since a path may hold an invite code.
    fn record(&self, request: &HttpRequest, status: StatusCode, started: Instant) {
        let has_failed = status == StatusCode::INTERNAL_SERVER_ERROR;
        if !(self.logs_all || has_failed || self.metrics.is_some()) {
            return;
        }
        let (route, took) = (request.match_pattern().unwrap_or_default(), started.elapsed());
        // A client can make up any number of methods.
        let known = ["GET", "POST", "PUT", "PATCH", "DELETE"];
        let method = known.into_iter().find(|known| request.method() == *known).unwrap_or("other");
        let (status, ms) = (status.as_u16(), (took.as_secs_f64() * 1e6).round() / 1e3);
        if self.logs_all || has_failed {
            tracing::info!(method, route, status, ms, "request");
        }
        if let Some((metrics, _)) = &self.metrics {
            metrics.count(method, route, status, took);
        }
    }
}

/// Gives a request an id, which its answer and all that is logged for it carry, and records its end.
pub async fn observe(
    monitor: Data<Monitor>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let (started, id) = (Instant::now(), hex::encode(rand::random::<[u8; 8]>()));
    let span = tracing::error_span!("request", request_id = id);
    let mut response = next.call(request).instrument(span.clone()).await?;
    span.in_scope(|| monitor.record(response.request(), response.status(), started));
    response.headers_mut().insert(REQUEST_ID, HeaderValue::try_from(id)?);
    Ok(response)
}

/// Adds `/healthz`, `/readyz` and `/metrics`.
pub fn routes(config: &mut ServiceConfig) {
    for (path, route) in
        [("/healthz", to(async || fine())), ("/readyz", to(ready)), ("/metrics", to(metrics))]
    {
        config.service(web::resource(path, [(Method::GET, route)]));
    }
}

fn fine() -> HttpResponse {
    web::json(200, r#"{"ok":true}"#)
}

async fn ready(site: Data<Site>) -> Result<HttpResponse, Refusal> {
    Ok(site.platform.check_ready().await.map(|()| fine())?)
}

async fn metrics(
    site: Data<Site>,
    monitor: Data<Monitor>,
    request: HttpRequest,
) -> Result<HttpResponse, Refusal> {
    let Some((metrics, token)) = &monitor.metrics else { return Ok(web::no_such_route().await) };
    // Comparing digests tells a guesser nothing by its timing.
    if web::bearer(&request).is_none_or(|given| Sha256::digest(given) != *token) {
        return Err(Code::Unauthorized.because("send the metrics token as a bearer token").into());
    }
    let text = metrics.text(site.platform.vitals().await).map_err(Error::internal)?;
    Ok(HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text))
}
