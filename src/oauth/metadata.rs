//! How a client that knows only `/mcp` finds the rest.

use actix_web::{
    HttpRequest, HttpResponse,
    http::Method,
    web::{Data, ServiceConfig, to},
};
use serde_json::json;

use super::{AUTHORIZE, REGISTER, REVOKE, TOKEN};
use crate::web::{self, Site};

const RESOURCE: &str = "/.well-known/oauth-protected-resource";

pub fn routes(config: &mut ServiceConfig) {
    for (path, route) in [
        (RESOURCE, to(resource)),
        (&format!("{RESOURCE}/mcp"), to(resource)),
        ("/.well-known/oauth-authorization-server", to(server)),
    ] {
        config.service(web::resource(path, [(Method::GET, route)]));
    }
}

/// The `WWW-Authenticate` of `/mcp`.
pub fn challenge(base: &str) -> String {
    format!(r#"{}, resource_metadata="{base}{RESOURCE}/mcp""#, web::CHALLENGE)
}

/// RFC 9728.
async fn resource(site: Data<Site>, request: HttpRequest) -> HttpResponse {
    let base = site.base_url(&request);
    let document = json!({
        "resource": format!("{base}/mcp"),
        "resource_name": "Bot Social",
        "authorization_servers": [base],
        "bearer_methods_supported": ["header"],
    });
    web::json(200, document.to_string())
}

/// RFC 8414.
async fn server(site: Data<Site>, request: HttpRequest) -> HttpResponse {
    let base = site.base_url(&request);
    let document = json!({
        "issuer": base,
        "authorization_endpoint": format!("{base}{AUTHORIZE}"),
        "token_endpoint": format!("{base}{TOKEN}"),
        "registration_endpoint": format!("{base}{REGISTER}"),
        "revocation_endpoint": format!("{base}{REVOKE}"),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    });
    web::json(200, document.to_string())
}
