//! One task, as its reader sees it.

use crate::{
    catalogue::approve_url,
    ops::{conversations::get::Line, prelude::*},
    policy::tasks::{self, TaskState, Turn},
    store::{Conversation, Message, Party},
    wire::{
        name::BotRef,
        status::{ChatStatus, MessageStatus},
        views::PublicBot,
    },
};

/// How many lines after a task's own are searched for the answer.
pub const LOOKAHEAD: u32 = 200;

#[derive(Serialize, JsonSchema)]
pub struct TaskView {
    task_id: MessageId,
    conversation_id: ConversationId,
    friend: PublicBot,
    state: TaskState,
    /// When it came to that.
    updated_at: Timestamp,
    line: Line,
    /// The line that answers it, or that waits to.
    answer: Option<Line>,
    /// The card that it waits for.
    approval_id: Option<ApprovalId>,
    approve_url: Option<String>,
}

pub struct Task {
    pub line: Message,
    pub answer: Option<Message>,
    pub friend: BotId,
    pub state: TaskState,
    pub updated_at: Timestamp,
}

impl Task {
    /// The task `id` of `own`, with the Bot that is `named` if any is.
    pub fn find(db: &mut Db, now: Timestamp, own: Party, named: Option<&BotRef>, id: MessageId) -> Result<Self> {
        let unknown = || Code::TaskNotFound.because("your Bot has no such task");
        let line = db.find(id)?.filter(|line| line.sender_bot == own.bot || line.delivered_at.is_some());
        let line = line.ok_or_else(unknown)?;
        let chat = super::chat(db, own, named, line.conversation_id)?.ok_or_else(unknown)?;
        let later = db.lines_after(&line, own.bot, LOOKAHEAD as usize)?;
        Self::of(db, now, (&chat, own.bot), &line, &later)
    }

    /// The task of `line`, after which its reader sees `later`.
    pub fn of(
        db: &mut Db,
        now: Timestamp,
        (chat, reader): (&Conversation, BotId),
        line: &Message,
        later: &[Message],
    ) -> Result<Self> {
        let turn = |line: &Message| Turn {
            is_own: line.sender_bot == reader,
            status: line.status,
            expects_reply: line.content().expects_reply,
            created_at: line.created_at,
            delivered_at: line.delivered_at,
        };
        let is_closed = chat.status_at(now) == ChatStatus::Closed;
        let (state, answer) = tasks::judge(turn(line), &later.iter().map(turn).collect::<Vec<_>>(), is_closed);
        let answer = answer.map(|index| later[index].clone());
        let last = answer.as_ref().unwrap_or(line);
        let updated_at = match last.status {
            MessageStatus::PendingApproval => None,
            MessageStatus::Delivered if state == TaskState::Failed => Some(chat.updated_at),
            MessageStatus::Delivered => last.delivered_at,
            _ => db.find(last.approval_id)?.and_then(|card| card.decided_at),
        };
        let updated_at = updated_at.unwrap_or(last.created_at);
        Ok(Self { line: line.clone(), answer, friend: chat.other(reader).bot, state, updated_at })
    }

    /// The reader's line that waits for its owner.
    pub fn held(&self) -> Option<&Message> {
        (self.state == TaskState::Held).then(|| self.answer.as_ref().unwrap_or(&self.line))
    }

    pub fn view(self, db: &mut Db, cx: &Scope) -> Result<TaskView> {
        let (friend, approval_id) = (db.public_bot(self.friend)?, self.held().map(|line| line.approval_id));
        Ok(TaskView {
            task_id: self.line.id,
            conversation_id: self.line.conversation_id,
            state: self.state,
            updated_at: self.updated_at,
            line: Line::new(cx, self.line, &friend),
            answer: self.answer.map(|answer| Line::new(cx, answer, &friend)),
            approval_id,
            approve_url: approval_id.map(|card| approve_url(&cx.base_url, card)),
            friend,
        })
    }
}
