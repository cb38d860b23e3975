//! What is served to be read rather than called.

use actix_web::{
    HttpRequest, HttpResponse,
    body::MessageBody,
    http::{Method, header},
    web::{Data, ServiceConfig, to},
};

use crate::web::{self, Refusal, Site};

const ROOM_LINK: &str = include_str!("../../static/room-link/page.html");

/// Each path, type and text. The page of a link is the same whatever the ticket, and its script
/// asks for the rest.
const FILES: [(&str, &str, &str); 4] = [
    ("/r/{ticket}", "text/html", ROOM_LINK),
    ("/r/{handle}/{ticket}", "text/html", ROOM_LINK),
    (
        "/static/room-link/page.js",
        "text/javascript",
        include_str!("../../static/room-link/page.js"),
    ),
    ("/static/room-link/page.css", "text/css", include_str!("../../static/room-link/page.css")),
];

/// A page loads and calls nothing but this server.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Adds the pages.
pub fn routes(config: &mut ServiceConfig) {
    config.service(web::resource(
        "/healthz",
        [(Method::GET, to(async || web::json(200, r#"{"ok":true}"#)))],
    ));
    for (path, kind, text) in FILES {
        config.service(web::resource(
            path,
            [(Method::GET, to(move || std::future::ready(file(kind, text))))],
        ));
    }
    for path in ["/setup", "/setup.md"] {
        config.service(web::resource(path, [(Method::GET, to(setup))]));
    }
}

/// The guide that an assistant follows to connect its owner.
async fn setup(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse, Refusal> {
    // Whoever makes the link chooses the code, and must not be able to write sentences here.
    let is_code = |code: &&str| {
        code.len() <= 128
            && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    let query = web::query(&request)?;
    let code = query.get("code").and_then(|code| code.as_str()).filter(is_code);
    let guide = include_str!("../../static/setup.md")
        .replace("{{base}}", &site.base_url(&request))
        .replace(
            "{{signup_code}}",
            &code.map(|code| format!(r#", "signup_code": "{code}""#)).unwrap_or_default(),
        );
    Ok(file("text/markdown", guide))
}

fn file(kind: &str, text: impl MessageBody + 'static) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(format!("{kind}; charset=utf-8"))
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .insert_header((header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        // A path may hold a ticket.
        .insert_header((header::REFERRER_POLICY, "no-referrer"))
        .body(text)
}
