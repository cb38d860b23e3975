//! FlyBot's calls, and its ways of reading what comes back.

use std::cell::Cell;

use super::wire::{Body, Wire};
use crate::kit::*;

/// Asking any other tool for a code would pass for a success, with nothing done.
const REPLAYED: [&str; 3] = ["decide_approval", "set_auto_approve", "respond_friend_request"];

/// All that FlyBot keeps of a failed call.
#[derive(Debug)]
pub struct Failure {
    pub code: String,
    pub message: String,
}

impl Failure {
    fn of(error: &Value) -> Self {
        Self { code: error["code"].str().to_owned(), message: error["message"].str().to_owned() }
    }

    fn plain(message: String) -> Self {
        Self { code: String::new(), message }
    }

    pub fn says_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.message.to_lowercase().contains(phrase))
    }

    /// By the loose match of older builds, which takes in that of newer ones.
    pub fn means_missing_tool(&self) -> bool {
        self.says_any(&["not found", "unknown tool"])
    }
}

/// One of an installation's Bots, and its place in its inbox.
pub struct Member {
    pub id: String,
    pub handle: String,
    cursor: Cell<Option<u64>>,
}

impl Member {
    fn of(bot: &Value) -> Self {
        let (id, handle) = (bot["bot_id"].str().to_owned(), bot["handle"].str().to_owned());
        Self { id, handle, cursor: Cell::default() }
    }
}

/// One installation.
pub struct FlyBot {
    pub wire: Wire,
    pub home: Member,
    pub onboarded: Value,
    calls: Cell<u64>,
}

impl FlyBot {
    pub async fn onboard(world: &World, name: &str) -> Self {
        let mut wire = Wire::to(world);
        let body = json!({ "display_name": name }).to_string();
        let (status, onboarded) =
            wire.exchange("POST /v1/onboard/flybot", "application/json", Body::Sized(&body)).await;
        assert_eq!(status, 201, "{onboarded:#}");
        wire.token = Some(onboarded["connector"]["token"].str().to_owned());
        Self { wire, home: Member::of(&onboarded["home"]), onboarded, calls: Cell::default() }
    }

    /// Its owner at the console. FlyBot itself never signs in.
    pub async fn owner(&self, world: &World) -> Caller {
        let account = json!({ "username": self.onboarded["username"], "password": self.onboarded["generated_password"] });
        world
            .anyone
            .holding(&world.anyone.post("/v1/auth/login", account).await.ok()["owner_token"])
    }

    pub async fn rest(&self, request: &str, body: Option<Value>) -> Result<Value, Failure> {
        let body = body.map(|body| body.to_string());
        let body = body.as_deref().map_or(Body::Absent, Body::Chunked);
        match self.wire.exchange(request, "application/json", body).await {
            (200..300, answer) => Ok(answer),
            (_, answer) => Err(Failure::of(&answer["error"])),
        }
    }

