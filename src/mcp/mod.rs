//! The MCP door: stateless Streamable HTTP at `/mcp`, answered in plain JSON.
//!
//! `rmcp` speaks the protocol. This module reads the body and the token first, so that their
//! refusals are ours, and hands `rmcp` a request in the one form that it accepts.

mod handler;
pub mod shapes;
mod tools;
mod visitors;

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{
        Method,
        header::{self, Accept, Header, HeaderValue, Quality},
    },
    web::{Bytes, Data, Payload, ServiceConfig, to},
};
use botsocial_actors::{Bulk, Code, Error, Platform, is_this_machine};
use http_body_util::{BodyExt, Full};
use rmcp::{
    ServerHandler,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde_json::{Value, json};
use url::Url;

use self::{
    handler::{Caller, Handler},
    visitors::VisitorHandler,
};
use crate::{
    oauth,
    web::{self, Body, Refusal, Site},
};

/// The largest body, besides a file: a REST body, with room for the JSON-RPC around it.
const BODY_LIMIT: usize = 512 * 1024;

const LARGEST_BATCH: usize = 32;

const UNAUTHORIZED: i32 = -32001;
const REFUSED: i32 = -32000;
const INVALID_REQUEST: i32 = -32600;
const NOT_JSON_RPC: i32 = -32700;

/// The owners' connector, and the endpoints of Bots.
pub struct Mcp {
    connector: Endpoint<Handler>,
    bots: Endpoint<VisitorHandler>,
}

/// The protocol's state machine.
struct Endpoint<H>(StreamableHttpService<H, NeverSessionManager>);

/// Adds `/mcp`, and each Bot's own.
pub fn routes(config: &mut ServiceConfig) {
    config.service(actix_web::web::resource("/mcp").default_service(to(serve)));
    config.service(
        actix_web::web::resource("/v1/bots/{bot_id}/mcp").default_service(to(serve_visitor)),
    );
}

async fn serve(
    site: Data<Site>,
    mcp: Data<Mcp>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refusal> {
    let (source, base_url) = (site.source(&request), site.base_url(&request));
    let read = Body::read_with_file(&site.platform, &request, payload, BODY_LIMIT, Some(&base_url));
    let mut response = match read.await {
        Ok((body, bulk)) => {
            let caller = async || {
                let principal =
                    site.platform.authenticate_for_tools(web::bearer(&request), &base_url).await?;
                Ok(Caller { principal, source, base_url: base_url.clone(), bulk: bulk.clone() })
            };
            mcp.connector.serve(&site, &request, caller, (&body.value, bulk.clone())).await?
        }
        Err(error) => turn_away(error),
    };
    if let Some(challenge) = response.headers_mut().get_mut(header::WWW_AUTHENTICATE) {
        *challenge = oauth::challenge(&base_url).try_into().map_err(Error::internal)?;
    }
    Ok(response)
}

async fn serve_visitor(
    site: Data<Site>,
    mcp: Data<Mcp>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refusal> {
    let body = Body::read(&request, payload, BODY_LIMIT).await?;
    let visitor = async || {
        site.platform
            .authenticate_visitor(request.match_info().query("bot_id"), web::bearer(&request))
            .await
    };
    Ok(mcp.bots.serve(&site, &request, visitor, (&body.value, Bulk::default())).await?)
}

impl Mcp {
    pub fn new(platform: Arc<Platform>) -> Self {
        Self {
            connector: Endpoint::new(Handler(platform.clone())),
            bots: Endpoint::new(VisitorHandler(platform)),
        }
    }
}

/// Whoever sent a request, as its handler will find them.
trait Sender: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Sender for T {}

impl<H: ServerHandler + Clone> Endpoint<H> {
    fn new(handler: H) -> Self {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts();

        Self(StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config))
    }

    /// Answers one message, or a batch of them as revisions before 2025-06-18 allow.
    async fn serve<S: Sender>(
        &self,
        site: &Site,
        request: &HttpRequest,
        authenticate: impl AsyncFn() -> Result<S, Error>,
        (body, bulk): (&Value, Bulk),
    ) -> Result<HttpResponse, Error> {
        if !is_own_origin(site, request) {
            return Ok(rpc_error(
                403,
                REFUSED,
                "Origin: pages of other sites may not call this server",
            ));
        }
        let caller = match authenticate().await {
            Ok(caller) => caller,
            Err(error) => return Ok(turn_away(error)),
        };
        if request.method() != Method::POST {
            let mut response =
                rpc_error(405, REFUSED, "this server is stateless: send each message in a POST");
            response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("POST"));
            return Ok(response);
        }
        if !accepts_json(request) {
            return Ok(rpc_error(406, REFUSED, "Accept: answers are application/json"));
        }

        let messages = body.as_array().map_or(std::slice::from_ref(body), Vec::as_slice);
        if messages.is_empty() || messages.iter().any(|message| message["jsonrpc"] != "2.0") {
            return Ok(rpc_error(400, NOT_JSON_RPC, "body: send a JSON-RPC 2.0 message"));
        }
        let is_handshake = |message: &Value| message["method"] == "initialize";
        if messages.len() > LARGEST_BATCH
            || (messages.len() > 1 && messages.iter().any(is_handshake))
        {
            let advice =
                format!("body: batch at most {LARGEST_BATCH} messages, and send initialize alone");
            return Ok(rpc_error(400, INVALID_REQUEST, &advice));
        }
        let mut answers = Vec::new();
        for (index, message) in messages.iter().enumerate() {
            // An earlier message may have waited, and the token ended meanwhile.
            if index > 0
                && let Err(error) = authenticate().await
            {
                let code = if error.code() == Code::Unauthorized { UNAUTHORIZED } else { REFUSED };
                let refusal = |id| (200, rpc_failure(id, code, error.message()).into());
                answers.extend(message.get("id").map(refusal));
            } else {
                answers.extend(self.pass_on(request, &caller, message).await?);
            }
        }
        Ok(match &answers[..] {
            [] => HttpResponse::Accepted().finish(),
            [(status, only)] => web::json(*status, web::paced(request, only.clone(), bulk)),
            several => {
                let items: Vec<&[u8]> = several.iter().map(|(_, answer)| &**answer).collect();
                let all = [b"[", &*items.join(&b','), b"]"].concat();
                web::json(200, web::paced(request, all, bulk))
            }
        })
    }

    /// The status and JSON of `rmcp`'s answer to `message`. A notification has none.
    async fn pass_on(
        &self,
        request: &HttpRequest,
        caller: &impl Sender,
        message: &Value,
    ) -> Result<Option<(u16, Bytes)>, Error> {
        let mut inner = http::Request::post("/mcp")
            .header(http::header::HOST, "localhost")
            .header(http::header::ACCEPT, "application/json, text/event-stream")
            .header(http::header::CONTENT_TYPE, "application/json")
            .extension(caller.clone());
        for (name, value) in
            request.headers().iter().filter(|(name, _)| name.as_str().starts_with("mcp-"))
        {
            inner = inner.header(name.as_str(), value.as_bytes());
        }
        let inner = inner.body(Full::new(Bytes::from(serde_json::to_vec(message)?)));
        let (head, body) = self
            .0
            .handle(inner.map_err(|cause| Error::invalid("headers", cause))?)
            .await
            .into_parts();
        let Ok(body) = body.collect().await.map(http_body_util::Collected::to_bytes);
        let is_json = head
            .headers
            .get(http::header::CONTENT_TYPE)
            .is_some_and(|kind| kind == "application/json");
        Ok(match head.status.as_u16() {
            202 => None,
            status if is_json => Some((status, body)),
            status => Some((
                status,
                rpc_failure(&Value::Null, REFUSED, &String::from_utf8_lossy(&body)).into(),
            )),
        })
    }
}

/// A page may call only from the public origin or from this machine. `Host` is no evidence: a
/// page whose name has been pointed at this server sends a `Host` that matches its own origin.
fn is_own_origin(site: &Site, request: &HttpRequest) -> bool {
    let Some(origin) = request.headers().get(header::ORIGIN) else {
        return true;
    };

    site.public_base_url.as_ref().is_some_and(|public| origin == public.as_str())
        || origin
            .to_str()
            .is_ok_and(|origin| Url::parse(origin).is_ok_and(|url| is_this_machine(&url)))
}

fn accepts_json(request: &HttpRequest) -> bool {
    let admits = |accept: Accept| {
        let mut wanted = accept.iter().filter(|kind| kind.quality > Quality::ZERO);
        accept.is_empty()
            || wanted.any(|kind| {
                matches!(kind.item.essence_str(), "application/json" | "application/*" | "*/*")
            })
    };
    !request.headers().contains_key(header::ACCEPT) || Accept::parse(request).is_ok_and(admits)
}

fn turn_away(error: Error) -> HttpResponse {
    match error.code() {
        Code::Unauthorized => {
            let mut response = rpc_error(401, UNAUTHORIZED, error.message());
            let challenge = HeaderValue::from_static(web::CHALLENGE);
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
            response
        }
        Code::OwnerOnly => rpc_error(403, UNAUTHORIZED, error.message()),
        _ => Refusal::from(error).error_response(),
    }
}

fn rpc_error(status: u16, code: i32, message: &str) -> HttpResponse {
    web::json(status, rpc_failure(&Value::Null, code, message))
}

fn rpc_failure(id: &Value, code: i32, message: &str) -> String {
    json!({ "jsonrpc": "2.0", "error": { "code": code, "message": message }, "id": id }).to_string()
}
