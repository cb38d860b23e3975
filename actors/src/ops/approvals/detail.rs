//! What a card of each kind would let out.

use crate::{
    ops::{
        actions::{self, view::Invitation},
        invites::view::InviteView,
        pip::view::CardLetter,
        prelude::*,
        visitors::view::CardCall,
    },
    outbound,
    policy::holds,
    store::{BotAction, Card, GrantRequest, Message, RoomLine},
    wire::{
        calendar::{ActionKind, ActionStatus, Params},
        capability::{self, Capabilities, Capability},
        card::CardSubject,
        file::FileRef,
        id::GrantRequestId,
        line::{Marks, Payload},
        room::{Caption, Words},
        status::{CardStatus, MessageStatus},
        untrusted::Aside,
        views::PublicBot,
    },
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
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
        /// Letting it out also shows the peer the text of the chat's intent.
        shares_intent: bool,
    },
    Action {
        action_id: ActionId,
        action_type: ActionKind,
        params: Params,
        justification: Option<String>,
        status: ActionStatus,
        /// The Bot of the other owner in the meeting.
        to: PublicBot,
        /// For an acceptance: the meeting, while the invitation stands.
        meeting: Option<Invitation>,
    },
    Relationship {
        relationship_id: RelationshipId,
        target: PublicBot,
        message: Option<String>,
        requested_capabilities: Capabilities,
        offered_capabilities: Capabilities,
    },
    Invite(InviteView),
    Pip(CardLetter),
    ToolCall(CardCall),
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
pub struct RoomDraft {
    room_id: RoomId,
    message_id: RoomLineId,
    /// The draft, never the owner's edit.
    payload: Words,
    #[serde(flatten)]
    marks: Marks,
    status: MessageStatus,
    room_name: Option<String>,
    /// How many sit in the room now.
    member_count: i64,
    #[serde(flatten)]
    aside: Aside,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedFile {
    #[serde(flatten)]
    file: FileRef,
    size_label: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Carried {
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

/// The first 80 characters on one line, with a mark if there are more.
fn opening_words(text: &str) -> String {
    let mut characters =
        text.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c });
    let opening: String = characters.by_ref().take(80).collect();
    if characters.next().is_some() { opening + "…" } else { opening }
}

/// A card's subject, in full and in one line, and the rules by which it waits.
pub struct Described {
    pub detail: Detail,
    pub summary: String,
    pub reasons: Vec<String>,
}

impl Described {
    pub fn load(db: &mut Db, cx: &Scope, card: &Card) -> Result<Self> {
        match card.subject {
            CardSubject::Message(id) => Self::line(db, card, id),
            CardSubject::RoomLine(id) => Self::room_line(db, cx, card, id),
            CardSubject::Action(id) => Self::action(db, cx, card, id),
            CardSubject::Relationship(id) => Self::friend_request(db, id),
            CardSubject::GrantRequest(id) => Self::grant_request(db, cx, card, id),
            CardSubject::PipOutbound(id) | CardSubject::PipReview(id) => {
                let (letter, summary) =
                    CardLetter::load(db, cx, id, card.status == CardStatus::Pending)?;
                Ok(Self {
                    detail: Detail::Pip(letter),
                    summary,
                    reasons: holds::reasons(&card.findings),
                })
            }
            CardSubject::ToolCall(id) => {
                let (call, summary) = CardCall::load(db, id)?;
                Ok(Self {
                    detail: Detail::ToolCall(call),
                    summary,
                    reasons: vec!["tool.sensitive".to_owned()],
                })
            }
            CardSubject::Invite(id) => {
                let invite = db.get(id)?;
                Ok(Self {
                    detail: Detail::Invite(InviteView::load(db, cx, invite)?),
                    summary: "Publish an invite link".to_owned(),
                    reasons: vec!["invite.requires_owner".to_owned()],
                })
            }
        }
    }

