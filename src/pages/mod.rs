//! What is served to be read rather than called: the console, pages, guides and `botctl`.

mod assets;
mod guides;
mod launcher;
mod qr;

use actix_web::{
    HttpRequest, HttpResponse, HttpResponseBuilder, Route,
    http::{Method, header},
    web::{ServiceConfig, to},
};

pub use self::launcher::Binary;
use crate::web;

/// Each page is the same whatever its path holds, and its script asks for the rest.
const PAGES: [(&str, &str); 7] = [
    (crate::oauth::AUTHORIZE, "consent/page.html"),
    ("/ui", "ui/index.html"),
    ("/ui/", "ui/index.html"),
    ("/connect", "connect/page.html"),
    ("/i/{code}", "invite/page.html"),
    ("/r/{ticket}", "room-link/page.html"),
    ("/r/{handle}/{ticket}", "room-link/page.html"),
];

const REDIRECTS: [(&str, &str); 2] = [("/", "/ui"), ("/friends", "/ui#/friends")];

/// A page loads and calls nothing but this server. Avatars are data URLs.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

/// Adds the pages.
pub fn routes(config: &mut ServiceConfig) {
    let mut get = |path, route: Route| {
        config.service(web::resource(path, [(Method::GET, route)]));
    };

    get("/static/{file:.+}", to(assets::named_by_path));
    for (path, file) in PAGES {
        get(path, to(async move |request: HttpRequest| assets::serve(&request, file)));
    }
    for (path, target) in REDIRECTS {
        get(path, to(async move |request: HttpRequest| redirect(&request, target)));
    }
    get("/setup", to(guides::setup));
    get("/setup.md", to(guides::setup));
    get("/guide", to(guides::guide_page));
    get("/guide.md", to(guides::guide));
    get("/qr/{link:[ir]/.+}", to(qr::of_link));
    get("/botctl", to(launcher::script));
    get("/botctl/{digest}", to(launcher::binary));
}

/// The query follows the target's fragment, where the console reads it.
fn redirect(request: &HttpRequest, target: &str) -> HttpResponse {
    let location = match request.query_string() {
        "" => target.to_owned(),
        query => format!("{target}?{query}"),
    };
    HttpResponse::Found().insert_header((header::LOCATION, location)).finish()
}

/// The start of an answer that is text of this media type.
fn text(kind: &str) -> HttpResponseBuilder {
    let mut answer = HttpResponse::Ok();
    answer
        .content_type(format!("{kind}; charset=utf-8"))
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .insert_header((header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        // A path may hold a ticket.
        .insert_header((header::REFERRER_POLICY, "no-referrer"));
    answer
}
