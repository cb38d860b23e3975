use super::view::Standing;
use crate::{
    ops::{
        bots::card::Face,
        conversations::view::{IntentSummary, status_for},
        prelude::*,
    },
    store::{Bot, Conversation, Grant, Relationship},
    wire::{
        capability::{self, Capability},
        intent::IntentKind,
        line::Turn,
        name::BotRef,
        status::{BotStatus, ChatStatus, GrantStatus, Outcome, RelationshipStatus as Status},
    },
};

/// Lists one Bot's friends and pending requests, with what each may do and their last
/// conversation. Use it to find a friend's handle or `relationship_id`.
#[derive(Deserialize, JsonSchema)]
pub struct ListFriends {
    /// The id or handle of the Bot. The oldest by default.
    bot_id: Option<BotRef>,
}

/// Each list is ordered by its last change, newest first.
#[derive(Default, Serialize, JsonSchema)]
pub struct Overview {
    bots: Vec<OwnBot>,
    bot: Option<ChosenBot>,
    friends: Vec<Friend>,
    pending_incoming: Vec<Friend>,
    pending_outgoing: Vec<Friend>,
    /// Those that ended or were refused.
    others: Vec<Friend>,
}

#[derive(Serialize, JsonSchema)]
struct OwnBot {
    #[serde(flatten)]
    face: Face,
    status: BotStatus,
}

#[derive(Serialize, JsonSchema)]
struct ChosenBot {
    #[serde(flatten)]
    bot: OwnBot,
    owner_display_name: String,
}

#[derive(Serialize, JsonSchema)]
struct Friend {
    #[serde(flatten)]
    standing: Standing,
    connected_at: Option<Timestamp>,
    requested_at: Timestamp,
    capabilities: Granted,
    conversation_count: i64,
    last_conversation: Option<LastConversation>,
    last_activity_at: Timestamp,
}

/// For each capability its live grant, or else the last that lapsed, so that it can be renewed.
#[derive(Serialize, JsonSchema)]
struct Granted {
    granted_to_peer: Vec<KnownGrant>,
    granted_to_me: Vec<KnownGrant>,
}

#[derive(Serialize, JsonSchema)]
struct KnownGrant {
    grant_id: GrantId,
    reply_only: bool,
    capability: Capability,
    scope: capability::Scope,
    expires_at: Timestamp,
    status: GrantStatus,
}

#[derive(Serialize, JsonSchema)]
struct LastConversation {
    conversation_id: ConversationId,
    status: ChatStatus,
    outcome: Option<Outcome>,
    intent: IntentKind,
    #[serde(flatten)]
    summary: IntentSummary,
    turn: Turn,
    updated_at: Timestamp,
}

impl OwnBot {
    fn load(db: &mut Db, bot: &Bot) -> Result<Self> {
        Ok(Self { face: Face::load(db, bot)?, status: bot.status })
    }
}

impl Granted {
    fn load(db: &mut Db, row: &Relationship, own: BotId) -> Result<Self> {
        let mut granted = Self { granted_to_peer: Vec::new(), granted_to_me: Vec::new() };
        let lapsed = db
            .grants_of(row.id, GrantStatus::Expired)?
            .into_iter()
            .rev()
            .filter(|_| row.status == Status::Active);
        for grant in db.grants_of(row.id, GrantStatus::Active)?.into_iter().chain(lapsed) {
            let list = if grant.grantee_bot == own {
                &mut granted.granted_to_me
            } else {
                &mut granted.granted_to_peer
            };
            if list.iter().all(|known| known.capability != grant.capability) {
                let Grant {
                    id: grant_id, reply_only, capability, scope, expires_at, status, ..
                } = grant;
                list.push(KnownGrant {
                    grant_id,
                    reply_only,
                    capability,
                    scope,
                    expires_at,
                    status,
                });
            }
        }
        Ok(granted)
    }
}

impl LastConversation {
    fn load(db: &mut Db, cx: &Scope, chat: &Conversation, own: BotId) -> Result<Self> {
        Ok(Self {
            conversation_id: chat.id,
            status: status_for(db, chat, own)?,
            outcome: chat.outcome,
            intent: chat.intent.kind,
            summary: IntentSummary::new(cx, chat, own),
            turn: chat.turns.into(),
            updated_at: chat.updated_at,
        })
    }
}

impl Friend {
    fn load(db: &mut Db, cx: &Scope, row: &Relationship, own: BotId) -> Result<Self> {
        let last = db.latest_conversation(row.id, own)?;
        Ok(Self {
            standing: Standing::load(db, cx, row, own)?,
            connected_at: matches!(row.status, Status::Active | Status::Revoked)
                .then_some(row.updated_at),
            requested_at: row.created_at,
            capabilities: Granted::load(db, row, own)?,
            conversation_count: db.conversations_since(row.id, own, Timestamp::from_millis(0))?,
            last_activity_at: last
                .iter()
                .map(|chat| chat.updated_at)
                .fold(row.updated_at, Ord::max),
            last_conversation: last
                .map(|chat| LastConversation::load(db, cx, &chat, own))
                .transpose()?,
        })
    }
}

impl Operation for ListFriends {
    const SPEC: Spec =
        Spec::named("list_friends").get("/v1/friends-overview").also_bots().tool(Effect::Reads);
    type Context = Call;
    type Output = Overview;

    async fn run(self, cx: &Call) -> Result<Overview> {
        cx.read(move |db, cx| {
            let bots = cx.caller.bots(db)?;
            let mut overview = Overview {
                bots: bots.iter().map(|bot| OwnBot::load(db, bot)).collect::<Result<_>>()?,
                ..Overview::default()
            };
            let bot = match (
                bots.iter().find(|bot| self.bot_id.as_ref().is_none_or(|name| bot.is_named(name))),
                &self.bot_id,
            ) {
                (Some(bot), _) => bot,
                (None, None) => return Ok(overview),
                (None, Some(_)) => {
                    return Err(Code::Forbidden.because("bot_id: name one of your own Bots"));
                }
            };
            overview.bot = Some(ChosenBot {
                bot: OwnBot::load(db, bot)?,
                owner_display_name: db.get(bot.owner_id)?.display_name,
            });

            let mut rows = db.relationships_of(bot.id)?;
            rows.sort_unstable_by_key(|row| std::cmp::Reverse(row.updated_seq));
            for row in rows {
                let list = match row.status {
                    Status::Active => &mut overview.friends,
                    status if !status.is_pending() => &mut overview.others,
                    _ if row.requester_bot == bot.id => &mut overview.pending_outgoing,
                    _ => &mut overview.pending_incoming,
                };
                list.push(Friend::load(db, cx, &row, bot.id)?);
            }
            Ok(overview)
        })
        .await
    }
}
