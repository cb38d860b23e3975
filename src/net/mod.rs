//! From a listening socket to HTTP: who may connect, TLS, and how long a client may stall.

mod connection;
mod tls;

use std::{
    io,
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    time::Duration,
};

use actix_http::HttpService;
use actix_service::{ServiceFactory, ServiceFactoryExt, fn_service, map_config};
use actix_web::{
    App,
    body::MessageBody,
    dev::{AppConfig, Server, ServiceRequest, ServiceResponse},
};
use anyhow::{Context, Result};
use botsocial_actors::Limits;
use tokio::net::{TcpSocket, TcpStream};

pub use self::{connection::Gate, tls::Tls};

/// Longer than the 60 seconds of common proxies, so that it is they who close an idle connection.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

/// How long a client has for a TLS handshake, and for the head of each request.
const HEAD_PATIENCE: Duration = Duration::from_secs(5);

/// A connection keeps its write buffer at the largest size that it has had. So a chunk of this many
/// bytes or more is written from where it is, and then freed.
const LARGEST_COPIED: usize = 4 * 1024;

const BACKLOG: u32 = 4_096;

/// Serves `app` at each address of `host`. Returns the server, and the origin of the first.
pub fn serve<T, B>(
    (host, port): (&str, u16),
    limits: &Limits,
    gate: &Gate,
    app: impl Fn() -> App<T> + Clone + Send + 'static,
) -> Result<(Server, String)>
where
    T: ServiceFactory<
            ServiceRequest,
            Config = (),
            Response = ServiceResponse<B>,
            Error = actix_web::Error,
            InitError = (),
        > + 'static,
    B: MessageBody + 'static,
{
    let listeners = bind((host, port))
        .with_context(|| format!("cannot listen on {host} port {port}; set HOST or PORT"))?;
    let (first, is_secure) =
        (listeners.first().context("HOST names no address")?, gate.tls.is_some());
    let origin = format!("{}://{}", if is_secure { "https" } else { "http" }, first.local_addr()?);

    // The gate's own bound comes first, so that a client is refused and not left waiting.
    let mut server = Server::build()
        .max_concurrent_connections(limits.connections.get() as usize + BACKLOG as usize)
        .shutdown_timeout(10)
        .disable_signals();
    for listener in listeners {
        let (address, stopping) = (listener.local_addr()?, server.graceful_shutdown_signal());
        let (gate, app) = (gate.clone(), app.clone());
        server = server.listen("http", listener, move || {
            let (gate, stopping) = (gate.clone(), stopping.clone());
            let app = actix_service::IntoServiceFactory::into_factory(app())
                .map_err(|failure| failure.error_response());
            let http = HttpService::build()
                .graceful_shutdown_signal(move || {
                    let stopping = stopping.clone();
                    async move { stopping.notified().await }
                })
                .keep_alive(KEEP_ALIVE)
                .client_request_timeout(HEAD_PATIENCE)
                .client_disconnect_timeout(Duration::from_secs(1))
                .h1_write_buffer_size(LARGEST_COPIED)
                // A stream must end when its client hangs up, not at its next write.
                .h1_allow_half_closed(false)
                .h1(map_config(app, move |()| AppConfig::new(address).with_secure(is_secure)));
            fn_service(move |stream: TcpStream| Box::pin(gate.clone().admit(stream))).and_then(http)
        })?;
    }
    Ok((server.run(), origin))
}

/// Listens at those of the addresses that can be had. It fails if none can.
fn bind(addresses: impl ToSocketAddrs) -> io::Result<Vec<TcpListener>> {
    let listen = |address: SocketAddr| {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)?.into_std()
    };
    let (bound, failed): (Vec<_>, _) =
        addresses.to_socket_addrs()?.map(listen).partition(Result::is_ok);
    if bound.is_empty() { failed } else { bound }.into_iter().collect()
}
