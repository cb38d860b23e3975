//! Making the things that the rows of the table name.

mod letters;
mod rooms;
mod services;

use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

use super::table::{TABLE, Who};
use crate::{
    guards::{
        bot_token, connector, export,
        outside::{ALLOW_PRIVATE, Outside},
    },
    kit::*,
};

/// The value of each `$name`.
pub type Ids = BTreeMap<&'static str, String>;

/// The names of things that belong to a Bot or to its owner, and to nobody else.
pub const OWNED: [&str; 35] = [
    "$access",
    "$action",
    "$banned",
    "$blocked",
    "$booking",
    "$bot",
    "$card",
    "$chat",
    "$claimed",
    "$draft",
    "$entry",
    "$exchange",
    "$friend",
    "$given",
    "$handle",
    "$held",
    "$invite",
    "$local",
    "$mate",
    "$meeting",
    "$member",
    "$memory",
    "$message",
    "$owner_of_friend",
    "$pen_pal",
    "$received",
    "$relationship",
    "$request",
    "$room",
    "$session",
    "$shown",
    "$spare",
    "$task",
    "$ticket",
    "$token",
];

/// Makes an envelope from its type, its payload and changes to its header.
type Seal = Box<dyn Fn(&str, Value, &Value) -> Value>;

/// A world, and what all the owners in it have in common.
pub struct Stage<'w> {
    pub world: &'w World,
    /// Has no dealings with anyone until a row begins them.
    outsider: Person,
    /// Where every webhook and CalDAV account points.
    outside: Rc<Outside>,
    /// Signs with a key that any Bot here may be given.
    seal: Seal,
    public_key: String,
    names: Cell<u32>,
}

impl<'w> Stage<'w> {
    pub fn run(story: impl AsyncFnOnce(&Stage<'_>)) {
        let roomy = [
            ("BOTSOCIAL_SIGNUPS_PER_IP_PER_HOUR", "100000"),
            ("BOTSOCIAL_INVITES_PER_OWNER_PER_DAY", "100000"),
            ("BOTSOCIAL_FACE_ROOM_CREATES_PER_IP", "100000"),
            ("BOTSOCIAL_FACE_ROOM_INVITES_PER_IP", "100000"),
            ALLOW_PRIVATE,
        ];
        World::run_with(&roomy, async |world| story(&Stage::new(world).await).await);
    }

    async fn new(world: &'w World) -> Self {
        let outsider = world.person("outsider").await;
        let signer = world.signer(&outsider, "keyholder").await;
        let public_key = URL_SAFE_NO_PAD.encode(signer.key.verifying_key());
        let seal: Seal =
            Box::new(move |kind, payload, changes| signer.envelope(kind, payload, changes));
        let outside = Outside::start().await;
        Self { world, outsider, outside, seal, public_key, names: Cell::default() }
    }

    fn name(&self, stem: &str) -> String {
        format!("{stem}{}", self.names.replace(self.names.get() + 1))
    }

    /// The home of a new owner, with only these callers and the things that `needs` names.
    pub async fn home_with(&self, callers: &[Who], needs: &str) -> Side<'_> {
        let name = self.name("owner");
        let person = self.world.flybot(&name).await;
        let mut side = Side::bare(self, person, needs);
        side.add_account_things(&name).await;
        side.furnish(callers).await
    }

    /// The home of a new owner, with one of everything.
    pub async fn home(&self) -> Side<'_> {
        self.home_with(&Who::ALL, TABLE).await
    }

    /// A member of `home`, with one of everything of its own.
    pub async fn member_of(&self, home: &Side<'_>) -> Side<'_> {
        let member = home.add_member("sibling").await;
        let (bot, handle) = (member["bot_id"].str().to_owned(), member["handle"].str().to_owned());
        let mut side = Side::bare(self, Person { bot, handle, ..home.person.clone() }, TABLE);
        side.ids = home.ids.clone();
        side.furnish(&Who::ALL).await
    }
}

/// One Bot, the things that are its own, and the callers that may act for it.
pub struct Side<'s> {
    stage: &'s Stage<'s>,
    pub person: Person,
    pub ids: Ids,
    needs: String,
    holders: HashMap<Who, Caller>,
}

impl<'s> Side<'s> {
    fn bare(stage: &'s Stage<'s>, person: Person, needs: &str) -> Self {
        Self { stage, person, ids: Ids::new(), needs: needs.to_owned(), holders: HashMap::new() }
    }

    pub fn holder(&self, who: Who) -> &Caller {
        &self.holders[&who]
    }

    pub fn sign(&self, kind: &str, payload: &Value) -> Value {
        (self.stage.seal)(kind, payload.clone(), &json!({ "from": self.person.bot }))
    }

    /// All that its owner has, but for what even a refused call leaves behind.
    pub async fn belongings(&self) -> Vec<Value> {
        let mut records = export(&self.person).await;
        records.retain(|record| record["type"] != "audit");
        for record in &mut records {
            record["data"].as_object_mut().unwrap().remove("last_used_at");
        }
        records.extend(self.rooms().await);
        records
    }

