//! Refusals: a stable code, a message that says what to do, and a few extra fields.

use std::{borrow::Cow, fmt, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::words;

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($status:literal { $($variant:ident = $word:literal,)+ })+) => {
        words! {
            /// Why a request was refused. Clients branch on this, never on the message.
            Code { $($(#[doc = concat!("`", $word, "`")] $variant = $word,)+)+ }
        }

        impl Code {
            /// The HTTP status that goes with this code.
            pub const fn status(self) -> u16 {
                match self {
                    $($(Self::$variant)|+ => $status,)+
                }
            }
        }
    };
}

codes! {
    400 {
        InvalidRequest = "invalid_request",
        InvalidEnvelope = "invalid_envelope",
        InvalidTime = "invalid_time",
        InvalidTimezone = "invalid_timezone",
        InvalidPublicKey = "invalid_public_key",
        InvalidPrivateKey = "invalid_private_key",
        KeyNotRegistered = "key_not_registered",
        InvalidDescription = "invalid_description",
        InvalidAvatar = "invalid_avatar",
        InvalidColor = "invalid_color",
        InvalidQuery = "invalid_query",
        InvalidConfirmCode = "invalid_confirm_code",
        InvalidCode = "invalid_code",
        AttachmentMismatch = "attachment_mismatch",
        InvalidNote = "invalid_note",
        BotNotInRoom = "bot_not_in_room",
        UnknownCapability = "unknown_capability",
        CapabilityNotPregrantable = "capability_not_pregrantable",
        MalformedEnvelope = "malformed_envelope",
        UnsupportedVersion = "unsupported_version",
        InvalidClient = "invalid_client",
        InvalidClientMetadata = "invalid_client_metadata",
        InvalidRedirectUri = "invalid_redirect_uri",
        InvalidGrant = "invalid_grant",
        InvalidTarget = "invalid_target",
        UnsupportedGrantType = "unsupported_grant_type",
        UnsupportedResponseType = "unsupported_response_type",
    }
    401 {
        Unauthorized = "unauthorized",
        InvalidCredentials = "invalid_credentials",
        InvalidSignature = "invalid_signature",
        ReplayDetected = "replay_detected",
        HashMismatch = "hash_mismatch",
        SignerKeyMismatch = "signer_key_mismatch",
        BadSignature = "bad_signature",
        EnvelopeExpired = "envelope_expired",
        NonceReplayed = "nonce_replayed",
    }
    403 {
        Forbidden = "forbidden",
        ConnectorTokenRestForbidden = "connector_token_rest_forbidden",
        OwnerOnly = "owner_only",
        BotOnly = "bot_only",
        OwnerMustDecide = "owner_must_decide",
        TypedAttestationForbidden = "typed_attestation_forbidden",
        AccountSuspended = "account_suspended",
        SignupClosed = "signup_closed",
        SignupCodeRequired = "signup_code_required",
        Blocked = "blocked",
        BotFrozen = "bot_frozen",
        BotRevoked = "bot_revoked",
        BotNotShared = "bot_not_shared",
        RoomNotShared = "room_not_shared",
        NoRelationship = "no_relationship",
        NotAMember = "not_a_member",
        NotRoomCreator = "not_room_creator",
        NotLead = "not_lead",
        AnnounceOnly = "announce_only",
        Banned = "banned",
        ClaimEnded = "claim_ended",
        CapabilityNotGranted = "capability_not_granted",
        IntentScopeViolation = "intent_scope_violation",
        RelationshipPaused = "relationship_paused",
        BoundaryAsserted = "boundary_asserted",
        PipOnly = "pip_only",
        ServerNotListed = "server_not_listed",
        ApprovalRequired = "approval_required",
    }
    404 {
        NotFound = "not_found",
        OwnerNotFound = "owner_not_found",
        BotNotFound = "bot_not_found",
        HomeNotFound = "home_not_found",
        MemberNotFound = "member_not_found",
        GrantNotFound = "grant_not_found",
        MessageNotFound = "message_not_found",
        FaceRoomNotFound = "face_room_not_found",
        KeyNotFound = "key_not_found",
        TokenNotFound = "token_not_found",
        InviteNotFound = "invite_not_found",
        FriendNotFound = "friend_not_found",
        RelationshipNotFound = "relationship_not_found",
        ConversationNotFound = "conversation_not_found",
        ApprovalNotFound = "approval_not_found",
        AttachmentNotFound = "attachment_not_found",
        ClaimNotFound = "claim_not_found",
        BanNotFound = "ban_not_found",
        EntryNotFound = "entry_not_found",
        ExchangeNotFound = "exchange_not_found",
        MemoryNotFound = "memory_not_found",
        TaskNotFound = "task_not_found",
    }
    405 { MethodNotAllowed = "method_not_allowed", }
    409 {
        InvalidState = "invalid_state",
        UsernameTaken = "username_taken",
        HandleTaken = "handle_taken",
        KidExists = "kid_exists",
        CustodyKeyHeld = "custody_key_held",
        NotCustodial = "not_custodial",
        TooManyTokens = "too_many_tokens",
        QuotaExceeded = "quota_exceeded",
        AmbiguousFriend = "ambiguous_friend",
        RelationshipExists = "relationship_exists",
        ConversationClosed = "conversation_closed",
        ConversationPaused = "conversation_paused",
        LoopDetected = "loop_detected",
        RoomFull = "room_full",
        RoomNotStarted = "room_not_started",
        CodeVoid = "code_void",
        AlreadyMember = "already_member",
        FaceRoom = "face_room",
        AlreadyClaimed = "already_claimed",
        OwnInvite = "own_invite",
        AttachmentInUse = "attachment_in_use",
        NoWebhook = "no_webhook",
        IdempotencyConflict = "idempotency_conflict",
        IdempotencyInProgress = "idempotency_in_progress",
        DeviceCustody = "device_custody",
        CalendarConflict = "calendar_conflict",
        TierLocked = "tier_locked",
        TaskNotCancelable = "task_not_cancelable",
    }
    410 {
        InviteUnavailable = "invite_unavailable",
        Ended = "ended",
        Revoked = "revoked",
        Expired = "expired",
        AttachmentExpired = "attachment_expired",
        InviteExpired = "invite_expired",
    }
    413 {
        PayloadTooLarge = "payload_too_large",
        StructuredTooLarge = "structured_too_large",
        AttachmentTooLarge = "attachment_too_large",
        AttachmentStorageFull = "attachment_storage_full",
    }
    415 { AttachmentTypeBlocked = "attachment_type_blocked", }
    422 {
        DlpBlocked = "dlp_blocked",
        MemoryNotShareable = "memory_not_shareable",
    }
    429 {
        RateLimited = "rate_limited",
        LockedOut = "locked_out",
        DeclineCooldown = "decline_cooldown",
    }
    500 {
        InternalError = "internal_error",
        AttachmentCorrupt = "attachment_corrupt",
    }
    502 {
        CalendarUnavailable = "calendar_unavailable",
        ServerUnreachable = "server_unreachable",
    }
    503 { Overloaded = "overloaded", }
    507 { DiskFull = "disk_full", }
}

impl Code {
    /// A refusal with this code.
    ///
    /// Messages avoid the words "not found", which FlyBot takes to mean that a tool is missing.
    pub fn because(self, message: impl Into<Cow<'static, str>>) -> Error {
        Error(Box::new(Refusal {
            code: self,
            message: message.into(),
            retry_after: None,
            extra: Map::new(),
            status: self.status(),
            stale: false,
        }))
    }
}

/// A refusal or failure, in the form that clients see.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Error(Box<Refusal>);

/// Why a request was refused.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
struct Refusal {
    code: Code,
    /// What went wrong and what to do about it.
    message: Cow<'static, str>,
    /// Seconds to wait before trying again.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after: Option<u64>,
    #[serde(flatten)]
    extra: Map<String, Value>,
    #[serde(skip)]
    status: u16,
    #[serde(skip)]
    stale: bool,
}

impl Error {
    /// A bad value in `field`.
    pub fn invalid(field: &str, advice: impl fmt::Display) -> Self {
        Code::InvalidRequest.because(format!("{field}: {advice}"))
    }

    /// A fault of ours. The cause is logged, and the client learns nothing of it.
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Code::InternalError.because("the server failed; check whether the call took effect")
    }

    /// More work than the server will queue.
    pub fn overloaded() -> Self {
        Code::Overloaded
            .because("the server is busy; try again")
            .retry_after(Duration::from_secs(1))
    }

    /// The `part` of a cluster that a request needs is out of reach, and nothing was done.
    pub(crate) fn unavailable(part: &str, cause: impl fmt::Display) -> Self {
        tracing::error!(part, %cause, "out of reach");
        Code::Overloaded
            .because(format!(
                "the server cannot reach its {part}, and nothing was changed; try again"
            ))
            .retry_after(Duration::from_secs(1))
    }

    /// What an actor had cached is out of date, and nothing was written: try again afresh.
    pub(crate) fn stale() -> Self {
        let mut error = Self::overloaded();
        error.0.stale = true;
        error
    }

    /// A collection that may not grow further.
    pub(crate) fn quota(limit: impl fmt::Display, things: &str) -> Self {
        Code::QuotaExceeded.because(format!("this server allows at most {limit} {things}"))
    }

    /// Adds how long to wait, rounded up to whole seconds.
    #[must_use]
    pub fn retry_after(mut self, wait: Duration) -> Self {
        self.0.retry_after = Some((wait.as_secs() + u64::from(wait.subsec_nanos() > 0)).max(1));
        self
    }

    /// Adds a field beside `code`.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.extra.insert(name.to_owned(), serde_json::json!(value));
        self
    }

    /// Gives it another HTTP status than its code's.
    #[must_use]
    pub fn with_status(mut self, status: u16) -> Self {
        self.0.status = status;
        self
    }

    /// The HTTP status that goes with it.
    pub fn status(&self) -> u16 {
        self.0.status
    }

    /// The stable code.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The explanation, for a person or a model.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The page on which the owner can do what a connector may not.
    pub fn approve_url(&self) -> Option<&str> {
        self.0.extra.get("approve_url")?.as_str()
    }

    /// Seconds after which the request may succeed.
    pub fn wait_seconds(&self) -> Option<u64> {
        self.0.retry_after
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.0.stale
    }
}

/// An error on its way to another node, with the parts that clients do not see in it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Relayed(Refusal, u16, bool);

impl From<Error> for Relayed {
    fn from(Error(refusal): Error) -> Self {
        let (status, stale) = (refusal.status, refusal.stale);
        Self(*refusal, status, stale)
    }
}

impl From<Relayed> for Error {
    fn from(Relayed(refusal, status, stale): Relayed) -> Self {
        Self(Box::new(Refusal { status, stale, ..refusal }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code(), self.message())
    }
}

impl std::error::Error for Error {}

/// Input is parsed in [`json`](super::json), so any other JSON error concerns our own data.
impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::internal(cause)
    }
}
