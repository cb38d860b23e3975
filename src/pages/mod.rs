//! What is served to be read rather than called.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, header},
    web::{Data, ServiceConfig, to},
};

use crate::web::{self, Refusal, Site};

/// Adds the pages.
pub fn routes(config: &mut ServiceConfig) {
    config.service(web::resource(
        "/healthz",
        [(Method::GET, to(async || web::json(200, r#"{"ok":true}"#)))],
    ));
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
    Ok(HttpResponse::Ok()
        .content_type("text/markdown; charset=utf-8")
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .body(guide))
}
