//! HTTP/1.1 written by hand, since no library frames a request quite as FlyBot does.

use std::{cell::RefCell, collections::HashMap, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::kit::*;

/// FlyBot gives up on a call after this long.
const DEADLINE: Duration = Duration::from_secs(30);

/// Small enough that every body is split, sometimes in the middle of a character.
const CHUNK: usize = 61;

type Socket = BufReader<TcpStream>;

/// How the end of a request's body is made known.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    Absent,
    Chunked(&'a str),
    Sized(&'a str),
}

/// Kept-alive connections to one server.
pub struct Wire {
    host: String,
    pub token: Option<String>,
    idle: RefCell<Vec<Socket>>,
}

impl Wire {
    pub fn to(world: &World) -> Self {
        let host = world.server().url().trim_start_matches("http://").to_owned();
        Self { host, token: None, idle: RefCell::default() }
    }

    /// The status and JSON of the answer to `request`, a method and a path.
    pub async fn exchange(&self, request: &str, accept: &str, body: Body<'_>) -> (u16, Value) {
        let idle = self.idle.borrow_mut().pop();
        let mut socket = match idle {
            Some(socket) => socket,
            None => BufReader::new(TcpStream::connect(&self.host).await.unwrap()),
        };
        socket.write_all(&self.frame(request, accept, body)).await.unwrap();
        let answer = tokio::time::timeout(DEADLINE, read_answer(&mut socket)).await;
        let (status, headers, body) = answer.expect("FlyBot would have given up");

        assert_ne!(status, 204, "FlyBot throws on an empty answer");
        assert!(!(300..400).contains(&status), "FlyBot follows no redirect");
        assert!(!headers.contains_key("content-encoding"), "FlyBot decompresses nothing");
        assert!(headers["date"].ends_with("GMT"), "FlyBot sets its countdowns by this header");
        if headers.get("connection").is_none_or(|value| value != "close") {
            self.idle.borrow_mut().push(socket);
        }
        (status, serde_json::from_slice(&body).unwrap())
    }

    /// How many connections the server has left open.
    pub fn kept_alive(&self) -> usize {
        self.idle.borrow().len()
    }

    fn frame(&self, request: &str, accept: &str, body: Body<'_>) -> Vec<u8> {
        let mut head = vec![
            format!("{request} HTTP/1.1"),
            format!("Host: {}", self.host),
            format!("Accept: {accept}"),
        ];
        head.extend(self.token.iter().map(|token| format!("Authorization: Bearer {token}")));
        let (framing, content) = match body {
            Body::Absent => (None, Vec::new()),
            Body::Sized(text) => (Some(format!("Content-Length: {}", text.len())), text.into()),
            Body::Chunked(text) => (Some("Transfer-Encoding: chunked".to_owned()), chunked(text)),
        };
        head.extend(framing.map(|framing| format!("Content-Type: application/json\r\n{framing}")));
        [head.join("\r\n").as_bytes(), b"\r\n\r\n", &content].concat()
    }
}

fn chunked(text: &str) -> Vec<u8> {
    let chunks = text.as_bytes().chunks(CHUNK).chain([&[][..]]);
    chunks
        .flat_map(|chunk| [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())
        .collect()
}

async fn read_answer(socket: &mut Socket) -> (u16, HashMap<String, String>, Vec<u8>) {
    let status = read_line(socket).await.split(' ').nth(1).unwrap().parse().unwrap();
    let mut headers = HashMap::new();
    while let Some((name, value)) = read_line(socket).await.split_once(':') {
        headers.insert(name.to_lowercase(), value.trim().to_owned());
    }
    let body = match headers.get("content-length") {
        Some(length) => read_bytes(socket, length.parse().unwrap()).await,
        None => read_chunks(socket).await,
    };
    (status, headers, body)
}

async fn read_chunks(socket: &mut Socket) -> Vec<u8> {
    let mut body = Vec::new();
    loop {
        let length = usize::from_str_radix(&read_line(socket).await, 16).unwrap();
        body.extend(read_bytes(socket, length).await);
        assert_eq!(read_line(socket).await, "");
        if length == 0 {
            return body;
        }
    }
}

async fn read_bytes(socket: &mut Socket, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    socket.read_exact(&mut bytes).await.unwrap();
    bytes
}

async fn read_line(socket: &mut Socket) -> String {
    let mut line = String::new();
    assert_ne!(socket.read_line(&mut line).await.unwrap(), 0, "the server hung up");
    line.trim_end().to_owned()
}
