//! The far end of a webhook, on loopback. It answers only when a story tells it to.

use std::{io::ErrorKind, net, time::Duration};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    time::timeout,
};

use super::Value;

/// Ends a story whose push never comes.
const GIVE_UP: Duration = Duration::from_mins(1);

pub struct Receiver {
    listener: net::TcpListener,
    pub port: u16,
}

/// One request, and its connection. Dropping it hangs up.
pub struct Attempt {
    /// Such as `POST /hook HTTP/1.1`.
    pub line: String,
    /// With lowercase names.
    headers: Vec<(String, String)>,
    pub raw: Vec<u8>,
    pub body: Value,
    connection: BufReader<TcpStream>,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { port: listener.local_addr().unwrap().port(), listener }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Asserts that nobody has connected since the last attempt was read.
    #[track_caller]
    pub fn assert_idle(&self) {
        let waiting = self.listener.accept().map(drop).map_err(|error| error.kind());
        assert_eq!(waiting, Err(ErrorKind::WouldBlock), "something was sent");
    }

    /// The next attempt, unanswered.
    pub async fn next(&self) -> Attempt {
        let listener = TcpListener::from_std(self.listener.try_clone().unwrap()).unwrap();
        let reading = async { Attempt::read(listener.accept().await.unwrap().0).await };
        timeout(GIVE_UP, reading).await.expect("no push came")
    }

    /// The next attempt, answered with `status`.
    pub async fn answers(&self, status: u16) -> Attempt {
        let mut attempt = self.next().await;
        attempt.answer(status, "content-length: 0").await;
        attempt
    }
}

impl Attempt {
    async fn read(stream: TcpStream) -> Self {
        let mut lines = BufReader::new(stream).lines();
        let (line, mut headers) = (lines.next_line().await.unwrap().unwrap(), Vec::new());
        while let Some((name, value)) = lines.next_line().await.unwrap().unwrap().split_once(": ") {
            headers.push((name.to_lowercase(), value.to_owned()));
        }
        let connection = lines.into_inner();
        let mut attempt = Self { line, headers, raw: Vec::new(), body: Value::Null, connection };
        if !attempt.line.starts_with("GET ") {
            attempt.raw = vec![0; attempt.header("content-length").parse().unwrap()];
            attempt.connection.read_exact(&mut attempt.raw).await.unwrap();
            attempt.body = serde_json::from_slice(&attempt.raw).unwrap();
        }
        attempt
    }

    /// Answers 200 with `body`.
    pub async fn serve(mut self, body: &str) {
        self.answer(200, &format!("content-length: {}", body.len())).await;
        // The other end hangs up on a body that is too large.
        let _ = self.connection.write_all(body.as_bytes()).await;
    }

    /// Sends the head of an answer, with one header of the story's choice.
    pub async fn answer(&mut self, status: u16, header: &str) {
        let head = format!("HTTP/1.1 {status} Whatever\r\nconnection: close\r\n{header}\r\n\r\n");
        self.connection.write_all(head.as_bytes()).await.unwrap();
    }

    /// The values that came under `name`.
    pub fn all(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(found, _)| found == name).map(|(_, value)| &**value).collect()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let [value] = self.all(name)[..] else { panic!("not one {name}: {:?}", self.headers) };
        value
    }

    pub fn timestamp(&self) -> i64 {
        self.header("x-botsocial-timestamp").parse().unwrap()
    }

    pub fn is_signed_with(&self, secret: &str) -> bool {
        let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap();
        mac.update(&[self.header("x-botsocial-timestamp").as_bytes(), b".", &self.raw].concat());
        let expected = format!("v1={}", hex::encode(mac.finalize().into_bytes()));
        self.header("x-botsocial-signature") == expected
    }
}
