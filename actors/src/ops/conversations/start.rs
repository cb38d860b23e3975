use super::view::Opened;
use crate::{
    bot::Destination,
    ops::prelude::*,
    outbound::Ground,
    wire::{
        intent::IntentKind,
        line::{LineText, Marks, Payload},
        name::{self, BotRef},
        status::RelationshipStatus,
        views::Drafted,
    },
};

/// Opens a new conversation with a friend and drafts its first line. `pending_approval` means that
/// it has not left: show the owner the text, then use `decide_approval`. On `friend_not_found` or
/// `ambiguous_friend`, take a handle from `list_friends`. On `bot_not_shared`, wait for them to
/// write first.
#[derive(Deserialize, JsonSchema)]
pub struct StartConversation {
    /// Their handle, Bot id, display name or relationship id.
    friend: String,
    text: LineText,
    /// Which of the owner's Bots writes. By default the oldest whose key the server holds.
    bot_id: Option<BotId>,
    /// `general_chat` by default.
    intent: Option<IntentKind>,
}

#[derive(Serialize, JsonSchema)]
pub struct Started {
    conversation_id: ConversationId,
    conversation: Opened,
    message: Drafted,
}

impl Operation for StartConversation {
    const SPEC: Spec = Spec::named("start_conversation").tool(Effect::Outward);
    type Context = Call;
    type Output = Started;

    async fn run(self, cx: &Call) -> Result<Started> {
        let ends = cx.read(move |db, cx| {
            let bot = cx.caller.custodial_bot(db, self.bot_id)?.id;
            Ok((bot, find_friend(db, bot, &self.friend)?))
        });
        let ((bot, friend), id) = (ends.await?, ConversationId::new(cx.now()));
        let destination = Destination::NewChat {
            friend,
            id,
            kind: self.intent.unwrap_or(IntentKind::GeneralChat),
        };
        let sent = super::say(
            cx,
            bot,
            (destination, Ground::Friendship),
            Payload::new(self.text, None, None)?,
            Marks::default(),
        )
        .await?;
        let conversation = cx.read(move |db, cx| {
            let chat = db.get(id)?;
            Opened::load(db, cx, &chat)
        });
        Ok(Started {
            conversation_id: id,
            conversation: conversation.await?,
            message: sent.message,
        })
    }
}

/// The one friend of `bot` that `text` means. A friend can copy another's name, so a name that
/// fits two is refused; an id, or a handle with its `@`, fits only one.
fn find_friend(db: &mut Db, bot: BotId, text: &str) -> Result<BotId> {
    let text = text.trim();
    let unknown =
        || Code::FriendNotFound.because("friend: no friend goes by that; see list_friends");
    if let Some(id) = RelationshipId::parse(text) {
        let own = db.find(id)?.filter(|row| row.parties().any(|party| party.bot == bot));
        let friendship = own.filter(|row| row.status == RelationshipStatus::Active);
        return friendship.map(|row| row.other(bot).bot).ok_or_else(unknown);
    }
    let reference = BotRef::from(text);
    let mut found = Vec::new();
    if let Some(named) = db.bot_named(&reference)? {
        found.extend(db.friendship(bot, named.id)?.map(|_| named.id));
    }
    if !text.starts_with('@') && !matches!(reference, BotRef::Id(_)) {
        let wanted = name::display_name(text).unwrap_or_default().to_lowercase();
        let called = db
            .friend_names(bot)?
            .into_iter()
            .filter(|friend| friend.display_name.to_lowercase() == wanted);
        found.extend(called.map(|friend| friend.bot));
    }
    found.dedup();
    match found[..] {
        [] => Err(unknown()),
        [friend] => Ok(friend),
        _ => Err(Code::AmbiguousFriend
            .because("friend: several friends go by that name; give an @handle")),
    }
}
