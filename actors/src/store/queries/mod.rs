//! The rows of the main database and the queries on them, a file for each subject.
//!
//! Reads are methods of [`Db`](super::Db), and writes of [`Tx`](super::Tx). Each has an index.

mod bots;
mod cards;
mod confirm_codes;
mod conversations;
mod deadlines;
mod erasure;
mod events;
mod grant_requests;
mod grants;
mod idempotency;
mod invites;
mod keys;
mod looks;
mod messages;
mod nonces;
mod outbox;
mod owners;
mod page;
mod recovery_codes;
mod relationships;
mod tokens;

pub use self::{
    bots::Bot,
    cards::Card,
    conversations::Conversation,
    deadlines::Due,
    events::StoredEvent,
    grant_requests::GrantRequest,
    grants::Grant,
    idempotency::Remembered,
    invites::Invite,
    keys::BotKey,
    looks::Look,
    messages::Message,
    owners::Owner,
    page::{Page, Paged},
    relationships::Relationship,
    tokens::Token,
};

/// A condition that is settled before the query runs. It is bound, so the statement stays the same.
fn whether(holds: bool) -> diesel::dsl::AsExprOf<bool, diesel::sql_types::Bool> {
    diesel::IntoSql::into_sql::<diesel::sql_types::Bool>(holds)
}
