use crate::{
    ops::prelude::*,
    policy::reach,
    store::Message,
    wire::{event::Event, status::MessageStatus, untrusted::Trust, words},
};

/// For a host: tells the sender of a received line that it could not be handed to its Bot. It
/// changes no friendship or grant.
#[derive(Deserialize, JsonSchema)]
pub struct ReportNotDelivered {
    message_id: MessageId,
    reason: Option<Reason>,
}

words! {
    /// Why a home kept a line from its Bot. It is a fixed word, never the recipient's text.
    Reason { NotSharedYet = "not_shared_yet", }
}

#[derive(Serialize, JsonSchema)]
pub struct Reported {
    message_id: MessageId,
    /// `not_delivered`.
    status: &'static str,
    reason: Reason,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    already_reported: bool,
}

impl Operation for ReportNotDelivered {
    const SPEC: Spec = Spec::named("report_not_delivered").tool(Effect::Outward);
    type Context = Call;
    type Output = Reported;

    async fn run(self, cx: &Call) -> Result<Reported> {
        let (message_id, reason) = (self.message_id, self.reason.unwrap_or(Reason::NotSharedYet));
        cx.commit(move |tx, cx| {
            // To its recipient, a line that was not delivered does not exist.
            let unknown = || {
                Code::MessageNotFound
                    .because("message_id: none of your Bots has received such a line")
            };
            let message = tx
                .find(message_id)?
                .filter(|line| line.status == MessageStatus::Delivered)
                .ok_or_else(unknown)?;
            let chat = tx.get(message.conversation_id)?;
            let recipient = Some(chat.other(message.sender_bot))
                .filter(|side| cx.caller.covers(*side))
                .ok_or_else(unknown)?;
            let (conversation_id, already_reported) = (chat.id, message.reported);
            reach::check_live(tx.bot_status(recipient.bot)?)?;
            // The event carries this Bot's name, which must not reach someone who has cut it off.
            let is_tied = tx.link_in(&chat, recipient.bot)?.tie.is_some();
            if !already_reported && is_tied {
                tx.update(&Message { reported: true, ..message })?;
                let (to, reason) = (&tx.public_bot(recipient.bot)?, reason.as_str());
                let event = Event::MessageNotDelivered {
                    message_id,
                    conversation_id,
                    to,
                    reason,
                    trust: Trust::Platform,
                };
                tx.emit(chat.other(recipient.bot), &event)?;
                tx.audit(
                    cx.actor,
                    message_id,
                    &chat.owners(),
                    &Fact::MessageNotDelivered { conversation_id, reason },
                )?;
            }
            Ok(Reported { message_id, status: "not_delivered", reason, already_reported })
        })
        .await
    }
}
