use super::view::{Task, TaskView};
use crate::{
    inbox::Interest,
    ops::{events, prelude::*},
    policy::tasks::TaskState,
    wire::{event::EventKind, input::Count, name::BotRef},
};

/// Reads a task.
#[derive(Deserialize, JsonSchema)]
pub struct GetTask {
    friend: Option<BotRef>,
    task_id: MessageId,
    /// Seconds to wait while it lacks only the friend's reply. At most 55.
    #[serde(default)]
    wait: Count,
}

impl Operation for GetTask {
    const SPEC: Spec = Spec::named("a2a_get").by(Door::A2a, Effect::Reads).waits();
    type Context = Call;
    type Output = TaskView;

    async fn run(self, cx: &Call) -> Result<TaskView> {
        let read = || {
            let named = self.friend.clone();
            cx.read(move |db, cx| {
                let own = super::caller(db, cx)?;
                let task = Task::find(db, cx.now, own, named.as_ref(), self.task_id)?;
                Ok((
                    own.bot,
                    db.head()?,
                    task.standing.state == TaskState::Delivered,
                    task.view(db, cx)?,
                ))
            })
        };
        let (bot, head, is_waiting, mut task) = read().await?;
        let Some(deadline) = events::deadline(cx, self.wait).filter(|_| is_waiting) else {
            return Ok(task);
        };
        let kinds = vec![EventKind::MessageReceived, EventKind::ConversationClosed];
        let interest = Interest::Inbox { bot: Some(bot), kinds: Some(kinds) };
        let mut listener = cx.platform.open_listener(cx.caller, interest, Some(head)).await?;
        cx.stand_aside();
        loop {
            let events = tokio::select! {
                events = listener.next() => events?,
                () = cx.services().clock.sleep_until(deadline) => None,
            };
            if events.is_none() {
                return Ok(task);
            }
            let (.., is_waiting, latest) = read().await?;
            if !is_waiting {
                return Ok(latest);
            }
            task = latest;
        }
    }
}
