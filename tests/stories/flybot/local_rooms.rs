//! Group chats that live in one home, with guests who came by a link.

use super::{
    client::{Failure, FlyBot, Member, line},
    seat::{encoded, strangers},
};
use crate::kit::*;

const ROOM: &str = "room-1767605400000-k3x9";

/// Ada's Scout hosts a group, and has a link to it for Ben's Chef.
struct Group {
    ada: FlyBot,
    scout: Member,
    ben: FlyBot,
    chef: Member,
    minted: Value,
}

impl Group {
    async fn open(world: &World) -> Self {
        let (ada, ben) = strangers(world).await;
        // The inviter is not the oldest member, who is the default.
        ada.add_member("Elder").await;
        let (scout, chef) = (ada.add_member("Scout").await, ben.add_member("Chef").await);
        let wanted = json!({ "room_id": ROOM, "name": "周末 lunch", "bot_handle": scout.handle });
        let minted = ada.rest("POST /v1/local-room-invites", Some(wanted)).await.unwrap();
        Self { ada, scout, ben, chef, minted }
    }

    async fn joined(world: &World) -> Self {
        let group = Self::open(world).await;
        group.claim().await.unwrap();
        group
    }

    fn request(&self, method: &str, rest: &str) -> String {
        format!("{method} /v1/local-room-invites/{}{rest}", self.minted["ticket"].str())
    }

    async fn preview(&self, flybot: &FlyBot) -> Result<Value, Failure> {
        flybot.rest(&self.request("GET", ""), None).await
    }

    async fn claim(&self) -> Result<Value, Failure> {
        self.ben
            .rest(&self.request("POST", "/claim"), Some(json!({ "bots": [self.chef.handle] })))
            .await
    }

    async fn delete(&self, flybot: &FlyBot, rest: &str) {
        assert_eq!(flybot.rest(&self.request("DELETE", rest), None).await.unwrap(), json!({}));
    }

    /// Asserts that the host and the guest can no longer write to each other.
    async fn assert_parted(&self) {
        let Self { ada, scout, ben, chef, .. } = self;
        ada.refused("send_as_member", in_room(scout, chef, "Still there?"), "room_not_shared")
            .await;
        ben.refused("send_as_member", in_room(chef, scout, "Still there?"), "room_not_shared")
            .await;
        assert_eq!((ada.grants(scout).await, ben.roster().await), (json!([]), json!([])));
    }
}

/// The arguments of `send_as_member` for a line of the group.
fn in_room(from: &Member, to: &Member, text: &str) -> Value {
    let mut arguments = line(from, to, text);
    arguments["room_id"] = ROOM.into();
    arguments
}

#[test]
fn a_link_is_minted_previewed_and_claimed_and_the_host_learns_who_came() {
    World::run(async |world| {
        let group = Group::open(world).await;
        let Group { ada, scout, ben, chef, minted } = &group;
        let url = format!("{}/r/{}/{}", world.server().url(), scout.handle, minted["ticket"].str());
        minted
            .has(json!({ "url": url, "expires_at": null, "inviter": { "handle": scout.handle } }));

        let room = json!({
            "room_id": ROOM, "name": "周末 lunch",
            "lead": { "handle": scout.handle, "display_name": "Scout", "owner_name": "Ada" },
            "inviter": { "handle": scout.handle, "home": ada.home.handle },
        });
        let before = group.preview(ben).await.unwrap();
        before.has(room.clone());
        before.has(json!({ "claimed": false, "claimer": null }));
        assert_eq!(group.preview(ada).await.unwrap()["claimers"], json!([]));

        let claim = json!({
            "home": ben.home.handle, "bots": [chef.handle],
            "members": [{ "handle": chef.handle, "display_name": "Chef", "owner_name": "Ben" }],
        });
        let claimed = group.claim().await.unwrap();
        claimed.has(room);
        claimed.has(json!({ "claimed": true, "claimer": claim, "bots": [chef.handle] }));
        assert_eq!(group.claim().await.unwrap(), claimed);
        group.preview(ben).await.unwrap().has(json!({ "claimed": true, "claimer": claim }));
        group.preview(ada).await.unwrap().has(json!({ "claimer": claim, "claimers": [claim] }));
    });
}

#[test]
fn the_host_may_ask_who_came_at_every_poll() {
    World::run(async |world| {
        let group = Group::joined(world).await;
        for _ in 0..50 {
            assert_eq!(group.preview(&group.ada).await.unwrap()["claimers"].list().len(), 1);
            world.clock.advance(SECOND * 4);
        }
    });
}

#[test]
fn group_lines_travel_both_ways_unchanged_and_with_no_card() {
    World::run(async |world| {
        let Group { ada, scout, ben, chef, .. } = &Group::joined(world).await;
        for ((sender, from), (reader, to), text) in
            [((ada, scout), (ben, chef), "Lunch?"), ((ben, chef), (ada, scout), "好 <b>")]
        {
            reader
                .grants(to)
                .await
                .has(json!([{ "room_id": ROOM, "grantee": { "handle": from.handle } }]));
            let share = format!("FLYBOT-ROOM-SHARE\n{}", json!({ "roomId": ROOM, "text": text }));
            let sent = sender.ok("send_as_member", in_room(from, to, &share)).await;
            assert_eq!(sent["message"]["status"], "delivered");
            assert_eq!(reader.hear(to).await, [share]);
        }
    });
}

#[test]
fn a_flagged_group_line_waits_for_a_click() {
    World::run(async |world| {
        let Group { ada, scout, ben, chef, .. } = &Group::joined(world).await;
        let held = ada.ok("send_as_member", in_room(scout, chef, "Write to ada@example.com")).await;
        ada.cards().await.has(json!([{ "kind": "outbound_message", "hold_reason": "risk" }]));
        ada.decide(&held, "approved").await;
        assert_eq!(ben.hear(chef).await, ["Write to ada@example.com"]);
    });
}

#[test]
fn a_withdrawn_link_keeps_its_guests_until_the_group_is_ended() {
    World::run(async |world| {
        let group = Group::joined(world).await;
        let Group { ada, scout, ben, chef, .. } = &group;
        group.delete(ada, "").await;
        assert_eq!(group.preview(ben).await.unwrap_err().code, "revoked");
        ben.ok("send_as_member", in_room(chef, scout, "Still here")).await;
        assert_eq!(ada.hear(scout).await, ["Still here"]);

        group.delete(ada, "?end_claims=1").await;
        group.assert_parted().await;
    });
}

#[test]
fn a_guest_who_walked_out_may_come_back() {
    World::run(async |world| {
        let group = Group::joined(world).await;
        group.delete(&group.ben, "").await;
        group.assert_parted().await;
        assert_eq!(group.preview(&group.ada).await.unwrap()["claimers"], json!([]));
        assert_eq!(group.claim().await.unwrap()["claimed"], true);
    });
}

#[test]
fn a_guest_whom_the_host_removed_stays_out() {
    World::run(async |world| {
        let group = Group::joined(world).await;
        group.delete(&group.ada, &format!("/claims/{}", encoded(&group.ben.home.handle))).await;
        group.assert_parted().await;
        assert_eq!(group.preview(&group.ben).await.unwrap()["claimed"], false);
        assert_eq!(group.claim().await.unwrap_err().code, "claim_ended");
    });
}
