//! `GET /v1/stream`: events as Server-Sent Events.

use std::{convert::Infallible, sync::Arc, time::Duration};

use actix_web::{
    HttpRequest, HttpResponse,
    http::header,
    web::{Bytes, Data},
};
use botsocial_actors::{Clock, Item, Listener};
use futures_util::{StreamExt, stream};

use crate::web::{self, Refusal, Site};

pub const PATH: &str = "/v1/stream";

/// The header that says where a stream starts, so that one that broke before its first event can
/// be resumed.
pub const CURSOR: &str = "x-botsocial-cursor";

/// How often a comment is sent, so that proxies do not close a quiet stream.
const HEARTBEAT: Duration = Duration::from_secs(25);

pub async fn open(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse, Refusal> {
    let caller = site.platform.authenticate(web::bearer(&request)).await?;
    let mut params = web::query(&request)?;
    let resumed = request.headers().get("last-event-id").and_then(|id| id.to_str().ok());
    params.extend(resumed.filter(|id| !id.is_empty()).map(|id| ("since".to_owned(), id.into())));
    let listener = site.platform.listen(caller, &params).await?;

    let start = listener.cursor();
    let gap = listener
        .starts_with_gap()
        .then_some(Bytes::from_static(b"event: gap\ndata: {\"gap\":true}\n\n"));
    let chunks = stream::iter(gap).chain(chunks(listener, site.platform.clock().clone()));
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .insert_header(("x-accel-buffering", "no"))
        .insert_header((CURSOR, start))
        .streaming(chunks.map(Ok::<_, Infallible>)))
}

/// All the events that are ready make one chunk, and so one write.
fn chunks(listener: Listener, clock: Clock) -> impl stream::Stream<Item = Bytes> {
    let beat_at = clock.now() + HEARTBEAT;
    stream::unfold((listener, clock, beat_at), async |(mut listener, clock, mut beat_at)| {
        let changed = listener.changed();
        let chunk = tokio::select! {
            biased;
            // After an error the client reconnects, and goes on from its last event.
            events = listener.next() => frames(&events.ok()??),
            () = changed => Bytes::from_static(b"event: changed\ndata: {}\n\n"),
            () = clock.sleep_until(beat_at) => {
                beat_at = clock.now() + HEARTBEAT;
                Bytes::from_static(b":\n\n")
            }
        };
        Some((chunk, (listener, clock, beat_at)))
    })
}

fn frames(items: &[Arc<Item>]) -> Bytes {
    items.iter().map(|item| item.framed(frame)).collect::<Vec<_>>().concat().into()
}

fn frame(Item { cursor, kind, to, json, .. }: &Item) -> String {
    let to = to.map_or_default(|bot| format!(r#""to_bot_id":"{bot}","#));
    format!("id: {cursor}\nevent: {kind}\ndata: {{{to}{}\n\n", &json[1..])
}
