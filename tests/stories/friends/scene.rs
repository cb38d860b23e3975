//! Steps and readings that the stories about friends have in common.

pub use crate::kit::*;

pub const CHAT: &str = "chat.public";
pub const PROFILE: &str = "profile.read";
pub const FREEBUSY: &str = "calendar.freebusy.read";
pub const BOOK: &str = "calendar.book";
pub const DEFAULTS: [&str; 2] = [CHAT, PROFILE];

/// Times counted from the start of a story.
pub const START: &str = "2027-01-05T09:30:00.000Z";
pub const IN_A_DAY: &str = "2027-01-06T09:30:00.000Z";
pub const IN_A_WEEK: &str = "2027-01-12T09:30:00.000Z";
pub const IN_90_DAYS: &str = "2027-04-05T09:30:00.000Z";

/// A text that the screen refuses, and one that it only flags.
pub const SECRET: &str = "my password: hunter2";
pub const FLAGGED: &str = "write to ann@example.com";

/// Runs a story that outlasts the usual life of logins and events.
pub fn run_for_months(story: impl AsyncFnOnce(&mut World)) {
    let patient = [("BOTSOCIAL_LOGIN_IDLE_DAYS", "999"), ("BOTSOCIAL_EVENT_RETENTION_DAYS", "999")];
    World::run_with(&patient, story);
}

/// Alice, Bob and Carol, who do not know each other.
pub async fn strangers(world: &World) -> (Person, Person, Person) {
    (world.person("alice").await, world.person("bob").await, world.person("carol").await)
}

/// Alice and Bob, each shared in full with the other, and their relationship's id. She asked.
pub async fn equals(world: &World) -> (Person, Person, String) {
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let friendship = befriend(&alice, &bob).await;
    (alice, bob, friendship)
}

pub async fn befriend(requester: &Person, target: &Person) -> String {
    let relationship = asks(requester, target).await;
    answers(target, &relationship, "accept").await;
    relationship
}

/// `owner`, with another of their Bots in the place of the first.
pub fn through(owner: &Person, bot: &str, handle: &str) -> Person {
    Person { bot: bot.to_owned(), handle: handle.to_owned(), ..owner.clone() }
}

/// `owner`, through a new member of their home.
pub async fn member(owner: &Person, name: &str) -> Person {
    let path = format!("/v1/homes/{}/members", owner.bot);
    let added = owner.login.post(&path, json!({ "name": name })).await.ok();
    through(owner, added["bot_id"].str(), added["handle"].str())
}

/// `owner`, through a new Bot that belongs to no home.
pub async fn another_bot(owner: &Person, handle: &str) -> Person {
    let added = owner.login.post("/v1/bots", json!({ "handle": handle })).await.ok();
    through(owner, added["bot_id"].str(), added["handle"].str())
}

pub async fn stops(owner: &Person) {
    owner.login.post("/v1/emergency-stop", json!({ "bot_id": owner.bot })).await.ok();
}

pub async fn resumes(owner: &Person) {
    owner.login.post(&format!("/v1/bots/{}/resume", owner.bot), json!({})).await.ok();
}

