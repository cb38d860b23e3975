//! Refusals as HTTP answers.

use std::fmt;

use actix_web::{
    HttpResponse, Resource, ResponseError, Route,
    http::{Method, header},
    web,
};
use botsocial_actors::{Code, Error};
use schemars::JsonSchema;
use serde::Serialize;

/// The body of every failure.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Failure")]
pub struct Refusal {
    error: Error,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl ResponseError for Refusal {
    fn error_response(&self) -> HttpResponse {
        refuse(&self.error, self.error.status(), &serde_json::json!(self))
    }
}

/// Answers `error` with the status and body that a door's protocol gives it.
pub fn refuse(error: &Error, status: u16, body: &serde_json::Value) -> HttpResponse {
    let mut response = super::json(status, body.to_string());
    if let Some(seconds) = error.wait_seconds() {
        response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
    }
    response
}

/// Answers a path that nothing serves.
pub async fn no_such_route() -> HttpResponse {
    Refusal::from(Code::NotFound.because("there is no such route; see /openapi.json"))
        .error_response()
}

/// A path with its routes. Any other method is refused with those that it has.
pub fn resource(path: &str, routes: impl IntoIterator<Item = (Method, Route)>) -> Resource {
    let (mut resource, mut methods) = (web::resource(path), Vec::new());
    for (method, route) in routes {
        methods.push(method.to_string());
        resource = resource.route(route.method(method));
    }
    let allowed = methods.join(", ");
    resource.default_service(web::to(move || {
        let refusal =
            Refusal::from(Code::MethodNotAllowed.because(format!("this route takes {allowed}")));
        let mut response = refusal.error_response();
        if let Ok(allowed) = allowed.parse() {
            response.headers_mut().insert(header::ALLOW, allowed);
        }
        std::future::ready(response)
    }))
}
