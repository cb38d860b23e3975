//! A seat shows the lines that were said while it lasted, and no others.

use std::slice;

use super::sweep::{Findings, Onlooker, sweep};
use crate::kit::*;

/// Alice's room, in which she has already said `canary-before`.
struct Talk<'w> {
    world: &'w World,
    alice: Person,
    room: Room,
}

impl<'w> Talk<'w> {
    async fn begin(world: &'w World, present: &[&Person]) -> Self {
        let alice = world.person("alice").await;
        let talk = Self { world, room: Room::named(&alice, present).await, alice };
        talk.say("before").await;
        talk
    }

    async fn say(&self, mark: &str) {
        self.alice.tells_room(&self.room, &format!("canary-{mark}")).await;
    }

    async fn lead(&self, action: &str, body: Value) {
        self.alice.login.post(&self.room.path(action), body).await.ok();
    }

    /// Asserts that `onlooker` finds just these marks.
    async fn shows(&self, onlooker: &Onlooker, marks: &[&str]) -> Findings {
        let findings = sweep(self.world, &self.alice, slice::from_ref(onlooker)).await;
        assert!(findings.keys().eq(marks), "{findings:#?}");
        findings
    }

    /// Goes on without `onlooker`, who then finds just these marks, and no more once it has closed.
    async fn goes_on_without(&self, onlooker: &Onlooker, marks: &[&str]) -> Findings {
        self.say("after").await;
        self.lead("/note", json!({ "note": "canary-later-note" })).await;
        let findings = self.shows(onlooker, marks).await;
        self.lead("/close", json!({})).await;
        self.shows(onlooker, marks).await;
        findings
    }

    /// `bringer` brings the Bot of a new friend, which it returns with the friendship's id.
    async fn admit_guest_of(&self, bringer: &Person) -> (Person, String) {
        let guest = self.world.person("guest").await;
        let friendship = bringer.joins(&guest.invite().await).await;
        self.room.admits(&Person { bot: guest.bot.clone(), ..bringer.clone() }).await.ok();
        (guest, friendship)
    }
}

/// Bob comes in late, and `ending` takes his seat.
fn only_the_stay_is_found(ending: impl AsyncFnOnce(&Talk<'_>, &Person)) {
    World::run(async |world| {
        let (talk, bob) = (Talk::begin(world, &[]).await, Onlooker::new(world, "bob").await);
        talk.room.admits(&bob.person).await.ok();
        talk.say("during").await;
        ending(&talk, &bob.person).await;
        let findings = talk.goes_on_without(&bob, &["during"]).await;
        assert!(findings["during"].contains("live stream"));
    });
}

/// Bob, who has no seat, brings a guest in late, and `ending` takes its seat.
fn a_bringer_reads_only_while_the_guest_sits(ending: impl AsyncFnOnce(&Talk<'_>, &Person, &str)) {
    World::run(async |world| {
        let (talk, bob) = (Talk::begin(world, &[]).await, Onlooker::new(world, "bob").await);
        let (guest, friendship) = talk.admit_guest_of(&bob.person).await;
        talk.say("during").await;
        let findings = talk.shows(&bob, &["during"]).await;
        let is_narrow = |place: &String| place.starts_with("Bot") || place.starts_with("one-Bot");
        assert!(!findings["during"].iter().any(is_narrow), "{findings:#?}");
        ending(&talk, &guest, &friendship).await;
        talk.goes_on_without(&bob, &[]).await;
    });
}

#[test]
fn a_bot_that_left_finds_only_its_stay() {
    only_the_stay_is_found(async |talk, bob| {
        bob.leaves(&talk.room).await.ok();
    });
}

#[test]
fn a_bot_that_was_removed_finds_only_its_stay() {
    only_the_stay_is_found(async |talk, bob| talk.lead("/remove", json!({ "bot": bob.bot })).await);
}

#[test]
fn a_bot_that_was_banned_finds_only_its_stay() {
    only_the_stay_is_found(async |talk, bob| {
        talk.lead("/remove", json!({ "bot": bob.bot, "ban": true })).await;
    });
}

#[test]
fn coming_back_shows_nothing_of_the_time_away() {
    World::run(async |world| {
        let (talk, bob) = (Talk::begin(world, &[]).await, Onlooker::new(world, "bob").await);
        talk.room.admits(&bob.person).await.ok();
        talk.say("during").await;
        bob.person.leaves(&talk.room).await.ok();
        talk.say("away").await;
        let view = talk.room.admits(&bob.person).await.ok();
        assert_eq!(view["events"].each("/type"), ["member.joined"]);
        talk.say("back").await;
        talk.shows(&bob, &["back", "during"]).await;
    });
}

#[test]
fn the_tokens_of_one_bot_find_only_its_stay_though_a_sibling_hears_all() {
    World::run(async |world| {
        let home = world.flybot("bob").await;
        let path = format!("/v1/homes/{}/members", home.bot);
        let member = home.login.post(&path, json!({ "name": "scout" })).await.ok();
        let member = Person { bot: member["bot_id"].str().to_owned(), ..home.clone() };
        let (talk, scout) = (Talk::begin(world, &[&home]).await, Onlooker::narrow(member).await);

        talk.room.admits(&scout.person).await.ok();
        talk.say("during").await;
        talk.shows(&scout, &["during"]).await;
        let leave = json!({ "bot_id": scout.person.bot });
        home.login.post(&talk.room.path("/leave"), leave).await.ok();
        talk.goes_on_without(&scout, &["during"]).await;
        assert_eq!(home.heard_in_rooms().await, ["canary-before", "canary-during", "canary-after"]);
    });
}

#[test]
fn a_bringer_finds_nothing_once_the_guest_has_left() {
    a_bringer_reads_only_while_the_guest_sits(async |talk, guest, _| {
        guest.leaves(&talk.room).await.ok();
    });
}

#[test]
fn a_bringer_finds_nothing_once_the_guest_is_removed() {
    a_bringer_reads_only_while_the_guest_sits(async |talk, guest, _| {
        talk.lead("/remove", json!({ "bot": guest.bot })).await;
    });
}

#[test]
fn a_bringer_finds_nothing_once_the_friendship_has_ended() {
    a_bringer_reads_only_while_the_guest_sits(async |_, guest, friendship| {
        guest.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
    });
}

#[test]
fn a_bringer_who_was_removed_cannot_listen_on_through_a_guest() {
    only_the_stay_is_found(async |talk, bob| {
        let (guest, _) = talk.admit_guest_of(bob).await;
        talk.lead("/remove", json!({ "bot": bob.bot })).await;
        guest.sees(&talk.room).await.ok();
    });
}

#[test]
fn naming_a_guest_who_is_already_seated_shows_nothing_of_its_stay() {
    World::run(async |world| {
        let (alice, guest) = (world.person("alice").await, world.person("guest").await);
        let bob = Onlooker::new(world, "bob").await;
        let talk = Talk { world, room: Room::by_code("246810", &[&alice, &guest]).await, alice };
        talk.say("before").await;
        bob.person.joins(&guest.invite().await).await;

        let join = json!({ "code": "246810", "bots": [guest.bot] });
        let view = bob.person.login.post("/v1/face-rooms/join", join).await.ok();
        assert_eq!(view["events"], json!([]));
        talk.goes_on_without(&bob, &[]).await;
    });
}
