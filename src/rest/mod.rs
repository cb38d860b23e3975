//! The REST door: a route for each operation that has one.

mod files;
mod openapi;
mod stream;

use std::collections::BTreeMap;

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, header},
    web::{Data, Payload, ServiceConfig, scope, to},
};
use botsocial_actors::{Bulk, Door, Entry, Fields, Invocation, Route, TokenUse, catalogue};
use percent_encoding::percent_decode_str;

pub use self::stream::CURSOR;
use crate::web::{self, Body, Refusal, Site};

/// The largest body that a route takes.
const BODY_LIMIT: usize = 256 * 1024;

/// The header whose value `model` asks for a peer's words under `untrusted_content` alone.
pub const READER: &str = "x-botsocial-reader";

/// Adds every route.
pub fn routes(config: &mut ServiceConfig) {
    // A fixed segment sorts before `{`, so it wins over a parameter in its place.
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    for (entry, route) in routed() {
        let handler = move |site, request, payload| call(entry, route, site, request, payload);
        paths.entry(route.path).or_default().push((method(route), to(handler)));
    }
    paths.insert(stream::PATH, vec![(Method::GET, to(stream::open))]);
    paths.insert(
        files::PATH,
        vec![(Method::PUT, to(files::upload)), (Method::GET, to(files::download))],
    );
    paths.insert("/openapi.json", vec![(Method::GET, to(openapi::serve))]);
    // The router tries patterns one by one, so a request meets only those of its own subject.
    let mut subjects = BTreeMap::<_, Vec<_>>::new();
    for (path, routes) in paths {
        let end = path.match_indices('/').nth(2).map_or(path.len(), |(slash, _)| slash);
        let (subject, rest) = path.split_at(end);
        subjects.entry(subject).or_default().push(web::resource(rest, routes));
    }
    for (subject, resources) in subjects {
        config.service(scope(subject).service(resources));
    }
}

fn routed() -> impl Iterator<Item = (&'static Entry, Route)> {
    catalogue().iter().filter_map(|entry| Some((entry, entry.spec.route?)))
}

fn method(route: Route) -> Method {
    match route.method {
        botsocial_actors::Method::Get => Method::GET,
        botsocial_actors::Method::Post => Method::POST,
        botsocial_actors::Method::Put => Method::PUT,
        botsocial_actors::Method::Patch => Method::PATCH,
        botsocial_actors::Method::Delete => Method::DELETE,
    }
}

/// Whether a route takes its input from the query. The others take it from the body.
fn takes_query(route: Route) -> bool {
    matches!(method(route), Method::GET | Method::DELETE)
}

async fn call(
    entry: &'static Entry,
    route: Route,
    site: Data<Site>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refusal> {
    let (Body { value: body, raw: raw_body }, bulk) = if entry.spec.takes_file {
        Body::read_with_file(&site.platform, &request, payload, BODY_LIMIT, None).await?
    } else {
        (Body::read(&request, payload, BODY_LIMIT).await?, Bulk::default())
    };
    let is_asked = match entry.token {
        TokenUse::Ignored => false,
        TokenUse::Optional => request.headers().contains_key(header::AUTHORIZATION),
        TokenUse::Required => true,
    };
    let caller = if is_asked {
        let caller = site.platform.authenticate(web::bearer(&request)).await?;
        let reader = request.headers().get(READER);
        let is_model =
            reader.is_some_and(|reader| reader.as_bytes().eq_ignore_ascii_case(b"model"));
        Some(if is_model { caller.read_by_model() } else { caller })
    } else {
        None
    };
    let mut params = if takes_query(route) { web::query(&request)? } else { Fields::new() };
    let decoded = |value| percent_decode_str(value).decode_utf8_lossy().into();
    params
        .extend(request.match_info().iter().map(|(name, value)| (name.to_owned(), decoded(value))));

    let (source, base_url) = (site.source(&request), site.base_url(&request));
    let invocation = Invocation {
        door: Door::Rest,
        caller,
        source,
        base_url,
        params,
        body,
        raw_body,
        bulk: bulk.clone(),
    };
    let answer = site.platform.invoke(entry, invocation).await?;
    Ok(web::json(route.status, web::paced(&request, answer, bulk)))
}
