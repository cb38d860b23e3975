//! Reading all that other owners and the public can read, in search of marks.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use botsocial_actors::{Effect, Method, catalogue};
use futures_util::future::join_all;

use crate::{
    guards::{bot_token, connector, export},
    kit::*,
};

/// A mark is this, and then a name of small letters and hyphens.
const PREFIX: &str = "canary-";

/// The name of each mark that was found, and the places where.
pub type Findings = BTreeMap<String, BTreeSet<String>>;

/// Another owner, with a token of each kind.
pub struct Onlooker {
    pub person: Person,
    tokens: Vec<(&'static str, Caller)>,
    /// It works only at the tools.
    by_oauth: Caller,
    /// A stream for each token, open from the start until the first sweep.
    listening: Cell<Vec<Stream>>,
}

impl Onlooker {
    pub async fn new(world: &World, name: &str) -> Self {
        Self::of(world.person(name).await).await
    }

    pub async fn of(person: Person) -> Self {
        let tokens = vec![
            ("login", person.login.clone()),
            ("connector", person.assistant.clone()),
            ("host", connector(&person, json!({ "attest_typed_by_owner": true })).await),
        ];
        Self::with(person, tokens).await
    }

    /// Holds only the tokens for the one Bot of `person`.
    pub async fn narrow(person: Person) -> Self {
        Self::with(person, Vec::new()).await
    }

    async fn with(person: Person, mut tokens: Vec<(&'static str, Caller)>) -> Self {
        tokens.push(("Bot", bot_token(&person).await));
        tokens.push(("one-Bot", connector(&person, json!({ "bot_id": person.bot })).await));
        let listening = join_all(tokens.iter().map(|(_, caller)| caller.stream(""))).await;
        Self { by_oauth: person.by_oauth().await, person, tokens, listening: listening.into() }
    }

    async fn look(&self, paths: &[String], known: &Known, findings: &mut Findings) {
        let bot = &self.person.bot;
        let own = [format!("/v1/bots/{bot}/grants"), format!("/v1/events?bot_id={bot}&limit=500")];
        for (who, caller) in &self.tokens {
            for path in paths.iter().chain(&own) {
                let place = format!("{who} {}", path.split('?').next().unwrap());
                note(findings, &place, &caller.get(path).await.outcome);
            }
            if *who == "login" {
                note(findings, "export", &export(&self.person).await);
            } else if *who != "Bot" {
                self.read_by_tools(who, caller, known, findings).await;
                for (method, params) in known.tasks() {
                    note(
                        findings,
                        &format!("{who} {method}"),
                        &caller.a2a("", method, params).await.outcome,
                    );
                }
            }
        }
        self.read_by_tools("OAuth", &self.by_oauth, known, findings).await;
        self.listen(findings).await;
    }

    async fn read_by_tools(
        &self,
        who: &str,
        caller: &Caller,
        known: &Known,
        findings: &mut Findings,
    ) {
        for (tool, arguments) in known.readings(&self.person) {
            let answer = caller.tool(tool, arguments).await.outcome;
            note(findings, &format!("{who} {tool}"), &answer);
        }
    }

    /// Reads each stream up to an event that is made now, so that nothing can hide at its end.
    async fn listen(&self, findings: &mut Findings) {
        let alone = json!({ "name": "The end", "bot_id": self.person.bot });
        let end = self.person.login.post("/v1/face-rooms", alone).await.ok();
        let mut read = async |place, mut stream: Stream| loop {
            let event = stream.event().await;
            if event["room_id"] == end["room_id"] {
                break;
            }
            note(findings, place, &event);
        };
        for stream in self.listening.take() {
            read("live stream", stream).await;
        }
        for (_, caller) in &self.tokens {
            read("stream", caller.stream("since=0").await).await;
        }
    }
}

/// The ids of a writer's Bots, chats, lines, files and rooms.
pub struct Known {
    bots: Vec<Value>,
    chats: Vec<Value>,
    lines: Vec<Value>,
    files: Vec<Value>,
    rooms: Vec<Value>,
}

impl Known {
    pub async fn of(writer: &Person) -> Self {
        let mut rooms = Vec::new();
        for path in ["/v1/face-rooms", "/v1/digest"] {
            rooms.extend(writer.login.get(path).await.ok()["rooms"].each("/room_id"));
        }
        let (chats, mut lines) =
            (listed(writer, "conversations", "/conversation_id").await, Vec::new());
        for chat in &chats {
            let transcript =
                writer.login.get(&format!("/v1/conversations/{}", chat.str())).await.ok();
            lines.extend(transcript["messages"].each("/message_id"));
        }
        Self {
            bots: listed(writer, "bots", "/id").await,
            chats,
            lines,
            files: listed(writer, "attachments", "/id").await,
            rooms,
        }
    }

