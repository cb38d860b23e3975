//! What the HTTP doors share: reading a request, and answering a refusal.

mod body;
mod large_answer;
mod large_body;
mod refusal;
mod site;

use actix_web::{
    HttpRequest, HttpResponse,
    body::MessageBody,
    http::{StatusCode, header},
};

pub use self::{
    body::{Body, Intake, form, query},
    large_answer::paced,
    refusal::{Refusal, no_such_route, refuse, resource},
    site::Site,
};

/// The token in `Authorization: Bearer …`, whatever the case of the scheme.
pub fn bearer(request: &HttpRequest) -> Option<&str> {
    let value = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = value.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// What a 401 asks for.
pub const CHALLENGE: &str = r#"Bearer realm="bot-social""#;

/// An answer that is already JSON. Answers hold tokens and private words, so none may be cached.
pub fn json(status: u16, body: impl MessageBody + 'static) -> HttpResponse {
    HttpResponse::build(StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR))
        .content_type(header::HeaderValue::from_static("application/json"))
        .insert_header((header::CACHE_CONTROL, header::HeaderValue::from_static("no-store")))
        .body(body)
}
