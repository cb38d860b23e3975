use super::view::{Task, TaskView};
use crate::{
    effects::cards,
    ops::prelude::*,
    policy::tasks::TaskState,
    wire::{name::BotRef, status::CancelReason},
};

/// Takes back a line of the caller's that still waits for its owner.
#[derive(Deserialize, JsonSchema)]
pub struct CancelTask {
    friend: Option<BotRef>,
    task_id: MessageId,
}

impl Operation for CancelTask {
    const SPEC: Spec = Spec::named("a2a_cancel").by(Door::A2a, Effect::Local);
    type Context = Call;
    type Output = TaskView;

    async fn run(self, cx: &Call) -> Result<TaskView> {
        cx.commit(move |tx, cx| {
            let own = super::caller(tx, cx)?;
            let find =
                |db: &mut Db| Task::find(db, cx.now, own, self.friend.as_ref(), self.task_id);
            let task = find(tx)?;
            match task.card(tx)? {
                Some(card) => {
                    let card = tx.get(card)?;
                    cards::cancel(tx, card, CancelReason::Withdrawn, cx.actor)?;
                    find(tx)?.view(tx, cx)
                }
                None if task.standing.state == TaskState::Cancelled => task.view(tx, cx),
                None => Err(Code::TaskNotCancelable.because(format!(
                    "that task is {}; only a line that waits for its owner can be taken back",
                    task.standing.state
                ))),
            }
        })
        .await
    }
}
