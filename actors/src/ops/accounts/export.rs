use serde_json::value::RawValue;

use super::me::Identity;
use crate::{
    ops::{
        approvals::view::CardView,
        attachments::list::FileRow,
        calendar::{
            get_connection::ConnectionView,
            list_entries::{EntryView, ListCalendarEntries},
        },
        conversations::{get::Line, view::ChatView},
        friends::list::{self as friends, RelationshipRow},
        invites::view::InviteView,
        memories::recall::MemoryView,
        pip::{get_keys::Keys, list_exchanges::Exchanges, view::ExchangeView},
        prelude::*,
        rooms::{self, view::Outline},
        tokens::{self, list::TokenRow},
        visitors::view::AccessTokenView,
        webhooks::view::WebhookView,
    },
    store::{ChatChoice, Page, Paged},
    wire::{record::Chained, status::CardStatus},
};

/// About how many records one answer holds.
const PAGE: u32 = 500;

/// Gives everything that the server holds for the owner, apart from secrets, a page at a time.
#[derive(Deserialize, JsonSchema)]
pub struct Export {
    /// The last `next_cursor`. Leave it out to begin.
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ExportPage {
    records: Vec<Exported>,
    /// Null after the last page.
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", content = "data", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "a page of them lives only until it is serialised")]
enum Exported {
    Account {
        #[serde(flatten)]
        identity: Identity,
        signed_up_from: Option<String>,
    },
    ConnectorToken(TokenRow),
    Relationship(RelationshipRow),
    Room(Outline),
    CalendarEntry(EntryView),
    CalendarConnection(ConnectionView),
    Attachment(FileRow),
    Webhook(WebhookView),
    Invite(InviteView),
    Conversation {
        #[serde(flatten)]
        chat: ChatView,
        summary: Option<String>,
    },
    Message {
        conversation_id: ConversationId,
        #[serde(flatten)]
        line: Line,
    },
    Approval(CardView),
    Memory(MemoryView),
    PipKeys(Keys),
    PipExchange(ExchangeView),
    AccessToken(AccessTokenView),
    Event(#[schemars(with = "crate::wire::json::Fields")] Box<RawValue>),
    Audit(Chained),
}

/// How far an export has come. A client gets it as opaque text.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    Account,
    Invites(Seq),
    /// In the newest chat before the first, and there before the second.
    Chats(Seq, Seq),
    Cards(Seq),
    Memories(Seq),
    Exchanges(Seq),
    /// In the queue of the owner's nth Bot, after a cursor.
    Events(usize, Seq),
    Audit(Seq),
}

fn page(before: Seq) -> Page {
    Page { before, limit: PAGE }
}

impl Place {
    /// Adds the next records of the main database, and moves on. The audit log is not there.
    fn step(self, db: &mut Db, cx: &Scope, records: &mut Vec<Exported>) -> Result<Self> {
        let owner = cx.caller.owner;
        Ok(match self {
            Self::Account => {
                let (identity, signed_up_from) =
                    (Identity::load(db, cx)?, db.get(owner)?.signed_up_from);
                records.push(Exported::Account { identity, signed_up_from });
                records.extend(
                    db.tokens_of(owner, tokens::KINDS)?
                        .into_iter()
                        .map(|token| Exported::ConnectorToken(token.into())),
                );
                records
                    .extend(friends::list(db, cx, None)?.into_iter().map(Exported::Relationship));
                records.extend(rooms::list::list(db, cx)?.into_iter().map(Exported::Room));
                add_services(db, cx, records)?;
                Self::Invites(Seq::MAX)
            }
            Self::Invites(before) => {
                let invites = db.invites_of(owner, None, false, page(before))?;
                for invite in invites.rows {
                    records.push(Exported::Invite(InviteView::load(db, cx, invite)?));
                }
                invites.next_before.map_or(Self::Chats(Seq::MAX, Seq::MAX), Self::Invites)
            }
            Self::Chats(before, line_before) => {
                let Some(chat) = db
                    .conversations_of(owner, ChatChoice::default(), Page { before, limit: 1 })?
                    .rows
                    .pop()
                else {
                    return Ok(Self::Cards(Seq::MAX));
                };
                let own =
                    if chat.initiator_owner == owner { chat.initiator_bot } else { chat.peer_bot };
                if line_before == Seq::MAX {
                    let summary = chat.summary_for(own).map(str::to_owned);
                    records.push(Exported::Conversation {
                        chat: ChatView::load(db, cx, &chat, own)?,
                        summary,
                    });
                }
                let (peer, lines) = (
                    db.public_bot(chat.other(own).bot)?,
                    db.messages_for(chat.id, own, page(line_before))?,
                );
                let export = |message| Exported::Message {
                    conversation_id: chat.id,
                    line: Line::new(cx, message, &peer),
                };
                records.extend(lines.rows.into_iter().map(export));
                lines
                    .next_before
                    .map_or(Self::Chats(chat.seq, Seq::MAX), |next| Self::Chats(chat.seq + 1, next))
            }
            Self::Cards(before) => {
                let cards = db.cards_of(owner, None, CardStatus::ALL, page(before))?;
                for card in cards.rows {
                    records.push(Exported::Approval(CardView::load(db, cx, card)?));
                }
                cards.next_before.map_or(Self::Memories(Seq::MAX), Self::Cards)
            }
            Self::Memories(before) => {
                let Paged { rows, next_before } = db.memories_of(owner, page(before), |_| true)?;
                records.extend(
                    rows.into_iter().map(|memory| {
                        Exported::Memory(MemoryView::new(cx.caller.audience(), memory))
                    }),
                );
                next_before.map_or(Self::Exchanges(Seq::MAX), Self::Memories)
            }
            Self::Exchanges(before) => {
                let Exchanges { exchanges, next_before } = Exchanges::load(db, cx, page(before))?;
                records.extend(exchanges.into_iter().map(Exported::PipExchange));
                next_before.map_or(Self::Events(0, 0), Self::Exchanges)
            }
            Self::Events(nth, since) => {
                let Some(bot) = db.bots_of(owner)?.into_iter().nth(nth) else {
                    return Ok(Self::Audit(Seq::MAX));
                };
                let events = db.inbox(owner, &[bot.id], since, PAGE)?;
                let next = events
                    .last()
                    .map_or(Self::Events(nth + 1, 0), |last| Self::Events(nth, last.cursor));
                for event in events {
                    records.push(Exported::Event(RawValue::from_string(event.json)?));
                }
                next
            }
            Self::Audit(_) => self,
        })
    }
}

/// Adds the calendar, the keys, the access tokens, the files' descriptions and the webhooks, each of which a quota bounds.
fn add_services(db: &mut Db, cx: &Scope, records: &mut Vec<Exported>) -> Result<()> {
    records.extend(
        ListCalendarEntries::default().list(db, cx)?.into_iter().map(Exported::CalendarEntry),
    );
    records.push(Exported::PipKeys(Keys::load(db, cx.caller.owner)?));
    records.extend(
        db.access_tokens_of(cx.caller.owner)?
            .into_iter()
            .map(|token| Exported::AccessToken(token.into())),
    );
    if db.caldav_of(cx.caller.owner)?.is_some() {
        records.push(Exported::CalendarConnection(ConnectionView::load(db, cx)?));
    }
    for file in db.attachments_of(cx.caller.owner)? {
        records.push(Exported::Attachment(FileRow::load(db, &file)?));
    }
    for bot in cx.caller.bots(db)? {
        if db.webhook_of(bot.id)?.is_some_and(|webhook| webhook.updated_at.is_some()) {
            records.push(Exported::Webhook(WebhookView::load(db, cx, bot.party())?));
        }
    }
    Ok(())
}

impl Operation for Export {
    const SPEC: Spec = Spec::named("export").get("/v1/me/export");
    type Context = Call;
    type Output = ExportPage;

    async fn run(self, cx: &Call) -> Result<ExportPage> {
        let parse = |cursor: String| serde_json::from_slice(&hex::decode(cursor).ok()?).ok();
        let place = self.cursor.map_or(Some(Place::Account), parse);
        let mut place =
            place.ok_or_else(|| Error::invalid("cursor", "give the last next_cursor unchanged"))?;
        let (records, next) = if let Place::Audit(before) = place {
            let (excerpt, _) = cx.platform.audit.query(cx.caller.owner, None, page(before)).await?;
            (
                excerpt.page.rows.into_iter().map(Exported::Audit).collect(),
                excerpt.page.next_before.map(Place::Audit),
            )
        } else {
            let stored = cx.read(move |db, cx| {
                let mut records = Vec::new();
                while records.len() < PAGE as usize && !matches!(place, Place::Audit(_)) {
                    place = place.step(db, cx, &mut records)?;
                }
                Ok((records, Some(place)))
            });
            stored.await?
        };
        Ok(ExportPage {
            records,
            next_cursor: next.map(|next| serde_json::to_vec(&next).map(hex::encode)).transpose()?,
        })
    }
}
