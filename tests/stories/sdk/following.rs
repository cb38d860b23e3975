//! A stream has no gap and no repeat, and holds only lines that the server countersigned.

use botsocial::client::{Client, Code, Error, Events, Follow, Happening, Key, api};

use super::{
    EAGER, Member,
    relay::{Fault, Relay},
};
use crate::kit::*;

fn lines() -> Follow {
    let types = ["message.received", "face_room.message"].map(str::to_owned).into();
    Follow { types, ..Follow::default() }
}

fn client(world: &World, url: &str, person: &Person) -> Client {
    let server = Client::new(url).unwrap().with_clock(world.clock.clock()).with_patience(EAGER);
    server.with_token(person.login.token.clone().unwrap().into())
}

async fn next_text(events: &mut Events) -> String {
    match events.next().await.unwrap().happening {
        Happening::Line(line) => line.untrusted_content.text,
        Happening::RoomLine(line) => line.untrusted_content.text,
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_was_said_while_the_connection_was_down_comes_once() {
    World::run(async |world| {
        let (relay, (alice, bob, _)) = (Relay::to(world).await, world.friends().await);
        let room = Room::named(&alice, &[&bob]).await;
        alice.tells(&bob, "Before anyone listened").await;
        let mut events = client(world, &relay.url, &bob).follow(lines()).await.unwrap();

        for (nth, text) in ["Tennis on Saturday?", "Or chess on Sunday?"].into_iter().enumerate() {
            relay.cut();
            relay.will(vec![Fault::LoseRequest; 10 * nth]);
            alice.tells(&bob, text).await;
            alice.tells_room(&room, &format!("To all: {text}")).await;
            assert_eq!(next_text(&mut events).await, text);
            assert_eq!(next_text(&mut events).await, format!("To all: {text}"));
        }

        let since = events.cursor();
        alice.tells(&bob, "After a restart").await;
        let mut events =
            client(world, &relay.url, &bob).follow(Follow { since, ..lines() }).await.unwrap();
        assert_eq!(next_text(&mut events).await, "After a restart");
        bob.login.post("/v1/auth/logout", json!({})).await.ok();
        assert!(events.next().await.unwrap_err().is(Code::Unauthorized));
    });
}

#[test]
fn an_altered_line_is_reported_and_passed_over() {
    World::run(async |world| {
        let (relay, (alice, bob, _)) = (Relay::to(world).await, world.friends().await);
        let (room, reader) = (Room::named(&alice, &[&bob]).await, client(world, &relay.url, &bob));
        let platform_key =
            Some(reader.call(&api::DescribePlatform {}).await.unwrap().platform_key.public_key);
        relay.will([Fault::Alter("Saturday", "Thursday")]);
        let mut events = reader.follow(Follow { platform_key, ..lines() }).await.unwrap();
        let platform_key = Some(Key::generate("other").offer().value);
        let mut doubter = reader.follow(Follow { platform_key, ..lines() }).await.unwrap();

        alice.tells(&bob, "Tennis on Saturday?").await;
        alice.tells_room(&room, "Chess on Saturday?").await;
        alice.tells(&bob, "Or never").await;
        for outcome in [events.next().await, events.next().await, doubter.next().await] {
            assert!(matches!(outcome, Err(Error::Forged(_))), "{outcome:?}");
        }
        assert_eq!(next_text(&mut events).await, "Or never");
    });
}

#[test]
fn a_bot_is_told_when_its_cursor_is_older_than_its_events() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let alice = Member::join(world, world.server().url(), "alice").await;
        alice.chat_with(&bob).await;
        world.clock.advance(32 * DAY);
        assert!(
            eventually(async || alice.bot.call(&api::ListEvents::default()).await.unwrap().gap)
                .await
        );

        let from_start = Follow { since: Some(0), bot_id: Some(alice.bot_id), ..Follow::default() };
        let outcome = alice.bot.follow(from_start).await.unwrap().next().await;
        assert!(matches!(outcome, Err(Error::Gap)), "{outcome:?}");
    });
}

#[test]
fn a_line_with_a_file_verifies_although_a_model_gets_its_name_apart() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let reader = client(world, world.server().url(), &bob).for_model();
        let mut events = reader.follow(lines()).await.unwrap();
        let file = json!({ "name": "notes.txt", "content_base64": "aGVsbG8=" });
        let file = alice.assistant.tool("upload_attachment", file).await.ok()["attachment"].take();
        let line = json!({ "from_bot_id": alice.bot, "to": bob.bot, "text": "Here", "attachments": [file] });
        alice
            .decides(&alice.assistant.tool("send_as_member", line).await.ok(), "approved")
            .await
            .ok();

        let key = reader.call(&api::DescribePlatform {}).await.unwrap().platform_key.public_key;
        let polled =
            reader.call(&api::ListEvents::default()).await.unwrap().into_inner().events.pop();
        for event in [polled.unwrap(), events.next().await.unwrap()] {
            event.fields["attachments"]
                .has(json!([{ "name": null, "untrusted_content": { "name": "notes.txt" } }]));
            event.verify(&key).unwrap();
        }
    });
}
