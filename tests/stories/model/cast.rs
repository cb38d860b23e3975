//! The owners, doing each step through the real doors. After a 500 they try again, as a client would.

use std::collections::BTreeMap;

use botsocial_actors::{Measure, Obeyed, Order, Selection};

use super::{
    OWNERS,
    promises::{Allowance, Card, FIRST_GRANT, Line, News, Owner, Sent, To, Withdrawal},
    steps::LEAD,
};
use crate::kit::*;

/// The actions of the withdrawals, as the log names them.
const WITHDRAWALS: [&str; 9] = [
    "relationship.revoked",
    "grant.revoked",
    "relationship.paused",
    "relationship.settings_updated",
    "owner.settings_updated",
    "face_room.left",
    "bot.emergency_stop",
    "owner.suspended",
    "connector_token.revoked",
];

pub struct Cast {
    people: Vec<Person>,
    tails: Vec<Tail>,
    room: Room,
    /// The route of each friendship, under both orders of its owners.
    friendships: BTreeMap<(Owner, Owner), String>,
    /// The route of the grant that the first gave the second.
    grants: BTreeMap<(Owner, Owner), String>,
}

async fn settled(call: impl AsyncFn() -> Answer) -> Result<Value, Value> {
    match call().await.outcome {
        Err(failure) if failure["code"] == "internal_error" => call().await.outcome,
        outcome => outcome,
    }
}

fn fate(answer: Result<Value, Value>) -> Sent {
    let line = match answer {
        Ok(body) => body.get("message").unwrap_or(&body).clone(),
        Err(refusal) => return Sent::Refused(refusal.to_string()),
    };
    match line["status"].str() {
        "delivered" => Sent::Delivered(line["message_id"].str().to_owned()),
        "pending_approval" => Sent::Held(line["approval_id"].str().to_owned()),
        other => Sent::Refused(other.to_owned()),
    }
}

async fn order(world: &World, order: Order) -> Obeyed {
    let platform = world.server().platform();
    match platform.obey(order.clone()).await {
        Ok(obeyed) => obeyed,
        Err(_) => platform.obey(order).await.unwrap(),
    }
}

impl Cast {
    pub async fn gather(world: &World) -> Self {
        let mut people = Vec::new();
        for owner in 0..OWNERS {
            people.push(world.flybot(&format!("owner{owner}")).await);
        }
        let room = Room::named(&people[LEAD], &people[1..].iter().collect::<Vec<_>>()).await;
        let (friendships, grants) = Default::default();
        Self { tails: people.iter().map(Tail::of).collect(), people, room, friendships, grants }
    }

    /// A call of `owner`, signed in, that must succeed.
    async fn rest(&self, owner: Owner, method: &str, path: &str, body: Value) -> Value {
        let call = async || self.people[owner].login.rest(method, path, body.clone()).await;
        settled(call).await.unwrap_or_else(|refusal| panic!("{method} {path}: {refusal}"))
    }

    pub async fn say(&self, Line { from, to, text, .. }: &Line) -> Sent {
        let Person { assistant, bot, .. } = &self.people[*from];
        let mut line = json!({ "text": text, "idempotency_key": text.replace(' ', "-") });
        let tool = if let To::Friend(friend) = to {
            (line["from_bot_id"], line["to"]) = (json!(bot), json!(self.people[*friend].bot));
            "send_as_member"
        } else {
            (line["bot_id"], line["room_id"]) = (json!(bot), json!(self.room.id));
            "send_face_room_message"
        };
        fate(settled(async || assistant.tool(tool, line.clone()).await).await)
    }

    pub async fn decide(&self, card: &Card, approves: bool) -> Sent {
        let decision = if approves { "approved" } else { "rejected" };
        let decision = json!({ "decision": decision, "idempotency_key": card.id });
        let (login, path) =
            (&self.people[card.line.from].login, format!("/v1/approvals/{}/decision", card.id));
        fate(settled(async || login.post(&path, decision.clone()).await).await)
    }

    async fn auto_approve(&self, owner: Owner, to: To, is_on: bool) -> Value {
        let To::Friend(friend) = to else {
            return self
                .rest(owner, "PATCH", "/v1/me", json!({ "auto_approve_face_rooms": is_on }))
                .await;
        };
        let path = format!("{}/settings", self.friendships[&(owner, friend)]);
        self.rest(owner, "PUT", &path, json!({ "auto_approve_chat": is_on })).await
    }

    async fn take(&self, world: &World, owner: Owner, measure: Measure) {
        let which = Selection { accounts: vec![format!("owner{owner}")], ..Selection::default() };
        order(world, Order::Accounts { which, measure: Some(measure) }).await;
    }

