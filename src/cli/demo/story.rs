//! The steps of the story, each checked and then told.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use botsocial_actors::Clock;
use serde_json::{Value, json};

use super::{person::Person, receiver::Receiver};
use crate::client::{
    Client, Code, ConversationId, Happening, IntentKind, Outcome, Timestamp,
    api::{self, Interval},
};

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
    let slot = story.agree_on_a_time(chat).await?;
    story.book(chat, slot).await?;
    story.check_audit_log(chat).await?;
    story.check_pushes(receiver).await
}

impl Story {
    /// These hours of the `day` after Monday.
    fn hours(&self, day: u64, from: u64, to: u64) -> Interval {
        let at = |hour| self.monday + Duration::from_hours(day * 24 + hour);
        Interval { start: at(from), end: at(to) }
    }

    async fn fill_calendars(&self) -> Result<()> {
        let Self { alice, bob, .. } = self;
        for (person, day, from, to) in
            [(alice, 0, 9, 18), (alice, 1, 14, 16), (bob, 1, 9, 14), (bob, 1, 16, 18)]
        {
            let slot = self.hours(day, from, to);
            person.login.call(&api::AddEntry { slot, title: None, location: None }).await?;
        }
        tell("Between them, their calendars fill next Monday and Tuesday.\n")
    }

    async fn make_friends(&self) -> Result<()> {
        let Self { alice, bob, .. } = self;
        let capabilities = Some(vec!["chat.public".to_owned(), FREE_BUSY.to_owned()]);
        let request = api::RequestFriend {
            from_bot_id: None,
            target_handle: bob.handle.clone(),
            message: None,
            requested_capabilities: capabilities.clone(),
            offered_capabilities: capabilities,
        };
        let relationship_id = alice.bot.call(&request).await?.relationship_id;
        tell(&format!("Alice approves: {}", alice.approves().await?))?;

        let grant_capabilities = vec![FREE_BUSY.to_owned()];
        let consent =
            api::Consent { relationship_id, decision: api::Reply::Accept, grant_capabilities };
        let by_bot = bob.bot.call(&consent).await;
        ensure!(
            by_bot.is_err_and(|error| error.is(Code::OwnerOnly)),
            "a Bot could consent for its owner"
        );
        bob.login.call(&consent).await?;
        tell("Bob's Bot may not accept. Bob does, and shares when he is busy in office hours.\n")
    }

    async fn open_chat(&self) -> Result<ConversationId> {
        let summary = Some("Half an hour to plan the pilot".to_owned());
        let params = json!({ "duration_minutes": 30, "window": self.hours(0, 0, 5 * 24), "timezone": "UTC" });
        let intent = api::Intent {
            params: Some(params),
            ..api::Intent::new(IntentKind::ScheduleMeeting, summary)
        };
        let chat = api::StartConversation { peer_bot_id: self.bob.bot_id, intent };
        Ok(self.alice.bot.call(&chat).await?.conversation_id)
    }

    async fn agree_on_a_time(&self, conversation_id: ConversationId) -> Result<Interval> {
        let Self { alice, bob, .. } = self;
        let line = |text, data: Value| api::DraftMessage {
            structured: data.as_object().cloned(),
            ..api::DraftMessage::new(conversation_id, text)
        };

        let subjects = vec!["self".to_owned(), bob.bot_id.to_string()];
        let both =
            alice.bot.call(&api::QueryFreeBusy { conversation_id, subjects, window: None }).await?;
        let slots: Vec<_> = both.common_free_suggestions.iter().step_by(2).collect();
        let first = slots.first().context("no time was suggested")?.start;
        ensure!(first == self.hours(2, 9, 10).start, "a busy time was suggested");
        tell(&format!("Alice's Bot finds that both are free from {}.", first.format("%A %H:%M")))?;
        let proposal =
            json!({ "schema": "meeting.proposal/1", "duration_minutes": 30, "slots": slots });
        alice.bot.call(&line("Would one of these three times suit Bob?", proposal)).await?;
        ensure!(bob.last_data().await?.is_none(), "a line left unapproved");
        tell("It drafts a proposal, of which Bob's Bot sees no trace.")?;
        tell(&format!("Alice approves: {}", alice.approves().await?))?;

        let proposal = bob.last_data().await?.context("the proposal did not come")?;
        let acceptance = json!({ "schema": "meeting.accept/1", "slot": proposal["slots"][1] });
        bob.bot.call(&line("The second suits him.", acceptance)).await?;
        tell(&format!("Bob approves: {}\n", bob.approves().await?))?;
        let mut acceptance = alice.last_data().await?.context("the acceptance did not come")?;
        Ok(serde_json::from_value(acceptance["slot"].take())?)
    }

    async fn book(&self, conversation_id: ConversationId, slot: Interval) -> Result<()> {
        let Self { alice, bob, .. } = self;
        alice
            .bot
            .call(&api::DraftAction::book(conversation_id, slot, Some("Plan the pilot")))
            .await?;
        tell(&format!("Alice approves: {}", alice.approves().await?))?;

        let invitation = bob.latest(|happening| match happening {
            Happening::MeetingBooked { booking_id, .. } => Some(booking_id),
            _ => None,
        });
        let booking = invitation.await?.context("the invitation did not come")?;
        bob.bot.call(&api::DraftAction::accept_invite(conversation_id, booking)).await?;
        tell(&format!("Bob approves: {}", bob.approves().await?))?;

        let summary = Some("The meeting is booked.".to_owned());
        alice
            .bot
            .call(&api::CloseConversation { conversation_id, outcome: Outcome::Agreed, summary })
            .await?;
        for person in [alice, bob] {
            let calendar = person.login.call(&api::ListEntries::default()).await?;
            let is_meeting = |entry: &api::Entry| entry.slot == slot && entry.status == "confirmed";
            ensure!(
                calendar.entries.iter().any(is_meeting),
                "the owner of {} has no meeting",
                person.handle
            );
        }
        tell("The chat is closed, and the meeting is in both calendars.\n")
    }

    async fn check_audit_log(&self, chat: ConversationId) -> Result<()> {
        let query = api::ReadAudit { subject: Some(chat.to_string()), ..Default::default() };
        let audit = self.alice.login.call(&query).await?;
        ensure!(audit.chain.ok, "the audit chain is broken");
        let records = audit.events.len();
        tell(&format!("The audit log has {records} records of the chat, and its chain is whole."))
    }

    /// Takes pushes until they have covered all the events of Bob's Bot.
    async fn check_pushes(&self, receiver: &mut Receiver) -> Result<()> {
        let secret = self.bob.webhook_secret.expose();
        let mut pushes = 1;
        while receiver.next_verified(secret).await?["counts"]["conversation.closed"].is_null() {
            pushes += 1;
        }
        tell(&format!("Bob's Bot was woken by {pushes} pushes, and each signature verifies."))
    }
}
