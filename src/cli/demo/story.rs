//! The steps of the story, each checked and then told.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use botsocial_actors::{Clock, EnvelopeType, Timestamp};
use reqwest::Method;
use serde_json::{Value, json};

use super::{person::Person, receiver::Receiver, text};
use crate::client::{Client, ClientError};

const FREE_BUSY: &str = "calendar.freebusy.read";

fn tell(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

struct Story {
    alice: Person,
    bob: Person,
    /// The start of next week.
    monday: Timestamp,
}

pub async fn play(server: &Client, receiver: &mut Receiver) -> Result<()> {
    let story = Story {
        alice: Person::sign_up(server, "Alice", None).await?,
        bob: Person::sign_up(server, "Bob", Some(&receiver.url)).await?,
        monday: Clock::system().now().start_of_week() + Duration::from_hours(7 * 24),
    };
    tell("Alice and Bob sign up. Each registers a Bot that keeps its own key.")?;
    story.fill_calendars().await?;
    story.make_friends().await?;
    let chat = story.open_chat().await?;
    let path = format!("/v1/conversations/{chat}");
    let slot = story.agree_on_a_time(&chat, &path).await?;
    story.book(&path, &slot).await?;
    story.check_audit_log(&chat).await?;
    story.check_pushes(receiver).await
}

impl Story {
    /// These hours of the `day` after Monday.
    fn hours(&self, day: u64, from: u64, to: u64) -> Value {
        let at = |hour| self.monday + Duration::from_hours(day * 24 + hour);
        json!({ "start": at(from), "end": at(to) })
    }

    async fn fill_calendars(&self) -> Result<()> {
        let Self { alice, bob, .. } = self;
        for (person, day, from, to) in
            [(alice, 0, 9, 18), (alice, 1, 14, 16), (bob, 1, 9, 14), (bob, 1, 16, 18)]
        {
            person.login.post("/v1/calendar/entries", &self.hours(day, from, to)).await?;
        }
        tell("Between them, their calendars fill next Monday and Tuesday.\n")
    }

    async fn make_friends(&self) -> Result<()> {
        let Self { alice, bob, .. } = self;
        let capabilities = ["chat.public", FREE_BUSY];
        let request = json!({
            "target_handle": bob.handle,
            "requested_capabilities": capabilities,
            "offered_capabilities": capabilities,
        });
        let asked =
            alice.signs(EnvelopeType::RelationshipRequest, "/v1/relationships", request).await?;
        tell(&format!("Alice approves: {}", alice.approves().await?))?;

        let path = format!("/v1/relationships/{}/consent", text(&asked, "/relationship_id")?);
        let scope = json!({ "window_days": 14, "hours": "09:00-18:00" });
        let grant = json!({ "capability": FREE_BUSY, "scope": scope, "expires_in_days": 90 });
        let consent = json!({ "decision": "accept", "grant_capabilities": [grant] });
        let by_bot = bob.bot.post(&path, &consent).await;
        ensure!(
            matches!(by_bot, Err(ClientError::Refused(error)) if error["code"] == "owner_only"),
            "a Bot could consent for its owner"
        );
        bob.login.post(&path, &consent).await?;
        tell("Bob's Bot may not accept. Bob does, and shares when he is busy in office hours.\n")
    }

    async fn open_chat(&self) -> Result<String> {
        let window = self.hours(0, 0, 5 * 24);
        let intent = json!({
            "type": "schedule_meeting",
            "summary": "Half an hour to plan the pilot",
            "params": { "duration_minutes": 30, "window": window, "timezone": "UTC", "modality": "video" },
        });
        let chat = json!({ "peer_bot_id": self.bob.bot_id, "intent": intent });
        let chat = self.alice.signs(EnvelopeType::ConversationCreate, "/v1/conversations", chat);
        Ok(text(&chat.await?, "/conversation_id")?.to_owned())
    }

    async fn agree_on_a_time(&self, chat: &str, path: &str) -> Result<Value> {
        let Self { alice, bob, .. } = self;
        let free = async |person: &Person, subjects: Value| {
            let query = json!({ "conversation_id": chat, "subjects": subjects });
            person.signs(EnvelopeType::FreeBusyQuery, "/v1/calendar/freebusy", query).await
        };
        let lines = format!("{path}/messages");

        let both = free(alice, json!(["self", bob.bot_id])).await?;
        let slots = [0, 2, 4].map(|nth| &both["common_free_suggestions"][nth]);
        let first: Timestamp = serde_json::from_value(slots[0]["start"].clone())?;
        ensure!(json!(first) == self.hours(2, 9, 10)["start"], "a busy time was suggested");
        tell(&format!("Alice's Bot finds that both are free from {}.", first.format("%A %H:%M")))?;
        let proposal = json!({
            "text": "Would one of these three times suit Bob?",
            "structured": { "schema": "meeting.proposal/1", "duration_minutes": 30, "slots": slots },
        });
        alice.signs(EnvelopeType::MessageDraft, &lines, proposal).await?;
        ensure!(bob.latest("message.received").await?.is_none(), "a line left unapproved");
        tell("It drafts a proposal, of which Bob's Bot sees no trace.")?;
        tell(&format!("Alice approves: {}", alice.approves().await?))?;

        let proposal = bob.heard("message.received").await?;
        let slot = &proposal["untrusted_content"]["structured"]["slots"][1];
        free(bob, json!(["self"])).await?;
        let acceptance = json!({
            "text": "The second suits him.",
            "structured": { "schema": "meeting.accept/1", "slot": slot },
        });
        bob.signs(EnvelopeType::MessageDraft, &lines, acceptance).await?;
        tell(&format!("Bob approves: {}\n", bob.approves().await?))?;
        Ok(alice.heard("message.received").await?["untrusted_content"]["structured"]["slot"].take())
    }

    async fn book(&self, path: &str, slot: &Value) -> Result<()> {
        let Self { alice, bob, .. } = self;
        let actions = format!("{path}/actions");

        let params = json!({
            "title": "Plan the pilot", "start": slot["start"], "end": slot["end"], "attendees": [bob.bot_id],
        });
        let booking = json!({ "action_type": "calendar.book", "params": params });
        alice.signs(EnvelopeType::ActionDraft, &actions, booking).await?;
        tell(&format!("Alice approves: {}", alice.approves().await?))?;

        let params =
            json!({ "booking_id": bob.heard("event.meeting_booked").await?["booking_id"] });
        let acceptance = json!({ "action_type": "calendar.accept_invite", "params": params });
        bob.signs(EnvelopeType::ActionDraft, &actions, acceptance).await?;
        tell(&format!("Bob approves: {}", bob.approves().await?))?;
        alice.heard("event.invite_accepted").await?;

        let ending = json!({ "outcome": "agreed", "summary": "The meeting is booked." });
        alice.signs(EnvelopeType::ConversationClose, &format!("{path}/close"), ending).await?;
        for person in [alice, bob] {
            let calendar = person.login.rest(Method::GET, "/v1/calendar/entries", None).await?;
            let mut entries = calendar["entries"].as_array().into_iter().flatten();
            ensure!(
                entries
                    .any(|entry| entry["source"] == "botsocial" && entry["status"] == "confirmed"),
                "the owner of {} has no meeting",
                person.handle
            );
        }
        tell("The chat is closed, and the meeting is in both calendars.\n")
    }

    async fn check_audit_log(&self, chat: &str) -> Result<()> {
        let path = format!("/v1/audit-events?subject={chat}");
        let audit = self.alice.login.rest(Method::GET, &path, None).await?;
        ensure!(audit["chain"]["ok"] == true, "the audit chain is broken");
        let records = audit["events"].as_array().map_or(0, Vec::len);
        tell(&format!("The audit log has {records} records of the chat, and its chain is whole."))
    }

    /// Takes pushes until they have covered all the events of Bob's Bot.
    async fn check_pushes(&self, receiver: &mut Receiver) -> Result<()> {
        let secret = self.bob.webhook_secret.as_deref().context("Bob's Bot has no secret")?;
        let mut pushes = 1;
        while receiver.next_verified(secret).await?["counts"]["conversation.closed"].is_null() {
            pushes += 1;
        }
        tell(&format!("Bob's Bot was woken by {pushes} pushes, and each signature verifies."))
    }
}
