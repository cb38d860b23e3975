//! The A2A door: version 1.0 over JSON-RPC, at `/a2a` and at the endpoint of each friend's Bot.

mod card;
mod fault;
mod methods;
mod task;

use a2a::{JsonRpcId, JsonRpcRequest, JsonRpcResponse, SVC_PARAM_VERSION, error_code};
use actix_web::{
    HttpRequest, HttpResponse,
    http::Method,
    web::{Data, Payload, ServiceConfig, to},
};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Value, json};

use self::{fault::Fault, methods::Call};
use crate::web::{self, Body, Site};

const BODY_LIMIT: usize = 256 * 1024;

const ROOT: &str = "/a2a";

/// The path at which `bot` is addressed.
fn endpoint(bot: &str) -> String {
    format!("/v1/bots/{bot}/a2a")
}

/// Adds the endpoints and their cards.
pub fn routes(config: &mut ServiceConfig) {
    let card = |at: &str| {
        web::resource(
            &format!("{at}/.well-known/agent-card.json"),
            [(Method::GET, to(card::public))],
        )
    };
    config.service(card(""));
    for path in [ROOT, &endpoint("{bot}")] {
        config.service((web::resource(path, [(Method::POST, to(serve))]), card(path)));
    }
}

/// The Bot that the path names.
fn addressed(request: &HttpRequest) -> Option<String> {
    request.match_info().get("bot").map(|bot| percent_decode_str(bot).decode_utf8_lossy().into())
}

async fn serve(site: Data<Site>, request: HttpRequest, payload: Payload) -> HttpResponse {
    let (id, outcome) = match read(&request, payload).await {
        Ok(rpc) => (rpc.id, answer(&site, &request, &rpc.method, rpc.params).await),
        Err(fault) => (JsonRpcId::Null, Err(fault)),
    };
    match outcome {
        Ok(result) => web::json(200, json!(JsonRpcResponse::success(id, result)).to_string()),
        Err(fault) => fault.response(id),
    }
}

async fn read(request: &HttpRequest, payload: Payload) -> Result<JsonRpcRequest, Fault> {
    let body = Body::read(request, payload, BODY_LIMIT).await.map_err(Fault::unreadable)?;
    let rpc = JsonRpcRequest::deserialize(body.value).ok().filter(|rpc| rpc.jsonrpc == "2.0");
    rpc.ok_or(Fault::Protocol(
        error_code::INVALID_REQUEST,
        "body: send one JSON-RPC 2.0 request, with an id",
    ))
}

async fn answer(
    site: &Site,
    request: &HttpRequest,
    method: &str,
    params: Option<Value>,
) -> Result<Value, Fault> {
    let caller = site.platform.authenticate(web::bearer(request)).await?.read_by_model();
    check_version(request)?;
    Call { site, request, caller }.run(method, params).await
}

/// A request that names no version is of 0.3. The patch number does not count.
fn check_version(request: &HttpRequest) -> Result<(), Fault> {
    let query = web::query(request)?;
    let header = request.headers().get(SVC_PARAM_VERSION).and_then(|value| value.to_str().ok());
    let version = header.or_else(|| query.get(SVC_PARAM_VERSION)?.as_str()).unwrap_or_default();
    if version.trim().split('.').take(2).eq(a2a::VERSION.split('.')) {
        return Ok(());
    }
    Err(Fault::Protocol(
        error_code::VERSION_NOT_SUPPORTED,
        "A2A-Version: this server speaks only 1.0",
    ))
}