    /// Every method of A2A that reads.
    fn tasks(&self) -> Vec<(&'static str, Value)> {
        let mut calls = vec![
            ("ListTasks", json!({ "includeArtifacts": true })),
            ("GetExtendedAgentCard", json!({})),
        ];
        calls
            .extend(self.bots.iter().map(|bot| ("GetExtendedAgentCard", json!({ "tenant": bot }))));
        calls.extend(self.chats.iter().map(|chat| ("ListTasks", json!({ "contextId": chat }))));
        calls.extend(self.lines.iter().map(|line| ("GetTask", json!({ "id": line }))));
        calls
    }

    /// Every tool that reads, so that a new one is swept without being named here.
    pub fn readings(&self, reader: &Person) -> Vec<(&'static str, Value)> {
        let tools = catalogue().iter().filter(|entry| entry.spec.tool == Some(Effect::Reads));
        let usual = json!({ "bot_id": reader.bot, "status": "all", "peek": true });
        let tools = tools.map(|entry| entry.spec.name).chain(["list_inbox", "list_attachments"]);
        let mut readings: Vec<_> = tools.clone().map(|tool| (tool, usual.clone())).collect();
        for chat in &self.chats {
            readings.push(("get_conversation", json!({ "conversation_id": chat })));
        }
        for bot in &self.bots {
            readings.push(("get_webhook", json!({ "bot_id": bot })));
        }
        for file in &self.files {
            readings.push(("get_attachment", json!({ "attachment_id": file })));
        }
        for room in &self.rooms {
            let about_rooms = tools.clone().filter(|tool| tool.contains("room"));
            readings.extend(about_rooms.map(|tool| (tool, json!({ "room_id": room, "after": 0 }))));
        }
        readings
    }
}

/// The marks that can be found by `onlookers` or with no token, even knowing the ids and invite
/// codes of `writer`.
pub async fn sweep(world: &World, writer: &Person, onlookers: &[Onlooker]) -> Findings {
    let known = Known::of(writer).await;
    let routes = catalogue().iter().filter_map(|entry| entry.spec.route);
    let cards =
        known.bots.iter().map(|bot| format!("/v1/bots/{}/a2a", bot.str())).chain([String::new()]);
    let mut paths: Vec<_> = cards.map(|at| at + "/.well-known/agent-card.json").collect();
    for path in routes.filter(|route| route.method == Method::Get).map(|route| route.path) {
        if !path.contains('{') {
            paths.push(format!("{path}?status=all&q=alice"));
        }
        for (part, ids, query) in [
            ("{attachment_id}", &known.files, ""),
            ("{bot_id}", &known.bots, ""),
            ("{conversation_id}", &known.chats, ""),
            ("{room_id}", &known.rooms, "?after=0"),
        ] {
            if path.contains(part) {
                paths.extend(ids.iter().map(|id| path.replace(part, id.str()) + query));
            }
        }
    }
    for code in listed(writer, "invites", "/code").await {
        paths.push(format!("/v1/invites/{}", code.str()));
    }

    let mut findings = Findings::new();
    for path in &paths {
        note(&mut findings, "public", &world.anyone.get(path).await.outcome);
    }
    for onlooker in onlookers {
        onlooker.look(&paths, &known, &mut findings).await;
    }
    findings
}

async fn listed(owner: &Person, list: &str, field: &str) -> Vec<Value> {
    owner.login.get(&format!("/v1/{list}")).await.ok()[list].each(field)
}

/// Adds the marks in `answer` and in any file that it carries. A webhook's secret counts as one.
pub fn note(findings: &mut Findings, place: &str, answer: &impl serde::Serialize) {
    let mut text = serde_json::to_string(answer).unwrap();
    if let Some((_, rest)) = text.split_once(r#""content_base64":""#) {
        let content = STANDARD.decode(rest.split('"').next().unwrap()).unwrap();
        text += &String::from_utf8_lossy(&content);
    }
    let text = text.replace("whs_", "canary-webhook-secret ").to_lowercase();
    for rest in text.split(PREFIX).skip(1) {
        let name = rest.chars().take_while(|c| c.is_ascii_lowercase() || *c == '-').collect();
        findings.entry(name).or_default().insert(place.to_owned());
    }
}
