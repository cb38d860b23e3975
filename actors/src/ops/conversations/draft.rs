use crate::{
    bot::Destination,
    ops::{attachments, prelude::*},
    outbound::Ground,
    wire::{
        envelope::EnvelopeType,
        file::FileRef,
        input::Text,
        json::Fields,
        line::{LineText, Marks, Payload},
        views::Drafted,
    },
};

/// Drafts a line. It waits on a card for the Bot's owner, unless auto-approve lets it out.
#[derive(Deserialize, JsonSchema)]
pub struct DraftMessage {
    conversation_id: ConversationId,
    text: LineText,
    /// Data for the peer's Bot: at most 32,768 bytes of compact JSON.
    structured: Option<Fields>,
    /// True by default.
    expects_reply: Option<bool>,
    /// Up to 5 files, each exactly as its upload answered. The line then waits for the owner.
    #[schemars(with = "Option<Vec<FileRef>>")]
    attachments: Option<Vec<Fields>>,
    /// A label for the sender's own use.
    kind: Option<Text<0, 100>>,
}

impl Operation for DraftMessage {
    const SPEC: Spec = Spec::named("draft_message")
        .post("/v1/conversations/{conversation_id}/messages", 202)
        .only_signed(EnvelopeType::MessageDraft);
    type Context = Call;
    type Output = Drafted;

    async fn run(self, cx: &Call) -> Result<Drafted> {
        let mut payload = Payload::new(self.text, self.structured, self.expects_reply)?;
        payload.kind = self.kind.map_or(payload.kind, Into::into);
        if self.attachments.is_some() {
            let (_, side) =
                cx.read(move |db, cx| super::own(db, &cx.caller, self.conversation_id)).await?;
            payload.attachments = attachments::for_line(cx, side.bot, self.attachments).await?;
        }
        let destination = Destination::Chat { id: self.conversation_id, recipient: None };
        Ok(super::say(cx, cx.signer()?.0, (destination, Ground::Chat), payload, Marks::default())
            .await?
            .message)
    }
}
