//! A token for one Bot reaches nothing of its owner's other Bots.

use super::{
    Faults, admitted,
    scene::{OWNED, Side, Stage},
    table::{Attempt, Row, Who},
    trespass,
};
use crate::{guards::Outcome, kit::*};

/// The call of `row`, with the server left to choose the Bot.
fn unaimed(row: &Row, side: &Side<'_>) -> Attempt {
    let mut attempt = row.with(&side.ids);
    let bot = &side.person.bot;
    attempt.input.as_object_mut().unwrap().retain(|_, value| value != bot);
    if let Some((path, _)) = attempt.door.split_once('?').filter(|(_, query)| query.contains(bot)) {
        attempt.door = path.to_owned();
    }
    attempt
}

/// The answers to every read that `who` may make, naming its Bot and naming none.
async fn readings(side: &Side<'_>, who: Who) -> Vec<(Row, Outcome)> {
    let mut answers = Vec::new();
    for (row, who) in admitted(&[who]).filter(|(row, _)| row.only_reads()) {
        for attempt in [row.with(&side.ids), unaimed(&row, side)] {
            let mut answer = attempt.begin(side, who).await;
            if let Ok(Value::Object(fields)) = &mut answer {
                // It is new each time.
                fields.remove("download_url");
            }
            answers.push((row, answer));
        }
    }
    answers
}

#[test]
fn a_siblings_ids_are_refused_and_change_nothing() {
    Stage::run(async |stage| {
        let home = stage.home().await;
        let member = stage.member_of(&home).await;
        let (before, mut faults) = (home.belongings().await, Faults::default());
        trespass(&home, &member, &Who::NARROW, &mut faults).await;
        trespass(&member, &home, &Who::NARROW, &mut faults).await;
        faults.assert_none();
        assert_eq!(home.belongings().await, before);
    });
}

#[test]
fn no_read_shows_anything_of_a_sibling() {
    Stage::run(async |stage| {
        let home = stage.home().await;
        let member = stage.member_of(&home).await;
        let mut faults = Faults::default();
        for (own, sibling) in [(&home, &member), (&member, &home)] {
            let friend = sibling.person.login.get("/v1/friends").await.ok()["friends"].take();
            let friend = friend.list().iter().find(|it| it["my_bot_id"] == sibling.person.bot);
            let mut private =
                vec![("the friend's handle", friend.unwrap()["peer"]["handle"].str())];
            // A member's own handle already tells that of its home.
            let names = OWNED.into_iter().filter(|name| *name != "$handle");
            private.extend(names.map(|name| (name, sibling.ids[name].as_str())));

            for who in Who::NARROW {
                for (row, answer) in readings(own, who).await {
                    let answer = answer.unwrap_or_else(|error| error).to_string();
                    for (name, _) in private.iter().filter(|(_, id)| answer.contains(id)) {
                        faults.add(&row, who, &format!("shows {name} of a sibling"));
                    }
                }
            }
        }
        faults.assert_none();
    });
}

#[test]
fn a_call_that_names_no_bot_never_falls_on_the_oldest_sibling() {
    Stage::run(async |stage| {
        for who in Who::NARROW {
            let home = stage.home().await;
            let member = stage.member_of(&home).await;
            let seen = async || {
                let answers = readings(&home, Who::OneBotHost).await;
                answers.into_iter().map(|(_, answer)| answer).collect::<Vec<_>>()
            };
            // The first look is itself recorded, as the token's first use.
            seen().await;
            let before = seen().await;
            let is_own_write = |row: &Row| !row.only_reads() && !row.admits(Who::Nobody);
            for (row, who) in admitted(&[who]).filter(|(row, _)| is_own_write(row)) {
                // Some succeed, and some find that an earlier row has ended what they name.
                let _ = unaimed(&row, &member).carry_out(&member, who).await;
            }
            assert_eq!(seen().await, before, "{who:?}");
        }
    });
}

#[test]
fn a_stream_carries_no_event_of_a_sibling() {
    Stage::run(async |stage| {
        let home = stage.home().await;
        let member = stage.member_of(&home).await;
        for who in Who::NARROW.into_iter().filter(|who| *who != Who::OAuth) {
            let mut stream = member.holder(who).stream("since=0").await;
            for side in [&home, &member] {
                let newcomer = stage.home_with(&[], "").await.person;
                newcomer.joins(&side.person.invite().await).await;
            }
            let queue = member.holder(Who::Bot).get("/v1/events").await.ok();
            for event in queue["events"].list() {
                let streamed = stream.event().await;
                assert_eq!(streamed["cursor"], event["cursor"]);
                // A room's event is for all who sit there, and names no Bot.
                assert!(
                    streamed["to_bot_id"] == member.person.bot
                        || streamed["room_id"] == member.ids["$room"],
                    "{streamed:#}"
                );
            }
        }
    });
}

#[test]
fn a_one_bot_token_neither_sees_nor_revokes_a_token_for_the_whole_account() {
    Stage::run(async |stage| {
        let home = stage.home_with(&[Who::OneBotHost], "").await;
        let narrow = home.holder(Who::OneBotHost);
        let wide = home.person.assistant.tool("list_connector_tokens", json!({})).await.ok();
        let listed = narrow.tool("list_connector_tokens", json!({})).await.ok();
        assert_eq!(listed["tokens"].each("/token_id"), [listed["current_token_id"].clone()]);
        let revoke = json!({ "token_id": wide["current_token_id"] });
        narrow.tool("revoke_connector_token", revoke).await.refused(404, "token_not_found");
    });
}

#[test]
fn a_one_bot_token_picks_the_lead_only_while_no_sibling_is_seated() {
    Stage::run(async |stage| {
        let home = stage.home_with(&Who::ALL, "$room $member").await;
        let room = Room { id: home.ids["$room"].clone(), ticket: home.ids["$ticket"].clone() };
        let sibling = Person { bot: home.ids["$member"].clone(), ..home.person.clone() };
        let pick = async |who, bot: Value| {
            home.holder(who).post(&room.path("/lead"), json!({ "bot": bot })).await
        };
        let narrow = [Who::OneBotHost, Who::OneBotConnector];
        let picks = [json!(home.person.bot), json!(home.ids["$mate"]), Value::Null];

        room.admits(&sibling).await.ok();
        pick(Who::Connector, json!(sibling.bot)).await.ok();
        let before = home.belongings().await;
        for who in narrow {
            for bot in &picks {
                pick(who, bot.clone()).await.refused(403, "forbidden");
            }
        }
        assert_eq!(home.belongings().await, before);

        sibling.login.post(&room.path("/leave"), json!({ "bot_id": sibling.bot })).await.ok();
        for who in narrow {
            for bot in &picks {
                let view = pick(who, bot.clone()).await.ok();
                assert_eq!(view["lead_bot_handle"].is_null(), bot.is_null());
            }
        }
    });
}
