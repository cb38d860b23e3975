//! Bodies that are large, too large, or slow to come.

use std::time::Duration;

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};

use super::scene::*;
use crate::kit::*;

/// Ends a test whose answer waits for a body. It is shorter than the server's patience.
const GIVE_UP: Duration = Duration::from_secs(15);

/// A request of which only the start is sent.
struct Unfinished(BufReader<TcpStream>);

impl Unfinished {
    /// `framing` is the header that says how long the body is.
    async fn begin(
        world: &World,
        caller: &Caller,
        route: &str,
        framing: &str,
        start: &[u8],
    ) -> Self {
        let address = world.server().url().trim_start_matches("http://");
        let token = caller.token.as_deref().unwrap_or_default();
        let head = format!(
            "{route} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n{framing}\r\n\r\n"
        );
        let mut socket = TcpStream::connect(address).await.unwrap();
        socket.write_all(&[head.as_bytes(), start].concat()).await.unwrap();
        Self(BufReader::new(socket))
    }

    async fn answer(mut self) -> Answer {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            let read = timeout(GIVE_UP, self.0.read_line(&mut head)).await;
            assert_ne!(read.expect("it waits for the rest").unwrap(), 0);
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body).await.unwrap();
        let response = http::Response::builder().status(&head[9..12]).body(body).unwrap();
        Answer::of(response.into()).await
    }
}

fn declaring(size: usize) -> String {
    format!("Content-Length: {size}")
}

async fn posts(caller: &Caller, body: String) -> Answer {
    Caller::send(caller.request("POST", UPLOADS).body(body)).await
}

#[test]
fn a_file_may_have_the_limit_and_not_a_byte_more() {
    World::run_with(CRAMPED, async |world| {
        let alice = world.person("alice").await;
        for size in [MIB + 1, MIB + 3, MIB + 32 * KIB] {
            let upload = upload_of("a.txt", &prose(size));
            alice.login.post(UPLOADS, upload.clone()).await.refused(413, "attachment_too_large");
            alice
                .assistant
                .tool("upload_attachment", upload)
                .await
                .refused(413, "attachment_too_large");
        }
        let upload = upload_of("a.txt", &prose(MIB));
        let by_rest = alice.login.post(UPLOADS, upload.clone()).await;
        for answer in [by_rest, alice.assistant.tool("upload_attachment", upload).await] {
            assert_eq!(answer.ok()["attachment"]["sha256"], sha256(&prose(MIB)));
        }
    });
}

#[test]
fn a_body_that_declares_too_much_is_refused_before_any_of_it_comes() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let by_link = format!("PUT {}", upload_link(&alice.assistant, "a.txt").await);
        for (route, size, code) in [
            ("POST /v1/attachments", 28 * MIB, "payload_too_large"),
            ("POST /mcp", 28 * MIB, "payload_too_large"),
            (&by_link, 20 * MIB + 1, "attachment_too_large"),
        ] {
            let request =
                Unfinished::begin(world, &alice.login, route, &declaring(size), b"").await;
            request.answer().await.refused(413, code);
        }
    });
}

#[test]
fn a_body_of_unknown_length_is_refused_once_it_passes_the_limit() {
    World::run_with(CRAMPED, async |world| {
        let alice = world.person("alice").await;
        let by_link = format!("PUT {}", upload_link(&alice.assistant, "a.txt").await);
        for (route, size, code) in [
            ("POST /v1/attachments", 1630 * KIB, "payload_too_large"),
            ("POST /mcp", 1880 * KIB, "payload_too_large"),
            (&by_link, MIB + 1, "attachment_too_large"),
        ] {
            let chunk = [format!("{size:x}\r\n").as_bytes(), &prose(size), b"\r\n"].concat();
            let framing = "Transfer-Encoding: chunked";
            let request = Unfinished::begin(world, &alice.login, route, framing, &chunk).await;
            request.answer().await.refused(413, code);
        }
    });
}

#[test]
fn a_large_body_is_not_read_without_a_token_or_a_link() {
    World::run(async |world| {
        for (route, sent, status) in [
            ("POST /v1/attachments", 257 * KIB, 401),
            ("POST /mcp", 513 * KIB, 401),
            ("PUT /v1/files/guess", 0, 404),
        ] {
            let (framing, start) = (declaring(10 * MIB), prose(sent));
            let request = Unfinished::begin(world, &world.anyone, route, &framing, &start).await;
            assert_eq!(request.answer().await.status, Some(status));
        }
    });
}

#[test]
fn a_large_call_with_a_bad_token_is_turned_away_as_any_other() {
    World::run(async |world| {
        let params = json!({ "name": "upload_attachment", "arguments": upload_of("a.txt", &prose(385 * KIB)) });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let request = world.anyone.holding(&json!("otk_stale")).request("POST", "/mcp");
        let response = request.json(&call).send().await.unwrap();
        assert!(response.headers().contains_key("www-authenticate"));
        assert_eq!(Answer::of(response).await.outcome.unwrap_err()["code"], -32001);
    });
}

#[test]
fn only_the_file_may_be_large() {
    World::run(async |world| {
        let (alice, padding) = (world.person("alice").await, "a".repeat(600 * KIB));
        let upload = with(upload_of("a.txt", NOTES), "padding", padding);
        alice.login.post(UPLOADS, upload).await.refused(413, "payload_too_large");
        let elsewhere = upload_of("a.txt", &prose(193 * KIB));
        alice.login.post("/v1/invites", elsewhere).await.refused(413, "payload_too_large");
    });
}

#[test]
fn a_large_body_may_escape_its_slashes_and_come_in_any_order() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let content = r"Pz8\/".repeat(100 * KIB);
        let body = format!(r#"{{ "content_base64" : "{content}" , "name": "a\ud83d.txt" }}"#);
        posts(&alice.login, body).await.with_status(201)["attachment"]
            .has(json!({ "name": "a\u{fffd}.txt", "sha256": sha256(&vec![b'?'; 300 * KIB]) }));
    });
}

#[test]
fn a_large_body_that_is_not_json_is_a_bad_request() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let wrapped = format!("{}\n", "Pz8/".repeat(19)).repeat(5 * KIB);
        let body = format!(r#"{{ "name": "a.txt", "content_base64": "{wrapped}" }}"#);
        posts(&alice.login, body).await.refused(400, "invalid_request");
    });
}

#[test]
fn a_stalled_upload_does_not_hold_up_a_small_file() {
    World::run(async |world| {
        let (_, bob, file) = delivered(world).await;
        let (framing, start) = (declaring(20 * MIB), prose(16 * MIB));
        // More than a socket holds, so the server has begun to read it.
        let _stalled =
            Unfinished::begin(world, &bob.login, "POST /v1/attachments", &framing, &start).await;
        let others = async {
            notes_of(&bob).await;
            put(world, &upload_link(&bob.assistant, "a.txt").await, NOTES).await.with_status(201);
            fetch(world, &download_link(&bob.assistant, &file).await).await
        };
        assert_eq!(timeout(GIVE_UP, others).await.expect("they wait for the upload"), NOTES);
    });
}

#[test]
fn an_upload_that_is_broken_off_stores_nothing_and_gives_up_its_turn() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let (link, framing) = (upload_link(&alice.assistant, "a.txt").await, declaring(20 * MIB));
        let route = format!("PUT {link}");
        drop(Unfinished::begin(world, &world.anyone, &route, &framing, &prose(16 * MIB)).await);
        let retried = timeout(GIVE_UP, put(world, &link, &prose(MIB))).await.unwrap();
        assert_eq!(retried.with_status(201)["limits"]["used_bytes"], MIB);
    });
}
