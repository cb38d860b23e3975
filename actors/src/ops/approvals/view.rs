//! A card as its owner sees it: all that would leave, and where to.

use crate::{
    ops::{actions, conversations::view::ChatState, invites::view::InviteView, prelude::*},
    outbound,
    policy::{holds, screen},
    store::{BotAction, Card, GrantRequest, RoomLine},
    wire::{
        calendar::{ActionKind, ActionStatus, Params},
        capability::{self, Capabilities, Capability},
        event::CardSubject,
        file::FileRef,
        line::{Flag, HoldReason, Marks, Payload, Span},
        room::Words,
        status::{CardKind, CardStatus, DecidedVia, MessageStatus},
        untrusted::Aside,
        views::PublicBot,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct CardView {
    approval_id: ApprovalId,
    kind: CardKind,
    status: CardStatus,
    /// The owner's decision, or why the card was cancelled.
    decision: Option<String>,
    decided_via: Option<DecidedVia>,
    /// The card in one line.
    pub summary: String,
    reasons: Vec<String>,
    risk_flags: Vec<Flag>,
    /// Where the drafted text reads like instructions to a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    injection_spans: Vec<Span>,
    /// On every line, and on anything else in which the screen found something.
    #[serde(skip_serializing_if = "Option::is_none")]
    hold_reason: Option<HoldReason>,
    bot_id: BotId,
    sender: PublicBot,
    conversation_id: Option<ConversationId>,
    created_at: Timestamp,
    decided_at: Option<Timestamp>,
    expires_at: Timestamp,
    #[serde(flatten)]
    detail: Detail,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation: Option<ChatState>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Detail {
    Message {
        message_id: MessageId,
        to: PublicBot,
        /// The draft, never the owner's edit.
        payload: Payload,
        #[serde(flatten)]
        marks: Marks,
        status: MessageStatus,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<ListedFile>,
    },
    Action {
        action_id: ActionId,
        action_type: ActionKind,
        params: Params,
        justification: Option<String>,
        status: ActionStatus,
    },
    Relationship {
        relationship_id: RelationshipId,
        target: PublicBot,
        message: Option<String>,
        requested_capabilities: Capabilities,
        offered_capabilities: Capabilities,
    },
    Invite(InviteView),
    GrantRequest {
        relationship_id: RelationshipId,
        capability: Capability,
        scope: capability::Scope,
        reason: Option<String>,
        grantee_bot: BotId,
        /// The Bot that asks.
        from: PublicBot,
        /// The Bot over which it asks.
        to: PublicBot,
        #[serde(flatten)]
        aside: Aside,
    },
    #[serde(untagged)]
    Room {
        room_id: RoomId,
        face_room: RoomDraft,
        /// The same text, where a card for a chat has it.
        message: Carried,
    },
}

#[derive(Serialize, JsonSchema)]
struct RoomDraft {
    room_id: RoomId,
    message_id: RoomLineId,
    /// The draft, never the owner's edit.
    payload: Words,
    #[serde(flatten)]
    marks: Marks,
    status: MessageStatus,
}

#[derive(Serialize, JsonSchema)]
struct ListedFile {
    #[serde(flatten)]
    file: FileRef,
    size_label: String,
}

#[derive(Serialize, JsonSchema)]
struct Carried {
    payload: Words,
}

fn line_summary(to: &PublicBot, payload: &Payload) -> String {
    let words = format!("Send to {}: {}", to.handle, opening_words(&payload.text));
    let files = payload
        .attachments
        .iter()
        .map(|file| format!(" [file: {} ({})]", file.name, file.size_label()));
    std::iter::once(words).chain(files).collect()
}

impl Detail {
    /// The detail of `card`, its summary and its reasons.
    fn load(db: &mut Db, cx: &Scope, card: &Card) -> Result<(Self, String, Vec<String>)> {
        Ok(match card.subject {
            CardSubject::Message(message_id) => {
                let message = db.get(message_id)?;
                let recipient = db.get(message.conversation_id)?.other(card.bot_id);
                let to = db.public_bot(recipient.bot)?;
                let summary = line_summary(&to, &message.payload);
                let (payload, marks, status) = (message.payload, message.marks, message.status);
                let attachments = payload
                    .attachments
                    .iter()
                    .map(|file| ListedFile { size_label: file.size_label(), file: file.clone() })
                    .collect();
                (
                    Self::Message { message_id, to, payload, marks, status, attachments },
                    summary,
                    holds::reasons(&card.findings),
                )
            }
            CardSubject::RoomLine(message_id) => {
                let RoomLine { room_id, text, mut marks, status, .. } = db.get(message_id)?;
                if card.status == CardStatus::Pending {
                    marks.mentions = outbound::seated(db, room_id, &marks.mentions)?;
                }
                let (summary, payload) =
                    (format!("Say in a room: {}", opening_words(&text)), Words { text });
                let message = Carried { payload: payload.clone() };
                let face_room = RoomDraft { room_id, message_id, payload, marks, status };
                (
                    Self::Room { room_id, face_room, message },
                    summary,
                    holds::reasons(&card.findings),
                )
            }
            CardSubject::Action(action_id) => {
                let action = db.get(action_id)?;
                let chat = db.get(action.conversation_id)?;
                let summary = actions::view::summary(db, &action, &chat, card.owner_id)?;
                let BotAction { kind: action_type, params, justification, status, .. } = action;
                (
                    Self::Action { action_id, action_type, params, justification, status },
                    summary,
                    holds::action_reasons(action_type),
                )
            }
            CardSubject::Relationship(relationship_id) => {
                let request = db.get(relationship_id)?;
                let target = db.public_bot(request.target_bot)?;
                let summary = format!("Ask {} to be friends", target.handle);
                let reasons = ["relationship.requires_owner"]
                    .into_iter()
                    .chain(request.invite_id.map(|_| "invite"));
                let detail = Self::Relationship {
                    relationship_id,
                    target,
                    message: request.message,
                    requested_capabilities: request.requested,
                    offered_capabilities: request.offered,
                };
                (detail, summary, reasons.map(str::to_owned).collect())
            }
            CardSubject::GrantRequest(id) => {
                let GrantRequest {
                    relationship_id, grantee_bot, capability, scope, reason, ..
                } = db.get(id)?;
                let friend = db.get(relationship_id)?.other(grantee_bot);
                let (from, to, mut aside) =
                    (db.public_bot(grantee_bot)?, db.public_bot(friend.bot)?, Aside::default());
                let (summary, reason) = if card.bot_id == grantee_bot {
                    (format!("Ask {} for {capability}", to.handle), reason)
                } else {
                    (
                        format!("Grant {capability} to {}", from.handle),
                        aside.pass(cx.caller.audience(), "reason", reason),
                    )
                };
                let detail = Self::GrantRequest {
                    relationship_id,
                    capability,
                    scope,
                    reason,
                    grantee_bot,
                    from,
                    to,
                    aside,
                };
                (detail, summary, vec!["grant.requires_owner".to_owned()])
            }
            CardSubject::Invite(id) => {
                let invite = db.get(id)?;
                let detail = Self::Invite(InviteView::load(db, cx, invite)?);
                (
                    detail,
                    "Publish an invite link".to_owned(),
                    vec!["invite.requires_owner".to_owned()],
                )
            }
        })
    }
}

/// The first 80 characters on one line, with a mark if there are more.
fn opening_words(text: &str) -> String {
    let mut characters =
        text.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c });
    let opening: String = characters.by_ref().take(80).collect();
    if characters.next().is_some() { opening + "…" } else { opening }
}

impl CardView {
    pub fn load(db: &mut Db, cx: &Scope, card: Card) -> Result<Self> {
        let (detail, summary, reasons) = Detail::load(db, cx, &card)?;
        let chat = card.conversation_id.map(|id| db.get(id)).transpose()?;
        let kind = card.subject.kind();
        let reason = if card.room_id.is_some() { holds::reason_in_room } else { holds::reason };
        let is_held = kind.is_line() || !holds::is_clean(&card.findings);
        Ok(Self {
            approval_id: card.id,
            kind,
            status: card.status,
            decision: card.decision,
            decided_via: card.decided_via,
            summary,
            reasons,
            risk_flags: if cx.caller.speaks_for_person() {
                screen::flags_for_person(&card.findings)
            } else {
                screen::flags(&card.findings)
            },
            injection_spans: card.findings.injection_spans.clone(),
            hold_reason: is_held.then(|| reason(&card.findings)),
            bot_id: card.bot_id,
            sender: if let Detail::GrantRequest { from, .. } = &detail {
                from.clone()
            } else {
                db.public_bot(card.bot_id)?
            },
            conversation_id: card.conversation_id,
            created_at: card.created_at,
            decided_at: card.decided_at,
            expires_at: card.expires_at,
            detail,
            conversation: chat
                .map(|chat| ChatState::load(db, cx, &chat, card.bot_id))
                .transpose()?,
        })
    }
}
