//! The vocabulary of calendars, and of the actions that write to them.

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    error::{Code, Error, Result},
    id::{BookingId, BotId},
    json::Fields,
    time::Timestamp,
    untrusted::{Trust, Untrusted},
    words,
};

/// From `start` up to but not including `end`.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Interval {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Interval {
    /// The interval between the two times that a client gave as `start` and `end`.
    pub fn read(start: &Value, end: &Value) -> Result<Self> {
        let time = |field: &str, given: &Value| {
            let parsed = given.as_str().unwrap_or_default().parse();
            parsed.map_err(|advice| Code::InvalidTime.because(format!("{field}: {advice}")))
        };
        let interval = Self { start: time("start", start)?, end: time("end", end)? };
        if interval.end <= interval.start {
            return Err(Error::invalid("end", "give a time after start"));
        }
        Ok(interval)
    }

    /// The time that the two share. Those that merely touch share none.
    pub fn within(self, other: Self) -> Option<Self> {
        Some(Self { start: self.start.max(other.start), end: self.end.min(other.end) })
            .filter(|shared| shared.start < shared.end)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.within(other).is_some()
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// The title of a meeting that was given none.
pub const UNTITLED: &str = "Meeting";

words! {
    /// Whether an entry stands.
    EntryStatus {
        /// Its owner is busy.
        Confirmed = "confirmed",
        /// Its owner has yet to answer.
        Invited = "invited",
        /// Its organiser called it off, or the friendship ended before it was accepted.
        Cancelled = "cancelled",
    }
}

words! {
    /// What a Bot can do in its owner's name.
    ActionKind {
        /// Put a meeting in its owner's calendar, and invite the peer's.
        Book = "calendar.book",
        /// Accept such an invitation.
        AcceptInvite = "calendar.accept_invite",
    }
}

words! {
    /// What became of an action.
    ActionStatus {
        /// It waits on a card.
        PendingApproval = "pending_approval",
        /// It was done.
        Executed = "executed",
        /// It was approved, and could not be done.
        Failed = "failed",
        /// Its owner said no.
        Rejected = "rejected",
        /// Its owner did not answer in time.
        Expired = "expired",
        /// It can no longer be done.
        Cancelled = "cancelled",
    }
}

words! {
    /// Why an approved action could not be done.
    Obstacle {
        /// Its start passed while the card waited.
        MeetingInPast = "meeting_in_past",
        /// The time is taken. The card still waits, and can be approved with another.
        CalendarConflict = "calendar_conflict",
        /// The invitation has been answered or withdrawn.
        InviteNotFound = "invite_not_found",
        /// The meeting has started.
        InviteExpired = "invite_expired",
    }
}

/// An action's parameters.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[serde(transparent)]
#[diesel(sql_type = sql_types::Text)]
pub struct Params(pub Fields);

/// A meeting, as both sides know it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Meeting {
    pub booking_id: BookingId,
    #[serde(flatten)]
    pub slot: Interval,
    /// `invited` or `accepted`.
    pub invitee_status: String,
}

/// The Bots through which a meeting was booked.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Hosts {
    pub organizer: BotId,
    pub invitee: BotId,
}

/// What an approved action came to.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[serde(untagged)]
#[diesel(sql_type = sql_types::Text)]
pub enum ActionResult {
    Failed {
        error: Obstacle,
        #[serde(flatten)]
        about: Missed,
    },
    Booked {
        #[serde(flatten)]
        meeting: Meeting,
        #[serde(flatten)]
        hosts: Hosts,
        title: Option<String>,
    },
    Accepted(Meeting),
}

/// What a failed action came too late for.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Missed {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub booking_id: Option<BookingId>,
}

/// A meeting's title, which to the invitee is a peer's words.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Titled<'a> {
    ForOrganizer {
        trust: Trust,
        title: &'a str,
    },
    ForInvitee {
        #[serde(flatten)]
        words: Untrusted<Title<'a>>,
        note: &'static str,
    },
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Title<'a> {
    pub title: &'a str,
}
