use crate::{
    bot::Destination,
    ops::{attachments, prelude::*},
    outbound::Ground,
    wire::{
        file::FileRef,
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
    /// Up to 5 files, each exactly as its upload answered. The line then waits for the owner.
    #[schemars(with = "Option<Vec<FileRef>>")]
    attachments: Option<Vec<Fields>>,
}

impl Operation for SendMessage {
    const SPEC: Spec = Spec::named("send_message").tool(Effect::Outward);
    type Context = Call;
    type Output = Drafted;

    async fn run(self, cx: &Call) -> Result<Drafted> {
        let (id, mut payload) =
            (self.conversation_id, Payload::new(self.text, None, self.expects_reply)?);
        let (_, side) = cx.read(move |db, cx| super::own(db, &cx.caller, id)).await?;
        payload.attachments = attachments::for_line(cx, side.bot, self.attachments).await?;
        let destination = Destination::Chat { id, recipient: None };
        Ok(super::say(cx, side.bot, (destination, Ground::Chat), payload, Marks::default())
            .await?
            .message)
    }
}
