use std::cmp::Reverse;

use super::view::{Outline, Task, TaskView};
use crate::{
    ops::prelude::*,
    policy::tasks::TaskState,
    store::{ChatChoice, Conversation, Page, Party},
    wire::{input::Count, name::BotRef},
};

/// How many lines are looked at, from the chats that were used last.
const WINDOW: u32 = 2_000;

/// How many of those may be of one chat.
const OF_ONE_CHAT: usize = 500;

/// Lists recent tasks, the last changed first.
#[derive(Deserialize, JsonSchema)]
pub struct ListTasks {
    friend: Option<BotRef>,
    conversation_id: Option<ConversationId>,
    state: Option<TaskState>,
    /// Only those that changed at this time or later.
    since: Option<Timestamp>,
    /// 50 by default, and at most 100.
    #[serde(default)]
    limit: Count,
    /// The `next` of an earlier page.
    before: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Tasks {
    tasks: Vec<TaskView>,
    limit: u32,
    /// How many there are on all pages.
    total: usize,
    next: Option<String>,
}

/// Where a task stands in the list.
fn rank(task: &Task) -> (i64, Seq) {
    (task.standing.since.as_millis(), task.seq)
}

fn parse_rank(text: &str) -> Result<(i64, Seq)> {
    let rank = text.split_once('.').and_then(|(at, seq)| at.parse().ok().zip(seq.parse().ok()));
    rank.ok_or_else(|| Error::invalid("pageToken", "give the nextPageToken of an earlier page"))
}

impl ListTasks {
    fn chats(&self, db: &mut Db, own: Party) -> Result<Vec<Conversation>> {
        let named = self.friend.as_ref();
        let other =
            named.map(|name| super::friend(db, own.bot, name)).transpose()?.map(|bot| bot.id);
        if let Some(id) = self.conversation_id {
            return Ok(super::chat(db, own, named, id)?.into_iter().collect());
        }
        let only_unclosed =
            matches!(self.state, Some(TaskState::Held | TaskState::Delivered | TaskState::Asked));
        let wanted = ChatChoice { own: Some(own.bot), other, only_unclosed, by_activity: true };
        Ok(db.conversations_of(own.owner, wanted, Page { before: Seq::MAX, limit: WINDOW })?.rows)
    }

    /// All that match within the window, in no order.
    fn matches(&self, db: &mut Db, cx: &Scope) -> Result<Vec<Task>> {
        let own = super::caller(db, cx)?;
        let (mut tasks, mut looked_at) = (Vec::new(), 0);
        for chat in self.chats(db, own)? {
            let newest = db.newest_lines(chat.id, own.bot).take(OF_ONE_CHAT);
            let newest =
                newest.map(|line| Ok(Outline::of(line?, own.bot))).collect::<Result<Vec<_>>>()?;
            let lines =
                newest.into_iter().rev().map(|line| line.finish(db)).collect::<Result<Vec<_>>>()?;
            for (index, line) in lines.iter().enumerate() {
                let task = Task::of(cx.now, (&chat, own.bot), line, &lines[index + 1..]);
                if self.state.is_none_or(|state| state == task.standing.state)
                    && self.since.is_none_or(|since| since <= task.standing.since)
                {
                    tasks.push(task);
                }
            }
            looked_at += lines.len();
            if looked_at >= WINDOW as usize {
                break;
            }
        }
        Ok(tasks)
    }
}

impl Operation for ListTasks {
    const SPEC: Spec = Spec::named("a2a_list").by(Door::A2a, Effect::Reads);
    type Context = Call;
    type Output = Tasks;

    async fn run(self, cx: &Call) -> Result<Tasks> {
        let (before, limit) =
            (self.before.as_deref().map(parse_rank).transpose()?, self.limit.within(50, 100));
        cx.read(move |db, cx| {
            let mut tasks = self.matches(db, cx)?;
            let total = tasks.len();
            tasks.retain(|task| before.is_none_or(|before| rank(task) < before));
            tasks.sort_unstable_by_key(|task| Reverse(rank(task)));
            let has_more = tasks.len() > limit as usize;
            tasks.truncate(limit as usize);
            let next =
                tasks.last().filter(|_| has_more).map(rank).map(|(at, seq)| format!("{at}.{seq}"));
            let tasks = tasks.into_iter().map(|task| task.view(db, cx)).collect::<Result<_>>()?;
            Ok(Tasks { tasks, limit, total, next })
        })
        .await
    }
}
