//! What the audit log records. It never holds the text of a line or a sensitive term.

#![expect(clippy::ref_option_ref, reason = "serde's derive borrows each field")]

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    calendar::ActionKind,
    capability::{Capabilities, Capability, Scope},
    envelope::{EnvelopeType, Sig},
    error::Code,
    id::{
        AccessTokenId, ActionId, ApprovalId, BotId, ConversationId, GrantId, InviteId, MessageId,
        OwnerId, RelationshipId, RoomId,
    },
    intent::IntentKind,
    json::Fields,
    key::PublicKey,
    line::Category,
    name::Handle,
    pip::fact::PipFact,
    room_fact::RoomFact,
    service_fact::ServiceFact,
    status::{
        BotStatus, CancelReason, CardKind, ChatStatus, DecidedVia, Decision, InviteStatus, Outcome,
        RelationshipStatus,
    },
    time::Timestamp,
};

/// Who did something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    Platform,
    /// Whoever runs the server, from its command line.
    Operator,
    /// An owner, signed in.
    Owner(OwnerId),
    /// An owner's connector.
    Connector(OwnerId),
    /// A Bot, with its own key.
    Bot(BotId),
    /// The server, signing for a Bot whose key it holds.
    Custodian(BotId),
    /// An owner, by the consent that their invite gave in advance.
    Invite(OwnerId, InviteId),
    AutoApprove,
    /// The consent that an owner gave by putting a Bot in a room.
    RoomContext,
    /// The holder of a token for a Bot's own MCP endpoint.
    Visitor(AccessTokenId),
}

impl Actor {
    /// The owner who acted, in person or through a connector.
    pub fn owner(self) -> Option<OwnerId> {
        if let Self::Owner(owner) | Self::Connector(owner) = self { Some(owner) } else { None }
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Platform => f.write_str("platform"),
            Self::Operator => f.write_str("operator"),
            Self::Owner(id) => write!(f, "owner:{id}"),
            Self::Connector(id) => write!(f, "owner:{id}:mcp"),
            Self::Bot(id) => write!(f, "bot:{id}"),
            Self::Custodian(id) => write!(f, "bot:{id}:mcp"),
            Self::Invite(owner, invite) => write!(f, "owner:{owner}(invite:{invite})"),
            Self::Visitor(token) => write!(f, "visitor:{token}"),
            Self::AutoApprove => f.write_str("policy:auto_approve"),
            Self::RoomContext => f.write_str("policy:room_context"),
        }
    }
}

