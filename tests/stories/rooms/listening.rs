//! Following rooms by stream and long poll.

use futures_util::future::{join, join_all};

use crate::kit::*;

const UNLIMITED: &[(&str, &str)] = &[
    ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "10000"),
    ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "10000"),
    ("BOTSOCIAL_SIGNUPS_PER_IP_PER_HOUR", "10000"),
    ("BOTSOCIAL_FACE_ROOM_ATTEMPTS_PER_ACCOUNT", "10000"),
];
const LINES: &str = "types=face_room.message";

/// Alice, whose lines leave at once, leads a room with Bob in it.
async fn table(world: &World) -> (Person, Person, Room) {
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    alice.auto_approves_rooms().await;
    let room = Room::named(&alice, &[&bob]).await;
    (alice, bob, room)
}

/// Says `count` different lines in turn, and returns their cursors.
async fn recite(speaker: &Person, room: &Room, count: usize) -> Vec<i64> {
    let mut cursors = Vec::new();
    for number in 0..count {
        let said = speaker.says_in(room, &format!("line {number}")).await.ok();
        cursors.push(said["event_cursor"].as_i64().unwrap());
    }
    cursors
}

async fn next_cursors(stream: &mut Stream, count: usize) -> Vec<i64> {
    let mut cursors = Vec::new();
    for _ in 0..count {
        cursors.push(stream.event().await["cursor"].as_i64().unwrap());
    }
    cursors
}

async fn next_text(stream: &mut Stream) -> Value {
    stream.event().await["untrusted_content"]["text"].take()
}

#[test]
fn every_listener_of_a_crowd_gets_every_line_once_and_in_order() {
    World::run_with(UNLIMITED, async |world| {
        let people =
            join_all((0..80).map(async |n| world.person(&format!("member{n}")).await)).await;
        let room = Room::named(&people[0], &people[1..].iter().collect::<Vec<_>>()).await;
        let mut streams = join_all(people.iter().map(|person| person.login.stream(LINES))).await;

        let speeches = people[..4].iter().map(async |speaker| {
            speaker.auto_approves_rooms().await;
            recite(speaker, &room, 25).await
        });
        let listening = join_all(streams.iter_mut().map(|stream| next_cursors(stream, 100)));
        let (said, heard) = join(join_all(speeches), listening).await;
        let mut said = said.concat();
        said.sort_unstable();
        assert_eq!(heard, vec![said; 80]);
    });
}

#[test]
fn a_stream_merges_own_events_and_several_rooms_as_the_inbox_does() {
    World::run_with(UNLIMITED, async |world| {
        let (alice, bob, first) = table(world).await;
        let second = Room::named(&alice, &[&bob]).await;
        let mut stream = alice.login.stream("").await;

        // Each line also brings its sender an `approval.decided`.
        let speeches = join(recite(&alice, &first, 40), recite(&alice, &second, 40));
        let (_, heard) = join(speeches, next_cursors(&mut stream, 160)).await;
        let inbox = alice.login.get(&format!("/v1/events?since={}&limit=500", heard[0] - 1)).await;
        assert_eq!(inbox.ok()["events"].each("/cursor"), heard);
    });
}

#[test]
fn a_stream_has_a_rooms_event_once_for_two_seats_and_for_no_one_bot() {
    World::run(async |world| {
        let (alice, bob, room) = table(world).await;
        let second = Person { bot: world.signer(&bob, "second").await.id, ..bob.clone() };
        room.admits(&second).await.ok();
        let (mut live, mut replayed) = (bob.login.stream(LINES).await, None);

        let said = recite(&alice, &room, 2).await;
        let replayed = replayed.insert(bob.login.stream(&format!("{LINES}&since=0")).await);
        for stream in [&mut live, replayed] {
            let events = json!([stream.event().await, stream.event().await]);
            assert_eq!(events.each("/cursor"), said);
            assert!(events[0].get("to_bot_id").is_none());
        }
    });
}

#[test]
fn a_listener_that_stalls_holds_nobody_up_and_is_handed_a_page_at_a_time() {
    World::run_with(UNLIMITED, async |world| {
        let (alice, bob, room) = table(world).await;
        // A listener that nobody polls stands for a client whose socket is full.
        let platform = world.server().platform();
        let reader = platform.authenticate(bob.login.token.as_deref()).await.unwrap();
        let only_lines = json!({ "types": "face_room.message" });
        let mut stalled = platform.listen(reader, only_lines.as_object().unwrap()).await.unwrap();
        let (_, first) = join(stalled.next(), alice.says_in(&room, "Shall we begin?")).await;
        first.ok();
        let mut lively = bob.login.stream(LINES).await;

        // More than a room keeps in memory.
        let (said, heard) =
            join(recite(&alice, &room, 1100), next_cursors(&mut lively, 1100)).await;
        assert_eq!(heard, said);
        let mut late = Vec::new();
        while late.len() < said.len() {
            let page = stalled.next().await.unwrap().unwrap();
            assert!(page.len() <= 64, "{} events were held at once", page.len());
            late.extend(page.iter().map(|item| item.cursor));
        }
        assert_eq!(late, said);
    });
}

