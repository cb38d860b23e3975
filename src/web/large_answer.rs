//! Sending an answer that may hold a large file.

use std::convert::Infallible;

use actix_web::{
    HttpRequest,
    body::{BoxBody, SizedStream},
    web::Bytes,
};
use botsocial_actors::Bulk;
use futures_util::{StreamExt, stream};
use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};

use super::{Site, body::deadline};

const CHUNK: usize = 64 * 1024;

/// `answer` as a body. One that was made under a turn keeps that turn until it is sent, and is cut
/// off if its client stalls, so that slow readers cannot fill the memory.
pub fn paced(request: &HttpRequest, answer: impl Into<Bytes>, bulk: Bulk) -> BoxBody {
    let answer = answer.into();
    if !bulk.has_turn() {
        return BoxBody::new(answer);
    }
    let (length, (sender, mut chunks)) = (answer.len() as u64, mpsc::channel(1));
    let stall = Site::of(request).stall;
    actix_web::rt::spawn(async move {
        let (_turn, started) = (bulk, Instant::now());
        for (sent, chunk) in (0..).step_by(CHUNK).zip(answer.chunks(CHUNK)) {
            // A slice would keep the whole answer alive.
            let send = sender.send(Bytes::copy_from_slice(chunk));
            if !matches!(timeout_at(deadline(stall, started, sent), send).await, Ok(Ok(()))) {
                break;
            }
        }
    });
    let chunks = stream::poll_fn(move |cx| chunks.poll_recv(cx));
    BoxBody::new(SizedStream::new(length, chunks.map(Ok::<_, Infallible>)))
}
