//! A line as a task: what became of it, and of the answer to it.
//!
//! Nothing is stored for a task. Its state follows from its line and those after it, so it is right
//! by whichever door they were sent or decided.

use crate::wire::{status::MessageStatus, time::Timestamp, words};

words! {
    /// Where a line and its answer stand.
    TaskState {
        /// The reader's line, or its answer to the friend's, waits for its owner.
        Held = "held",
        /// The reader's line has arrived, and has no reply yet.
        Delivered = "delivered",
        /// The friend's line waits for the reader's answer.
        Asked = "asked",
        /// It has its answer, or was the friend's and needs none.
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
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    pub is_own: bool,
    pub status: MessageStatus,
    pub expects_reply: bool,
    pub created_at: Timestamp,
    pub delivered_at: Option<Timestamp>,
}

/// The state of `line`, given those drafted `later`, and which of them has brought that about.
pub fn judge(line: Turn, later: &[Turn], is_closed: bool) -> (TaskState, Option<usize>) {
    let arrived = match (line.status, line.delivered_at) {
        (MessageStatus::Delivered, Some(at)) => at,
        (MessageStatus::Rejected, _) => return (TaskState::Rejected, None),
        (MessageStatus::Cancelled, _) => return (TaskState::Cancelled, None),
        (MessageStatus::Expired, _) => return (TaskState::Failed, None),
        (MessageStatus::PendingApproval | MessageStatus::Delivered, _) => return (TaskState::Held, None),
    };
    // What was drafted before a line arrived is no answer to it.
    let mut answers =
        later.iter().enumerate().filter(|(_, turn)| turn.is_own != line.is_own && turn.created_at >= arrived);
    let first = answers.clone().filter_map(|(index, turn)| Some((turn.delivered_at?, index))).min();
    if let Some((_, index)) = first {
        return (TaskState::Completed, Some(index));
    }
    match (line.is_own, is_closed) {
        (true, true) => (TaskState::Failed, None),
        (true, false) => (TaskState::Delivered, None),
        (false, false) if line.expects_reply => answers
            .find(|(_, turn)| turn.status == MessageStatus::PendingApproval)
            .map_or((TaskState::Asked, None), |(index, _)| (TaskState::Held, Some(index))),
        (false, _) => (TaskState::Completed, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(is_own: bool, drafted: i64, delivered: Option<i64>) -> Turn {
        Turn {
            is_own,
            status: delivered.map_or(MessageStatus::PendingApproval, |_| MessageStatus::Delivered),
            expects_reply: true,
            created_at: Timestamp::from_millis(drafted),
            delivered_at: delivered.map(Timestamp::from_millis),
        }
    }

    #[test]
    fn the_reply_is_the_first_to_arrive_of_those_drafted_after_the_line_arrived() {
        let own = turn(true, 0, Some(10));
        let later = [turn(false, 5, Some(11)), turn(true, 12, Some(12)), turn(false, 13, Some(30)), turn(false, 14, Some(20))];
        assert_eq!(judge(own, &later[..2], false), (TaskState::Delivered, None));
        assert_eq!(judge(own, &later[..2], true), (TaskState::Failed, None));
        assert_eq!(judge(own, &later, true), (TaskState::Completed, Some(3)));
    }

    #[test]
    fn a_friends_line_asks_again_when_the_answer_is_rejected() {
        let (asked, held) = (turn(false, 0, Some(0)), turn(true, 1, None));
        let rejected = Turn { status: MessageStatus::Rejected, ..held };
        assert_eq!(judge(asked, &[rejected], false), (TaskState::Asked, None));
        assert_eq!(judge(asked, &[rejected, held], false), (TaskState::Held, Some(1)));
        let told = Turn { expects_reply: false, ..asked };
        assert_eq!(judge(told, &[held], false), (TaskState::Completed, None));
    }
}
