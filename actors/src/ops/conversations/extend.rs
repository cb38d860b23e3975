use super::view::{ChatView, status_for};
use crate::{
    effects::chats,
    ops::prelude::*,
    policy::reach,
    store::{Conversation, Party},
    wire::status::ChatStatus,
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

impl ExtendConversation {
    fn resolve(self, db: &mut Db, cx: &Scope) -> Result<(Conversation, Party)> {
        let (chat, side) = super::own(db, &cx.caller, self.conversation_id)?;
        reach::check_live(db.bot_status(side.bot)?)?;
        if chat.status_at(cx.now) == ChatStatus::Closed {
            return Err(Code::InvalidState.because("the conversation is closed; start a new one"));
        }
        Ok((chat, side))
    }
}

impl Operation for ExtendConversation {
    const SPEC: Spec = Spec::named("extend_conversation")
        .post("/v1/conversations/{conversation_id}/extend", 200)
        .tool(Effect::Destructive)
        .two_step();
    type Context = Call;
    type Output = Resumed;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = *self;
        cx.read(move |db, cx| {
            let (chat, side) = this.resolve(db, cx)?;
            let friend = db.get(chat.other(side.bot).bot)?.handle;
            let summary = Summary::new(format!("Resume the conversation with {friend}."));
            summary.with("conversation", ChatView::load(db, cx, &chat, side.bot)?).map(Some)
        })
        .await
    }

    async fn run(self, cx: &Call) -> Result<Resumed> {
        cx.commit(move |tx, cx| {
            let (mut chat, side) = self.resolve(tx, cx)?;
            chats::resume(tx, &mut chat, cx.actor)?;
            Ok(Resumed {
                conversation_id: chat.id,
                status: status_for(tx, &chat, side.bot)?,
                max_turns: (),
            })
        })
        .await
    }
}
