//! What is served to be read rather than called.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, header},
    web::{Data, ServiceConfig, to},
};

use crate::web::{self, Site};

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
async fn setup(site: Data<Site>, request: HttpRequest) -> HttpResponse {
    HttpResponse::Ok()
        .content_type("text/markdown; charset=utf-8")
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .body(include_str!("../../static/setup.md").replace("{{base}}", &site.base_url(&request)))
}