/// What happened: a record's `action` and `data`.
#[derive(Debug, Serialize)]
#[serde(tag = "action", content = "data")]
pub enum Fact<'a> {
    #[serde(rename = "platform.started")]
    PlatformStarted {
        policy_version: &'a str,
        platform_kid: &'a str,
        platform_public_key: PublicKey,
    },
    #[serde(rename = "platform.master_key_rotated")]
    MasterKeyRotated {},
    #[serde(rename = "platform.audit_accepted")]
    AuditAccepted { records: i64, signed_records: Option<i64> },
    #[serde(rename = "signup_code.created")]
    SignUpCodeCreated { max_uses: i64, expires_at: Timestamp },
    #[serde(rename = "signup_code.revoked")]
    SignUpCodeRevoked {},
    #[serde(rename = "owner.registered")]
    OwnerRegistered { username: &'a str },
    #[serde(rename = "owner.login")]
    OwnerLogin {},
    #[serde(rename = "owner.logout")]
    OwnerLogout {},
    #[serde(rename = "owner.settings_updated")]
    OwnerSettingsUpdated {
        fields: &'a [&'a str],
        #[serde(skip_serializing_if = "Option::is_none")]
        sensitive_terms: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        auto_approve_face_rooms: Option<bool>,
    },
    #[serde(rename = "owner.password_changed")]
    PasswordChanged {},
    #[serde(rename = "owner.recovery_codes_replaced")]
    RecoveryCodesReplaced {},
    #[serde(rename = "owner.recovered")]
    OwnerRecovered {},
    #[serde(rename = "owner.deleted")]
    OwnerDeleted {},
    #[serde(rename = "owner.suspended")]
    OwnerSuspended {},
    #[serde(rename = "owner.reinstated")]
    OwnerReinstated {},
    #[serde(rename = "owner.password_reset")]
    PasswordReset {},
    #[serde(rename = "connector_token.created")]
    ConnectorTokenCreated { label: &'a str, attest_typed_by_owner: bool, bot_id: Option<BotId> },
    #[serde(rename = "connector_token.revoked")]
    ConnectorTokenRevoked { label: &'a str },
    /// A spent refresh token or authorization code came back, so someone else may hold a copy.
    #[serde(rename = "connector_token.reused")]
    ConnectorTokenReused { label: &'a str },
    #[serde(rename = "bot.registered")]
    BotRegistered {
        handle: &'a Handle,
        kid: &'a str,
        public_key: PublicKey,
        integration_type: &'a str,
        #[serde(flatten)]
        look: &'a ProfileChanges,
    },
    #[serde(rename = "bot.custody_enabled")]
    CustodyEnabled { kid: &'a str, mode: &'a str },
    #[serde(rename = "bot.custody_disabled")]
    CustodyDisabled { kid: &'a str },
    #[serde(rename = "bot.profile_updated")]
    ProfileUpdated(&'a ProfileChanges),
    #[serde(rename = "bot.emergency_stop")]
    EmergencyStop {},
    #[serde(rename = "bot.resumed")]
    BotResumed {},
    #[serde(rename = "home.member_added")]
    MemberAdded { home: &'a Handle, handle: &'a Handle },
    #[serde(rename = "home.member_reactivated")]
    MemberReactivated { home: &'a Handle, from: BotStatus },
    #[serde(rename = "home.member_revoked")]
    MemberRevoked {
        home: &'a Handle,
        revoked_invites: usize,
        revoked_face_invites: usize,
        rooms_left: usize,
        notify_outlet_cleared: bool,
    },
    #[serde(rename = "bot.key_added")]
    KeyAdded { kid: &'a str, old_keys_expire_at: Timestamp },
    #[serde(rename = "bot.key_revoked")]
    KeyRevoked { kid: &'a str },
    #[serde(rename = "bot.token_rotated")]
    TokenRotated {},
    #[serde(rename = "signature.rejected")]
    SignatureRejected {
        code: Code,
        reason: &'a str,
        #[serde(rename = "type")]
        kind: EnvelopeType,
        #[serde(skip_serializing_if = "Option::is_none")]
        envelope_id: Option<&'a str>,
    },
    #[serde(rename = "invite.created")]
    InviteCreated {
        offered: &'a Capabilities,
        requested: &'a Capabilities,
        max_uses: i32,
        status: InviteStatus,
    },
    #[serde(rename = "invite.revoked")]
    InviteRevoked {},
    #[serde(rename = "invite.joined")]
    InviteJoined {
        relationship_id: RelationshipId,
        offered: &'a Capabilities,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        regrant: bool,
    },
    #[serde(rename = "relationship.requested")]
    RelationshipRequested {
        from: BotId,
        to: BotId,
        status: RelationshipStatus,
        requested: &'a Capabilities,
        offered: &'a Capabilities,
    },
    #[serde(rename = "relationship.blocked")]
    RelationshipBlocked {},
    #[serde(rename = "relationship.unblocked")]
    RelationshipUnblocked { relationship_ids: &'a [RelationshipId], rows: usize },
    #[serde(rename = "relationship.accepted")]
    RelationshipAccepted { granted_to_requester: &'a Capabilities },
    #[serde(rename = "relationship.declined")]
    RelationshipDeclined {},
    #[serde(rename = "relationship.expired")]
    RelationshipExpired {},
    #[serde(rename = "relationship.revoked")]
    RelationshipRevoked {},
    #[serde(rename = "relationship.settings_updated")]
    RelationshipSettingsUpdated { auto_approve_chat: bool },
    #[serde(rename = "grant.created")]
    GrantCreated {
        relationship_id: RelationshipId,
        grantor_owner: OwnerId,
        grantee_bot: BotId,
        capability: Capability,
        scope: &'a Scope,
        expires_at: Timestamp,
        room_id: (),
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        reply_only: bool,
    },
    #[serde(rename = "grant.revoked")]
    GrantRevoked {
        relationship_id: RelationshipId,
        grantee_bot: BotId,
        capability: Capability,
        room_id: (),
        reason: CancelReason,
    },
    #[serde(rename = "grant.created")]
    BotShared {
        relationship_id: RelationshipId,
        granted_bot: BotId,
        grantee_bot: BotId,
        friend_owner_id: OwnerId,
        via: &'a str,
        created_relationship: bool,
    },
    #[serde(rename = "grant.revoked")]
    GrantsRevoked(&'a EndedGrants),
    #[serde(rename = "grant.declined")]
    GrantsDeclined(&'a EndedGrants),
    #[serde(rename = "grant.requested")]
    GrantRequested { capability: Capability, scope: &'a Scope, approval_id: ApprovalId },
    #[serde(rename = "grant.expired")]
    GrantExpired {
        relationship_id: RelationshipId,
        grantee_bot: BotId,
        granted_bot: BotId,
        capability: Capability,
    },
    #[serde(rename = "policy.denied")]
    PolicyDenied { code: Code },
    #[serde(rename = "policy.decision")]
    PolicyDecision {
        action: super::views::Action,
        decision: super::views::Ruling,
        reasons: &'a [String],
        policy_version: &'a str,
        #[serde(flatten)]
        particulars: Particulars<'a>,
    },
    #[serde(rename = "conversation.created")]
    ConversationCreated {
        peer: BotId,
        intent: IntentKind,
        /// Only in the initiator's record: its Bot chose these, and no owner has approved them.
        #[serde(skip_serializing_if = "Option::is_none")]
        envelope_id: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        sig: Option<&'a Sig>,
    },
    #[serde(rename = "conversation.paused")]
    ConversationPaused { status: ChatStatus, reason: &'a str, turn_count: i64 },
    #[serde(rename = "conversation.extended")]
    ConversationExtended { resumed_from: ChatStatus },
    #[serde(rename = "conversation.closed")]
    ConversationClosed {
        outcome: Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        summary: Option<&'a str>,
    },
    #[serde(rename = "message.not_delivered")]
    MessageNotDelivered { conversation_id: ConversationId, reason: &'a str },
    #[serde(rename = "message.drafted")]
    MessageDrafted {
        conversation_id: ConversationId,
        envelope_id: &'a str,
        payload_sha256: &'a str,
        sig: Option<&'a Sig>,
        risk_flags: &'a [Category],
        approval_id: ApprovalId,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        typed_by_owner: bool,
    },
    #[serde(rename = "message.delivered")]
    MessageDelivered {
        conversation_id: ConversationId,
        turn: i64,
        edited: bool,
        injection_suspected: bool,
        delivered_sha256: &'a str,
        platform_countersig: &'a str,
    },
    #[serde(rename = "approval.decided")]
    ApprovalDecided {
        kind: CardKind,
        subject_id: String,
        decision: Decision,
        decided_via: DecidedVia,
        risk_flags: &'a [Category],
        known_risk_approved: bool,
        note_to_bot: Option<&'a str>,
    },
    #[serde(rename = "approval.expired")]
    ApprovalExpired { kind: CardKind, subject_id: String },
    #[serde(rename = "approval.cancelled")]
    ApprovalCancelled { kind: CardKind, subject_id: String, reason: CancelReason },
    #[serde(untagged)]
    Room(RoomFact<'a>),
    #[serde(untagged)]
    Service(ServiceFact<'a>),
    #[serde(untagged)]
    Pip(PipFact<'a>),
}

/// What a ruling was about, besides its reasons.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Particulars<'a> {
    None {},
    Line {
        message_id: MessageId,
    },
    Blocked {
        categories: &'a [Category],
    },
    Grant {
        grant_id: GrantId,
    },
    Action {
        #[serde(skip_serializing_if = "Option::is_none")]
        action_id: Option<ActionId>,
        action_type: Option<ActionKind>,
    },
}

/// The fields of a profile that were written. It never holds a description or an image.
pub type ProfileChanges = Fields;

/// Grants of one direction that ended together.
#[derive(Debug, Serialize)]
pub struct EndedGrants {
    pub relationship_id: RelationshipId,
    /// That of the grant which the caller named.
    pub capability: Capability,
    pub granted_bot: BotId,
    pub grantee_bot: BotId,
    pub grantor_owner: OwnerId,
    pub bundle: Vec<GrantId>,
    /// Those from which it took a guest.
    pub rooms: Vec<RoomId>,
}
