//! Sending lines on a schedule.

use serde_json::json;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::{ledger::Fate, mark::Mark, stage::Stage};
use crate::client::{BotId, Client, Code, ConversationId, Error, MessageStatus, RoomId, api};

/// One way to send a line.
pub enum Sender {
    /// In an envelope, over REST. With an `approver`, the line is held and then approved.
    Signed {
        bot: Client,
        chat: ConversationId,
        approver: Option<Box<Client>>,
    },
    /// Over MCP.
    Tool {
        connector: Client,
        from: BotId,
        to: BotId,
    },
    Room {
        member: Client,
        room_id: RoomId,
    },
}

impl Sender {
    /// Sends each line when it is due or, if that is later, when the one before has been answered.
    /// Latency counts from when it was due, so a server that stalls is charged for the lines that
    /// had to wait.
    pub async fn run(self, sender: u32, stage: &Stage) {
        let mut schedule = (0..).map_while(|nth| {
            let mark = Mark { sender, nth };
            Some((mark, stage.due(mark)?))
        });
        while Instant::now() < stage.last_call()
            && let Some((mark, due)) = schedule.next()
        {
            sleep_until(due).await;
            let send = self.send(mark.text(stage.plan.length));
            let (fate, cause) = match timeout_at(stage.give_up_at(), send).await {
                Ok(Ok(true)) => (Fate::Acknowledged, None),
                Ok(Ok(false)) => (Fate::Refused, Some("held".to_owned())),
                Ok(Err(error)) => (fate_after(&error), Some(cause_of(&error))),
                Err(_) => (Fate::Unknown, Some(NO_ANSWER.to_owned())),
            };
            let now = Instant::now();
            stage.tally().sent(sender, (fate, cause), now - due, now - stage.start);
        }
        for (_, due) in schedule {
            stage.tally().left_unsent(due.elapsed());
        }
    }

    /// Returns whether the server says that it has delivered `text`.
    async fn send(&self, text: String) -> Result<bool, Error> {
        Ok(match self {
            Self::Signed { bot, chat, approver } => {
                let draft = bot.call(&api::DraftMessage::new(*chat, text)).await?;
                let Some(owner) = approver else {
                    return Ok(draft.status == MessageStatus::Delivered);
                };
                let decided = owner.call(&api::Decide::approve(draft.approval_id)).await?;
                decided.json()?["status"] == MessageStatus::Delivered.as_str()
            }
            Self::Tool { connector, from, to } => {
                let line = json!({ "from_bot_id": from, "to": to, "text": text });
                let sent = connector.tool("send_as_member", &line).await?;
                sent["message"]["status"] == MessageStatus::Delivered.as_str()
            }
            Self::Room { member, room_id } => {
                let line = api::DraftRoomLine { room_id: *room_id, text, mentions: None };
                member.call(&line).await?.status == MessageStatus::Delivered
            }
        })
    }
}

const NO_ANSWER: &str = "no_answer";

fn fate_after(error: &Error) -> Fate {
    match error {
        Error::Refused(_) if !error.is(Code::InternalError) => Fate::Refused,
        Error::Unreachable(_) => Fate::Refused,
        _ => Fate::Unknown,
    }
}

/// The name under which a failed call is counted.
pub fn cause_of(error: &Error) -> String {
    match error {
        Error::Refused(refusal) => refusal.code.escape_debug().take(40).collect(),
        Error::Unreachable(_) => "unreachable".to_owned(),
        Error::Lost(_) => NO_ANSWER.to_owned(),
        _ => "unexpected_answer".to_owned(),
    }
}