    /// One `tools/call` with no handshake before it. `arguments` is JSON text.
    pub async fn call_once(&self, tool: &str, arguments: &str) -> Result<Value, Failure> {
        let id = self.calls.replace(self.calls.get() + 1);
        let call = format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}}}"#
        );
        let accept = "application/json, text/event-stream";
        let (status, answer) = self.wire.exchange("POST /mcp", accept, Body::Chunked(&call)).await;
        if status != 200 {
            return Err(Failure::plain(format!("HTTP {status}")));
        }
        assert_eq!(answer["id"], id);
        if let Some(error) = answer.get("error") {
            return Err(Failure::plain(error["message"].str().to_owned()));
        }
        let text = answer["result"]["content"][0]["text"].str();
        match (answer["result"]["isError"] == true, serde_json::from_str(text)) {
            (false, parsed) => Ok(parsed.expect("a result is JSON and nothing else")),
            (true, Ok(error)) => Err(Failure::of(&error)),
            (true, Err(_)) => Err(Failure::plain(text.to_owned())),
        }
    }

    /// Calls a tool, and sends a confirm code straight back.
    pub async fn call(&self, tool: &str, mut arguments: Value) -> Result<Value, Failure> {
        let first = self.call_once(tool, &arguments.to_string()).await?;
        let asks_for_code = first["status"] == "confirmation_required";
        if tool != "remove_friend" {
            assert_eq!(asks_for_code, REPLAYED.contains(&tool), "{tool}: {first:#}");
        }
        if !asks_for_code {
            return Ok(first);
        }
        arguments["confirm_code"] = first["confirm_code"].str().into();
        self.call_once(tool, &arguments.to_string()).await
    }

    pub async fn ok(&self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments).await.unwrap_or_else(|failure| panic!("{tool}: {failure:?}"))
    }

    /// A refusal with this code, worded so that no fallback starts.
    pub async fn refused(&self, tool: &str, arguments: Value, code: &str) -> Failure {
        let failure = self.call(tool, arguments).await.expect_err(code);
        assert_eq!(failure.code, code, "{tool}: {failure:?}");
        assert!(!failure.means_missing_tool(), "{tool}: {failure:?}");
        failure
    }

    pub async fn add_member(&self, name: &str) -> Member {
        let member =
            json!({ "home": self.home.id, "name": name.to_lowercase(), "display_name": name });
        Member::of(&self.ok("add_home_member", member).await)
    }

    pub async fn invite(&self, member: &Member) -> Value {
        let invite = json!({
            "bot_id": member.id, "max_uses": 1, "expires_in_hours": 168, "auto_accept": true,
            "offered_capabilities": ["chat.public"], "requested_capabilities": ["chat.public"],
            "message": "Come and meet my Bot",
        });
        self.ok("create_invite", invite).await
    }

    pub async fn join(&self, member: &Member, invite: &Value) -> Result<Value, Failure> {
        self.call("join_invite", json!({ "code": invite["code"], "from_bot_id": member.id })).await
    }

    pub async fn send(&self, from: &Member, to: &Member, text: &str) -> Result<Value, Failure> {
        self.call("send_as_member", line(from, to, text)).await
    }

    /// Decides on the card of what `send_as_member` or a room held.
    pub async fn decide(&self, sent: &Value, decision: &str) -> Value {
        let held = sent.get("message").unwrap_or(sent);
        assert_eq!(held["status"], "pending_approval");
        let decided = json!({ "approval_id": held["approval_id"].str(), "decision": decision });
        let answer = self.ok("decide_approval", decided.clone()).await;
        answer.has(decided);
        answer
    }

    /// Sends a line and approves it. Returns the answer to the send.
    pub async fn tell(&self, from: &Member, to: &Member, text: &str) -> Value {
        let sent = self.send(from, to, text).await.unwrap();
        self.decide(&sent, "approved").await;
        sent
    }

    /// The events of a member since it last looked, as an array.
    pub async fn poll(&self, member: &Member) -> Value {
        let mut arguments = json!({ "bot_id": member.id, "peek": true });
        if let Some(cursor) = member.cursor.get() {
            arguments["since_cursor"] = cursor.into();
        }
        let mut page = self.ok("list_inbox", arguments).await;
        for event in page["events"].list() {
            let cursor = event["cursor"].as_u64();
            assert!(cursor > member.cursor.replace(cursor), "out of order: {page:#}");
            assert!(["evt_", "fev_"].iter().any(|kind| event["event_id"].str().starts_with(kind)));
            assert!(event["created_at"].str().ends_with('Z'));
        }
        assert_eq!(page["next_cursor"], member.cursor.get().unwrap_or(0));
        page["events"].take()
    }

    /// The new events of one type, as an array. The rest are skipped.
    pub async fn poll_for(&self, member: &Member, kind: &str) -> Value {
        let events = self.poll(member).await;
        events.list().iter().filter(|event| event["event_type"] == kind).cloned().collect()
    }

    /// The texts of a member's new lines.
    pub async fn hear(&self, member: &Member) -> Vec<String> {
        self.poll_for(member, "message.received").await.list().iter().map(text_of).collect()
    }

    /// Who may write to a member, as an array.
    pub async fn grants(&self, member: &Member) -> Value {
        self.ok("list_bot_grants", json!({ "bot_id": member.id })).await["grants"].take()
    }

    /// The homes whose Bots it may write to, as an array.
    pub async fn roster(&self) -> Value {
        self.ok("list_remote_bots", json!({ "home": self.home.id })).await["homes"].take()
    }

    pub async fn friends(&self, member: &Member) -> Value {
        self.ok("list_friends", json!({ "bot_id": member.id })).await
    }

    /// The pending cards, as an array.
    pub async fn cards(&self) -> Value {
        self.ok("list_approvals", json!({ "status": "pending" })).await["approvals"].take()
    }
}

/// The arguments of `send_as_member`.
pub fn line(from: &Member, to: &Member, text: &str) -> Value {
    json!({ "from_bot_id": from.id, "to": to.handle, "text": text })
}

/// The text of a line. FlyBot does not look at any markers: it cuts off a line at each end.
pub fn text_of(event: &Value) -> String {
    if let Some(text) = event["untrusted_content"].get("text") {
        return text.str().to_owned();
    }
    let (_, rest) = event["untrusted_content"].str().split_once('\n').unwrap();
    let (inner, _) = rest.rsplit_once('\n').unwrap();
    serde_json::from_str::<Value>(inner).unwrap()["text"].str().to_owned()
}

/// Ada's Scout has joined an invite for Ben's Chef, so Chef may only reply.
pub struct Pair {
    pub ada: FlyBot,
    pub scout: Member,
    pub ben: FlyBot,
    pub chef: Member,
    pub relationship: Value,
}

impl Pair {
    pub async fn meet(world: &World) -> Self {
        let (ada, ben) = (FlyBot::onboard(world, "Ada").await, FlyBot::onboard(world, "Ben").await);
        let (scout, chef) = (ada.add_member("Scout").await, ben.add_member("Chef").await);
        let mut joined = ada.join(&scout, &ben.invite(&chef).await).await.unwrap();
        Self { ada, scout, ben, chef, relationship: joined["relationship_id"].take() }
    }
}
