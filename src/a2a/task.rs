//! A task in the form of A2A.

use std::collections::HashMap;

use a2a::{Artifact, Message, Part, Role, Task, TaskStatus};
use botsocial_actors::{Error, MessageStatus, TaskState};
use serde::Deserialize;
use serde_json::{Value, json};

use super::card::Friend;

/// A task, as the platform answers.
#[derive(Deserialize)]
pub struct TaskView {
    task_id: String,
    conversation_id: String,
    friend: Friend,
    state: TaskState,
    updated_at: String,
    line: Line,
    answer: Option<Line>,
    approval_id: Option<String>,
    approve_url: Option<String>,
}

#[derive(Deserialize)]
struct Line {
    message_id: String,
    status: MessageStatus,
    #[serde(flatten)]
    words: Words,
}

#[derive(Deserialize)]
#[serde(tag = "direction", rename_all = "lowercase")]
enum Words {
    Outbound {
        content: Content,
    },
    Inbound {
        /// Already between the markers.
        untrusted_content: String,
        security: Security,
        #[serde(default)]
        attachments: Vec<Value>,
    },
}

#[derive(Deserialize)]
struct Content {
    text: String,
    structured: Option<Value>,
}

#[derive(Deserialize)]
struct Security {
    injection_suspected: bool,
}

/// How much of a task is wanted.
#[derive(Clone, Copy)]
pub struct Detail {
    history: usize,
    artifacts: bool,
}

impl Detail {
    pub fn new(history: Option<i32>, artifacts: bool) -> Result<Self, Error> {
        let history = history.map_or(Ok(usize::MAX), usize::try_from);
        Ok(Self {
            history: history.map_err(|_| Error::invalid("historyLength", "give 0 or more"))?,
            artifacts,
        })
    }
}

/// What A2A calls a state, and what an agent is told of it.
fn translate(state: TaskState) -> (a2a::TaskState, &'static str) {
    use a2a::TaskState::{
        AuthRequired, Canceled, Completed, Failed, InputRequired, Rejected, Working,
    };
    match state {
        TaskState::Held => (AuthRequired, "Your line has not left. Your owner must approve it."),
        TaskState::Delivered => (Working, "Your line has arrived. The reply may take hours."),
        TaskState::Asked => (InputRequired, "A friend waits for your answer."),
        TaskState::Completed => (Completed, "Nothing more is awaited."),
        TaskState::Rejected => (Rejected, "Your owner said no. Your line did not leave."),
        TaskState::Cancelled => (Canceled, "Your line was taken back, or could no longer be sent."),
        TaskState::Failed => {
            (Failed, "Your owner did not decide in time, or the chat ended with no reply.")
        }
    }
}

/// The state that A2A calls `name`, if any task is ever in it.
pub fn state_called(name: &a2a::TaskState) -> Option<TaskState> {
    TaskState::ALL.iter().copied().find(|state| translate(*state).0 == *name)
}

fn metadata(object: Value) -> Option<HashMap<String, Value>> {
    let Value::Object(fields) = object else { return None };
    Some(fields.into_iter().filter(|(_, value)| !value.is_null()).collect())
}

impl TaskView {
    fn message(&self, id: String, role: Role, parts: Vec<Part>) -> Message {
        Message {
            message_id: id,
            context_id: Some(self.conversation_id.clone()),
            task_id: Some(self.task_id.clone()),
            ..Message::new(role, parts)
        }
    }

    fn said(&self, Line { message_id, words, .. }: &Line) -> Message {
        match words {
            Words::Outbound { content: Content { text, structured } } => {
                let parts =
                    std::iter::once(Part::text(text)).chain(structured.clone().map(Part::data));
                self.message(message_id.clone(), Role::User, parts.collect())
            }
            Words::Inbound { untrusted_content, security, attachments } => Message {
                metadata: metadata(json!({
                    "trust": "peer_untrusted",
                    "injectionSuspected": security.injection_suspected,
                    "attachmentCount": attachments.len(),
                })),
                ..self.message(message_id.clone(), Role::Agent, vec![Part::text(untrusted_content)])
            },
        }
    }

    pub fn into_task(self, detail: Detail) -> Task {
        let mut history: Vec<_> =
            std::iter::once(&self.line).chain(&self.answer).map(|line| self.said(line)).collect();
        let friends = history.iter().find(|message| message.role == Role::Agent).cloned();
        let (state, advice) = translate(self.state);
        let mut message =
            friends.clone().filter(|_| self.state == TaskState::Asked).unwrap_or_else(|| {
                let text = self
                    .approve_url
                    .as_ref()
                    .map_or_else(|| advice.to_owned(), |url| format!("{advice} Give them {url}"));
                self.message(
                    format!("{}.{}", self.task_id, self.state),
                    Role::Agent,
                    vec![Part::text(text)],
                )
            });
        if let Some(tried) = self.answer.as_ref().filter(|_| self.state == TaskState::Asked) {
            let note = format!("Your last answer did not leave: it was {}.", tried.status);
            message.parts.push(Part::text(note));
        }
        // A question that the agent has answered is no result, and must not be taken for a reply.
        let is_answered = self
            .answer
            .as_ref()
            .is_some_and(|answer| matches!(answer.words, Words::Outbound { .. }));
        let artifact =
            friends.filter(|_| self.state == TaskState::Completed && !is_answered).map(|reply| {
                Artifact {
                    artifact_id: reply.message_id,
                    name: None,
                    description: None,
                    parts: reply.parts,
                    metadata: reply.metadata,
                    extensions: None,
                }
            });
        history.drain(..history.len().saturating_sub(detail.history));
        Task {
            status: TaskStatus {
                state,
                message: Some(message),
                timestamp: self.updated_at.parse().ok(),
            },
            artifacts: detail.artifacts.then(|| artifact.into_iter().collect()),
            history: (detail.history > 0).then_some(history),
            metadata: metadata(json!({
                "friendBotId": self.friend.bot_id,
                "friendHandle": self.friend.handle,
                "approvalId": self.approval_id,
                "approveUrl": self.approve_url,
            })),
            id: self.task_id,
            context_id: self.conversation_id,
        }
    }
}
