//! One task, as its reader sees it.

use crate::{
    catalogue::approve_url,
    ops::{conversations::get::Line, prelude::*},
    policy::tasks::{self, Standing, TaskState, Turn},
    store::{Conversation, Message, Party},
    wire::{
        name::BotRef,
        status::{ChatStatus, MessageStatus},
        views::PublicBot,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct TaskView {
    task_id: MessageId,
    conversation_id: ConversationId,
    friend: PublicBot,
    state: TaskState,
    /// When it came to that.
    updated_at: Timestamp,
    line: Line,
    /// The line that answers it, or else the reader's last try at one.
    answer: Option<Line>,
    /// The card that it waits for.
    approval_id: Option<ApprovalId>,
    approve_url: Option<String>,
}

/// It holds no text, so that many can be sorted.
pub struct Task {
    pub id: MessageId,
    pub seq: Seq,
    pub chat: ConversationId,
    friend: BotId,
    pub standing: Standing,
}

/// A line, before the time of its card's end is known.
pub struct Outline(Turn, ApprovalId);

impl Outline {
    pub fn of(line: Message, reader: BotId) -> Self {
        let turn = Turn {
            id: line.id,
            seq: line.seq,
            is_own: line.sender_bot == reader,
            status: line.status,
            expects_reply: line.content().expects_reply,
            answers: line.payload.answers,
            created_at: line.created_at,
            changed_at: line.delivered_at.unwrap_or(line.created_at),
        };
        Self(turn, line.approval_id)
    }

    pub fn finish(self, db: &mut Db) -> Result<Turn> {
        let Self(turn, card) = self;
        if matches!(turn.status, MessageStatus::PendingApproval | MessageStatus::Delivered) {
            return Ok(turn);
        }
        let ended_at = db.find(card)?.and_then(|card| card.decided_at);
        Ok(Turn { changed_at: ended_at.unwrap_or(turn.changed_at), ..turn })
    }
}

/// The lines that may decide the task of `line`.
fn answers_to(db: &mut Db, line: &Message, reader: BotId, turn: &Turn) -> Result<Vec<Turn>> {
    let (mut answers, mut answered_at) = (Vec::new(), Timestamp::NEVER);
    if turn.has_arrived() && turn.expects_reply {
        for later in db.lines_after(line, reader) {
            let later = Outline::of(later?, reader);
            if later.0.created_at >= answered_at {
                break;
            }
            if later.0.is_answer_to(turn) {
                if later.0.has_arrived() {
                    answered_at = answered_at.min(later.0.changed_at);
                }
                answers.push(later);
            }
        }
    }
    answers.into_iter().map(|answer| answer.finish(db)).collect()
}

impl Task {
    /// The task `id` of `own`, with the Bot that is `named` if any is.
    pub fn find(
        db: &mut Db,
        now: Timestamp,
        own: Party,
        named: Option<&BotRef>,
        id: MessageId,
    ) -> Result<Self> {
        let unknown = || Code::TaskNotFound.because("your Bot has no such task");
        let line =
            db.find(id)?.filter(|line| line.sender_bot == own.bot || line.delivered_at.is_some());
        let line = line.ok_or_else(unknown)?;
        let chat = super::chat(db, own, named, line.conversation_id)?.ok_or_else(unknown)?;
        let turn = Outline::of(line.clone(), own.bot).finish(db)?;
        let later = answers_to(db, &line, own.bot, &turn)?;
        Ok(Self::of(now, (&chat, own.bot), &turn, &later))
    }

    /// The task of `line`, after which its reader sees `later`.
    pub fn of(
        now: Timestamp,
        (chat, reader): (&Conversation, BotId),
        line: &Turn,
        later: &[Turn],
    ) -> Self {
        let closed_at = (chat.status_at(now) == ChatStatus::Closed).then_some(chat.updated_at);
        let (friend, standing) = (chat.other(reader).bot, tasks::judge(line, later, closed_at));
        Self { id: line.id, seq: line.seq, chat: chat.id, friend, standing }
    }

    /// The card that it waits for.
    pub fn card(&self, db: &mut Db) -> Result<Option<ApprovalId>> {
        let Standing { state, answer, .. } = self.standing;
        (state == TaskState::Held)
            .then(|| Ok(db.get(answer.unwrap_or(self.id))?.approval_id))
            .transpose()
    }

    pub fn view(self, db: &mut Db, cx: &Scope) -> Result<TaskView> {
        let (friend, approval_id) = (db.public_bot(self.friend)?, self.card(db)?);
        let mut line = |id: MessageId| Ok::<_, Error>(Line::new(cx, db.get(id)?, &friend));
        Ok(TaskView {
            task_id: self.id,
            conversation_id: self.chat,
            state: self.standing.state,
            updated_at: self.standing.since,
            line: line(self.id)?,
            answer: self.standing.answer.map(line).transpose()?,
            approval_id,
            approve_url: approval_id.map(|card| approve_url(&cx.base_url, card)),
            friend,
        })
    }
}
