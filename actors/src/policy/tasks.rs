//! A line as a task: what became of it, and of the answer to it.
//!
//! Nothing is stored for a task. Its state follows from its line and those after it, so it is right
//! by whichever door they were sent or decided.

use crate::wire::{
    id::{MessageId, Seq},
    status::MessageStatus,
    time::Timestamp,
    words,
};

words! {
    /// Where a line and its answer stand.
    TaskState {
        /// The reader's line, or its answer to the friend's, waits for its owner.
        Held = "held",
        /// The reader's line has arrived, and has no reply yet.
        Delivered = "delivered",
        /// The friend's line waits for the reader's answer.
        Asked = "asked",
        /// It has its answer, or needs none.
        Completed = "completed",
        /// The reader's owner said no.
        Rejected = "rejected",
        /// It was taken back, or could no longer be sent.
        Cancelled = "cancelled",
        /// Its card ran out of time, or its chat ended with no reply.
        Failed = "failed",
    }
}

/// What the rule needs of a line that the reader may see.
#[derive(Debug, Clone)]
pub struct Turn {
    pub id: MessageId,
    pub seq: Seq,
    pub is_own: bool,
    pub status: MessageStatus,
    pub expects_reply: bool,
    /// The lines that its sender said it answers.
    pub answers: Option<Vec<MessageId>>,
    pub created_at: Timestamp,
    /// When it came to its status.
    pub changed_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing {
    pub state: TaskState,
    /// The line that answers it, or else the reader's last try at one.
    pub answer: Option<MessageId>,
    pub since: Timestamp,
}

impl Turn {
    pub fn has_arrived(&self) -> bool {
        self.status == MessageStatus::Delivered
    }

    /// Whether it answers the earlier `line`, or would if it were delivered.
    pub fn is_answer_to(&self, line: &Self) -> bool {
        // A line that was never held needs no clocks, which may differ between nodes.
        let is_after = line.changed_at == line.created_at || self.created_at >= line.changed_at;
        self.is_own != line.is_own
            && match self.answers.as_deref() {
                None => is_after,
                // The reader has not answered a question that it may not have read.
                Some([]) => is_after && !self.is_own,
                Some(named) => named.contains(&line.id),
            }
    }
}

/// Where `line` stands, given those drafted `later`, and when its chat was closed.
pub fn judge(line: &Turn, later: &[Turn], closed_at: Option<Timestamp>) -> Standing {
    let alone = |state| Standing { state, answer: None, since: line.changed_at };
    let by = |state, turn: &Turn| Standing { state, answer: Some(turn.id), since: turn.changed_at };
    match line.status {
        MessageStatus::PendingApproval => return alone(TaskState::Held),
        MessageStatus::Rejected => return alone(TaskState::Rejected),
        MessageStatus::Cancelled => return alone(TaskState::Cancelled),
        MessageStatus::Expired => return alone(TaskState::Failed),
        MessageStatus::Delivered if !line.expects_reply => return alone(TaskState::Completed),
        MessageStatus::Delivered => {}
    }
    let answers = || later.iter().filter(|turn| turn.is_answer_to(line));
    if let Some(first) =
        answers().filter(|turn| turn.has_arrived()).min_by_key(|turn| turn.changed_at)
    {
        return by(TaskState::Completed, first);
    }
    if let Some(since) = closed_at {
        let state = if line.is_own { TaskState::Failed } else { TaskState::Completed };
        return Standing { since, ..alone(state) };
    }
    if line.is_own {
        return alone(TaskState::Delivered);
    }
    match answers().find(|turn| turn.status == MessageStatus::PendingApproval) {
        Some(held) => by(TaskState::Held, held),
        None => {
            answers().next_back().map_or(alone(TaskState::Asked), |last| by(TaskState::Asked, last))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delivered(is_own: bool, drafted: i64, arrived: i64) -> Turn {
        let created_at = Timestamp::from_millis(drafted);
        Turn {
            id: MessageId::new(created_at),
            seq: drafted,
            is_own,
            status: MessageStatus::Delivered,
            expects_reply: true,
            answers: None,
            created_at,
            changed_at: Timestamp::from_millis(arrived),
        }
    }

    #[test]
    fn the_reply_is_the_first_to_arrive_of_those_drafted_after_the_line_arrived() {
        let own = delivered(true, 0, 10);
        let later = [
            delivered(false, 5, 11),
            delivered(true, 12, 12),
            delivered(false, 13, 30),
            delivered(false, 14, 20),
        ];
        assert_eq!(judge(&own, &later[..2], None).state, TaskState::Delivered);
        let closed_at = Some(Timestamp::from_millis(99));
        assert_eq!(judge(&own, &later[..2], closed_at).state, TaskState::Failed);
        let done = Standing {
            state: TaskState::Completed,
            answer: Some(later[3].id),
            since: later[3].changed_at,
        };
        assert_eq!(judge(&own, &later, closed_at), done);
    }

    #[test]
    fn a_reply_from_a_node_whose_clock_is_behind_counts() {
        let standing = judge(&delivered(true, 10, 10), &[delivered(false, 8, 8)], None);
        assert_eq!(standing.state, TaskState::Completed);
    }
}
