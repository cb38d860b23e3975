use super::{get::Line, view::ChatView};
use crate::{
    ops::prelude::*,
    store::{ChatChoice, Conversation, Page},
    wire::{
        input::{Count, Switch},
        name::BotRef,
        words,
    },
};

/// Lists the conversations of the caller's Bots, newest first, without their lines.
#[derive(Deserialize, JsonSchema)]
pub struct ListConversations {
    /// Only those with this Bot: its id or handle.
    peer: Option<BotRef>,
    /// Only those that are not closed.
    #[serde(default)]
    unclosed: Switch,
    /// `activity` lists the last used first, each with its `last_line`.
    order: Option<ChatOrder>,
    /// 100 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

words! {
    /// What makes one chat newer than another.
    ChatOrder {
        /// It was opened later.
        Age = "age",
        /// It was used later.
        Activity = "activity",
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Conversations {
    conversations: Vec<ChatRow>,
    next_before: Option<Seq>,
}

#[derive(Serialize, JsonSchema)]
struct ChatRow {
    #[serde(flatten)]
    chat: ChatView,
    /// In the order of activity: the newest line that was delivered, if any was.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_line: Option<Line>,
}

impl ChatRow {
    fn load(
        db: &mut Db,
        cx: &Scope,
        chat: &Conversation,
        own: BotId,
        has_line: bool,
    ) -> Result<Self> {
        let last = if has_line { db.last_delivered(chat.id)? } else { None };
        let line =
            |last| Result::<_>::Ok(Line::new(cx, last, &db.public_bot(chat.other(own).bot)?));
        Ok(Self {
            last_line: last.map(line).transpose()?,
            chat: ChatView::load(db, cx, chat, own)?,
        })
    }
}

impl Operation for ListConversations {
    const SPEC: Spec =
        Spec::named("list_conversations").get("/v1/conversations").also_bots().tool(Effect::Reads);
    type Context = Call;
    type Output = Conversations;

    async fn run(self, cx: &Call) -> Result<Conversations> {
        let (page, by_activity) =
            (Page::new(self.limit, self.before), self.order == Some(ChatOrder::Activity));
        cx.read(move |db, cx| {
            let other = match self.peer.map(|peer| db.bot_named(&peer)).transpose()? {
                // The same as for a stranger, so that it does not tell which handles exist.
                Some(None) => return Ok(Conversations::default()),
                named => named.flatten().map(|bot| bot.id),
            };
            let wanted = ChatChoice {
                own: cx.caller.scope,
                other,
                only_unclosed: self.unclosed.0,
                by_activity,
            };
            let page = db.conversations_of(cx.caller.owner, wanted, page)?;
            let sides =
                page.rows.iter().filter_map(|chat| Some((chat, cx.caller.side(chat.parties())?)));
            let conversations = sides
                .map(|(chat, side)| ChatRow::load(db, cx, chat, side.bot, by_activity))
                .collect::<Result<_>>()?;
            Ok(Conversations { conversations, next_before: page.next_before })
        })
        .await
    }
}
