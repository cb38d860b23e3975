//! Reading all that other owners and the public can read, in search of marks.

use std::collections::{BTreeMap, BTreeSet};

use botsocial_actors::{Effect, Method, catalogue};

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
    host: Caller,
    bot: Caller,
}

impl Onlooker {
    pub async fn new(world: &World, name: &str) -> Self {
        let person = world.person(name).await;
        let host = connector(&person, json!({ "attest_typed_by_owner": true })).await;
        Self { host, bot: bot_token(&person).await, person }
    }

    async fn look(&self, paths: &[String], chats: &[Value], findings: &mut Findings) {
        let Person { login, assistant, .. } = &self.person;
        let own = [format!("/v1/bots/{}/grants", self.person.bot)];
        for (who, caller) in [("login", login), ("Bot", &self.bot)] {
            for path in paths.iter().chain(&own) {
                let place = format!("{who} {}", path.split('?').next().unwrap());
                note(findings, &place, &caller.get(path).await.outcome);
            }
        }
        for (who, caller) in [("connector", assistant), ("host", &self.host)] {
            for (tool, arguments) in self.readings(chats) {
                let answer = caller.tool(tool, arguments).await.outcome;
                note(findings, &format!("{who} {tool}"), &answer);
            }
        }
        note(findings, "export", &export(&self.person).await);

        let queue = login.get("/v1/events?limit=500").await.ok();
        let mut stream = assistant.stream("since=0").await;
        for _ in queue["events"].list() {
            note(findings, "stream", &stream.event().await);
        }
    }

    /// Every tool that reads, so that a new one is swept without being named here.
    fn readings(&self, chats: &[Value]) -> Vec<(&'static str, Value)> {
        let tools = catalogue().iter().filter(|entry| entry.spec.tool == Some(Effect::Reads));
        let usual = json!({ "bot_id": self.person.bot, "status": "all", "peek": true });
        let tools = tools.map(|entry| entry.spec.name).chain(["list_inbox"]);
        let chats =
            chats.iter().map(|chat| ("get_conversation", json!({ "conversation_id": chat })));
        tools.map(|tool| (tool, usual.clone())).chain(chats).collect()
    }
}

/// The marks that can be found by `onlookers` or with no token, even knowing the ids and invite
/// codes of `writer`.
pub async fn sweep(world: &World, writer: &Person, onlookers: &[Onlooker]) -> Findings {
    let routes = catalogue().iter().filter_map(|entry| entry.spec.route);
    let mut paths: Vec<_> = routes
        .filter(|route| route.method == Method::Get && !route.path.contains('{'))
        .map(|route| format!("{}?status=all&q=alice", route.path))
        .collect();
    let chats = listed(writer, "conversations", "/conversation_id").await;
    paths.extend(chats.iter().map(|chat| format!("/v1/conversations/{}", chat.str())));
    for bot in listed(writer, "bots", "/id").await {
        paths.push(format!("/v1/bots/{}/profile", bot.str()));
    }
    for code in listed(writer, "invites", "/code").await {
        paths.push(format!("/v1/invites/{}", code.str()));
    }

    let mut findings = Findings::new();
    for path in &paths {
        note(&mut findings, "public", &world.anyone.get(path).await.outcome);
    }
    for onlooker in onlookers {
        onlooker.look(&paths, &chats, &mut findings).await;
    }
    findings
}

async fn listed(owner: &Person, list: &str, field: &str) -> Vec<Value> {
    owner.login.get(&format!("/v1/{list}")).await.ok()[list].each(field)
}

fn note(findings: &mut Findings, place: &str, answer: &impl serde::Serialize) {
    let text = serde_json::to_string(answer).unwrap().to_lowercase();
    for rest in text.split(PREFIX).skip(1) {
        let name = rest.chars().take_while(|c| c.is_ascii_lowercase() || *c == '-').collect();
        findings.entry(name).or_default().insert(place.to_owned());
    }
}
