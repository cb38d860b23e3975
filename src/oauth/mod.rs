//! The OAuth door: discovery, registration, tokens and revocation. The consent page is one of the pages.

mod metadata;

use actix_web::{
    HttpRequest, HttpResponse,
    http::Method,
    web::{Data, Payload, ServiceConfig, to},
};
use botsocial_actors::{Code, Door, Error};
use serde_json::{Value, json};

pub use self::metadata::challenge;
use crate::web::{self, Body, Site};

pub const AUTHORIZE: &str = "/oauth/authorize";
const REGISTER: &str = "/oauth/register";
const TOKEN: &str = "/oauth/token";
const REVOKE: &str = "/oauth/revoke";

const BODY_LIMIT: usize = 16 * 1024;

/// Adds the endpoints.
pub fn routes(config: &mut ServiceConfig) {
    metadata::routes(config);
    for (path, route) in [(REGISTER, to(register)), (TOKEN, to(token)), (REVOKE, to(revoke))] {
        config.service(web::resource(path, [(Method::POST, route)]));
    }
}

async fn register(site: Data<Site>, request: HttpRequest, payload: Payload) -> HttpResponse {
    let outcome = async {
        let body = Body::read(&request, payload, BODY_LIMIT).await?;
        site.invoke(&request, (Door::OAuth, "oauth_register"), None, body.value).await
    };
    answer(outcome.await, 201, Code::InvalidClientMetadata)
}

async fn token(site: Data<Site>, request: HttpRequest, payload: Payload) -> HttpResponse {
    let outcome = async {
        let form = web::form(&request, payload, BODY_LIMIT).await?;
        let operation = match form.get("grant_type").and_then(Value::as_str) {
            Some("authorization_code") => "oauth_redeem",
            Some("refresh_token") => "oauth_refresh",
            other => {
                let code = other.map_or(Code::InvalidRequest, |_| Code::UnsupportedGrantType);
                return Err(code.because("grant_type: give authorization_code or refresh_token"));
            }
        };
        site.invoke(&request, (Door::OAuth, operation), None, form.into()).await
    };
    answer(outcome.await, 200, Code::InvalidRequest)
}

async fn revoke(site: Data<Site>, request: HttpRequest, payload: Payload) -> HttpResponse {
    let outcome = async {
        let form = web::form(&request, payload, BODY_LIMIT).await?;
        site.invoke(&request, (Door::OAuth, "oauth_revoke"), None, form.into()).await
    };
    answer(outcome.await, 200, Code::InvalidRequest)
}

/// An outcome in OAuth's form. `malformed` is what this endpoint calls bad input.
fn answer(outcome: Result<String, Error>, status: u16, malformed: Code) -> HttpResponse {
    let error = match outcome {
        Ok(body) => return web::json(status, body),
        Err(error) => error,
    };
    let (status, word) = match (error.code(), error.status()) {
        (Code::InvalidRequest | Code::PayloadTooLarge, _) => (400, malformed.as_str()),
        (code, 400) => (400, code.as_str()),
        // The client is to keep its tokens, which will work again.
        (Code::AccountSuspended, _) => (503, "temporarily_unavailable"),
        (_, status @ (429 | 503)) => (status, "temporarily_unavailable"),
        (_, status @ 500..) => (status, "server_error"),
        _ => (400, Code::InvalidGrant.as_str()),
    };
    // RFC 6749 allows only these in a description.
    let is_plain = |c: &char| matches!(c, ' '..='~') && !matches!(c, '"' | '\\');
    let description: String = error.message().chars().filter(is_plain).collect();
    web::refuse(&error, status, &json!({ "error": word, "error_description": description }))
}
