use super::view::{IntentSummary, status_for};
use crate::{
    ops::{
        prelude::*,
        rooms::{self, search::FoundRoom},
    },
    wire::{name::Handle, status::ChatStatus, views::PublicBot},
};

const MOST: usize = 20;

/// Finds the caller's unclosed conversations and rooms by the handle or name of any Bot in them, or
/// by a room's name, topic or note, in any case. It never looks at what was said.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// 2 to 100 characters.
    q: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    query: String,
    /// At most 20, most recently active first.
    chats: Vec<FoundChat>,
    /// At most 20, most recently active first.
    rooms: Vec<FoundRoom>,
}

#[derive(Serialize, JsonSchema)]
struct FoundChat {
    conversation_id: ConversationId,
    status: ChatStatus,
    #[serde(flatten)]
    summary: IntentSummary,
    updated_at: Timestamp,
    /// The other side.
    peer: PublicBot,
}

impl Operation for Search {
    const SPEC: Spec = Spec::named("search").get("/v1/search").for_any_token();
    type Context = Call;
    type Output = Found;

    async fn run(self, cx: &Call) -> Result<Found> {
        let query = self.q.unwrap_or_default().trim().to_owned();
        if !(2..=100).contains(&query.encode_utf16().count()) {
            return Err(Code::InvalidQuery.because("q: give 2 to 100 characters"));
        }
        cx.read(move |db, cx| {
            let wanted = query.to_lowercase();
            let contains = |text: &str| text.to_lowercase().contains(&wanted);
            let matches =
                |handle: &Handle, name: &str| contains(&handle.to_string()) || contains(name);
            let mut found = Vec::new();
            for own in cx.caller.bots(db)? {
                let all_match = matches(&own.handle, &own.display_name);
                for chat in db.room_threads_of(own.id)? {
                    let mate = db.get(chat.other(own.id).bot)?;
                    if chat.parties().any(|party| party.bot == own.id)
                        && (all_match || matches(&mate.handle, &mate.display_name))
                    {
                        found.push((chat.updated_seq, chat.id, own.id));
                    }
                }
                for friend in db.friend_names(own.id)? {
                    if all_match || matches(&friend.handle, &friend.display_name) {
                        found.extend(
                            db.running_conversations(friend.relationship, own.id)?
                                .into_iter()
                                .map(|(seq, id)| (seq, id, own.id)),
                        );
                    }
                }
            }
            found.sort_unstable_by_key(|(active_at, ..)| std::cmp::Reverse(*active_at));
            let chats = found.into_iter().take(MOST).map(|(_, id, own)| {
                let chat = db.get(id)?;
                Ok(FoundChat {
                    conversation_id: id,
                    status: status_for(db, &chat, own)?,
                    summary: IntentSummary::new(cx, &chat, own),
                    updated_at: chat.updated_at,
                    peer: db.public_bot(chat.other(own).bot)?,
                })
            });
            Ok(Found {
                chats: chats.collect::<Result<_>>()?,
                rooms: rooms::search::find(db, cx, contains, MOST)?,
                query,
            })
        })
        .await
    }
}
