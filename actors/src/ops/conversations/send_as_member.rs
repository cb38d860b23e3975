use crate::{
    bot::Destination,
    conversation,
    ops::{attachments, marks, prelude::*},
    outbound::{Ground, Sent},
    wire::{
        file::FileRef,
        json::Fields,
        line::{LineText, Payload},
        name::BotRef,
        room::RoomRef,
    },
};

/// Drafts a line to a friend as one of the owner's Bots, in their current conversation or a new
/// one. `pending_approval` means that it has not left: show the owner the text, then use
/// `decide_approval`. On `no_relationship` or `bot_not_shared`, tell the owner; do not retry.
#[derive(Deserialize, JsonSchema)]
pub struct SendAsMember {
    /// The Bot in the path: any of the caller's.
    #[schemars(skip)]
    home: Option<BotRef>,
    /// Which Bot writes. By default the oldest whose key the server holds.
    from_bot_id: Option<BotId>,
    /// The id or handle of the friend's Bot.
    #[schemars(required)]
    to: Option<BotRef>,
    text: LineText,
    /// Which conversation with that friend, if not the current one.
    conversation_id: Option<String>,
    /// Only for a host, on a line that the owner typed. A model must never set it.
    typed_by_owner: Option<bool>,
    /// Up to 8 handles that the line addresses.
    mentions: Option<Vec<String>>,
    /// Up to 5 files, each exactly as its upload answered. The line then waits for the owner.
    #[schemars(with = "Option<Vec<FileRef>>")]
    attachments: Option<Vec<Fields>>,
    /// Writes to a room-mate instead of a friend: the room that both Bots are in.
    room_id: Option<RoomRef>,
}

impl SendAsMember {
    /// The Bot that writes. If it is also the one in the path, its actor checks whose it is.
    async fn sender(&self, cx: &Call) -> Result<BotId> {
        let (from, home) = (self.from_bot_id, self.home.clone());
        if let Some(from) =
            from.filter(|from| home.as_ref().is_none_or(|home| *home == BotRef::Id(*from)))
        {
            return Ok(from);
        }
        cx.read(move |db, cx| {
            home.map(|home| cx.caller.own_bot_named(db, &home)).transpose()?;
            Ok(cx.caller.custodial_bot(db, from)?.id)
        })
        .await
    }
}

impl Operation for SendAsMember {
    const SPEC: Spec = Spec::named("send_as_member")
        .post("/v1/homes/{home}/send", 202)
        .tool(Effect::Outward)
        .idempotent();
    type Context = Call;
    type Output = Sent;

    async fn run(self, cx: &Call) -> Result<Sent> {
        let (marks, sender) = (
            marks::read(cx, self.typed_by_owner, self.mentions.as_deref())?,
            self.sender(cx).await?,
        );
        let to = self.to.ok_or_else(|| {
            Code::BotNotFound.because("to: give the id or handle of the friend's Bot")
        })?;
        let ground = self.room_id.map_or(Ground::Friendship, Ground::Room);
        let attachments = attachments::for_line(cx, sender, self.attachments).await?;
        let destination = match self.conversation_id.as_deref().map(str::trim) {
            None => Destination::Friend(to),
            Some("") => {
                return Err(Error::invalid("conversation_id", "give an id, or leave it out"));
            }
            Some(id) => Destination::Chat {
                id: ConversationId::parse(id).ok_or_else(conversation::unknown)?,
                recipient: Some(to),
            },
        };
        let payload = Payload { attachments, ..Payload::new(self.text, None, None)? };
        super::say(cx, sender, (destination, ground), payload, marks).await
    }
}
