//! No client can take more than its share, or keep it by stalling.

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use crate::kit::*;

fn address(world: &World) -> std::net::SocketAddr {
    world.server().url().trim_start_matches("http://").parse().unwrap()
}

/// A connection on which `request` has been sent, and which takes in little unless it is read.
async fn raw(world: &World, request: &str) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4_096).unwrap();
    let mut connection = socket.connect(address(world)).await.unwrap();
    connection.write_all(request.as_bytes()).await.unwrap();
    connection
}

/// All that comes until the server hangs up.
async fn rest_of(mut connection: TcpStream) -> String {
    let mut answer = Vec::new();
    let _ = tokio::time::timeout(MINUTE, connection.read_to_end(&mut answer))
        .await
        .expect("it stayed open");
    String::from_utf8_lossy(&answer).into_owned()
}

/// The head of a sign-up from `from`, and `sent` bytes of its long body.
fn unfinished(from: &str, sent: usize) -> String {
    let head = format!(
        "POST /v1/owners HTTP/1.1\r\nhost: x\r\nx-forwarded-for: {from}\r\ncontent-length: 200000"
    );
    format!("{head}\r\n\r\n{}", " ".repeat(sent))
}

/// Whether the server's open connections come to number `count`. The clock that cuts a client off is
/// the real one.
async fn connections_come_to(world: &World, count: usize) -> bool {
    let reached = async {
        let mut ticks = tokio::time::interval(SECOND / 100);
        while world.server().platform().vitals().await.connections != count {
            ticks.tick().await;
        }
    };
    tokio::time::timeout(MINUTE, reached).await.is_ok()
}

#[test]
fn a_client_that_stalls_its_head_its_body_or_its_answer_is_cut_off() {
    World::run_with(&[("BOTSOCIAL_STALL_SECONDS", "1")], async |world| {
        let asked = "GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n";
        let silent = raw(world, "").await;
        let second_head = raw(world, &format!("{asked}GET /hea")).await;
        let body = raw(world, &unfinished("192.0.2.1", 10)).await;
        let _never_reads = raw(world, &asked.replace("healthz", "openapi.json").repeat(40)).await;

        assert!(rest_of(body).await.contains("body: it took too long to arrive"));
        assert!(rest_of(silent).await.starts_with("HTTP/1.1 408"));
        assert!(rest_of(second_head).await.starts_with("HTTP/1.1 200"));
        assert!(connections_come_to(world, 0).await);
    });
}

#[test]
fn one_address_cannot_take_every_connection() {
    World::run_with(
        &[("BOTSOCIAL_CONNECTIONS_PER_IP", "2"), ("TRUST_PROXY", "false")],
        async |world| {
            let waiting = unfinished("192.0.2.1", 0);
            let held = [raw(world, &waiting).await, raw(world, &waiting).await];
            assert!(connections_come_to(world, 2).await);
            let refusal = rest_of(raw(world, "").await).await;
            assert!(
                refusal.starts_with("HTTP/1.1 503") && refusal.contains("retry-after: 1"),
                "{refusal}"
            );

            drop(held);
            assert!(connections_come_to(world, 0).await);
            world.anyone.get("/healthz").await.ok();
        },
    );
}

#[test]
fn a_trusted_proxy_has_no_share_of_connections_but_its_clients_have_one_of_large_bodies() {
    let tight = [("BOTSOCIAL_CONNECTIONS_PER_IP", "1"), ("BOTSOCIAL_LARGE_REQUESTS_PER_IP", "1")];
    World::run_with(&tight, async |world| {
        let send = async |from: &str, padding: usize| {
            let login = json!({ "padding": " ".repeat(padding) });
            let request =
                world.anyone.request("POST", "/v1/owners").header("x-forwarded-for", from);
            Caller::send(request.json(&login)).await
        };
        let mut both = FuturesUnordered::new();
        for _ in 0..2 {
            both.push(rest_of(raw(world, &unfinished("192.0.2.1", 40_000)).await));
        }
        assert!(both.next().await.unwrap().starts_with("HTTP/1.1 503"));
        send("192.0.2.1", 100).await.refused(400, "invalid_request");
        send("192.0.2.2", 40_000).await.refused(400, "invalid_request");
    });
}

