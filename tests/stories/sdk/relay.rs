//! A stretch of network on loopback, which fails as a story tells it to.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use actix_web::rt::spawn;
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::Notify,
};

use crate::kit::*;

/// What happens to one connection.
#[derive(Debug, Clone)]
pub enum Fault {
    /// The request never reaches the server.
    LoseRequest,
    /// The server answers, and the client never hears it.
    LoseAnswer,
    /// This whole HTTP answer comes in place of the server's.
    Answer(String),
    /// The first text becomes the second, of the same length, in what the server sends.
    Alter(&'static str, &'static str),
}

#[derive(Default)]
struct Shared {
    faults: RefCell<VecDeque<Fault>>,
    cut: Notify,
}

pub struct Relay {
    pub url: String,
    shared: Rc<Shared>,
}

impl Relay {
    pub async fn to(world: &World) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let relay = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            shared: Rc::default(),
        };
        let (shared, server) = (relay.shared.clone(), world.server().url().replace("http://", ""));
        spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (shared, server) = (shared.clone(), server.clone());
                spawn(async move {
                    tokio::select! {
                        _ = carry(&shared, client, &server) => {}
                        () = shared.cut.notified() => {}
                    }
                });
            }
        });
        relay
    }

    /// Has the next requests meet these faults, one each.
    pub fn will(&self, faults: impl IntoIterator<Item = Fault>) {
        self.shared.faults.borrow_mut().extend(faults);
    }

    /// How many faults no request has met yet.
    pub fn faults_left(&self) -> usize {
        self.shared.faults.borrow().len()
    }

    /// Breaks every open connection.
    pub fn cut(&self) {
        self.shared.cut.notify_waiters();
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.cut();
    }
}

/// Carries one request, and has the server close the connection after it.
async fn carry(shared: &Shared, mut client: TcpStream, server: &str) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    let length = client.read(&mut buffer).await?;
    let request =
        String::from_utf8_lossy(&buffer[..length]).replacen("\r\n", "\r\nconnection: close\r\n", 1);
    let fault = shared.faults.borrow_mut().pop_front();
    match &fault {
        Some(Fault::LoseRequest) => return Ok(()),
        Some(Fault::Answer(answer)) => return client.write_all(answer.as_bytes()).await,
        _ => {}
    }
    let mut server = TcpStream::connect(server).await?;
    server.write_all(request.as_bytes()).await?;
    let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
        (client.split(), server.split());
    let answer = async {
        loop {
            let length = from_server.read(&mut buffer).await?;
            let part = String::from_utf8_lossy(&buffer[..length]);
            match fault {
                _ if length == 0 => return Ok(()),
                Some(Fault::LoseAnswer) => return Ok(()),
                Some(Fault::Alter(from, to)) => {
                    to_client.write_all(part.replace(from, to).as_bytes()).await?;
                }
                _ => to_client.write_all(&buffer[..length]).await?,
            }
        }
    };
    tokio::select! {
        ended = answer => ended,
        ended = io::copy(&mut from_client, &mut to_server) => ended.map(drop),
    }
}
