use super::view::ChatView;
use crate::{ops::prelude::*, store::Page, wire::input::Count};

/// Lists the conversations of the caller's Bots, newest first, without their lines.
#[derive(Deserialize, JsonSchema)]
pub struct ListConversations {
    /// 100 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct Conversations {
    conversations: Vec<ChatView>,
    next_before: Option<Seq>,
}

impl Operation for ListConversations {
    const SPEC: Spec =
        Spec::named("list_conversations").get("/v1/conversations").also_bots().tool(Effect::Reads);
    type Context = Call;
    type Output = Conversations;

    async fn run(self, cx: &Call) -> Result<Conversations> {
        let page = Page::new(self.limit, self.before);
        cx.read(move |db, cx| {
            let page = db.conversations_of(cx.caller.owner, cx.caller.scope, page)?;
            let sides =
                page.rows.iter().filter_map(|chat| Some((chat, cx.caller.side(chat.parties())?)));
            let conversations = sides
                .map(|(chat, side)| ChatView::load(db, cx, chat, side.bot))
                .collect::<Result<_>>()?;
            Ok(Conversations { conversations, next_before: page.next_before })
        })
        .await
    }
}
