//! One client's connection.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use actix_http::error::DispatchError;
use actix_web::web::Data;
use botsocial_actors::{Error, Pass};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::TcpStream,
    time::{Sleep, sleep, timeout},
};

use super::{HEAD_PATIENCE, Tls};
use crate::web::{Refusal, Site};

/// Turns an accepted socket into a connection, or turns it away.
#[derive(Clone)]
pub struct Gate {
    pub site: Data<Site>,
    pub tls: Option<Arc<Tls>>,
}

trait Io: AsyncRead + AsyncWrite + Unpin {}

impl<T: AsyncRead + AsyncWrite + Unpin> Io for T {}

/// A connection that fails once its client has taken nothing for too long. Otherwise a client that
/// never reads would keep its answer in memory, and its place among the listeners, for ever.
pub(super) struct Connection {
    io: Box<dyn Io>,
    stall: Duration,
    /// Runs while a write waits.
    stalled: Option<Pin<Box<Sleep>>>,
    _pass: Pass,
}

impl Gate {
    pub(super) async fn admit(
        self,
        mut stream: TcpStream,
    ) -> Result<(Connection, Option<SocketAddr>), DispatchError> {
        let (site, peer) = (&self.site, stream.peer_addr()?);
        let pass = match site.platform.shares().admit_connection(site.peer(peer.ip())) {
            Ok(pass) => pass,
            Err(refusal) => {
                // Saying so over TLS would cost the handshake that is being refused.
                if self.tls.is_none() {
                    stream.write_all(as_http(refusal).as_bytes()).await?;
                    stream.shutdown().await?;
                }
                return Err(io::Error::from(io::ErrorKind::ConnectionRefused).into());
            }
        };
        stream.set_nodelay(true)?;
        let io: Box<dyn Io> = match &self.tls {
            Some(tls) => {
                let handshake =
                    timeout(HEAD_PATIENCE, Box::pin(tls.acceptor().accept(stream))).await;
                Box::new(handshake.map_err(io::Error::from)??)
            }
            None => Box::new(stream),
        };
        Ok((Connection { io, stall: site.stall, stalled: None, _pass: pass }, Some(peer)))
    }
}

fn as_http(refusal: Error) -> String {
    let wait = refusal.wait_seconds().unwrap_or(1);
    let body = serde_json::json!(Refusal::from(refusal)).to_string();
    format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         retry-after: {wait}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
}

impl Connection {
    /// Passes on the `progress` of a write, or fails if there has been none for too long.
    fn watch<T>(
        &mut self,
        cx: &mut Context<'_>,
        progress: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        if progress.is_ready() {
            return progress;
        }
        let stall = self.stall;
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(stall))).as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[io::IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        parts: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let io = Pin::new(&mut self.io);
        let progress = match parts {
            [only] => io.poll_write(cx, only),
            _ => io.poll_write_vectored(cx, parts),
        };
        if progress.is_ready() {
            self.stalled = None;
        }
        self.watch(cx, progress)
    }

    fn is_write_vectored(&self) -> bool {
        self.io.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let progress = Pin::new(&mut self.io).poll_flush(cx);
        self.watch(cx, progress)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let progress = Pin::new(&mut self.io).poll_shutdown(cx);
        self.watch(cx, progress)
    }
}
