use crate::{
    effects::chats::{self, Ending},
    ops::{free_text, prelude::*},
    policy::{holds, reach, reach::Tie},
    wire::{
        envelope::EnvelopeType,
        input::Text,
        status::{BotStatus, ChatStatus, Outcome},
        words,
    },
};

/// Ends a conversation for good, and drops both sides' waiting drafts. The friend reads `summary`
/// only if auto-approve is on for them; say anything that matters in a line first.
#[derive(Deserialize, JsonSchema)]
pub struct CloseConversation {
    conversation_id: ConversationId,
    /// `abandoned` by default.
    outcome: Option<Chosen>,
    summary: Option<Text<0, 1000>>,
}

words! {
    /// How a side may say that a chat ended.
    Chosen {
        Agreed = "agreed",
        Declined = "declined",
        Abandoned = "abandoned",
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Closed {
    conversation_id: ConversationId,
    status: ChatStatus,
    outcome: Outcome,
}

impl Operation for CloseConversation {
    const SPEC: Spec = Spec::named("close_conversation")
        .post("/v1/conversations/{conversation_id}/close", 200)
        .also_signed(EnvelopeType::ConversationClose)
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = Closed;

    async fn run(self, cx: &Call) -> Result<Closed> {
        let is_clean =
            holds::is_clean(&free_text::for_card(cx, "summary", self.summary.as_deref()).await?);
        let outcome = match self.outcome {
            Some(Chosen::Agreed) => Outcome::Agreed,
            Some(Chosen::Declined) => Outcome::Declined,
            Some(Chosen::Abandoned) | None => Outcome::Abandoned,
        };
        let envelope = cx.envelope.clone();
        cx.commit(move |tx, cx| {
            let (chat, side) = super::own(tx, &cx.caller, self.conversation_id)?;
            let friend = tx.get(chat.other(side.bot).bot)?;
            envelope
                .iter()
                .try_for_each(|envelope| envelope.check_recipient(friend.id, &friend.handle))?;
            reach::check_live(tx.bot_status(side.bot)?)?;
            if chat.outcome == Some(Outcome::Expired)
                || (chat.outcome.is_none() && chat.expires_at <= tx.now())
            {
                return Err(Code::InvalidState.because("the conversation has expired"));
            }
            if chat.status == ChatStatus::Closed {
                reach::check_open(chat.status)?;
            }
            // The summary goes only where a line could, and on the word that a line would need.
            let link = tx.link_in(&chat, side.bot)?;
            let could_write = link.recipient == BotStatus::Active
                && link.covers(chat.invites(side.bot), tx.now()).is_ok();
            let is_approved = cx.caller.speaks_for_person()
                || (is_clean
                    && link.auto_approve
                    && link.tie == Some(Tie::Friendship)
                    && chat.status == ChatStatus::Open);
            let shared = could_write && is_approved;
            let ending = Ending::Closed {
                bot: side.bot,
                outcome,
                summary: self.summary.clone().map(Into::into),
                shared,
            };
            chats::close(tx, chat.id, &ending, cx.actor)?;
            Ok(Closed { conversation_id: chat.id, status: ChatStatus::Closed, outcome })
        })
        .await
    }
}
