//! The states that stored things pass through, and the reasons why they move.

use super::words;

words! {
    /// What a token lets its holder be.
    TokenKind {
        /// The person, signed in with their password.
        Login = "login",
        /// A connector that shows the person real buttons, and so may speak for them.
        Host = "host",
        /// A connector held by a model, which can be talked into things.
        Connector = "connector",
        /// One Bot, acting as itself.
        Bot = "bot",
    }
}

words! {
    /// Whether a Bot can act, from best to worst.
    BotStatus {
        /// It can.
        Active = "active",
        /// Its owner stopped it.
        Frozen = "frozen",
        /// It was removed from its home.
        Revoked = "revoked",
        /// It lives on another server, and speaks only babot/1.
        Remote = "remote",
    }
}

words! {
    /// Whether a key or token still works.
    Validity {
        /// It does, unless it has expired.
        Active = "active",
        /// Its owner ended it.
        Revoked = "revoked",
    }
}

impl Validity {
    /// The validity of something that may have been revoked.
    pub fn unless(revoked: bool) -> Self {
        if revoked { Self::Revoked } else { Self::Active }
    }
}

words! {
    /// Whether an invite can be joined.
    InviteStatus {
        /// A Bot made it, and its owner has yet to approve.
        PendingOwner = "pending_owner",
        /// It can be joined.
        Active = "active",
        /// All its uses are spent.
        Used = "used",
        /// Its time ran out.
        Expired = "expired",
        /// Its owner withdrew it.
        Revoked = "revoked",
        /// The owner of the Bot that made it said no.
        Rejected = "rejected",
    }
}

words! {
    /// Where two Bots stand.
    RelationshipStatus {
        /// A Bot asked, and its own owner has yet to approve.
        PendingRequesterOwner = "pending_requester_owner",
        /// It waits for the other owner.
        PendingTarget = "pending_target",
        /// They are friends.
        Active = "active",
        /// The other owner said no.
        Declined = "declined",
        /// The asking Bot's owner said no.
        Cancelled = "cancelled",
        /// Nobody answered in time.
        Expired = "expired",
        /// One owner ended it.
        Revoked = "revoked",
        /// The reader has blocked the other owner. Never stored: the other side reads `revoked`.
        Blocked = "blocked",
    }
}

impl RelationshipStatus {
    /// Whether an owner has yet to answer.
    pub fn is_pending(self) -> bool {
        matches!(self, Self::PendingRequesterOwner | Self::PendingTarget)
    }

    /// Whether it is active or may still become so.
    pub fn is_live(self) -> bool {
        self == Self::Active || self.is_pending()
    }
}

words! {
    /// Whether a grant counts.
    GrantStatus {
        /// It does, until it expires.
        Active = "active",
        /// The same capability was granted again.
        Superseded = "superseded",
        /// Its time ran out.
        Expired = "expired",
        /// It was taken back.
        Revoked = "revoked",
        /// It was given back.
        Declined = "declined",
    }
}

words! {
    /// Whether a chat takes lines.
    ChatStatus {
        /// It does.
        Open = "open",
        /// It does, and a draft of the reader's own waits for approval. Never stored.
        AwaitingApproval = "awaiting_approval",
        /// The Bots were going in circles. An owner can resume it.
        PausedLoop = "paused_loop",
        /// An owner stopped one of the Bots. Only that owner can resume it.
        PausedStop = "paused_stop",
        /// It is over.
        Closed = "closed",
    }
}

words! {
    /// How a chat ended.
    Outcome {
        /// The two came to terms.
        Agreed = "agreed",
        /// One said no.
        Declined = "declined",
        /// One left it.
        Abandoned = "abandoned",
        /// Its time ran out.
        Expired = "expired",
        /// The friendship ended.
        Revoked = "revoked",
    }
}

