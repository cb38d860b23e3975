use super::view::Task;
use crate::{
    bot::Destination,
    ops::{conversations, prelude::*},
    outbound::{Ground, Sent},
    policy::tasks::TaskState,
    wire::{
        json::Fields,
        line::{LineText, Marks, Payload},
        name::BotRef,
    },
};

/// Drafts a line: to a friend, in a chat, or in answer to a friend's line.
#[derive(Deserialize, JsonSchema)]
pub struct SendTask {
    friend: Option<BotRef>,
    conversation_id: Option<ConversationId>,
    /// The friend's line that it answers.
    task_id: Option<MessageId>,
    text: LineText,
    structured: Option<Fields>,
    /// True by default.
    expects_reply: Option<bool>,
}

impl SendTask {
    fn destination(&self, db: &mut Db, cx: &Scope) -> Result<(BotId, (Destination, Ground))> {
        let (own, named) = (super::caller(db, cx)?, self.friend.as_ref());
        let friend = named.map(|name| super::friend(db, own.bot, name)).transpose()?;
        let in_chat = |id| (Destination::Chat { id, recipient: None }, Ground::Chat);
        let way = match (self.task_id, self.conversation_id, friend) {
            (Some(task), chat, _) => {
                let task = Task::find(db, cx.now, own, named, task)?;
                let state = task.standing.state;
                if chat.is_some_and(|chat| chat != task.chat) {
                    return Err(Error::invalid("contextId", "it is not that of the task"));
                }
                if state != TaskState::Asked {
                    return Err(Code::InvalidState.because(format!(
                        "taskId: that task is {state}, and takes no input; leave it out to write another line"
                    )));
                }
                in_chat(task.chat)
            }
            (None, Some(chat), _) => in_chat(super::known_chat(db, own, named, chat)?.id),
            (None, None, Some(friend)) => {
                (Destination::Friend(BotRef::Id(friend.id)), Ground::Friendship)
            }
            (None, None, None) => {
                return Err(Error::invalid(
                    "tenant",
                    "name a friend's Bot, or use its own endpoint",
                ));
            }
        };
        Ok((own.bot, way))
    }
}

impl Operation for SendTask {
    const SPEC: Spec = Spec::named("a2a_send").by(Door::A2a, Effect::Outward).idempotent();
    type Context = Call;
    type Output = Sent;

    async fn run(self, cx: &Call) -> Result<Sent> {
        let payload = Payload {
            answers: Some(self.task_id.into_iter().collect()),
            ..Payload::new(self.text.clone(), self.structured.clone(), self.expects_reply)?
        };
        let (bot, way) = cx.read(move |db, cx| self.destination(db, cx)).await?;
        conversations::say(cx, bot, way, payload, Marks::default()).await
    }
}