    pub async fn withdraw(&self, world: &World, withdrawal: Withdrawal) {
        let (owner, method, path) = match withdrawal {
            Withdrawal::Unfriend(a, b) => (a, "DELETE", self.friendships[&(a, b)].clone()),
            Withdrawal::RevokeGrant(a, b) => (a, "DELETE", self.grants[&(a, b)].clone()),
            Withdrawal::Pause(a, b) => (a, "POST", format!("{}/pause", self.friendships[&(a, b)])),
            Withdrawal::Leave(owner) => (owner, "POST", self.room.path("/leave")),
            Withdrawal::Stop(owner) => (owner, "POST", "/v1/emergency-stop".to_owned()),
            Withdrawal::EndAutoApprove(owner, to) => {
                return drop(self.auto_approve(owner, to, false).await);
            }
            Withdrawal::Suspend(owner) => return self.take(world, owner, Measure::Suspend).await,
        };
        self.rest(owner, method, &path, json!({ "bot_id": self.people[owner].bot })).await;
    }

    pub async fn allow(&mut self, world: &World, allowance: Allowance) {
        match allowance {
            Allowance::Befriend(owner, friend) => self.befriend(owner, friend).await,
            Allowance::Grant(owner, friend, days) => self.grant(owner, friend, days).await,
            Allowance::Unpause(owner, friend) => {
                let path = format!("{}/resume", self.friendships[&(owner, friend)]);
                self.rest(owner, "POST", &path, json!({})).await;
            }
            Allowance::AutoApprove(owner, to) => drop(self.auto_approve(owner, to, true).await),
            Allowance::Join(owner) => {
                let minted = self.rest(LEAD, "POST", &self.room.path("/invites"), json!({})).await;
                let join = json!({ "ticket": minted["ticket"], "bots": [self.people[owner].bot] });
                self.rest(owner, "POST", "/v1/face-rooms/join-invite", join).await;
            }
            Allowance::Resume(owner) => {
                let path = format!("/v1/bots/{}/resume", self.people[owner].bot);
                self.rest(owner, "POST", &path, json!({})).await;
            }
            Allowance::Reinstate(owner) => self.take(world, owner, Measure::Reinstate).await,
        }
    }

    async fn befriend(&mut self, owner: Owner, friend: Owner) {
        let invite = json!({ "bot_id": self.people[friend].bot });
        let invite = self.rest(friend, "POST", "/v1/invites", invite).await;
        let path = format!("/v1/invites/{}/join", invite["code"].str());
        let joined =
            self.rest(owner, "POST", &path, json!({ "from_bot_id": self.people[owner].bot })).await;
        for (a, b) in [(owner, friend), (friend, owner)] {
            self.friendships
                .insert((a, b), format!("/v1/relationships/{}", joined["relationship_id"].str()));
            self.grant(a, b, FIRST_GRANT).await;
        }
    }

    async fn grant(&mut self, owner: Owner, friend: Owner, days: u32) {
        let path = format!("{}/grants", self.friendships[&(owner, friend)]);
        let terms = json!({ "capability": "chat.public", "expires_in_days": days });
        let given = self.rest(owner, "POST", &path, terms).await;
        self.grants.insert((owner, friend), format!("/v1/grants/{}", given["grant_id"].str()));
    }

    /// The operator reissues their connector's token, and the old one must be dead at once.
    pub async fn replace_token(&mut self, world: &World, owner: Owner) {
        let reissue = Order::ReissueToken { account: format!("owner{owner}"), token: None };
        let new = world.anyone.holding(&json!(order(world, reissue).await)["token"]);
        let old = std::mem::replace(&mut self.people[owner].assistant, new);
        old.get("/v1/face-rooms").await.refused(401, "unauthorized");
    }

    pub async fn news(&mut self, owner: Owner) -> News {
        let (tail, id) = (&mut self.tails[owner], &self.people[owner].owner_id);
        let lines = Value::from(tail.lines().await).each("/untrusted_content/text");
        let told = |record: &Value| {
            let (action, actor) = (record["action"].str(), record["actor"].str());
            // The end of a friendship or a seat revokes grants too, and gives that as the reason.
            let is_own =
                (actor.contains(id) || actor == "operator") && record["data"]["reason"].is_null();
            match action {
                "message.delivered" | "face_room.message_delivered" => {
                    Some(record["subject"].str().to_owned())
                }
                _ => (is_own && WITHDRAWALS.contains(&action)).then(|| action.to_owned()),
            }
        };
        News {
            lines: lines.iter().map(|text| text.str().to_owned()).collect(),
            records: tail.records().await.iter().filter_map(told).collect(),
        }
    }
}
