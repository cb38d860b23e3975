//! How our types are written in columns.

#[cfg(feature = "cluster")]
use diesel::pg::{Pg, PgValue};
use diesel::{
    backend::Backend,
    deserialize::{self, FromSql},
    serialize::{self, IsNull, Output, ToSql},
    sql_types::{BigInt, Text},
    sqlite::{Sqlite, SqliteValue},
};

use crate::{
    policy::{quiet::QuietHours, screen::Terms},
    wire::{
        calendar::{ActionKind, ActionResult, ActionStatus, EntryStatus, Params},
        capability::{Capabilities, Capability, Scope},
        card::CardSubject,
        envelope::Header,
        event::EventKind,
        file::LinkPurpose,
        id::*,
        intent::Intent,
        key::PublicKey,
        line::{Findings, Marks, Payload},
        name::Handle,
        pip::{
            LetterStatus, Tier,
            capability::{Family, PipCapability},
            envelope::Envelope,
            keys::{Attestation, Custody},
            tool::{BotTool, BotTools, CallStatus},
        },
        push::{Counts, PushKind, PushStatus},
        room::{Caption, CloseReason, RoomRef, RoomStatus},
        status::*,
        time::Timestamp,
    },
};

macro_rules! text_columns {
    (write $write:expr, read $read:path: $($type:ty),+ $(,)?) => {$(
        impl ToSql<Text, Sqlite> for $type {
            fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Sqlite>) -> serialize::Result {
                let write: fn(&Self) -> serde_json::Result<_> = $write;
                out.set_value(write(self)?);
                Ok(IsNull::No)
            }
        }

        impl FromSql<Text, Sqlite> for $type {
            fn from_sql(mut value: SqliteValue<'_, '_, '_>) -> deserialize::Result<Self> {
                Ok($read(value.read_text())?)
            }
        }

        #[cfg(feature = "cluster")]
        impl ToSql<Text, Pg> for $type {
            fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Pg>) -> serialize::Result {
                let write: fn(&Self) -> serde_json::Result<_> = $write;
                ToSql::<Text, Pg>::to_sql(&write(self)?, &mut out.reborrow())
            }
        }

        #[cfg(feature = "cluster")]
        impl FromSql<Text, Pg> for $type {
            fn from_sql(value: PgValue<'_>) -> deserialize::Result<Self> {
                Ok($read(str::from_utf8(value.as_bytes())?)?)
            }
        }
    )+};
}

text_columns! {
    write |id| Ok(id.to_string()), read str::parse:
    AccessTokenId, ActionId, ApprovalId, AttachmentId, BookingId, BotId, ConversationId, EntryId,
    GrantId, GrantRequestId, InviteId, LetterId, MemoryId, MessageId, OwnerId, PushId,
    RelationshipId, RoomEventId, RoomId, RoomLineId, SignUpCodeId, TicketId, TokenId, ToolCallId,
}

text_columns! {
    write |word| Ok(word.as_str()), read str::parse:
    ActionKind, ActionStatus, BotStatus, BotTool, CallStatus, Capability, CardStatus, ChatStatus,
    CloseReason, Custody, DecidedVia, Decisions, EntryStatus, EventKind, Family, GrantStatus,
    InviteStatus, LetterStatus, MessageStatus, Outcome, PipCapability, PushKind, PushStatus,
    RelationshipStatus, RoomStatus, Tier, TokenKind,
}

text_columns! {
    write |value| Ok(value.to_string()), read str::parse:
    CardSubject, Handle, PublicKey, QuietHours, RoomRef,
}

text_columns! {
    write serde_json::to_string, read serde_json::from_str:
    Capabilities, Caption, Findings, Header, Intent, Marks, Payload, Scope, Terms,
    ActionResult, Counts, LinkPurpose, Params,
    Attestation, BotTools, Envelope,
}

impl ToSql<BigInt, Sqlite> for Timestamp {
    fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Sqlite>) -> serialize::Result {
        out.set_value(self.as_millis());
        Ok(IsNull::No)
    }
}

#[cfg(feature = "cluster")]
impl ToSql<BigInt, Pg> for Timestamp {
    fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Pg>) -> serialize::Result {
        ToSql::<BigInt, Pg>::to_sql(&self.as_millis(), &mut out.reborrow())
    }
}

impl<DB: Backend> FromSql<BigInt, DB> for Timestamp
where
    i64: FromSql<BigInt, DB>,
{
    fn from_sql(value: DB::RawValue<'_>) -> deserialize::Result<Self> {
        i64::from_sql(value).map(Self::from_millis)
    }
}