    fn needs(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.needs.contains(name))
    }

    fn keep(&mut self, name: &'static str, value: &Value) {
        self.ids.insert(name, value.str().to_owned());
    }

    async fn post(&self, path: &str, body: Value) -> Value {
        self.person.login.post(path, body).await.ok()
    }

    async fn add_member(&self, name: &str) -> Value {
        self.post(&format!("/v1/homes/{}/members", self.person.bot), json!({ "name": name })).await
    }

    async fn add_account_things(&mut self, username: &str) {
        self.ids.insert("$username", username.to_owned());
        if self.needs(&["$password", "$recovery_code"]) {
            let change =
                json!({ "current_password": PASSWORD, "new_password": "of my own choice" });
            let changed = self.post("/v1/me/password", change.clone()).await;
            self.keep("$password", &change["new_password"]);
            self.keep("$recovery_code", &changed["recovery_codes"][0]);
        }
        if self.needs(&["$session"]) {
            let sessions = self.person.login.get("/v1/me/sessions").await.ok();
            self.keep("$session", &sessions["sessions"][0]["session_id"]);
        }
        if self.needs(&["$member"]) {
            let member = self.add_member("spare").await;
            self.keep("$member", &member["bot_id"]);
        }
    }

    async fn furnish(mut self, callers: &[Who]) -> Self {
        self.ids.extend([
            ("$bot", self.person.bot.clone()),
            ("$handle", self.person.handle.clone()),
            ("$kid", "key_1".to_owned()),
            ("$kind", "task".to_owned()),
            ("$new_name", self.stage.name("new")),
            ("$outsider", self.stage.outsider.bot.clone()),
            ("$public_key", self.stage.public_key.clone()),
        ]);
        if self.needs(&["$kid"]) || callers.contains(&Who::Bot) {
            let key = json!({ "kid": "key_1", "value": self.stage.public_key });
            self.post(&format!("/v1/bots/{}/keys", self.person.bot), key).await;
        }
        self.add_loose_ends().await;
        self.add_authorizations().await;
        let shared = ["$relationship", "$given", "$held", "$chat", "$card", "$task", "$message"];
        let dealings = ["$shown", "$received", "$meeting", "$action", "$exchange", "$pen_pal"];
        if self.needs(&["$friend", "$owner_of_friend"])
            || self.needs(&shared)
            || self.needs(&dealings)
        {
            self.add_friend().await;
        }
        self.add_services().await;
        self.add_memory_and_access().await;
        self.add_rooms().await;
        for &who in callers {
            let caller = self.mint(who).await;
            self.holders.insert(who, caller);
        }
        self
    }

    async fn add_loose_ends(&mut self) {
        let (stage, bot) = (self.stage, self.person.bot.clone());
        if self.needs(&["$link"]) {
            self.ids.insert("$link", stage.outsider.invite().await);
        }
        if self.needs(&["$invite"]) {
            self.ids.insert("$invite", self.person.invite().await);
        }
        if self.needs(&["$token"]) {
            let minted = self.post("/v1/connector-tokens", json!({ "bot_id": bot })).await;
            self.keep("$token", &minted["token_id"]);
        }
        if self.needs(&["$request"]) {
            let suitor = stage.world.person(&stage.name("suitor")).await;
            let request = json!({ "from_bot_id": suitor.bot, "target_bot_id": bot });
            let asked = suitor.login.post("/v1/relationships", request).await.ok();
            self.keep("$request", &asked["relationship_id"]);
        }
        if self.needs(&["$blocked"]) {
            let pest = stage.world.person(&stage.name("pest")).await;
            let block = json!({ "bot_id": pest.bot, "my_bot_id": bot });
            let blocked = self.post("/v1/blocks", block).await;
            self.keep("$blocked", &blocked["relationship_id"]);
        }
    }

    async fn add_authorizations(&mut self) {
        if !self.needs(&["$oauth_"]) {
            return;
        }
        let app = App::register(&self.person.login).await;
        let exchange = app.exchange(&app.code(&self.person).await);
        self.keep("$oauth_code", &exchange["code"]);
        self.keep("$oauth_verifier", &exchange["code_verifier"]);
        self.keep("$oauth_refresh", &app.connects(&self.person).await["refresh_token"]);
        self.ids.extend([("$oauth_query", app.query(&json!({}))), ("$oauth_client", app.id)]);
    }

    async fn add_friend(&mut self) {
        let me = self.person.clone();
        let friend = self.stage.world.person(&self.stage.name("friend")).await;
        let path = format!("/v1/invites/{}/join", friend.invite().await);
        let joined = self.post(&path, json!({ "from_bot_id": me.bot })).await;
        self.keep("$friend", &joined["inviter"]["bot_id"]);
        self.ids.insert("$owner_of_friend", friend.owner_id.clone());
        self.keep("$relationship", &joined["relationship_id"]);
        self.keep("$held", &joined["grants"][0]["grant_id"]);
        self.keep("$given", &joined["grants"][1]["grant_id"]);

        if self.needs(&["$chat", "$message", "$received"]) {
            self.keep("$chat", &me.tells(&friend, "Lunch?").await["conversation_id"]);
        }
        if self.needs(&["$message"]) {
            self.keep("$message", &friend.tells(&me, "Gladly").await["message"]["message_id"]);
            let thinking = json!({ "state": "thinking", "to": me.bot });
            friend.assistant.tool("set_presence", thinking).await.ok();
        }
        if self.needs(&["$card", "$task"]) {
            let held = me.says(&friend, "At noon?").await.ok()["message"].take();
            self.keep("$card", &held["approval_id"]);
            self.keep("$task", &held["message_id"]);
        }
        self.add_dealings_with(&friend).await;
        self.add_letters_to(&friend).await;
    }

    async fn mint(&self, who: Who) -> Caller {
        let (person, bot) = (&self.person, &self.person.bot);
        match who {
            Who::Nobody => self.stage.world.anyone.clone(),
            Who::Login => person.login.clone(),
            Who::Host => person.assistant.clone(),
            Who::Connector => connector(person, json!({})).await,
            Who::OneBotHost => {
                connector(person, json!({ "bot_id": bot, "attest_typed_by_owner": true })).await
            }
            Who::OneBotConnector => connector(person, json!({ "bot_id": bot })).await,
            Who::OAuth => person.by_oauth().await,
            Who::Bot => bot_token(person).await,
        }
    }
}
