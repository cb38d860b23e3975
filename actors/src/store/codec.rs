//! How our types are written in columns.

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
        envelope::Header,
        event::{CardSubject, EventKind},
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
    (write $write:path, read $read:path: $($type:ty),+ $(,)?) => {$(
        impl ToSql<Text, Sqlite> for $type {
            fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Sqlite>) -> serialize::Result {
                out.set_value($write(self)?);
                Ok(IsNull::No)
            }
        }

        impl FromSql<Text, Sqlite> for $type {
            fn from_sql(mut value: SqliteValue<'_, '_, '_>) -> deserialize::Result<Self> {
                Ok($read(value.read_text())?)
            }
        }
    )+};
}

#[expect(clippy::unnecessary_wraps, reason = "it stands where a serialiser does")]
fn spell(value: &impl ToString) -> Result<String, std::convert::Infallible> {
    Ok(value.to_string())
}

text_columns! {
    write spell, read str::parse:
    ApprovalId, BotId, ConversationId, GrantId, GrantRequestId, InviteId, MessageId, OwnerId, RelationshipId, RoomEventId, RoomId, RoomLineId, TicketId, TokenId,
    ActionId, AttachmentId, BookingId, EntryId, PushId,
    ActionKind, ActionStatus, EntryStatus, PushKind, PushStatus, BotStatus, CardStatus, ChatStatus, DecidedVia, GrantStatus, InviteStatus,
    MessageStatus, Outcome, RelationshipStatus, TokenKind,
    CloseReason, RoomRef, RoomStatus,
    Capability, CardSubject, EventKind,
    Handle, PublicKey, Decisions, QuietHours,
    AccessTokenId, LetterId, MemoryId, ToolCallId,
    BotTool, CallStatus, Custody, Family, LetterStatus, PipCapability, Tier,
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

impl<DB: Backend> FromSql<BigInt, DB> for Timestamp
where
    i64: FromSql<BigInt, DB>,
{
    fn from_sql(value: DB::RawValue<'_>) -> deserialize::Result<Self> {
        i64::from_sql(value).map(Self::from_millis)
    }
}
