//! The rows of the main database and the queries on them, a file for each subject.
//!
//! Reads are methods of [`Db`](super::Db), and writes of [`Tx`](super::Tx). Each has an index.

mod account_keys;
mod actions;
mod attachments;
mod bans;
mod blocks;
mod bots;
mod caldav;
mod calendar;
mod cards;
mod claims;
mod cluster;
mod confirm_codes;
mod conversations;
mod deadlines;
mod dispatches;
mod drafts;
mod erasure;
mod events;
mod grant_requests;
mod grants;
mod idempotency;
mod invites;
mod keys;
mod letters;
mod links;
mod looks;
mod memories;
mod messages;
mod nonces;
mod oauth;
mod outbox;
mod owners;
mod page;
mod recovery_codes;
mod relationships;
mod room_events;
mod room_grants;
mod room_lines;
mod rooms;
mod seals;
mod seats;
mod signup_codes;
mod tickets;
mod tokens;
mod visitors;
mod webhooks;

pub use self::{
    account_keys::AccountKey,
    actions::BotAction,
    attachments::Attachment,
    bans::Venue,
    bots::Bot,
    caldav::CalDavAccount,
    calendar::{Booking, CalendarEntry},
    cards::Card,
    claims::Claimant,
    cluster::COMMITS_AT_ONCE,
    conversations::{ChatChoice, Conversation},
    deadlines::Due,
    dispatches::Dispatch,
    grant_requests::GrantRequest,
    grants::Grant,
    idempotency::Remembered,
    invites::Invite,
    keys::BotKey,
    letters::Letter,
    looks::Look,
    memories::Memory,
    messages::Message,
    oauth::{AuthorizationCode, RefreshChain},
    owners::Owner,
    page::{Page, Paged},
    relationships::Relationship,
    room_events::Excerpt,
    room_grants::RoomGrant,
    room_lines::RoomLine,
    rooms::Room,
    seats::{Seat, Span},
    signup_codes::SignUpCode,
    tickets::RoomTicket,
    tokens::Token,
    visitors::{AccessToken, ToolCall, Toolset},
    webhooks::{Push, Webhook},
};

/// A condition that is settled before the query runs. It is bound, so the statement stays the same.
fn whether(holds: bool) -> diesel::dsl::AsExprOf<bool, diesel::sql_types::Bool> {
    diesel::IntoSql::into_sql::<diesel::sql_types::Bool>(holds)
}