#[test]
fn an_owners_agents_crowd_out_neither_that_owner_nor_another() {
    World::run_with(&[("BOTSOCIAL_REQUESTS_PER_OWNER", "3")], async |world| {
        let (alice, bob, _) = world.friends().await;
        for caller in [&alice.assistant, &alice.login, &bob.assistant] {
            caller.get("/v1/face-rooms").await.ok();
        }
        // Her connector's writes stay in progress while the database is locked.
        let mut db = world.home.database("botsocial.db");
        db.lock();
        let write = || alice.assistant.tool("set_timezone", json!({ "timezone": "UTC" }));
        let mut flood: FuturesUnordered<_> = (0..5).map(|_| write()).collect();
        for _ in 0..2 {
            flood.next().await.unwrap().refused(503, "overloaded");
        }
        let crowded_out = alice.assistant.get("/v1/face-rooms").await;
        assert_eq!(crowded_out.retry_after.as_deref(), Some("1"));
        crowded_out.refused(503, "overloaded");
        alice.login.get("/v1/face-rooms").await.ok();
        bob.assistant.get("/v1/face-rooms").await.ok();

        db.batch_execute("COMMIT").unwrap();
        flood.for_each(async |answer| drop(answer.ok())).await;
    });
}

#[test]
fn an_owner_cannot_fill_the_disk_at_any_speed_and_can_still_stop_a_bot() {
    World::run_with(&[("BOTSOCIAL_CHANGES_PER_OWNER_PER_HOUR", "5")], async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let bot = world.signer(&alice, "rogue").await;
        // Each of these is refused, and audited.
        let forge = || bot.caller.post("/v1/conversations", json!({}));
        let peek = format!("/v1/bots/{}/profile", bob.bot);
        for _ in 0..4 {
            forge().await.refused(400, "invalid_envelope");
        }
        bot.caller.get(&peek).await.refused(403, "no_relationship");
        world.clock.advance(10 * MINUTE);
        assert_eq!(forge().await.refused(429, "rate_limited")["retry_after"], 3_000);
        bot.caller.get(&peek).await.refused(429, "rate_limited");
        bot.caller.get("/v1/events").await.ok();
        bob.invite().await;

        world.clock.advance(50 * MINUTE);
        for _ in 0..5 {
            forge().await.refused(400, "invalid_envelope");
        }

        // Whoever has spent the budget of her logins cannot keep her from ending things.
        for _ in 0..5 {
            alice.invite().await;
        }
        alice.login.post("/v1/invites", json!({})).await.refused(429, "rate_limited");
        alice.login.post("/v1/emergency-stop", json!({ "bot_id": bot.id })).await.ok();
        alice.chooses_password().await;
    });
}

#[test]
fn one_login_too_many_ends_the_one_that_was_used_longest_ago() {
    World::run_with(&[("BOTSOCIAL_LOGINS_PER_OWNER", "2")], async |world| {
        let first = world.person("alice").await.login;
        let sign_in = async || {
            world.clock.advance(HOUR);
            let account = json!({ "username": "alice", "password": PASSWORD });
            world
                .anyone
                .holding(&world.anyone.post("/v1/auth/login", account).await.ok()["owner_token"])
        };
        let second = sign_in().await;
        world.clock.advance(HOUR);
        first.get("/v1/me").await.ok();
        sign_in().await.get("/v1/me").await.ok();
        second.get("/v1/me").await.refused(401, "unauthorized");
        first.get("/v1/me").await.ok();
    });
}

#[test]
fn tokens_and_grants_that_have_ended_do_not_pile_up() {
    World::run(async |world| {
        let (alice, _, friendship) = world.friends().await;
        let grants = format!("/v1/relationships/{friendship}/grants");
        for _ in 0..110 {
            let token = alice.login.post("/v1/connector-tokens", json!({})).await.ok();
            alice
                .login
                .delete(&format!("/v1/connector-tokens/{}", token["token_id"].str()))
                .await
                .ok();
            let grant =
                alice.login.post(&grants, json!({ "capability": "calendar.book" })).await.ok();
            alice.login.delete(&format!("/v1/grants/{}", grant["grant_id"].str())).await.ok();
        }
        assert_eq!(alice.login.get("/v1/connector-tokens").await.ok()["tokens"].list().len(), 102);
        alice.assistant.tool("whoami", json!({})).await.ok();
        let count = "SELECT count(*) FROM grants WHERE capability = 'calendar.book'";
        assert_eq!(world.home.database("botsocial.db").number(count), 21);
    });
}

#[test]
fn an_owners_agents_leave_them_room_for_a_stream() {
    World::run_with(&[("BOTSOCIAL_LISTENERS_PER_OWNER", "1")], async |world| {
        let alice = world.person("alice").await;
        let _taken = alice.assistant.stream("").await;
        alice.assistant.get("/v1/stream").await.refused(503, "overloaded");
        alice.login.stream("").await;
    });
}