words! {
    /// What became of a line.
    MessageStatus {
        /// Only the sender's side can see it.
        PendingApproval = "pending_approval",
        /// The peer has it.
        Delivered = "delivered",
        /// Its owner said no.
        Rejected = "rejected",
        /// Its owner did not answer in time.
        Expired = "expired",
        /// It can no longer be sent.
        Cancelled = "cancelled",
    }
}

words! {
    /// What a card asks about.
    CardKind {
        /// A line to a friend's Bot.
        OutboundMessage = "outbound_message",
        /// A line to everyone in a room.
        FaceRoomMessage = "face_room_message",
        /// A booking, or the acceptance of one.
        Action = "action",
        /// A Bot's wish to make a friend, by request or by joining an invite.
        RelationshipRequest = "relationship_request",
        /// A Bot's wish to publish an invite.
        Invite = "invite",
        /// A Bot's wish for a capability: put to its own owner, and then to the friend's.
        GrantRequest = "grant_request",
        /// A request or an answer by babot/1 that is to leave.
        PipOutbound = "pip_outbound",
        /// One that has come.
        PipReview = "pip_review",
        /// An outside caller's sensitive call.
        ToolCall = "tool_call",
    }
}

impl CardKind {
    /// Whether it holds a line, which an owner may edit.
    pub fn is_line(self) -> bool {
        matches!(self, Self::OutboundMessage | Self::FaceRoomMessage)
    }
}

words! {
    /// What became of a card.
    CardStatus {
        /// It waits for its owner.
        Pending = "pending",
        /// Its owner said yes.
        Approved = "approved",
        /// Its owner said no.
        Rejected = "rejected",
        /// Its owner did not answer in time.
        Expired = "expired",
        /// Its subject fell away.
        Cancelled = "cancelled",
    }
}

words! {
    /// An owner's answer to a card.
    Decision {
        /// Send it as it is.
        Approved = "approved",
        /// Send the owner's version instead.
        ApprovedWithEdits = "approved_with_edits",
        /// Do not send it.
        Rejected = "rejected",
    }
}

words! {
    /// How the platform learnt of a decision.
    DecidedVia {
        /// From the person, signed in.
        Login = "login",
        /// From a program that shows the person real buttons.
        Host = "host",
        /// From a model, which passed on a confirm code.
        ConfirmCode = "confirm_code",
        /// From a standing permission, such as auto-approve.
        Policy = "policy",
    }
}

words! {
    /// Why a card was cancelled.
    CancelReason {
        /// Its chat was closed.
        ConversationClosed = "conversation_closed",
        /// The peer's grant was revoked or given back.
        GrantRevoked = "grant_revoked",
        /// Its owner blocked the peer's.
        Blocked = "blocked",
        /// Its Bot was stopped.
        EmergencyStop = "emergency_stop",
        /// Its Bot was removed from its home.
        MemberRevoked = "member_revoked",
        /// The Bot that it was meant for was removed from its home.
        RecipientRevoked = "recipient_revoked",
        /// Its chat ran out of time.
        ConversationExpired = "conversation_expired",
        /// The peer's grant ran out of time.
        GrantExpired = "grant_expired",
        /// The friendship ended.
        Revoked = "revoked",
        /// Its invite was withdrawn.
        InviteRevoked = "invite_revoked",
        /// Its invite ran out of time.
        InviteUnavailable = "invite_unavailable",
        /// Its Bot left the room.
        RoomLeft = "room_left",
        /// Its room closed.
        RoomClosed = "room_closed",
        /// Another card, or another answer, took its place.
        Superseded = "superseded",
        /// Its Bot took it back.
        Withdrawn = "withdrawn",
    }
}

words! {
    /// Where an owner gives their word.
    Decisions {
        /// In chat too, by a confirm code that the assistant passes on.
        Chat = "chat",
        /// Only signed in, or through a host. A plain connector can only refuse, stop and narrow.
        Console = "console",
    }
}

impl CancelReason {
    /// The reason that the other owner is given, to whom a block looks like any unfriending.
    pub fn for_peer(self) -> Self {
        if self == Self::Blocked { Self::Revoked } else { self }
    }
}
