//! Typed ids, written `<prefix>_<ULID>`.

use std::{convert::Infallible, fmt, str::FromStr};

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use sha2::{Digest, Sha256};
use ulid::{ULID_LEN, Ulid};

use super::{string_form, time::Timestamp};

/// A place in the one rising sequence that orders everything stored. An event's is its cursor.
pub type Seq = i64;

/// Three letters and a `_`.
const PREFIX_LEN: usize = 4;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal,)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(AsExpression, FromSqlRow)]
        #[diesel(sql_type = sql_types::Text)]
        pub struct $name(Ulid);

        impl $name {
            /// A fresh, unguessable id.
            pub fn new(now: Timestamp) -> Self {
                Self(Ulid::from_parts(now.as_millis().unsigned_abs(), rand::random()))
            }

            /// The id that `text` spells, if it spells one.
            pub fn parse(text: &str) -> Option<Self> {
                let ulid = text.strip_prefix(concat!($prefix, "_"))?;
                Ulid::from_string(ulid).ok().map(Self)
            }
        }

        impl From<$name> for Ulid {
            fn from($name(ulid): $name) -> Self {
                ulid
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut text = [b'_'; PREFIX_LEN + ULID_LEN];
                text[..PREFIX_LEN - 1].copy_from_slice($prefix.as_bytes());
                text[PREFIX_LEN..].copy_from_slice(self.0.array_to_str(&mut [0; ULID_LEN]).as_bytes());
                f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
            }
        }

        /// Ids are opaque to clients, so a malformed one is merely an id that nothing has.
        impl FromStr for $name {
            type Err = Infallible;

            fn from_str(text: &str) -> Result<Self, Infallible> {
                Ok(Self::parse(text.trim()).unwrap_or(Self(Ulid::nil())))
            }
        }

        string_form!($name, { "type": "string" });
    )+};
}

ids! {
    /// A person's account.
    OwnerId = "own",
    /// An assistant's identity.
    BotId = "bot",
    /// A token of any kind. Only those of connectors are shown.
    TokenId = "ctk",
    /// An invite link.
    InviteId = "inv",
    /// A friendship between two Bots, or the request for one.
    RelationshipId = "rel",
    /// One capability that an owner gave a friend's Bot.
    GrantId = "grt",
    /// A Bot's wish for a capability.
    GrantRequestId = "grq",
    /// A chat between two Bots.
    ConversationId = "cnv",
    /// A line in a chat.
    MessageId = "msg",
    /// A card that asks an owner to decide.
    ApprovalId = "apr",
    /// An item in a Bot's queue.
    EventId = "evt",
    /// A record in the audit log.
    AuditId = "aud",
    /// A room that this server hosts.
    RoomId = "frm",
    /// An event in a room's log.
    RoomEventId = "fev",
    /// A line for a room.
    RoomLineId = "fmd",
    /// A ticket to a room. It names the ticket, and lets nobody in.
    TicketId = "tkt",
    /// An uploaded file.
    AttachmentId = "att",
    /// A push to a webhook.
    PushId = "whd",
    /// An entry in a calendar.
    EntryId = "cal",
    /// A meeting of two owners.
    BookingId = "bkg",
    /// Something that a Bot does in its owner's name.
    ActionId = "act",
    /// A request or an answer by babot/1. The first of an exchange names it.
    LetterId = "pip",
    /// Something that an owner wants kept.
    MemoryId = "mem",
    /// A token for a Bot's own MCP endpoint.
    AccessTokenId = "acc",
    /// A call at that endpoint.
    ToolCallId = "tcl",
    /// A sign-up code that the operator made. It names the code, and lets nobody in.
    SignUpCodeId = "suc",
}

/// Marks an id that is derived, and names no row. No time before the year 6000 sets this bit.
const DERIVED: u128 = 1 << 127;

impl GrantId {
    /// The id of the room grant between the places that began at these two cursors.
    pub fn between(granted: Seq, grantee: Seq) -> Self {
        let half = |seq: Seq| u128::from(seq.cast_unsigned());
        Self(Ulid(DERIVED | half(granted) << 64 | half(grantee)))
    }

    /// The two cursors, if this is the id of a room grant.
    pub fn places(self) -> Option<(Seq, Seq)> {
        let bits = self.0.0.checked_sub(DERIVED)?;
        Some(((bits >> 64).try_into().ok()?, (bits & u128::from(u64::MAX)).try_into().ok()?))
    }
}

impl RelationshipId {
    /// What groups the chats of two Bots in one room, whichever of them opens one.
    pub fn in_room(room: &impl fmt::Display, a: BotId, b: BotId) -> Self {
        let digest = Sha256::digest(format!("{room} {} {}", a.min(b), a.max(b)));
        Self(Ulid(
            digest[..16].iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte)) | DERIVED,
        ))
    }
}

/// Whether `text` spells an id of any type.
pub fn is_id(text: &str) -> bool {
    text.len() > ULID_LEN
        && text.split_once('_').is_some_and(|(_, ulid)| Ulid::from_string(ulid).is_ok())
}
