use super::view::{IntentSummary, status_for};
use crate::{
    effects::chats,
    ops::prelude::*,
    policy::reach,
    store::{Conversation, Party},
    wire::{line::Turn, name::Handle, status::ChatStatus},
};

/// Resumes a paused conversation, on the owner's word. It takes a confirm code, and does not move
/// the conversation's expiry. `invalid_state` means that it is closed.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct ExtendConversation {
    conversation_id: ConversationId,
}

#[derive(Serialize, JsonSchema)]
pub struct Resumed {
    conversation_id: ConversationId,
    status: ChatStatus,
    max_turns: (),
}

/// The conversation, as the owner is shown it for confirming.
#[derive(Serialize)]
struct Paused {
    conversation_id: ConversationId,
    status: ChatStatus,
    turn: Turn,
    initiator: Handle,
    peer: Handle,
    #[serde(flatten)]
    summary: IntentSummary,
}

impl ExtendConversation {
    fn resolve(self, db: &mut Db, cx: &Scope) -> Result<(Conversation, Party)> {
        let (mut chat, side) = super::own(db, &cx.caller, self.conversation_id)?;
        reach::check_live(db.bot_status(side.bot)?)?;
        if chat.status_at(cx.now) == ChatStatus::Closed {
            return Err(Code::InvalidState.because("the conversation is closed; start a new one"));
        }
        if chat.status == ChatStatus::PausedStop && !*chat.stopped(side.bot) {
            return Err(Code::Forbidden
                .because("the other owner stopped their Bot, and only they can resume this"));
        }
        Ok((chat, side))
    }
}

impl Operation for ExtendConversation {
    const SPEC: Spec = Spec::named("extend_conversation")
        .post("/v1/conversations/{conversation_id}/extend", 200)
        .tool(Effect::Destructive)
        .two_step()
        .widens();
    type Context = Call;
    type Output = Resumed;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = *self;
        cx.read(move |db, cx| {
            let (chat, side) = this.resolve(db, cx)?;
            let friend = db.get(chat.other(side.bot).bot)?.handle;
            let summary = Summary::new(format!("Resume the conversation with {friend}."));
            let paused = Paused {
                conversation_id: chat.id,
                status: chat.status,
                turn: chat.turns.into(),
                initiator: db.get(chat.initiator_bot)?.handle,
                peer: db.get(chat.peer_bot)?.handle,
                summary: IntentSummary::new(cx, &chat, side.bot),
            };
            summary.with("conversation", paused).map(Some)
        })
        .await
    }

    async fn run(self, cx: &Call) -> Result<Resumed> {
        cx.commit(move |tx, cx| {
            let (mut chat, side) = self.resolve(tx, cx)?;
            chats::resume(tx, &mut chat, side.bot, cx.actor)?;
            Ok(Resumed {
                conversation_id: chat.id,
                status: status_for(tx, &chat, side.bot)?,
                max_turns: (),
            })
        })
        .await
    }
}
