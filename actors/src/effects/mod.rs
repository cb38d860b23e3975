//! The steps that changes share. Each runs inside a transaction, and writes its rows, its events
//! and its audit records together, so that no caller can do one and forget another.

pub mod attachments;
pub mod blocks;
pub mod calendar;
pub mod cards;
pub mod chats;
pub mod denials;
pub mod friendships;
pub mod grant_requests;
pub mod grants;
pub mod notices;
pub mod pip;
pub mod rooms;
pub mod tokens;
pub mod webhooks;