    fn line(db: &mut Db, card: &Card, message_id: MessageId) -> Result<Self> {
        let Message { conversation_id, payload, marks, status, .. } = db.get(message_id)?;
        let chat = db.get(conversation_id)?;
        let to = db.public_bot(chat.other(card.bot_id).bot)?;
        let shares_intent = chat.initiator_bot == card.bot_id && !chat.initiator_spoke;
        let listed =
            |file: &FileRef| ListedFile { size_label: file.size_label(), file: file.clone() };
        let attachments = payload.attachments.iter().map(listed).collect();
        Ok(Self {
            summary: line_summary(&to, &payload),
            reasons: holds::reasons(&card.findings),
            detail: Detail::Message {
                message_id,
                to,
                payload,
                marks,
                status,
                attachments,
                shares_intent,
            },
        })
    }

    fn room_line(db: &mut Db, cx: &Scope, card: &Card, message_id: RoomLineId) -> Result<Self> {
        let RoomLine { room_id, text, mut marks, status, .. } = db.get(message_id)?;
        if card.status == CardStatus::Pending {
            marks.mentions = outbound::seated(db, room_id, &marks.mentions)?;
        }
        let (summary, payload) =
            (format!("Say in a room: {}", opening_words(&text)), Words { text });
        let (room, mut aside) = (db.get(room_id)?, Aside::default());
        let room_name = room.name.and_then(|Caption { text, by }| {
            aside.pass(cx.caller.audience_for(by), "room_name", Some(text))
        });
        let (message, member_count) = (Carried { payload: payload.clone() }, room.member_count);
        let face_room = RoomDraft {
            room_id,
            message_id,
            payload,
            marks,
            status,
            room_name,
            member_count,
            aside,
        };
        let reasons = holds::reasons(&card.findings);
        Ok(Self { detail: Detail::Room { room_id, face_room, message }, summary, reasons })
    }

    fn action(db: &mut Db, cx: &Scope, card: &Card, action_id: ActionId) -> Result<Self> {
        let action = db.get(action_id)?;
        let chat = db.get(action.conversation_id)?;
        let summary = actions::view::summary(db, &action, &chat, card.owner_id)?;
        let to = db.public_bot(chat.other(action.actor_bot).bot)?;
        let meeting = Invitation::load(db, cx, &action, &chat)?;
        let BotAction { kind: action_type, params, justification, status, .. } = action;
        let detail =
            Detail::Action { action_id, action_type, params, justification, status, to, meeting };
        Ok(Self { detail, summary, reasons: holds::action_reasons(action_type) })
    }

    fn friend_request(db: &mut Db, relationship_id: RelationshipId) -> Result<Self> {
        let request = db.get(relationship_id)?;
        let target = db.public_bot(request.target_bot)?;
        let reasons =
            ["relationship.requires_owner"].into_iter().chain(request.invite_id.map(|_| "invite"));
        Ok(Self {
            summary: format!("Ask {} to be friends", target.handle),
            reasons: reasons.map(str::to_owned).collect(),
            detail: Detail::Relationship {
                relationship_id,
                target,
                message: request.message,
                requested_capabilities: request.requested,
                offered_capabilities: request.offered,
            },
        })
    }

    fn grant_request(db: &mut Db, cx: &Scope, card: &Card, id: GrantRequestId) -> Result<Self> {
        let GrantRequest { relationship_id, grantee_bot, capability, scope, reason, .. } =
            db.get(id)?;
        let friend = db.get(relationship_id)?.other(grantee_bot);
        let (from, to, mut aside) =
            (db.public_bot(grantee_bot)?, db.public_bot(friend.bot)?, Aside::default());
        let (summary, reason) = if card.bot_id == grantee_bot {
            (format!("Ask {} for {capability}", to.handle), reason)
        } else {
            let reason = aside.pass(cx.caller.audience(), "reason", reason);
            (format!("Grant {capability} to {}", from.handle), reason)
        };
        let detail = Detail::GrantRequest {
            relationship_id,
            capability,
            scope,
            reason,
            grantee_bot,
            from,
            to,
            aside,
        };
        Ok(Self { detail, summary, reasons: vec!["grant.requires_owner".to_owned()] })
    }
}