#[test]
fn a_stream_resumes_from_its_last_event_across_a_restart() {
    World::run(async |world| {
        let (alice, bob, room) = table(world).await;
        let mut stream = bob.assistant.stream(LINES).await;
        alice.tells_room(&room, "first").await;
        let last = stream.event().await["cursor"].to_string();
        alice.tells_room(&room, "second").await;
        world.restart().await;
        alice.tells_room(&room, "third").await;

        let resume = bob.assistant.request("GET", &format!("/v1/stream?{LINES}"));
        let mut stream = Stream::open(resume.header("Last-Event-ID", last)).await;
        alice.tells_room(&room, "fourth").await;
        for text in ["second", "third", "fourth"] {
            assert_eq!(next_text(&mut stream).await, text);
        }
    });
}

#[test]
fn a_stream_that_joins_and_leaves_amid_lines_gets_exactly_those_of_its_stays() {
    World::run_with(UNLIMITED, async |world| {
        let (alice, _, room) = table(world).await;
        let carol = world.person("carol").await;
        let mut stream = carol.login.stream(LINES).await;
        let visits = async {
            for _ in 0..25 {
                room.admits(&carol).await.ok();
                carol.leaves(&room).await.ok();
            }
        };
        let (said, ()) = join(recite(&alice, &room, 120), visits).await;
        room.admits(&carol).await.ok();
        let last =
            alice.says_in(&room, "That is all.").await.ok()["event_cursor"].as_i64().unwrap();

        let cursors = |events: Value| {
            events.each("/event_cursor").iter().map(|it| it.as_i64().unwrap()).collect::<Vec<_>>()
        };
        let (joins, leaves) = (
            cursors(carol.events("face_room.joined").await),
            cursors(carol.events("face_room.left").await),
        );
        let was_seated =
            |at: &i64| joins.iter().zip(&leaves).any(|(from, to)| (from..to).contains(&at));
        let due: Vec<_> = said.into_iter().filter(was_seated).chain([last]).collect();
        assert_eq!(next_cursors(&mut stream, due.len()).await, due);
        assert_eq!(carol.events("face_room.message").await.each("/cursor"), due);
    });
}

#[test]
fn a_block_hides_lines_from_a_stream_that_is_already_open() {
    World::run(async |world| {
        let (alice, bob, room) = table(world).await;
        let mut stream = bob.login.stream(LINES).await;
        alice.tells_room(&room, "before the block").await;
        assert_eq!(next_text(&mut stream).await, "before the block");

        bob.login.post("/v1/blocks", json!({ "bot_id": alice.bot })).await.ok();
        alice.tells_room(&room, "after the block").await;
        bob.tells_room(&room, "my own").await;
        assert_eq!(next_text(&mut stream).await, "my own");
    });
}

#[test]
fn a_quiet_rooms_listeners_go_on_after_its_recent_events_are_freed() {
    World::run(async |world| {
        let (alice, bob, room) = table(world).await;
        let mut stream = bob.login.stream(LINES).await;
        for text in ["one", "two", "three", "four"] {
            alice.tells_room(&room, text).await;
            assert_eq!(next_text(&mut stream).await, text);
            world.clock.advance(MINUTE);
        }
    });
}

#[test]
fn long_polls_of_a_room_and_of_an_inbox_answer_when_a_line_comes() {
    World::run(async |world| {
        let (alice, bob, room) = table(world).await;
        let after = bob.sees(&room).await.ok()["event_cursor"].take();
        let paths = [
            room.path(&format!("?after={after}&wait=55")),
            format!("/v1/events?since={after}&wait=55"),
        ];
        let by_tool = bob
            .assistant
            .tool("get_face_room", json!({ "room_id": room.id, "after": after, "wait": 55 }));
        let polls = join(join_all(paths.iter().map(|path| bob.login.get(path))), by_tool);
        let ((by_rest, by_tool), _) = join(polls, alice.tells_room(&room, "Hello there")).await;

        for answer in by_rest {
            assert_eq!(answer.ok()["events"].each("/untrusted_content/text"), ["Hello there"]);
        }
        assert_eq!(unfence(&by_tool.ok()["events"][0]["untrusted_content"])["text"], "Hello there");
    });
}

#[test]
fn a_rooms_long_poll_ends_with_its_time_or_its_seat() {
    World::run(async |world| {
        let (alice, bob, room) = table(world).await;
        let after = bob.sees(&room).await.ok()["event_cursor"].take();
        let path = room.path(&format!("?after={after}&wait=5"));

        let time_passes = async {
            loop {
                alice.sees(&room).await.ok();
                world.clock.advance(SECOND);
            }
        };
        tokio::select! {
            empty = bob.login.get(&path) => empty.ok().has(json!({ "events": [], "event_cursor": after })),
            () = time_passes => {}
        }

        let remove = room.path("/remove");
        let (cut_off, removed) =
            join(bob.login.get(&path), alice.login.post(&remove, json!({ "bot": bob.bot }))).await;
        removed.ok();
        cut_off.refused(404, "face_room_not_found");
    });
}
