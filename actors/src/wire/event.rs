//! What arrives in a Bot's queue.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    calendar::{Hosts, Interval, Meeting, Obstacle, Params, Titled},
    capability::Capability,
    card::CardSubject,
    envelope::Header,
    file::FileRef,
    id::{
        ActionId, ApprovalId, BookingId, BotId, ConversationId, LetterId, MessageId,
        RelationshipId, RoomId,
    },
    intent::{Intent, IntentKind},
    json::Fields,
    line::{Marks, Payload, Security, Turn},
    name::Handle,
    pip::{capability::PipCapability, tool::BotTool},
    room::{LeadChange, Member, Notice, OwnLeave, Recap, Spoken, StartReason},
    status::{CancelReason, CardKind, ChatStatus, Outcome, RelationshipStatus},
    time::Timestamp,
    untrusted::{Trust, Untrusted},
    views::{Action, GrantsReady, PublicBot},
    words,
};

macro_rules! events {
    ($($(#[$doc:meta])* $variant:ident = $word:literal $fields:tt,)+) => {
        words! {
            /// The type of an event.
            EventKind { $($(#[$doc])* $variant = $word,)+ }
        }

        /// The data of an event.
        #[derive(Debug, Serialize, JsonSchema)]
        #[serde(untagged)]
        pub enum Event<'a> {
            $($(#[$doc])* $variant $fields,)+
        }

        impl Event<'_> {
            pub fn kind(&self) -> EventKind {
                match self {
                    $(Self::$variant { .. } => EventKind::$variant,)+
                }
            }
        }
    };
}

events! {
    /// `message.received`: a friend's Bot said something.
    MessageReceived = "message.received" {
        #[serde(flatten)]
        line: &'a Received,
        /// The platform's signature over the canonical JSON of the other data fields.
        platform_countersig: &'a str,
    },
    /// `pip.received`: a friend's request or answer by babot/1 is before the owner.
    PipReceived = "pip.received" {
        /// Pass it as `in_reply_to` to draft an answer.
        exchange_id: LetterId,
        capability: PipCapability,
        from: &'a PublicBot,
        expects_reply: bool,
        /// The payload.
        #[serde(flatten)]
        words: Untrusted<&'a Params>,
        security: Security,
    },
    /// `pip.failed`: a letter for another server did not get there.
    PipFailed = "pip.failed" {
        exchange_id: LetterId,
        capability: PipCapability,
        /// The code of the refusal.
        reason: &'a str,
        trust: Trust,
    },
    /// `pip.chain_broken`: a friend has a new key, for which their last one does not vouch.
    PipChainBroken = "pip.chain_broken" {
        relationship_id: RelationshipId,
        from: &'a PublicBot,
        epoch: i32,
        trust: Trust,
    },
    /// `relationship.paused`: an owner has paused a friendship, or lifted their pause.
    RelationshipPaused = "relationship.paused" {
        relationship_id: RelationshipId,
        /// Whether it is now paused, by either owner.
        paused: bool,
        trust: Trust,
    },
    /// `visitor.called`: an outside caller left a message, or proposed a meeting.
    VisitorCalled = "visitor.called" {
        tool: BotTool,
        /// What the owner called the caller's token.
        label: &'a str,
        /// The arguments.
        #[serde(flatten)]
        words: Untrusted<&'a Params>,
        security: Security,
    },
    /// `conversation.started`: a friend's Bot opened a chat.
    ConversationStarted = "conversation.started" {
        conversation_id: ConversationId,
        from: &'a PublicBot,
        #[serde(flatten)]
        words: Untrusted<Stated>,
    },
    /// `conversation.paused`: a chat takes no lines until an owner resumes it.
    ConversationPaused = "conversation.paused" {
        conversation_id: ConversationId,
        status: ChatStatus,
        reason: &'static str,
        trust: Trust,
    },
    /// `conversation.resumed`: an owner lifted a pause.
    ConversationResumed = "conversation.resumed" {
        conversation_id: ConversationId,
        max_turns: (),
        trust: Trust,
    },
    /// `conversation.closed`: a chat is over.
    ConversationClosed = "conversation.closed" {
        conversation_id: ConversationId,
        outcome: Outcome,
        #[serde(flatten)]
        closing: Closing<'a>,
    },
    /// `message.not_delivered`: the peer's home could not hand a delivered line to its Bot.
    MessageNotDelivered = "message.not_delivered" {
        message_id: MessageId,
        conversation_id: ConversationId,
        to: &'a PublicBot,
        reason: &'static str,
        trust: Trust,
    },
    /// `approval.created`: a card waits for this Bot's owner.
    ApprovalCreated = "approval.created" {
        approval_id: ApprovalId,
        kind: CardKind,
        pending_count: i64,
        expires_at: Timestamp,
    },
    /// `approval.digest`: cards were raised during the quiet hours that have now ended.
    ApprovalDigest = "approval.digest" {
        count: usize,
        /// The first five.
        approval_ids: &'a [ApprovalId],
        pending_count: usize,
    },
    /// `grant.expiring`: a grant will lapse in a week, unless it is given again.
    GrantExpiring = "grant.expiring" {
        relationship_id: RelationshipId,
        capability: Capability,
        granted_bot: BotId,
        grantee_bot: BotId,
        expires_at: Timestamp,
        trust: Trust,
    },
    /// `conversation.no_response`: the peer's owner did not decide on an answer in time.
    ConversationNoResponse = "conversation.no_response" {
        conversation_id: ConversationId,
        trust: Trust,
    },
    /// `approval.decided`: a card that this Bot raised is settled.
    ApprovalDecided = "approval.decided" {
        approval_id: ApprovalId,
        kind: CardKind,
        /// The owner's decision, `expired` or `cancelled`.
        decision: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<CancelReason>,
        #[serde(flatten)]
        subject: Option<CardSubject>,
        #[serde(flatten)]
        note: Option<OwnersNote<'a>>,
        #[serde(flatten)]
        detail: Option<DecisionDetail<'a>>,
        /// The note of a friend's owner, who is no owner of this Bot's.
        #[serde(flatten)]
        peers_note: Option<Untrusted<PeersNote<'a>>>,
    },
    /// `relationship.requested`: someone waits for this Bot's owner to accept them.
    RelationshipRequested = "relationship.requested" {
        relationship_id: RelationshipId,
        from: &'a PublicBot,
        note: &'static str,
        #[serde(flatten)]
        words: Untrusted<Greeting<'a>>,
    },
    /// `relationship.changed`: a friendship began, was declined or ended.
    RelationshipChanged = "relationship.changed" {
        relationship_id: RelationshipId,
        status: RelationshipStatus,
        #[serde(flatten)]
        grants: Option<&'a GrantsReady>,
    },
    /// `grant.changed`: a grant was given, taken back, given back or has lapsed.
    GrantChanged = "grant.changed" {
        relationship_id: RelationshipId,
        #[serde(skip_serializing_if = "Option::is_none")]
        capability: Option<Capability>,
        /// `granted`, `revoked`, `declined` or `expired`.
        status: &'static str,
        granted_bot: BotId,
        grantee_bot: BotId,
    },
    /// `share.requested`: a friend's Bot tried to write first, but may only reply.
    ShareRequested = "share.requested" {
        relationship_id: RelationshipId,
        bot_id: BotId,
        from: &'a PublicBot,
        attempted: Action,
        trust: Trust,
        note: &'static str,
    },
    /// `event.meeting_booked`: one side's owner has booked a meeting, and the other's is invited.
    MeetingBooked = "event.meeting_booked" {
        conversation_id: ConversationId,
        action_id: ActionId,
        #[serde(flatten)]
        meeting: &'a Meeting,
        #[serde(flatten)]
        hosts: Hosts,
        #[serde(flatten)]
        title: Titled<'a>,
    },
    /// `event.invite_accepted`: the invited owner will come.
    InviteAccepted = "event.invite_accepted" {
        conversation_id: ConversationId,
        action_id: ActionId,
        by: BotId,
        #[serde(flatten)]
        meeting: &'a Meeting,
        trust: Trust,
    },
    /// `event.invite_declined`: the invited owner will not come.
    InviteDeclined = "event.invite_declined" {
        conversation_id: ConversationId,
        booking_id: BookingId,
        #[serde(flatten)]
        slot: Interval,
        trust: Trust,
    },
    /// `event.meeting_cancelled`: the organiser has called a meeting off.
    MeetingCancelled = "event.meeting_cancelled" {
        conversation_id: ConversationId,
        booking_id: BookingId,
        #[serde(flatten)]
        slot: Interval,
        trust: Trust,
    },
    /// `action.failed`: an action of this Bot's was approved, and could not be done.
    ActionFailed = "action.failed" {
        action_id: ActionId,
        conversation_id: ConversationId,
        reason: Obstacle,
        trust: Trust,
    },
    /// `face_room.message`: a Bot said something in a room.
    RoomMessage = "face_room.message" {
        #[serde(flatten)]
        line: &'a Spoken,
        /// The platform's signature over the canonical JSON of the other data fields.
        platform_countersig: &'a str,
    },
    /// `face_room.joined`: a Bot took a seat.
    RoomJoined = "face_room.joined" {
        #[serde(flatten)]
        notice: Notice,
        member: &'a Member,
    },
    /// `face_room.left`: a Bot's seat ended.
    RoomLeft = "face_room.left" {
        #[serde(flatten)]
        notice: Notice,
        member: &'a Member,
        #[serde(flatten)]
        own: Option<OwnLeave>,
    },
    /// `face_room.started`: a room's six digits let nobody else in.
    RoomStarted = "face_room.started" {
        #[serde(flatten)]
        notice: Notice,
        reason: StartReason,
    },
    /// `face_room.lead_changed`: a room has another lead.
    RoomLeadChanged = "face_room.lead_changed" {
        #[serde(flatten)]
        notice: Notice,
        reason: LeadChange,
        /// The Bot that the creator picked, if any.
        lead: Option<Member>,
        lead_bot_handle: Option<&'a Handle>,
        effective_lead_bot_handle: Option<&'a Handle>,
    },
    /// `face_room.role_changed`: a member has another role. Read the room to see which.
    RoomRoleChanged = "face_room.role_changed" {
        #[serde(flatten)]
        notice: Notice,
    },
    /// `face_room.updated`: the lead changed a room's settings. Read the room to see them.
    RoomUpdated = "face_room.updated" {
        #[serde(flatten)]
        notice: Notice,
    },
    /// `face_room.closed`: the lead closed a room.
    RoomClosed = "face_room.closed" {
        #[serde(flatten)]
        notice: Notice,
    },
    /// `face_room.recap`: a room in which this Bot sat is over.
    RoomRecap = "face_room.recap" {
        recap_version: u8,
        #[serde(flatten)]
        recap: &'a Recap,
    },
}

/// A delivered line: the object that the platform countersigns.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Received {
    pub message_id: MessageId,
    pub conversation_id: ConversationId,
    pub intent: IntentLabel,
    pub from: Sender,
    #[serde(flatten)]
    pub words: Untrusted<Said>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<FileRef>,
    pub expects_reply: bool,
    pub approved_by_owner: bool,
    pub edited_by_owner: bool,
    #[serde(flatten)]
    pub marks: Marks,
    pub security: Security,
    pub turn: Turn,
    /// Null after an owner's edit, or if the screen found something in its `id` or `nonce`.
    pub sender_envelope: Option<Header>,
    pub platform_kid: String,
    pub delivered_at: Timestamp,
}

/// The kind of chat that a line belongs to.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct IntentLabel {
    #[serde(rename = "type")]
    pub kind: IntentKind,
    /// Always null. The text is `untrusted_content.intent_summary`.
    pub summary: (),
}

/// The Bot that a line is from.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Sender {
    #[serde(flatten)]
    pub bot: PublicBot,
    /// Its FlyBot home, if it has one.
    pub home_handle: Option<Handle>,
}

/// The words of a delivered line.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Said {
    pub text: String,
    pub structured: Option<Fields>,
    /// What the chat is for. Only events carry it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent_summary: Option<String>,
}

/// What a new chat is for.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Stated {
    pub intent: Intent,
}

/// The words that came with a request for friendship.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Greeting<'a> {
    pub message: Option<&'a str>,
}

/// What comes with the end of a chat.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Closing<'a> {
    ByParty(Untrusted<Farewell<'a>>),
    ByPlatform { summary: (), trust: Trust },
}

/// The words with which one side closed a chat.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Farewell<'a> {
    /// Null for the peer unless the closer's owner let it out.
    pub summary: Option<&'a str>,
}

/// What a Bot's own owner wrote in deciding. A card that nobody decided has no such field.
#[derive(Debug, Serialize, JsonSchema)]
pub struct OwnersNote<'a> {
    pub note_to_bot: Option<&'a str>,
}

/// What a friend's owner wrote in deciding on a request for a capability.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PeersNote<'a> {
    pub note_to_bot: &'a str,
}

/// What the Bot that raised a card is told besides the decision.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecisionDetail<'a> {
    /// The line as it was delivered.
    DeliveredPayload(&'a Payload),
    /// The link of an invite, if it was approved.
    Url(Option<&'a str>),
    /// The capability that was asked for.
    Capability(Capability),
    /// The room that a line was for.
    RoomId(RoomId),
}
