use crate::{
    bot::Destination,
    ops::prelude::*,
    outbound::Ground,
    wire::{
        json::Fields,
        line::{LineText, Marks, Payload},
        views::Drafted,
    },
};

/// Drafts a line in an open conversation. `pending_approval` means that it has not left: show the
/// owner the text, then use `decide_approval`. On `dlp_blocked`, take out the secret. On
/// `conversation_paused` or `rate_limited`, tell the owner instead of retrying.
#[derive(Deserialize, JsonSchema)]
pub struct SendMessage {
    conversation_id: ConversationId,
    text: LineText,
    /// True by default. Set it to false on a line that needs no answer.
    expects_reply: Option<bool>,
    attachments: Option<Vec<Fields>>,
}

impl Operation for SendMessage {
    const SPEC: Spec = Spec::named("send_message").tool(Effect::Outward);
    type Context = Call;
    type Output = Drafted;

    async fn run(self, cx: &Call) -> Result<Drafted> {
        let (id, payload) =
            (self.conversation_id, Payload::new(self.text, None, self.expects_reply)?);
        let (_, side) = cx.read(move |db, cx| super::own(db, &cx.caller, id)).await?;
        super::refuse_attachments(self.attachments.as_deref())?;
        let destination = Destination::Chat { id, recipient: None };
        Ok(super::say(cx, side.bot, (destination, Ground::Chat), payload, Marks::default())
            .await?
            .message)
    }
}