/// `base` with the members of `changes` put over it.
pub fn with(mut base: Value, changes: &Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// The body of a friend request.
pub fn request(requester: &Person, target: &Person) -> Value {
    json!({ "from_bot_id": requester.bot, "target_bot_id": target.bot })
}

/// Sends a friend request, and returns the relationship's id.
pub async fn asks(requester: &Person, target: &Person) -> String {
    let asked = requester.login.post("/v1/relationships", request(requester, target)).await;
    asked.with_status(201)["relationship_id"].str().to_owned()
}

pub async fn answers(target: &Person, relationship: &str, decision: &str) -> Value {
    let path = format!("/v1/relationships/{relationship}/consent");
    target.login.post(&path, json!({ "decision": decision })).await.ok()
}

pub async fn unfriends(owner: &Person, relationship: &str) -> Value {
    owner.login.delete(&format!("/v1/relationships/{relationship}")).await.ok()
}

pub async fn blocks(owner: &Person, relationship: &str) -> Value {
    owner.login.post("/v1/blocks", json!({ "relationship_id": relationship })).await.ok()
}

pub async fn unblocks(owner: &Person, relationship: &str) -> Value {
    owner.login.post(&format!("/v1/blocks/{relationship}/undo"), json!({})).await.ok()
}

/// Grants one capability, and returns the grant's id.
pub async fn gives(owner: &Person, relationship: &str, grant: Value) -> String {
    let given = owner.login.post(&format!("/v1/relationships/{relationship}/grants"), grant).await;
    given.with_status(201)["grant_id"].str().to_owned()
}

/// Ends all that `owner` has given on their Bot to its first friend.
pub async fn unshares(owner: &Person) -> Value {
    let share = shares(owner).await[0]["grant_id"].take();
    owner.login.delete(&format!("/v1/bots/{}/grants/{}", owner.bot, share.str())).await.ok()
}

/// Makes an invite to the Bot of `owner` on these terms.
pub async fn invites(owner: &Person, terms: Value) -> Value {
    owner
        .login
        .post("/v1/invites", with(terms, &json!({ "bot_id": owner.bot })))
        .await
        .with_status(201)
}

pub fn link(invite: &Value) -> String {
    format!("/v1/invites/{}", invite["code"].str())
}

pub fn join(invite: &Value) -> String {
    format!("{}/join", link(invite))
}

/// The owner's own view of an invite, as it is now.
pub async fn listed(owner: &Person, invite: &Value) -> Value {
    let all = owner.login.get("/v1/invites").await.ok();
    find(&all["invites"], "invite_id", invite["invite_id"].str())
}

/// The item of `list` whose `key` is `value`, or null.
pub fn find(list: &Value, key: &str, value: &str) -> Value {
    list.list().iter().find(|item| item[key] == value).cloned().unwrap_or_default()
}

/// A relationship as `reader` sees it, or null.
pub async fn row(reader: &Person, relationship: &str) -> Value {
    let all = reader.login.get("/v1/relationships").await.ok();
    find(&all["relationships"], "relationship_id", relationship)
}

pub async fn overview(reader: &Person) -> Value {
    reader.login.get(&format!("/v1/friends-overview?bot_id={}", reader.bot)).await.ok()
}

/// Who has access to the Bot of `owner`, as an array.
pub async fn shares(owner: &Person) -> Value {
    owner.login.get(&format!("/v1/bots/{}/grants", owner.bot)).await.ok()["grants"].take()
}

/// The live grants that `reader` holds on this relationship, as an array.
pub async fn held(reader: &Person, relationship: &str) -> Value {
    row(reader, relationship).await["capabilities"]["me_on_peer"].take()
}

/// One of those, or null.
pub async fn holds(reader: &Person, relationship: &str, capability: &str) -> Value {
    find(&held(reader, relationship).await, "capability", capability)
}

/// The names in a list of capabilities or of grants, in alphabetical order.
pub fn names(list: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        list.list().iter().map(|item| item.get("capability").unwrap_or(item).str()).collect();
    names.sort_unstable();
    names
}

/// The newest of some events or records.
#[track_caller]
pub fn last(list: &Value) -> &Value {
    list.list().last().expect("the list is empty")
}

/// All that `reader` can learn of their friendships.
pub async fn seen_by(reader: &Person) -> Value {
    let mut seen = vec![overview(reader).await, shares(reader).await];
    let events = format!("events?bot_id={}", reader.bot);
    for path in
        [&events, "relationships", "remote-bots", "invites", "approvals?status=all", "audit-events"]
    {
        seen.push(reader.login.get(&format!("/v1/{path}")).await.ok());
    }
    seen.into()
}

/// Posts `base` with each of these changes, and expects the refusal beside it.
pub async fn refuses(caller: &Caller, path: &str, base: &Value, cases: &[(Value, u16, &str)]) {
    for (changes, status, code) in cases {
        let answer = caller.post(path, with(base.clone(), changes)).await;
        let came = (answer.status, answer.outcome.as_ref().err().map(|error| error["code"].str()));
        assert_eq!(came, (Some(*status), Some(*code)), "{changes}: {:?}", answer.outcome);
    }
}

/// Terms of a grant that are refused wherever one can be given, with the code.
pub fn bad_grants() -> Vec<(Value, u16, &'static str)> {
    let invalid = [
        json!({ "capability": CHAT, "scope": { "window_days": 3 } }),
        json!({ "capability": FREEBUSY, "scope": "all" }),
        json!({ "capability": FREEBUSY, "scope": { "window_days": 0 } }),
        json!({ "capability": FREEBUSY, "scope": { "window_days": 1.5 } }),
        json!({ "capability": FREEBUSY, "scope": { "hours": "9-5" } }),
        json!({ "capability": CHAT, "expires_in_days": 0 }),
        json!({ "capability": CHAT, "expires_in_days": -1 }),
        json!({ "capability": CHAT, "expires_in_days": "soon" }),
        json!({ "capability": CHAT, "expires_in_days": 3651 }),
    ];
    let named = [
        (json!({ "capability": "mind.read" }), 400, "unknown_capability"),
        (json!({ "capability": "payment.initiate" }), 400, "capability_not_pregrantable"),
    ];
    invalid.into_iter().map(|terms| (terms, 400, "invalid_request")).chain(named).collect()
}
